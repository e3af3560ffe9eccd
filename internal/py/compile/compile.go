package compile

import (
	"fmt"
	"slices"

	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/syntax"
)

// Options say how to compile a source.
type Options struct {
	Mode syntax.Mode
	// ReturnLast makes a module return the value of its last statement, if that is an expression.
	ReturnLast bool
	// TopLevelAwait allows await outside functions; a module that uses it is a Coroutine.
	TopLevelAwait bool
	// SkipAnnotations drops the annotations of functions, classes and modules.
	SkipAnnotations bool
	// Reaping says where dropped objects are looked for, so that they end about when CPython would end them.
	Reaping Reaping
	// Warn, if set, is told of each warning about a valid source. Its error ends the compilation.
	Warn func(syntax.Warning) error
}

// compiler is the state of one compilation. The first error sticks, and makes the rest fall through quickly.
type compiler struct {
	Options
	source string
	budget *budget.Budget
	err    error
	scopes map[scopeKey]*scope
	// lazyOnLine counts the functions of annotation scopes that each line has.
	lazyOnLine map[int32]int32
	// derived becomes Code.Derived.
	derived int

	warnings syntax.Warnings
	// stringAnnotations is `from __future__ import annotations`.
	stringAnnotations bool
	// lastFuture is the last statement of the opening run of future imports.
	lastFuture syntax.Stmt
}

// Compile returns the code of a module. The error is a *syntax.Error or one
// from b. The code may share memory with source.
func Compile(source string, options Options, b *budget.Budget) (*Code, error) {
	defer b.ReleaseTo(b.Reserved())
	tree, err := syntax.Parse(source, options.Mode, b)
	if err != nil {
		return nil, err
	}
	c := &compiler{Options: options, source: source, budget: b, scopes: map[scopeKey]*scope{}, warnings: tree.Warnings}
	c.readFutures(tree.Body)
	top := c.analyse(tree)
	if c.err != nil {
		return nil, c.err
	}
	code := c.module(top, tree.Body)
	for _, warning := range c.warnings {
		if c.err == nil && c.Warn != nil {
			c.err = c.Warn(warning)
		}
	}
	code.Derived = c.derived
	return code, c.err
}

func (c *compiler) fail(at syntax.Node, format string, args ...any) {
	if c.err == nil {
		c.err = syntax.NewError(c.source, at.Position(), fmt.Sprintf(format, args...))
	}
}

// spend takes one step and some memory, and reports whether to go on.
func (c *compiler) spend(bytes int) bool {
	if c.err == nil {
		c.err = c.budget.Reserve(bytes)
	}
	if c.err == nil {
		c.err = c.budget.Spend(4)
	}
	return c.err == nil
}

var futureFeatures = []string{
	"nested_scopes", "generators", "division", "absolute_import", "with_statement",
	"print_function", "unicode_literals", "barry_as_FLUFL", "generator_stop", "annotations",
}

func isFuture(s *syntax.ImportFrom) bool { return s.Module == "__future__" && s.Level == 0 }

func (c *compiler) readFutures(body []syntax.Stmt) {
	if _, ok := rawDocstring(body); ok {
		body = body[1:]
	}
	for _, stmt := range body {
		s, ok := stmt.(*syntax.ImportFrom)
		if !ok || !isFuture(s) {
			return
		}
		c.lastFuture = s
		for _, alias := range s.Names {
			switch {
			case alias.Name == "annotations":
				c.stringAnnotations = true
			case alias.Name == "braces":
				c.fail(alias, "not a chance")
			case !slices.Contains(futureFeatures, alias.Name):
				c.fail(alias, "future feature %s is not defined", alias.Name)
			}
		}
	}
}

func (c *compiler) module(s *scope, body []syntax.Stmt) *Code {
	u := c.newUnit(nil, s, "<module>", 1)
	u.prologue()
	if doc := c.docstring(body); doc != nil && c.Mode == syntax.Exec && (len(body) > 1 || !c.ReturnLast) {
		u.storeConstant("__doc__", *doc)
	}
	u.startAnnotations()
	if !c.stringAnnotations {
		u.storeAnnotate("__annotate__")
	}
	var last syntax.Expr
	if n := len(body); n > 0 && (c.ReturnLast || c.Mode == syntax.Eval) {
		if stmt, ok := body[n-1].(*syntax.ExprStmt); ok {
			last, body = stmt.Value, body[:n-1]
		}
	}
	u.statements(body)
	if last != nil {
		u.reap()
	}
	u.emit(Instr{Op: Return, A: u.valueOrNone(last)})
	return u.finish()
}

// Reaping is a choice of the statements before which there is a Reap instruction.
type Reaping uint8

// The choices.
const (
	ReapNowhere Reaping = iota
	// ReapAtTopLevel looks outside functions, and only while the session is small.
	ReapAtTopLevel
	ReapEverywhere
)
