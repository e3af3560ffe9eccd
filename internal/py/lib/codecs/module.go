// Package codecs is Python's codecs module: a registry and classes in Python, over package codec.
package codecs

import (
	_ "embed"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/codec"
)

type (
	thread = object.Thread
	value  = object.Value
)

var (
	//go:embed codecs.py
	source string
	//go:embed _codecs_builtin.py
	builtinSource string
	//go:embed _codecs_domains.py
	domainsSource string
	//go:embed by_name.py
	byNameSource string
	//go:embed other_names.py
	otherNamesSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "codecs", Source: source},
		&object.ModuleSpec{Name: "_codecs_builtin", Source: builtinSource},
		&object.ModuleSpec{Name: "_codecs_domains", Source: domainsSource},
		&object.ModuleSpec{Name: "_codecs_native", Define: func(d *object.ModuleDef) {
			d.Func("canonical_name(encoding, /)", canonicalName)
			d.Func("encode(encoding, errors, text, state, final, /)", encode)
			d.Func("decode(encoding, errors, data, final, order, whole, /)", decode)
		}},
		&object.ModuleSpec{Name: "encodings", Source: byNameSource, Unlisted: true, Define: func(d *object.ModuleDef) { d.Submodules("aliases") }},
		&object.ModuleSpec{Name: "encodings.aliases", Source: otherNamesSource, Unlisted: true},
	)
}

func lookup(v value) (*codec.Codec, error) {
	name, err := object.StrArgument("lookup() argument", v, "")
	if err != nil {
		return nil, err
	}
	return codec.Lookup(name)
}

func canonicalName(t *thread, a []value) (value, error) {
	c, err := lookup(a[0])
	if err != nil {
		return value{}, err
	}
	return t.NewASCII(c.Name), nil
}

func codecAndErrors(a []value) (c *codec.Codec, errors string, err error) {
	if c, err = lookup(a[0]); err != nil || a[1].IsNone() {
		return c, "strict", err
	}
	errors, err = object.StrArgument("argument 'errors'", a[1], "")
	return c, errors, err
}

// encode returns (bytes, state). The lowest bit of state is set after the byte order mark, and the others are a codec.Shift.
func encode(t *thread, a []value) (value, error) {
	c, errors, err := codecAndErrors(a)
	if err != nil {
		return value{}, err
	}
	text, ok := object.As[*object.Str](a[2])
	if !ok {
		return value{}, object.WrongArgument(strings.ReplaceAll(c.Name, "-", "_")+"_encode() argument 1", "str", a[2])
	}
	state, err := t.ToInt(a[3])
	if err != nil {
		return value{}, err
	}
	e := codec.Encoder{Codec: c, Errors: errors, Started: state&1 != 0, Shift: codec.Shift(state >> 1), Final: a[4].Is(object.True)}
	data, err := e.Encode(t, text)
	return t.NewTuple(t.NewBytes(data), object.Int(int(e.Shift)<<1|1)), err
}

// decode returns (text, bytes consumed, order). order is 0 before the byte order mark, then -1 for little-endian or 1.
// For a codec that shifts, it is the codec.Shift.
func decode(t *thread, a []value) (value, error) {
	c, errors, err := codecAndErrors(a)
	if err != nil {
		return value{}, err
	}
	var data string
	if s, ok := object.As[*object.Str](a[2]); ok && strings.HasSuffix(c.Name, "escape") {
		data = s.String()
	} else if data, err = t.BytesOf(a[2]); err != nil {
		return value{}, err
	}
	order := int(a[4].SmallInt())
	d := codec.Decoder{Codec: c, Errors: errors, Started: order != 0, BigEndian: order > 0, Whole: a[5].Is(object.True), Shift: codec.Shift(order)}
	text, err := d.Decode(t, data, a[3].Is(object.True))
	if c.Shifts() {
		order = int(d.Shift)
	} else if d.BigEndian {
		order = 1
	} else if d.Started {
		order = -1
	}
	return t.NewTuple(t.NewStr(text), object.Int(len(data)-len(d.Pending)), object.Int(order)), err
}
