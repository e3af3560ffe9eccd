package tool

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
)

// inference derives the schema of a Go type with jsonschema-go, and corrects
// it where encoding/json writes something else: bytes, custom encodings,
// quoted numbers, and types that contain themselves.
type inference struct {
	schema  json.RawMessage
	dynamic bool // the type holds interface values
	lossy   bool // it holds floats, slices or maps, which conform repairs

	overrides map[reflect.Type]*jsonschema.Schema
	open      map[reflect.Type]bool // true while a type's parts are being surveyed
	recursive []reflect.Type
}

func infer(t reflect.Type) (*inference, error) {
	n := &inference{overrides: map[reflect.Type]*jsonschema.Schema{}, open: map[reflect.Type]bool{}}
	n.survey(t)
	root, err := n.describe(t)
	if err != nil {
		return nil, err
	}
	for i, t := range n.recursive {
		definition, err := n.describe(reflect.StructOf(fieldsOf(t)))
		if err != nil {
			return nil, err
		}
		definition.Type, definition.Title = "", t.Name() // each reference says whether null is allowed
		if root.Defs == nil {
			root.Defs = map[string]*jsonschema.Schema{}
		}
		root.Defs[definitionName(i)] = definition
	}
	if n.schema, err = json.Marshal(root); string(n.schema) == "true" {
		n.schema = nil
	}
	return n, err
}

func definitionName(i int) string { return "type" + strconv.Itoa(i+1) }

func (n *inference) describe(t reflect.Type) (*jsonschema.Schema, error) {
	s, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: n.overrides})
	if err != nil {
		return nil, fmt.Errorf("cannot describe its types in JSON Schema: %w", err)
	}
	n.refine(s, t)
	return s, nil
}

func (n *inference) survey(t reflect.Type) {
	if open, seen := n.open[t]; seen {
		if open {
			n.noteCycle(t)
		}
		return
	}
	if custom := customSchema(t); custom != nil {
		n.overrides[t] = custom
		return
	}
	if t.Name() != "" {
		n.open[t] = true
		defer func() { n.open[t] = false }()
	}
	switch t.Kind() {
	case reflect.Interface:
		n.dynamic = true
	case reflect.Float32, reflect.Float64:
		n.lossy = true
	case reflect.Slice, reflect.Map:
		n.lossy = true
		n.survey(t.Elem())
	case reflect.Pointer, reflect.Array:
		n.survey(t.Elem())
	case reflect.Struct:
		for _, field := range fieldsOf(t) {
			n.survey(field.Type)
		}
	}
}

func (n *inference) noteCycle(t reflect.Type) {
	switch {
	case n.overrides[t] != nil:
	case t.Kind() == reflect.Struct:
		n.overrides[t] = &jsonschema.Schema{Type: "object", Ref: "#/$defs/" + definitionName(len(n.recursive))}
		n.recursive = append(n.recursive, t)
	default:
		n.overrides[t] = anyValue()
	}
}

// anyValue lists every type, because jsonschema-go reads a pointer to an empty schema as null alone.
func anyValue() *jsonschema.Schema {
	return &jsonschema.Schema{Types: []string{"null", "boolean", "number", "string", "array", "object"}}
}

func customSchema(t reflect.Type) *jsonschema.Schema {
	pointer := reflect.PointerTo(t)
	switch {
	case t == reflect.TypeFor[json.Number]():
		return &jsonschema.Schema{Types: []string{"integer", "number"}}
	case t == reflect.TypeFor[big.Int]():
		return &jsonschema.Schema{Type: "integer"}
	case t == reflect.TypeFor[time.Time]():
		return &jsonschema.Schema{Type: "string", Format: "date-time"}
	case pointer.Implements(reflect.TypeFor[json.Marshaler]()), pointer.Implements(reflect.TypeFor[json.Unmarshaler]()):
		return anyValue()
	case pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return &jsonschema.Schema{Type: "string"}
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return &jsonschema.Schema{Types: []string{"null", "string"}, ContentEncoding: "base64"}
	}
	return nil
}

// fieldsOf returns the fields that are encoded, promoted ones included.
func fieldsOf(t reflect.Type) (fields []reflect.StructField) {
	for _, field := range reflect.VisibleFields(t) {
		if field.IsExported() && !field.Anonymous && field.Tag.Get("json") != "-" {
			fields = append(fields, reflect.StructField{Name: field.Name, Type: field.Type, Tag: field.Tag})
		}
	}
	return fields
}

// refine names structs for the stubs, and lets only pointers be null.
func (n *inference) refine(s *jsonschema.Schema, t reflect.Type) {
	nullable := t.Kind() == reflect.Pointer
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if s == nil || n.overrides[t] != nil {
		return
	}
	switch t.Kind() {
	case reflect.Slice, reflect.Array:
		if !nullable {
			s.Type, s.Types = "array", nil
		}
		n.refine(s.Items, t.Elem())
	case reflect.Map:
		n.refine(s.AdditionalProperties, t.Elem())
	case reflect.Struct:
		s.Title, _, _ = strings.Cut(t.Name(), "[")
		for _, field := range fieldsOf(t) {
			tag := strings.Split(field.Tag.Get("json"), ",")
			property := s.Properties[cmp.Or(tag[0], field.Name)]
			if property != nil && slices.Contains(tag[1:], "string") && field.Type.Kind() <= reflect.Float64 {
				*property = jsonschema.Schema{Type: "string", Description: property.Description}
			}
			n.refine(property, field.Type)
		}
	}
}
