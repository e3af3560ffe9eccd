package json

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
)

// PlainDataSource is the Python that turns dates, sets, dataclasses and the like into plain data. Machines run it too.
//
//go:embed plain_data.py
var PlainDataSource string

const plainDataModule = "_plain_data"

func init() {
	object.RegisterModule(&object.ModuleSpec{Name: plainDataModule, Source: PlainDataSource})
}

// The forms that simplify returns, as plain_data.py numbers them.
const (
	formValue = iota
	formLiteral
	formRecord
)

// The worker's encode.py has the same bounds.
const (
	maxHostDepth = 1000
	maxKeyChars  = 60
	maxPathChars = 200
)

// Place is a position in a schema. It decides how the values are written that have more than one form.
type Place interface {
	Member(key string) Place
	Item(index int) Place
	// Takes lists JSON's types and "bytes", or nothing for any value, and the format of each kind of string.
	Takes() (types, formats []string)
}

// Destination is where the host puts a value. The zero Destination takes anything.
type Destination struct {
	// Schema, unless it is nil, describes the object in which the value is the member Key.
	Schema Place
	Key    string
	// HasBytes tells that some place in the schema takes bytes, so that each str must be checked.
	HasBytes bool
	// MaxBytes bounds the JSON, if it is positive.
	MaxBytes int
}

// hostEncoder writes values for the host. Unlike json.dumps it takes what plain_data.py
// can simplify, and runs no iterator of the script's.
type hostEncoder struct {
	encoder
	Destination
	path []pathStep
}

// pathStep leads from a container to one of its parts.
type pathStep struct {
	key   string
	index int   // negative for a member of an object
	place Place // looked up when it is first needed
}

// Encode returns a value as compact, strict JSON in valid UTF-8. A value that does not fit
// raises TypeError or ValueError, and where is then its place, such as .rows[2].
func Encode(t *object.Thread, v object.Value, to Destination) (data []byte, where string, err error) {
	defer t.CloseScope(t.OpenScope())
	to.MaxBytes = cmp.Or(max(to.MaxBytes, 0), budget.MaxAllocation)
	e := hostEncoder{encoder: encoder{t: t, out: t.NewBuilder()}, Destination: to}
	e.escapeSurrogates, e.checkCircular = true, true
	err = cmp.Or(e.write(v), e.out.Err())
	if e.out.Len() > to.MaxBytes {
		e.path, err = nil, e.tooLarge()
	}
	if err == nil {
		err = t.Charge(e.out.Len())
	}
	if err == nil {
		data = bytes.Clone(e.out.Peek())
	}
	e.out.Truncate(0)
	_, _ = e.out.Text() // hands the buffer on
	return data, e.where(), err
}

func (e *hostEncoder) tooLarge() error {
	return object.ValueErrorf("its JSON is over the limit of %d bytes", e.MaxBytes)
}

// where is empty once the whole value is written. A failure leaves the path as it was.
func (e *hostEncoder) where() string {
	var text strings.Builder
	for _, step := range e.path {
		if step.index >= 0 {
			text.WriteString("[" + strconv.Itoa(step.index) + "]")
		} else {
			text.WriteString("." + shorten(step.key, maxKeyChars))
		}
	}
	return shorten(text.String(), maxPathChars)
}

func shorten(text string, chars int) string {
	for at := range object.Runes(text) {
		if chars == 0 {
			return text[:at] + "..."
		}
		chars--
	}
	return text
}

// takes says what the schema takes at the end of the path.
func (e *hostEncoder) takes() (types, formats []string) {
	if e.Schema == nil {
		return nil, nil
	}
	e.t.HeedAlarm() // the cost depends on the schema
	e.t.Owe(len(e.path))
	place := e.Schema.Member(e.Key)
	for i := range e.path {
		step := &e.path[i]
		switch {
		case step.place != nil:
		case step.index >= 0:
			step.place = place.Item(step.index)
		default:
			step.place = place.Member(step.key)
		}
		place = step.place
	}
	return place.Takes()
}

func (e *hostEncoder) wantsBytesForText() bool {
	if !e.HasBytes {
		return false
	}
	types, _ := e.takes()
	return slices.Contains(types, "bytes") && !slices.Contains(types, "string")
}

func (e *hostEncoder) write(v object.Value) error {
	if e.out.Len() > e.MaxBytes {
		return e.tooLarge()
	}
	if s, ok := object.As[*object.Str](v); ok && !e.wantsBytesForText() {
		return e.text(s.String())
	}
	if done, err := e.atom(v); done {
		return err
	}
	if len(e.within) >= maxHostDepth {
		return object.ValueErrorf("it is nested more than %d deep", maxHostDepth)
	}
	if err := e.enter(v); err != nil {
		return err
	}
	scope, reserved := e.t.OpenScope(), e.out.Reserved()
	var err error
	switch o := v.Base().Object().(type) {
	case *object.Dict:
		err = e.writeDict(v, o, false)
	case *object.List:
		err = e.writeItems(&o.Items)
	case *object.Tuple:
		err = e.writeItems(&o.Items)
	default:
		err = e.writeSimplified(v)
	}
	e.t.CloseScopeKeeping(scope, e.out.Reserved()-reserved)
	e.within = e.within[:len(e.within)-1]
	e.t.Leave()
	return err
}

func (e *hostEncoder) writeItems(items *[]object.Value) error {
	e.out.Byte('[')
	for i := 0; i < len(*items); i++ {
		if i > 0 {
			e.out.Byte(',')
		}
		e.path = append(e.path, pathStep{index: i})
		if err := cmp.Or(e.write((*items)[i]), e.t.Tick()); err != nil {
			return err
		}
		e.path = e.path[:len(e.path)-1]
	}
	e.out.Byte(']')
	return nil
}

// writeDict leaves out a record's None where the schema does not take null.
func (e *hostEncoder) writeDict(v object.Value, d *object.Dict, isRecord bool) (err error) {
	if v.Type() != object.DictType { // a subclass may have an order of its own
		items, err := e.t.CallMethod(v, nameItems)
		if err != nil {
			return err
		}
		e.t.Keep(items)
		d = e.t.NewDict()
		if err := e.t.EachUnpackedPair(items, func(key, value object.Value) error { return d.Set(e.t, key, value) }); err != nil {
			return err
		}
	}
	separator := byte('{')
	for i := d.Next(e.t, 0); i >= 0; i = d.Next(e.t, i+1) {
		key, value := d.At(i)
		step := pathStep{index: -1}
		if step.key, err = e.keyText(key); err != nil {
			return err
		}
		e.path = append(e.path, step)
		if !isRecord || !value.IsNone() || e.takesNull() {
			e.out.Byte(separator)
			separator = ','
			err = e.text(step.key)
			e.out.Byte(':')
			if err == nil {
				err = e.write(value)
			}
		}
		if err != nil {
			return err
		}
		e.path = e.path[:len(e.path)-1]
	}
	if separator == '{' {
		e.out.Byte('{')
	}
	e.out.Byte('}')
	return nil
}

func (e *hostEncoder) takesNull() bool {
	types, _ := e.takes()
	return len(types) == 0 || slices.Contains(types, "null")
}

func (e *hostEncoder) keyText(key object.Value) (_ string, err error) {
	if !key.IsInstance(object.StrType) && !key.IsInstance(object.IntType) && !key.IsInstance(object.FloatType) {
		if key, err = e.callPlainData("simplify_key", key); err != nil {
			return "", err
		}
	}
	if s, ok := object.As[*object.Str](key); ok {
		return s.String(), nil
	}
	start := e.out.Len()
	_, err = e.atom(key)
	text := string(e.out.Peek()[start:])
	e.out.Truncate(start)
	return text, err
}

func (e *hostEncoder) callPlainData(name string, args ...object.Value) (object.Value, error) {
	function, err := e.t.ImportFrom(plainDataModule, name)
	if err != nil {
		return function, err
	}
	return e.t.Call(function, args...)
}

func (e *hostEncoder) writeSimplified(v object.Value) error {
	types, formats := e.takes()
	simplified, err := e.callPlainData("simplify", v, e.tuple(types), e.tuple(formats), object.Int(e.MaxBytes-e.out.Len()))
	if err != nil {
		return err
	}
	e.t.Keep(simplified)
	var pair [2]object.Value
	if err := e.t.Unpack(simplified, pair[:]); err != nil {
		return err
	}
	form, plain := pair[0], pair[1]
	// A script can replace what the module holds, so its answer is checked.
	if d, ok := object.As[*object.Dict](plain); ok && form.Is(object.Int(formRecord)) {
		return e.writeDict(plain, d, true)
	}
	if form.Is(object.Int(formValue)) {
		return e.write(plain)
	}
	s, ok := object.As[*object.Str](plain)
	if !ok || !s.IsASCII() || !form.Is(object.Int(formLiteral)) || !json.Valid([]byte(s.String())) {
		return object.TypeErrorf("Object of type %s is not JSON serializable", v.Type().Name)
	}
	e.out.WriteString(s.String())
	return e.t.Spend(s.Len() / 4)
}

func (e *hostEncoder) tuple(texts []string) object.Value {
	items := make([]object.Value, len(texts))
	for i, text := range texts {
		items[i] = e.t.NewStr(object.Sanitize(text))
	}
	return e.t.NewTuple(items...)
}
