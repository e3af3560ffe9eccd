package compile

import (
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/syntax"
)

// analyser walks the tree once, to record which names each scope binds and uses.
type analyser struct {
	*compiler
	scope *scope
	all   []*scope
	// conditional is set inside a compound statement of the current scope.
	conditional bool
	// inIterable is set inside the iterable of a comprehension.
	inIterable bool
	// inFinally is set in a finally clause, outside its loops and functions.
	inFinally bool
}

const (
	scopeSize  = 256
	symbolSize = 32
)

func (c *compiler) analyse(tree *syntax.Module) *scope {
	a := &analyser{compiler: c}
	top := a.newScope(tree, moduleScope)
	a.within(top, func() { a.statements(tree.Body) })
	for _, s := range a.all {
		if c.spend(len(s.ordered) * 4 * symbolSize) {
			c.resolve(s)
		}
	}
	return top
}

func (a *analyser) newScope(node any, kind scopeKind) *scope {
	key := scopeKey{node, kind}
	if s := a.scopes[key]; s != nil {
		return s
	}
	a.spend(scopeSize)
	s := &scope{kind: kind, parent: a.scope}
	s.home = s
	if s.isInline() {
		s.home = a.scope.home
	}
	if a.scope != nil {
		s.private = a.scope.private
	}
	a.scopes[key], a.all = s, append(a.all, s)
	return s
}

func (a *analyser) within(s *scope, visit func()) {
	outer, conditional := a.scope, a.conditional
	a.scope, a.conditional = s, false
	a.markingFinally(false, visit)
	a.scope, a.conditional = outer, conditional
}

// lazily visits expressions that an annotation scope evaluates.
func (a *analyser) lazily(node any, description string, exprs ...syntax.Expr) {
	s := a.newScope(node, annotationScope)
	s.description = description
	a.within(s, func() { a.expressions(exprs) })
}

func (a *analyser) use(name string) {
	name = a.mangle(a.scope, name)
	a.scope.viewOf(name).symbol(name).flags |= used
}

func (a *analyser) bind(at syntax.Node, name string, flags symbolFlags) *symbol {
	if name == "__debug__" {
		if flags&deleted != 0 {
			a.fail(at, "cannot delete __debug__")
		}
		a.fail(at, "cannot assign to __debug__")
	}
	sym := a.scope.symbol(a.mangle(a.scope, name))
	sym.flags |= bound | flags
	return sym
}

func (a *analyser) statements(body []syntax.Stmt) {
	for _, stmt := range body {
		if a.spend(0) {
			a.statement(stmt)
		}
	}
}

func (a *analyser) blocks(bodies ...[]syntax.Stmt) {
	outer := a.conditional
	a.conditional = true
	for _, body := range bodies {
		a.statements(body)
	}
	a.conditional = outer
}

func (a *analyser) statement(stmt syntax.Stmt) {
	switch s := stmt.(type) {
	case *syntax.FunctionDef:
		a.bind(s, s.Name, 0)
		a.expressions(s.DecoratorList)
		a.defaults(s.Args)
		a.generic(s, s.TypeParams, func() {
			if list := a.annotationsOf(s); len(list) > 0 {
				a.annotations(s, list...)
			}
			a.function(s, s.Args, s.IsAsync, func() { a.statements(s.Body) })
		})
	case *syntax.ClassDef:
		a.class(s)
	case *syntax.TypeAlias:
		a.target(s.Name, 0)
		a.generic(s, s.TypeParams, func() { a.lazily(s, "a type alias", s.Value) })
	case *syntax.Break:
		a.checkJump(s, "break")
	case *syntax.Continue:
		a.checkJump(s, "continue")
	case *syntax.Return:
		a.checkJump(s, "return")
		a.expression(s.Value)
	case *syntax.Delete:
		for _, target := range s.Targets {
			a.target(target, deleted)
		}
	case *syntax.Assign:
		for _, target := range s.Targets {
			a.target(target, 0)
		}
		a.expression(s.Value)
	case *syntax.AugAssign:
		a.target(s.Target, 0)
		a.expression(s.Value)
	case *syntax.AnnAssign:
		a.annotatedAssign(s)
	case *syntax.For:
		if s.IsAsync {
			a.suspends(s, "'async for' outside async function")
		}
		a.target(s.Target, 0)
		a.expression(s.Iter)
		a.markingFinally(false, func() { a.blocks(s.Body) })
		a.blocks(s.OrElse)
	case *syntax.While:
		a.expression(s.Test)
		a.markingFinally(false, func() { a.blocks(s.Body) })
		a.blocks(s.OrElse)
	case *syntax.If:
		a.expression(s.Test)
		a.blocks(s.Body, s.OrElse)
	case *syntax.With:
		if s.IsAsync {
			a.suspends(s, "'async with' outside async function")
		}
		for _, item := range s.Items {
			a.expression(item.ContextExpr)
			a.target(item.OptionalVars, 0)
		}
		a.blocks(s.Body)
	case *syntax.Match:
		a.expression(s.Subject)
		for _, c := range s.Cases {
			a.pattern(c.Pattern)
			a.expression(c.Guard)
			a.blocks(c.Body)
		}
	case *syntax.Raise:
		a.expressions([]syntax.Expr{s.Exc, s.Cause})
	case *syntax.Try:
		a.blocks(s.Body)
		for _, h := range s.Handlers {
			a.expression(h.Type)
			if h.Name != "" {
				a.bind(h, h.Name, 0).flags |= deleted
			}
			a.blocks(h.Body)
		}
		a.blocks(s.OrElse)
		a.markingFinally(true, func() { a.blocks(s.FinalBody) })
	case *syntax.Assert:
		a.checkAssertion(s)
		a.expressions([]syntax.Expr{s.Test, s.Msg})
	case *syntax.Import:
		a.aliases(s.Names)
	case *syntax.ImportFrom:
		if isFuture(s) && (a.lastFuture == nil || s.Line > a.lastFuture.Position().Line) {
			a.fail(s, "from __future__ imports must occur at the beginning of the file")
		}
		a.aliases(s.Names)
	case *syntax.Global:
		a.declare(s, s.Names, "global", declaredGlobal)
	case *syntax.Nonlocal:
		if a.scope.kind == moduleScope {
			a.fail(s, "nonlocal declaration not allowed at module level")
		}
		a.declare(s, s.Names, "nonlocal", declaredNonlocal)
	case *syntax.ExprStmt:
		a.expression(s.Value)
	}
}

func (a *analyser) aliases(names []*syntax.Alias) {
	for _, alias := range names {
		if alias.Name != "*" {
			a.bind(alias, boundName(alias), 0)
		} else if a.scope.kind != moduleScope {
			a.fail(alias, "import * only allowed at module level")
		}
	}
}

func boundName(alias *syntax.Alias) string {
	if alias.AsName != "" {
		return alias.AsName
	}
	top, _, _ := strings.Cut(alias.Name, ".")
	return top
}

func (a *analyser) declare(at syntax.Node, names []string, keyword string, flag symbolFlags) {
	for _, name := range names {
		sym := a.scope.symbol(a.mangle(a.scope, name))
		switch {
		case sym.is(parameter):
			a.fail(at, "name '%s' is parameter and %s", name, keyword)
		case sym.is(used):
			a.fail(at, "name '%s' is used prior to %s declaration", name, keyword)
		case sym.is(annotatedName):
			a.fail(at, "annotated name '%s' can't be %s", name, keyword)
		case sym.is(bound):
			a.fail(at, "name '%s' is assigned to before %s declaration", name, keyword)
		case sym.is((declaredGlobal | declaredNonlocal) &^ flag):
			a.fail(sym.declaration, "name '%s' is nonlocal and global", name)
		}
		sym.flags |= flag
		sym.declaration = at
	}
}

func (a *analyser) annotatedAssign(s *syntax.AnnAssign) {
	name, isName := s.Target.(*syntax.Name)
	if isName && s.Simple {
		sym := a.bind(name, name.ID, annotatedName)
		if sym.is(declaredGlobal) && a.scope.kind != moduleScope {
			a.fail(s, "annotated name '%s' can't be global", name.ID)
		} else if sym.is(declaredNonlocal) {
			a.fail(s, "annotated name '%s' can't be nonlocal", name.ID)
		}
		if (a.scope.kind == classScope || a.scope.kind == moduleScope) && !a.SkipAnnotations {
			// A module can be asked for its annotations before it has run to its end.
			entry := annotation{name: sym.name, value: s.Annotation, statement: s, conditional: a.conditional || a.scope.kind == moduleScope}
			a.scope.annotated = append(a.scope.annotated, entry)
			if entry.conditional && !a.stringAnnotations {
				a.scope.needHiddenCell(annotatedCell)
			}
			a.annotations(a.scope, entry)
		}
	} else if !isName || s.Value != nil {
		a.target(s.Target, 0)
	}
	a.expression(s.Value)
}

func (a *analyser) annotations(owner any, list ...annotation) {
	for _, entry := range list {
		if a.stringAnnotations {
			entry.value = nil
		}
		a.lazily(owner, "an annotation", entry.value)
	}
}

func (a *analyser) defaults(args *syntax.Arguments) {
	a.expressions(args.Defaults)
	a.expressions(args.KwDefaults)
}

// parametersOf returns the parameters in the order of their registers.
func parametersOf(args *syntax.Arguments) []*syntax.Arg {
	all := slices.Concat(args.PosOnlyArgs, args.Args, args.KwOnlyArgs, []*syntax.Arg{args.VarArg, args.KwArg})
	return slices.DeleteFunc(all, func(arg *syntax.Arg) bool { return arg == nil })
}

func (a *analyser) function(node syntax.Node, args *syntax.Arguments, isAsync bool, body func()) {
	s := a.newScope(node, functionScope)
	s.isAsync = isAsync
	a.within(s, func() {
		for _, arg := range parametersOf(args) {
			if s.symbols[a.mangle(s, arg.Arg)] != nil {
				a.fail(arg, "duplicate argument '%s' in function definition", arg.Arg)
			}
			a.bind(arg, arg.Arg, parameter)
		}
		body()
	})
}

func (a *analyser) class(s *syntax.ClassDef) {
	a.bind(s, s.Name, 0)
	a.expressions(s.DecoratorList)
	a.generic(s, s.TypeParams, func() {
		a.expressions(s.Bases)
		a.keywords(s.Keywords)
		body := a.newScope(s, classScope)
		body.private = &privateNames{class: strings.TrimLeft(s.Name, "_")}
		a.within(body, func() {
			if len(s.TypeParams) > 0 {
				a.use(typeParamsName)
			}
			a.statements(s.Body)
		})
	})
}

// The keys of the scopes that evaluate a type parameter's bound and default.
type (
	boundOf   struct{ *syntax.TypeParam }
	defaultOf struct{ *syntax.TypeParam }
)

// generic visits a definition inside the scope of its type parameters, if it has any.
func (a *analyser) generic(node syntax.Node, params []*syntax.TypeParam, visit func()) {
	if len(params) == 0 {
		visit()
		return
	}
	s := a.newScope(node, typeParamScope)
	s.description = "the definition of a generic"
	a.within(s, func() {
		a.bind(node, typeParamsName, 0)
		hasDefault := false
		for _, p := range params {
			if s.symbols[a.mangle(s, p.Name)] != nil {
				a.fail(p, "duplicate type parameter '%s'", p.Name)
			}
			if hasDefault && p.DefaultValue == nil {
				a.fail(p, "non-default type parameter '%s' follows default type parameter", p.Name)
			}
			hasDefault = p.DefaultValue != nil
			a.bind(p, p.Name, 0)
		}
		for _, p := range params {
			if p.Bound != nil {
				a.lazily(boundOf{p}, "a TypeVar bound", p.Bound)
			}
			if p.DefaultValue != nil {
				a.lazily(defaultOf{p}, "a TypeVar default", p.DefaultValue)
			}
		}
		visit()
	})
}

func (a *analyser) target(target syntax.Expr, flags symbolFlags) {
	switch e := target.(type) {
	case *syntax.Name:
		if sym := a.bind(e, e.ID, flags); sym.is(loopVariable) && sym.is(volatile) {
			a.fail(e, "comprehension inner loop cannot rebind assignment expression target '%s'", e.ID)
		}
	case *syntax.Tuple:
		a.targets(e.Elts, flags)
	case *syntax.List:
		a.targets(e.Elts, flags)
	case *syntax.Starred:
		a.target(e.Value, flags)
	case *syntax.Attribute:
		if e.Attr == "__debug__" {
			a.fail(e, "cannot assign to __debug__")
		}
		if owner, ok := e.Value.(*syntax.Name); ok && owner.ID == "self" && flags&deleted == 0 {
			a.selfAttribute(e.Attr)
		}
		a.expression(e)
	case *syntax.Subscript:
		a.expressions([]syntax.Expr{e.Value, e.Slice})
	default:
		a.expression(e)
	}
}

func (a *analyser) targets(targets []syntax.Expr, flags symbolFlags) {
	for _, target := range targets {
		a.target(target, flags)
	}
}

func (a *analyser) selfAttribute(name string) {
	for s := a.scope.parent; s != nil; s = s.parent {
		if s.kind == classScope {
			s.selfAttributes = append(s.selfAttributes, name)
			return
		}
	}
}

func (a *analyser) pattern(pattern syntax.Pattern) {
	walkPattern(pattern, func(at syntax.Pattern, name string) { a.bind(at, name, 0) }, a.expression)
}

// walkPattern reports the names that a pattern binds and the expressions in it.
func walkPattern(pattern syntax.Pattern, bind func(syntax.Pattern, string), expression func(syntax.Expr)) {
	var name string
	var inner []syntax.Pattern
	switch p := pattern.(type) {
	case *syntax.MatchValue:
		expression(p.Value)
	case *syntax.MatchSequence:
		inner = p.Patterns
	case *syntax.MatchMapping:
		for _, key := range p.Keys {
			expression(key)
		}
		name, inner = p.Rest, p.Patterns
	case *syntax.MatchClass:
		expression(p.Cls)
		inner = slices.Concat(p.Patterns, p.KwdPatterns)
	case *syntax.MatchStar:
		name = p.Name
	case *syntax.MatchAs:
		name, inner = p.Name, []syntax.Pattern{p.Pattern}
	case *syntax.MatchOr:
		inner = p.Patterns
	}
	for _, p := range inner {
		walkPattern(p, bind, expression)
	}
	if name != "" {
		bind(pattern, name)
	}
}
