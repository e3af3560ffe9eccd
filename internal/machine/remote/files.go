package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/machine/mirror"
	"github.com/sandboa/sandboa/sandbox"
)

// The scripts take a file's name as an argument. A named pipe or a device would block them.
const (
	putScript = `if [ -e "$1" ] && [ ! -f "$1" ]; then echo "$1 is not a regular file" >&2; exit 1; fi
[ -d "${1%/*}/" ] || mkdir -p "${1%/*}" || exit; exec cat >"$1"`
	// The + tells that the file is open.
	getScript = `[ -e "$1" ] || exit 44; [ -f "$1" ] || { echo "$1 is not a regular file" >&2; exit 1; }
exec <"$1" && printf + && exec cat`
	statusMissing = 44
)

func (m *machine) Put(ctx context.Context, name string, content io.Reader) error {
	if name = path.Clean(name); !within(m.info.WorkingDir, name) && !within(m.info.TempDir, name) {
		return fmt.Errorf("%s is outside %s and %s", name, m.info.WorkingDir, m.info.TempDir)
	}
	if files, ok := m.box.(Files); ok {
		return m.checked(ctx, files.Put(ctx, name, content))
	}
	return mirror.Shell(ctx, m, putScript, []string{name}, content, nil)
}

func (m *machine) Get(ctx context.Context, name string) (io.ReadCloser, error) {
	if files, ok := m.box.(Files); ok {
		file, err := files.Get(ctx, name)
		return file, m.checked(ctx, err)
	}
	ctx, cancel := context.WithCancel(ctx)
	content, sink := io.Pipe()
	file := download{content, cancel}
	go func() { sink.CloseWithError(mirror.Shell(ctx, m, getScript, []string{name}, nil, sink)) }()
	if _, err := io.ReadFull(content, make([]byte, 1)); err != nil {
		_ = file.Close()
		if failed, ok := errors.AsType[*mirror.ShellError](err); ok && failed.Code == statusMissing {
			err = &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
		}
		return nil, err
	}
	return file, nil
}

type download struct {
	*io.PipeReader
	cancel context.CancelFunc
}

func (d download) Close() error {
	d.cancel()
	return d.PipeReader.Close()
}

// checked notices when a transfer failed because the box has ended.
func (m *machine) checked(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return err
	}
	if fate := m.explain(nil); fate != nil {
		m.end(fate)
		return fate
	}
	return err
}

func within(dir, name string) bool { return strings.HasPrefix(name+"/", dir+"/") }

// TempDir is every box's temporary directory.
const TempDir = "/tmp"

// MountPoints checks the guest's directories, and returns those of the mounts that exist on the host.
func MountPoints(config sandbox.Config) ([]string, error) {
	taken := []string{TempDir}
	for _, dir := range append([]string{config.WorkingDir}, mountPaths(config)...) {
		top, _, _ := strings.Cut(strings.TrimPrefix(dir, "/"), "/")
		system := []string{"", "usr", "bin", "sbin", "lib", "lib32", "lib64", "etc", "dev", "proc", "sys"}
		overlaps := func(other string) bool { return within(other, dir) || within(dir, other) }
		if !path.IsAbs(dir) || dir != path.Clean(dir) || slices.Contains(system, top) || slices.ContainsFunc(taken, overlaps) {
			return nil, fmt.Errorf("%q cannot be a directory of the guest; give an absolute path that is inside no other, such as /data", dir)
		}
		taken = append(taken, dir)
	}
	return taken[2:], nil
}

func presentMounts(config sandbox.Config) []sandbox.Mount {
	return slices.DeleteFunc(slices.Clone(config.Mounts), func(mount sandbox.Mount) bool {
		_, err := os.Stat(mount.Dir)
		return mount.FS == nil && errors.Is(err, fs.ErrNotExist)
	})
}

func mountPaths(config sandbox.Config) (paths []string) {
	for _, mount := range presentMounts(config) {
		paths = append(paths, path.Clean(mount.Path))
	}
	return paths
}

func (m *machine) checkDirs(ctx context.Context, config sandbox.Config, options Options) error {
	if options.Grant == nil {
		return nil
	}
	dirs := append(mountPaths(config), m.info.WorkingDir, m.info.TempDir)
	const script = `for dir; do [ -w "$dir" ] || { echo "the guest's user cannot write $dir" >&2; exit 1; }; done`
	if err := mirror.Shell(ctx, m, script, dirs, nil, nil); err == nil || m.Err() != nil {
		return err
	}
	if err := options.Grant(ctx, dirs); err != nil {
		return err
	}
	return mirror.Shell(ctx, m, script, dirs, nil, nil)
}

func (m *machine) fillMounts(ctx context.Context, config sandbox.Config, options Options) error {
	for _, mount := range presentMounts(config) {
		dir := path.Clean(mount.Path)
		if m.info.Mounts[mount.Path] = dir; options.Staging != nil {
			dir = options.Staging(dir)
		}
		if err := mirror.CopyMount(ctx, m, mount, dir, config.Limits); err != nil {
			return fmt.Errorf("mount %s: %w", mount.Path, err)
		}
	}
	return nil
}
