// Package signature reads a Python function's parameters, annotations and docstring as a tool's schemas, without running it.
package signature

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/syntax"
)

// Function describes a Python function.
type Function struct {
	Name, Doc     string
	Input, Output json.RawMessage
}

// Read describes the last top-level function whose name does not start with an underscore.
func Read(source string) (Function, error) {
	module, err := syntax.Parse(source, syntax.Exec, budget.New(budget.Limits{}))
	if err != nil {
		return Function{}, err
	}
	for _, statement := range slices.Backward(module.Body) {
		if def, ok := statement.(*syntax.FunctionDef); ok && !strings.HasPrefix(def.Name, "_") {
			return describe(def)
		}
	}
	return Function{}, errors.New("the source defines no public function at its top level")
}

func describe(def *syntax.FunctionDef) (Function, error) {
	args := def.Args
	if len(args.PosOnlyArgs) > 0 || args.VarArg != nil {
		return Function{}, fmt.Errorf("%s has positional-only parameters or *args; a tool's arguments have names", def.Name)
	}
	defaults := slices.Concat(make([]syntax.Expr, len(args.Args)-len(args.Defaults)), args.Defaults, args.KwDefaults)
	var properties []string
	required := []string{}
	for i, arg := range slices.Concat(args.Args, args.KwOnlyArgs) {
		schema := schemaOf(arg.Annotation)
		if defaults[i] == nil {
			required = append(required, arg.Arg)
		} else if constant, ok := defaults[i].(*syntax.Constant); ok && constant.Value != nil && isPlain(constant.Value) {
			schema["default"] = constant.Value
		}
		properties = append(properties, encode(arg.Arg)+":"+encode(schema))
	}
	input := fmt.Sprintf(`{"type":"object","properties":{%s},"required":%s,"additionalProperties":%t}`,
		strings.Join(properties, ","), encode(required), args.KwArg != nil)
	return Function{Name: def.Name, Doc: docstring(def), Input: json.RawMessage(input), Output: json.RawMessage(encode(schemaOf(def.Returns)))}, nil
}

func isPlain(value any) bool {
	switch value.(type) {
	case nil, bool, int64, float64, string:
		_, err := json.Marshal(value)
		return err == nil
	}
	return false
}

func encode(plain any) string {
	text, _ := json.Marshal(plain)
	return string(text)
}

func docstring(def *syntax.FunctionDef) string {
	var text string
	if statement, ok := def.Body[0].(*syntax.ExprStmt); ok {
		if constant, ok := statement.Value.(*syntax.Constant); ok {
			text, _ = constant.Value.(string)
		}
	}
	return strings.TrimSpace(strings.ReplaceAll(text, "\n"+strings.Repeat(" ", int(def.Body[0].Position().Col)), "\n"))
}

type schema = map[string]any

// schemaOf gives the schema that allows anything for an annotation that is not plain data.
func schemaOf(annotation syntax.Expr) schema {
	switch e := annotation.(type) {
	case *syntax.Constant:
		if e.Value == nil {
			return schema{"type": "null"}
		}
	case *syntax.BinOp:
		return union(e.Left, e.Right)
	case *syntax.Subscript:
		parameters := []syntax.Expr{e.Slice}
		if tuple, ok := e.Slice.(*syntax.Tuple); ok && len(tuple.Elts) > 0 {
			parameters = tuple.Elts
		}
		return generic(e.Value, parameters)
	}
	types := map[string]string{
		"str": "string", "int": "integer", "float": "number", "bool": "boolean",
		"list": "array", "sequence": "array", "tuple": "array", "dict": "object", "mapping": "object",
	}
	if name, known := types[nameOf(annotation)]; known {
		return schema{"type": name}
	}
	return schema{}
}

func generic(base syntax.Expr, parameters []syntax.Expr) schema {
	switch nameOf(base) {
	case "list", "sequence":
		return schema{"type": "array", "items": schemaOf(parameters[0])}
	case "dict", "mapping":
		return schema{"type": "object", "additionalProperties": schemaOf(parameters[len(parameters)-1])}
	case "optional":
		return union(parameters[0], new(syntax.Constant))
	case "union":
		return union(parameters...)
	case "annotated":
		return schemaOf(parameters[0])
	case "literal":
		var values []any
		for _, parameter := range parameters {
			constant, ok := parameter.(*syntax.Constant)
			if !ok || !isPlain(constant.Value) {
				return schema{}
			}
			values = append(values, constant.Value)
		}
		return schema{"enum": values}
	}
	return schemaOf(base)
}

func union(members ...syntax.Expr) schema {
	var schemas []schema
	for _, member := range members {
		schemas = append(schemas, schemaOf(member))
	}
	return schema{"anyOf": schemas}
}

func nameOf(e syntax.Expr) string {
	switch e := e.(type) {
	case *syntax.Name:
		return strings.ToLower(e.ID)
	case *syntax.Attribute:
		return strings.ToLower(e.Attr)
	}
	return ""
}
