package io

import (
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
)

// A checkpoint holds streams in memory, and the closed files that `with open(...) as f` leaves behind.

var openFile = object.Recipe{Refusal: "an open file"}

func streamRecipe(name string, s object.Object, state ...value) object.Recipe {
	return object.Recipe{Name: name, Args: []value{object.Ref(s.Type())}, State: state}
}

// endsClosed reports whether v is a closed stream, or a layer or two above one.
func endsClosed(v value) bool {
	for range 3 {
		switch s := v.Object().(type) {
		case *textIO:
			v = s.inner
		case *buffered:
			v = s.inner
		case *fileIO:
			return s.file == nil
		case *bytesIO:
			return s.closed
		}
	}
	return false
}

// Recipe implements object.Rebuildable.
func (f *fileIO) Recipe(*thread) object.Recipe {
	if f.file != nil {
		return openFile
	}
	return streamRecipe("closed_file", f, object.Int(int(f.flags)), object.Bool(f.keepOpen), object.Bool(f.closed))
}

// Restore implements object.Restorable.
func (f *fileIO) Restore(_ *thread, state []value) error {
	if !object.Fits(state, object.IntType, object.BoolType, object.BoolType) {
		return object.ErrRecipe
	}
	f.flags, f.keepOpen, f.closed = vfs.Flags(state[0].SmallInt()), state[1].Bool(), state[2].Bool()
	return nil
}

// Recipe implements object.Rebuildable.
func (b *buffered) Recipe(*thread) object.Recipe {
	if !endsClosed(b.inner) {
		return openFile
	}
	return streamRecipe("closed_file", b, b.inner)
}

// Restore implements object.Restorable.
func (b *buffered) Restore(_ *thread, state []value) error {
	if !object.Fits(state, nil) {
		return object.ErrRecipe
	}
	b.inner, b.size = state[0], 1
	return nil
}

// Recipe implements object.Rebuildable.
func (x *textIO) Recipe(t *thread) object.Recipe {
	if !endsClosed(x.inner) {
		return openFile
	}
	return streamRecipe("closed_file", x, x.inner, t.NewStr(x.encoding), t.NewStr(x.errors),
		object.Bool(x.lineBuffering), object.Bool(x.writeThrough), object.Int(int(x.newlines.seen)))
}

// Restore implements object.Restorable.
func (x *textIO) Restore(t *thread, state []value) error {
	if !object.Fits(state, nil, object.StrType, object.StrType, object.BoolType, object.BoolType, object.IntType) {
		return object.ErrRecipe
	}
	options := defaultTextOptions()
	if err := options.change(state[1], state[2], value{}); err != nil {
		return err
	}
	options.lineBuffering, options.writeThrough, options.newlines.seen = state[3].Bool(), state[4].Bool(), uint8(state[5].SmallInt()&7)
	x.inner = state[0]
	return x.configure(t, options)
}

// Recipe implements object.Rebuildable. The state of a closed stream is empty.
func (b *bytesIO) Recipe(t *thread) object.Recipe {
	if b.closed {
		return streamRecipe("bytes_io", b)
	}
	if b.ending != nil {
		return object.Recipe{Refusal: "an archive that is being written"}
	}
	content, err := b.getValue(t, []value{object.Ref(b)})
	if err != nil {
		return object.Recipe{Refusal: "a BytesIO that cannot be read"}
	}
	return streamRecipe("bytes_io", b, content, object.Int(b.position))
}

// Restore implements object.Restorable.
func (b *bytesIO) Restore(t *thread, state []value) error {
	if b.closed = len(state) == 0; b.closed {
		return nil
	}
	if !object.Fits(state, object.BytesType, object.IntType) || state[1].SmallInt() < 0 {
		return object.ErrRecipe
	}
	err := b.reset(t, state[0])
	b.position = int(state[1].SmallInt())
	return err
}

// Recipe implements object.Rebuildable. The state of a closed stream is empty.
func (s *stringIO) Recipe(t *thread) object.Recipe {
	if s.closed {
		return streamRecipe("string_io", s)
	}
	newline := object.None
	if !s.newlines.translate {
		newline = t.NewASCII(s.newlines.ending)
	}
	return streamRecipe("string_io", s, t.NewStr(s.content()), newline, object.Int(s.position), object.Int(int(s.newlines.seen)))
}

// Restore implements object.Restorable.
func (s *stringIO) Restore(t *thread, state []value) error {
	if s.closed = len(state) == 0; s.closed {
		return nil
	}
	if !object.Fits(state, object.StrType, nil, object.IntType, object.IntType) {
		return object.ErrRecipe
	}
	_, err := s.setState(t, []value{object.Ref(s), t.NewTuple(state[0], state[1], state[2], object.None)})
	s.newlines.seen = uint8(state[3].SmallInt() & 7)
	return err
}

func makeStream(t *thread, a []value) (value, error) {
	class, ok := a[0].Object().(*object.Type)
	if !ok || !class.IsSubtype(ioBaseType) {
		return value{}, object.ErrRecipe
	}
	return t.Blank(class.Native, a[0])
}

func init() {
	for _, name := range [...]string{"closed_file", "bytes_io", "string_io"} {
		object.RegisterMaker(name, 1, makeStream)
	}
}
