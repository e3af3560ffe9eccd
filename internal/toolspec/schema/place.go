package schema

import (
	"bytes"
	"slices"
)

// MayTakeBytes is a quick look at a schema's text. If it reports false, no part of the schema has Base64 set.
func MayTakeBytes(text []byte) bool {
	return bytes.Contains(text, []byte(`base64"`)) || bytes.Contains(text, []byte(`byte"`))
}

// Place is all the schemas that may describe one position in a value. The empty Place
// takes anything. It does not tell alternatives from requirements, so it
// suits choosing how to write a value, and not judging one.
type Place []*Schema

// PlaceOf returns the place that schemas describe, with their references and alternatives.
func PlaceOf(schemas ...*Schema) Place {
	var place Place
	seen := map[*Schema]bool{nil: true}
	for queue := slices.Clone(schemas); len(queue) > 0; queue = queue[1:] {
		if s := queue[0]; !seen[s] {
			seen[s], place = true, append(place, s)
			queue = append(append(append(append(queue, s.Ref), s.AllOf...), s.AnyOf...), s.OneOf...)
		}
	}
	return place
}

// Member returns the place of an object's member.
func (p Place) Member(key string) Place {
	var schemas []*Schema
	for _, s := range p {
		if i, ok := s.index[key]; ok && s.Properties[i].Schema != nil {
			schemas = append(schemas, s.Properties[i].Schema)
			continue
		}
		schemas = append(schemas, s.Additional)
		for _, patterned := range s.patterned {
			schemas = append(schemas, patterned.schema)
		}
	}
	return PlaceOf(schemas...)
}

// Item returns the place of an array's element.
func (p Place) Item(index int) Place {
	var schemas []*Schema
	for _, s := range p {
		if index < len(s.Prefix) {
			schemas = append(schemas, s.Prefix[index])
		} else {
			schemas = append(schemas, s.Items)
		}
	}
	return PlaceOf(schemas...)
}

// Takes lists the types that the place takes, with "bytes" for a string in base64, or
// nothing if it takes any. It also lists the format of each other kind of string.
func (p Place) Takes() (types, formats []string) {
	var all Types
	for _, s := range p {
		own := s.Types
		switch {
		case own|Integer == Every:
			return nil, nil
		case s.Base64:
			own, types = own&^String, []string{"bytes"}
		case own&String != 0 || own == 0 && s.Format != "":
			formats = append(formats, s.Format)
		}
		all |= own
	}
	return append(types, all.names()...), formats
}

func (t Types) names() (names []string) {
	for i, name := range typeNames {
		if t&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}
