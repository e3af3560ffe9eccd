package preflight

import (
	"context"
	"strings"
	"time"

	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/syntax"
)

// A script past these bounds is not checked.
const (
	maxSourceBytes = 1 << 20
	maxTreeBytes   = 32 << 20
	maxTime        = time.Second
)

// outline is what a script does with names. It has no scopes: a name that is bound anywhere counts as bound everywhere.
type outline struct {
	bound    map[string]int  // how often
	used     map[string]bool // true if some use is where a NameError could be caught
	declared []string        // by global statements
	modules  []string        // imported, by their first part
	needed   []string        // those of them that may run and are not relative
	values   map[string]syntax.Expr
	defined  map[string]*syntax.FunctionDef
	yields   map[*syntax.FunctionDef]bool
	sites    []site
	// dynamic is set if the script may bind or look up names that its text does not show.
	dynamic bool
	starred bool
}

// site is a call of a plain name.
type site struct {
	place
	call    *syntax.Call
	name    string
	awaited bool // so that a failure of the call is raised here
}

// place is the surroundings of a node.
type place struct {
	function *syntax.FunctionDef // nil at the top level
	doubtful bool                // the code may never run, or its failure may be caught
	dead     bool                // the code never runs
}

// dynamicNames are the built-ins, modules and attributes through which code reaches a namespace as data.
var dynamicNames = map[string]bool{
	"exec": true, "eval": true, "globals": true, "locals": true, "vars": true, "dir": true, "__import__": true,
	"builtins": true, "__builtins__": true, "__main__": true, "__globals__": true, "f_globals": true, "f_locals": true,
	"f_builtins": true, "modules": true, "import_module": true, "getmodule": true, "global_enum": true,
}

// read returns nil for a script that does not parse within the bounds.
func read(ctx context.Context, code string) (*outline, *syntax.Module) {
	if len(code) > maxSourceBytes {
		return nil, nil
	}
	meter := budget.New(budget.Limits{CPU: maxTime, Memory: maxTreeBytes})
	meter.Begin(ctx)
	defer meter.End()
	module, err := syntax.Parse(code, syntax.Exec, meter)
	if err != nil {
		return nil, nil
	}
	o := &outline{
		bound: map[string]int{}, used: map[string]bool{}, values: map[string]syntax.Expr{},
		defined: map[string]*syntax.FunctionDef{}, yields: map[*syntax.FunctionDef]bool{},
	}
	o.block(module.Body, place{})
	return o, module
}

func (p place) inDoubt(doubt bool) place { return place{p.function, p.doubtful || doubt, p.dead} }

func (p place) skipped(never bool) place {
	return place{p.function, p.doubtful || never, p.dead || never}
}

func (o *outline) block(body []syntax.Stmt, at place) {
	for _, statement := range body {
		o.statement(statement, at)
		at = at.inDoubt(leaves(statement))
	}
}

// leaves reports whether the statements that follow are never reached.
func leaves(statement syntax.Stmt) bool {
	switch s := statement.(type) {
	case *syntax.Return, *syntax.Raise, *syntax.Break, *syntax.Continue:
		return true
	case *syntax.ExprStmt:
		call, ok := s.Value.(*syntax.Call)
		return ok && (lastName(call.Func) == "exit" || lastName(call.Func) == "quit")
	}
	return false
}

// lastName returns b for both b and a.b.
func lastName(e syntax.Expr) string {
	switch e := e.(type) {
	case *syntax.Name:
		return e.ID
	case *syntax.Attribute:
		return e.Attr
	}
	return ""
}

func (o *outline) statement(statement syntax.Stmt, at place) {
	switch s := statement.(type) {
	case *syntax.FunctionDef:
		o.bound[s.Name]++
		if s.DecoratorList == nil {
			o.defined[s.Name] = s
		}
		o.expressions(at, s.DecoratorList...)
		o.parameters(s.Args, at)
		o.typeParameters(s.TypeParams)
		o.block(s.Body, place{function: s})
	case *syntax.ClassDef:
		o.bound[s.Name]++
		o.expressions(at, s.DecoratorList...)
		o.expressions(at, s.Bases...)
		for _, keyword := range s.Keywords {
			o.expressions(at, keyword.Value)
		}
		o.typeParameters(s.TypeParams)
		o.block(s.Body, at.inDoubt(true))
		for _, member := range s.Body {
			if method, ok := member.(*syntax.FunctionDef); ok {
				delete(o.defined, method.Name)
			}
		}
	case *syntax.Return:
		o.expressions(at, s.Value)
	case *syntax.Delete:
		o.targets(at, s.Targets...)
	case *syntax.Assign:
		o.targets(at, s.Targets...)
		o.expressions(at, s.Value)
		if name, ok := s.Targets[0].(*syntax.Name); ok {
			o.values[name.ID] = s.Value
		}
	case *syntax.TypeAlias:
		o.targets(at, s.Name)
	case *syntax.AugAssign:
		o.targets(at, s.Target)
		o.expressions(at, s.Value)
	case *syntax.AnnAssign:
		o.targets(at, s.Target)
		o.expressions(at, s.Value)
	case *syntax.For:
		o.targets(at, s.Target)
		o.expressions(at, s.Iter)
		o.block(s.Body, at)
		o.block(s.OrElse, at)
	case *syntax.While:
		o.branches(s.Test, s.Body, s.OrElse, at)
	case *syntax.If:
		o.branches(s.Test, s.Body, s.OrElse, at)
	case *syntax.With:
		for _, item := range s.Items {
			o.expressions(at, item.ContextExpr)
			o.targets(at, item.OptionalVars)
			at = at.inDoubt(!o.passesErrorsOn(item.ContextExpr))
		}
		o.block(s.Body, at)
	case *syntax.Match:
		o.expressions(at, s.Subject)
		for _, c := range s.Cases {
			o.patterns(c.Pattern)
			o.expressions(at, c.Guard)
			o.block(c.Body, at)
		}
	case *syntax.Raise:
		o.expressions(at, s.Exc, s.Cause)
	case *syntax.Try:
		at = at.inDoubt(true)
		o.block(s.Body, at)
		for _, handler := range s.Handlers {
			o.bound[handler.Name]++
			o.expressions(at, handler.Type)
			o.block(handler.Body, at)
		}
		o.block(s.OrElse, at)
		o.block(s.FinalBody, at)
	case *syntax.Assert:
		o.expressions(at, s.Test)
		o.expressions(at.inDoubt(true), s.Msg)
	case *syntax.Import:
		for _, alias := range s.Names {
			o.imports(alias.Name, alias)
			o.needs(alias.Name, at)
		}
	case *syntax.ImportFrom:
		for _, alias := range s.Names {
			o.imports(s.Module, alias)
		}
		o.needs(s.Module, at.skipped(s.Level > 0))
	case *syntax.Global:
		o.declared = append(o.declared, s.Names...)
	case *syntax.ExprStmt:
		o.expressions(at, s.Value)
	}
}

func (o *outline) branches(test syntax.Expr, body, otherwise []syntax.Stmt, at place) {
	o.expressions(at, test)
	always, never := truthOf(test)
	o.block(body, at.skipped(never))
	o.block(otherwise, at.skipped(always))
}

func truthOf(test syntax.Expr) (always, never bool) {
	if constant, ok := test.(*syntax.Constant); ok {
		never = constant.Value == nil || constant.Value == false || constant.Value == int64(0) || constant.Value == ""
		return !never, never
	}
	return false, lastName(test) == "TYPE_CHECKING"
}

// passesErrorsOn reports whether a context manager is a standard one that never swallows an exception.
func (o *outline) passesErrorsOn(manager syntax.Expr) bool {
	if name, ok := manager.(*syntax.Name); ok && o.bound[name.ID] == 1 {
		manager = o.values[name.ID]
	}
	call, ok := manager.(*syntax.Call)
	if !ok {
		return false
	}
	if name, ok := call.Func.(*syntax.Name); ok && name.ID == "open" {
		return o.bound["open"] == 0
	}
	switch asyncioName(call.Func) {
	case "Semaphore", "BoundedSemaphore", "Lock", "TaskGroup", "timeout":
		return true
	}
	return false
}

// asyncioName returns x for asyncio.x.
func asyncioName(e syntax.Expr) string {
	if attribute, ok := e.(*syntax.Attribute); ok {
		if module, ok := attribute.Value.(*syntax.Name); ok && module.ID == "asyncio" {
			return attribute.Attr
		}
	}
	return ""
}

func (o *outline) imports(module string, alias *syntax.Alias) {
	module, _, _ = strings.Cut(module, ".")
	name, _, _ := strings.Cut(alias.Name, ".")
	o.modules = append(o.modules, module)
	o.dynamic = o.dynamic || dynamicNames[module] || dynamicNames[name]
	o.starred = o.starred || name == "*"
	if alias.AsName != "" {
		name = alias.AsName
	}
	o.bound[name]++
}

func (o *outline) parameters(a *syntax.Arguments, at place) {
	for _, list := range [][]*syntax.Arg{a.PosOnlyArgs, a.Args, a.KwOnlyArgs, {a.VarArg, a.KwArg}} {
		for _, parameter := range list {
			if parameter != nil {
				o.bound[parameter.Arg]++
			}
		}
	}
	o.expressions(at, a.Defaults...)
	o.expressions(at, a.KwDefaults...)
}

func (o *outline) typeParameters(parameters []*syntax.TypeParam) {
	for _, parameter := range parameters {
		o.bound[parameter.Name]++
	}
}

func (o *outline) targets(at place, targets ...syntax.Expr) {
	for _, target := range targets {
		switch t := target.(type) {
		case *syntax.Name:
			o.bound[t.ID]++
		case *syntax.Tuple:
			o.targets(at, t.Elts...)
		case *syntax.List:
			o.targets(at, t.Elts...)
		case *syntax.Starred:
			o.targets(at, t.Value)
		default:
			o.expressions(at, target)
		}
	}
}

func (o *outline) patterns(patterns ...syntax.Pattern) {
	for _, pattern := range patterns {
		switch p := pattern.(type) {
		case *syntax.MatchSequence:
			o.patterns(p.Patterns...)
		case *syntax.MatchOr:
			o.patterns(p.Patterns...)
		case *syntax.MatchMapping:
			o.bound[p.Rest]++
			o.patterns(p.Patterns...)
		case *syntax.MatchClass:
			o.patterns(p.Patterns...)
			o.patterns(p.KwdPatterns...)
		case *syntax.MatchStar:
			o.bound[p.Name]++
		case *syntax.MatchAs:
			o.bound[p.Name]++
			o.patterns(p.Pattern)
		}
	}
}
