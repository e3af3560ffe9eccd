package compile

import (
	"math"
	"slices"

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
	if name, ok := e.Func.(*syntax.Name); ok && name.ID == "len" && len(e.Args) == 1 && len(e.Keywords) == 0 {
		return u.callLen(e, dst)
	}
	in := Instr{Op: Call, N: uint16(len(e.Args) + len(e.Keywords)), B: base, C: none}
	if method, ok := e.Func.(*syntax.Attribute); ok {
		// The last instruction of the attribute becomes one that leaves the method unbound.
		u.attribute(method, none)
		if load := &u.code.Instrs[u.here()-1]; load.Op == LoadSuper {
			load.X = 1
		} else {
			load.Op = LoadMethod
		}
		u.temporary()
		in.Op = CallMethod
	} else {
		u.push(e.Func)
	}
	for _, arg := range e.Args {
		u.push(arg)
	}
	var names Keywords
	for _, k := range e.Keywords {
		u.push(k.Value)
		names = append(names, k.Arg)
	}
	if names != nil {
		in.C = u.constant(names)
	}
	u.top = u.temporaries(spareForDefaults)
	return u.result(base, dst, in)
}

// callLen generates what looks like a call of len, and is skipped if it is one.
func (u *unit) callLen(e *syntax.Call, dst int32) int32 {
	base := u.push(e.Func)
	argument := u.value(e.Args[0])
	var done label
	if argument <= math.MaxUint16 {
		u.jump(&done, Instr{Op: TryLen, N: uint16(argument), A: dst, B: base})
		if dst == none {
			u.code.Instrs[done[0]].A = base
		}
	}
	if argument != base+1 {
		u.result(base+1, none, Instr{Op: Move, B: argument})
	}
	dst = u.callPushed(base, dst)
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
	dict := u.result(u.top, none, Instr{Op: BuildDict})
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
