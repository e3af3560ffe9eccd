// Package scratch makes directories that last no longer than their process: it
// removes them itself or, if it is killed, a later process does.
//
// The owner holds a lock on a file in the directory, which the system frees however the owner ends.
package scratch

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// lockName is the file that marks a directory as one to sweep. It holds the
// host's name, since not every shared file system shares its locks.
const lockName = ".sandboa-lock"

const tempPrefix = "sandboa-"

// Dir is a private directory. A guest may be given one below it, and never Path itself.
type Dir struct {
	Path string
	lock *os.File
}

var (
	hostname  = sync.OnceValue(func() string { name, _ := os.Hostname(); return name + "\n" })
	sweepTemp = sync.OnceFunc(func() { _ = Sweep(os.TempDir(), tempPrefix) }) // what is left harms nobody's run
)

// Temp is [New] in the system's temporary directory, which its first call sweeps.
func Temp(keep bool) (*Dir, error) {
	sweepTemp()
	return New(os.TempDir(), tempPrefix, keep)
}

// New makes a directory in parent. With keep, or where files cannot be locked, it is never swept.
func New(parent, prefix string, keep bool) (*Dir, error) {
	path, err := os.MkdirTemp(parent, prefix)
	if err != nil {
		return nil, err
	}
	d := &Dir{Path: path}
	if keep {
		return d, nil
	}
	if d.lock, err = os.OpenFile(filepath.Join(path, lockName), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600); err != nil {
		return nil, errors.Join(err, os.Remove(path))
	}
	// The name is written last, so that a sweep which comes in between leaves the directory alone.
	if hold(d.lock) == nil {
		_, _ = d.lock.WriteString(hostname())
	}
	return d, nil
}

// Remove deletes the directory, with whatever a guest has made read-only. No guest may be running.
func (d *Dir) Remove() error {
	// The lock goes last, so that a removal which is cut short is taken up again.
	entries, _ := os.ReadDir(d.Path)
	var err error
	for _, entry := range entries {
		if entry.Name() != lockName {
			err = errors.Join(err, RemoveTree(filepath.Join(d.Path, entry.Name())))
		}
	}
	if _ = d.lock.Close(); err != nil {
		return err
	}
	return os.RemoveAll(d.Path)
}

// RemoveTree is [os.RemoveAll] for a directory in which a guest may have made some read-only.
func RemoveTree(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(name string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700) // RemoveAll reports what this fails to mend
		}
		return nil
	})
	return os.RemoveAll(path)
}

// Sweep removes the directories that [New] made in parent, for this user on this host, and whose owners are dead.
func Sweep(parent, prefix string) (failures error) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		d := &Dir{Path: filepath.Join(parent, entry.Name())}
		if d.lock = claim(d.Path); d.lock == nil {
			continue
		}
		if host, _ := io.ReadAll(io.LimitReader(d.lock, 1024)); string(host) == hostname() {
			failures = errors.Join(failures, d.Remove())
		} else {
			_ = d.lock.Close()
		}
	}
	return failures
}
