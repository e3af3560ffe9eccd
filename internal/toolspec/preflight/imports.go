package preflight

import (
	"context"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/syntax"
)

// ToolModules are the modules in which models expect their tools to be.
var ToolModules = []string{"tools", "tool", "functions", "mcp", "mcp_tools", "servers", "sandbox", "sandboa"}

// Imports returns the top-level modules that a script imports by name and that are not among the interpreter's standard ones.
func Imports(ctx context.Context, code string) (modules []string) {
	if !strings.Contains(code, "import") {
		return nil
	}
	o, _ := read(ctx, code)
	if o == nil {
		return nil
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(o.needed))) {
		if name != "" && object.StandardModule(name) == nil {
			modules = append(modules, strings.Clone(name))
		}
	}
	return modules
}

func (o *outline) needs(module string, at place) {
	if top, _, _ := strings.Cut(module, "."); !at.dead {
		o.needed = append(o.needed, top)
	}
}

// importsByCall notes import_module("name") and __import__("name").
func (o *outline) importsByCall(call *syntax.Call, at place) {
	if function := lastName(call.Func); len(call.Args) == 0 || function != "import_module" && function != "__import__" {
		return
	}
	if constant, ok := call.Args[0].(*syntax.Constant); ok {
		name, _ := constant.Value.(string)
		o.needs(name, at)
	}
}
