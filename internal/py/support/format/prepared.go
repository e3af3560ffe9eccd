package format

import "github.com/sandboa/sandboa/internal/py/object"

// Prepared is a specification that is parsed once for all its uses, as an f-string's are. It never changes.
type Prepared struct {
	Text *object.Str
	// Either is nil where the text is empty, or is refused for that kind of value.
	forNumber, forStr *Spec
}

const specSize = 64

// Prepare parses a specification, and leaves its faults to be reported when it is used.
func Prepare(t *thread, text *object.Str) Prepared {
	parse := func(sample value) *Spec {
		if text.Len() == 0 {
			return nil
		}
		s, err := ParseSpec(t, text.String(), sample)
		if err != nil {
			return nil
		}
		t.Note(specSize)
		return &s
	}
	return Prepared{text, parse(object.Int(0)), parse(object.Ref(object.EmptyStr))}
}

// Walk reports the memory that p holds.
func (p *Prepared) Walk(w *object.Walker) {
	object.Visit(w, p.Text)
	if p.Text.Len() > 0 {
		w.Add(2 * specSize)
	}
}

// Append writes format(v, p.Text).
func (p *Prepared) Append(t *thread, b *builder, v value) error {
	switch text, isStr := v.Object().(*object.Str); {
	case isStr && p.forStr != nil:
		s := *p.forStr
		return s.writeStr(b, text, v)
	case v.IsSmallInt() && p.forNumber != nil:
		s := *p.forNumber
		return s.writeInt(t, b, v, v)
	case v.IsFloat() && p.forNumber != nil:
		s := *p.forNumber
		return s.writeFloat(t, b, v.Float(), v)
	case v.IsSmallInt() && p.Text.String() == "":
		b.Int(v.SmallInt())
		return nil
	}
	return Append(t, b, v, p.Text)
}
