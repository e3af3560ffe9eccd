package govalue

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/internal/toolspec/schema"
)

// tagKey is ours alone, since other libraries give tags such as default meanings of their own.
const tagKey = "tool"

// applyTag adds what a field's tag says, such as `tool:"min=1,max=50,default=10"`, to its schema.
func applyTag(s *jsonschema.Schema, t reflect.Type, tag string) (err error) {
	seen := map[string]bool{}
	for _, setting := range splitSettings(tag) {
		name, text, hasValue := strings.Cut(setting, "=")
		switch name = strings.TrimSpace(name); {
		case seen[name]:
			err = errors.New("it is given twice")
		case hasValue && name == "enum":
			err = setEnum(s, t, text)
		case hasValue && (name == "min" || name == "max"):
			err = setBound(s, t, name == "min", text)
		case hasValue && name == "format":
			err = setFormat(s, text)
		case hasValue && name == "default":
			s.Default, err = readValue(s, t, text)
		default:
			err = errors.New("the settings are enum=, min=, max=, format= and default=")
		}
		if err != nil {
			return fmt.Errorf("%s: %w", setting, err)
		}
		seen[name] = true
	}
	return checkAgreement(s)
}

// splitSettings cuts only at a comma before a name and =, so that values may hold commas.
func splitSettings(tag string) (settings []string) {
	start := 0
	for _, at := range regexp.MustCompile(`,\s*\w+\s*=`).FindAllStringIndex(tag, -1) {
		settings, start = append(settings, tag[start:at[0]]), at[0]+1
	}
	return append(settings, tag[start:])
}

// typeOf returns the one type, beside null, that a schema takes, or "".
func typeOf(s *jsonschema.Schema) string {
	types := slices.DeleteFunc(append([]string{s.Type}, s.Types...), func(name string) bool { return name == "" || name == "null" })
	if slices.Equal(types, []string{"integer", "number"}) {
		return "number"
	}
	if len(types) != 1 {
		return ""
	}
	return types[0]
}

// readValue reads text for a string, and JSON for anything else.
func readValue(s *jsonschema.Schema, t reflect.Type, text string) (json.RawMessage, error) {
	value := json.RawMessage(text)
	if typeOf(s) == "string" {
		value = json.RawMessage(rawjson.Quote(text))
	}
	if err := json.Unmarshal(value, reflect.New(t).Interface()); err != nil {
		return nil, fmt.Errorf("%q is not a value of %s: %w", text, t, err)
	}
	return value, nil
}

func setEnum(s *jsonschema.Schema, t reflect.Type, text string) error {
	if s.Items != nil {
		return setEnum(s.Items, withoutPointers(t).Elem(), text)
	}
	if !strings.Contains(text, "|") && strings.Contains(text, ",") {
		return errors.New("separate the values with |")
	}
	for option := range strings.SplitSeq(text, "|") {
		value, err := readValue(s, t, strings.TrimSpace(option))
		if err != nil {
			return err
		}
		s.Enum = append(s.Enum, value)
	}
	if t.Kind() == reflect.Pointer {
		s.Enum = append(s.Enum, nil)
	}
	return nil
}

func setFormat(s *jsonschema.Schema, name string) error {
	if s.Items != nil {
		return setFormat(s.Items, name)
	}
	if typeOf(s) != "string" || s.ContentEncoding != "" || s.Format != "" {
		return errors.New("only a plain string takes a format")
	}
	s.Format = strings.TrimSpace(name)
	return nil
}

// setBound bounds a number, or the length of a string, slice or map.
func setBound(s *jsonschema.Schema, t reflect.Type, isMin bool, text string) error {
	var least, most **int
	switch kind := withoutPointers(t).Kind(); {
	case typeOf(s) == "integer" || typeOf(s) == "number":
		return setNumberBound(s, t, isMin, text)
	case kind == reflect.String && typeOf(s) == "string":
		least, most = &s.MinLength, &s.MaxLength
	case kind == reflect.Slice && typeOf(s) == "array":
		least, most = &s.MinItems, &s.MaxItems
	case kind == reflect.Map && typeOf(s) == "object":
		least, most = &s.MinProperties, &s.MaxProperties
	default:
		return fmt.Errorf("%s has no bounds", t)
	}
	length, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || length < 0 {
		return errors.New("a length is a whole number, and not negative")
	}
	if isMin {
		*least = &length
	} else {
		*most = &length
	}
	return checkOrder(*least, *most)
}

func setNumberBound(s *jsonschema.Schema, t reflect.Type, isMin bool, text string) error {
	if _, err := readValue(s, t, text); err != nil {
		return err
	}
	bound, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || typeOf(s) == "integer" && math.Abs(bound) >= 1<<53 {
		return errors.New("a bound is a number, and a whole one must be below 2**53 to stay exact")
	}
	if isMin {
		s.Minimum = &bound
	} else {
		s.Maximum = &bound
	}
	return checkOrder(s.Minimum, s.Maximum)
}

func checkOrder[T int | float64](least, most *T) error {
	if least != nil && most != nil && *least > *most {
		return errors.New("min is above max")
	}
	return nil
}

// checkAgreement refuses a default that the other settings rule out.
func checkAgreement(s *jsonschema.Schema) error {
	if s.Default == nil {
		return nil
	}
	text, err := json.Marshal(s)
	if err != nil {
		return err
	}
	parsed, err := schema.Parse(text)
	if err != nil {
		return errors.New("a type that contains itself cannot have a default")
	}
	if found := parsed.Validate(parsed.Default); found != nil {
		return fmt.Errorf("the default: %w", found)
	}
	return nil
}
