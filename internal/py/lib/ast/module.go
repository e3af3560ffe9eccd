// Package ast is Python's ast module. Only literal_eval is loaded at once; the node classes wait until one is used.
package ast

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/sandboa/sandboa/internal/py/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

var (
	// grammarText has a line for each class: its base, its name, @ if it has a position, and its fields, with * for a
	// list and ? for an optional one. In place of fields, = lists subclasses that have none.
	//
	//go:embed grammar.txt
	grammarText string
	//go:embed trees.py
	treesSource string
	//go:embed unparse.py
	unparseSource string
)

const treesModule = "_ast_trees"

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "ast", Define: define},
		&object.ModuleSpec{Name: treesModule, Source: treesSource},
		&object.ModuleSpec{Name: "_ast_unparse", Source: unparseSource},
		&object.ModuleSpec{Name: "_ast", Define: func(d *object.ModuleDef) {
			d.Value("grammar", object.Ref(object.StaticStr(grammarText)))
			d.Func("statements(source, filename, mode, /)", statements)
			defineNodes(d)
		}},
	)
}

func define(d *object.ModuleDef) {
	d.Doc("Parse Python source into trees, and read literals safely.")
	d.Func("literal_eval(node_or_string)", literalEval).Doc = "Return the value of an expression that is made only of literals."
	defineNodes(d)
	d.Forward("_ast_unparse", "unparse")
	d.Forward(treesModule, strings.Fields(`NodeTransformer NodeVisitor compare copy_location dump fix_missing_locations
		get_docstring get_source_segment increment_lineno iter_child_nodes iter_fields parse walk
		AugLoad AugStore ExtSlice Index Param Suite slice`)...)
}

// defineNodes adds what ast and _ast both have.
func defineNodes(d *object.ModuleDef) {
	d.Value("PyCF_ONLY_AST", object.Int(0x400))
	d.Value("PyCF_TYPE_COMMENTS", object.Int(0x1000))
	d.Value("PyCF_ALLOW_TOP_LEVEL_AWAIT", object.Int(0x2000))
	d.Value("PyCF_OPTIMIZED_AST", object.Int(0x8400))
	d.Forward(treesModule, "AST")
	for name := range grammar() { // the order does not matter
		d.Forward(treesModule, name)
	}
}

// class describes a class of nodes by its fields, or by its subclasses if it is a kind of operator.
type class struct {
	fields   []*object.Str
	variants []string
}

var grammar = sync.OnceValue(func() map[string]class {
	classes := map[string]class{}
	for line := range strings.Lines(grammarText) {
		head, variants, _ := strings.Cut(line, "=")
		words, c := strings.Fields(strings.Replace(head, "@", "", 1)), class{variants: strings.Fields(variants)}
		for _, field := range words[2:] {
			c.fields = append(c.fields, object.StaticStr(strings.TrimRight(field, "*?")))
		}
		classes[words[1]] = c
		for _, variant := range c.variants {
			classes[variant] = class{}
		}
	}
	return classes
})
