package local

import (
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
)

func (m *local) Put(_ context.Context, name string, content io.Reader) error {
	file, err := m.openFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return err
	}
	if _, err = io.Copy(file, content); err != nil {
		_ = file.Close()
		return err
	}
	return file.Close()
}

func (m *local) Get(_ context.Context, name string) (io.ReadCloser, error) {
	file, err := m.openFile(name, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// openFile opens a regular file by the guest's name for it. os.Root stops a link from leading out.
func (m *local) openFile(name string, flags int) (*os.File, error) {
	var holder place
	name = path.Clean(name)
	for _, p := range m.places {
		if strings.HasPrefix(name+"/", p.guest+"/") && len(p.guest) > len(holder.guest) && (p.writable || flags == os.O_RDONLY) {
			holder = p
		}
	}
	if holder.host == "" {
		return nil, fmt.Errorf("%s is outside %s and %s", name, m.info.WorkingDir, m.info.TempDir)
	}
	root, err := os.OpenRoot(holder.host)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	inside := filepath.FromSlash("." + name[len(holder.guest):])
	if flags != os.O_RDONLY {
		if err := root.MkdirAll(filepath.Dir(inside), 0o777); err != nil {
			return nil, err
		}
	}
	file, err := root.OpenFile(inside, flags|syscall.O_NONBLOCK, 0o666) // a named pipe would block
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		_ = file.Close()
		return nil, fmt.Errorf("%s is not a regular file", name)
	}
	return file, nil
}
