package compile

import (
	"math"
	"slices"

	"github.com/sandboa/sandboa/internal/py/support/op"
	"github.com/sandboa/sandboa/internal/py/syntax"
)

const (
	maxDirectArguments = 255
	// spareForDefaults registers follow the arguments, so that most native calls can be completed in place.
	spareForDefaults = 2
)

func isDirectCall(e *syntax.Call) bool {
	return len(e.Args)+len(e.Keywords) <= maxDirectArguments && !slices.ContainsFunc(e.Args, isStarred) &&
		!slices.ContainsFunc(e.Keywords, func(k *syntax.Keyword) bool { return k.Arg == "" })
}

func (u *unit) call(e *syntax.Call, dst int32) int32 {
	base := u.top
	if !isDirectCall(e) {
		u.push(e.Func)
		u.pushPositional(base, e.Args)
		if mark := u.top; len(e.Keywords) == 1 && e.Keywords[0].Arg == "" {
			u.result(mark, none, Instr{Op: OnlyKeywords, B: u.value(e.Keywords[0].Value), C: base})
			return u.result(base, dst, Instr{Op: CallUnpacked, X: 1, B: base})
		}
		return u.result(base, dst, Instr{Op: CallUnpacked, X: u.pushKeywords(base, e.Keywords), B: base})
	}
	in := u.pushCallee(e)
	if try, ok := intrinsicOf(e); ok {
		return u.callIntrinsic(try, in, e.Args[0], dst)
	}
	if try, ok := sparingTry(e); ok && u.err == nil {
		return u.callSparing(try, in, e.Args, dst)
	}
	generator := u.pushArguments(e, &in)
	if method, ok := e.Func.(*syntax.Attribute); ok && method.Attr == "get" && in.Op == CallMethod && (in.N == 1 || in.N == 2) {
		in.Op, in.X, in.C = CallGet, 1, int32(freshness(e.Args[0]))
	}
	dst = u.finishCall(in, dst)
	if generator != none {
		u.emit(Instr{Op: DropGenerator, A: generator})
	}
	return dst
}

// pushCallee starts a direct call, and returns its instruction.
func (u *unit) pushCallee(e *syntax.Call) Instr {
	in := Instr{Op: Call, N: uint16(len(e.Args) + len(e.Keywords)), B: u.top}
	method, ok := e.Func.(*syntax.Attribute)
	if !ok {
		u.push(e.Func)
		return in
	}
	// The last instruction of the attribute becomes one that leaves the method unbound.
	u.attribute(method, none)
	if load := &u.code.Instrs[u.here()-1]; load.Op == LoadSuper {
		load.X = 1
	} else {
		load.Op = LoadMethod
	}
	u.temporary()
	in.Op = CallMethod
	return in
}

// pushArguments completes a call's instruction. It returns the register of a first argument that is a generator expression, or none.
func (u *unit) pushArguments(e *syntax.Call, call *Instr) (generator int32) {
	generator = none
	for i, arg := range e.Args {
		if source, ok := arg.(*syntax.GeneratorExp); ok && i == 0 && u.err == nil {
			line := u.line
			u.at(source)
			generator = u.generatorExpression(source, none, Instr{X: uint8(u.top - call.B), N: uint16(len(e.Args))})
			u.line = line
		} else {
			u.push(arg)
		}
	}
	var names Keywords
	for _, k := range e.Keywords {
		u.push(k.Value)
		names = append(names, k.Arg)
	}
	if names != nil {
		call.Op, call.X, call.C = CallKeywords, flag(call.Op == CallMethod), u.constant(names)
	}
	return generator
}

func (u *unit) finishCall(call Instr, dst int32) int32 {
	u.top = u.temporaries(spareForDefaults)
	return u.result(call.B, dst, call)
}

// intrinsicOf returns the instruction that may do what a call looks like.
func intrinsicOf(e *syntax.Call) (try Opcode, ok bool) {
	if len(e.Args) != 1 || len(e.Keywords) != 0 {
		return 0, false
	}
	if method, ok := e.Func.(*syntax.Attribute); ok {
		return TryAppend, method.Attr == "append"
	}
	name, ok := e.Func.(*syntax.Name)
	return TryLen, ok && name.ID == "len"
}

// callIntrinsic generates the argument of a call, the try, and the call for when that declines.
func (u *unit) callIntrinsic(try Opcode, call Instr, argument syntax.Expr, dst int32) int32 {
	place := u.top
	var use op.Mode
	if try == TryLen && place < math.MaxUint16 {
		use = op.Measured
	}
	r := u.valueFor(use, argument)
	var done label
	if r <= math.MaxUint16 {
		in := Instr{Op: try, N: uint16(r), A: dst, B: call.B}
		if dst == none {
			in.A = call.B
		}
		u.jump(&done, in)
	}
	if r != place {
		u.result(place, none, Instr{Op: Move, B: r})
	}
	dst = u.finishCall(call, dst)
	u.place(done)
	return dst
}

// sparingTry returns the instruction that may spare a call the making of its second argument,
// as in `isinstance(x, (A, B))` and `d.get(key, [])`.
func sparingTry(e *syntax.Call) (try Opcode, ok bool) {
	if len(e.Args) != 2 || len(e.Keywords) != 0 {
		return 0, false
	}
	switch callee := e.Func.(type) {
	case *syntax.Name:
		return TryInstance, callee.ID == "isinstance" && freshness(e.Args[1]) == FreshKey
	case *syntax.Attribute:
		list, isList := e.Args[1].(*syntax.List)
		dict, isDict := e.Args[1].(*syntax.Dict)
		return TryEntry, (callee.Attr == "get" || callee.Attr == "setdefault") && (isList && len(list.Elts) == 0 || isDict && len(dict.Keys) == 0)
	}
	return 0, false
}

func (u *unit) callSparing(try Opcode, call Instr, args []syntax.Expr, dst int32) int32 {
	u.push(args[0])
	in, second := Instr{Op: try, A: dst, B: call.B}, u.top
	if dst == none {
		in.A = call.B
	}
	var done label
	if try == TryInstance {
		classes, _ := itemsOf(args[1])
		for _, class := range classes {
			u.push(class)
		}
		in.N = uint16(len(classes))
		u.jump(&done, in)
		u.result(second, none, Instr{Op: BuildTuple, B: second, C: int32(in.N)})
	} else {
		u.jump(&done, in)
		u.push(args[1])
	}
	dst = u.finishCall(call, dst)
	u.place(done)
	return dst
}

// pushPositional pushes a list or tuple of the arguments for the function in callee.
func (u *unit) pushPositional(callee int32, args []syntax.Expr) {
	if len(args) == 1 && isStarred(args[0]) {
		mark := u.top
		u.result(mark, none, Instr{Op: OnlyStarred, B: u.value(args[0].(*syntax.Starred).Value), C: callee})
		return
	}
	u.list(args, none)
}

// pushKeywords pushes a dict of the keywords for the function in callee, and returns 0 instead if there is none.
func (u *unit) pushKeywords(callee int32, keywords []*syntax.Keyword) uint8 {
	if len(keywords) == 0 {
		return 0
	}
	dict := u.newContainer(true, none)
	for _, k := range keywords {
		more := u.push(k.Value)
		if k.Arg != "" {
			u.result(more, none, Instr{Op: BuildRecord, N: 1, B: more, C: u.site(Tuple{k.Arg})})
		}
		u.emit(Instr{Op: AddKeywords, A: dict, B: more, C: callee})
		u.top = dict + 1
	}
	return 1
}
