package sys

import (
	"github.com/sandboa/sandboa/internal/py/object"
)

var nameSizeOf = object.StaticStr("__sizeof__")

// getSizeOf estimates what an object would take in CPython, since that is what scripts reason about.
func getSizeOf(t *object.Thread, a []object.Value) (object.Value, error) {
	hook := t.Lookup(a[0].Type(), nameSizeOf)
	if _, native := hook.Object().(*object.Builtin); native || hook.Absent() {
		return object.Int(estimate(t, a[0])), nil
	}
	result, err := t.CallSpecial(a[0], nameSizeOf)
	size := 0
	if err == nil {
		size, err = t.ToInt(result)
	}
	switch {
	case a[1].Present() && object.Matches(err, object.TypeError):
		return a[1], nil
	case err == nil && size < 0:
		err = object.ValueErrorf("__sizeof__() should return >= 0")
	}
	return object.Int(size + 32), err
}

func estimate(t *object.Thread, v object.Value) int {
	if n, ok := v.AsInt(); ok {
		return 24 + 4*max((n.Big().BitLen()+29)/30, 1)
	}
	switch o := v.Base().Object().(type) {
	case *object.Str:
		return strSize(t, o)
	case *object.Bytes:
		return 33 + len(o.String())
	case *object.ByteArray:
		return 56 + len(o.Data) + min(len(o.Data), 1)
	case *object.List:
		return 56 + 8*len(o.Items)
	case *object.Tuple:
		return 48 + 8*len(o.Items)
	case *object.Dict:
		return dictSize(t, o)
	case *object.Set:
		slots := 8
		for (slots-1)*3 <= o.Len()*5 {
			slots *= 4
		}
		if slots == 8 {
			return 216
		}
		return 216 + 16*slots
	case *object.Complex:
		return 32
	case interface{ Len() int }:
		if v.Type() != object.RangeType {
			return 64 + 8*o.Len()
		}
	}
	switch {
	case v.IsInstance(object.FloatType):
		return 24
	case v.IsNone() || v.Type() == object.ObjectType:
		return 16
	case v.Type() == object.GeneratorType:
		return 200
	}
	return 48
}

func strSize(t *object.Thread, s *object.Str) int {
	if s.IsASCII() {
		return 41 + s.Len()
	}
	t.Owe(s.Len() >> 2)
	width := 1
	for _, r := range object.Runes(s.String()) {
		if r > 0xFFFF {
			width = 4
		} else if r > 0xFF {
			width = max(width, 2)
		}
	}
	return 56 + width*(s.Len()+1)
}

func dictSize(t *object.Thread, d *object.Dict) int {
	if d.Len() == 0 {
		return 64
	}
	slots, entry, index := 8, 24, 1
	for slots*2/3 < d.Len() {
		slots *= 2
	}
	if key, _ := d.At(d.Next(t, 0)); key.Type() == object.StrType {
		entry = 16
	}
	if slots > 1<<15 {
		index = 4
	} else if slots > 1<<7 {
		index = 2
	}
	return 96 + slots*index + slots*2/3*entry
}
