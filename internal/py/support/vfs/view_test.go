package vfs_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
	"github.com/sandboa/sandboa/internal/scratch"
)

const write = vfs.ReadWrite | vfs.Create

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newView(t *testing.T, config vfs.Config) *vfs.View {
	t.Helper()
	view := must(vfs.New(config))
	t.Cleanup(func() { want(t, view.Close(), 0) })
	return view
}

// want checks an error's number; 0 is success.
func want(t *testing.T, err error, number vfs.Errno) {
	t.Helper()
	if number == 0 && err != nil || number != 0 && !vfs.Is(err, number) {
		t.Errorf("got %v, want %s", err, number.Text())
	}
}

func failure[T any](_ T, err error) error { return err }

func readAt(file *vfs.File, offset int64, size int) string {
	must(file.Seek(offset, io.SeekStart))
	data := make([]byte, size)
	return string(data[:must(file.Read(data))])
}

func names(view *vfs.View, directory string) string {
	var all []string
	for _, entry := range must(view.List(budget.New(budget.Limits{}), directory)) {
		all = append(all, entry.Name)
	}
	return strings.Join(all, " ")
}

func TestOnlyWritingCreatesTheWorkspace(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a", "b")
	view := newView(t, vfs.Config{Workspace: dir})
	want(t, failure(view.Open("f", 0)), vfs.ENOENT)
	want(t, view.Remove("f"), vfs.ENOENT)
	want(t, view.Mkdir("/tmp"), vfs.EEXIST)
	if got := names(view, ".") + names(view, "/tmp") + names(view, "/"); got != "tmp workspace" {
		t.Errorf("listed %q", got)
	}
	if _, err := os.Stat(filepath.Dir(dir)); err == nil {
		t.Fatal("reading created the workspace")
	}
	want(t, view.Mkdir("d"), 0)
	must(os.Stat(filepath.Join(dir, "d")))
}

func TestMounts(t *testing.T) {
	docs := t.TempDir()
	want(t, os.WriteFile(filepath.Join(docs, "f"), []byte("x"), 0o600), 0)
	view := newView(t, vfs.Config{Workspace: t.TempDir(), Mounts: []vfs.Mount{
		{Path: "/a/b/docs/", Dir: docs},
		{Path: "/absent", Dir: filepath.Join(docs, "absent")},
		{Path: "/workspace/in/side", FS: fstest.MapFS{"f": {}}},
	}})
	if got := names(view, "/") + "," + names(view, "/a") + "," + names(view, "."); got != "a tmp workspace,b,in" {
		t.Errorf("listed %q", got)
	}
	must(view.Open("own", write))
	for _, file := range []string{"/a/b/docs/f", "in/side/f"} {
		must(view.Open(file, 0))
		want(t, failure(view.Open(file, vfs.WriteOnly|vfs.Truncate)), vfs.EROFS)
		want(t, failure(view.Open(file+"2", write)), vfs.EROFS)
		want(t, view.Mkdir(file+"2"), vfs.EROFS)
		want(t, view.Remove(file), vfs.EROFS)
		want(t, view.Rename(budget.New(budget.Limits{}), file, "moved"), vfs.EROFS)
		want(t, view.Rename(budget.New(budget.Limits{}), "own", file), vfs.EROFS)
	}
	want(t, view.Mkdir("/a/new"), vfs.EROFS)
	want(t, view.Rename(budget.New(budget.Limits{}), "in", "out"), vfs.EBUSY)
	want(t, view.Rmdir("/workspace"), vfs.EBUSY)
	want(t, view.Rename(budget.New(budget.Limits{}), "own", "/tmp/own"), 0)

	for _, mount := range []vfs.Mount{{Path: "docs", Dir: docs}, {Path: "/", Dir: docs}, {Path: "/workspace/.", Dir: docs}, {Path: "/neither"}} {
		if _, err := vfs.New(vfs.Config{Workspace: docs, Mounts: []vfs.Mount{mount}}); err == nil {
			t.Errorf("accepted %+v", mount)
		}
	}
}

func TestFileSystemsThatCannotSeek(t *testing.T) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	must(io.WriteString(must(w.Create("d/f")), "0123456789"))
	want(t, w.Close(), 0)
	zipped := must(zip.NewReader(bytes.NewReader(archive.Bytes()), int64(archive.Len())))
	for _, tree := range []fs.FS{zipped, fstest.MapFS{"d/f": {Data: []byte("0123456789")}}} {
		view := newView(t, vfs.Config{Mounts: []vfs.Mount{{Path: "/m", FS: tree}}})
		file := must(view.Open("/m/d/f", 0))
		if got := readAt(file, 7, 9) + readAt(file, 1, 2) + readAt(file, 20, 1) + names(view, "/m/d"); got != "78912f" {
			t.Errorf("%T: read %q", tree, got)
		}
	}
}

func TestQuotas(t *testing.T) {
	view := newView(t, vfs.Config{Workspace: t.TempDir(), Limits: vfs.Limits{Bytes: 100, Files: 3, Open: 3}})
	a, b := must(view.Open("a", write)), must(view.Open("/tmp/b", write))
	want(t, a.Write(strings.Repeat("x", 60)), 0)
	want(t, b.Truncate(41), vfs.ENOSPC)
	must(b.Seek(1<<62, io.SeekStart))
	want(t, b.Write("x"), vfs.ENOSPC)
	want(t, b.Truncate(40), 0)
	want(t, a.Write("x"), vfs.ENOSPC)
	must(a.Seek(0, io.SeekStart))
	want(t, a.Write("overwriting is free"), 0)

	want(t, view.Mkdir("d"), 0)
	want(t, view.Mkdir("e"), vfs.ENOSPC)
	want(t, failure(view.Open("e", write)), vfs.ENOSPC)
	must(view.Open("a", 0))
	want(t, failure(view.Open("a", 0)), vfs.EMFILE)

	want(t, view.Remove("/tmp/b"), 0)
	want(t, a.Truncate(61), vfs.ENOSPC) // b is still open
	want(t, b.Close(), 0)
	want(t, a.Truncate(100), 0)
	want(t, view.Reset(), 0)
	want(t, must(view.Open("e", write)).Write("x"), vfs.ENOSPC)
	want(t, view.Rename(budget.New(budget.Limits{}), "e", "a"), 0)
	want(t, must(view.Open("a", write)).Truncate(100), 0)
}

func TestListingIsCharged(t *testing.T) {
	tree := fstest.MapFS{}
	for i := range 1000 {
		tree[fmt.Sprint(i)] = &fstest.MapFile{}
	}
	view := newView(t, vfs.Config{Mounts: []vfs.Mount{{Path: "/m", FS: tree}}})
	if _, err := view.List(budget.New(budget.Limits{Memory: 10_000}), "/m"); err == nil {
		t.Error("the listing passed the memory limit")
	}
}

// TestManyHandlesSeeOneContent mixes operations on more files than there are descriptors, and compares with byte slices.
func TestManyHandlesSeeOneContent(t *testing.T) {
	const files = 40
	dir := t.TempDir()
	view := newView(t, vfs.Config{Workspace: dir})
	random := rand.New(rand.NewPCG(1, 2))
	var contents [files][]byte
	var paths [files]string
	var handles [files][2]*vfs.File
	for i := range files {
		paths[i] = fmt.Sprint("f", i)
		handles[i] = [2]*vfs.File{must(view.Open(paths[i], write)), must(view.Open(paths[i], write|vfs.Append))}
	}
	resize := func(data []byte, size int) []byte {
		return append(data, make([]byte, max(size-len(data), 0))...)[:size]
	}
	for step := range 4000 {
		i, appends, offset := random.IntN(files), random.IntN(2), random.IntN(300)
		file := handles[i][appends]
		switch action := random.IntN(100); {
		case action < 55:
			data := strings.Repeat(fmt.Sprint(step), 1+random.IntN(2)*random.IntN(2)*random.IntN(25_000))
			must(file.Seek(int64(offset), io.SeekStart))
			want(t, file.Write(data), 0)
			offset = []int{offset, len(contents[i])}[appends]
			contents[i] = resize(contents[i], max(len(contents[i]), offset+len(data)))
			copy(contents[i][offset:], data)
		case action < 75:
			if readAt(file, 0, len(contents[i])+1) != string(contents[i]) {
				t.Fatalf("step %d: file %d differs", step, i)
			}
		case action < 94:
			want(t, file.Truncate(int64(offset)), 0)
			contents[i] = resize(contents[i], offset)
		case paths[i] == "":
		case action < 99:
			want(t, view.Rename(budget.New(budget.Limits{}), paths[i], fmt.Sprint("r", step)), 0)
			paths[i] = fmt.Sprint("r", step)
		default:
			want(t, view.Remove(paths[i]), 0)
			paths[i] = ""
		}
	}
	want(t, view.Flush(), 0)
	for i, name := range paths {
		if name != "" && !bytes.Equal(must(os.ReadFile(filepath.Join(dir, name))), contents[i]) {
			t.Errorf("file %d differs on the host", i)
		}
	}
}

func TestTemporaryDirectoryOfAKilledHostIsSwept(t *testing.T) {
	const hostVariable = "SANDBOA_TEST_KILLED_HOST"
	if os.Getenv(hostVariable) != "" {
		must(newView(t, vfs.Config{Workspace: "unused"}).Open("/tmp/left", write))
		want(t, must(os.FindProcess(os.Getpid())).Kill(), 0)
		select {}
	}
	if runtime.GOOS == "windows" {
		t.Skip("directories are not swept on Windows")
	}
	parent := t.TempDir()
	t.Setenv("TMPDIR", parent)
	t.Setenv(hostVariable, "1")
	holds := func(name string) bool { return must(filepath.Glob(filepath.Join(parent, "*", "*", name))) != nil }
	output, _ := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name()).CombinedOutput()
	view := must(vfs.New(vfs.Config{Workspace: "unused"}))
	must(view.Open("/tmp/live", write))
	if !holds("left") {
		t.Fatalf("the killed host left nothing: %s", output)
	}
	want(t, scratch.Sweep(parent, ""), 0)
	if got := names(view, "/tmp"); holds("left") || got != "live" {
		t.Errorf("after a sweep, the killed host's file is there: %t, and the live one lists %q", holds("left"), got)
	}
	want(t, view.Close(), 0)
	if left := must(os.ReadDir(parent)); len(left) > 0 {
		t.Errorf("Close left %v", left)
	}
}
