package vfs

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"

	"github.com/sandboa/sandboa/internal/py/support/budget"
)

// transfer renames between /tmp and /workspace, which may be on different disks of the host. It copies
// to a name beside the target and renames that, so a failure or a limit leaves both ends as they were.
func (v *View) transfer(b *budget.Budget, from, to place, source fs.FileInfo) error {
	v.parkAll()
	staged := to
	staged.name = path.Join(path.Dir(to.name), ".moving-"+rand.Text())
	err := copyTree(b, from, staged)
	if err == nil {
		source, err = to.mount.stat(staged.name, false)
	}
	if err == nil {
		err = v.move(staged, to, source)
	}
	if err != nil {
		_ = to.mount.root.RemoveAll(staged.name) // the first error says more
		return err
	}
	for _, n := range v.nodes {
		if rest, ok := within(n.name, from.name); ok && n.mount == from.mount && !n.unlinked {
			name := path.Join(to.name, rest)
			if info, err := to.mount.stat(name, false); err == nil {
				n.mount, n.name, n.identity = to.mount, name, info
			}
		}
	}
	return translate(from.mount.root.RemoveAll(from.name))
}

func copyTree(b *budget.Budget, from, to place) error {
	const entrySteps = 1000
	if err := b.Enter(); err != nil {
		return err
	}
	defer b.Leave()
	b.Owe(entrySteps)
	info, err := from.mount.stat(from.name, false)
	switch {
	case err != nil:
	case info.IsDir():
		err = copyDirectory(b, from, to, info.Mode().Perm())
	case info.Mode().IsRegular():
		err = copyFile(b, from, to, info.Mode().Perm())
	default:
		err = explained(EXDEV, "a link or special file cannot move between /tmp and /workspace")
	}
	if err != nil {
		return err
	}
	return translate(to.mount.root.Chtimes(to.name, info.ModTime(), info.ModTime()))
}

func copyDirectory(b *budget.Budget, from, to place, mode fs.FileMode) error {
	defer b.ReleaseTo(b.Reserved())
	entries, err := from.mount.list(b, from.name, nil)
	if err != nil {
		return err
	}
	if err := to.mount.root.Mkdir(to.name, mode|keptOnDirectory); err != nil {
		return translate(err)
	}
	for _, entry := range entries {
		source := place{mount: from.mount, name: path.Join(from.name, entry.Name)}
		target := place{mount: to.mount, name: path.Join(to.name, entry.Name)}
		if err := copyTree(b, source, target); err != nil {
			return err
		}
	}
	return nil
}

// copyFile keeps a private file private, but like every new file the copy is not executable.
func copyFile(b *budget.Budget, from, to place, mode fs.FileMode) error {
	const pieceSize = 1 << 20
	source, _, err := from.mount.openRegular(from.name, forReading, 0)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := to.mount.root.OpenFile(to.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode&fileMode)
	if err != nil {
		return translate(err)
	}
	for err == nil {
		if stop := b.Poll(); stop != nil {
			_ = target.Close()
			return stop
		}
		_, err = io.CopyN(target, source, pieceSize)
	}
	if errors.Is(err, io.EOF) {
		return translate(target.Close())
	}
	_ = target.Close()
	return translate(err)
}
