package wire

import (
	"bytes"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

var (
	// notAtTheTop are the keywords that OpenAI or Anthropic refuse at the top of a tool's schema.
	notAtTheTop = []string{"oneOf", "anyOf", "allOf", "enum", "const", "not", "$ref"}
	typeNames   = []string{"string", "integer", "number", "boolean", "array", "object", "null"}
	anything    = rawjson.Value("{}")
)

// adapter rewrites one schema into a form that providers take. The result
// may accept more than the original, against which every call is still checked.
type adapter struct {
	root    rawjson.Value
	aliases *aliases
	merged  map[string]bool // the references that shapeOf has followed
	moved   []string        // the references whose targets get a place in $defs
}

func adapt(root rawjson.Value, names *aliases) rawjson.Value {
	a := &adapter{root: root, aliases: names, merged: map[string]bool{}}
	top := objectOf(a.schema(a.flatten()))
	definitions := objectOf(top.get("$defs"))
	for i := 0; i < len(a.moved); i++ { // a target may refer to further ones
		definitions.set(movedName(i), a.schema(a.resolve(a.moved[i])))
	}
	if len(a.moved) > 0 {
		top.set("$defs", definitions.encode())
	}
	if legend := names.legend(); legend != "" {
		describe(&top, legend)
	}
	return top.encode()
}

func describe(schema *object, text string) {
	schema.set("description", rawjson.Quote(strings.TrimSpace(string(schema.get("description").Text())+"\n"+text)))
}

// flatten lists the properties of the top's alternatives as its own, and tells the model of the rule in words.
func (a *adapter) flatten() rawjson.Value {
	top := objectOf(a.root)
	var rule object
	for _, keyword := range notAtTheTop {
		if value := top.get(keyword); value != nil {
			rule.set(keyword, value)
			top.remove(keyword)
		}
	}
	if rule == nil {
		return a.root
	}
	whole := a.shapeOf(a.root)
	top.set("properties", whole.properties.encode())
	if len(whole.required) > 0 {
		var names []rawjson.Value
		for _, name := range whole.required {
			names = append(names, rawjson.Quote(name))
		}
		top.set("required", array(names))
	}
	describe(&top, "The arguments must also fit this schema: "+string(rule.encode()))
	return top.encode()
}

// shape is the properties that an object may have, and those that it must.
type shape struct {
	properties object
	required   []string
}

func (a *adapter) shapeOf(schema rawjson.Value) shape {
	whole := shape{properties: objectOf(schema.Get("properties"))}
	for name := range schema.Get("required").Items() {
		whole.required = append(whole.required, string(name.Text()))
	}
	if reference := string(schema.Get("$ref").Text()); reference != "" && !a.merged[reference] {
		a.merged[reference] = true
		whole.and(a.shapeOf(a.resolve(reference)))
	}
	for part := range schema.Get("allOf").Items() {
		whole.and(a.shapeOf(part))
	}
	whole.and(a.either(schema.Get("oneOf")))
	whole.and(a.either(schema.Get("anyOf")))
	return whole
}

// and adds a further demand. Of two descriptions of a property it keeps the first.
func (s *shape) and(other shape) {
	for _, property := range other.properties {
		if s.properties.get(property.key) == nil {
			s.properties = append(s.properties, property)
		}
	}
	for _, name := range other.required {
		if !slices.Contains(s.required, name) {
			s.required = append(s.required, name)
		}
	}
}

// either takes what any of the alternatives takes.
func (a *adapter) either(alternatives rawjson.Value) (union shape) {
	forms := map[string][]rawjson.Value{}
	for i, alternative := range slices.Collect(alternatives.Items()) {
		one := a.shapeOf(alternative)
		if i == 0 {
			union.required = one.required
		}
		union.required = slices.DeleteFunc(slices.Clone(union.required), func(name string) bool { return !slices.Contains(one.required, name) })
		for _, p := range one.properties {
			if !slices.ContainsFunc(forms[p.key], func(form rawjson.Value) bool { return bytes.Equal(form, p.value) }) {
				forms[p.key] = append(forms[p.key], p.value)
			}
			if len(forms[p.key]) > 1 {
				p.value = object{{"anyOf", array(forms[p.key])}}.encode()
			}
			union.properties.set(p.key, p.value)
		}
	}
	return union
}

// schema adapts a schema and those within it.
func (a *adapter) schema(value rawjson.Value) rawjson.Value {
	if value.Kind() != rawjson.Object { // Ollama cannot read true and false as schemas
		return anything
	}
	var out object
	for _, m := range objectOf(value) {
		if m.key == "items" && m.value.Kind() == rawjson.Array { // a tuple, before draft 2020-12
			m.key = "prefixItems"
		}
		if adapted := a.keyword(m.key, m.value); adapted != nil {
			out.set(m.key, adapted)
		}
	}
	for exclusive, bound := range map[string]string{"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"} {
		if i := slices.IndexFunc(out, func(m member) bool { return m.key == bound }); i >= 0 && string(value.Get(exclusive)) == "true" { // draft 4
			out[i].key = exclusive
		}
	}
	if bytes.Contains(out.get("type"), []byte(`"array"`)) && out.get("items") == nil { // OpenAI insists
		out.set("items", anything)
	}
	return out.encode()
}

// keyword returns a keyword's value as draft 2020-12 has it, or nil to leave it out.
func (a *adapter) keyword(key string, value rawjson.Value) rawjson.Value {
	if value.Kind() == rawjson.Null && key != "default" && key != "const" {
		return nil
	}
	switch key {
	case "properties", "patternProperties", "$defs", "definitions":
		members := objectOf(value)
		for i, m := range members {
			if key == "properties" {
				members[i].key = a.aliases.of(m.key)
			}
			members[i].value = a.schema(m.value)
		}
		return members.encode()
	case "oneOf", "anyOf", "allOf", "prefixItems":
		return mapItems(value, a.schema)
	case "items", "additionalProperties", "contains", "not", "if", "then", "else":
		if value.Kind() == rawjson.Object {
			return a.schema(value)
		}
	case "required":
		if value.Kind() != rawjson.Array { // draft 3
			return nil
		}
		return mapItems(value, func(name rawjson.Value) rawjson.Value { return rawjson.Quote(a.aliases.of(string(name.Text()))) })
	case "exclusiveMinimum", "exclusiveMaximum":
		if value.Kind() != rawjson.Number {
			return nil
		}
	case "type":
		if value.Kind() != rawjson.Array && !slices.ContainsFunc(typeNames, value.Is) {
			return nil
		}
	case "$ref":
		return a.reference(string(value.Text()))
	}
	return value
}

// reference keeps a reference working whose target is flattened or renamed.
func (a *adapter) reference(reference string) rawjson.Value {
	if a.resolve(reference) == nil {
		return nil
	}
	path := pointer(reference)
	if len(path) == 0 || len(path) == 2 && (path[0] == "$defs" || path[0] == "definitions") {
		return rawjson.Quote(reference)
	}
	if !slices.Contains(a.moved, reference) {
		a.moved = append(a.moved, reference)
	}
	return rawjson.Quote("#/$defs/" + movedName(slices.Index(a.moved, reference)))
}

func movedName(i int) string { return fmt.Sprint("shared.", i+1) }

// resolve returns what a reference into the same document names, or nil.
func (a *adapter) resolve(reference string) rawjson.Value {
	if reference != "#" && !strings.HasPrefix(reference, "#/") {
		return nil
	}
	value := a.root
	for _, key := range pointer(reference) {
		items := slices.Collect(value.Items())
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(items) {
			value = items[i]
		} else {
			value = value.Get(key)
		}
	}
	return value
}

func pointer(reference string) []string {
	if unescaped, err := url.PathUnescape(reference); err == nil {
		reference = unescaped
	}
	path := strings.Split(reference, "/")[1:]
	for i, key := range path {
		path[i] = strings.NewReplacer("~1", "/", "~0", "~").Replace(key)
	}
	return path
}

// plain keeps only the names and simple types of an adapted schema's properties, and gives the rest in words.
func plain(adapted rawjson.Value) rawjson.Value {
	properties := objectOf(adapted.Get("properties"))
	for i, p := range properties {
		properties[i].value = anything
		if kind := p.value.Get("type"); kind.Kind() == rawjson.String && !kind.Is("array") {
			properties[i].value = object{{"type", kind}}.encode()
		}
	}
	top := object{{"type", rawjson.Quote("object")}, {"properties", properties.encode()}}
	describe(&top, "The arguments must fit this schema: "+string(adapted))
	return top.encode()
}
