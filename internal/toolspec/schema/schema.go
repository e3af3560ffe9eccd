// Package schema reads JSON Schemas, keeping the order of properties, and
// checks JSON text against them in place, in bounded time, with messages that
// a model can act on.
//
// It reads drafts 4 to 2020-12. It does not enforce format, unevaluatedItems,
// unevaluatedProperties, references that are not JSON pointers into the same
// document, or patterns that Go's regexp cannot compile or that are huge: there the tool
// remains the judge.
package schema

import (
	"math"
	"regexp"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// Types is a set of JSON Schema types. The empty set does not restrict.
type Types uint8

// The types, in the order in which messages and stubs list them.
const (
	String Types = 1 << iota
	Integer
	Number
	Boolean
	Array
	Object
	Null

	Every = Null<<1 - 1
)

var typeNames = [...]string{"string", "integer", "number", "boolean", "array", "object", "null"}

// Schema is one node of a schema document. A nil Schema accepts everything.
// References make the graph cyclic. It does not change after Parse.
type Schema struct {
	Title       string
	Description string
	Default     rawjson.Value
	Format      string
	Base64      bool // the string stands for bytes

	Never bool // the schema false
	Types Types
	Enum  []rawjson.Value // const is an enum of one
	Ref   *Schema

	AllOf, AnyOf, OneOf []*Schema

	Properties []Property
	Additional *Schema
	Prefix     []*Schema
	Items      *Schema

	index                                      map[string]int // into Properties
	patterned                                  []patternProperty
	dependents                                 map[string]*Schema // what each member implies
	enumDigests                                map[uint64]bool
	enumKinds                                  Types
	referred                                   bool // by a $ref, so that a check can come to it in several ways
	not, cond, then, otherwise, names, contain *Schema
	minimum, maximum, above, below, multiple   rawjson.Value
	length, itemCount, memberCount, matches    span
	pattern                                    *regexp.Regexp
	unique                                     bool
}

// Property is a named member of an object.
type Property struct {
	Name     string
	Schema   *Schema // nil if only required names it
	Required bool
}

type patternProperty struct {
	pattern *regexp.Regexp // nil if it does not compile
	schema  *Schema
}

type span struct{ least, most int }

var anyCount = span{0, math.MaxInt}

// Property returns the schema of an object's member.
func (s *Schema) Property(name []byte) *Schema {
	if i, ok := s.index[string(name)]; ok {
		return s.Properties[i].Schema
	}
	return s.Additional
}

// Closed reports whether an object may have no members but its Properties.
func (s *Schema) Closed() bool {
	return s.Additional != nil && s.Additional.Never && s.patterned == nil
}

// Patterned reports whether the schema describes members by a pattern of their names.
func (s *Schema) Patterned() bool { return s.patterned != nil }
