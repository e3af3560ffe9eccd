package durable

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/sandboa/sandboa/internal/ids"
	"github.com/sandboa/sandboa/internal/scratch"
	"github.com/sandboa/sandboa/internal/workdir"
)

// ownFiles is the directory in which this process has a copy of a session's own files.
type ownFiles struct {
	root, dir string
	// known has the content of files as they were last stored, so that one which has not changed is not read again.
	known map[string]knownFile
}

type knownFile struct {
	stamp   stamp
	content []string
}

// copies holds the copies of all sessions, so that they can share worker processes. A later process removes it if this one is killed.
var copies struct {
	lock  sync.Mutex
	dir   *scratch.Dir
	users int
}

func newOwnFiles() (*ownFiles, error) {
	copies.lock.Lock()
	defer copies.lock.Unlock()
	if copies.users == 0 {
		dir, err := scratch.Temp(false)
		if err != nil {
			return nil, err
		}
		if err := os.Mkdir(filepath.Join(dir.Path, "sessions"), 0o777); err != nil {
			return nil, errors.Join(err, dir.Remove())
		}
		copies.dir = dir
	}
	copies.users++
	root := filepath.Join(copies.dir.Path, "sessions")
	return &ownFiles{root: root, dir: filepath.Join(root, ids.New("ws"))}, nil
}

func (o *ownFiles) release() error {
	copies.lock.Lock()
	defer copies.lock.Unlock()
	copies.users--
	if copies.users > 0 {
		return nil
	}
	return copies.dir.Remove()
}

func (o *ownFiles) clear() error {
	o.known = nil
	return scratch.RemoveTree(o.dir)
}

func (o *ownFiles) open() (*os.Root, error) {
	if err := workdir.Make(o.dir); err != nil {
		return nil, err
	}
	return os.OpenRoot(o.dir)
}

// redo makes again a change that a tool made.
func (o *ownFiles) redo(name string, content []byte, removed bool) error {
	root, err := o.open()
	if err != nil {
		return err
	}
	defer root.Close()
	if removed {
		return root.RemoveAll(name)
	}
	return workdir.Replace(root, name, 0o666, func(file io.Writer) error {
		_, err := file.Write(content)
		return err
	})
}

// walk visits all that is in the directory, each parent before its children. It follows no link.
// It is not [fs.WalkDir], which refuses a name that is not UTF-8.
func (o *ownFiles) walk(visit func(root *os.Root, name string, info fs.FileInfo) error) error {
	root, err := os.OpenRoot(o.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer root.Close()
	for dirs := []string{"."}; len(dirs) > 0; dirs = dirs[1:] {
		names, err := namesIn(root, dirs[0])
		if err != nil {
			return err
		}
		for _, name := range names {
			name = path.Join(dirs[0], name)
			info, err := root.Lstat(name)
			if err == nil {
				err = visit(root, name, info)
			}
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			if err == nil && info.IsDir() {
				dirs = append(dirs, name)
			}
		}
	}
	return nil
}

func namesIn(root *os.Root, name string) ([]string, error) {
	dir, err := root.OpenFile(name, readWithoutBlocking, 0)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(-1)
	slices.Sort(names)
	return names, err
}

// stamp changes whenever a file does, unless the file had changed just before.
type stamp struct {
	size, modified, changed int64
}

// clockTick is more than the step of any file system's clock that has a time of change.
const clockTick = 20 * time.Millisecond

func stampOf(info fs.FileInfo) stamp {
	return stamp{info.Size(), info.ModTime().UnixNano(), changeTime(info)}
}

// settled reports whether any change after now will give the file another stamp.
func (s stamp) settled(now time.Time) bool {
	return s.changed != 0 && s.changed < now.Add(-clockTick).UnixNano()
}
