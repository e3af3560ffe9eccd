package vfs

import (
	"crypto/rand"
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
	chosen := to.mount.look(opNewName, to.name, func() Answer { return Answer{Data: []byte(rand.Text())} })
	if chosen.Err != nil {
		return chosen.Err
	}
	staged.name = path.Join(path.Dir(to.name), path.Base(".moving-"+string(chosen.Data)))
	err := copyTree(b, from, staged)
	if err == nil {
		source, err = to.mount.stat(staged.name, false)
	}
	if err == nil {
		err = v.move(staged, to, source)
	}
	if err != nil {
		_ = to.mount.removeAll(staged.name) // the first error says more
		return err
	}
	for _, n := range v.nodes {
		if rest, ok := within(n.name, from.name); ok && n.mount == from.mount && !n.unlinked {
			n.mount, n.name = to.mount, path.Join(to.name, rest)
			n.identity = nil
			if v.journal == nil { // a replay may not have made the copy
				n.identity = n.mount.native(n.name, nil)
			}
		}
	}
	return from.mount.removeAll(from.name)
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
		err = copyFile(b, from, to, info)
	default:
		err = explained(EXDEV, "a link or special file cannot move between /tmp and /workspace")
	}
	if err != nil {
		return err
	}
	return to.mount.setTimes(to.name, info.ModTime(), info.ModTime())
}

func copyDirectory(b *budget.Budget, from, to place, mode fs.FileMode) error {
	defer b.ReleaseTo(b.Reserved())
	entries, err := from.mount.list(b, from.name, nil)
	if err != nil {
		return err
	}
	if err := to.mount.mkdir(to.name, mode|keptOnDirectory); err != nil {
		return err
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
func copyFile(b *budget.Budget, from, to place, info fs.FileInfo) error {
	const pieceSize = 1 << 20
	source, target := &node{view: from.mount.view, mount: from.mount, name: from.name}, &node{view: to.mount.view, mount: to.mount, name: to.name}
	defer source.park()
	defer target.park()
	host, native, _, err := to.mount.openFile(to.name, forWriting|os.O_CREATE|os.O_EXCL, info.Mode().Perm()&fileMode|0o600)
	if err != nil {
		return err
	}
	if host != nil {
		target.identity = native
		target.adopt(host, forWriting)
	}
	piece := make([]byte, min(max(info.Size(), 0), pieceSize)+1)
	for offset, count := int64(0), len(piece); count == len(piece); offset += int64(count) {
		if err := b.Poll(); err != nil {
			return err
		}
		if count, err = source.read(piece, offset); err == nil && count > 0 {
			err = target.writeAt(piece[:count], offset)
		}
		if err != nil {
			return err
		}
	}
	target.park()
	if mode := info.Mode().Perm() & fileMode; mode&0o600 != 0o600 && target.failure == nil {
		return to.mount.chmod(to.name, mode)
	}
	return target.failure
}
