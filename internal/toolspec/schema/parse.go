package schema

import (
	"context"
	"fmt"
	"math"
	"net/url"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

const (
	// maxParseDepth bounds the stack. References lead the parser deeper than the text is nested.
	maxParseDepth = 20_000
	// A few bytes of a pattern can compile to thousands of instructions, so a document's patterns share an allowance.
	patternAllowance = 1 << 17
	maxPatternBytes  = 8 << 10
)

// Parse reads a schema document. Empty text is the nil Schema.
func Parse(text []byte) (*Schema, error) {
	if len(text) == 0 {
		return nil, nil
	}
	root, err := rawjson.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("not JSON: %w", err)
	}
	p := parser{root: root, nodes: map[*byte]*Schema{}, checker: newChecker(context.Background(), root), patternRoom: patternAllowance + len(root)}
	p.index = &p.checker.index
	s := p.node(root)
	if p.checker.stop != nil {
		p.fail("an enum is nested too deeply")
	}
	return s, p.err
}

type parser struct {
	root  rawjson.Value
	nodes map[*byte]*Schema // by position in the document, so that references share nodes
	err   error

	index       *rawjson.Index
	checker     *checker                           // for the digests of enums
	steps       map[*byte]map[string]rawjson.Value // the parts of the containers that references pass through
	depth       int
	patternRoom int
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
	if p.depth >= maxParseDepth {
		p.fail("its references are nested too deeply")
	}
	if p.err != nil {
		return s
	}
	parent := p.siblingsOf(text)
	p.depth++
	for key, value := range p.index.Members(text) {
		p.keyword(s, string(key.Text()), value, &parent)
	}
	p.depth--
	s.require(parent.required)
	if s.Types != 0 && string(parent.nullable) == "true" { // OpenAPI's spelling
		s.Types |= Null
	}
	if s.Enum != nil {
		s.enumDigests = make(map[uint64]bool, len(s.Enum))
	}
	for _, option := range s.Enum {
		s.enumDigests[p.checker.digest(option, firstSeed)] = true
		s.enumKinds |= typeOfKind[option.Kind()]
	}
	return s
}

// siblings are the keywords that others depend on, wherever they stand.
type siblings struct{ minimum, maximum, items, required, nullable rawjson.Value }

func (p *parser) siblingsOf(text rawjson.Value) (found siblings) {
	for key, value := range p.index.Members(text) {
		switch string(key.Text()) {
		case "minimum":
			found.minimum = value
		case "maximum":
			found.maximum = value
		case "items":
			found.items = value
		case "required":
			found.required = value
		case "nullable":
			found.nullable = value
		}
	}
	return found
}

func (p *parser) keyword(s *Schema, name string, value rawjson.Value, parent *siblings) {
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
		s.Enum = slices.Collect(p.index.Items(value))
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

func (p *parser) scalarKeyword(s *Schema, name string, value rawjson.Value, parent *siblings) {
	switch name {
	case "minimum":
		s.minimum = number(value)
	case "maximum":
		s.maximum = number(value)
	case "exclusiveMinimum":
		s.above = exclusive(value, parent.minimum)
	case "exclusiveMaximum":
		s.below = exclusive(value, parent.maximum)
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
		s.pattern = p.pattern(value)
	}
}

func (p *parser) arrayKeyword(s *Schema, name string, value rawjson.Value, parent *siblings) {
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
		if parent.items.Kind() == rawjson.Array {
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
		for key, member := range p.index.Members(value) {
			child := p.node(member)
			s.declare(string(key.Text())).Schema = child
		}
	case "patternProperties":
		for key, member := range p.index.Members(value) {
			pattern := p.pattern(key)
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
		for key, member := range p.index.Members(value) {
			implied := newSchema()
			if member.Kind() == rawjson.Array {
				implied.require(member)
			} else {
				implied = p.node(member)
			}
			s.addDependent(string(key.Text()), implied)
		}
	}
}

func (s *Schema) addDependent(on string, implied *Schema) {
	if s.dependents == nil {
		s.dependents = map[string]*Schema{}
	}
	if earlier := s.dependents[on]; earlier != nil {
		both := newSchema()
		both.AllOf, implied = []*Schema{earlier, implied}, both
	}
	s.dependents[on] = implied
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
	for item := range p.index.Items(value) {
		nodes = append(nodes, p.node(item))
	}
	return nodes
}

func (p *parser) types(value rawjson.Value) (set Types) {
	if value.Kind() == rawjson.Array {
		for item := range p.index.Items(value) {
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
		target = p.step(target, title)
		if target == nil {
			p.fail("$ref %q leads nowhere", ref)
			return nil
		}
	}
	s := p.node(target)
	s.referred = true
	if s.Title == "" {
		s.Title = title
	}
	return s
}

// step returns a container's part, by its key or its index.
func (p *parser) step(container rawjson.Value, name string) rawjson.Value {
	parts := p.steps[&container[0]]
	if parts == nil {
		parts = map[string]rawjson.Value{}
		for key, member := range p.index.Members(container) {
			parts[string(key.Text())] = member
		}
		for item := range p.index.Items(container) {
			parts[strconv.Itoa(len(parts))] = item
		}
		if p.steps == nil {
			p.steps = map[*byte]map[string]rawjson.Value{}
		}
		p.steps[&container[0]] = parts
	}
	return parts[name]
}

// pattern returns nil for one that does not compile, or for which there is no room.
func (p *parser) pattern(value rawjson.Value) *regexp.Regexp {
	text := string(value.Text())
	if len(text) > maxPatternBytes || p.patternRoom <= 0 {
		return nil
	}
	// Reading a Unicode class copies its table, even if the pattern then fails.
	p.patternRoom -= 256 * (strings.Count(text, `\p`) + strings.Count(text, `\P`))
	if p.patternRoom <= 0 {
		return nil
	}
	tree, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		return nil
	}
	p.patternRoom -= patternSize(tree)
	if p.patternRoom <= 0 {
		return nil
	}
	compiled, _ := regexp.Compile(text) // it has been read already
	return compiled
}

// patternSize is about how many instructions a pattern compiles to.
func patternSize(tree *syntax.Regexp) int {
	size := 1 + len(tree.Rune)/2
	if tree.Op == syntax.OpLiteral {
		size = len(tree.Rune)
	}
	for _, part := range tree.Sub {
		size += patternSize(part)
	}
	if tree.Op == syntax.OpRepeat {
		size *= max(tree.Min, tree.Max, 1)
	}
	return size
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
