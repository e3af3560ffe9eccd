package vm

import (
	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
)

// set stores an instruction's result, unless it failed. The store comes last,
// because a memory walk during the instruction may clear the register.
func (f *frame) set(register int32, v value, err error) error {
	if err == nil {
		f.regs[uint32(register)] = v
	}
	return err
}

func (f *frame) jumpIf(in *compile.Instr, condition bool, err error) error {
	if condition && err == nil {
		f.pc = int(in.C)
	}
	return err
}

// optional returns the value of a register that may be none.
func (f *frame) optional(register int32) value {
	if register < 0 {
		return value{}
	}
	return f.regs[register]
}

// executeRare is the handler of the instructions that have none of their own.
func (m *machine) executeRare(f *frame, in *compile.Instr) error {
	scope := m.t.OpenScope()
	err := m.execute(f, in)
	m.t.CloseScope(scope)
	return err
}

func (m *machine) execute(f *frame, in *compile.Instr) (err error) {
	t, regs := m.t, f.regs
	var result value
	var holds bool
	switch in.Op {
	case compile.CheckBound:
		return unboundLocal(f.code.str(in.B))
	case compile.LoadGlobal, compile.LoadName:
		result, err = m.loadName(f, in)
	case compile.StoreGlobal, compile.StoreName:
		return m.storeName(f, in)
	case compile.DeleteGlobal, compile.DeleteName:
		return m.deleteName(f, in)
	case compile.LoadFromClass:
		result, err = lookupIn(t, f.optional(in.B).Or(f.namespace()), f.code.sites[in.C].Name)
	case compile.LoadNamespace:
		result = f.namespace()
	case compile.LoadCell:
		return unboundCell(f, in.B, in.C)
	case compile.LoadFree:
		return unboundCell(f, ^in.B, in.C)
	case compile.DeleteCell:
		if f.cell(in.B).Value.Absent() {
			return unboundCell(f, in.B, in.C)
		}
		f.cell(in.B).Value = value{}
		return nil
	case compile.JumpIfBound:
		return f.jumpIf(in, regs[in.A].Present(), nil)

	case compile.DeleteAttr:
		return t.SetAttr(regs[in.B], f.code.sites[in.C].Name, value{})
	case compile.DeleteItem:
		return t.DelItem(regs[in.B], regs[in.C])
	case compile.GetIter:
		var it object.Iterator
		if it, err = t.Iter(regs[in.B]); err == nil {
			result = object.IteratorValue(it)
		}
	case compile.Len:
		var n int
		n, err = t.Len(regs[in.B])
		result = object.Int(n)
	case compile.BuildSet:
		result, err = buildSet(t, false, regs[in.B:][:in.C])
	case compile.BuildSlice:
		result = t.NewSlice(regs[in.B], regs[in.B+1], regs[in.B+2])
	case compile.LoadConstSet:
		result, err = constantSet(t, f.code, in.C)
	case compile.ListExtend:
		return f.extendList(t, in)
	case compile.ListToTuple:
		var tuple *object.Tuple
		tuple, err = t.ToTuple(regs[in.B])
		result = object.Ref(tuple)
	case compile.SetUpdate:
		return object.Self[*object.Set](regs[in.A]).Update(t, regs[in.B])
	case compile.DictUpdate:
		return updateDict(t, object.Self[*object.Dict](regs[in.A]), regs[in.B])
	case compile.AddKeywords:
		return addKeywords(t, object.Self[*object.Dict](regs[in.A]), regs[in.B], regs[in.C])
	case compile.OnlyStarred:
		result, err = onlyStarred(t, regs[in.B], regs[in.C])
	case compile.OnlyKeywords:
		result, err = onlyKeywords(t, regs[in.B], regs[in.C])
	case compile.UnpackStar:
		return unpackStar(t, regs[in.B], regs[in.A:][:in.C], int(in.N))
	case compile.FormatEarly:
		result, err = object.Self[*template](f.code.consts[in.C]).formatEarly(t, int(in.N), regs[in.A])
	case compile.FormatValue:
		result, err = formatValue(t, regs[in.B], in.X, object.Self[*object.Str](regs[in.C]))

	case compile.BuildClass:
		result, err = m.buildClass(regs[in.B:][:3+in.X])
	case compile.Display:
		return display(t, regs[in.A])

	case compile.GetYieldFrom:
		result, err = getYieldFrom(t, regs[in.B])
	case compile.GetAsyncIter:
		result, err = getAsyncIter(t, regs[in.B])
	case compile.GetAsyncNext:
		result, err = getAsyncNext(t, regs[in.B])
	case compile.EndAsyncFor:
		if regs[in.A].IsInstance(object.StopAsyncIteration) {
			return nil
		}
		return reraise(regs[in.A])

	case compile.Raise:
		return m.raise(f.optional(in.A), f.optional(in.B))
	case compile.Reraise:
		return reraise(regs[in.A])
	case compile.FailAssert:
		if in.A < 0 {
			return object.NewException(object.AssertionError)
		}
		return object.NewException(object.AssertionError, regs[in.A])
	case compile.SplitGroup:
		holds, err = splitGroup(t, regs[in.A:][:2], regs[in.B])
		return f.jumpIf(in, !holds, err)
	case compile.FinishGroup:
		return finishGroup(t, regs[in.A:][:3])
	case compile.ForwardRef:
		result, err = forwardRef(t, regs[0], regs[in.B], f.code.consts[in.C])

	case compile.Import:
		result, err = m.importInstruction(f, in)
	case compile.ImportFrom:
		result, err = m.importFrom(regs[in.B], f.code.str(in.C))
	case compile.ImportStar:
		return m.importStar(f, regs[in.A])

	case compile.MatchSequence:
		holds, err = hasShape(t, regs[in.A], object.MatchesSequence, int(in.B), in.X != 0)
		return f.jumpIf(in, !holds, err)
	case compile.MatchMapping:
		holds, err = hasShape(t, regs[in.A], object.MatchesMapping, int(in.B), true)
		return f.jumpIf(in, !holds, err)
	case compile.MatchKeys:
		holds, err = matchKeys(t, regs[in.B], regs[in.A:][:in.N], regs[in.A+int32(in.N):])
		return f.jumpIf(in, !holds, err)
	case compile.MatchClass:
		holds, err = matchClass(t, regs[in.B], regs[in.A], int(in.N), regs[in.A+1], regs[in.A+2:])
		return f.jumpIf(in, !holds, err)
	default:
		panic("vm: an opcode has no implementation")
	}
	return f.set(in.A, result, err)
}
