package vfs

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/sandboa/sandboa/internal/scratch"
	"github.com/sandboa/sandboa/internal/workdir"
)

// The modes of what scripts create, before the umask.
const (
	fileMode      = 0o666
	directoryMode = 0o777
)

// maxLinks bounds the symbolic links in one path of a mounted fs.FS.
const maxLinks = 8

// mount is a host directory, confined by os.Root, or an fs.FS.
type mount struct {
	view     *View
	path     string
	dir      string
	tree     fs.FS
	writable bool
	// private marks /tmp, whose directory is deleted with the session, or by a later process if this one is killed.
	private bool
	scratch *scratch.Dir
	root    *os.Root
}

// openRoot opens the host directory. Unless create is set, one that does not exist yet is ENOENT.
func (m *mount) openRoot(create bool) (*os.Root, error) {
	if m.root != nil {
		return m.root, nil
	}
	var err error
	if m.private && m.scratch == nil {
		if !create {
			return nil, errno(ENOENT)
		}
		if m.scratch, err = scratch.Temp(false); err == nil {
			m.dir = filepath.Join(m.scratch.Path, "tmp")
		}
	}
	if create && err == nil {
		err = workdir.Make(m.dir)
	}
	if err == nil {
		// With a final dot, anything but a directory fails before it is opened.
		m.root, err = os.OpenRoot(m.dir + string(filepath.Separator) + ".")
	}
	if failure, ok := errors.AsType[*Error](translate(err)); ok && create {
		return nil, explained(failure.Number, "the host's directory for "+m.path+" cannot be used")
	}
	return m.root, translate(err)
}

func (m *mount) close() error {
	var err error
	if m.root != nil {
		err = m.root.Close()
	}
	if m.scratch != nil {
		err = errors.Join(err, m.scratch.Remove())
	}
	return translate(err)
}

func (m *mount) stat(name string, follow bool) (fs.FileInfo, error) {
	return m.lookAtFile(opStat, name, func() (fs.FileInfo, error) { return m.statOnDisk(name, follow) })
}

func (m *mount) statOnDisk(name string, follow bool) (info fs.FileInfo, err error) {
	if m.tree != nil {
		if name, err = m.resolveLinks(name, follow); err == nil {
			info, err = fs.Lstat(m.tree, name)
		}
		return info, translate(err)
	}
	root, err := m.openRoot(false)
	switch {
	case err != nil:
	case follow:
		info, err = root.Stat(name)
	default:
		info, err = root.Lstat(name)
	}
	return info, translate(err)
}

// open opens what the caller has found to be a regular file or a directory. mode is for a file that it creates.
func (m *mount) open(name string, flags int, mode fs.FileMode) (fs.File, error) {
	if m.tree != nil {
		name, err := m.resolveLinks(name, true)
		if err != nil {
			return nil, err
		}
		file, err := m.tree.Open(name)
		return file, translate(err)
	}
	root, err := m.openRoot(false)
	if err != nil {
		return nil, err
	}
	file, err := root.OpenFile(name, flags|neverBlock, mode)
	if err != nil {
		return nil, translate(err)
	}
	return file, nil
}

// readLink returns the target of a link. One that leads out is refused, since it would describe the host.
func (m *mount) readLink(name string) (target string, err error) {
	if m.tree != nil {
		target, err = fs.ReadLink(m.tree, name)
	} else if _, err = m.openRoot(false); err == nil {
		target, err = m.root.Readlink(name)
	}
	if err != nil {
		return "", translate(err)
	}
	target = filepath.ToSlash(target)
	if path.IsAbs(target) || filepath.VolumeName(target) != "" || strings.HasPrefix(path.Join(path.Dir(name), target)+"/", "../") {
		return "", errEscapes()
	}
	return target, nil
}

// resolveLinks does for an fs.FS what os.Root does for a directory: os.DirFS would follow a link anywhere.
func (m *mount) resolveLinks(name string, followLast bool) (string, error) {
	if _, hasLinks := m.tree.(fs.ReadLinkFS); !hasLinks {
		return name, nil
	}
	done, links := ".", 0
	for name != "" {
		var part string
		part, name, _ = strings.Cut(name, "/")
		next := path.Join(done, part)
		info, err := fs.Lstat(m.tree, next)
		if err != nil {
			return "", translate(err)
		}
		if info.Mode()&fs.ModeSymlink == 0 || name == "" && !followLast {
			done = next
			continue
		}
		if links++; links > maxLinks {
			return "", errno(ELOOP)
		}
		target, err := m.readLink(next)
		if err != nil {
			return "", err
		}
		done, name = ".", path.Join(done, target, name)
	}
	return done, nil
}
