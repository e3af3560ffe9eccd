package scratch

import (
	"os"
	"path/filepath"
	"testing"
)

func TestSweep(t *testing.T) {
	parent := t.TempDir()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	made := func(parent, prefix string, keep bool) *Dir {
		d, err := New(parent, prefix, keep)
		check(err)
		check(os.MkdirAll(filepath.Join(d.Path, "files", "below"), 0o700))
		return d
	}
	orphaned := func(parent, prefix string) string {
		d := made(parent, prefix, false)
		check(d.lock.Close()) // as its owner's death does
		return d.Path
	}
	orphan, live, linked := orphaned(parent, "s-"), made(parent, "s-", false), orphaned(t.TempDir(), "s-")
	check(os.Symlink(linked, filepath.Join(parent, "s-link")))
	check(os.Symlink(linked, filepath.Join(orphan, "files", "link")))
	check(os.Chmod(filepath.Join(orphan, "files"), 0))
	spared := map[string]string{
		"in use": live.Path, "kept": made(parent, "s-", true).Path, "of another kind": orphaned(parent, "t-"), "behind a link": linked,
		"of another host": orphaned(parent, "s-"), "not yet locked": orphaned(parent, "s-"),
	}
	check(os.WriteFile(filepath.Join(spared["of another host"], lockName), []byte("elsewhere\n"), 0))
	check(os.Truncate(filepath.Join(spared["not yet locked"], lockName), 0))
	if os.Geteuid() == 0 {
		spared["of another user"] = orphaned(parent, "s-")
		check(os.Chown(spared["of another user"], 65534, 65534))
	}

	check(Sweep(parent, "s-"))
	for what, path := range spared {
		if _, err := os.Stat(filepath.Join(path, "files", "below")); err != nil {
			t.Errorf("a directory %s was swept: %v", what, err)
		}
	}
	check(live.Remove())
	for _, path := range []string{orphan, live.Path} {
		if _, err := os.Lstat(path); err == nil {
			t.Errorf("%s is left", path)
		}
	}
}
