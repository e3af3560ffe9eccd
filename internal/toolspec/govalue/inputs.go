package govalue

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/py/syntax"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// Input is a variable for a script.
type Input struct {
	Name string
	// Data is JSON, unless IsBytes is set.
	Data    []byte
	IsBytes bool
}

// Inputs encodes a request's inputs, in the order of their names. If maxBytes is positive, it bounds their sum.
func Inputs(request *protocol.Request, maxBytes int) ([]Input, error) {
	if len(request.Inputs) == 0 {
		return nil, nil
	}
	var inputs []Input
	size := 0
	for _, name := range slices.Sorted(maps.Keys(request.Inputs)) {
		input, err := Input{Name: name}, CheckName(name)
		if slices.ContainsFunc(request.Functions, func(f protocol.Function) bool { return f.Name == name }) {
			err = errors.New("it would hide the tool of that name")
		}
		if err == nil {
			input.Data, input.IsBytes, err = encodeInput(request.Inputs[name])
		}
		size += len(input.Data)
		if err == nil && maxBytes > 0 && size > maxBytes {
			err = fmt.Errorf("it brings the inputs to %d bytes, over the limit of %d; keep large data in files", size, maxBytes)
		}
		if err != nil {
			return nil, fmt.Errorf("input %.100q: %w", name, err)
		}
		inputs = append(inputs, input)
	}
	return inputs, nil
}

// CheckName says why a script could not use a name as a variable of its own.
func CheckName(name string) error {
	switch {
	case !syntax.IsIdentifier(name):
		return errors.New("its name is not a Python identifier")
	case syntax.IsKeyword(name):
		return errors.New("its name is a Python keyword")
	case strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__"):
		return errors.New("names that start and end with two underscores are Python's own")
	case !norm.NFKC.IsNormalString(name):
		return fmt.Errorf("Python reads that name as %+q; use that", norm.NFKC.String(name))
	}
	return nil
}

func encodeInput(value any) (data []byte, isBytes bool, err error) {
	defer func() {
		if cause := recover(); cause != nil { // in a MarshalJSON method
			err = fmt.Errorf("encoding it panicked: %v", cause)
		}
	}()
	switch value := value.(type) {
	case nil:
		return []byte("null"), false, nil
	case string:
		if !utf8.ValidString(value) {
			return nil, false, errors.New("the string is not UTF-8; pass it as []byte")
		}
		return rawjson.Quote(value), false, nil
	case json.RawMessage:
		if len(value) == 0 {
			return []byte("null"), false, nil
		}
		if data, err = rawjson.Parse(value); err != nil {
			err = fmt.Errorf("it is not JSON: %w", err)
		}
		return data, false, err
	}
	v := reflect.ValueOf(value)
	if isBinary(v.Type()) {
		return v.Bytes(), true, nil
	}
	pointer := reflect.New(v.Type()) // as for a tool's result, methods of the pointer count
	pointer.Elem().Set(v)
	if data, err = rawjson.Marshal(pointer.Interface()); err != nil {
		return nil, false, fmt.Errorf("it has no JSON: %w", err)
	}
	if described, err := Describe(v.Type()); err == nil {
		data = described.Conform(data)
	}
	return data, false, nil
}

func isBinary(t reflect.Type) bool {
	custom := customSchema(t)
	return custom != nil && custom.ContentEncoding != ""
}
