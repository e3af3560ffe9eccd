package remotetest

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/sandboa/sandboa/sandbox"
)

func write(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// holds checks all that is in a directory of the host, but for Python's caches. A directory reads as "/".
func holds(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.Name() == "__pycache__":
			return fs.SkipDir
		case entry.IsDir():
			got[name] = "/"
		case !entry.Type().IsRegular():
			got[name] = "not a file"
		default:
			text, err := os.ReadFile(filepath.Join(dir, name))
			got[name] = string(text)
			return err
		}
		return nil
	})
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("the host has %q (%v), want %q", got, err, want)
	}
}

// Workspace checks that the host's directory and the guest's are alike around each call.
func Workspace(t *testing.T, config sandbox.Config) {
	dir, outside := t.TempDir(), t.TempDir()
	config.Workspace = dir
	write(t, dir, map[string]string{"kept": "1", "edited": "2", "gone/deep/file": "3", "becomes dir": "4"})
	write(t, outside, map[string]string{"secret": "s"})
	if err := os.Symlink(outside, filepath.Join(dir, "way out")); err != nil {
		t.Fatal(err)
	}
	s := Open(t, config)
	Gives(t, s, "import os, shutil\nfrom pathlib import Path as P\nsorted(os.listdir())", "['becomes dir', 'edited', 'gone', 'kept']")
	Contains(t, Run(t, s, "os.mkdir('way out'); P('way out/planted').write_text('x')"), "could not be copied to the host: way out")
	holds(t, outside, map[string]string{"secret": "s"})
	if err := os.Remove(filepath.Join(dir, "way out")); err != nil {
		t.Fatal(err)
	}

	Contains(t, Run(t, s, `shutil.rmtree('way out'); shutil.rmtree('gone'); P('edited').write_text('5')
os.remove('becomes dir'); os.makedirs('becomes dir/empty')
for name in '-rf', 'a\nb', 'c\\n|é *': P(name).write_text(name)
os.link('kept', 'twin'); os.link('twin', 'triplet'); os.symlink('/etc/passwd', 'link'); os.mkfifo('pipe')`), `such as "link", are not kept`)
	want := map[string]string{
		"kept": "1", "twin": "1", "triplet": "1", "edited": "5", "becomes dir": "/", "becomes dir/empty": "/", "-rf": "-rf", "a\nb": "a\nb", `c\n|é *`: `c\n|é *`,
	}
	holds(t, dir, want)

	write(t, dir, map[string]string{"edited": "66", "new/run": "#!/bin/sh\necho ran"})
	if err := os.Chmod(filepath.Join(dir, "new/run"), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.Remove(filepath.Join(dir, "a\nb")); err != nil {
		t.Fatal(err)
	}
	Gives(t, s, "os.system('new/run'), P('edited').read_text(), P('a\\nb').exists()", "ran\n(0, '66', False)")

	// A private file stays so, whichever side made it.
	if err := os.Chmod(filepath.Join(dir, "edited"), 0o600); err != nil {
		t.Fatal(err)
	}
	Gives(t, s, "P('edited').write_text('66'); os.close(os.open('key', os.O_CREAT, 0o600)); os.mkdir('vault', 0o700)", "")
	for _, name := range []string{"edited", "key", "vault"} {
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || info.Mode()&0o077 != 0 {
			t.Errorf("%s is %v: %v", name, info, err)
		}
	}

	// A host that ignores case can hold only one of these, and the guest keeps both.
	Run(t, s, "P('Case').write_text('A'); P('case').write_text('a')")
	Contains(t, Run(t, s, "pair = P('Case').read_text() + P('case').read_text(); os.remove('case'); pair"), "'Aa'")

	// What a worker wrote before it died is kept, and the next session has it.
	Contains(t, Run(t, s, "P('last').write_text('7'); os._exit(3)"), "status 3")
	Gives(t, Open(t, config), "open('last').read(), open('edited').read()", "('7', '66')")

	config.Limits.MaxDisk = 20
	if _, err := Execute(t, config, "sh", ""); err == nil {
		t.Error("a workspace larger than the disk was copied")
	} else {
		Contains(t, err.Error(), "max_disk_bytes")
	}
}

// Mounts checks directories of the host and of Go, and a library.
func Mounts(t *testing.T, config sandbox.Config) {
	docs, library, outside := t.TempDir(), t.TempDir(), t.TempDir()
	write(t, docs, map[string]string{"a/b.txt": "text"})
	write(t, library, map[string]string{"mine.py": "N = 7"})
	write(t, outside, map[string]string{"secret": "s"})
	for name, target := range map[string]string{"inside": "a/b.txt", "outside": filepath.Join(outside, "secret")} {
		if err := os.Symlink(target, filepath.Join(docs, name)); err != nil {
			t.Fatal(err)
		}
	}
	config.PythonPath, config.WorkingDir = []string{library}, "/my work"
	config.Mounts = []sandbox.Mount{
		{Path: "/docs", Dir: docs}, {Path: "/data/go", FS: fstest.MapFS{"f": {Data: []byte("go")}}}, {Path: "/absent", Dir: filepath.Join(docs, "absent")},
	}
	s := Open(t, config)
	Gives(t, s, "import mine, os\nos.getcwd(), mine.N, sorted(os.listdir('/docs')), open('/docs/inside').read(), open('/data/go/f').read(), os.path.exists('/absent')",
		"('/my work', 7, ['a', 'inside'], 'text', 'go', False)")
	Gives(t, s, "[name for name in ('/docs', '/docs/a', '/docs/a/b.txt') if os.getuid() and os.access(name, os.W_OK)]", "[]")

	config.Mounts = []sandbox.Mount{{Path: "/usr/lib", Dir: docs}}
	Refuses(t, config, `"/usr/lib" cannot be a directory of the guest`)
}
