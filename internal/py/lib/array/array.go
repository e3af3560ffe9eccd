// Package array is Python's array module.
package array

import (
	"errors"
	"strings"
	"unicode"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/packed"
)

type (
	thread = object.Thread
	value  = object.Value
)

const typeCodes = "bBuwhHiIlLqQfd"

var (
	arrayType    = object.NewType("array.array", nil, object.Subclassable|object.MatchesSequence)
	iteratorType = object.NewIteratorType("array.arrayiterator")
)

func init() {
	arrayType.Define(defineSequence).Define(defineConversions)
	object.RegisterModule(&object.ModuleSpec{Name: "array", Define: func(d *object.ModuleDef) {
		d.Doc("Compact sequences of numbers.")
		d.Type(arrayType)
		d.Value("ArrayType", object.Ref(arrayType))
		d.Value("typecodes", object.Ref(object.StaticStr(typeCodes)))
	}})
}

type array struct {
	object.Header
	item  packed.Item
	bytes object.ByteArray
}

func (*array) Type() *object.Type { return arrayType }

func (a *array) Walk(w *object.Walker) {
	w.Add(24)
	a.bytes.Walk(w)
}

// Buffer implements object.Buffer.
func (a *array) Buffer() ([]byte, error) { return a.bytes.Data, nil }

// Item implements packed.Typed.
func (a *array) Item() packed.Item { return a.item }

func (a *array) length() int  { return len(a.bytes.Data) / a.item.Size }
func (a *array) isText() bool { return a.item.Code == 'u' || a.item.Code == 'w' }

func emptyArray(t *thread, item packed.Item) *array {
	t.Note(64)
	a := &array{item: item}
	t.Keep(object.Ref(a))
	return a
}

func newArray(t *thread, args []value) (value, error) {
	if len(args) == 2 {
		return value{}, object.TypeErrorf("array() takes at least 1 argument (0 given)")
	}
	code, ok := object.As[*object.Str](args[2])
	switch {
	case args[1].Present() && args[0].Object() == arrayType:
		return value{}, object.TypeErrorf("array.array() takes no keyword arguments")
	case len(args) > 4:
		return value{}, object.TypeErrorf("array() takes at most 2 arguments (%d given)", len(args)-2)
	case !ok:
		return value{}, object.WrongArgument("array() argument 1", "a unicode character", args[2])
	case code.Len() != 1:
		return value{}, object.TypeErrorf("array() argument 1 must be a unicode character, not a string of length %d", code.Len())
	case !strings.Contains(typeCodes, code.String()):
		return value{}, object.ValueErrorf("bad typecode (must be b, B, u, w, h, H, i, I, l, L, q, Q, f or d)")
	}
	item, isNumber := packed.Native(code.String()[0])
	if !isNumber {
		item.Kind, item.Size = packed.Unsigned, 4
	}
	a := emptyArray(t, item)
	if len(args) == 3 {
		return object.Ref(a), nil
	}
	source := args[3]
	switch {
	case source.IsInstance(object.StrType) && isNumber:
		return value{}, object.TypeErrorf("cannot use a str to initialize an array with typecode '%c'", item.Code)
	case source.IsInstance(object.BytesType) || source.IsInstance(object.ByteArrayType):
		return object.Ref(a), a.fromBytes(t, args[3:])
	}
	return object.Ref(a), a.appendEach(t, source)
}

func (a *array) at(t *thread, i int) (value, error) {
	bits := packed.Get(a.item, a.bytes.Data[i*a.item.Size:])
	switch {
	case !a.isText():
		return a.item.Value(t, bits), nil
	case bits > unicode.MaxRune:
		return value{}, object.ValueErrorf("character U+%x is not in range [U+0000; U+10ffff]", bits)
	}
	return t.NewChar(rune(bits)), nil
}

// bitsOf converts an item, which may run Python code that changes the array.
func (a *array) bitsOf(t *thread, v value) (uint64, error) {
	if a.isText() {
		s, ok := object.As[*object.Str](v)
		if !ok {
			return 0, object.TypeErrorf("array item must be a unicode character, not %s", v.TypeName())
		}
		if s.Len() != 1 {
			return 0, object.TypeErrorf("array item must be a unicode character, not a string of length %d", s.Len())
		}
		r, _ := object.DecodeRune(s.String())
		return uint64(r), nil
	}
	bits, err := a.item.Bits(t, v)
	if err == nil || !errors.Is(err, packed.ErrRange) {
		return bits, err
	}
	if a.item.Kind == packed.Float {
		return bits, nil
	}
	n, err := t.ToClampedInt(v)
	if err != nil {
		return 0, err
	}
	return 0, object.OverflowErrorf("%s", rangeMessage(a.item.Code, n < 0))
}

func rangeMessage(code byte, negative bool) string {
	name, small := map[byte]string{
		'b': "signed char", 'B': "unsigned byte integer", 'h': "signed short integer", 'H': "unsigned short",
		'i': "signed integer", 'I': "unsigned int",
	}[code]
	switch {
	case negative && (code == 'I' || code == 'L'):
		return "can't convert negative value to unsigned int"
	case negative && code == 'Q':
		return "can't convert negative int to unsigned"
	case small && negative:
		return name + " is less than minimum"
	case small:
		return name + " is greater than maximum"
	case code == 'l':
		return "Python int too large to convert to C long"
	case code == 'L':
		return "Python int too large to convert to C unsigned long"
	}
	return "int too big to convert"
}

// splice replaces the items from one index up to another by packed ones.
func (a *array) splice(t *thread, from, to int, content string) error {
	err := a.bytes.Splice(t, from*a.item.Size, to*a.item.Size, len(content))
	if err == nil {
		copy(a.bytes.Data[from*a.item.Size:], content)
	}
	return err
}

func (a *array) insertAt(t *thread, i int, v value) error {
	bits, err := a.bitsOf(t, v)
	if err != nil {
		return err
	}
	if i < 0 {
		i += a.length()
	}
	offset := min(max(i, 0), a.length()) * a.item.Size
	if err = a.bytes.Splice(t, offset, offset, a.item.Size); err == nil {
		a.item.Put(a.bytes.Data[offset:], bits)
	}
	return err
}

func (a *array) appendEach(t *thread, iterable value) error {
	return t.Each(iterable, func(v value) error { return a.insertAt(t, atEnd, v) })
}

type iterator struct {
	object.Header
	array *array // nil at the end
	next  int
}

func (*iterator) Type() *object.Type { return iteratorType }

func (it *iterator) Walk(w *object.Walker) {
	w.Add(24)
	object.Visit(w, it.array)
}

func (it *iterator) Next(t *thread) (value, error) {
	if it.array == nil || it.next >= it.array.length() {
		it.array = nil
		return value{}, nil
	}
	it.next++
	return it.array.at(t, it.next-1)
}

// method adds a method that gets the arguments after its receiver.
func method(d *object.TypeDef, signature string, fn func(a *array, t *thread, args []value) (value, error)) *object.Builtin {
	return d.Method(signature, func(t *thread, args []value) (value, error) { return fn(object.Self[*array](args[0]), t, args[1:]) })
}

// procedure is method for one that returns None.
func procedure(d *object.TypeDef, signature string, fn func(a *array, t *thread, args []value) error) *object.Builtin {
	return d.Method(signature, func(t *thread, args []value) (value, error) {
		return object.None, fn(object.Self[*array](args[0]), t, args[1:])
	})
}
