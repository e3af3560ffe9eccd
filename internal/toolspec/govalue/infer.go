// Package govalue describes Go types in JSON Schema, and encodes Go values so that they keep their types in Python.
package govalue

import (
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/sandboa/sandboa/internal/toolspec/schema"
)

// Type is a Go type as JSON sees it.
type Type struct {
	// Schema is empty if the type takes anything.
	Schema json.RawMessage
	// Dynamic reports that the type holds interface values.
	Dynamic bool

	parsed      *schema.Schema
	lossy       bool // it holds floats, slices or maps, which Conform repairs
	hasDefaults bool
}

var described sync.Map // of *Type, by reflect.Type

var defined = map[reflect.Type]*jsonschema.Schema{}

// Define gives the schema of a type that has an encoding of its own. Call it from init.
func Define(t reflect.Type, s *jsonschema.Schema) { defined[t] = s }

// Describe returns the description of a type, which callers share and must not change.
func Describe(t reflect.Type) (*Type, error) {
	if known, ok := described.Load(t); ok {
		return known.(*Type), nil
	}
	description, err := infer(t)
	if err != nil {
		return nil, err
	}
	described.Store(t, description)
	return description, nil
}

// inference derives the schema of a Go type with jsonschema-go, and corrects
// it where encoding/json writes something else: bytes, custom encodings,
// quoted numbers, maps with integer keys, and types that contain themselves.
type inference struct {
	Type

	overrides map[reflect.Type]*jsonschema.Schema
	open      map[reflect.Type]bool // true while a type's parts are being surveyed
	recursive []reflect.Type
	intKeyed  map[reflect.Type]bool // maps whose override refine completes
}

func infer(t reflect.Type) (*Type, error) {
	n := &inference{overrides: map[reflect.Type]*jsonschema.Schema{}, open: map[reflect.Type]bool{}, intKeyed: map[reflect.Type]bool{}}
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
	description := n.Type
	if description.Schema, err = json.Marshal(root); err != nil {
		return nil, err
	}
	if string(description.Schema) == "true" {
		description.Schema = nil
	}
	description.parsed, err = schema.Parse(description.Schema)
	return &description, err
}

func definitionName(i int) string { return "type" + strconv.Itoa(i+1) }

func (n *inference) describe(t reflect.Type) (*jsonschema.Schema, error) {
	s, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: n.overrides})
	if err != nil {
		return nil, fmt.Errorf("cannot describe its types in JSON Schema: %w", err)
	}
	return s, n.refine(s, t)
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
		n.Dynamic = true
	case reflect.Float32, reflect.Float64:
		n.lossy = true
	case reflect.Slice, reflect.Map:
		n.lossy = true
		n.survey(t.Elem())
		if hasIntegerKeys(t) && n.overrides[t] == nil {
			n.overrides[t] = &jsonschema.Schema{Type: "object", PropertyNames: &jsonschema.Schema{Pattern: schema.IntegerPattern}}
			n.intKeyed[t] = true
		}
	case reflect.Pointer, reflect.Array:
		n.survey(t.Elem())
	case reflect.Struct:
		for _, field := range fieldsOf(t) {
			n.survey(field.Type)
		}
	}
}

func hasIntegerKeys(t reflect.Type) bool {
	return t.Kind() == reflect.Map && reflect.Int <= t.Key().Kind() && t.Key().Kind() <= reflect.Uintptr &&
		!t.Key().Implements(reflect.TypeFor[encoding.TextMarshaler]())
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
	case defined[t] != nil:
		return defined[t]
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

func withoutPointers(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}

// refine names structs for the stubs, lets only pointers be null, and applies the fields' tags.
func (n *inference) refine(s *jsonschema.Schema, t reflect.Type) (err error) {
	nullable := t.Kind() == reflect.Pointer
	t = withoutPointers(t)
	switch {
	case s == nil:
	case n.intKeyed[t]:
		s.AdditionalProperties, err = n.describe(t.Elem())
	case n.overrides[t] != nil:
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		if !nullable {
			s.Type, s.Types = "array", nil
		}
		err = n.refine(s.Items, t.Elem())
	case t.Kind() == reflect.Map:
		err = n.refine(s.AdditionalProperties, t.Elem())
	case t.Kind() == reflect.Struct:
		s.Title, _, _ = strings.Cut(t.Name(), "[")
		for _, field := range fieldsOf(t) {
			err = errors.Join(err, n.refineField(s, field))
		}
	}
	return err
}

func (n *inference) refineField(parent *jsonschema.Schema, field reflect.StructField) error {
	options := strings.Split(field.Tag.Get("json"), ",")
	name := cmp.Or(options[0], field.Name)
	property := parent.Properties[name]
	quoted := slices.Contains(options[1:], "string") && field.Type.Kind() <= reflect.Float64
	if property != nil && quoted {
		*property = jsonschema.Schema{Type: "string", Description: property.Description}
	}
	tag, tagged := field.Tag.Lookup(tagKey)
	if err := n.refine(property, field.Type); err != nil || property == nil || !tagged {
		return err
	}
	if quoted {
		return fmt.Errorf("field %s: a %s tag does not go with json's string option", field.Name, tagKey)
	}
	if err := applyTag(property, field.Type, tag); err != nil {
		return fmt.Errorf("the %s tag of field %s: %w", tagKey, field.Name, err)
	}
	if property.Default != nil {
		n.hasDefaults = true
		parent.Required = slices.DeleteFunc(parent.Required, func(required string) bool { return required == name })
	}
	return nil
}
