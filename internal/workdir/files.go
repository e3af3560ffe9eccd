// Package workdir is the host's side of a workspace: the directory that a
// session gets by default, its files as tools use them, and its size. A guest
// decides what is in it, so no link leads out and no special file is opened.
package workdir

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"sync"
	"syscall"

	"github.com/sandboa/sandboa/internal/protocol"
)

// Files implements [protocol.Files] on a directory of the host.
type Files struct {
	// Dir is the host's directory, which need not exist yet, and SeenAs where scripts find it.
	Dir, SeenAs string
	// What is written through Files has a quota of its own, of MaxDisk and MaxFiles.
	Limits *protocol.Limits

	lock  sync.Mutex
	added protocol.Usage
}

func (f *Files) local(op, name string) (string, error) {
	local := path.Clean(name)
	if inside, ok := strings.CutPrefix(local, f.SeenAs+"/"); ok {
		local = inside
	}
	if !fs.ValidPath(local) || local == "." {
		return "", &fs.PathError{Op: op, Path: name, Err: errors.New("it is not a file in the workspace")}
	}
	return local, nil
}

// withoutHostPath is for an error whose text a tool may hand to a script.
func withoutHostPath(op, name string, err error) error {
	if err == nil {
		return nil
	}
	for inner := err; inner != nil; inner = errors.Unwrap(inner) {
		err = inner
	}
	return &fs.PathError{Op: op, Path: name, Err: err}
}

// ReadFile implements [protocol.Files].
func (f *Files) ReadFile(_ context.Context, name string) ([]byte, error) {
	local, err := f.local("read", name)
	if err != nil {
		return nil, err
	}
	data, err := f.read(local)
	return data, withoutHostPath("read", name, err)
}

func (f *Files) read(name string) ([]byte, error) {
	root, err := os.OpenRoot(f.Dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a FIFO would block
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch limit := f.Limits.MaxMemory; {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case limit > 0 && info.Size() > limit:
		return nil, fmt.Errorf("it is %d bytes, over the session's memory limit of %d", info.Size(), limit)
	}
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = data.ReadFrom(io.LimitReader(file, info.Size()))
	return data.Bytes(), err
}

// WriteFile implements [protocol.Files].
func (f *Files) WriteFile(_ context.Context, name string, data []byte) error {
	local, err := f.local("write", name)
	if err != nil {
		return err
	}
	return withoutHostPath("write", name, f.write(local, data))
}

func (f *Files) write(name string, data []byte) error {
	if err := Make(f.Dir); err != nil {
		return err
	}
	root, err := os.OpenRoot(f.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	f.lock.Lock()
	defer f.lock.Unlock()
	added := protocol.Usage{Bytes: f.added.Bytes + int64(len(data)), Files: f.added.Files}
	if old, err := root.Lstat(name); err == nil {
		added.Bytes -= old.Size()
	} else {
		added.Files++
	}
	if exceeds(added, f.Limits) { // scripts may have deleted some of it since
		present := Measure(f.Dir)
		added = protocol.Usage{Bytes: min(added.Bytes, present.Bytes+int64(len(data))), Files: min(added.Files, present.Files+1)}
	}
	if exceeds(added, f.Limits) {
		return errors.New("the workspace is over its limit on disk space or files")
	}
	err = Replace(root, name, 0o666, func(file io.Writer) error {
		_, err := file.Write(data)
		return err
	})
	if err == nil {
		f.added = added
	}
	return err
}

func exceeds(used protocol.Usage, limits *protocol.Limits) bool {
	return limits.MaxDisk > 0 && used.Bytes > limits.MaxDisk || limits.MaxFiles > 0 && used.Files > limits.MaxFiles
}

// PartialPrefix starts the name of a file that [Replace] is still writing.
const PartialPrefix = ".sandboa-partial-"

// Replace writes a file of the host, whole or not at all. It replaces a link, and never writes through one.
func Replace(root *os.Root, name string, mode os.FileMode, write func(io.Writer) error) error {
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	partial := path.Join(path.Dir(name), PartialPrefix+rand.Text())
	file, err := root.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	err = errors.Join(write(file), file.Close())
	if err == nil {
		err = root.Rename(partial, name)
	}
	if err != nil {
		_ = root.Remove(partial)
	}
	return err
}
