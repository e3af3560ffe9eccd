package sandboa

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/sandboa/sandboa/internal/workdir"
)

func (w workspace) upload(ctx context.Context, in struct {
	HostPath string `json:"host_path"`
	Path     string `json:"path,omitempty" jsonschema:"in the sandbox; the default is the same name in the working directory"`
}) (string, error) {
	root, name, err := w.hostPlace(in.HostPath)
	if err != nil {
		return "", err
	}
	defer root.Close()
	info, err := root.Stat(name)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file", name)
	}
	if err := w.checkSize(name, info.Size()); err != nil {
		return "", err
	}
	file, err := root.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	to := cmp.Or(in.Path, filepath.Base(name))
	return "Uploaded to " + w.shown(to) + ".", w.Put(ctx, to, file)
}

func (w workspace) download(ctx context.Context, in struct {
	Path     string `json:"path" jsonschema:"in the sandbox"`
	HostPath string `json:"host_path,omitempty" jsonschema:"the default is the same name"`
}) (string, error) {
	root, name, err := w.hostPlace(cmp.Or(in.HostPath, filepath.Base(in.Path)))
	if err != nil {
		return "", err
	}
	defer root.Close()
	if strings.Contains("/"+filepath.ToSlash(name), "/.") {
		return "", fmt.Errorf("%s is hidden, and programs on the host may obey such files; choose another name", name)
	}
	source, err := w.Get(ctx, in.Path)
	if err != nil {
		return "", err
	}
	defer source.Close()
	var content io.Reader = source
	if limit := w.description.Limits.MaxDisk; limit > 0 {
		content = io.LimitReader(source, limit+1)
	}
	var size int64
	err = workdir.Replace(root, filepath.ToSlash(name), 0o666, func(file io.Writer) (err error) {
		size, err = io.Copy(file, content)
		return errors.Join(err, w.checkSize(in.Path, size))
	})
	return fmt.Sprintf("Downloaded %d bytes to %s.", size, filepath.Join(root.Name(), name)), err
}

// hostPlace opens the transfer directory that holds a path. No link leads out of an os.Root.
func (w workspace) hostPlace(path string) (root *os.Root, name string, err error) {
	for _, dir := range w.description.TransferDirs {
		if name = filepath.Clean(path); filepath.IsAbs(path) {
			name, _ = filepath.Rel(dir, path)
		}
		if filepath.IsLocal(name) {
			root, err = os.OpenRoot(dir)
			return root, name, err
		}
	}
	return nil, "", fmt.Errorf("%s is outside the host directories that may be used: %s", path, strings.Join(w.description.TransferDirs, ", "))
}
