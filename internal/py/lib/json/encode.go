package json

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/format"
)

// encodeOptions are the settings of a JSONEncoder.
type encodeOptions struct {
	skipKeys, asciiOnly, checkCircular, allowNaN, sortKeys bool
	// escapeSurrogates keeps the output valid UTF-8 where asciiOnly is off.
	escapeSurrogates            bool
	indented                    bool
	indent                      string
	itemSeparator, keySeparator string
	// fallback converts the values that JSON has no form for. It may be absent.
	fallback object.Value
}

type encoder struct {
	encodeOptions
	t     *object.Thread
	out   object.Builder
	level int
	// within holds the containers that are being written, outermost first.
	within []object.Object
}

var (
	nameItems   = object.StaticStr("items")
	nameSort    = object.StaticStr("sort")
	nameAddNote = object.StaticStr("add_note")
)

func encode(t *object.Thread, v object.Value, options encodeOptions) (string, error) {
	e := encoder{encodeOptions: options, t: t, out: t.NewBuilder()}
	e.out.Fail(e.value(v))
	return e.out.Text()
}

func (e *encoder) value(v object.Value) error {
	if s, ok := v.Object().(*object.Str); ok {
		return e.text(s.String())
	}
	if done, err := e.atom(v); done {
		return err
	}
	if err := e.enter(v); err != nil {
		return err
	}
	scope := e.t.OpenScope()
	reserved := e.out.Reserved()
	var err error
	switch o := v.Base().Object().(type) {
	case *object.Str:
		err = e.text(o.String())
	case *object.Dict:
		err = e.dict(v, o)
	case *object.List:
		err = e.sequence(v, &o.Items)
	case *object.Tuple:
		err = e.sequence(v, &o.Items)
	default:
		err = e.converted(v)
	}
	e.t.CloseScopeKeeping(scope, e.out.Reserved()-reserved)
	e.within = e.within[:len(e.within)-1]
	e.t.Leave()
	return err
}

func (e *encoder) enter(v object.Value) error {
	if e.checkCircular && slices.Contains(e.within, v.Object()) {
		return object.ValueErrorf("Circular reference detected")
	}
	e.t.Owe(len(e.within) / 4)
	if err := e.out.Err(); err != nil {
		return err
	}
	if e.within == nil {
		e.within = make([]object.Object, 0, 8)
	}
	e.within = append(e.within, v.Object())
	return e.t.Enter()
}

// atom writes None, a bool or a number, and reports false for anything else.
func (e *encoder) atom(v object.Value) (done bool, err error) {
	switch v = v.Base(); {
	case v.IsSmallInt():
		e.out.Int(v.SmallInt())
	case v.IsFloat():
		err = e.float(v.Float())
	case v.IsNone():
		e.out.WriteString("null")
	case v.Is(object.True):
		e.out.WriteString("true")
	case v.Is(object.False):
		e.out.WriteString("false")
	case v.Type() == object.IntType:
		e.out.Repr(v)
	default:
		return false, nil
	}
	if err == nil {
		err = e.out.Err()
	}
	return true, err
}

func (e *encoder) float(f float64) error {
	switch {
	case !math.IsNaN(f) && !math.IsInf(f, 0):
		var room [32]byte
		e.out.WriteBytes(format.AppendFloat(room[:0], f))
	case !e.allowNaN:
		return object.ValueErrorf("Out of range float values are not JSON compliant: %s", e.t.Describe(object.Float(f)))
	case f > 0:
		e.out.WriteString("Infinity")
	case f < 0:
		e.out.WriteString("-Infinity")
	default:
		e.out.WriteString("NaN")
	}
	return nil
}

func (e *encoder) text(s string) error {
	e.out.Byte('"')
	for start := 0; ; {
		end := plainRun(s, start, e.asciiOnly || e.escapeSurrogates)
		e.out.WriteString(s[start:end])
		if err := e.t.Spend(1 + (end-start)>>5); err != nil {
			return err
		}
		if end == len(s) {
			break
		}
		r, size := object.DecodeRune(s[end:])
		start = end + size
		switch short := strings.IndexByte(escapedChars, s[end]); {
		case short >= 0:
			e.out.Byte('\\')
			e.out.Byte(escapeLetters[short])
		case r >= ' ' && !e.asciiOnly && !object.IsSurrogate(r):
			e.out.Rune(r)
		case r > 0xFFFF:
			high, low := utf16.EncodeRune(r)
			e.codeUnit(high)
			e.codeUnit(low)
		default:
			e.codeUnit(r)
		}
	}
	e.out.Byte('"')
	return e.out.Err()
}

func (e *encoder) codeUnit(r rune) {
	const hex = "0123456789abcdef"
	e.out.WriteBytes([]byte{'\\', 'u', hex[r>>12&15], hex[r>>8&15], hex[r>>4&15], hex[r&15]})
}

// separate writes what comes before a container's item.
func (e *encoder) separate(first bool) error {
	if !first {
		e.out.WriteString(e.itemSeparator)
	}
	e.newLine()
	return e.t.Tick()
}

func (e *encoder) newLine() {
	if e.indented {
		e.out.Byte('\n')
		e.out.Repeat(e.indent, e.level)
	}
}

func (e *encoder) open(bracket byte) {
	e.out.Byte(bracket)
	e.level++
}

func (e *encoder) close(bracket byte, empty bool) {
	if e.level--; !empty {
		e.newLine()
	}
	e.out.Byte(bracket)
}

func (e *encoder) sequence(v object.Value, items *[]object.Value) error {
	if _, exact := v.ExactItems(); !exact {
		all, err := e.t.ToTuple(v)
		if err != nil {
			return err
		}
		items = &all.Items
	}
	e.open('[')
	i := 0
	for ; i < len(*items); i++ {
		if err := e.separate(i == 0); err != nil {
			return err
		}
		if err := e.value((*items)[i]); err != nil {
			return e.note(err, v, "item", object.Int(i))
		}
	}
	e.close(']', i == 0)
	return nil
}

func (e *encoder) dict(v object.Value, d *object.Dict) (err error) {
	empty := true
	e.open('{')
	switch exact := v.Type() == object.DictType; {
	case d.Len() == 0:
	case exact && !e.sortKeys:
		for i := d.Next(e.t, 0); i >= 0 && err == nil; i = d.Next(e.t, i+1) {
			key, value := d.At(i)
			err = e.member(v, key, value, &empty)
		}
	case exact && hasFewStrKeys(d):
		err = e.fewSorted(v, d, &empty)
	default:
		var pairs []object.Value
		pairs, err = e.pairs(v, d, exact)
		for i := 0; i < len(pairs) && err == nil; i++ {
			pair, ok := object.As[*object.Tuple](pairs[i])
			if !ok || len(pair.Items) != 2 {
				return object.ValueErrorf("items must return 2-tuples")
			}
			err = e.member(v, pair.Items[0], pair.Items[1], &empty)
		}
	}
	e.close('}', empty)
	return err
}

// fewKeys is the most that are sorted on the stack.
const fewKeys = 16

func hasFewStrKeys(d *object.Dict) bool {
	if d.Len() > fewKeys {
		return false
	}
	for key := range d.All() {
		if _, ok := key.Object().(*object.Str); !ok {
			return false
		}
	}
	return true
}

// fewSorted writes the members of a dict that hasFewStrKeys, in the order of their keys.
func (e *encoder) fewSorted(v object.Value, d *object.Dict, empty *bool) (err error) {
	var members [fewKeys]struct {
		key   *object.Str
		value object.Value
	}
	count := 0
	for key, value := range d.All() {
		name, i := object.Self[*object.Str](key), count
		for ; i > 0 && name.String() < members[i-1].key.String(); i-- {
			members[i] = members[i-1]
		}
		members[i].key, members[i].value = name, value
		count++
		e.t.Owe(count * len(name.String()) >> 7)
		// A callback may take them out of the dict.
		e.t.Keep(key)
		e.t.Keep(value)
	}
	for i := 0; i < count && err == nil; i++ {
		err = e.member(v, object.Ref(members[i].key), members[i].value, empty)
	}
	return err
}

// pairs returns a mapping's items, sorted if that was asked for.
func (e *encoder) pairs(v object.Value, d *object.Dict, exact bool) (_ []object.Value, err error) {
	var items object.Value
	if exact {
		items = object.Ref(d.IteratePart(e.t, object.DictItems))
	} else if items, err = e.t.CallMethod(v, nameItems); err != nil {
		return nil, err
	}
	list, err := e.t.ToList(items)
	if err == nil && e.sortKeys {
		_, err = e.t.CallMethod(object.Ref(list), nameSort)
	}
	return list.Items, err
}

func (e *encoder) member(mapping, key, value object.Value, empty *bool) (err error) {
	name, isStr := object.As[*object.Str](key)
	if !isStr && !key.IsNone() && !key.IsInstance(object.IntType) && !key.IsInstance(object.FloatType) {
		if e.skipKeys {
			return e.t.Tick()
		}
		return object.TypeErrorf("keys must be str, int, float, bool or None, not %s", key.TypeName())
	}
	if err = e.separate(*empty); err != nil {
		return err
	}
	if *empty = false; isStr {
		err = e.text(name.String())
	} else {
		e.out.Byte('"')
		_, err = e.atom(key)
		e.out.Byte('"')
	}
	if err != nil {
		return err
	}
	e.out.WriteString(e.keySeparator)
	if err = e.value(value); err != nil {
		return e.note(err, mapping, "item", key)
	}
	return nil
}

func (e *encoder) converted(v object.Value) error {
	if e.fallback.Absent() {
		return object.TypeErrorf("Object of type %s is not JSON serializable", v.Type().Name)
	}
	substitute, err := e.t.Call(e.fallback, v)
	if err != nil {
		return err
	}
	e.t.Keep(substitute)
	if err = e.value(substitute); err != nil {
		return e.note(err, v, "object", object.Value{})
	}
	return nil
}

// note adds to an exception where in the data it arose.
func (e *encoder) note(err error, container object.Value, part string, key object.Value) error {
	exception := object.Catch(err)
	if exception == nil || exception.Type() == object.RecursionError || exception.Type() == object.MemoryError {
		return err
	}
	text := fmt.Sprintf("when serializing %s %s", strings.TrimPrefix(container.Type().FullName(), "__main__."), part)
	if key.Present() {
		text += " " + e.t.Describe(key)
	}
	if _, err := e.t.CallMethod(object.Ref(exception), nameAddNote, e.t.NewStr(text)); err != nil {
		return err
	}
	return exception
}
