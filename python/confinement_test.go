//go:build unix

package python_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/sandboa/sandboa/python"
)

// tryEverything prints what each operation gives for each path. names is set by the test.
const tryEverything = `
import glob, os, shutil
from pathlib import Path
open("/workspace/own", "w").close()
for name in names:
    for operation in (
        lambda: open(name).read(), lambda: open(name, "a").write("changed"), lambda: os.listdir(name), lambda: os.stat(name).st_size,
        lambda: os.readlink(name), lambda: os.path.realpath(name, strict=True), lambda: os.utime(name, (0, 0)), lambda: os.truncate(name, 0),
        lambda: os.mkdir(name + "/new"), lambda: open(name + "/new", "w"), lambda: os.rename("/workspace/own", name + "/new"),
        lambda: os.rename(name + "/marker", "/workspace/taken"), lambda: os.remove(name + "/marker"), lambda: shutil.rmtree(name),
        lambda: shutil.copytree(name, "/tmp/copy"), lambda: os.chdir(name), lambda: glob.glob(name + "/**", recursive=True),
    ):
        try:
            if result := operation():
                print("ALLOWED", name, result)
        except OSError as error:
            print(error)
`

func TestNothingLeadsOut(t *testing.T) {
	top := t.TempDir()
	outside, workspace, docs := filepath.Join(top, "outside"), filepath.Join(top, "ws"), filepath.Join(top, "ro")
	marker := filepath.Join(outside, "marker")
	hostFile(t, marker, "secret")
	links := [][2]string{
		{"file", marker}, {"folder", outside}, {"relative", "../outside"}, {"chain", "relative"},
		{"dangling", filepath.Join(outside, "new")}, {"sub/up", "../.."}, {"inside", "sub/f"}, {"loop", "loop"},
	}
	for _, dir := range []string{workspace, docs} {
		hostFile(t, filepath.Join(dir, "sub", "f"), "public")
		for _, link := range links {
			if err := os.Symlink(link[1], filepath.Join(dir, link[0])); err != nil {
				t.Fatal(err)
			}
		}
		if err := syscall.Mkfifo(filepath.Join(dir, "fifo"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	session := openWith(t, python.Options{Workspace: workspace, Mounts: []python.Mount{{Path: "/dir", Dir: docs}, {Path: "/fs", FS: os.DirFS(docs)}}})
	for _, mount := range []string{"/workspace", "/dir", "/fs"} {
		names := "names = [" + strconv.Quote(mount) + ` + "/" + name for name in
"file folder folder/marker relative relative/marker dangling sub/up sub/up/outside ../outside sub/../../outside/marker".split()]`
		result, err := session.Run(t.Context(), python.Request{Code: names + tryEverything})
		if err != nil || result.Error != nil || strings.Contains(result.Stdout, "ALLOWED") || strings.Contains(result.Stdout, top) {
			t.Errorf("%s: %v, %v\n%s", mount, err, result.Error, result.Stdout)
		}
		expect(t, session, "os.chdir('"+mount+"'); open('inside').read(), os.path.realpath('inside')", "('public', '"+mount+"/sub/f')",
			`open("chain/marker")`, "PermissionError: [Errno 13] Permission denied (a link leads out of its mount): 'chain/marker'",
			`open("loop")`, "OSError: [Errno 40]",
			`open("fifo")`, "PermissionError: [Errno 13] Permission denied (only regular files can be opened)",
			`open("fifo", "w")`, "PermissionError",
			`os.listdir("fifo")`, "NotADirectoryError",
			`open("fifo/f")`, "NotADirectoryError",
			`[str(p) for p in Path().rglob("*") if p.is_file() and p.name != "own"]`, "['inside', 'sub/f']")
	}
	expect(t, session, "open("+strconv.Quote(marker)+")", "FileNotFoundError",
		`os.rename("/workspace/inside", "/workspace/sub/moved")`, "PermissionError",
		`os.remove("/workspace/file"); os.close(os.open("/workspace/program", os.O_CREAT, 0o777))`, "")

	entries, _ := os.ReadDir(outside)
	data, _ := os.ReadFile(marker)
	if info, err := os.Stat(marker); err != nil || len(entries) != 1 || string(data) != "secret" || info.ModTime().Unix() == 0 {
		t.Errorf("the outside changed: %v, %q, %v", entries, data, err)
	}
	if info, err := os.Stat(filepath.Join(workspace, "program")); err != nil || info.Mode()&fs.FileMode(0o111) != 0 {
		t.Errorf("the script made an executable: %v", err)
	}
}

func TestDroppedFilesHoldNoDescriptors(t *testing.T) {
	count := func() int {
		entries, err := os.ReadDir("/dev/fd")
		if err != nil {
			t.Skip("this system does not list descriptors:", err)
		}
		return len(entries)
	}
	session := openWith(t, python.Options{Workspace: t.TempDir()})
	expect(t, session, `open("first", "w").close()`, "")
	before := count()
	expect(t, session, "for n in range(1500): open(str(n % 300), 'w').write('x'); open(str(n % 300)).read()", "")
	if after := count(); after > before {
		t.Errorf("%d descriptors became %d", before, after)
	}
}
