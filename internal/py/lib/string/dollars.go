package pystring

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

// placeholder reads name or {name} at the start of a text. The name is "" if there is neither.
func placeholder(text string) (name string, length int) {
	inner, braced := strings.CutPrefix(text, "{")
	for length < len(inner) && (inner[length]|0x20-'a' < 26 || inner[length] == '_' || length > 0 && inner[length]-'0' < 10) {
		length++
	}
	switch {
	case !braced:
		return inner[:length], length
	case length > 0 && strings.HasPrefix(inner[length:], "}"):
		return inner[:length], length + 2
	}
	return "", 0
}

// substitute fills in a Template that has the default pattern. For an invalid placeholder it returns the index after its $.
func substitute(t *object.Thread, a []object.Value) (object.Value, error) {
	template, isStr := object.As[*object.Str](a[0])
	keywords, isDict := object.As[*object.Dict](a[2])
	if !isStr || !isDict {
		return object.Value{}, object.TypeErrorf("a str and a dict of keywords are required")
	}
	mapping, lenient, text, out := a[1], a[3].Is(object.True), template.String(), t.NewBuilder()
	for out.Err() == nil {
		plain, rest, found := strings.Cut(text, "$")
		if out.WriteString(plain); !found {
			break
		}
		name, length := placeholder(rest)
		out.Fail(t.Spend(1 + (len(plain)+length)/16))
		text = rest[length:]
		switch {
		case name != "":
			filling, err := lookUp(t, mapping, keywords, t.CopyStr(name))
			if lenient && object.Matches(err, object.KeyError) {
				out.Byte('$')
				filling, err = rest[:length], nil
			}
			out.Fail(err)
			out.WriteString(filling)
			t.Owe(len(filling) >> 5)
		case lenient || strings.HasPrefix(rest, "$"):
			out.Byte('$')
			text = strings.TrimPrefix(rest, "$")
		default:
			return object.Int(template.IndexAt(len(template.String()) - len(rest))), out.Err()
		}
	}
	return out.Str()
}

func lookUp(t *object.Thread, mapping object.Value, keywords *object.Dict, name *object.Str) (_ string, err error) {
	v := keywords.GetStr(name)
	switch {
	case v.Present():
	case mapping.IsNone():
		err = object.KeyErrorFor(object.Ref(name))
	default:
		v, err = t.GetItem(mapping, object.Ref(name))
	}
	if err != nil {
		return "", err
	}
	text, err := t.Str(v)
	if err != nil {
		return "", err
	}
	return text.String(), nil
}
