package stub

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/internal/toolspec/schema"
)

// maxTypeBytes keeps one huge enum or union from flooding the prompt.
const maxTypeBytes = 2000

// typeWriter turns schemas into Python annotations, and collects the TypedDicts that they name.
type typeWriter struct {
	definitions []string
	index       map[string]int // into definitions, by name
	reserved    func(string) bool
	taken       map[string]bool
	byShape     map[string]string           // equal TypedDicts of different tools are written once
	unions      map[*schema.Schema][]string // done, or being worked out
	classes     map[*schema.Schema]string
	recursive   map[string]bool
	// forArguments is set while a parameter is described: a script may pass more kinds of value than it gets back.
	forArguments bool
}

func newTypeWriter(reserved func(string) bool) *typeWriter {
	return &typeWriter{
		index:     map[string]int{},
		reserved:  reserved,
		taken:     map[string]bool{"Annotated": true, "Any": true, "Decimal": true, "UUID": true, "Literal": true, "NotRequired": true, "TypedDict": true},
		byShape:   map[string]string{},
		unions:    map[*schema.Schema][]string{},
		classes:   map[*schema.Schema]string{},
		recursive: map[string]bool{},
	}
}

var anyType = []string{"Any"}

// annotation returns the type of a schema. hint names a TypedDict that has no title.
func (w *typeWriter) annotation(s *schema.Schema, hint string) string {
	return strings.Join(w.union(s, hint), " | ")
}

func (w *typeWriter) union(s *schema.Schema, hint string) []string {
	if s == nil {
		return anyType
	}
	if known, ok := w.unions[s]; ok {
		return known
	}
	flat := s.Flatten()
	// A cycle through a TypedDict ends at its name; any other ends here.
	if len(flat.Properties) == 0 {
		w.unions[s] = anyType
	}
	var members []string
	for _, member := range w.members(flat, s.Definition(), hint) {
		if !slices.Contains(members, member) {
			members = append(members, member)
		}
	}
	if i := slices.Index(members, "None"); i >= 0 {
		members = append(slices.Delete(members, i, i+1), "None")
	}
	if len(members) == 0 || slices.Contains(members, "Any") || len(strings.Join(members, "")) > maxTypeBytes {
		members = anyType
	}
	w.unions[s] = members
	return members
}

func (w *typeWriter) members(s, definition *schema.Schema, hint string) (members []string) {
	if literals := literalType(s.Enum); literals != nil {
		return literals
	}
	if len(s.Properties) == 0 {
		for _, alternative := range slices.Concat(s.AnyOf, s.OneOf) {
			members = append(members, w.union(alternative, hint)...)
		}
		if members != nil && !slices.Contains(members, "Any") {
			return members
		}
	}
	types := s.Types
	switch {
	case types|schema.Integer == schema.Every:
		return anyType
	case types == 0 && (s.Properties != nil || s.Additional != nil):
		types = schema.Object
	case types == 0 && (s.Items != nil || s.Prefix != nil):
		types = schema.Array
	}
	members = nil
	if types == 0 && s.Base64 {
		types = schema.String
	}
	for i, name := range []string{"str", "int", "float", "bool", "list", "dict", "None"} {
		switch types & (1 << i) {
		case 0:
		case schema.String:
			members = append(members, w.text(s)...)
		case schema.Integer, schema.Number:
			members = append(members, w.number(s, name))
		case schema.Array:
			members = append(members, w.list(s, hint))
		case schema.Object:
			members = append(members, w.dict(s, definition, hint))
		default:
			members = append(members, name)
		}
	}
	return members
}

// pythonTypes are the types that a script can pass for a string of a format.
var pythonTypes = map[string]string{
	"date-time": "datetime", "iso-date-time": "datetime", "date": "date", "time": "time", "iso-time": "time",
	"uuid": "UUID", "decimal": "Decimal",
}

func (w *typeWriter) text(s *schema.Schema) []string {
	const maxFormatBytes = 40
	switch {
	case s.Base64 && w.forArguments:
		return []string{"bytes"}
	case s.Base64:
		return []string{annotated("str", "base64")}
	case w.forArguments && pythonTypes[s.Format] != "":
		return []string{pythonTypes[s.Format], "str"}
	case s.Format != "" && len(s.Format) <= maxFormatBytes:
		return []string{annotated("str", s.Format)}
	}
	return []string{"str"}
}

func (w *typeWriter) number(s *schema.Schema, name string) string {
	if bounds := s.Bounds(); w.forArguments && bounds != nil {
		return annotated(name, strings.Join(bounds, ", "))
	}
	return name
}

func (w *typeWriter) key(s *schema.Schema) string {
	switch {
	case !s.IntegerKeys():
		return "str"
	case w.forArguments:
		return "int"
	}
	return annotated("str", "integer")
}

func annotated(name, note string) string { return "Annotated[" + name + ", " + quote(note) + "]" }

func literalType(values []rawjson.Value) (members []string) {
	var literals []string
	for _, value := range values {
		switch kind := value.Kind(); {
		case kind == rawjson.Null:
			members = []string{"None"}
		case kind == rawjson.String, kind == rawjson.Bool, value.IsIntLiteral():
			literals = append(literals, literal(value))
		default:
			return nil
		}
	}
	switch text := "Literal[" + strings.Join(literals, ", ") + "]"; {
	case len(text) > maxTypeBytes:
		return nil
	case literals != nil:
		return append(members, text)
	}
	return members
}

func (w *typeWriter) list(s *schema.Schema, hint string) string {
	items := s.Items
	if s.Prefix != nil {
		items = &schema.Schema{AnyOf: slices.Clone(s.Prefix)}
		if s.Items != nil && !s.Items.Never {
			items.AnyOf = append(items.AnyOf, s.Items)
		}
	}
	return "list[" + w.annotation(items, hint+"_item") + "]"
}

func (w *typeWriter) dict(s, definition *schema.Schema, hint string) string {
	if len(s.Properties) == 0 {
		return "dict[" + w.key(s) + ", " + w.annotation(s.Additional, hint+"_value") + "]"
	}
	if name, ok := w.classes[definition]; ok {
		w.recursive[name] = true
		return name
	}
	base := className(cmp.Or(definition.Title, s.Title, hint))
	name := base
	for n := 2; w.taken[name] || w.reserved(name); n++ {
		name = base + strconv.Itoa(n)
	}
	w.classes[definition], w.taken[name] = name, true
	fields, asClass := w.fields(s, base)
	if earlier, ok := w.byShape[base+fields]; ok && !w.recursive[name] {
		delete(w.taken, name)
		w.classes[definition] = earlier
		return earlier
	}
	w.byShape[base+fields], w.index[name] = name, len(w.definitions)
	if asClass {
		w.definitions = append(w.definitions, "class "+name+"(TypedDict):\n"+fields)
	} else {
		w.definitions = append(w.definitions, name+" = TypedDict("+quote(name)+", {\n"+fields+"})\n")
	}
	return name
}

// fields writes a TypedDict's body, in class syntax if every key is an identifier.
func (w *typeWriter) fields(s *schema.Schema, owner string) (body string, asClass bool) {
	asClass = !slices.ContainsFunc(s.Properties, func(p schema.Property) bool { return identifier(p.Name) != p.Name })
	var text strings.Builder
	for _, property := range s.Properties {
		annotation := w.annotation(property.Schema, owner+"_"+property.Name)
		if !property.Required {
			annotation = "NotRequired[" + annotation + "]"
		}
		if asClass {
			text.WriteString("    " + property.Name + ": " + annotation)
		} else {
			text.WriteString("    " + quote(property.Name) + ": " + annotation + ",")
		}
		if comment := describe(property.Schema); comment != "" {
			text.WriteString("  # " + comment)
		}
		text.WriteByte('\n')
	}
	return text.String(), asClass
}

func describe(s *schema.Schema) string {
	if s == nil {
		return ""
	}
	return oneLine(s.Description)
}
