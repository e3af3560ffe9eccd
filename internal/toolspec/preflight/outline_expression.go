package preflight

import "github.com/sandboa/sandboa/internal/py/syntax"

func (o *outline) expressions(at place, list ...syntax.Expr) {
	for _, e := range list {
		o.expression(e, at)
	}
}

func (o *outline) expression(expression syntax.Expr, at place) {
	switch e := expression.(type) {
	case *syntax.Name:
		o.used[e.ID] = o.used[e.ID] || at.doubtful
	case *syntax.Attribute:
		o.dynamic = o.dynamic || dynamicNames[e.Attr]
		o.expression(e.Value, at)
	case *syntax.Await:
		o.awaited(e.Value, at)
	case *syntax.Call:
		o.call(e, at, asyncioName(e.Func) == "run")
	case *syntax.NamedExpr:
		o.bound[e.Target.ID]++
		o.expression(e.Value, at)
	case *syntax.Lambda:
		o.parameters(e.Args, at)
		o.expression(e.Body, at.inDoubt(true))
	case *syntax.IfExp:
		always, never := truthOf(e.Test)
		o.expression(e.Test, at)
		o.expression(e.Body, at.inDoubt(never))
		o.expression(e.OrElse, at.inDoubt(always))
	case *syntax.BoolOp:
		for _, value := range e.Values {
			o.expression(value, at)
			_, constant := value.(*syntax.Constant)
			at = at.inDoubt(constant)
		}
	case *syntax.ListComp:
		o.comprehension(e.Generators, at, e.Elt)
	case *syntax.SetComp:
		o.comprehension(e.Generators, at, e.Elt)
	case *syntax.DictComp:
		o.comprehension(e.Generators, at, e.Key, e.Value)
	case *syntax.GeneratorExp:
		o.comprehension(e.Generators, at.inDoubt(true), e.Elt)
	case *syntax.Yield:
		o.yields[at.function] = true
		o.expression(e.Value, at)
	case *syntax.YieldFrom:
		o.yields[at.function] = true
		o.expression(e.Value, at)
	case *syntax.BinOp:
		o.expressions(at, e.Left, e.Right)
	case *syntax.UnaryOp:
		o.expression(e.Operand, at)
	case *syntax.Compare:
		o.expression(e.Left, at)
		o.expressions(at, e.Comparators...)
	case *syntax.Dict:
		o.expressions(at, e.Keys...)
		o.expressions(at, e.Values...)
	case *syntax.Set:
		o.expressions(at, e.Elts...)
	case *syntax.List:
		o.expressions(at, e.Elts...)
	case *syntax.Tuple:
		o.expressions(at, e.Elts...)
	case *syntax.JoinedStr:
		o.expressions(at, e.Values...)
	case *syntax.TemplateStr:
		o.expressions(at, e.Values...)
	case *syntax.FormattedValue:
		o.expressions(at, e.Value, e.FormatSpec)
	case *syntax.Interpolation:
		o.expressions(at, e.Value, e.FormatSpec)
	case *syntax.Subscript:
		o.expressions(at, e.Value, e.Slice)
	case *syntax.Slice:
		o.expressions(at, e.Lower, e.Upper, e.Step)
	case *syntax.Starred:
		o.expression(e.Value, at)
	}
}

func (o *outline) comprehension(clauses []*syntax.Comprehension, at place, elements ...syntax.Expr) {
	for _, clause := range clauses {
		o.targets(at, clause.Target)
		o.expression(clause.Iter, at)
		o.expressions(at, clause.Ifs...)
	}
	o.expressions(at, elements...)
}

// awaited reads an expression that is awaited, or that is spread into asyncio.gather.
func (o *outline) awaited(expression syntax.Expr, at place) {
	switch e := expression.(type) {
	case *syntax.Call:
		o.call(e, at, true)
	case *syntax.Starred:
		switch items := e.Value.(type) {
		case *syntax.ListComp:
			o.comprehension(items.Generators, at)
			o.awaited(items.Elt, at)
		case *syntax.GeneratorExp:
			o.comprehension(items.Generators, at)
			o.awaited(items.Elt, at)
		case *syntax.List:
			for _, item := range items.Elts {
				o.awaited(item, at)
			}
		default:
			o.expression(items, at)
		}
	default:
		o.expression(e, at)
	}
}

func (o *outline) call(call *syntax.Call, at place, awaited bool) {
	o.expression(call.Func, at)
	o.importsByCall(call, at)
	if name, ok := call.Func.(*syntax.Name); ok {
		o.sites = append(o.sites, site{at, call, name.ID, awaited})
	}
	for i, argument := range call.Args {
		if awaited && o.awaitsArgument(call, i) {
			o.awaited(argument, at)
		} else {
			o.expression(argument, at)
		}
	}
	for _, keyword := range call.Keywords {
		o.expression(keyword.Value, at)
	}
}

// awaitsArgument reports whether a function of asyncio awaits an argument, and raises what that raises.
func (o *outline) awaitsArgument(call *syntax.Call, position int) bool {
	switch asyncioName(call.Func) {
	case "gather":
		return len(call.Keywords) == 0 // its only keyword is return_exceptions
	case "run", "wait_for", "shield", "create_task":
		return position == 0
	}
	return false
}

// isDynamic is dynamic, with the built-ins that the script has not taken for variables of its own, as it often takes dir.
func (o *outline) isDynamic() bool {
	for name := range dynamicNames {
		if _, used := o.used[name]; used && o.bound[name] == 0 {
			return true
		}
	}
	for _, s := range o.sites {
		if dynamicNames[s.name] {
			return true
		}
	}
	return o.dynamic
}

// reached returns the calls whose failure would end the script: those of the top level, and of the functions that these run.
func (o *outline) reached() (sites []site) {
	within := map[*syntax.FunctionDef][]site{}
	for _, s := range o.sites {
		if !s.doubtful {
			within[s.function] = append(within[s.function], s)
		}
	}
	sites = within[nil]
	for i := 0; i < len(sites); i++ {
		s := sites[i]
		if f := o.defined[s.name]; f != nil && o.bound[s.name] == 1 && !o.yields[f] && (s.awaited || !f.IsAsync) {
			sites = append(sites, within[f]...)
			delete(within, f)
		}
	}
	return sites
}
