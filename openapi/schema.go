package openapi

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// direction is the way that a value travels. It decides which properties the value has.
type direction bool

const (
	sent     direction = true
	received direction = false
)

const (
	// Each tool's schema carries the definitions that it uses, and in some documents nearly all lead to all
	// the others. So the nearest are taken until these sizes are reached, and the rest describe any value.
	maxSentBytes     = 64 << 10
	maxReceivedBytes = 16 << 10
	maxSchemaDepth   = 64
)

// converter makes plain JSON Schemas of a document's. What it leaves out only makes a schema accept more.
type converter struct {
	*document
	definitions map[definitionKey]*definition
	names       map[direction]map[string]bool
	parts       map[*byte][]node // what partsOf has found
}

type definitionKey struct {
	at *byte
	direction
}

// definition is a schema that a $ref leads to. It is converted once, when a tool first has room for it.
type definition struct {
	name   string
	source node
	text   []byte
	*conversion
}

// conversion gathers what one schema refers to, and the first reference that cannot be followed.
type conversion struct {
	*converter
	direction direction
	uses      []*definition
	err       error
}

func newConverter(d *document) *converter {
	return &converter{d, map[definitionKey]*definition{}, map[direction]map[string]bool{sent: {}, received: {}}, map[*byte][]node{}}
}

func (c *converter) start(d direction) *conversion { return &conversion{converter: c, direction: d} }

// finish closes a tool's schema, adding the definitions that it uses, nearest first.
func (c *conversion) finish(root object) ([]byte, error) {
	room := maxReceivedBytes
	if c.direction == sent {
		room = maxSentBytes
	}
	var definitions object
	seen := map[*definition]bool{}
	for queue := c.uses; len(queue) > 0; queue = queue[1:] {
		d := queue[0]
		if seen[d] {
			continue
		}
		seen[d] = true
		if len(definitions) >= room {
			definitions.add(d.name, []byte("{}"))
			continue
		}
		if d.conversion == nil {
			d.conversion = c.start(c.direction)
			d.text = d.convert(d.source, nil, 0)
		}
		definitions.add(d.name, d.text)
		queue, c.err = append(queue, d.uses...), cmp.Or(c.err, d.err)
	}
	if definitions != nil {
		root.add("$defs", definitions.close())
	}
	return root.close(), c.err
}

func (c *conversion) reference(ref node) []byte {
	target, err := c.target(ref)
	if err != nil {
		c.err = cmp.Or(c.err, err)
		return []byte(`"#"`)
	}
	key := definitionKey{&target.value[0], c.direction}
	d := c.definitions[key]
	if d == nil {
		written := ref.text()
		last := written[strings.LastIndexAny(written, "/#")+1:]
		for _, extension := range []string{".json", ".yaml", ".yml"} {
			last = strings.TrimSuffix(last, extension)
		}
		d = &definition{name: unique(cmp.Or(words(last), "Value"), c.names[c.direction]), source: target}
		c.definitions[key] = d
	}
	c.uses = append(c.uses, d)
	return []byte(`"#/$defs/` + escape(d.name, "") + `"`)
}

// unique takes name, or else the first of name_2, name_3 and so on that is free.
func unique(name string, taken map[string]bool) string {
	free := name
	for n := 2; taken[free]; n++ {
		free = name + "_" + strconv.Itoa(n)
	}
	taken[free] = true
	return free
}

// partsOf returns a schema and those that it includes by $ref and allOf.
func (c *converter) partsOf(schema node) []node {
	const maxParts = 200
	if !schema.isObject() {
		return nil
	}
	parts := c.parts[&schema.value[0]]
	if parts != nil {
		return parts
	}
	parts = []node{schema}
	for i := 0; i < len(parts) && i < maxParts; i++ {
		included := parts[i].get("allOf").items()
		if ref := parts[i].get("$ref"); ref.exists() {
			target, _ := c.target(ref) // converting the schema reports it
			included = append(included, target)
		}
		for _, part := range included {
			if part.isObject() && len(parts) < maxParts && !slices.ContainsFunc(parts, func(n node) bool { return &n.value[0] == &part.value[0] }) {
				parts = append(parts, part)
			}
		}
	}
	c.parts[&schema.value[0]] = parts
	return parts
}

// keyword returns a keyword of a schema, or of the nearest that it includes.
func (c *converter) keyword(schema node, name string) node {
	for _, part := range c.partsOf(schema) {
		if value := part.get(name); value.exists() {
			return value
		}
	}
	return node{}
}

// absent names the properties of a schema that do not travel in this direction.
func (c *conversion) absent(schema node) (names []string) {
	mark := "writeOnly"
	if c.direction == sent {
		mark = "readOnly"
	}
	for _, part := range c.partsOf(schema) {
		for name, property := range part.get("properties").members() {
			if c.keyword(property, mark).isTrue() {
				names = append(names, name)
			}
		}
	}
	return names
}

// convert writes a schema. absent comes from the schema that this one is a part of.
func (c *conversion) convert(schema node, absent []string, depth int) []byte {
	if schema.value.Kind() == rawjson.Bool {
		return schema.value
	}
	if !schema.isObject() || depth > maxSchemaDepth {
		return []byte("{}")
	}
	var nullable, refers, combines, hasProperties bool
	for key, value := range schema.members() {
		switch key {
		case "nullable":
			nullable = value.isTrue()
		case "$ref":
			refers = true
		case "allOf", "anyOf", "oneOf":
			combines = true
		case "properties", "required":
			hasProperties = true
		}
	}
	if combines || hasProperties {
		absent = slices.Concat(absent, c.absent(schema))
	}
	// Null must get past the other schemas too, so there it becomes an alternative to the whole.
	wrap := nullable && (refers || combines)
	var notes, rules object
	for key, value := range schema.members() {
		switch {
		case key == "description" && value.value.Kind() == rawjson.String:
			notes.add(key, value.value)
		case key == "default" && c.direction == sent:
			notes.add(key, asType(value, schema.get("type").text()))
		case key == "$ref":
			rules.add(key, c.reference(value))
		case refers && c.is30: // there a reference has no siblings
		default:
			if key, text := c.convertKeyword(schema, key, value, nullable && !wrap, absent, depth+1); text != nil {
				rules.add(key, text)
			}
		}
	}
	switch {
	case wrap:
		notes.add("anyOf", array(rules.close(), []byte(`{"type":"null"}`)))
	case notes == nil:
		notes = rules
	case rules != nil:
		notes = append(append(notes, ','), rules[1:]...)
	}
	return notes.close()
}

// convertKeyword returns no text for a keyword that is dropped, as one of the wrong type is.
func (c *conversion) convertKeyword(schema node, key string, value node, nullable bool, absent []string, depth int) (string, []byte) {
	kind := value.value.Kind()
	only := func(want rawjson.Kind) (string, []byte) {
		if kind != want {
			return key, nil
		}
		return key, value.value
	}
	switch key {
	case "title", "format", "contentEncoding":
		return only(rawjson.String)
	case "type":
		return key, convertType(value, nullable)
	case "enum":
		return key, convertEnum(value.items(), schema, nullable)
	case "const":
		return "enum", convertEnum([]node{value}, schema, nullable)
	case "items", "additionalProperties":
		return key, c.convert(value, nil, depth)
	case "properties", "patternProperties":
		var properties object
		for name, property := range value.members() {
			if key != "properties" || !slices.Contains(absent, name) {
				properties.add(name, c.convert(property, nil, depth))
			}
		}
		return key, properties.close()
	case "required":
		var names [][]byte
		for _, name := range value.items() {
			if !slices.Contains(absent, name.text()) {
				names = append(names, rawjson.Quote(name.text()))
			}
		}
		return key, nonEmpty(names)
	case "allOf", "anyOf", "oneOf", "prefixItems":
		if key == "prefixItems" {
			absent = nil
		}
		var parts [][]byte
		for _, part := range value.items() {
			parts = append(parts, c.convert(part, absent, depth))
		}
		if key == "oneOf" { // the alternatives often overlap, and a discriminator tells them apart
			if schema.get("anyOf").exists() {
				return key, nil
			}
			key = "anyOf"
		}
		return key, nonEmpty(parts)
	}
	if c.direction == received { // results are not checked
		return key, nil
	}
	switch key {
	case "minimum", "maximum":
		if exclusive := "exclusiveM" + key[1:]; schema.get(exclusive).isTrue() { // 3.0's spelling
			key = exclusive
		}
		return key, value.asNumber()
	case "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		return key, value.asNumber()
	case "pattern":
		return only(rawjson.String)
	case "uniqueItems":
		return only(rawjson.Bool)
	}
	return key, nil
}

func nonEmpty(items [][]byte) []byte {
	if items == nil {
		return nil
	}
	return array(items...)
}

func convertType(value node, nullable bool) []byte {
	written := value.items()
	if written == nil {
		written = []node{value}
	}
	var types [][]byte
	for _, name := range written {
		switch name.text() {
		case "string", "integer", "number", "boolean", "array", "object":
			types = append(types, name.value)
		case "null", "": // YAML reads the bare word as no value
			nullable = true
		default:
			return nil
		}
	}
	if nullable {
		types = append(types, []byte(`"null"`))
	}
	if len(types) == 1 {
		return types[0]
	}
	return array(types...)
}

func convertEnum(options []node, schema node, nullable bool) []byte {
	var values [][]byte
	typeName := schema.get("type").text()
	for _, option := range options {
		values, nullable = append(values, asType(option, typeName)), nullable && option.exists()
	}
	if nullable && values != nil {
		values = append(values, []byte("null"))
	}
	return nonEmpty(values)
}

// asType mends a value whose quotes are missing or too many for its schema's type. As written, no argument could match it.
func asType(value node, typeName string) []byte {
	switch kind := value.value.Kind(); {
	case typeName == "string" && (kind == rawjson.Number || kind == rawjson.Bool):
		return rawjson.Quote(value.text())
	case (typeName == "integer" || typeName == "number") && value.asNumber() != nil:
		return value.asNumber()
	case typeName == "boolean" && (value.text() == "true" || value.text() == "false"):
		return []byte(value.text())
	}
	return value.value
}

// described gives a schema the description of the place that uses it.
func described(schema []byte, description string) []byte {
	if description == "" || schema[0] != '{' {
		return schema
	}
	var out object
	out.add("description", rawjson.Quote(description))
	for key, value := range rawjson.Value(schema).Members() {
		if !key.Is("description") {
			out.add(string(key.Text()), value)
		}
	}
	return out.close()
}
