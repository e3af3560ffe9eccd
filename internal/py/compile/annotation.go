package compile

import (
	"cmp"
	"slices"

	"github.com/sandboa/sandboa/internal/py/support/op"
	"github.com/sandboa/sandboa/internal/py/syntax"
)

// typingSupport is the module that makes type parameters and aliases.
const typingSupport = "_typing"

// annotation is one entry of __annotations__.
type annotation struct {
	name  string
	value syntax.Expr
	// statement is set for a variable. A conditional one counts only once it has been reached.
	statement   *syntax.AnnAssign
	conditional bool
}

// annotationsOf returns a function's annotations; the names are not yet mangled.
func (c *compiler) annotationsOf(s *syntax.FunctionDef) (list []annotation) {
	if c.SkipAnnotations {
		return nil
	}
	args := s.Args
	for _, arg := range slices.Concat(args.Args, args.PosOnlyArgs, []*syntax.Arg{args.VarArg}, args.KwOnlyArgs, []*syntax.Arg{args.KwArg}) {
		if arg != nil && arg.Annotation != nil {
			list = append(list, annotation{name: arg.Arg, value: arg.Annotation})
		}
	}
	if s.Returns != nil {
		list = append(list, annotation{name: "return", value: s.Returns})
	}
	return list
}

// startAnnotations prepares a class or module for its annotated variables.
func (u *unit) startAnnotations() {
	if cell := u.scope.hiddenCell(annotatedCell); cell != nil {
		mark := u.top
		u.emit(Instr{Op: StoreCell, A: u.buildFromRegisters(BuildSet, nil, none), B: cell.register})
		u.top = mark
	}
	if u.stringAnnotations && len(u.scope.annotated) > 0 {
		u.storeInNamespace("__annotations__", u.newContainer(true, none))
	}
}

func (u *unit) reachAnnotation(s *syntax.AnnAssign) {
	i, found := slices.BinarySearchFunc(u.scope.annotated, s, func(a annotation, s *syntax.AnnAssign) int {
		return cmp.Or(cmp.Compare(a.statement.Line, s.Line), cmp.Compare(a.statement.Col, s.Col))
	})
	switch {
	case !found:
	case u.stringAnnotations:
		dict := u.result(u.top, none, Instr{Op: LoadName, C: u.site("__annotations__")})
		u.emit(Instr{Op: SetItem, A: u.load(u.unparse(s.Annotation), none), B: dict, C: u.load(u.scope.annotated[i].name, none)})
	case u.scope.annotated[i].conditional:
		u.emit(Instr{Op: SetAdd, A: u.loadVariable(u.scope.hiddenCell(annotatedCell), none), B: u.load(int64(i), none)})
	}
}

// storeAnnotate binds the function that evaluates the annotations of a class or module.
func (u *unit) storeAnnotate(name string) {
	if len(u.scope.annotated) > 0 {
		u.storeInNamespace(name, u.pushAnnotate(u.scope, u.scope.annotated))
	}
}

// newLazyFunction starts an annotation scope's function; its one parameter, in register 0, is the format.
func (u *unit) newLazyFunction(owner any, name string) *unit {
	inner := u.newUnit(u, u.scopes[scopeKey{owner, annotationScope}], name, u.line)
	inner.code.Positional, inner.code.PositionalOnly = 1, 1
	if u.lazyOnLine == nil {
		u.lazyOnLine = map[int32]int32{}
	}
	inner.code.Place = u.lazyOnLine[u.line]
	u.lazyOnLine[u.line]++
	inner.declare(&symbol{name: "format", scope: inner.scope})
	inner.prologue()
	return inner
}

func (u *unit) pushAnnotate(owner any, list []annotation) int32 {
	inner := u.newLazyFunction(owner, "__annotate__")
	dict := inner.newContainer(true, none)
	for i, entry := range list {
		var skip label
		if entry.conditional {
			reached := inner.loadVariable(u.scope.hiddenCell(annotatedCell), none)
			isReached := inner.result(reached, none, Instr{Op: In, B: inner.load(int64(i), none), C: reached})
			inner.jump(&skip, Instr{Op: JumpIf, A: isReached})
		}
		inner.top = dict + 1
		value := inner.annotationValue(entry.value)
		inner.emit(Instr{Op: SetItem, A: value, B: dict, C: inner.load(u.mangle(u.scope, entry.name), none)})
		inner.place(skip)
	}
	inner.emit(Instr{Op: Return, A: dict})
	return u.makeFunction(u.top, none, inner, 0)
}

// annotationValue pushes an annotation in the format that was asked for.
func (u *unit) annotationValue(e syntax.Expr) int32 {
	text := u.unparse(e)
	if u.stringAnnotations {
		return u.load(text, none)
	}
	var evaluate, done label
	u.jump(&evaluate, Instr{Op: JumpCompareInt, N: uint16(op.Eq), A: 0, B: FormatString})
	if literal, ok := stringOf(e); ok {
		text = literal
	}
	r := u.load(text, none)
	u.jump(&done, Instr{Op: Jump})
	u.place(evaluate)
	u.top = r
	u.orForwardRef(text, none, func() int32 { return u.unpackedValue(e) })
	u.place(done)
	return r
}

// unpackedValue evaluates an annotation or default, which may be *Ts.
func (u *unit) unpackedValue(e syntax.Expr) int32 {
	starred, ok := e.(*syntax.Starred)
	if !ok {
		return u.value(e)
	}
	r := u.push(starred.Value)
	u.emit(Instr{Op: Unpack, A: r, B: r, C: 1})
	return r
}

// orForwardRef evaluates part of an annotation, with a forward reference to text standing in if that fails.
func (u *unit) orForwardRef(text string, dst int32, evaluate func() int32) int32 {
	mark := u.top
	handler := u.protect(mark, func() {
		if r := evaluate(); r != mark {
			u.result(mark, none, Instr{Op: Move, B: r})
		}
	})
	var done label
	u.jump(&done, Instr{Op: Jump})
	u.catch(handler, func(exception int32) {
		u.emit(Instr{Op: ForwardRef, A: mark, B: exception, C: u.constant(text)})
	})
	u.place(done)
	return u.settle(mark, dst, u.temporary())
}

// pushLazy pushes a function that evaluates e when it is called, or None if there is no e.
func (u *unit) pushLazy(owner any, name string, e syntax.Expr) {
	if e == nil {
		u.load(nil, none)
		return
	}
	defaults := u.load(Tuple{int64(1)}, none)
	inner := u.newLazyFunction(owner, name)
	inner.emit(Instr{Op: Return, A: inner.annotationValue(e)})
	u.makeFunction(defaults, none, inner, HasDefaults)
}

// generic pushes the result of define, which runs in the scope of the type
// parameters and gets the register of their tuple, or none if there are none.
func (u *unit) generic(node syntax.Node, params []*syntax.TypeParam, define func(typeParams int32) int32) int32 {
	if len(params) == 0 {
		return define(none)
	}
	mark, result := u.top, none
	u.inline(u.scopes[scopeKey{node, typeParamScope}], func() {
		first := u.top
		for _, p := range params {
			u.storeName(p.Name, u.typeParameter(p), false)
		}
		tuple := u.result(first, none, Instr{Op: BuildTuple, B: first, C: int32(len(params))})
		u.storeName(typeParamsName, tuple, false)
		result = define(tuple)
	})
	return u.settle(mark, none, result)
}

func (u *unit) typeParameter(p *syntax.TypeParam) int32 {
	makers := [...]string{syntax.TypeVar: "_type_var", syntax.TypeVarTuple: "_type_var_tuple", syntax.ParamSpec: "_param_spec"}
	maker := u.support(typingSupport, makers[p.Kind])
	u.load(p.Name, none)
	if p.Kind == syntax.TypeVar {
		upperBound, constraints := p.Bound, syntax.Expr(nil)
		if _, ok := p.Bound.(*syntax.Tuple); ok {
			upperBound, constraints = nil, p.Bound
		}
		u.pushLazy(boundOf{p}, p.Name, upperBound)
		u.pushLazy(boundOf{p}, p.Name, constraints)
	}
	u.pushLazy(defaultOf{p}, p.Name, p.DefaultValue)
	return u.callPushed(maker, none)
}

func (u *unit) typeAlias(s *syntax.TypeAlias) {
	alias := u.generic(s, s.TypeParams, func(typeParams int32) int32 {
		maker := u.support(typingSupport, "_type_alias")
		u.load(s.Name.ID, none)
		if typeParams == none {
			u.load(Tuple(nil), none)
		} else {
			u.result(u.top, none, Instr{Op: Move, B: typeParams})
		}
		u.pushLazy(s, s.Name.ID, s.Value)
		return u.callPushed(maker, none)
	})
	u.storeName(s.Name.ID, alias, true)
}
