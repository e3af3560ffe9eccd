// Package signature reads a Python function's parameters, annotations and docstring as a tool's
// schemas, without running it, and calls the function with arguments of the annotated types.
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

	plan json.RawMessage // all that call.py needs
}

// Read describes the last top-level function whose name does not start with an underscore.
func Read(source string) (Function, error) {
	module, err := syntax.Parse(source, syntax.Exec, budget.New(budget.Limits{}))
	if err != nil {
		return Function{}, err
	}
	for _, statement := range slices.Backward(module.Body) {
		if def, ok := statement.(*syntax.FunctionDef); ok && !strings.HasPrefix(def.Name, "_") {
			return describe(source, module, def)
		}
	}
	return Function{}, errors.New("the source defines no public function at its top level")
}

func describe(source string, module *syntax.Module, def *syntax.FunctionDef) (Function, error) {
	args := def.Args
	if len(args.PosOnlyArgs) > 0 || args.VarArg != nil {
		return Function{}, fmt.Errorf("%s has positional-only parameters or *args; a tool's arguments have names", def.Name)
	}
	defaults := slices.Concat(make([]syntax.Expr, len(args.Args)-len(args.Defaults)), args.Defaults, args.KwDefaults)
	in, out := newReader(module, false), newReader(module, true)
	var parameters members
	plans := map[string]plan{}
	for i, arg := range slices.Concat(args.Args, args.KwOnlyArgs) {
		var s schema
		s, plans[arg.Arg] = in.read(arg.Annotation)
		if constant, ok := defaults[i].(*syntax.Constant); ok && constant.Value != nil && isPlain(constant.Value) {
			s["default"] = constant.Value
		}
		parameters.set(arg.Arg, s, defaults[i] == nil)
	}
	result, _ := out.read(def.Returns)
	return Function{
		Name: def.Name, Doc: docstring(def), Input: in.document(parameters.object(args.KwArg != nil)), Output: out.document(result),
		plan: json.RawMessage(encode(map[string]any{"name": def.Name, "source": source, "parameters": plans, "fields": in.fields})),
	}, nil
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
