package signature

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/syntax"
	toolschema "github.com/sandboa/sandboa/internal/toolspec/schema"
)

type schema = map[string]any

// plan tells call.py how to make an annotation's type out of plain data.
type plan struct {
	// Kind is a type's name in lower case, "union", "enum" or "dataclass". It is empty for any value.
	Kind string `json:"kind"`
	// Class names the enum or dataclass.
	Class string `json:"class,omitempty"`
	// Parts are a union's members, a dict's key and value, or the items of another container, the last repeating.
	Parts []plan `json:"parts,omitempty"`
}

// reader reads the annotations of one schema: that of the arguments, or of the result.
type reader struct {
	forResult   bool
	classes     map[string]*syntax.ClassDef // those at the source's top level
	definitions schema
	fields      map[string]map[string]plan // of the dataclasses that were met
}

func newReader(module *syntax.Module, forResult bool) *reader {
	r := &reader{forResult, map[string]*syntax.ClassDef{}, schema{}, map[string]map[string]plan{}}
	for _, statement := range module.Body {
		if class, ok := statement.(*syntax.ClassDef); ok {
			r.classes[class.Name] = class
		}
	}
	return r
}

// document makes a schema the root, with the definitions that it refers to.
func (r *reader) document(root schema) json.RawMessage {
	if len(r.definitions) > 0 {
		root["$defs"] = r.definitions
	}
	return json.RawMessage(encode(root))
}

var plainTypes = map[string]schema{
	"str": {"type": "string"}, "int": {"type": "integer"}, "float": {"type": "number"}, "bool": {"type": "boolean"},
	"list": {"type": "array"}, "tuple": {"type": "array"}, "set": {"type": "array"}, "frozenset": {"type": "array"},
	"dict": {"type": "object"},
	// Unlike date-time and time, these two formats allow a value with no time zone.
	"datetime": {"type": "string", "format": "iso-date-time"}, "time": {"type": "string", "format": "iso-time"},
	"date": {"type": "string", "format": "date"}, "uuid": {"type": "string", "format": "uuid"},
	"path": {"type": "string"}, "decimal": {"type": []string{"string", "number"}, "format": "decimal"},
	"bytes": {"type": "string", "contentEncoding": "base64"},
}

var aliases = map[string]string{"sequence": "list", "mapping": "dict", "purepath": "path"}

// read gives the schema that allows anything for an annotation that it does not know.
func (r *reader) read(annotation syntax.Expr) (schema, plan) {
	switch e := annotation.(type) {
	case *syntax.Constant:
		if e.Value == nil {
			return schema{"type": "null"}, plan{Kind: "none"}
		}
		return r.read(unquote(e))
	case *syntax.BinOp:
		return r.union(e.Left, e.Right)
	case *syntax.Subscript:
		parameters := []syntax.Expr{e.Slice}
		if tuple, ok := e.Slice.(*syntax.Tuple); ok && len(tuple.Elts) > 0 {
			parameters = tuple.Elts
		}
		return r.generic(e.Value, parameters)
	case *syntax.Name:
		if class := r.classes[e.ID]; class != nil {
			return r.class(class)
		}
	}
	kind := kindOf(annotation)
	known, ok := plainTypes[kind]
	switch {
	case !ok:
		return schema{}, plan{}
	case kind == "decimal" && r.forResult:
		known = schema{"type": "string", "format": "decimal"}
	}
	return maps.Clone(known), plan{Kind: kind}
}

// unquote returns the annotation that a string holds, or nil.
func unquote(constant *syntax.Constant) syntax.Expr {
	text, _ := constant.Value.(string)
	if module, err := syntax.Parse(text, syntax.Exec, budget.New(budget.Limits{})); err == nil && len(module.Body) == 1 {
		if statement, ok := module.Body[0].(*syntax.ExprStmt); ok {
			return statement.Value
		}
	}
	return nil
}

func (r *reader) readAll(annotations []syntax.Expr) (schemas []schema, plans []plan) {
	for _, annotation := range annotations {
		s, made := r.read(annotation)
		schemas, plans = append(schemas, s), append(plans, made)
	}
	return schemas, plans
}

func (r *reader) generic(base syntax.Expr, parameters []syntax.Expr) (schema, plan) {
	switch kind := kindOf(base); kind {
	case "list", "set", "frozenset", "tuple":
		last, _ := parameters[len(parameters)-1].(*syntax.Constant)
		if kind != "tuple" || last != nil && last.Value == (syntax.Ellipsis{}) {
			item, made := r.read(parameters[0])
			return schema{"type": "array", "items": item}, plan{Kind: kind, Parts: []plan{made}}
		}
		items, plans := r.readAll(parameters)
		return schema{"type": "array", "prefixItems": items, "minItems": len(items), "maxItems": len(items)}, plan{Kind: kind, Parts: plans}
	case "dict":
		parts, plans := r.readAll([]syntax.Expr{parameters[0], parameters[len(parameters)-1]})
		s := schema{"type": "object", "additionalProperties": parts[1]}
		if plans[0].Kind == "int" {
			s["propertyNames"] = schema{"pattern": toolschema.IntegerPattern}
		}
		return s, plan{Kind: kind, Parts: plans}
	case "optional":
		return r.union(parameters[0], new(syntax.Constant))
	case "union":
		return r.union(parameters...)
	case "annotated":
		return r.read(parameters[0])
	case "literal":
		return enumOf(parameters), plan{}
	}
	return r.read(base)
}

// enumOf allows anything unless every value is a plain constant.
func enumOf(options []syntax.Expr) schema {
	var values []any
	for _, option := range options {
		constant, ok := option.(*syntax.Constant)
		if !ok || !isPlain(constant.Value) {
			return schema{}
		}
		values = append(values, constant.Value)
	}
	if values == nil {
		return schema{}
	}
	return schema{"enum": values}
}

func (r *reader) union(members ...syntax.Expr) (schema, plan) {
	var schemas []schema
	var plans []plan
	for _, member := range members {
		s, made := r.read(member)
		if made.Kind == "union" {
			schemas, plans = append(schemas, s["anyOf"].([]schema)...), append(plans, made.Parts...)
		} else {
			schemas, plans = append(schemas, s), append(plans, made)
		}
	}
	// In JSON, bytes cannot be told from text. A parameter that takes both is given only text, so that neither is mistaken.
	isText := func(s schema) bool { return s["contentEncoding"] == nil && s["type"] == "string" }
	if i := slices.IndexFunc(plans, func(p plan) bool { return p.Kind == "bytes" }); i >= 0 && !r.forResult && slices.ContainsFunc(schemas, isText) {
		schemas, plans = slices.Delete(schemas, i, i+1), slices.Delete(plans, i, i+1)
	}
	return schema{"anyOf": schemas}, plan{Kind: "union", Parts: plans}
}

func kindOf(e syntax.Expr) string {
	var name string
	switch e := e.(type) {
	case *syntax.Name:
		name = strings.ToLower(e.ID)
	case *syntax.Attribute:
		name = strings.ToLower(e.Attr)
	}
	if alias, ok := aliases[name]; ok {
		return alias
	}
	return name
}
