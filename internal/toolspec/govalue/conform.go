package govalue

import (
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/internal/toolspec/schema"
)

// Conform takes the JSON of a value of the type, and puts back what encoding/json
// lost: the point of a whole float, and the brackets of a nil slice or map.
func (t *Type) Conform(encoded []byte) []byte {
	if !t.lossy {
		return encoded
	}
	return conform(make([]byte, 0, len(encoded)+len(encoded)/16), t.parsed, encoded)
}

func conform(out []byte, s *schema.Schema, value rawjson.Value) []byte {
	if s == nil {
		return append(out, value...)
	}
	types := s.Types
	if s.Ref != nil {
		s = s.Ref
	}
	switch kind := value.Kind(); {
	case types&^schema.Null == schema.Number && value.IsIntLiteral():
		return append(append(out, value...), ".0"...)
	case kind == rawjson.Null && types == schema.Array:
		return append(out, "[]"...)
	case kind == rawjson.Null && types == schema.Object:
		return append(out, "{}"...)
	case kind == rawjson.Array && s.Items != nil:
		separator := byte('[')
		for item := range value.Items() {
			out, separator = conform(append(out, separator), s.Items, item), ','
		}
		if separator == ',' {
			return append(out, ']')
		}
	case kind == rawjson.Object && s.Additional != nil:
		separator := byte('{')
		for key, member := range value.Members() {
			out = append(append(append(out, separator), key...), ':')
			out, separator = conform(out, s.Property(key.Text()), member), ','
		}
		if separator == ',' {
			return append(out, '}')
		}
	}
	return append(out, value...)
}
