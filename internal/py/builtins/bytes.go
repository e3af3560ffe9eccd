package builtins

import (
	"bytes"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/codec"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

var bytesIteratorType = object.NewType("bytes_iterator", nil, 0)

func init() {
	object.BytesType.Define(defineBytes)
	bytesIteratorType.Define((*object.TypeDef).SizedIterator).Define(object.DefineReduceByListing[byteIterator])
}

func defineBytes(d *object.TypeDef) {
	kindBytes.defineBinary(d)
	d.Doc("An immutable sequence of bytes.")
	d.New("(cls, /, source=?, encoding=?, errors=?)", bytesNew)
	d.Method("__bytes__(self, /)", func(_ *thread, a []value) (value, error) { return a[0].Base(), nil })
	d.Method("__getnewargs__(self, /)", func(t *thread, a []value) (value, error) { return t.NewTuple(a[0].Base()), nil })
	d.Method("__hash__(self, /)", func(_ *thread, a []value) (value, error) {
		return object.Int64(object.Self[*object.Bytes](a[0]).Hash()), nil
	})
	for _, name := range [...]string{"__repr__", "__str__"} {
		d.Method(name+"(self, /)", func(t *thread, a []value) (value, error) {
			s := object.Self[*object.Bytes](a[0]).String()
			b := t.NewBuilder()
			b.Byte('b')
			writeQuoted(t, &b, s, reprQuote(s), kindBytes)
			return b.Str()
		})
	}
}

// defineBinary adds what bytes and bytearray share.
func (k textKind) defineBinary(d *object.TypeDef) {
	k.defineShared(d)
	d.Method("__len__(self, /)", func(_ *thread, a []value) (value, error) { return object.Int(binaryLen(a[0])), nil })
	d.Method("__iter__(self, /)", func(t *thread, a []value) (value, error) {
		t.Note(48)
		return object.Ref(&byteIterator{kind: k, source: a[0].Base()}), nil
	})
	d.Method("__getitem__(self, key, /)", k.byteItem)
	d.Method("__add__(self, value, /)", k.concatBytes)
	d.Method("__buffer__(self, flags, /)", func(t *thread, a []value) (value, error) { return newMemoryView(t, a[0].Base()) })
	d.Compare(k.compareBytes)
	d.Method("decode(self, /, encoding='utf-8', errors='strict')", bytesDecode).Shortcut = decodeShortcut
	d.Method("hex(self, /, sep=?, bytes_per_sep=1)", bytesHex)
	d.ClassMethod("fromhex(cls, string, /)", k.fromHex)
	d.Method("translate(self, table, /, delete=b'')", k.translateBytes)
	d.StaticMethod("maketrans(frm, to, /)", bytesMakeTrans)
}

func binaryLen(v value) int {
	if b, ok := object.As[*object.Bytes](v); ok {
		return len(b.String())
	}
	return len(object.Self[*object.ByteArray](v).Data)
}

func binaryAt(v value, i int) value {
	if b, ok := object.As[*object.Bytes](v); ok {
		return object.Int(int(b.String()[i]))
	}
	return object.Int(int(object.Self[*object.ByteArray](v).Data[i]))
}

func (k textKind) typ() *object.Type {
	return [...]*object.Type{object.StrType, object.BytesType, object.ByteArrayType}[k]
}

func bytesNew(t *thread, a []value) (value, error) {
	if a[1].Present() && a[2].Absent() && a[3].Absent() {
		result, err := t.CallSpecial(a[1], object.NameBytes)
		if err == nil && result.Present() && !result.IsInstance(object.BytesType) {
			err = object.TypeErrorf("__bytes__ returned non-bytes (type %s)", result.TypeName())
		}
		if err != nil || result.Present() {
			return result.Base(), err
		}
	}
	content, err := kindBytes.construct(t, a[1], a[2], a[3])
	if err != nil {
		return value{}, err
	}
	return t.NewBytes(content), nil
}

// construct returns the content that a constructor's arguments describe.
func (k textKind) construct(t *thread, source, encoding, errors value) (string, error) {
	encodingName, errorsName, err := codecArguments(k.typ().Name, encoding, errors)
	s, isStr := object.As[*object.Str](source)
	switch {
	case err != nil:
		return "", err
	case isStr && encoding.Absent():
		return "", object.TypeErrorf("string argument without an encoding")
	case isStr:
		encoded, err := codec.Encode(t, s, encodingName, errorsName)
		if err != nil {
			return "", err
		}
		return t.BytesOf(encoded)
	case encoding.Present():
		return "", object.TypeErrorf("encoding without a string argument")
	case errors.Present():
		return "", object.TypeErrorf("errors without a string argument")
	case source.Absent():
		return "", nil
	case t.HasIndex(source) && !object.IsBytesLike(source):
		return zeroBytes(t, source)
	case !object.IsBytesLike(source) && !t.IsIterable(source):
		return "", object.TypeErrorf("cannot convert '%s' object to %s", source.TypeName(), k.typ().Name)
	}
	return k.gatherBytes(t, source)
}

func zeroBytes(t *thread, count value) (string, error) {
	n, err := IndexSized(t, count, object.OverflowError)
	switch {
	case err != nil:
		return "", err
	case n < 0:
		return "", object.ValueErrorf("negative count")
	}
	if err := t.Charge(n); err != nil {
		return "", err
	}
	return strings.Repeat("\x00", n), nil
}

// gatherBytes returns the content of a bytes-like object or an iterable of numbers.
func (k textKind) gatherBytes(t *thread, source value) (string, error) {
	if m, ok := source.Object().(*memoryView); ok {
		return m.content(t)
	}
	if object.IsBytesLike(source) {
		return t.BytesOf(source)
	}
	gathered := t.NewByteArray(nil)
	err := t.Each(source, func(v value) error {
		n, err := t.ToClampedInt(v)
		if err == nil && uint(n) > 0xFF && k == kindBytes {
			return object.ValueErrorf("bytes must be in range(0, 256)")
		}
		if err != nil {
			return err
		}
		return byteArrayAppend(t, gathered, object.Int(n))
	})
	if err != nil {
		return "", err
	}
	return t.BytesOf(object.Ref(gathered))
}

func (k textKind) byteItem(t *thread, a []value) (value, error) {
	if slice, ok := a[1].Object().(*object.Slice); ok {
		bounds, err := slice.Bounds(t)
		if err != nil {
			return value{}, err
		}
		return k.byteSlice(t, a[0], bounds)
	}
	if !t.HasIndex(a[1]) {
		name := [...]string{kindBytes: "byte", kindByteArray: "bytearray"}[k]
		return value{}, object.TypeErrorf("%s indices must be integers or slices, not %s", name, a[1].TypeName())
	}
	i, err := IndexSized(t, a[1], object.IndexError)
	if err != nil {
		return value{}, err
	}
	if i, ok := textFit(i, binaryLen(a[0])); ok {
		return binaryAt(a[0], i), nil
	}
	if k == kindBytes {
		return value{}, object.IndexErrorf("index out of range")
	}
	return value{}, object.IndexErrorf("bytearray index out of range")
}

func (k textKind) byteSlice(t *thread, self value, bounds object.Bounds) (value, error) {
	count := bounds.Fit(binaryLen(self))
	if k == kindByteArray {
		data := object.Self[*object.ByteArray](self).Data
		if bounds.Step == 1 {
			return object.Ref(t.NewByteArray(bytes.Clone(data[bounds.Start:][:count]))), nil
		}
		return sliceBytes(t, k, data, bounds, count)
	}
	v, err := k.view(t, self)
	if bounds.Step == 1 {
		return v.part(t, bounds.Start, bounds.Start+count), err
	}
	return sliceBytes(t, k, v.s, bounds, count)
}

func (k textKind) concatBytes(t *thread, a []value) (value, error) {
	if !object.IsBytesLike(a[1]) {
		return object.NotImplemented, nil
	}
	v, other, err := k.viewWith(t, a, "")
	if err == nil {
		err = t.Charge(len(v.s) + len(other))
	}
	if err != nil {
		return value{}, err
	}
	return k.make(t, v.s+other), nil
}

func (k textKind) compareBytes(t *thread, o op.Compare, self, other value) (value, error) {
	if _, isView := other.Object().(*memoryView); isView && o.IsEquality() ||
		!object.IsBytesLike(other) || k == kindBytes && !other.IsInstance(object.BytesType) {
		return object.NotImplemented, nil
	}
	if k == kindBytes {
		return compareText(t, o, object.Self[*object.Bytes](self).String(), object.Self[*object.Bytes](other).String())
	}
	x := object.Self[*object.ByteArray](self).Data
	y, err := object.ViewBytes(other)
	if err != nil {
		return value{}, err
	}
	if o.IsEquality() && len(x) != y.Len() {
		return object.Bool(o == op.Ne), nil
	}
	// Only strings can be compared without knowing what y is, so pieces are copied up to the first difference.
	const piece = 256
	for at := 0; ; at += piece {
		left, right := string(x[at:min(at+piece, len(x))]), y.Part(at, min(at+piece, y.Len()))
		if left != right || len(left) < piece {
			t.Owe(at >> 5)
			return compareText(t, o, left, right)
		}
	}
}

func bytesDecode(t *thread, a []value) (value, error) {
	encoding, errors, err := codecArguments("decode", a[1], a[2])
	if err != nil {
		return value{}, err
	}
	data, err := t.BytesOf(a[0])
	if err != nil {
		return value{}, err
	}
	return codec.Decode(t, data, encoding, errors)
}

func bytesHex(t *thread, a []value) (value, error) {
	data, err := kindBytes.gatherBytes(t, a[0])
	if err != nil {
		return value{}, err
	}
	hex, err := codec.Hex(t, data, a[1], a[2])
	return t.NewASCII(hex), err
}

func (k textKind) fromHex(t *thread, a []value) (value, error) {
	var digits string
	var err error
	switch s, isStr := object.As[*object.Str](a[1]); {
	case isStr:
		digits = s.String()
	case object.IsBytesLike(a[1]):
		digits, err = t.BytesOf(a[1])
	default:
		err = object.TypeErrorf("fromhex() argument must be str or bytes-like, not %s", a[1].TypeName())
	}
	if err != nil {
		return value{}, err
	}
	const notHex = "non-hexadecimal number found in fromhex() arg at position %d"
	if i := strings.IndexFunc(digits, func(r rune) bool { return r >= 0x80 }); i >= 0 && a[1].IsInstance(object.StrType) {
		return value{}, object.ValueErrorf(notHex, i)
	}
	b := t.NewBuilder()
	b.Grow(len(digits) / 2)
	for i := 0; i < len(digits); i++ {
		switch high := codec.HexDigit(digits[i]); {
		case inByteSet(bytesSpaces, digits[i]):
		case high < 0:
			return value{}, object.ValueErrorf(notHex, i)
		case i+1 == len(digits):
			return value{}, object.ValueErrorf("fromhex() arg must contain an even number of hexadecimal digits")
		case codec.HexDigit(digits[i+1]) < 0:
			return value{}, object.ValueErrorf(notHex, i+1)
		default:
			i++
			b.Byte(byte(high<<4 | codec.HexDigit(digits[i])))
		}
	}
	t.Owe(len(digits) >> 3)
	result, err := k.finish(t, &b)
	if err != nil || a[0].Object() == k.typ() {
		return result, err
	}
	return t.Call(a[0], result)
}

func (k textKind) translateBytes(t *thread, a []value) (value, error) {
	var table [256]byte
	if a[1].IsNone() {
		table = identityTable()
	} else if given, err := t.BytesOf(a[1]); err != nil {
		return value{}, err
	} else if copy(table[:], given); len(given) != len(table) {
		return value{}, object.ValueErrorf("translation table must be 256 characters long")
	}
	v, unwanted, err := k.viewWith(t, []value{a[0], a[2]}, "")
	if err != nil {
		return value{}, err
	}
	var deleted [256]bool
	for i := range len(unwanted) {
		deleted[unwanted[i]] = true
	}
	t.Owe((len(unwanted) + len(v.s)) >> 3)
	b := t.NewBuilder()
	b.WriteString(v.s)
	text, kept := b.Peek(), 0
	for _, c := range text {
		if text[kept] = table[c]; !deleted[c] {
			kept++
		}
	}
	b.Truncate(kept)
	return k.finish(t, &b)
}

func identityTable() (table [256]byte) {
	for c := range table {
		table[c] = byte(c)
	}
	return table
}

func bytesMakeTrans(t *thread, a []value) (value, error) {
	from, err := t.BytesOf(a[0])
	if err != nil {
		return value{}, err
	}
	to, err := t.BytesOf(a[1])
	if err != nil {
		return value{}, err
	}
	if len(from) != len(to) {
		return value{}, object.ValueErrorf("maketrans arguments must have same length")
	}
	table := identityTable()
	for i := range len(from) {
		table[from[i]] = to[i]
	}
	return t.NewBytes(string(table[:])), t.SpendBytes(len(from))
}

// byteIterator iterates a bytes or a bytearray.
type byteIterator struct {
	object.Header
	kind   textKind
	source value // absent at the end
	next   int
}

func (it *byteIterator) Type() *object.Type {
	if it.kind == kindBytes {
		return bytesIteratorType
	}
	return byteArrayIteratorType
}

func (it *byteIterator) Walk(w *object.Walker) {
	w.Add(48)
	w.Value(it.source)
}

func (it *byteIterator) Remaining() int {
	if it.source.Absent() {
		return 0
	}
	return max(binaryLen(it.source)-it.next, 0)
}

func (it *byteIterator) Next(*thread) (value, error) {
	if b, ok := it.source.Object().(*object.Bytes); ok && it.next < len(b.String()) {
		it.next++
		return object.Int(int(b.String()[it.next-1])), nil
	}
	if it.Remaining() == 0 {
		it.source = value{}
		return value{}, nil
	}
	it.next++
	return binaryAt(it.source, it.next-1), nil
}
