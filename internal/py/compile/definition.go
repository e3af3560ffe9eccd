package compile

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/syntax"
)

// makeFunction finishes an inner unit and emits the making of its function, whose parts start at mark.
func (u *unit) makeFunction(mark, dst int32, inner *unit, parts uint8) int32 {
	u.code.Children = append(u.code.Children, inner.finish())
	return u.result(mark, dst, Instr{Op: MakeFunction, X: parts, B: mark, C: int32(len(u.code.Children) - 1)})
}

func (u *unit) newFunction(node syntax.Node, name string, line int32, args *syntax.Arguments) *unit {
	inner := u.newUnit(u, u.scopes[scopeKey{node, functionScope}], name, line)
	code := inner.code
	code.PositionalOnly, code.Positional = len(args.PosOnlyArgs), len(args.PosOnlyArgs)+len(args.Args)
	code.KeywordOnly, code.VarArgs, code.VarKeywords = len(args.KwOnlyArgs), args.VarArg != nil, args.KwArg != nil
	inner.prologue()
	return inner
}

func (u *unit) pushDefaults(args *syntax.Arguments) (parts uint8) {
	if len(args.Defaults) > 0 {
		u.tuple(args.Defaults, none)
		parts |= HasDefaults
	}
	keywords := new(syntax.Dict)
	for i, value := range args.KwDefaults {
		if value != nil {
			keywords.Keys = append(keywords.Keys, &syntax.Constant{Value: u.mangle(u.scope, args.KwOnlyArgs[i].Arg)})
			keywords.Values = append(keywords.Values, value)
		}
	}
	if len(keywords.Keys) > 0 {
		u.dict(keywords, none)
		parts |= HasKeywordDefaults
	}
	return parts
}

func (u *unit) lambda(e *syntax.Lambda, dst int32) int32 {
	mark := u.top
	parts := u.pushDefaults(e.Args)
	inner := u.newFunction(e, "<lambda>", e.Line, e.Args)
	inner.code.Place = e.Col
	inner.emit(Instr{Op: Return, A: inner.value(e.Body)})
	return u.makeFunction(mark, dst, inner, parts)
}

// decorated binds a name to what define pushes, passed through the decorators.
func (u *unit) decorated(s syntax.Stmt, name string, decorators []syntax.Expr, define func(firstLine int32)) {
	first, line := u.top, s.Position().Line
	for _, decorator := range decorators {
		u.push(decorator)
		line = min(line, decorator.Position().Line)
	}
	define(line)
	for i, decorator := range slices.Backward(decorators) {
		u.at(decorator)
		u.callPushed(first+int32(i), none)
	}
	u.at(s)
	u.storeName(name, first, true)
}

func (u *unit) functionDefinition(s *syntax.FunctionDef) {
	u.decorated(s, s.Name, s.DecoratorList, func(firstLine int32) {
		mark := u.top
		parts := u.pushDefaults(s.Args)
		defaults := u.top - mark
		function := u.generic(s, s.TypeParams, func(typeParams int32) int32 {
			first := mark
			if typeParams != none {
				first = u.top
				for i := range defaults {
					u.result(u.top, none, Instr{Op: Move, B: mark + i})
				}
			}
			if list := u.annotationsOf(s); len(list) > 0 {
				u.pushAnnotate(s, list)
				parts |= HasAnnotate
			}
			inner := u.newFunction(s, s.Name, firstLine, s.Args)
			inner.code.Doc = u.docstring(s.Body)
			inner.statements(s.Body)
			inner.emit(Instr{Op: Return, A: inner.load(nil, none)})
			function := u.makeFunction(first, none, inner, parts)
			if typeParams != none {
				u.emit(Instr{Op: SetAttr, A: typeParams, B: function, C: u.site("__type_params__")})
			}
			return function
		})
		u.settle(mark, none, function)
	})
}

func (u *unit) classDefinition(s *syntax.ClassDef) {
	u.decorated(s, s.Name, s.DecoratorList, func(firstLine int32) {
		u.generic(s, s.TypeParams, func(typeParams int32) int32 {
			body := u.makeFunction(u.top, none, u.classBody(s, firstLine), 0)
			u.load(s.Name, none)
			bases := u.list(s.Bases, none)
			if typeParams != none {
				base := u.support(typingSupport, "_generic_base")
				u.result(u.top, none, Instr{Op: Move, B: typeParams})
				u.emit(Instr{Op: ListAppend, A: bases, B: u.callPushed(base, none)})
				u.top = bases + 1
			}
			return u.result(body, none, Instr{Op: BuildClass, X: u.pushKeywords(body, s.Keywords), B: body})
		})
	})
}

func (u *unit) classBody(s *syntax.ClassDef, firstLine int32) *unit {
	body := u.newUnit(u, u.scopes[scopeKey{s, classScope}], s.Name, firstLine)
	body.prologue()
	if cell := body.scope.hiddenCell(classDictCell); cell != nil {
		body.emit(Instr{Op: StoreCell, A: body.result(body.top, none, Instr{Op: LoadNamespace}), B: cell.register})
	}
	body.storeInNamespace("__module__", body.result(body.top, none, Instr{Op: LoadName, C: body.site("__name__")}))
	body.storeInNamespace("__qualname__", body.load(body.code.QualName, none))
	body.storeInNamespace("__firstlineno__", body.load(int64(firstLine), none))
	if len(s.TypeParams) > 0 {
		body.storeInNamespace("__type_params__", body.loadVariable(body.lookup(typeParamsName).variable, none))
	}
	if doc := u.docstring(s.Body); doc != nil {
		body.storeInNamespace("__doc__", body.load(*doc, none))
	}
	body.startAnnotations()
	body.statements(s.Body)
	if !u.stringAnnotations {
		body.storeAnnotate("__annotate_func__")
	}
	var attributes Tuple
	u.budget.Owe(len(body.scope.selfAttributes))
	for _, name := range slices.Compact(slices.Sorted(slices.Values(body.scope.selfAttributes))) {
		attributes = append(attributes, name)
	}
	body.storeInNamespace("__static_attributes__", body.load(attributes, none))
	if cell := body.scope.hiddenCell(classDictCell); cell != nil {
		body.emit(Instr{Op: StoreName, A: cell.register, C: body.site("__classdictcell__")})
	}
	// The body returns the __class__ cell, for the check that the metaclass has filled it.
	if cell := body.scope.hiddenCell(classCell); cell != nil {
		body.emit(Instr{Op: StoreName, A: cell.register, C: body.site("__classcell__")})
		body.emit(Instr{Op: Return, A: cell.register})
	} else {
		body.emit(Instr{Op: Return, A: body.load(nil, none)})
	}
	return body
}
