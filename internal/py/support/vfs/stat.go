package vfs

import (
	"errors"
	"hash/fnv"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/sandboa/sandboa/internal/py/support/budget"
)

// Info describes a file.
type Info struct {
	Mode     fs.FileMode
	Size     int64
	Modified time.Time
	// Device and Inode tell files apart.
	Device, Inode uint64
}

// Entry is a name in a directory, with the type bits of its mode.
type Entry struct {
	Name string
	Type fs.FileMode
}

func fixedInfo(name string, mode fs.FileMode) Info {
	hash := fnv.New32a()
	_, _ = io.WriteString(hash, name)
	return Info{Mode: mode, Modified: time.Unix(0, 0), Inode: uint64(hash.Sum32())}
}

func nullInfo() Info { return fixedInfo(Null, fs.ModeDevice|fs.ModeCharDevice|fileMode) }

func (v *View) describe(m *mount, name string, host fs.FileInfo) Info {
	info := fixedInfo(name, host.Mode())
	info.Size, info.Device = host.Size(), uint64(slices.Index(v.mounts, m)+1)
	if !host.ModTime().IsZero() {
		info.Modified = host.ModTime()
	}
	inode := inodeOf(host)
	if recorded, ok := host.(recordedInfo); ok {
		inode = recorded.info.Inode
	}
	if inode != 0 {
		info.Inode = inode
	}
	return info
}

// Stat describes a file, or if follow is not set, perhaps a link.
func (v *View) Stat(name string, follow bool) (Info, error) {
	p, err := v.locate(name)
	if err != nil {
		return Info{}, err
	}
	v.settleAt(p, Glance)
	v.writeReleasedBuffers()
	return v.stat(p, follow)
}

func (v *View) stat(p place, follow bool) (info Info, err error) {
	switch {
	case p.full == Null:
		info = nullInfo()
	case p.mount == nil:
		err = v.missing(p)
	default:
		var host fs.FileInfo
		if host, err = p.mount.stat(p.name, follow || p.mustBeDirectory); err == nil {
			info = v.describe(p.mount, p.name, host)
		}
	}
	switch {
	case info.Mode.IsDir():
	case v.isFixed(p):
		return fixedInfo(p.full, fs.ModeDir|0o755), nil
	case err == nil && p.mustBeDirectory:
		err = errno(ENOTDIR)
	}
	return info, err
}

// Writable reports whether a path is in a mount that can be changed.
func (v *View) Writable(name string) bool {
	p, err := v.locate(name)
	return err == nil && (p.full == Null || p.mount != nil && p.mount.writable)
}

// Space returns the quota of bytes, and how much of it is used.
func (v *View) Space() (total, used int64) {
	total = limitOrNone(v.config.Limits.Bytes)
	return total, min(v.bytes, total)
}

// ReadLink returns the target of a link that the host has made.
func (v *View) ReadLink(name string) (string, error) {
	p, err := v.locate(name)
	if err != nil {
		return "", err
	}
	info, err := v.stat(p, false)
	if err != nil {
		return "", err
	}
	if info.Mode&fs.ModeSymlink == 0 {
		return "", errno(EINVAL)
	}
	answer := p.mount.look(opReadLink, p.name, func() Answer {
		link, err := p.mount.resolveLinks(p.name, false)
		if err != nil {
			return Answer{Err: err}
		}
		target, err := p.mount.readLink(link)
		return Answer{Data: []byte(target), Err: err}
	})
	return string(answer.Data), answer.Err
}

// List returns a directory's entries, sorted by name. It reserves their memory from b.
func (v *View) List(b *budget.Budget, name string) ([]Entry, error) {
	p, err := v.locate(name)
	if err != nil {
		return nil, err
	}
	p.mustBeDirectory = true
	info, err := v.stat(p, true)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, name := range v.mountsBelow(p.full) {
		entries = append(entries, Entry{name, fs.ModeDir})
	}
	if onHost := info.Device != 0; onHost {
		if entries, err = p.mount.list(b, p.name, entries); err != nil {
			return nil, err
		}
	}
	// The sort is stable, so a mount hides the host's entry of the same name.
	slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(entries, func(a, b Entry) bool { return a.Name == b.Name }), nil
}

// list appends a directory's entries.
func (m *mount) list(b *budget.Budget, name string, entries []Entry) ([]Entry, error) {
	if m.view.journal == nil {
		return m.listOnDisk(b, name, entries)
	}
	// A replay does not read the disk, so the session is charged afterwards, alike in every run.
	answer := m.look(opList, name, func() Answer {
		found, err := m.listOnDisk(budget.New(budget.Limits{Memory: b.Limits().Memory}), name, nil)
		if errors.Is(err, budget.ErrMemory) {
			err = explained(ENOMEM, "the directory has too many entries")
		}
		return Answer{Entries: found, Err: err}
	})
	if answer.Err != nil {
		return nil, answer.Err
	}
	return append(entries, answer.Entries...), chargeEntries(b, answer.Entries)
}

func chargeEntries(b *budget.Budget, entries []Entry) error {
	const entrySize, entrySteps = 64, 100
	size := 0
	for _, entry := range entries {
		size += entrySize + len(entry.Name)
	}
	if err := b.Reserve(size); err != nil {
		return err
	}
	return b.Spend(len(entries) * entrySteps)
}

func (m *mount) listOnDisk(b *budget.Budget, name string, entries []Entry) ([]Entry, error) {
	const batchSize = 256
	file, err := m.open(name, os.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	directory, ok := file.(fs.ReadDirFile)
	if !ok {
		return nil, errno(ENOTDIR)
	}
	for {
		batch, err := directory.ReadDir(batchSize)
		for _, entry := range batch {
			entries = append(entries, Entry{entry.Name(), entry.Type()})
		}
		if err := chargeEntries(b, entries[len(entries)-len(batch):]); err != nil {
			return nil, err
		}
		switch {
		case errors.Is(err, io.EOF), err == nil && len(batch) == 0:
			return entries, nil
		case err != nil:
			return nil, translate(err)
		}
	}
}
