package schema

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// Flatten merges a schema with what it refers to and with its allOf parts,
// into one node for describing values. Validation uses the original.
func (s *Schema) Flatten() *Schema {
	var parts []*Schema
	s.gather(&parts)
	parts = slices.DeleteFunc(parts, (*Schema).shapeless)
	if len(parts) == 1 {
		return parts[0]
	}
	flat := newSchema()
	for _, part := range parts {
		flat.merge(part)
	}
	return flat
}

// Definition follows references to the node that lists an object's properties,
// so that all uses of one definition can be recognised as the same.
func (s *Schema) Definition() *Schema {
	for seen := []*Schema{}; s.Properties == nil && !slices.Contains(seen, s); {
		seen = append(seen, s)
		if s.Ref != nil && s.AllOf == nil {
			s = s.Ref
		} else if s.Ref == nil && len(s.AllOf) == 1 {
			s = s.AllOf[0]
		}
	}
	return s
}

func (s *Schema) gather(parts *[]*Schema) {
	if s == nil || slices.Contains(*parts, s) {
		return
	}
	*parts = append(*parts, s)
	s.Ref.gather(parts)
	for _, part := range s.AllOf {
		part.gather(parts)
	}
}

func (s *Schema) shapeless() bool {
	return !s.Never && s.Types == 0 && !s.Base64 && s.Enum == nil && s.AnyOf == nil && s.OneOf == nil &&
		s.Properties == nil && s.Additional == nil && s.patterned == nil && s.Prefix == nil && s.Items == nil
}

func (s *Schema) merge(part *Schema) {
	s.Never = s.Never || part.Never
	if s.Types == 0 {
		s.Types = part.Types
	} else if s.Types&part.Types != 0 {
		s.Types &= part.Types
	}
	if s.Title == "" {
		s.Title = part.Title
	}
	s.Format, s.Base64 = cmp.Or(s.Format, part.Format), s.Base64 || part.Base64
	s.names = cmp.Or(s.names, part.names)
	if s.Enum == nil {
		s.Enum = part.Enum
	}
	if s.AnyOf == nil && s.OneOf == nil {
		s.AnyOf, s.OneOf = part.AnyOf, part.OneOf
	}
	if s.Items == nil && s.Prefix == nil {
		s.Items, s.Prefix = part.Items, part.Prefix
	}
	if s.Additional == nil {
		s.Additional = part.Additional
	}
	s.patterned = append(s.patterned, part.patterned...)
	s.adopt(part.Properties, true)
}

func (s *Schema) adopt(properties []Property, binding bool) {
	for _, property := range properties {
		own := s.declare(property.Name)
		own.Required = own.Required || binding && property.Required
		switch {
		case own.Schema == nil:
			own.Schema = property.Schema
		case !binding && property.Schema != nil:
			own.Schema = &Schema{AnyOf: []*Schema{own.Schema, property.Schema}}
		}
	}
}

// Parameters lists the members that an object may have, those of its
// alternatives included, and reports whether it is meant to take others too.
func (s *Schema) Parameters() (parameters []Property, open bool) {
	flat, all := s.Flatten(), newSchema()
	all.adopt(flat.Properties, true)
	for _, alternative := range slices.Concat(flat.AnyOf, flat.OneOf) {
		all.adopt(alternative.Flatten().Properties, false)
	}
	// Most schemas leave additionalProperties out without meaning to accept a misspelt name.
	if flat.Additional == nil && !flat.Patterned() {
		return all.Properties, s != nil && len(all.Properties) == 0
	}
	return all.Properties, !flat.Closed()
}

// Nullable reports whether the schema accepts null.
func (s *Schema) Nullable() bool { return s.Validate(rawjson.Value("null")) == nil }

// IntegerPattern is the pattern of the property names of a map whose keys are integers.
const IntegerPattern = `^-?[0-9]+$`

// IntegerKeys reports whether an object's keys are integers, written as strings.
func (s *Schema) IntegerKeys() bool {
	return s.names != nil && s.names.pattern != nil && s.names.pattern.String() == IntegerPattern
}

// Bounds lists a number's bounds, such as ">= 1". It leaves out those so wide that they only tell the size of an integer type.
func (s *Schema) Bounds() (bounds []string) {
	signs := [...]string{">= ", "> ", "<= ", "< "}
	all := [...]rawjson.Value{s.minimum, s.above, s.maximum, s.below}
	for i, bound := range all {
		if inclusive := i%2 == 0; inclusive && bytes.Equal(bound, all[i+1]) { // draft 4 gives an exclusive bound as both
			continue
		}
		if n, err := strconv.ParseFloat(string(bound), 64); err == nil && math.Abs(n) < math.MaxInt32 {
			bounds = append(bounds, signs[i]+clip(bound))
		}
	}
	return bounds
}
