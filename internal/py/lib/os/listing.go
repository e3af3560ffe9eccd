package os

import (
	"io/fs"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/osfile"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
)

var (
	dirEntryType = object.NewType("posix.DirEntry", nil, 0)
	scanType     = object.NewIteratorType("posix.ScandirIterator")
)

func init() {
	dirEntryType.Define(defineDirEntry)
	scanType.Define(defineScan)
}

func defineListing(d *object.ModuleDef) {
	d.Type(dirEntryType)
	d.Func("listdir(path=None)", func(t *thread, a []value) (value, error) {
		names, err := list(t, "listdir", a[0], func(directory osfile.Path, entry vfs.Entry) (value, error) {
			return directory.Like(t, entry.Name)
		})
		return object.RefOrNone(names), err
	})
	d.Func("scandir(path=None)", func(t *thread, a []value) (value, error) {
		entries, err := list(t, "scandir", a[0], func(directory osfile.Path, entry vfs.Entry) (value, error) {
			return newDirEntry(t, directory, entry)
		})
		t.Note(32)
		return object.Ref(&scan{entries: entries}), err
	})
}

func list(t *thread, function string, v value, convert func(osfile.Path, vfs.Entry) (value, error)) (*object.List, error) {
	if v.IsNone() {
		v = t.NewChar('.')
	}
	directory, err := pathArgument(t, function, "path", "string, bytes, os.PathLike, integer or None", v)
	if err != nil {
		return nil, err
	}
	entries, err := osfile.View(t).List(&t.Budget, directory.Name)
	if err != nil {
		return nil, osfile.Error(t, err, directory.Value)
	}
	items := t.NewList(nil)
	for _, entry := range entries {
		item, err := convert(directory, entry)
		if err == nil {
			err = items.Append(t, item)
		}
		if err == nil {
			err = t.Tick()
		}
		if err != nil {
			return nil, err
		}
	}
	return items, nil
}

// scan is the result of scandir. It has read the whole directory, so it holds nothing open.
type scan struct {
	object.Header
	entries *object.List
	next    int
}

func (*scan) Type() *object.Type { return scanType }

func (s *scan) Walk(w *object.Walker) {
	w.Add(32)
	object.Visit(w, s.entries)
}

// Next implements object.Iterator.
func (s *scan) Next(*thread) (value, error) {
	if s.entries == nil || s.next == len(s.entries.Items) {
		s.entries = nil
		return value{}, nil
	}
	s.next++
	return s.entries.Items[s.next-1], nil
}

func defineScan(d *object.TypeDef) {
	finish := func(_ *thread, a []value) (value, error) {
		object.Self[*scan](a[0]).entries = nil
		return object.None, nil
	}
	d.Method("close(self, /)", finish)
	d.Method("__exit__(self, /, *args)", finish)
	d.Method("__enter__(self, /)", object.ReturnSelf)
}

type dirEntry struct {
	object.Header
	kind       fs.FileMode
	name, path value
	// stats holds the results of stat, without and with following links.
	stats [2]value
}

const dirEntrySize = 112

func newDirEntry(t *thread, directory osfile.Path, entry vfs.Entry) (value, error) {
	t.Note(dirEntrySize)
	name, err := directory.Like(t, entry.Name)
	if err != nil {
		return value{}, err
	}
	path, err := directory.Like(t, strings.TrimSuffix(directory.Name, "/")+"/"+entry.Name)
	return object.Ref(&dirEntry{kind: entry.Type, name: name, path: path}), err
}

func (*dirEntry) Type() *object.Type { return dirEntryType }

func (e *dirEntry) Walk(w *object.Walker) {
	w.Add(dirEntrySize)
	w.Value(e.name, e.path, e.stats[0], e.stats[1])
}

func defineDirEntry(d *object.TypeDef) {
	d.Generic()
	d.Getter("name", func(_ *thread, self value) (value, error) { return object.Self[*dirEntry](self).name, nil })
	d.Getter("path", func(_ *thread, self value) (value, error) { return object.Self[*dirEntry](self).path, nil })
	d.Method("__fspath__(self, /)", func(_ *thread, a []value) (value, error) { return object.Self[*dirEntry](a[0]).path, nil })
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) {
		name, err := t.Repr(object.Self[*dirEntry](a[0]).name)
		if err != nil {
			return value{}, err
		}
		return t.NewStr("<DirEntry " + name.String() + ">"), nil
	})
	test := func(name string, holds func(fs.FileMode) bool) {
		d.Method(name+"(self, /, *, follow_symlinks=True)", func(t *thread, a []value) (value, error) {
			e := object.Self[*dirEntry](a[0])
			follow, err := t.Truth(a[1])
			if err == nil && follow && isLink(e.kind) {
				return testFile(t, e.path, true, holds)
			}
			return object.Bool(holds(e.kind)), err
		})
	}
	test("is_dir", fs.FileMode.IsDir)
	test("is_file", fs.FileMode.IsRegular)
	d.Method("is_symlink(self, /)", func(_ *thread, a []value) (value, error) {
		return object.Bool(isLink(object.Self[*dirEntry](a[0]).kind)), nil
	})
	d.Method("is_junction(self, /)", func(*thread, []value) (value, error) { return object.False, nil })
	d.Method("inode(self, /)", func(t *thread, a []value) (value, error) {
		info, err := stat(t, object.Self[*dirEntry](a[0]).path, false)
		return object.Uint64(info.Inode), err
	})
	d.Method("stat(self, /, *, follow_symlinks=True)", dirEntryStat)
}

func dirEntryStat(t *thread, a []value) (value, error) {
	e := object.Self[*dirEntry](a[0])
	follow, err := t.Truth(a[1])
	cached := &e.stats[0]
	if follow && isLink(e.kind) {
		cached = &e.stats[1]
	}
	if err != nil || cached.Present() {
		return *cached, err
	}
	result, err := statValue(t, e.path, follow)
	if err == nil {
		*cached = result
	}
	return result, err
}
