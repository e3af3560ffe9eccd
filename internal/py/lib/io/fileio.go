package io

import (
	"cmp"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/osfile"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
)

var fileIOType = object.NewType("_io.FileIO", rawBaseType, streamFlags)

func init() { fileIOType.Define(defineFileIO) }

var (
	nameFileno   = object.StaticStr("fileno")
	nameIsATTY   = object.StaticStr("isatty")
	nameMode     = object.StaticStr("mode")
	nameName     = object.StaticStr("name")
	nameTell     = object.StaticStr("tell")
	nameTruncate = object.StaticStr("truncate")
)

// closeOnExec is O_CLOEXEC, which an opener is given as in CPython.
const closeOnExec = 0o2000000

type fileIO struct {
	Stream
	file     *osfile.Descriptor // nil unless open
	flags    vfs.Flags
	keepOpen bool
}

func (f *fileIO) Walk(w *object.Walker) {
	f.Instance.Walk(w)
	w.Add(32)
	if f.file != nil {
		f.file.Reach(w)
	}
}

func (f *fileIO) checkOpen() error {
	if f.file == nil {
		return object.ValueErrorf("I/O operation on closed file")
	}
	return nil
}

func (f *fileIO) readable() bool { return f.flags&vfs.WriteOnly == 0 }
func (f *fileIO) writable() bool { return f.flags&(vfs.WriteOnly|vfs.ReadWrite) != 0 }

func defineFileIO(d *object.TypeDef) {
	defineNew[fileIO](d)
	d.Method("__init__(self, /, file, mode='r', closefd=True, opener=None)", fileIOInit)
	d.Method("read(self, size=-1, /)", whileOpen(func(f *fileIO, t *thread, a []value) (value, error) {
		limit, err := sizeArgument(t, a[1])
		if err != nil {
			return value{}, err
		}
		return bytesResult(t)(f.read(t, limit))
	}))
	d.Method("readall(self, /)", whileOpen(func(f *fileIO, t *thread, _ []value) (value, error) {
		return bytesResult(t)(f.read(t, -1))
	}))
	d.Method("readinto(self, buffer, /)", readIntoFrom(func(t *thread, self value, size int) (string, error) {
		return object.Self[*fileIO](self).read(t, size)
	}))
	d.Method("write(self, b, /)", whileOpen(func(f *fileIO, t *thread, a []value) (value, error) {
		data, err := t.BytesOf(a[1])
		if err != nil {
			return value{}, err
		}
		return object.Int(len(data)), f.write(t, data)
	}))
	d.Method("seek(self, pos, whence=0, /)", func(t *thread, a []value) (value, error) {
		offset, whence, err := seekArguments(t, a)
		if err == nil {
			offset, err = object.Self[*fileIO](a[0]).seek(t, offset, whence)
		}
		return object.Int(offset), err
	})
	d.Method("tell(self, /)", whileOpen(func(f *fileIO, t *thread, _ []value) (value, error) {
		position, err := f.seek(t, 0, seekCurrent)
		return object.Int(position), err
	}))
	d.Method("truncate(self, size=None, /)", whileOpen((*fileIO).truncate))
	d.Method("flush(self, /)", whileOpen(func(f *fileIO, t *thread, _ []value) (value, error) {
		return object.None, f.file.Flush(t)
	}))
	d.Method("close(self, /)", fileIOClose)
	query := func(name string, get func(*fileIO) value) {
		d.Method(name+"(self, /)", whileOpen(func(f *fileIO, _ *thread, _ []value) (value, error) { return get(f), nil }))
	}
	query("readable", func(f *fileIO) value { return object.Bool(f.readable()) })
	query("writable", func(f *fileIO) value { return object.Bool(f.writable()) })
	query("seekable", func(f *fileIO) value { return object.Bool(f.file.Seekable()) })
	query("fileno", func(f *fileIO) value { return object.Int(f.file.Number) })
	query("isatty", func(*fileIO) value { return object.False })
	d.Getter("closed", func(_ *thread, self value) (value, error) {
		return object.Bool(object.Self[*fileIO](self).file == nil), nil
	})
	d.Getter("closefd", func(_ *thread, self value) (value, error) {
		return object.Bool(!object.Self[*fileIO](self).keepOpen), nil
	})
	d.Getter("mode", func(t *thread, self value) (value, error) {
		return t.NewASCII(object.Self[*fileIO](self).mode()), nil
	})
	d.Method("__repr__(self, /)", fileIORepr)
	defineUnpicklable(d)
}

func defineUnpicklable(d *object.TypeDef) {
	d.Method("__getstate__(self, /)", func(_ *thread, a []value) (value, error) {
		return value{}, object.TypeErrorf("cannot pickle '%s' instances", a[0].Type().Name)
	})
}

func bytesResult(t *thread) func(string, error) (value, error) {
	return func(data string, err error) (value, error) {
		if err != nil {
			return value{}, err
		}
		return t.NewBytes(data), nil
	}
}

func rawFlags(mode string) (vfs.Flags, error) {
	var flags vfs.Flags
	kinds, updates := 0, 0
	for _, c := range []byte(mode) {
		switch kind := strings.IndexByte("rwxa", c); {
		case kind >= 0:
			kinds++
			flags = [...]vfs.Flags{0, vfs.Truncate, vfs.Exclusive, vfs.Append}[kind]
			if c != 'r' {
				flags |= vfs.WriteOnly | vfs.Create
			}
		case c == '+':
			updates++
		case c != 'b':
			return 0, object.ValueErrorf("invalid mode: %.200s", mode)
		}
	}
	if kinds != 1 || updates > 1 {
		return 0, object.ValueErrorf("Must have exactly one of create/read/write/append mode and at most one plus")
	}
	if updates == 1 {
		flags = flags&^vfs.WriteOnly | vfs.ReadWrite
	}
	return flags, nil
}

func (f *fileIO) mode() string {
	mode := "rb"
	switch {
	case f.flags&vfs.Exclusive != 0:
		mode = "xb"
	case f.flags&vfs.Append != 0:
		mode = "ab"
	case f.flags&vfs.WriteOnly != 0:
		mode = "wb"
	}
	if f.flags&vfs.ReadWrite != 0 {
		mode += "+"
	}
	return mode
}

func fileIOInit(t *thread, a []value) (value, error) {
	mode, err := object.StrArgument("FileIO() argument 'mode'", a[2], "")
	if err != nil {
		return value{}, err
	}
	return object.None, openRaw(t, a[0], a[1], mode, a[3], a[4])
}

// openRaw initialises a FileIO.
func openRaw(t *thread, self, file value, mode string, closefd, opener value) error {
	flags, err := rawFlags(mode)
	if err != nil {
		return err
	}
	owns, err := t.Truth(closefd)
	if err != nil {
		return err
	}
	var descriptor *osfile.Descriptor
	switch {
	case t.HasIndex(file):
		descriptor, err = numberedFile(t, file, "negative file descriptor")
	case !owns:
		err = object.ValueErrorf("Cannot use closefd=False with file name")
	case opener.IsNone():
		var path osfile.Path
		if path, err = osfile.PathOf(t, file); err == nil {
			descriptor, err = osfile.Open(t, path, flags)
		}
	default:
		descriptor, err = callOpener(t, opener, file, flags)
	}
	if err != nil {
		return err
	}
	f := object.Self[*fileIO](self)
	f.file, f.flags, f.keepOpen, f.closed = descriptor, flags, !owns, false
	descriptor.Owned = descriptor.Owned || owns
	if flags&vfs.Append != 0 && descriptor.Seekable() {
		if _, err := descriptor.Move(t, 0, seekEnd); err != nil {
			return err
		}
	}
	return t.SetAttr(self, nameName, file)
}

func numberedFile(t *thread, number value, complaint string) (*osfile.Descriptor, error) {
	n, err := t.ToInt(number)
	if err != nil {
		return nil, err
	}
	if n < 0 {
		return nil, object.ValueErrorf("%s", complaint)
	}
	return osfile.DescriptorOf(t, object.Int(n))
}

func callOpener(t *thread, opener, file value, flags vfs.Flags) (*osfile.Descriptor, error) {
	number, err := t.Call(opener, file, object.Int(int(flags|closeOnExec)))
	if err != nil {
		return nil, err
	}
	if !number.IsInstance(object.IntType) {
		return nil, object.TypeErrorf("expected integer from opener")
	}
	return numberedFile(t, number, "opener returned "+t.Describe(number))
}

func (f *fileIO) read(t *thread, limit int) (string, error) {
	if err := f.checkOpen(); err != nil {
		return "", err
	}
	if !f.readable() {
		return "", Unsupported("File not open for reading")
	}
	return f.file.Read(t, limit)
}

func (f *fileIO) checkWritable() error {
	if f.file != nil && !f.writable() {
		return Unsupported("File not open for writing")
	}
	return f.checkOpen()
}

func (f *fileIO) write(t *thread, data string) error {
	if err := f.checkWritable(); err != nil {
		return err
	}
	return f.file.Write(t, data)
}

func (f *fileIO) seek(t *thread, offset, whence int) (int, error) {
	if err := f.checkOpen(); err != nil {
		return 0, err
	}
	return f.file.Move(t, offset, whence)
}

func (f *fileIO) truncate(t *thread, a []value) (value, error) {
	size, err := f.seek(t, 0, seekCurrent)
	if err == nil && !a[1].IsNone() {
		size, err = t.ToInt(a[1])
	}
	if err == nil {
		err = f.checkWritable()
	}
	if err != nil {
		return value{}, err
	}
	return object.Int(size), f.file.Truncate(t, size)
}

func fileIOClose(t *thread, a []value) (value, error) {
	f := object.Self[*fileIO](a[0])
	if f.file == nil {
		return object.None, nil
	}
	_, err := baseClose(t, a)
	if file := f.file; file != nil && !f.keepOpen {
		err = cmp.Or(err, file.Close(t))
	}
	f.file = nil
	return object.None, err
}

func fileIORepr(t *thread, a []value) (value, error) {
	f := object.Self[*fileIO](a[0])
	if f.file == nil {
		return t.NewStr("<" + a[0].TypeName() + " [closed]>"), nil
	}
	return describe(t, a[0], " mode='"+f.mode()+"' closefd="+t.Describe(object.Bool(!f.keepOpen)), nameName)
}

// describe makes the repr of a stream from those of some attributes that it has.
func describe(t *thread, self value, suffix string, attributes ...*object.Str) (value, error) {
	if !t.EnterRepr(self.Object()) {
		return value{}, object.RuntimeErrorf("reentrant call inside %s.__repr__", self.TypeName())
	}
	defer t.LeaveRepr()
	text := t.NewBuilder()
	text.WriteString("<" + self.TypeName())
	for _, name := range attributes {
		v, err := t.OptionalAttr(self, name)
		if err != nil && !object.Matches(err, object.ValueError) {
			return value{}, err
		}
		if err == nil && v.Present() {
			text.WriteString(" " + name.String() + "=")
			text.Repr(v)
		}
	}
	text.WriteString(suffix + ">")
	return text.Str()
}
