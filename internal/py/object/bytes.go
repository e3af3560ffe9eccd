package object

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
	w.Add(cap(b.Data))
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
	buffer, ok := As[Buffer](v)
	if !ok {
		return "", TypeErrorf("a bytes-like object is required, not '%s'", v.TypeName())
	}
	data, err := buffer.Buffer()
	if err == nil {
		err = t.Reserve(len(data))
	}
	if err != nil {
		return "", err
	}
	return string(data), nil
}
