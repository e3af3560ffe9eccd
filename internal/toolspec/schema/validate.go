package schema

import (
	"bytes"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// Violation says where a value breaks its schema, and how.
type Violation struct {
	Path    string // such as filter.tags[2]; empty for the value itself
	Problem string

	wanted Types // set if the value is simply of another type
}

func (v *Violation) Error() string {
	if v.Path == "" {
		return v.Problem
	}
	return strings.TrimPrefix(v.Path, ".") + ": " + v.Problem
}

func violation(format string, args ...any) *Violation {
	return &Violation{Problem: fmt.Sprintf(format, args...)}
}

func (v *Violation) under(step string) *Violation {
	v.Path, v.wanted = step+v.Path, 0
	return v
}

// Alternatives that refer to each other can take exponential time, so work is
// bounded: in bytes visited, as a multiple of the value's size.
const (
	baseWork    = 1 << 22
	workPerByte = 256
	maxDepth    = 1000
)

// Validate returns the first way in which value breaks the schema, or nil.
func (s *Schema) Validate(value rawjson.Value) *Violation {
	c := checker{work: baseWork + workPerByte*int64(len(value))}
	found := c.check(s, value)
	if c.work < 0 {
		return violation("too deeply nested to check against the schema")
	}
	return found
}

type checker struct {
	work  int64
	depth int
}

func (c *checker) spend(value rawjson.Value) bool {
	c.work -= int64(len(value)) + 16
	if c.depth > maxDepth {
		c.work = -1
	}
	return c.work >= 0
}

func (c *checker) check(s *Schema, value rawjson.Value) *Violation {
	if s == nil || !c.spend(value) {
		return nil
	}
	if s.Never {
		return violation("no value is allowed here")
	}
	if s.Types != 0 && !s.Types.admit(value) {
		return wrongType(s.Types, value)
	}
	if s.Enum != nil && !c.among(s.Enum, value) {
		return violation("must be one of %s, not %s", listed(s.Enum), clip(value))
	}
	c.depth++
	var found *Violation
	switch value.Kind() {
	case rawjson.Number:
		found = checkNumber(s, value)
	case rawjson.String:
		found = checkString(s, value)
	case rawjson.Array:
		found = c.checkArray(s, value)
	case rawjson.Object:
		found = c.checkObject(s, value)
	}
	if found == nil {
		found = c.checkCombined(s, value)
	}
	c.depth--
	return found
}

var typeOfKind = [...]Types{
	rawjson.Null: Null, rawjson.Bool: Boolean, rawjson.Number: Number,
	rawjson.String: String, rawjson.Array: Array, rawjson.Object: Object,
}

func (t Types) admit(value rawjson.Value) bool {
	kind := value.Kind()
	return t&typeOfKind[kind] != 0 ||
		t&Integer != 0 && kind == rawjson.Number && (value.IsIntLiteral() || value.Rat().IsInt())
}

func wrongType(wanted Types, value rawjson.Value) *Violation {
	found := violation("expected %s, got %s", strings.Join(wanted.names(), " or "), clip(value))
	found.wanted = wanted
	return found
}

func (c *checker) checkCombined(s *Schema, value rawjson.Value) *Violation {
	if found := c.check(s.Ref, value); found != nil {
		return found
	}
	for _, part := range s.AllOf {
		if found := c.check(part, value); found != nil {
			return found
		}
	}
	if found := c.checkAlternatives(s.AnyOf, value, false); found != nil {
		return found
	}
	if found := c.checkAlternatives(s.OneOf, value, true); found != nil {
		return found
	}
	if s.not != nil && c.check(s.not, value) == nil {
		return violation("%s is ruled out", clip(value))
	}
	if s.cond == nil {
		return nil
	}
	if c.check(s.cond, value) == nil {
		return c.check(s.then, value)
	}
	return c.check(s.otherwise, value)
}

// checkAlternatives reports the fault of the alternative that came closest, if one has the value's type.
func (c *checker) checkAlternatives(alternatives []*Schema, value rawjson.Value, exactlyOne bool) *Violation {
	var closest *Violation
	var wanted Types
	matched := 0
	for _, alternative := range alternatives {
		switch found := c.check(alternative, value); {
		case found == nil && !exactlyOne:
			return nil
		case found == nil:
			matched++
		case found.wanted != 0:
			wanted |= found.wanted
		case closest == nil || len(found.Path) > len(closest.Path):
			closest = found
		}
	}
	switch {
	case matched == 1 || len(alternatives) == 0:
		return nil
	case matched > 1:
		return violation("%s fits more than one of the alternatives", clip(value))
	case closest != nil:
		return closest
	}
	return wrongType(wanted, value)
}

func checkNumber(s *Schema, value rawjson.Value) *Violation {
	switch {
	case s.minimum != nil && compare(value, s.minimum) < 0:
		return violation("must be at least %s, not %s", s.minimum, clip(value))
	case s.maximum != nil && compare(value, s.maximum) > 0:
		return violation("must be at most %s, not %s", s.maximum, clip(value))
	case s.above != nil && compare(value, s.above) <= 0:
		return violation("must be greater than %s, not %s", s.above, clip(value))
	case s.below != nil && compare(value, s.below) >= 0:
		return violation("must be less than %s, not %s", s.below, clip(value))
	case s.multiple != nil && !new(big.Rat).Quo(value.Rat(), s.multiple.Rat()).IsInt():
		return violation("must be a multiple of %s, not %s", s.multiple, clip(value))
	}
	return nil
}

func compare(a, b rawjson.Value) int {
	x, _ := strconv.ParseFloat(string(a), 64)
	y, _ := strconv.ParseFloat(string(b), 64)
	switch {
	case x < y:
		return -1
	case x > y:
		return 1
	}
	return a.Rat().Cmp(b.Rat())
}

func checkString(s *Schema, value rawjson.Value) *Violation {
	if s.pattern != nil && !s.pattern.Match(value.Text()) {
		return violation("%s does not match the pattern %s", clip(value), s.pattern)
	}
	if s.length == anyCount {
		return nil
	}
	return s.length.check(utf8.RuneCount(value.Text()), "characters")
}

func (s span) check(count int, unit string) *Violation {
	switch {
	case count < s.least:
		return violation("has %d %s; the minimum is %d", count, unit, s.least)
	case count > s.most:
		return violation("has %d %s; the maximum is %d", count, unit, s.most)
	}
	return nil
}

func (c *checker) checkArray(s *Schema, value rawjson.Value) *Violation {
	count, matches := 0, 0
	seen := map[string]bool{}
	for item := range value.Items() {
		wanted := s.Items
		if count < len(s.Prefix) {
			wanted = s.Prefix[count]
		}
		if found := c.check(wanted, item); found != nil {
			return found.under("[" + strconv.Itoa(count) + "]")
		}
		if s.contain != nil && c.check(s.contain, item) == nil {
			matches++
		}
		if s.unique {
			key := c.canonical(item)
			if seen[key] {
				return violation("holds %s twice", clip(item))
			}
			seen[key] = true
		}
		count++
	}
	if found := s.itemCount.check(count, "items"); found != nil || s.contain == nil {
		return found
	}
	return s.matches.check(matches, "items of the required kind")
}

func (c *checker) checkObject(s *Schema, value rawjson.Value) *Violation {
	present := make([]bool, len(s.Properties))
	count := 0
	for key, member := range value.Members() {
		count++
		name := key.Text()
		i, known := s.index[string(name)]
		var declared *Schema
		if known {
			present[i], declared = true, s.Properties[i].Schema
		}
		if !known && s.Closed() {
			return violation("unexpected field %s", clip(key))
		}
		if found := c.checkMember(s, declared, key, member); found != nil {
			return found.under("." + clip(name))
		}
	}
	for i, property := range s.Properties {
		if property.Required && !present[i] {
			return violation("missing required field %q", property.Name)
		}
	}
	for _, dependent := range s.dependents {
		if value.Get(dependent.on) == nil {
			continue
		}
		if found := c.check(dependent.schema, value); found != nil {
			return found
		}
	}
	return s.memberCount.check(count, "fields")
}

func (c *checker) checkMember(s, declared *Schema, key, member rawjson.Value) *Violation {
	if found := c.check(s.names, key); found != nil {
		return found
	}
	described := declared != nil
	for _, patterned := range s.patterned {
		if patterned.pattern == nil {
			described = true
		} else if patterned.pattern.Match(key.Text()) {
			described = true
			if found := c.check(patterned.schema, member); found != nil {
				return found
			}
		}
	}
	if !described {
		return c.check(s.Additional, member)
	}
	return c.check(declared, member)
}

func (c *checker) among(options []rawjson.Value, value rawjson.Value) bool {
	if slices.ContainsFunc(options, func(option rawjson.Value) bool { return bytes.Equal(option, value) }) {
		return true
	}
	key := c.canonical(value)
	return slices.ContainsFunc(options, func(option rawjson.Value) bool { return c.canonical(option) == key })
}

// canonical returns a text that equal values share, however they are written.
func (c *checker) canonical(value rawjson.Value) string {
	if !c.spend(value) {
		return ""
	}
	var parts []string
	switch value.Kind() {
	case rawjson.Number:
		return value.Rat().RatString()
	case rawjson.String:
		return strconv.Quote(string(value.Text()))
	case rawjson.Array:
		for item := range value.Items() {
			parts = append(parts, c.canonical(item))
		}
	case rawjson.Object:
		for key, member := range value.Members() {
			parts = append(parts, c.canonical(key)+":"+c.canonical(member))
		}
		slices.Sort(parts)
	}
	return string(value[:1]) + strings.Join(parts, ",") + string(value[len(value)-1:])
}

func listed(values []rawjson.Value) string {
	const most = 20
	var names []string
	for _, value := range values[:min(len(values), most)] {
		names = append(names, clip(value))
	}
	if len(values) > most {
		names = append(names, "...")
	}
	return strings.Join(names, ", ")
}

func clip(text []byte) string {
	const most = 60
	if len(text) <= most {
		return string(text)
	}
	return strings.ToValidUTF8(string(text[:most]), "") + "..."
}
