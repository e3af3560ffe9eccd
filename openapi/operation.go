package openapi

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/tool"
)

// operation is one method of one path, as the document has it.
type operation struct {
	document           *document
	name, method, path string
	node, pathItem     node
}

func (o *operation) String() string { return fmt.Sprintf("%s %.200s", o.method, o.path) }

var methods = []string{"get", "head", "post", "put", "patch", "delete", "options", "trace"}

// operations lists and names the document's operations.
func (d *document) operations() (operations []*operation, warnings []string) {
	for path, written := range d.root.get("paths").members() {
		if strings.HasPrefix(path, "x-") {
			continue
		}
		item, err := d.resolve(written)
		if err != nil {
			warnings = append(warnings, fmt.Sprintf("%.200s is left out: %v", path, err))
		}
		for key, member := range item.members() {
			if !slices.Contains(methods, key) || !member.isObject() {
				continue
			}
			o := &operation{document: d, method: strings.ToUpper(key), path: path, pathItem: item}
			if o.node, err = d.resolve(member); err != nil {
				warnings = append(warnings, fmt.Sprintf("%s is left out: %v", o, err))
			} else {
				operations = append(operations, o)
			}
		}
	}
	// An id keeps its name whatever is made up for the others.
	taken := map[string]bool{}
	for _, o := range operations {
		if id := words(o.node.get("operationId").text()); id != "" && !taken[id] {
			o.name = unique(id, taken)
		}
	}
	for _, o := range operations {
		if o.name == "" {
			o.name = unique(words(strings.ToLower(o.method)+" "+strings.ReplaceAll(o.path, "{", " by ")), taken)
		}
	}
	return operations, warnings
}

// words joins a text's words with underscores. A slash must not stay in a tool's name, since in a rule it ends a source's.
func words(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "_")
}

// servers returns the list of servers that is nearest to the operation.
func (o *operation) servers() node {
	for _, owner := range []node{o.node, o.pathItem} {
		if servers := owner.get("servers"); servers.items() != nil {
			return servers
		}
	}
	return o.document.root.get("servers")
}

// tool makes the operation's tool. untyped says why it has no output schema, if a fault is the cause.
func (o *operation) tool(client *client, schemas *converter) (t *tool.Tool, untyped, err error) {
	e := &endpoint{client: client, method: o.method, base: client.base}
	if e.base == nil {
		if e.base, err = o.document.server(o.servers()); err != nil {
			return nil, nil, err
		}
		if _, own := slices.BinarySearch(o.document.servers, e.base.String()); !own {
			return nil, nil, errors.New("its server is chosen outside the main document; set base_url")
		}
	}
	if e.path, err = parseTemplate(o.path); err != nil {
		return nil, nil, err
	}
	t = &tool.Tool{Name: o.name, Description: o.description(), Handler: e.call}
	if t.InputSchema, err = o.input(e, schemas.start(sent)); err != nil {
		return nil, nil, err
	}
	if t.OutputSchema, untyped = o.output(e, schemas.start(received)); untyped != nil {
		t.OutputSchema = nil
	}
	switch o.method {
	case http.MethodGet, http.MethodHead:
		t.Annotations = json.RawMessage(`{"readOnlyHint":true}`)
		return t, untyped, nil
	case http.MethodPut, http.MethodDelete:
		t.Annotations = json.RawMessage(`{"idempotentHint":true}`)
	}
	t.Default = tool.Verdict{Action: tool.Ask, Reason: "it sends " + o.String()}
	return t, untyped, nil
}

func (o *operation) description() string {
	var paragraphs []string
	for _, key := range []string{"summary", "description"} {
		if text := strings.TrimSpace(cmp.Or(o.node.get(key).text(), o.pathItem.get(key).text())); text != "" {
			paragraphs = append(paragraphs, text)
		}
	}
	paragraphs = append(slices.Compact(paragraphs), o.String())
	if o.node.get("deprecated").isTrue() {
		paragraphs[0] = "Deprecated. " + paragraphs[0]
	}
	return strings.Join(paragraphs, "\n\n")
}

// argument is one property of a tool's input.
type argument struct {
	name     string
	schema   []byte
	required bool
}

// input gives the endpoint its parameters and its body, and returns their schema.
func (o *operation) input(e *endpoint, c *conversion) ([]byte, error) {
	declared, err := o.parameters(e)
	if err != nil {
		return nil, err
	}
	var ofBody []argument
	if e.body, ofBody, err = o.requestBody(c); err != nil {
		return nil, err
	}
	taken := map[string]bool{}
	for _, a := range ofBody {
		taken[a.name] = true
	}
	var arguments []argument
	for _, n := range declared {
		p, schema := parameter{name: n.name, in: n.in, argument: n.name}, n.get("schema")
		if taken[p.argument] {
			p.argument += "_" + p.in
		}
		p.argument = unique(p.argument, taken)
		if p.style, err = styleOf(n.node, p.in); err != nil {
			return nil, fmt.Errorf("the parameter %.80q: %w", p.name, err)
		}
		for mediaType, content := range n.get("content").members() {
			schema, p.asJSON = content.get("schema"), isJSON(essence(mediaType))
		}
		text := []byte(`{"type":["string","integer"]}`)
		if schema.exists() {
			text = c.convert(schema, nil, 0)
		}
		arguments = append(arguments, argument{p.argument, described(text, n.get("description").text()), p.in == inPath || n.get("required").isTrue()})
		e.parameters = append(e.parameters, p)
	}
	arguments = append(arguments, ofBody...)
	var required, optional []argument
	for _, a := range arguments {
		if a.required {
			required = append(required, a)
		} else {
			optional = append(optional, a)
		}
	}
	root := objectSchema(append(required, optional...))
	root.add("additionalProperties", []byte("false"))
	return c.finish(root)
}

func objectSchema(members []argument) (schema object) {
	var properties object
	var required [][]byte
	for _, member := range members {
		properties.add(member.name, member.schema)
		if member.required {
			required = append(required, rawjson.Quote(member.name))
		}
	}
	schema.add("type", []byte(`"object"`))
	schema.add("properties", properties.close())
	if required != nil {
		schema.add("required", array(required...))
	}
	return schema
}

type declaredParameter struct {
	name, in string
	node
}

// parameters lists those that a caller may set: first the path's, in its order and whether or not they are declared.
func (o *operation) parameters(e *endpoint) (list []declaredParameter, err error) {
	find := func(name, in string) int {
		return slices.IndexFunc(list, func(p declaredParameter) bool {
			return p.in == in && (p.name == name || in == inHeader && strings.EqualFold(p.name, name))
		})
	}
	for _, name := range e.path.names {
		if find(name, inPath) < 0 {
			list = append(list, declaredParameter{name: name, in: inPath})
		}
	}
	for _, n := range slices.Concat(o.pathItem.get("parameters").items(), o.node.get("parameters").items()) {
		if n, err = o.document.resolve(n); err != nil {
			return nil, err
		}
		p := declaredParameter{n.get("name").text(), strings.ToLower(n.get("in").text()), n}
		switch i := find(p.name, p.in); {
		case p.name == "" || stylesIn(p.in) == nil:
			return nil, fmt.Errorf(`the parameter %.80q needs a name, and "in" with path, query, header or cookie`, p.name)
		case i >= 0:
			list[i] = p
		case p.in != inPath && !e.client.sets(p.in, p.name):
			list = append(list, p)
		}
	}
	return list, nil
}
