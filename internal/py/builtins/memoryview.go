package builtins

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
	"github.com/sandboa/sandboa/internal/py/support/packed"
)

var (
	memoryViewType     = object.NewType("memoryview", nil, object.MatchesSequence)
	memoryIteratorType = object.NewIteratorType("memory_iterator")
	nameBuffer         = object.StaticStr("__buffer__")
)

func init() {
	memoryViewType.Define(defineMemoryView)
	groups = append(groups, func(d *object.ModuleDef) { d.Type(memoryViewType) })
}

// memoryView shows count items of a source, stride bytes apart. It does not
// lock the source's size, so every access checks that the items still exist.
type memoryView struct {
	object.Header
	source                value // absent once released
	item                  packed.Item
	offset, stride, count int
	readOnly              bool
	// shape is nil for one dimension. With more, the items are contiguous.
	shape []int
	// hashed is the hash once it is known, or 0.
	hashed uint32
}

const memoryViewSize = 128

func (*memoryView) Type() *object.Type { return memoryViewType }

func (m *memoryView) Walk(w *object.Walker) {
	w.Add(memoryViewSize + 8*len(m.shape))
	w.Value(m.source)
}

func (m *memoryView) derive(t *thread) *memoryView {
	t.Note(memoryViewSize)
	derived := *m
	derived.Header, derived.hashed = object.Header{}, 0
	return &derived
}

func newMemoryView(t *thread, source value) (value, error) {
	if !object.IsBytesLike(source) {
		const fullReadOnly = 0x11C
		view, err := t.CallSpecial(source, nameBuffer, object.Int(fullReadOnly))
		switch {
		case err != nil:
			return value{}, err
		case view.Absent():
			return value{}, object.TypeErrorf("memoryview: a bytes-like object is required, not '%s'", source.TypeName())
		case view.Type() != memoryViewType:
			return value{}, object.TypeErrorf("__buffer__ returned non-memoryview object")
		}
		source = view
	}
	if other, ok := source.Object().(*memoryView); ok {
		return object.Ref(other.derive(t)), other.usable()
	}
	t.Note(memoryViewSize)
	m := &memoryView{source: source, item: packed.Byte, readOnly: source.IsInstance(object.BytesType)}
	if typed, ok := object.As[packed.Typed](source); ok {
		m.item = typed.Item()
	}
	s, data, err := m.memory()
	m.stride, m.count = m.item.Size, (len(s)+len(data))/m.item.Size
	return object.Ref(m), err
}

func (m *memoryView) usable() error {
	if m.source.Absent() {
		return object.ValueErrorf("operation forbidden on released memoryview object")
	}
	return nil
}

// memory returns all of the source: s for bytes, and else data.
func (m *memoryView) memory() (s string, data []byte, err error) {
	if err := m.usable(); err != nil {
		return "", nil, err
	}
	if b, ok := object.As[*object.Bytes](m.source); ok {
		return b.String(), nil, nil
	}
	data, err = object.Self[object.Buffer](m.source).Buffer()
	if err == nil && m.count > 0 && max(m.offset, m.at(m.count-1))+m.item.Size > len(data) {
		err = object.Errorf(object.BufferError, "the object under this memoryview has shrunk; make a new memoryview of it")
	}
	return "", data, err
}

func (m *memoryView) at(i int) int     { return m.offset + i*m.stride }
func (m *memoryView) size() int        { return m.count * m.item.Size }
func (m *memoryView) contiguous() bool { return m.stride == m.item.Size || m.count == 1 }

// ReadOnly serves object.WritableBytes.
func (m *memoryView) ReadOnly() bool { return m.readOnly }

// FixedBytes serves object.ViewBytes, which need not copy a view of bytes.
func (m *memoryView) FixedBytes() (string, bool) {
	s, _, _ := m.memory()
	if s == "" || m.count == 0 || !m.contiguous() {
		return "", false
	}
	return s[m.offset:][:m.size()], true
}

// Buffer implements object.Buffer.
func (m *memoryView) Buffer() ([]byte, error) {
	s, data, err := m.memory()
	switch {
	case err != nil || m.count == 0:
		return nil, err
	case !m.contiguous():
		return nil, object.Errorf(object.BufferError, "memoryview: underlying buffer is not C-contiguous")
	case data == nil:
		return []byte(s[m.offset:][:m.size()]), nil
	}
	return data[m.offset:][:m.size():m.size()], nil
}

// content is tobytes.
func (m *memoryView) content(t *thread) (string, error) {
	s, data, err := m.memory()
	if err != nil {
		return "", err
	}
	runs, size := m.count, m.item.Size
	if m.contiguous() {
		runs, size = min(runs, 1), m.size()
	}
	b := t.NewBuilder()
	b.Grow(m.size())
	for i := range runs {
		if data == nil {
			b.WriteString(s[m.at(i):][:size])
		} else {
			b.WriteBytes(data[m.at(i):][:size])
		}
	}
	t.Owe(runs)
	return b.Text()
}

func (m *memoryView) get(t *thread, i int) (value, error) {
	s, data, err := m.memory()
	switch {
	case err != nil:
		return value{}, err
	case data == nil:
		return m.item.Value(t, packed.Get(m.item, s[m.at(i):])), nil
	}
	return m.item.Value(t, packed.Get(m.item, data[m.at(i):])), nil
}

func defineMemoryView(d *object.TypeDef) {
	d.Doc("A view of the bytes of another object, which does not copy them.")
	d.New("(cls, /, object)", func(t *thread, a []value) (value, error) { return newMemoryView(t, a[1]) })
	d.Generic()
	d.Compare(memoryViewCompare)
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) {
		if object.Self[*memoryView](a[0]).source.Absent() {
			return t.NewASCII(fmt.Sprintf("<released memory at %#x>", t.ID(a[0]))), nil
		}
		return t.NewASCII(fmt.Sprintf("<memory at %#x>", t.ID(a[0]))), nil
	})
	for _, signature := range [...]string{"release(self, /)", "__exit__(self, /, *exc_info)"} {
		d.Method(signature, func(_ *thread, a []value) (value, error) {
			object.Self[*memoryView](a[0]).source = value{}
			return object.None, nil
		})
	}
	method := func(signature string, fn func(m *memoryView, t *thread, a []value) (value, error)) {
		d.Method(signature, func(t *thread, a []value) (value, error) {
			m := object.Self[*memoryView](a[0])
			if err := m.usable(); err != nil {
				return value{}, err
			}
			return fn(m, t, a)
		})
	}
	method("__enter__(self, /)", func(_ *memoryView, _ *thread, a []value) (value, error) { return a[0], nil })
	method("__len__(self, /)", func(m *memoryView, _ *thread, _ []value) (value, error) { return object.Int(m.dimensions()[0]), nil })
	method("__buffer__(self, flags, /)", func(m *memoryView, t *thread, _ []value) (value, error) { return object.Ref(m.derive(t)), nil })
	method("__release_buffer__(self, buffer, /)", func(*memoryView, *thread, []value) (value, error) { return object.None, nil })
	method("__iter__(self, /)", func(m *memoryView, t *thread, _ []value) (value, error) {
		t.Note(24)
		return object.Ref(&memoryIterator{view: m}), nil
	})
	method("__getitem__(self, key, /)", (*memoryView).getItem)
	method("__setitem__(self, key, value, /)", (*memoryView).setItem)
	method("__delitem__(self, key, /)", (*memoryView).setItem)
	method("__hash__(self, /)", (*memoryView).hash)
	method("cast(self, /, format, shape=?)", (*memoryView).cast)
	method("tobytes(self, /, order='C')", (*memoryView).toBytes)
	method("count(self, value, /)", (*memoryView).countItem)
	method("index(self, value, start=0, stop=None, /)", (*memoryView).index)
	method("tolist(self, /)", func(m *memoryView, t *thread, _ []value) (value, error) { return m.toList(t, m.dimensions(), 0) })
	method("toreadonly(self, /)", func(m *memoryView, t *thread, _ []value) (value, error) {
		m = m.derive(t)
		m.readOnly = true
		return object.Ref(m), nil
	})
	d.Method("hex(self, /, sep=?, bytes_per_sep=1)", bytesHex)
	defineMemoryViewAttributes(d)
}

func defineMemoryViewAttributes(d *object.TypeDef) {
	attribute := func(name string, get func(t *thread, m *memoryView) value) {
		d.Getter(name, func(t *thread, self value) (value, error) {
			m := object.Self[*memoryView](self)
			return get(t, m), m.usable()
		})
	}
	attribute("obj", func(_ *thread, m *memoryView) value { return m.source })
	attribute("nbytes", func(_ *thread, m *memoryView) value { return object.Int(m.size()) })
	attribute("readonly", func(_ *thread, m *memoryView) value { return object.Bool(m.readOnly) })
	attribute("itemsize", func(_ *thread, m *memoryView) value { return object.Int(m.item.Size) })
	attribute("format", func(t *thread, m *memoryView) value { return t.NewChar(rune(m.item.Code)) })
	attribute("ndim", func(_ *thread, m *memoryView) value { return object.Int(len(m.dimensions())) })
	attribute("shape", func(t *thread, m *memoryView) value { return memoryTuple(t, m.dimensions()) })
	attribute("strides", func(t *thread, m *memoryView) value { return memoryTuple(t, m.strides()) })
	attribute("suboffsets", func(t *thread, _ *memoryView) value { return t.NewTuple() })
	for _, name := range [...]string{"contiguous", "c_contiguous", "f_contiguous"} {
		attribute(name, func(_ *thread, m *memoryView) value {
			return object.Bool(m.contiguous() && (name != "f_contiguous" || slices.Max(m.dimensions()) >= m.count))
		})
	}
}

func (m *memoryView) getItem(t *thread, a []value) (value, error) {
	if slice, ok := a[1].Object().(*object.Slice); ok {
		part, err := m.slice(t, slice)
		return object.Ref(part), err
	}
	i, err := m.position(t, a[1])
	if err != nil {
		return value{}, err
	}
	return m.get(t, i)
}

func (m *memoryView) setItem(t *thread, a []value) (value, error) {
	switch slice, isSlice := a[1].Object().(*object.Slice); {
	case m.readOnly:
		return value{}, object.TypeErrorf("cannot modify read-only memory")
	case len(a) < 3:
		return value{}, object.TypeErrorf("cannot delete memory")
	case isSlice:
		return object.None, m.setSlice(t, slice, a[2])
	}
	i, err := m.position(t, a[1])
	if err != nil {
		return value{}, err
	}
	bits, err := m.item.Bits(t, a[2])
	switch {
	case errors.Is(err, packed.ErrRange):
		return value{}, object.ValueErrorf("memoryview: invalid value for format '%c'", m.item.Code)
	case errors.Is(err, packed.ErrType) || object.Matches(err, object.TypeError):
		return value{}, object.TypeErrorf("memoryview: invalid type for format '%c'", m.item.Code)
	case err != nil:
		return value{}, err
	}
	_, data, err := m.memory()
	if err == nil {
		m.item.Put(data[m.at(i):], bits)
	}
	return object.None, err
}

func (m *memoryView) setSlice(t *thread, slice *object.Slice, items value) error {
	if !object.IsBytesLike(items) {
		_, err := t.BytesOf(items)
		return err
	}
	target, err := m.slice(t, slice)
	if err != nil {
		return err
	}
	view, err := newMemoryView(t, items)
	if err != nil {
		return err
	}
	source := object.Self[*memoryView](view)
	if source.item != m.item || !slices.Equal(source.dimensions(), target.dimensions()) {
		return object.ValueErrorf("memoryview assignment: lvalue and rvalue have different structures")
	}
	content, err := source.content(t)
	if err != nil {
		return err
	}
	_, data, err := m.memory()
	for i := 0; i < target.count && err == nil; i++ {
		copy(data[target.at(i):], content[i*m.item.Size:][:m.item.Size])
	}
	return err
}

func (m *memoryView) isBytes() bool { return strings.IndexByte("Bbc", m.item.Code) >= 0 }

func (m *memoryView) hash(t *thread, _ []value) (value, error) {
	if !m.readOnly {
		return value{}, object.ValueErrorf("cannot hash writable memoryview object")
	}
	if !m.isBytes() {
		return value{}, object.ValueErrorf("memoryview: hashing is restricted to formats 'B', 'b' or 'c'")
	}
	if m.hashed == 0 {
		if _, err := t.Hash(m.source); err != nil {
			return value{}, err
		}
		content, err := m.content(t)
		if err != nil {
			return value{}, err
		}
		m.hashed = uint32(t.ShareBytes(content).Hash())
	}
	return object.Int64(int64(m.hashed)), nil
}

func (m *memoryView) toBytes(t *thread, a []value) (value, error) {
	if !a[1].IsNone() {
		order, ok := object.As[*object.Str](a[1])
		if !ok {
			return value{}, object.WrongArgument("tobytes() argument 'order'", "str or None", a[1])
		}
		if !slices.Contains([]string{"C", "F", "A"}, order.String()) {
			return value{}, object.ValueErrorf("order must be 'C', 'F' or 'A'")
		}
		if order.String() == "F" && m.shape != nil {
			return value{}, object.Errorf(object.NotImplementedError, "Fortran order is not supported here; transpose tolist() instead")
		}
	}
	content, err := m.content(t)
	return t.NewBytes(content), err
}

func (m *memoryView) cast(t *thread, a []value) (value, error) {
	format, err := object.StrArgument("cast() argument 'format'", a[1], "")
	if err != nil {
		return value{}, err
	}
	cast, known := m.derive(t), false
	if format = strings.TrimPrefix(format, "@"); len(format) == 1 {
		cast.item, known = packed.Native(format[0])
	}
	switch {
	case !m.contiguous():
		return value{}, object.TypeErrorf("memoryview: casts are restricted to C-contiguous views")
	case !known:
		return value{}, object.ValueErrorf("memoryview: destination format must be a native single character format prefixed with an optional '@'")
	case !m.isBytes() && !cast.isBytes():
		return value{}, object.TypeErrorf("memoryview: cannot cast between two non-byte formats")
	case m.size()%cast.item.Size != 0:
		return value{}, object.TypeErrorf("memoryview: length is not a multiple of itemsize")
	}
	cast.stride, cast.count = cast.item.Size, m.size()/cast.item.Size
	if cast.shape = nil; a[2].Present() {
		err = cast.reshape(a[2])
	}
	if err == nil && m.shape != nil && cast.shape != nil {
		err = object.TypeErrorf("memoryview: cast must be 1D -> ND or ND -> 1D")
	}
	return object.Ref(cast), err
}

func (m *memoryView) countItem(t *thread, a []value) (value, error) {
	count := 0
	err := t.Each(object.Ref(m), func(item value) error {
		same, err := t.Equal(item, a[1])
		if same {
			count++
		}
		return err
	})
	return object.Int(count), err
}

func (m *memoryView) index(t *thread, a []value) (value, error) {
	bounds, err := (&object.Slice{Start: a[2], Stop: a[3], Step: object.None}).Bounds(t)
	if err != nil {
		return value{}, err
	}
	if m.shape != nil {
		return value{}, object.Errorf(object.NotImplementedError, "multi-dimensional lookup is not implemented")
	}
	for n := range bounds.Fit(m.count) {
		item, err := m.get(t, bounds.Start+n)
		if err != nil {
			return value{}, err
		}
		if same, err := t.Equal(item, a[1]); same || err != nil {
			return object.Int(bounds.Start + n), err
		}
		if err := t.Tick(); err != nil {
			return value{}, err
		}
	}
	return value{}, object.ValueErrorf("memoryview.index(x): x not found")
}

func memoryViewCompare(t *thread, o op.Compare, self, other value) (value, error) {
	if !o.IsEquality() || !object.IsBytesLike(other) {
		return object.NotImplemented, nil
	}
	x := object.Self[*memoryView](self)
	view, err := newMemoryView(t, other)
	if err != nil || x.source.Absent() {
		return object.Bool(self.Is(other) == (o == op.Eq)), nil //nolint:nilerr // a released view equals only itself
	}
	y := object.Self[*memoryView](view)
	same := slices.Equal(x.dimensions(), y.dimensions())
	for i := 0; same && i < x.count; i++ {
		left, leftErr := x.get(t, i)
		right, rightErr := y.get(t, i)
		for _, err := range [...]error{leftErr, rightErr, t.Tick()} {
			if err != nil {
				return value{}, err
			}
		}
		if same, err = t.Holds(op.Eq, left, right); err != nil {
			return value{}, err
		}
	}
	return object.Bool(same == (o == op.Eq)), nil
}

type memoryIterator struct {
	object.Header
	view *memoryView
	next int
}

func (*memoryIterator) Type() *object.Type { return memoryIteratorType }

func (it *memoryIterator) Walk(w *object.Walker) {
	w.Add(24)
	object.Visit(w, it.view)
}

func (it *memoryIterator) Next(t *thread) (value, error) {
	if it.view.shape != nil {
		return value{}, errSubView()
	}
	if it.next >= it.view.count {
		return value{}, nil
	}
	it.next++
	return it.view.get(t, it.next-1)
}
