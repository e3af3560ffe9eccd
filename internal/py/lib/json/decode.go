package json

import (
	"math"
	"strconv"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

// decodeOptions are the settings of a JSONDecoder. A hook that is not set is absent.
type decodeOptions struct {
	objectHook, pairsHook               object.Value
	parseFloat, parseInt, parseConstant object.Value
	allowControl                        bool
}

type decoder struct {
	decodeOptions
	t   *object.Thread
	doc *object.Str
	src string
	pos int
	// open holds the items, or the keys and values, of every container that has not been closed yet.
	open    *object.List
	records *recordCache
}

// Decode turns a JSON document from the host into a value. Invalid UTF-8
// becomes U+FFFD, and a malformed document raises JSONDecodeError.
func Decode(t *object.Thread, data []byte) (object.Value, error) {
	defer t.CloseScope(t.OpenScope())
	if err := t.Charge(len(data)); err != nil {
		return object.Value{}, err
	}
	doc := t.MakeStr(object.Sanitize(string(data)))
	t.Keep(object.Ref(doc))
	d := newDecoder(t, doc, decodeOptions{allowControl: true})
	return d.document()
}

func newDecoder(t *object.Thread, doc *object.Str, options decodeOptions) decoder {
	records := object.State[recordCache](t)
	open := records.idle
	if records.idle = nil; open == nil {
		open = new(object.List)
	}
	t.Keep(object.Ref(open))
	return decoder{decodeOptions: options, t: t, doc: doc, src: doc.String(), open: open, records: records}
}

// finish leaves the stack for the next document.
func (d *decoder) finish() {
	const maxIdleItems = 512
	if len(d.open.Items) == 0 && cap(d.open.Items) <= maxIdleItems {
		d.records.idle = d.open
	}
}

// document decodes a text that holds one value and nothing else.
func (d *decoder) document() (object.Value, error) {
	d.skipSpace()
	v, err := d.value()
	if err != nil {
		return v, err
	}
	if d.skipSpace(); d.pos < len(d.src) {
		return d.fail("Extra data", d.pos)
	}
	d.finish()
	return v, nil
}

func (d *decoder) fail(message string, offset int) (object.Value, error) {
	t := d.t
	return object.Value{}, t.Raise(object.Ref(decodeErrorType), t.NewStr(message), object.Ref(d.doc), object.Int(d.doc.IndexAt(offset)))
}

// skipSpace returns the next byte that is not white space, or 0 at the end.
func (d *decoder) skipSpace() byte {
	src, i := d.src, d.pos
	for ; i < len(src); i++ {
		if c := src[i]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			d.pos = i
			return c
		}
	}
	d.pos = i
	return 0
}

func (d *decoder) take(word string) bool {
	found := strings.HasPrefix(d.src[d.pos:], word)
	if found {
		d.pos += len(word)
	}
	return found
}

func (d *decoder) value() (v object.Value, err error) {
	if d.pos >= len(d.src) {
		return d.fail("Expecting value", d.pos)
	}
	switch c := d.src[d.pos]; {
	case c == '"':
		return d.text()
	case c == '{' || c == '[':
		if err := d.t.Enter(); err != nil {
			return v, err
		}
		if d.pos++; c == '{' {
			v, err = d.object()
		} else {
			v, err = d.array()
		}
		d.t.Leave()
		return v, err
	case isDigit(c) || c == '-' && d.digitAt(d.pos+1):
		return d.number()
	case d.take("null"):
		return object.None, nil
	case d.take("true"):
		return object.True, nil
	case d.take("false"):
		return object.False, nil
	case d.take("NaN"):
		return d.constant("NaN", math.NaN())
	case d.take("Infinity"):
		return d.constant("Infinity", math.Inf(1))
	case d.take("-Infinity"):
		return d.constant("-Infinity", math.Inf(-1))
	}
	return d.fail("Expecting value", d.pos)
}

func (d *decoder) constant(name string, f float64) (object.Value, error) {
	if d.parseConstant.Present() {
		return d.t.Call(d.parseConstant, d.t.NewASCII(name))
	}
	return object.Float(f), nil
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func (d *decoder) digitAt(i int) bool { return i < len(d.src) && isDigit(d.src[i]) }

func (d *decoder) skipDigits(i int) int {
	for d.digitAt(i) {
		i++
	}
	return i
}

func (d *decoder) number() (object.Value, error) {
	const maxSmallDigits = 18
	src, start, i := d.src, d.pos, d.pos
	sign, n := int64(1), int64(0)
	if src[i] == '-' {
		sign = -1
		i++
	}
	if src[i] == '0' {
		i++
	} else {
		for ; i < len(src) && isDigit(src[i]); i++ {
			n = n*10 + int64(src[i]-'0')
		}
	}
	integerEnd := i
	if d.digitAt(i+1) && src[i] == '.' {
		i = d.skipDigits(i + 1)
	}
	if i+1 < len(src) && src[i]|0x20 == 'e' {
		exponent := i + 1
		if src[exponent] == '+' || src[exponent] == '-' {
			exponent++
		}
		if d.digitAt(exponent) {
			i = d.skipDigits(exponent)
		}
	}
	d.pos = i
	parse := d.parseInt.Or(object.Ref(object.IntType))
	switch {
	case i == integerEnd && d.parseInt.Absent() && i-start <= maxSmallDigits:
		return object.Int64(sign * n), nil
	case i == integerEnd:
	case d.parseFloat.Present():
		parse = d.parseFloat
	default:
		f, _ := strconv.ParseFloat(src[start:i], 64) // out of range gives an infinity, as in Python
		return object.Float(f), nil
	}
	return d.t.Call(parse, d.t.Substring(d.doc, start, i))
}

// pushValue decodes a value onto the stack.
func (d *decoder) pushValue() error {
	v, err := d.value()
	if err == nil {
		err = d.open.Append(d.t, v)
	}
	if err != nil {
		return err
	}
	return d.t.Tick()
}

// another moves past what follows an item, and reports whether that was a comma rather than the closer.
func (d *decoder) another(closer byte, container string) (more bool, err error) {
	switch d.skipSpace() {
	case closer:
		d.pos++
	case ',':
		comma := d.pos
		d.pos++
		if more = d.skipSpace() != closer; !more {
			_, err = d.fail("Illegal trailing comma before end of "+container, comma)
		}
	default:
		_, err = d.fail("Expecting ',' delimiter", d.pos)
	}
	return more, err
}

// hasItems moves past the closer of an empty container.
func (d *decoder) hasItems(closer byte) bool {
	if d.skipSpace() == closer {
		d.pos++
		return false
	}
	return true
}

func (d *decoder) pop(base int) {
	clear(d.open.Items[base:])
	d.open.Items = d.open.Items[:base]
}

func (d *decoder) array() (v object.Value, err error) {
	base := len(d.open.Items)
	for more := d.hasItems(']'); more; {
		if err = d.pushValue(); err == nil {
			more, err = d.another(']', "array")
		}
		if err != nil {
			return v, err
		}
	}
	if base == 0 && len(d.open.Items) > cap(d.open.Items)/2+1024 {
		// A long list at the top takes over the stack, so that it is not held twice.
		list := d.t.NewList(d.open.Items)
		d.open.Items = nil
		return object.Ref(list), nil
	}
	v, err = d.t.NewListOf(d.open.Items[base:]...)
	d.pop(base)
	return v, err
}

func (d *decoder) object() (v object.Value, err error) {
	base := len(d.open.Items)
	for more := d.hasItems('}'); more; {
		if err = d.pushMember(); err == nil {
			more, err = d.another('}', "object")
		}
		if err != nil {
			return v, err
		}
	}
	members, hook := d.open.Items[base:], d.objectHook
	if d.pairsHook.Present() {
		hook = d.pairsHook
		v, err = pairList(d.t, members)
	} else {
		v, err = d.records.dict(d.t, members)
	}
	d.pop(base)
	if err != nil || hook.Absent() {
		return v, err
	}
	return d.t.Call(hook, v)
}

func (d *decoder) pushMember() error {
	key, err := d.key()
	if err == nil {
		err = d.open.Append(d.t, key)
	}
	if err != nil {
		return err
	}
	if d.skipSpace() != ':' {
		_, err = d.fail("Expecting ':' delimiter", d.pos)
		return err
	}
	d.pos++
	d.skipSpace()
	return d.pushValue()
}

func pairList(t *object.Thread, members []object.Value) (object.Value, error) {
	defer t.CloseScope(t.OpenScope())
	pairs, err := t.NewListCap(len(members) / 2)
	for i := 0; i < len(members) && err == nil; i += 2 {
		pairs.Items = append(pairs.Items, t.NewTuple(members[i], members[i+1]))
		err = t.Tick()
	}
	return object.Ref(pairs), err
}
