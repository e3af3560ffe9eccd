package builtins

import (
	"bytes"
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
)

var byteArrayIteratorType = object.NewType("bytearray_iterator", nil, 0)

func init() {
	object.ByteArrayType.Define(defineByteArray)
	byteArrayIteratorType.Define((*object.TypeDef).SizedIterator).Define(object.DefineReduceByListing[byteIterator])
}

func defineByteArray(d *object.TypeDef) {
	kindByteArray.defineBinary(d)
	d.Doc("A mutable sequence of bytes.")
	d.Unhashable()
	d.New("(cls, /, *args, **kwargs)", func(t *thread, _ []value) (value, error) { return object.Ref(t.NewByteArray(nil)), nil })
	// change adds a method that returns None.
	change := func(signature string, fn func(t *thread, b *object.ByteArray, a []value) error) *object.Builtin {
		return d.Method(signature, func(t *thread, a []value) (value, error) {
			return object.None, fn(t, object.Self[*object.ByteArray](a[0]), a[1:])
		})
	}
	change("__init__(self, /, source=?, encoding=?, errors=?)", byteArrayInit)
	change("__setitem__(self, key, value, /)", func(t *thread, b *object.ByteArray, a []value) error { return byteArraySet(t, b, a[0], a[1]) })
	change("__delitem__(self, key, /)", func(t *thread, b *object.ByteArray, a []value) error { return byteArraySet(t, b, a[0], value{}) })
	change("__release_buffer__(self, buffer, /)", func(*thread, *object.ByteArray, []value) error { return nil })
	change("append(self, item, /)", func(t *thread, b *object.ByteArray, a []value) error { return byteArrayAppend(t, b, a[0]) }).
		Shortcut = appendByteShortcut
	change("extend(self, iterable_of_ints, /)", byteArrayExtend)
	change("insert(self, index, item, /)", byteArrayInsert)
	change("remove(self, value, /)", byteArrayRemove)
	change("resize(self, size, /)", byteArrayResize)
	change("clear(self, /)", func(t *thread, b *object.ByteArray, _ []value) error { return b.Splice(t, 0, len(b.Data), 0) })
	change("reverse(self, /)", func(t *thread, b *object.ByteArray, _ []value) error {
		slices.Reverse(b.Data)
		return t.SpendBytes(len(b.Data))
	})
	d.Method("pop(self, index=-1, /)", byteArrayPop)
	d.Method("copy(self, /)", func(t *thread, a []value) (value, error) {
		return kindByteArray.byteSlice(t, a[0], object.Bounds{Stop: binaryLen(a[0]), Step: 1})
	})
	d.Method("__iadd__(self, value, /)", func(t *thread, a []value) (value, error) {
		if !object.IsBytesLike(a[1]) {
			return object.NotImplemented, nil
		}
		return a[0], byteArrayExtend(t, object.Self[*object.ByteArray](a[0]), a[1:])
	})
	d.Method("__imul__(self, value, /)", byteArrayRepeat)
	d.Method("__alloc__(self, /)", func(_ *thread, a []value) (value, error) {
		return object.Int(cap(object.Self[*object.ByteArray](a[0]).Data) + min(binaryLen(a[0]), 1)), nil
	})
	d.Method("__repr__(self, /)", byteArrayRepr)
	d.Method("__str__(self, /)", byteArrayRepr)
	d.Method("__reduce__(self, /)", byteArrayReduce)
	d.Method("__reduce_ex__(self, proto=0, /)", byteArrayReduce)
}

func byteArrayReplace(t *thread, b *object.ByteArray, from, to int, content string) error {
	err := b.Splice(t, from, to, len(content))
	if err == nil {
		copy(b.Data[from:], content)
	}
	return err
}

func byteArrayInit(t *thread, b *object.ByteArray, a []value) error {
	if err := b.Splice(t, 0, len(b.Data), 0); err != nil {
		return err
	}
	content, err := kindByteArray.construct(t, a[0], a[1], a[2])
	if err != nil {
		return err
	}
	return byteArrayReplace(t, b, 0, len(b.Data), content)
}

func byteArrayAppend(t *thread, b *object.ByteArray, item value) error {
	c, err := toByte(t, item)
	if err != nil {
		return err
	}
	if len(b.Data) < cap(b.Data) {
		b.Data = append(b.Data, c)
		return nil
	}
	return byteArrayReplace(t, b, len(b.Data), len(b.Data), string([]byte{c}))
}

func byteArrayExtend(t *thread, b *object.ByteArray, a []value) error {
	if s, ok := object.As[*object.Str](a[0]); ok && s.Len() > 0 {
		return object.TypeErrorf("expected iterable of integers; got: 'str'")
	}
	if !object.IsBytesLike(a[0]) && !t.IsIterable(a[0]) {
		return object.TypeErrorf("can't extend bytearray with %s", a[0].TypeName())
	}
	content, err := kindByteArray.gatherBytes(t, a[0])
	if err != nil {
		return err
	}
	return byteArrayReplace(t, b, len(b.Data), len(b.Data), content)
}

func byteArrayInsert(t *thread, b *object.ByteArray, a []value) error {
	i, err := t.ToInt(a[0])
	if err != nil {
		return err
	}
	c, err := toByte(t, a[1])
	if err != nil {
		return err
	}
	i, _ = textFit(i, len(b.Data))
	i = min(max(i, 0), len(b.Data))
	return byteArrayReplace(t, b, i, i, string([]byte{c}))
}

func byteArrayRemove(t *thread, b *object.ByteArray, a []value) error {
	c, err := toByte(t, a[0])
	if err != nil {
		return err
	}
	t.Owe(len(b.Data) >> 6)
	i := bytes.IndexByte(b.Data, c)
	if i < 0 {
		return object.ValueErrorf("value not found in bytearray")
	}
	return b.Splice(t, i, i+1, 0)
}

func byteArrayResize(t *thread, b *object.ByteArray, a []value) error {
	size, err := t.ToInt(a[0])
	if err != nil {
		return err
	}
	if size < 0 {
		return object.ValueErrorf("Can only resize to positive sizes, got %d", size)
	}
	kept := min(size, len(b.Data))
	if err = b.Splice(t, kept, len(b.Data), size-kept); err == nil {
		clear(b.Data[kept:])
	}
	return err
}

func byteArrayPop(t *thread, a []value) (value, error) {
	b := object.Self[*object.ByteArray](a[0])
	i, err := t.ToInt(a[1])
	i, ok := textFit(i, len(b.Data))
	switch {
	case err != nil:
		return value{}, err
	case len(b.Data) == 0:
		return value{}, object.IndexErrorf("pop from empty bytearray")
	case !ok:
		return value{}, object.IndexErrorf("pop index out of range")
	}
	item := object.Int(int(b.Data[i]))
	return item, b.Splice(t, i, i+1, 0)
}

func byteArrayRepeat(t *thread, a []value) (value, error) {
	if !t.HasIndex(a[1]) {
		return object.NotImplemented, nil
	}
	count, err := IndexSized(t, a[1], object.OverflowError)
	if err != nil {
		return value{}, err
	}
	return a[0], object.Self[*object.ByteArray](a[0]).Repeat(t, count)
}

// byteArraySet assigns to an index or a slice, or deletes it if item is absent.
func byteArraySet(t *thread, b *object.ByteArray, key, item value) error {
	if slice, ok := key.Object().(*object.Slice); ok {
		return byteArraySetSlice(t, b, slice, item)
	}
	if !t.HasIndex(key) {
		return object.TypeErrorf("bytearray indices must be integers or slices, not %s", key.TypeName())
	}
	i, err := IndexSized(t, key, object.IndexError)
	var c byte
	if err == nil && item.Present() {
		c, err = toByte(t, item)
	}
	switch i, ok := textFit(i, len(b.Data)); {
	case err != nil:
		return err
	case !ok:
		return object.IndexErrorf("bytearray index out of range")
	case item.Absent():
		return b.Splice(t, i, i+1, 0)
	default:
		b.Data[i] = c
		return nil
	}
}

func byteArraySetSlice(t *thread, b *object.ByteArray, slice *object.Slice, item value) error {
	bounds, err := slice.Bounds(t)
	if err != nil {
		return err
	}
	var content string
	if item.Present() {
		if t.HasIndex(item) || item.IsInstance(object.FloatType) || item.IsInstance(object.StrType) {
			return object.TypeErrorf("can assign only bytes, buffers, or iterables of ints in range(0, 256)")
		}
		if content, err = kindByteArray.construct(t, item, value{}, value{}); err != nil {
			return err
		}
	}
	count := bounds.Fit(len(b.Data))
	switch {
	case bounds.Step == 1:
		return byteArrayReplace(t, b, bounds.Start, bounds.Start+count, content)
	case content == "":
		return b.DeleteEvery(t, bounds, count, 1)
	case len(content) != count:
		return object.ValueErrorf("attempt to assign bytes of size %d to extended slice of size %d", len(content), count)
	}
	for n := range count {
		b.Data[bounds.Start+n*bounds.Step] = content[n]
	}
	return t.Spend(count >> 3)
}

func byteArrayRepr(t *thread, a []value) (value, error) {
	s, err := t.BytesOf(a[0])
	b := t.NewBuilder()
	b.Fail(err)
	b.WriteString(a[0].Type().Name)
	b.WriteString("(b")
	writeQuoted(t, &b, s, reprQuote(s), kindByteArray)
	b.Byte(')')
	return b.Str()
}

func byteArrayReduce(t *thread, a []value) (value, error) {
	state, err := t.CallMethod(a[0], nameGetState)
	if err != nil {
		return value{}, err
	}
	content, err := t.BytesOf(a[0])
	return t.NewTuple(object.Ref(a[0].Type()), t.NewTuple(t.NewBytes(content)), state), err
}
