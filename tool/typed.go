package tool

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/sandboa/sandboa/internal/toolspec/govalue"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// New makes a tool from a Go function. In is a struct whose fields are the
// parameters, in order, or a map. A field is named by its json tag, described
// by its jsonschema tag, and optional if it is omitempty or omitzero.
//
// A tool tag states a field's choices, bounds, format and default. A bound is on
// a number, or on the length of a string, slice or map. A field with a default
// is optional, and the function gets the default when it is left out:
//
//	Sort  string `json:"sort" tool:"enum=new|top,default=new"`
//	Limit int    `json:"limit" tool:"min=1,max=50,default=10"`
//	Day   string `json:"day" tool:"format=date"`
//
// Results follow their Go types: a float64 is a float even when it is whole,
// and a nil slice or map is an empty one. A number that arrives in an interface
// value is a [json.Number].
//
// If the types cannot be described, [Tool.Check] says why, as does the tool's first use.
func New[In, Out any](name, description string, function func(context.Context, In) (Out, error)) *Tool {
	t := &Tool{Name: name, Description: description}
	input, inputErr := govalue.Describe(reflect.TypeFor[In]())
	output, outputErr := govalue.Describe(reflect.TypeFor[Out]())
	if t.err = errors.Join(inputErr, outputErr); t.err != nil || function == nil {
		return t
	}
	t.InputSchema, t.OutputSchema = bytes.Clone(input.Schema), bytes.Clone(output.Schema)
	t.Handler = func(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error) {
		var in In
		if err := decode(input.WithDefaults(arguments), &in, input.Dynamic); err != nil {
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
		return output.Conform(result), nil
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
