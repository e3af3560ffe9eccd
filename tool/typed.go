package tool

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/internal/toolspec/schema"
)

// New makes a tool from a Go function. In is a struct whose fields are the
// parameters, in order, or a map. A field is named by its json tag, described
// by its jsonschema tag, and optional if it is omitempty or omitzero.
//
// Results follow their Go types: a float64 is a float even when it is whole,
// and a nil slice or map is an empty one. A number that arrives in an interface
// value is a [json.Number].
//
// If the types cannot be described, [Tool.Check] says why, as does the tool's first use.
func New[In, Out any](name, description string, function func(context.Context, In) (Out, error)) *Tool {
	t := &Tool{Name: name, Description: description}
	input, inputErr := infer(reflect.TypeFor[In]())
	output, outputErr := infer(reflect.TypeFor[Out]())
	if t.err = errors.Join(inputErr, outputErr); t.err != nil || function == nil {
		return t
	}
	t.InputSchema, t.OutputSchema = input.schema, output.schema
	var shape *schema.Schema
	if output.lossy {
		shape, t.err = schema.Parse(output.schema)
	}
	t.Handler = func(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error) {
		var in In
		if err := decode(arguments, &in, input.dynamic); err != nil {
			return nil, decodingProblem(err)
		}
		out, err := function(ctx, in)
		if err != nil {
			return nil, err
		}
		result, err := rawjson.Marshal(&out)
		if err != nil {
			return nil, fmt.Errorf("its result is not JSON: %w", err)
		}
		if shape != nil {
			result = conform(make([]byte, 0, len(result)+len(result)/16), shape, result)
		}
		return result, nil
	}
	return t
}

func decode(arguments []byte, into any, dynamic bool) error {
	if !dynamic {
		return json.Unmarshal(arguments, into)
	}
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// conform appends a result with what encoding/json lost put back: the point of
// a whole float, and the brackets of a nil slice or map.
func conform(out []byte, s *schema.Schema, value rawjson.Value) []byte {
	if s == nil {
		return append(out, value...)
	}
	types := s.Types
	if s.Ref != nil {
		s = s.Ref
	}
	switch kind := value.Kind(); {
	case types&^schema.Null == schema.Number && value.IsIntLiteral():
		return append(append(out, value...), ".0"...)
	case kind == rawjson.Null && types == schema.Array:
		return append(out, "[]"...)
	case kind == rawjson.Null && types == schema.Object:
		return append(out, "{}"...)
	case kind == rawjson.Array && s.Items != nil:
		separator := byte('[')
		for item := range value.Items() {
			out, separator = conform(append(out, separator), s.Items, item), ','
		}
		if separator == ',' {
			return append(out, ']')
		}
	case kind == rawjson.Object && s.Additional != nil:
		separator := byte('{')
		for key, member := range value.Members() {
			out = append(append(append(out, separator), key...), ':')
			out, separator = conform(out, s.Property(key.Text()), member), ','
		}
		if separator == ',' {
			return append(out, '}')
		}
	}
	return append(out, value...)
}
