package vm

import (
	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/op"
)

// set stores an instruction's result, unless it failed. The store comes last,
// because a memory walk during the instruction may clear the register.
func (f *frame) set(register int32, v value, err error) error {
	if err == nil {
		f.regs[register] = v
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

func binary(t *thread, in *compile.Instr, a, b value) (value, error) {
	if in.X != 0 {
		return t.InPlace(op.Binary(in.N), a, b)
	}
	return t.Binary(op.Binary(in.N), a, b)
}

// execute runs one instruction in full, other than those that run handles.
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
	case compile.MakeCell:
		if in.X == 0 {
			result = regs[in.A]
		}
		result = object.Ref(t.NewCell(result))
	case compile.LoadCell:
		return unboundCell(f, in.B, in.C)
	case compile.LoadFree:
		return unboundCell(f, ^in.B, in.C)
	case compile.StoreCell:
		f.cell(in.B).Value = regs[in.A]
		return nil
	case compile.DeleteCell:
		if f.cell(in.B).Value.Absent() {
			return unboundCell(f, in.B, in.C)
		}
		f.cell(in.B).Value = value{}
		return nil

	case compile.Binary, compile.Add, compile.Sub, compile.Mul, compile.TrueDiv, compile.Mod:
		result, err = binary(t, in, regs[in.B], regs[in.C])
	case compile.BinaryInt, compile.AddInt, compile.SubInt, compile.MulInt, compile.FloorDivInt, compile.ModInt:
		result, err = binary(t, in, regs[in.B], object.Int64(int64(in.C)))
	case compile.Unary:
		result, err = t.Unary(op.Unary(in.N), regs[in.B])
	case compile.Not:
		holds, err = t.Truth(regs[in.B])
		result = object.Bool(!holds)
	case compile.Compare:
		result, err = t.Compare(op.Compare(in.N), regs[in.B], regs[in.C])
	case compile.Is:
		result = object.Bool(regs[in.B].Is(regs[in.C]) == (in.X == 0))
	case compile.In:
		holds, err = t.Contains(regs[in.C], regs[in.B])
		result = object.Bool(holds == (in.X == 0))

	case compile.Loop:
		return f.jumpIf(in, true, t.Poll())
	case compile.JumpIf:
		holds, err = t.Truth(regs[in.A])
		return f.jumpIf(in, holds == (in.X != 0), err)
	case compile.JumpIfBound:
		return f.jumpIf(in, regs[in.A].Present(), nil)
	case compile.JumpCompare:
		holds, err = t.Holds(op.Compare(in.N), regs[in.A], regs[in.B])
		return f.jumpIf(in, holds == (in.X != 0), err)
	case compile.JumpCompareInt:
		holds, err = t.Holds(op.Compare(in.N), regs[in.A], object.Int64(int64(in.B)))
		return f.jumpIf(in, holds == (in.X != 0), err)

	case compile.GetAttr:
		return m.getAttr(f, in)
	case compile.LoadMethod:
		return m.loadMethod(f, in)
	case compile.LoadSuper:
		return m.loadSuper(f, in)
	case compile.SetAttr:
		return f.code.sites[in.C].Store(t, regs[in.B], regs[in.A])
	case compile.DeleteAttr:
		return t.SetAttr(regs[in.B], f.code.sites[in.C].Name, value{})
	case compile.GetItem:
		result, err = t.GetItem(regs[in.B], regs[in.C])
	case compile.GetItemInt:
		result, err = t.GetItem(regs[in.B], object.Int64(int64(in.C)))
	case compile.GetItemStr:
		result, err = getItemStr(t, regs[in.B], &f.code.sites[in.C])
	case compile.GetSlice:
		result, err = getSlice(t, regs[in.B], regs[in.C], regs[in.C+1])
	case compile.SetItem:
		return t.SetItem(regs[in.B], regs[in.C], regs[in.A])
	case compile.DeleteItem:
		return t.DelItem(regs[in.B], regs[in.C])

	case compile.BuildList:
		result, err = t.NewListOf(regs[in.B:][:in.C]...)
	case compile.BuildTuple:
		result = t.NewTuple(regs[in.B:][:in.C]...)
	case compile.BuildDict:
		result = object.Ref(t.NewLooseDict())
	case compile.BuildRecord:
		result, err = buildRecord(t, f.code, in.C, regs[in.B:][:in.N])
	case compile.BuildString:
		result, err = object.Self[*template](f.code.consts[in.C]).build(t, regs[in.B:])
	case compile.ListAppend:
		return object.Self[*object.List](regs[in.A]).Append(t, regs[in.B])
	case compile.SetAdd:
		return object.Self[*object.Set](regs[in.A]).Add(t, regs[in.B])
	case compile.Unpack:
		return t.Unpack(regs[in.B], regs[in.A:][:in.C])
	case compile.UnpackPair:
		return f.unpackPair(t, regs[in.B], in.A, in.C)

	case compile.MakeFunction:
		result = object.Ref(m.makeFunction(f, in))
	case compile.StartLoop:
		return f.startLoop(t, in)
	case compile.StartRange:
		return f.jumpIf(in, f.startRange(in), nil)
	case compile.ForNext, compile.ForPair:
		return f.advanceLoop(t, in)
	case compile.GetIter:
		var it object.Iterator
		if it, err = t.Iter(regs[in.B]); err == nil {
			result = object.IteratorValue(it)
		}
	case compile.GetAwaitable:
		result, err = getAwaitable(t, regs[in.B], in.X)
	default:
		return m.executeRare(f, in)
	}
	return f.set(in.A, result, err)
}

// executeRare is the rest of execute, apart so that its many temporaries do not slow the common instructions.
func (m *machine) executeRare(f *frame, in *compile.Instr) (err error) {
	t, regs := m.t, f.regs
	var result value
	var holds bool
	switch in.Op {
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
	case compile.UnpackStar:
		return unpackStar(t, regs[in.B], regs[in.A:][:in.C], int(in.N))
	case compile.FormatEarly:
		result, err = object.Self[*template](f.code.consts[in.C]).formatEarly(t, int(in.N), regs[in.A])
	case compile.FormatValue:
		result, err = formatValue(t, regs[in.B], in.X, object.Self[*object.Str](regs[in.C]))

	case compile.CallUnpacked:
		return m.callUnpacked(f, in)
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
	case compile.JumpIfUncaught:
		holds, err = catches(regs[in.B], regs[in.A])
		return f.jumpIf(in, !holds, err)
	case compile.EnterWith:
		return f.enterWith(t, in)
	case compile.ExitWith:
		result, err = exitWith(t, regs[in.B], f.optional(in.C))
	case compile.SplitGroup:
		holds, err = splitGroup(t, regs[in.A:][:2], regs[in.B])
		return f.jumpIf(in, !holds, err)
	case compile.FinishGroup:
		return finishGroup(t, regs[in.A:][:3])
	case compile.ForwardRef:
		result, err = forwardRef(t, regs[0], regs[in.B], f.code.consts[in.C])

	case compile.Import:
		result, err = m.importStatement(f.globals, f.code.str(in.C).String(), int(in.B), in.X != 0)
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
