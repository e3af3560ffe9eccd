// Package schema reads JSON Schemas, keeping the order of properties, and
// checks JSON text against them in place, in bounded time, with messages that
// a model can act on.
//
// It reads drafts 4 to 2020-12. It does not enforce format, unevaluatedItems,
// unevaluatedProperties, references that are not JSON pointers into the same
// document, or patterns that Go's regexp cannot compile: there the tool
// remains the judge.
package schema

import (
	"fmt"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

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
	dependents                                 []dependent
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

type dependent struct {
	on     string
	schema *Schema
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

// Parse reads a schema document. Empty text is the nil Schema.
func Parse(text []byte) (*Schema, error) {
	if len(text) == 0 {
		return nil, nil
	}
	root, err := rawjson.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("not JSON: %w", err)
	}
	p := parser{root: root, nodes: map[*byte]*Schema{}}
	return p.node(root), p.err
}

type parser struct {
	root  rawjson.Value
	nodes map[*byte]*Schema // by position in the document, so that references share nodes
	err   error
}

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
}

func newSchema() *Schema {
	return &Schema{length: anyCount, itemCount: anyCount, memberCount: anyCount, matches: span{1, math.MaxInt}}
}

func (p *parser) node(text rawjson.Value) *Schema {
	if known := p.nodes[&text[0]]; known != nil {
		return known
	}
	s := newSchema()
	p.nodes[&text[0]] = s
	if kind := text.Kind(); kind != rawjson.Object && kind != rawjson.Bool {
		p.fail("a schema must be an object or a boolean, not %.40s", text)
	}
	s.Never = string(text) == "false"
	for key, value := range text.Members() {
		p.keyword(s, string(key.Text()), value, text)
	}
	s.require(text.Get("required"))
	if s.Types != 0 && string(text.Get("nullable")) == "true" { // OpenAPI's spelling
		s.Types |= Null
	}
	return s
}

func (p *parser) keyword(s *Schema, name string, value, parent rawjson.Value) {
	switch name {
	case "title":
		s.Title = string(value.Text())
	case "description":
		s.Description = string(value.Text())
	case "default":
		s.Default = value
	case "type":
		s.Types = p.types(value)
	case "enum":
		s.Enum = slices.Collect(value.Items())
		s.Never = s.Enum == nil
	case "const":
		s.Enum = []rawjson.Value{value}
	case "$ref":
		s.Ref = p.reference(string(value.Text()))
	case "allOf":
		s.AllOf = p.list(value)
	case "anyOf":
		s.AnyOf = p.list(value)
	case "oneOf":
		s.OneOf = p.list(value)
	case "not":
		s.not = p.node(value)
	case "if":
		s.cond = p.node(value)
	case "then":
		s.then = p.node(value)
	case "else":
		s.otherwise = p.node(value)
	default:
		p.scalarKeyword(s, name, value, parent)
		p.arrayKeyword(s, name, value, parent)
		p.objectKeyword(s, name, value)
	}
}

func (p *parser) scalarKeyword(s *Schema, name string, value, parent rawjson.Value) {
	switch name {
	case "minimum":
		s.minimum = number(value)
	case "maximum":
		s.maximum = number(value)
	case "exclusiveMinimum":
		s.above = exclusive(value, parent.Get("minimum"))
	case "exclusiveMaximum":
		s.below = exclusive(value, parent.Get("maximum"))
	case "multipleOf":
		if number(value) != nil && value.Rat().Sign() > 0 {
			s.multiple = value
		}
	case "format":
		s.Format = string(value.Text())
		s.Base64 = s.Base64 || s.Format == "byte" // OpenAPI's spelling
	case "contentEncoding":
		s.Base64 = s.Base64 || string(value.Text()) == "base64"
	case "minLength":
		setCount(&s.length.least, value)
	case "maxLength":
		setCount(&s.length.most, value)
	case "pattern":
		s.pattern, _ = regexp.Compile(string(value.Text()))
	}
}

func (p *parser) arrayKeyword(s *Schema, name string, value, parent rawjson.Value) {
	switch name {
	case "prefixItems":
		s.Prefix = p.list(value)
	case "items":
		if value.Kind() == rawjson.Array {
			s.Prefix = p.list(value)
		} else {
			s.Items = p.node(value)
		}
	case "additionalItems":
		if parent.Get("items").Kind() == rawjson.Array {
			s.Items = p.node(value)
		}
	case "minItems":
		setCount(&s.itemCount.least, value)
	case "maxItems":
		setCount(&s.itemCount.most, value)
	case "uniqueItems":
		s.unique = string(value) == "true"
	case "contains":
		s.contain = p.node(value)
	case "minContains":
		setCount(&s.matches.least, value)
	case "maxContains":
		setCount(&s.matches.most, value)
	}
}

func (p *parser) objectKeyword(s *Schema, name string, value rawjson.Value) {
	switch name {
	case "properties":
		for key, member := range value.Members() {
			child := p.node(member)
			s.declare(string(key.Text())).Schema = child
		}
	case "patternProperties":
		for key, member := range value.Members() {
			pattern, _ := regexp.Compile(string(key.Text()))
			s.patterned = append(s.patterned, patternProperty{pattern, p.node(member)})
		}
	case "additionalProperties":
		s.Additional = p.node(value)
	case "propertyNames":
		s.names = p.node(value)
	case "minProperties":
		setCount(&s.memberCount.least, value)
	case "maxProperties":
		setCount(&s.memberCount.most, value)
	case "dependencies", "dependentRequired", "dependentSchemas":
		for key, member := range value.Members() {
			implied := newSchema()
			if member.Kind() == rawjson.Array {
				implied.require(member)
			} else {
				implied = p.node(member)
			}
			s.dependents = append(s.dependents, dependent{string(key.Text()), implied})
		}
	}
}

func (s *Schema) declare(name string) *Property {
	i, ok := s.index[name]
	if !ok {
		if s.index == nil {
			s.index = map[string]int{}
		}
		i, s.index[name] = len(s.Properties), len(s.Properties)
		s.Properties = append(s.Properties, Property{Name: name})
	}
	return &s.Properties[i]
}

func (s *Schema) require(names rawjson.Value) {
	for name := range names.Items() {
		s.declare(string(name.Text())).Required = true
	}
}

func (p *parser) list(value rawjson.Value) (nodes []*Schema) {
	for item := range value.Items() {
		nodes = append(nodes, p.node(item))
	}
	return nodes
}

func (p *parser) types(value rawjson.Value) (set Types) {
	if value.Kind() == rawjson.Array {
		for item := range value.Items() {
			set |= p.types(item)
		}
		return set
	}
	i := slices.Index(typeNames[:], string(value.Text()))
	if i < 0 {
		p.fail("unknown type %.40s; the types are %s", value, strings.Join(typeNames[:], ", "))
		return 0
	}
	return 1 << i
}

// reference follows a JSON pointer. What it leads to is titled with the pointer's last step.
func (p *parser) reference(ref string) *Schema {
	if ref != "#" && !strings.HasPrefix(ref, "#/") {
		return nil
	}
	if unescaped, err := url.PathUnescape(ref); err == nil {
		ref = unescaped
	}
	target, title := p.root, ""
	for _, step := range strings.Split(ref, "/")[1:] {
		title = strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")
		items := slices.Collect(target.Items())
		if i, err := strconv.Atoi(title); err == nil && 0 <= i && i < len(items) {
			target = items[i]
		} else if target = target.Get(title); target == nil {
			p.fail("$ref %q leads nowhere", ref)
			return nil
		}
	}
	s := p.node(target)
	if s.Title == "" {
		s.Title = title
	}
	return s
}

func number(value rawjson.Value) rawjson.Value {
	if value.Kind() != rawjson.Number {
		return nil
	}
	return value
}

// exclusive reads an exclusive bound, which draft 4 gives as a flag on the inclusive one.
func exclusive(value, inclusive rawjson.Value) rawjson.Value {
	if string(value) == "true" {
		return number(inclusive)
	}
	return number(value)
}

func setCount(count *int, value rawjson.Value) {
	if n, err := strconv.ParseFloat(string(value), 64); err == nil && n < math.MaxInt32 {
		*count = int(n)
	}
}
