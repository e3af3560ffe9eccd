package govalue

import (
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/internal/toolspec/schema"
)

// WithDefaults adds to the JSON of a value of the type the default of each field that is left out, at any depth.
func (t *Type) WithDefaults(encoded []byte) []byte {
	if !t.hasDefaults {
		return encoded
	}
	value, err := rawjson.Parse(encoded)
	if err != nil {
		return encoded // its decoder says what is wrong
	}
	return fillWhole(nil, t.parsed, value)
}

func fillWhole(out []byte, s *schema.Schema, value rawjson.Value) []byte {
	index := rawjson.NewIndex(value)
	return fill(out, &index, s, value)
}

func fill(out []byte, index *rawjson.Index, s *schema.Schema, value rawjson.Value) []byte {
	if s != nil && s.Ref != nil {
		s = s.Ref
	}
	switch {
	case s != nil && value.Kind() == rawjson.Array && s.Items != nil:
		out = append(out, '[')
		for item := range index.Items(value) {
			out = fill(separate(out), index, s.Items, item)
		}
		return append(out, ']')
	case s != nil && value.Kind() == rawjson.Object && s.Additional != nil:
		return fillObject(out, index, s, value)
	}
	return append(out, value...)
}

func fillObject(out []byte, index *rawjson.Index, s *schema.Schema, value rawjson.Value) []byte {
	out = append(out, '{')
	given := map[*schema.Schema]bool{}
	for key, member := range index.Members(value) {
		property := s.Property(key.Text())
		given[property] = true
		out = fill(append(append(separate(out), key...), ':'), index, property, member)
	}
	for _, property := range s.Properties {
		if given[property.Schema] {
			continue
		}
		standIn := property.Schema.Default
		// A struct that is left out still has its fields, unless a pointer leads to it.
		if standIn == nil && property.Schema.Types == schema.Object && property.Schema.Definition().Closed() {
			standIn = rawjson.Value("{}")
		}
		if standIn != nil {
			out = fillWhole(append(append(separate(out), rawjson.Quote(property.Name)...), ':'), property.Schema, standIn)
		}
	}
	return append(out, '}')
}

// separate adds the comma before any part of a container but its first.
func separate(out []byte) []byte {
	if last := out[len(out)-1]; last == '[' || last == '{' {
		return out
	}
	return append(out, ',')
}
