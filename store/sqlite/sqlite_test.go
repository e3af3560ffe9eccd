package sqlite_test

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/sandboa/sandboa/store"
	"github.com/sandboa/sandboa/store/sqlite"
	"github.com/sandboa/sandboa/store/storetest"
)

var golden = flag.String("golden", "", "write a golden store in today's format to this new file")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newPath(t *testing.T) string { return filepath.Join(t.TempDir(), "sessions.db") }

func open(t *testing.T, path string) store.Store {
	s := must(store.Open(t.Context(), path))
	t.Cleanup(func() { s.Close() })
	return s
}

func execute(t *testing.T, path, sql string) {
	conn := must(sqlite3.Open(path))
	check(t, errors.Join(conn.Exec(sql), conn.Close()))
}

func TestSuite(t *testing.T) {
	storetest.Run(t, storetest.Subject{
		New: newPath,
		Open: func(ctx context.Context, path string, lease time.Duration) (store.Store, error) {
			return sqlite.Open(ctx, path, sqlite.WithLease(lease))
		},
		Damage: func(t *testing.T, path string, value []byte) {
			content := must(os.ReadFile(path))
			content[bytes.Index(content, value)]++
			check(t, os.WriteFile(path, content, 0o600))
		},
		MakeNewer: func(t *testing.T, path string) { execute(t, path, `PRAGMA user_version = 1000`) },
		Dump: func(t *testing.T, path string) []byte {
			log, _ := os.ReadFile(path + "-wal")
			return append(must(os.ReadFile(path)), log...)
		},
	})
}

func sampleFile(t *testing.T) []byte {
	path := newPath(t)
	s := open(t, path)
	storetest.WriteSample(t, s)
	check(t, s.Close())
	return must(os.ReadFile(path))
}

func TestGoldenStores(t *testing.T) {
	if *golden != "" {
		file := must(os.OpenFile(*golden, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666))
		defer file.Close()
		must(file.Write(sampleFile(t)))
	}
	files := must(filepath.Glob("testdata/format-*.db"))
	if len(files) == 0 {
		t.Fatal("there is no golden store")
	}
	for _, file := range files {
		t.Run(file, func(t *testing.T) {
			path := newPath(t)
			check(t, os.WriteFile(path, must(os.ReadFile(file)), 0o600))
			storetest.CheckSample(t, open(t, path))
		})
	}
}

func TestOtherFilesAreRefusedAndLeft(t *testing.T) {
	foreign, sample := newPath(t), sampleFile(t)
	execute(t, foreign, `CREATE TABLE sessions (id)`)
	newer := newPath(t)
	check(t, os.WriteFile(newer, sample, 0o600))
	execute(t, newer, `PRAGMA user_version = 1000`)
	for name, c := range map[string]struct {
		content []byte
		want    string
	}{
		"text":      {[]byte("my notes\n"), "some other file"},
		"foreign":   {must(os.ReadFile(foreign)), "some other program"},
		"newer":     {must(os.ReadFile(newer)), "upgrade sandboa"},
		"truncated": {sample[:len(sample)/2], "damaged"},
		"header":    {sample[:100], "damaged"},
	} {
		path := newPath(t)
		check(t, os.WriteFile(path, c.content, 0o600))
		s, err := store.Open(t.Context(), path)
		if err == nil {
			s.Close()
		}
		if err == nil || !strings.Contains(err.Error(), c.want) || !bytes.Equal(must(os.ReadFile(path)), c.content) {
			t.Errorf("%s: got %v, want %q and the file as it was", name, err, c.want)
		}
	}
}

func TestDamageAnywhereGivesNoWrongValue(t *testing.T) {
	sample := sampleFile(t)
	for at := 101; at < len(sample); at += 1021 {
		content, path := bytes.Clone(sample), newPath(t)
		content[at] ^= 0x10
		check(t, os.WriteFile(path, content, 0o600))
		value := []byte("héllo")
		s, err := store.Open(t.Context(), path)
		if err == nil {
			value, err = s.Get(t.Context(), "first", "text")
			check(t, s.Close())
		}
		if err == nil && string(value) != "héllo" || err != nil && !errors.Is(err, store.ErrDamaged) {
			t.Errorf("with byte %d changed: %q, %v", at, value, err)
		}
	}
}

func TestFilesArePrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes")
	}
	dir := filepath.Join(t.TempDir(), "new dir?#%41")
	l := must(open(t, filepath.Join(dir, "a b?.db")).Acquire(t.Context(), "s", true))
	check(t, l.Commit(t.Context(), store.Change{Status: "idle"}))
	check(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if mode := must(os.Stat(path)).Mode(); mode&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, mode)
		}
		return err
	}))
}

func TestRemovingTheLocksLeavesOneWriter(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows removes no open file")
	}
	ctx, path := t.Context(), newPath(t)
	first := must(open(t, path).Acquire(ctx, "s", true))
	check(t, os.RemoveAll(path+"-locks"))
	second := must(open(t, path).Acquire(ctx, "s", false))
	check(t, second.Commit(ctx, store.Change{Status: "second"}))
	if err := first.Commit(ctx, store.Change{Status: "first"}); !errors.Is(err, store.ErrLeaseLost) {
		t.Errorf("the first holder's write gave %v", err)
	}
}

func TestDeletionGivesBackTheDisk(t *testing.T) {
	ctx, path := t.Context(), newPath(t)
	l := must(open(t, path).Acquire(ctx, "s", true))
	check(t, l.Commit(ctx, store.Change{Put: []store.Entry{{Key: "a", Value: make([]byte, 8<<20)}}}))
	check(t, l.Delete(ctx))
	if size := must(os.Stat(path)).Size() + must(os.Stat(path+"-wal")).Size(); size > 1<<20 {
		t.Errorf("the files still have %d bytes", size)
	}
}

func TestClosingAfterAnotherHasWritten(t *testing.T) {
	path := newPath(t)
	reader, writer := open(t, path), open(t, path)
	must(writer.Acquire(t.Context(), "s", true))
	check(t, writer.Close())
	check(t, reader.Close())
}
