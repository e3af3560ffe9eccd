package vfs

import (
	"io/fs"
	"path"
	"time"

	"github.com/sandboa/sandboa/internal/py/support/budget"
)

// Mkdir makes one directory.
func (v *View) Mkdir(name string) error { return v.MkdirAs(name, directoryMode) }

// MkdirAs is Mkdir with permissions, of which the owner keeps all.
func (v *View) MkdirAs(name string, mode fs.FileMode) error {
	p, err := v.locate(name)
	if err != nil {
		return err
	}
	p.mustBeDirectory = false
	if _, err := v.stat(p, false); err == nil {
		return errno(EEXIST)
	}
	if err := v.checkNew(p); err != nil {
		return err
	}
	if err := p.mount.mkdir(p.name, mode&directoryMode|keptOnDirectory); err != nil {
		return err
	}
	v.files++
	return nil
}

// checkNew makes sure of the host directory in which to create p, and that the quota allows it.
func (v *View) checkNew(p place) error {
	if err := v.checkWritable(p, true); err != nil {
		return err
	}
	return v.roomForFile()
}

// existing finds an entry that is about to be removed or renamed.
func (v *View) existing(name string) (place, fs.FileInfo, error) {
	p, err := v.locate(name)
	if err != nil {
		return p, nil, err
	}
	v.writeBuffers()
	if p.mount == nil || !p.mount.writable || p.mustBeDirectory {
		if _, err := v.stat(p, false); err != nil {
			return p, nil, err
		}
	}
	if v.isFixed(p) {
		return p, nil, errno(EBUSY)
	}
	if err := v.checkWritable(p, false); err != nil {
		return p, nil, err
	}
	info, err := p.mount.stat(p.name, false)
	return p, info, err
}

// Remove deletes a file. If it is open, it stays usable until it is closed.
func (v *View) Remove(name string) error {
	p, info, err := v.existing(name)
	switch {
	case Is(err, EBUSY), err == nil && info.IsDir():
		return errno(EISDIR)
	case err != nil:
		return err
	}
	return v.discard(p, info, func() error { return p.mount.remove(p.name) })
}

// Rmdir deletes an empty directory.
func (v *View) Rmdir(name string) error {
	p, info, err := v.existing(name)
	switch {
	case err != nil:
		return err
	case !info.IsDir():
		return errno(ENOTDIR)
	case path.Base(name) == ".":
		return errno(EINVAL)
	}
	return v.discard(p, info, func() error { return p.mount.remove(p.name) })
}

// discard runs an operation that makes an entry vanish, and gives back its quota.
func (v *View) discard(p place, info fs.FileInfo, operation func() error) error {
	n := v.nodeOf(p, info)
	if n != nil && v.pinned() >= maxPinned {
		v.collect()
		n = v.nodeOf(p, info)
	}
	if n != nil {
		n.name = p.name // the host may have renamed it
		if err := n.prepareToLoseName(); err != nil {
			return err
		}
	}
	if err := operation(); err != nil {
		return err
	}
	v.files = max(v.files-1, 0)
	if n != nil {
		n.loseName()
	} else if info.Mode().IsRegular() {
		v.shrink(info.Size())
	}
	return nil
}

// Rename moves a file or directory, replacing what is at the target. If it has to copy, it spends b.
func (v *View) Rename(b *budget.Budget, oldName, newName string) error {
	from, source, err := v.existing(oldName)
	if err != nil {
		return err
	}
	to, err := v.locate(newName)
	if err != nil {
		return err
	}
	if err := v.checkWritable(to, true); err != nil {
		return err
	}
	rest, inside := within(to.full, from.full)
	switch {
	case v.isFixed(to):
		return errno(EBUSY)
	case source.Mode()&fs.ModeSymlink != 0:
		return explained(EPERM, "a moved link would point somewhere new")
	case inside && rest == "":
		return nil
	case !source.IsDir() && (inside || to.mustBeDirectory):
		return errno(ENOTDIR)
	case inside:
		return errno(EINVAL)
	case to.mount != from.mount:
		return v.transfer(b, from, to, source)
	}
	if err := v.move(from, to, source); err != nil {
		return err
	}
	for _, n := range v.nodes {
		if rest, ok := within(n.name, from.name); ok && n.mount == from.mount {
			n.name = path.Join(to.name, rest)
		}
	}
	return nil
}

func (v *View) move(from, to place, source fs.FileInfo) error {
	rename := func() error { return from.mount.rename(from.name, to.name) }
	if source.IsDir() {
		v.parkAll() // Windows cannot move a directory in which a file is open
	}
	target, err := to.mount.stat(to.name, false)
	switch {
	case err != nil, sameFile(from, source, to, target):
		return rename()
	case target.IsDir() && !source.IsDir():
		return errno(EISDIR)
	case !target.IsDir() && source.IsDir():
		return errno(ENOTDIR)
	case target.IsDir():
		if err := v.Rmdir(to.full); err != nil {
			return err
		}
		return rename()
	}
	return v.discard(to, target, rename)
}

// SetTimes sets when a file was last read and changed.
func (v *View) SetTimes(name string, accessed, modified time.Time) error {
	if _, err := v.Stat(name, true); err != nil {
		return err
	}
	p, _ := v.locate(name)
	if err := v.checkWritable(p, true); err != nil {
		return err
	}
	return p.mount.setTimes(p.name, accessed, modified)
}
