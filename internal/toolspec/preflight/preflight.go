// Package preflight finds, in a script that has not run, the calls that would fail: those of a name
// that nothing defines, and those with arguments that a tool would refuse. Where it is in doubt it finds nothing.
package preflight

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/py/hostcall"
	"github.com/sandboa/sandboa/internal/py/interp"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/syntax"
	"github.com/sandboa/sandboa/internal/toolspec/schema"
)

// The most mistakes that are looked for in a script, and problems that are told of one call.
const maxMistakes, maxProblems = 50, 10

// Mistake is a call that fails unless the session has a variable of its Name: see [Confirm].
type Mistake struct {
	Name string
	Line int
	// Type and Message are those of the exception.
	Type, Message string

	excerpt  string
	problems int
	first    bool // nothing happens before it
}

// Check looks for mistakes in a request. enforced returns the schema against which a function's arguments are checked, or nil.
func Check(ctx context.Context, request *protocol.Request, history *History, enforced func(function string) *schema.Schema) []Mistake {
	if len(request.Functions) == 0 || !strings.Contains(request.Code, "await") {
		return nil
	}
	o, module := read(ctx, request.Code)
	if o == nil || o.starred || o.isDynamic() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, maxTime)
	defer cancel()
	c := &checker{outline: o, request: request, history: history, enforced: enforced, functions: map[string]*protocol.Function{}}
	for i := range request.Functions {
		if _, used := o.used[request.Functions[i].Name]; used {
			c.functions[request.Functions[i].Name] = &request.Functions[i]
		}
	}
	var mistakes []Mistake
	for _, s := range o.reached() {
		if len(mistakes) == maxMistakes || ctx.Err() != nil {
			break
		}
		if m, found := c.check(ctx, s); found {
			m.Name, m.Line = s.name, int(s.call.Line)
			m.excerpt, m.first = excerpt(request.Code, s.call), comesFirst(module, s.call)
			mistakes = append(mistakes, m)
		}
	}
	slices.SortStableFunc(mistakes, func(a, b Mistake) int { return cmp.Compare(a.Line, b.Line) })
	return mistakes
}

type checker struct {
	*outline
	request   *protocol.Request
	history   *History
	enforced  func(string) *schema.Schema
	functions map[string]*protocol.Function // those that the script names
}

func (c *checker) check(ctx context.Context, s site) (m Mistake, found bool) {
	if c.isOwn(s.name) {
		return m, false
	}
	if f := c.functions[s.name]; f != nil {
		m, found = c.checkArguments(ctx, f, s)
	} else if !isBuiltIn(s.name) {
		m, found = c.checkName(s)
	}
	if !found {
		return m, false
	}
	mayBind, _ := c.history.effects(s.name)
	return m, !mayBind || !c.usesEarlier(s.name)
}

func (c *checker) isOwn(name string) bool {
	_, isInput := c.request.Inputs[name]
	return isInput || c.bound[name] > 0
}

func isBuiltIn(name string) bool {
	return interp.Reserved(name) && object.StandardModule(name) == nil || name == hostcall.ToolError.Name
}

// usesEarlier reports whether the script may run code of an earlier one, other than through the name in question.
func (c *checker) usesEarlier(except string) bool {
	for name := range c.used {
		// A name that the script binds may be read first, as in x = x().
		if name != except && (c.history.Bound(name) || !c.isOwn(name) && c.functions[name] == nil && !isBuiltIn(name)) {
			return true
		}
	}
	return false
}

func (o *outline) importsForeign() bool {
	return slices.ContainsFunc(o.modules, func(name string) bool { return object.StandardModule(name) == nil })
}

func (c *checker) checkArguments(ctx context.Context, f *protocol.Function, s site) (Mistake, bool) {
	arguments, whole, problems := bind(f, s.call)
	if input := c.enforced(f.Name); input != nil && s.awaited { // the schema is applied only then
		problems = append(problems, judgeLiterals(ctx, input, arguments, whole && problems == nil)...)
	}
	if problems == nil {
		return Mistake{}, false
	}
	message := f.Name + "(): " + strings.Join(problems[:min(len(problems), maxProblems)], "; ")
	if f.Signature != "" {
		message += ". Signature: " + f.Signature
	}
	return Mistake{Type: "TypeError", Message: message, problems: len(problems)}, true
}

func (c *checker) checkName(s site) (Mistake, bool) {
	// A name that is used in a try may be one that the script tests for. An earlier script's spares the session a question.
	if c.used[s.name] || c.history.Bound(s.name) {
		return Mistake{}, false
	}
	m := Mistake{Type: "NameError", Message: fmt.Sprintf("name '%.100s' is not defined", s.name), problems: 1}
	near := ""
	for _, f := range c.request.Functions {
		near = nearer(s.name, near, f.Name)
	}
	// Unless it looks like a tool, a name may be one that a package puts among the built-ins.
	if _, foreign := c.history.effects(s.name); near == "" && (!s.awaited || c.importsForeign() || foreign && c.usesEarlier(s.name)) {
		return Mistake{}, false
	}
	for name := range c.defined {
		near = nearer(s.name, near, name)
	}
	if near != "" {
		m.Message += ". Did you mean: '" + near + "'?"
	}
	return m, true
}

// nearer compares candidates in pairs, since Suggest gives up on a long list.
func nearer(name, best, candidate string) string {
	if best == "" {
		return object.Suggest(name, []string{candidate})
	}
	return object.Suggest(name, []string{min(best, candidate), max(best, candidate)})
}

// comesFirst reports whether a call is awaited by the script's first statement, and has nothing in it that could have an effect.
func comesFirst(module *syntax.Module, call *syntax.Call) bool {
	var value syntax.Expr
	switch s := module.Body[0].(type) {
	case *syntax.ExprStmt:
		value = s.Value
	case *syntax.Assign:
		value = s.Value
	}
	if await, ok := value.(*syntax.Await); !ok || await.Value != syntax.Expr(call) {
		return false
	}
	arguments := slices.Clone(call.Args)
	for _, keyword := range call.Keywords {
		arguments = append(arguments, keyword.Value)
	}
	_, literal := appendArray(nil, arguments)
	return literal
}

// Called returns the plain names that a script calls, and for each whether the script binds it too.
func Called(ctx context.Context, code string) map[string]bool {
	o, _ := read(ctx, code)
	if o == nil {
		return nil
	}
	called := map[string]bool{}
	for _, s := range o.sites {
		called[s.name] = o.bound[s.name] > 0
	}
	return called
}
