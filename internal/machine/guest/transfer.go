package guest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/sandboa/sandboa/internal/machine/mirror"
	"github.com/sandboa/sandboa/sandbox"
)

// fixTransferDirs makes them absolute, and refuses one that the guest could replace with a link.
func fixTransferDirs(config *sandbox.Config) error {
	workspace, _ := os.Stat(config.Workspace)
	config.TransferDirs = slices.Clone(config.TransferDirs)
	for i, dir := range config.TransferDirs {
		named, err := filepath.Abs(dir)
		if err != nil {
			return err
		}
		resolved, err := filepath.EvalSymlinks(named)
		if err != nil {
			return fmt.Errorf("a transfer directory: %w", err)
		}
		for _, above := range []string{named, resolved} {
			for workspace != nil && above != filepath.Dir(above) {
				above = filepath.Dir(above)
				if info, err := os.Stat(above); err == nil && os.SameFile(info, workspace) {
					return fmt.Errorf("the transfer directory %s is in the workspace, where the code could replace it; move one of them", dir)
				}
			}
		}
		config.TransferDirs[i] = named
	}
	return nil
}

// Upload copies a regular file of the host to the guest.
func (m *Machine) Upload(ctx context.Context, from fs.FS, name, to string) error {
	info, err := fs.Stat(from, name)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", name)
	}
	file, err := from.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := m.CheckSize(name, info.Size()); err != nil {
		return err
	}
	return m.Put(ctx, m.Resolve(to), file)
}

// CheckSize refuses a file that is larger than the guest's disk.
func (m *Machine) CheckSize(name string, size int64) error {
	if limit := m.Config.Limits.MaxDisk; limit > 0 && size > limit {
		return fmt.Errorf("%s is over the limit of %d bytes", name, limit)
	}
	return nil
}

// Download copies a file of the guest to the host, whole or not at all. It replaces a link, and never writes through one.
func (m *Machine) Download(ctx context.Context, from string, to *os.Root, name string) (size int64, err error) {
	source, err := m.Get(ctx, m.Resolve(from))
	if err != nil {
		return 0, err
	}
	defer source.Close()
	var content io.Reader = source
	if limit := m.Config.Limits.MaxDisk; limit > 0 {
		content = io.LimitReader(source, limit+1)
	}
	err = mirror.Replace(to, filepath.ToSlash(name), 0o666, func(file io.Writer) (err error) {
		size, err = io.Copy(file, content)
		return errors.Join(err, m.CheckSize(from, size))
	})
	return size, err
}
