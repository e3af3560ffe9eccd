package array

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	nameRead  = object.StaticStr("read")
	nameWrite = object.StaticStr("write")
)

func defineConversions(d *object.TypeDef) {
	d.Getter("typecode", func(t *thread, self value) (value, error) {
		return t.NewChar(rune(object.Self[*array](self).item.Code)), nil
	})
	d.Getter("itemsize", func(_ *thread, self value) (value, error) {
		return object.Int(object.Self[*array](self).item.Size), nil
	})
	d.Method("__repr__(self, /)", repr)
	method(d, "__buffer__(self, flags, /)", func(a *array, t *thread, _ []value) (value, error) {
		return t.Call(object.StandardModule("builtins").Members().GetName("memoryview"), object.Ref(a))
	})
	procedure(d, "__release_buffer__(self, buffer, /)", func(*array, *thread, []value) error { return nil })
	d.Method("__reduce_ex__(self, protocol, /)", reduce)
	method(d, "buffer_info(self, /)", func(a *array, t *thread, _ []value) (value, error) {
		return t.NewTuple(object.Int64(t.ID(object.Ref(a))), object.Int(a.length())), nil
	})
	procedure(d, "byteswap(self, /)", (*array).byteSwap)
	procedure(d, "frombytes(self, buffer, /)", (*array).fromBytes)
	procedure(d, "fromlist(self, list, /)", (*array).fromList)
	procedure(d, "fromfile(self, f, n, /)", (*array).fromFile)
	procedure(d, "fromunicode(self, ustr, /)", func(a *array, t *thread, args []value) error {
		if _, err := object.StrArgument("fromunicode() argument", args[0], ""); err != nil {
			return err
		}
		if !a.isText() {
			return object.ValueErrorf("fromunicode() may only be called on unicode type arrays ('u' or 'w')")
		}
		return a.appendEach(t, args[0].Base())
	})
	method(d, "tobytes(self, /)", (*array).toBytes)
	method(d, "tolist(self, /)", (*array).toList)
	method(d, "tounicode(self, /)", (*array).toUnicode)
	procedure(d, "tofile(self, f, /)", func(a *array, t *thread, args []value) error {
		data, err := a.toBytes(t, nil)
		if err == nil {
			_, err = t.CallMethod(args[0], nameWrite, data)
		}
		return err
	})
}

func (a *array) byteSwap(t *thread, _ []value) error {
	for item := range slices.Chunk(a.bytes.Data, a.item.Size) {
		slices.Reverse(item)
	}
	return t.Spend(a.length())
}

func (a *array) fromBytes(t *thread, args []value) error {
	content, err := t.BytesOf(args[0])
	if err != nil {
		return err
	}
	if len(content)%a.item.Size != 0 {
		return object.ValueErrorf("bytes length not a multiple of item size")
	}
	return a.splice(t, a.length(), a.length(), content)
}

func (a *array) fromList(t *thread, args []value) error {
	if !args[0].IsInstance(object.ListType) {
		return object.TypeErrorf("arg must be list")
	}
	converted := emptyArray(t, a.item)
	if err := converted.appendEach(t, args[0].Base()); err != nil {
		return err
	}
	return a.fromBytes(t, []value{object.Ref(converted)})
}

func (a *array) fromFile(t *thread, args []value) error {
	count, err := t.ToInt(args[1])
	switch {
	case err != nil:
		return err
	case count < 0:
		return object.ValueErrorf("negative count")
	case count > atEnd/a.item.Size:
		return object.NewException(object.MemoryError)
	}
	data, err := t.CallMethod(args[0], nameRead, object.Int(count*a.item.Size))
	if err != nil {
		return err
	}
	b, ok := object.As[*object.Bytes](data)
	if !ok {
		return object.TypeErrorf("read() didn't return bytes")
	}
	if err = a.fromBytes(t, []value{data}); err == nil && len(b.String()) != count*a.item.Size {
		err = object.Errorf(object.EOFError, "read() didn't return enough bytes")
	}
	return err
}

func (a *array) toBytes(t *thread, _ []value) (value, error) {
	content, err := t.BytesOf(object.Ref(a))
	return t.NewBytes(content), err
}

func (a *array) toList(t *thread, _ []value) (value, error) {
	list, err := t.ToList(object.Ref(a))
	return object.Ref(list), err
}

func (a *array) toUnicode(t *thread, _ []value) (value, error) {
	if !a.isText() {
		return value{}, object.ValueErrorf("tounicode() may only be called on unicode type arrays ('u' or 'w')")
	}
	b := t.NewBuilder()
	b.Fail(t.Each(object.Ref(a), func(char value) error {
		b.WriteString(object.Self[*object.Str](char).String())
		return nil
	}))
	return b.Str()
}

func repr(t *thread, args []value) (value, error) {
	a := object.Self[*array](args[0])
	opening := args[0].Type().Name + "('" + string(rune(a.item.Code)) + "'"
	if a.length() == 0 {
		return t.NewStr(opening + ")"), nil
	}
	convert := a.toList
	if a.isText() {
		convert = a.toUnicode
	}
	content, err := convert(t, nil)
	b := t.NewBuilder()
	b.Fail(err)
	b.WriteString(opening + ", ")
	b.Repr(content)
	b.Byte(')')
	return b.Str()
}

func reduce(t *thread, args []value) (value, error) {
	a := object.Self[*array](args[0])
	items, err := a.toList(t, nil)
	return t.NewTuple(object.Ref(args[0].Type()), t.NewTuple(t.NewChar(rune(a.item.Code)), items), object.RefOrNone(object.DictOf(args[0]))), err
}
