package workdir

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/sandboa/sandboa/internal/protocol"
)

// Parent holds the workspaces that nobody named. It is not inside .workspace, where the command line's scripts could read them.
const Parent = ".workspaces"

// Make creates a workspace. Parent holds the files of all of a program's users, so no other account of the host may enter it.
func Make(dir string) error {
	for _, above := range []string{dir, filepath.Dir(dir)} {
		if filepath.Base(above) == Parent {
			_ = os.Mkdir(above, 0o700) // what follows reports a failure
		}
	}
	return os.MkdirAll(dir, 0o777)
}

// Absolute fixes a directory now, since it is opened later and the process may have moved by then.
func Absolute(dir string) string {
	if filepath.IsAbs(dir) {
		return dir
	}
	// filepath.Abs also checks $PWD against the disk, a tenth of the time that a short session takes.
	if filepath.IsLocal(dir) {
		if here, err := syscall.Getwd(); err == nil {
			return filepath.Join(here, dir)
		}
	}
	if full, err := filepath.Abs(dir); err == nil && dir != "" {
		return full
	}
	return dir
}

// Measure returns what a directory holds. What cannot be read counts for nothing.
func Measure(dir string) (usage protocol.Usage) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return nil
		}
		usage.Files++
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			usage.Bytes += info.Size()
		}
		return nil
	})
	return usage
}

// Importable returns the public names that scripts can import from library directories.
func Importable(dirs []string) (names []string) {
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir) // one that is missing is skipped
		for _, entry := range entries {
			name, isModule := strings.CutSuffix(entry.Name(), ".py")
			if strings.HasPrefix(name, "_") || strings.ContainsAny(name, ".- ") {
				continue
			}
			if isModule || name != "bin" && holdsPython(filepath.Join(dir, name), 2) {
				names = append(names, name)
			}
		}
	}
	return names
}

// holdsPython looks a few levels down, for the sake of namespace packages.
func holdsPython(dir string, depth int) bool {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".py") || depth > 0 && entry.IsDir() && holdsPython(filepath.Join(dir, entry.Name()), depth-1) {
			return true
		}
	}
	return false
}
