package object

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/support/budget"
)

// Bytes is a Python bytes. Its content is a Go string, so it shares code with str.
type Bytes struct {
	Header
	hash uint32
	s    string
}

// StaticBytes makes a frozen bytes.
func StaticBytes(s string) *Bytes {
	b := &Bytes{s: s}
	b.Hash()
	b.Freeze()
	return b
}

// NewBytes makes a bytes of content that the caller owns: not a slice of a longer string.
func (t *Thread) NewBytes(s string) Value {
	t.noteText(len(s))
	return Ref(&Bytes{s: s})
}

// ShareBytes is NewBytes for content that has been charged already, and takes constant time.
func (t *Thread) ShareBytes(s string) *Bytes {
	t.Note(StrSize)
	return &Bytes{s: s}
}

// Type implements Object.
func (*Bytes) Type() *Type { return BytesType }

// Walk implements Object.
func (b *Bytes) Walk(w *Walker) {
	w.Add(24)
	w.Add(len(b.s))
}

// String returns the content.
func (b *Bytes) String() string { return b.s }

// Hash returns hash(b).
func (b *Bytes) Hash() int64 {
	if b.hash == 0 {
		b.hash = hashText(b.s)
	}
	return int64(b.hash)
}

// ByteArray is a Python bytearray.
type ByteArray struct {
	Header
	Data []byte
	// dropped counts the bytes of the array that lie before Data.
	dropped int
}

// NewByteArray makes a bytearray that takes over data.
func (t *Thread) NewByteArray(data []byte) *ByteArray {
	t.noteText(cap(data))
	b := &ByteArray{Data: data}
	t.Keep(Ref(b))
	return b
}

// Type implements Object.
func (*ByteArray) Type() *Type { return ByteArrayType }

// Walk implements Object.
func (b *ByteArray) Walk(w *Walker) {
	w.Add(32)
	w.Add(b.dropped + cap(b.Data))
}

// Buffer returns the content of a bytearray.
func (b *ByteArray) Buffer() ([]byte, error) { return b.Data, nil }

// Buffer is a bytes-like object other than bytes: bytearray, memoryview, array.
type Buffer interface {
	Object
	// Buffer returns the content, which is valid until Python code next runs.
	Buffer() ([]byte, error)
}

// IsBytesLike reports whether BytesOf accepts v.
func IsBytesLike(v Value) bool {
	_, ok := As[Buffer](v)
	return ok || v.IsInstance(BytesType)
}

// BytesOf returns the content of any bytes-like object; a mutable one is copied.
func (t *Thread) BytesOf(v Value) (string, error) {
	if b, ok := As[*Bytes](v); ok {
		return b.s, nil
	}
	view, err := ViewBytes(v)
	if err == nil {
		err = t.Reserve(view.Len())
	}
	if err != nil {
		return "", err
	}
	return view.Copy(0, view.Len()), nil
}

// WritableBytes returns the content of a bytes-like object that may be written in place, until Python code next runs.
func WritableBytes(what string, v Value) ([]byte, error) {
	buffer, ok := As[Buffer](v)
	if view, isView := buffer.(interface{ ReadOnly() bool }); !ok || isView && view.ReadOnly() {
		return nil, WrongArgument(what, "read-write bytes-like object", v)
	}
	return buffer.Buffer()
}

// Splice replaces Data[from:to] by size bytes, which the caller fills.
func (b *ByteArray) Splice(t *Thread, from, to, size int) error {
	old := b.Data
	length := len(old) - (to - from) + size
	switch {
	case length < 0 || length > cap(old):
		capacity := length
		if length >= 0 {
			capacity = max(length, len(old)+len(old)/4+16)
		}
		if err := t.Charge(capacity); err != nil {
			return err
		}
		b.Data, b.dropped = make([]byte, length, capacity), 0
		copy(b.Data, old[:from])
	case from == 0 && size <= to:
		// Taking from the front, as a queue does, moves nothing.
		b.Data, b.dropped = old[to-size:], b.dropped+to-size
		to = len(old)
	default:
		b.Data = old[:length]
	}
	copy(b.Data[from+size:], old[to:])
	if held := b.dropped + cap(b.Data); held > 256 && length < held/4 {
		t.Note(length)
		b.Data, b.dropped = append([]byte(nil), b.Data...), 0
	}
	t.Owe((size + len(old) - to) >> 5)
	return nil
}

// Repeat makes the content count copies of itself.
func (b *ByteArray) Repeat(t *Thread, count int) error {
	done := len(b.Data)
	if count <= 0 || done == 0 {
		return b.Splice(t, 0, done, 0)
	}
	size := budget.Product(count-1, done)
	if size < 0 {
		return budget.ErrMemory
	}
	if err := b.Splice(t, done, done, size); err != nil {
		return err
	}
	for done < len(b.Data) {
		done += copy(b.Data[done:], b.Data[:done])
	}
	return nil
}

// DeleteEvery removes the count items of itemSize bytes that fitted bounds select.
func (b *ByteArray) DeleteEvery(t *Thread, bounds Bounds, count, itemSize int) error {
	if count == 0 {
		return nil
	}
	first, step := bounds.Start, bounds.Step
	if step < 0 {
		first, step = first+(count-1)*step, -step
	}
	end := first * itemSize
	for n := range count - 1 {
		at := first + n*step
		end += copy(b.Data[end:], b.Data[(at+1)*itemSize:(at+step)*itemSize])
	}
	t.Owe(count + end>>5)
	return b.Splice(t, end, end+count*itemSize, 0)
}

// BytesView reads a bytes-like object without copying all of it, until Python code next runs.
type BytesView struct {
	fixed   string
	mutable []byte
}

// ViewBytes is BytesOf for a reader of small parts.
func ViewBytes(v Value) (view BytesView, err error) {
	if b, ok := As[*Bytes](v); ok {
		view.fixed = b.s
	} else if frozen, ok := v.ref.(interface{ FixedBytes() (string, bool) }); ok {
		if view.fixed, ok = frozen.FixedBytes(); !ok {
			view.mutable, err = Self[Buffer](v).Buffer()
		}
	} else if buffer, ok := As[Buffer](v); ok {
		view.mutable, err = buffer.Buffer()
	} else {
		err = TypeErrorf("a bytes-like object is required, not '%s'", v.TypeName())
	}
	return view, err
}

// Len returns the number of bytes.
func (v BytesView) Len() int { return len(v.fixed) + len(v.mutable) }

// Part returns the bytes between two offsets, which may share the object's memory.
func (v BytesView) Part(from, to int) string {
	if v.mutable != nil {
		return string(v.mutable[from:to])
	}
	return v.fixed[from:to]
}

// Copy is Part that shares nothing.
func (v BytesView) Copy(from, to int) string {
	if v.mutable != nil {
		return string(v.mutable[from:to])
	}
	return strings.Clone(v.fixed[from:to])
}

// EachBlock hands data to Go code that wants byte slices, in blocks between which the budget is checked.
func (t *Thread) EachBlock(data string, visit func(block []byte)) error {
	// The size is a multiple of the units of base64 and of the hashes.
	block := make([]byte, min(len(data), 3<<12))
	for data != "" {
		n := copy(block, data)
		if err := t.Spend(n >> 2); err != nil {
			return err
		}
		visit(block[:n])
		data = data[n:]
	}
	return nil
}
