package compile

import "github.com/sandboa/sandboa/internal/py/syntax"

func (a *analyser) expressions(exprs []syntax.Expr) {
	for _, e := range exprs {
		a.expression(e)
	}
}

func (a *analyser) expression(expr syntax.Expr) {
	if expr == nil || !a.spend(0) {
		return
	}
	switch e := expr.(type) {
	case *syntax.Name:
		a.use(e.ID)
		if e.ID == "super" && !a.scope.home.hasNamespace() {
			a.scope.home.symbol(classCell).flags |= used
		}
	case *syntax.BoolOp:
		a.expressions(e.Values)
	case *syntax.NamedExpr:
		a.namedExpression(e)
	case *syntax.BinOp:
		a.expression(e.Left)
		a.expression(e.Right)
	case *syntax.UnaryOp:
		a.expression(e.Operand)
	case *syntax.Lambda:
		a.defaults(e.Args)
		a.function(e, e.Args, false, func() { a.expression(e.Body) })
	case *syntax.IfExp:
		a.expressions([]syntax.Expr{e.Test, e.Body, e.OrElse})
	case *syntax.Dict:
		a.expressions(e.Keys)
		a.expressions(e.Values)
	case *syntax.Set:
		a.expressions(e.Elts)
	case *syntax.List:
		a.expressions(e.Elts)
	case *syntax.Tuple:
		a.expressions(e.Elts)
	case *syntax.ListComp:
		a.comprehension(e, comprehensionScope, "list comprehension", e.Generators, e.Elt)
	case *syntax.SetComp:
		a.comprehension(e, comprehensionScope, "set comprehension", e.Generators, e.Elt)
	case *syntax.DictComp:
		a.comprehension(e, comprehensionScope, "dict comprehension", e.Generators, e.Key, e.Value)
	case *syntax.GeneratorExp:
		a.comprehension(e, generatorScope, "generator expression", e.Generators, e.Elt)
	case *syntax.Await:
		a.await(e)
	case *syntax.Yield:
		a.yield(e, "yield", e.Value)
	case *syntax.YieldFrom:
		if a.scope.isAsync {
			a.fail(e, "'yield from' inside async function")
		}
		a.yield(e, "yield from", e.Value)
	case *syntax.Compare:
		a.checkIdentity(e)
		a.expression(e.Left)
		a.expressions(e.Comparators)
	case *syntax.Call:
		a.checkCallee(e.Func)
		a.expression(e.Func)
		a.expressions(e.Args)
		a.keywords(e.Keywords)
	case *syntax.FormattedValue:
		a.expressions([]syntax.Expr{e.Value, e.FormatSpec})
	case *syntax.Interpolation:
		a.expressions([]syntax.Expr{e.Value, e.FormatSpec})
	case *syntax.JoinedStr:
		a.expressions(e.Values)
	case *syntax.TemplateStr:
		a.expressions(e.Values)
	case *syntax.Attribute:
		a.expression(e.Value)
	case *syntax.Subscript:
		a.checkSubscript(e)
		a.expression(e.Value)
		a.expression(e.Slice)
	case *syntax.Starred:
		a.expression(e.Value)
	case *syntax.Slice:
		a.expressions([]syntax.Expr{e.Lower, e.Upper, e.Step})
	}
}

func (a *analyser) keywords(keywords []*syntax.Keyword) {
	seen := map[string]bool{}
	for _, k := range keywords {
		if k.Arg == "__debug__" {
			a.fail(k, "cannot assign to __debug__")
		}
		if k.Arg != "" && seen[k.Arg] {
			a.fail(k, "keyword argument repeated: %s", k.Arg)
		}
		seen[k.Arg] = true
		a.expression(k.Value)
	}
}

func (a *analyser) forbidInAnnotation(at syntax.Node, what string) {
	if a.scope.kind == annotationScope || a.scope.kind == typeParamScope {
		a.fail(at, "%s expression cannot be used within %s", what, a.scope.description)
	}
}

func (a *analyser) yield(at syntax.Node, keyword string, value syntax.Expr) {
	a.forbidInAnnotation(at, "yield")
	switch {
	case a.scope.isComprehension():
		a.fail(at, "'yield' inside %s", a.scope.description)
	case a.scope.hasNamespace():
		a.fail(at, "'%s' outside function", keyword)
	}
	a.scope.yields = true
	a.expression(value)
}

func (a *analyser) await(e *syntax.Await) {
	a.forbidInAnnotation(e, "await")
	switch {
	case a.scope.kind == comprehensionScope:
		a.suspends(e, asyncComprehensionOutside)
	case a.scope.hasNamespace():
		a.suspends(e, "'await' outside function")
	default:
		a.suspends(e, "'await' outside async function")
	}
	a.expression(e.Value)
}

const asyncComprehensionOutside = "asynchronous comprehension outside of an asynchronous function"

// suspends records that the current code awaits, or fails with refusal if it cannot.
func (a *analyser) suspends(at syntax.Node, refusal string) {
	home := a.scope.home
	if !home.isAsync && home.kind != generatorScope && (home.kind != moduleScope || !a.TopLevelAwait) {
		a.fail(at, "%s", refusal)
	}
	home.awaits = true
}

func (a *analyser) iterable(e syntax.Expr) {
	outer := a.inIterable
	a.inIterable = true
	a.expression(e)
	a.inIterable = outer
}

func (a *analyser) comprehension(node syntax.Node, kind scopeKind, description string, clauses []*syntax.Comprehension, results ...syntax.Expr) {
	a.iterable(clauses[0].Iter)
	s := a.newScope(node, kind)
	s.description, s.yields = description, kind == generatorScope
	a.within(s, func() {
		if kind == generatorScope {
			a.bind(node, ".0", parameter)
		}
		for i, clause := range clauses {
			if clause.IsAsync {
				a.suspends(node, asyncComprehensionOutside)
			}
			a.target(clause.Target, loopVariable)
			if i > 0 {
				a.iterable(clause.Iter)
			}
			a.expressions(clause.Ifs)
		}
		a.expressions(results)
	})
}

// namedExpression binds the target of := in the nearest scope that is not a comprehension.
func (a *analyser) namedExpression(e *syntax.NamedExpr) {
	a.forbidInAnnotation(e, "named")
	if a.inIterable {
		a.fail(e, "assignment expression cannot be used in a comprehension iterable expression")
	}
	a.expression(e.Value)
	name, owner := a.mangle(a.scope, e.Target.ID), a.scope
	for ; owner.isComprehension(); owner = owner.parent {
		sym := owner.symbol(name)
		if sym.is(loopVariable) {
			a.fail(e.Target, "assignment expression cannot rebind comprehension iteration variable '%s'", e.Target.ID)
		}
		sym.flags |= used | volatile
	}
	if owner != a.scope && owner.kind == classScope {
		a.fail(e.Target, "assignment expression within a comprehension cannot be used in a class body")
	} else if owner != a.scope && owner.description != "" {
		a.fail(e.Target, "assignment expression within a comprehension cannot be used within %s", owner.description)
	}
	a.within(owner, func() { a.bind(e.Target, e.Target.ID, volatile) })
}
