package object

import "github.com/sandboa/sandboa/internal/py/support/op"

// Arithmetic is an immutable native number that is spared the search for its operators' methods.
type Arithmetic interface {
	Object
	// Operate returns absent to leave the operation to the methods.
	Operate(t *Thread, o op.Binary, right Value) (Value, error)
}

// Binary returns `a o b`.
func (t *Thread) Binary(o op.Binary, a, b Value) (Value, error) { return t.Operate(o, 0, &a, &b) }

// InPlace returns the result of `a o= b`.
func (t *Thread) InPlace(o op.Binary, a, b Value) (Value, error) {
	return t.Operate(o, op.InPlace, &a, &b)
}

// Operate is Binary or InPlace. Go passes pointers on much faster than values; they are read before any Python code runs.
func (t *Thread) Operate(o op.Binary, mode op.Mode, a, b *Value) (Value, error) {
	var result Value
	if t.Calculate(o, mode, a, b, &result) {
		return result, nil
	}
	return t.OperateOnObjects(o, mode, a, b)
}

// OperateOnObjects is Operate for what Calculate has declined.
func (t *Thread) OperateOnObjects(o op.Binary, mode op.Mode, a, b *Value) (Value, error) {
	// A method may keep its operands, so they must no longer be recycled (see bigScratch).
	a.escape()
	b.escape()
	switch x := a.ref.(type) {
	case *Str:
		if y, ok := b.ref.(*Str); ok && o == op.Add {
			return t.Concat(x, y)
		}
	case *Bytes:
		if y, ok := b.ref.(*Bytes); ok && o == op.Add && len(x.s) > 0 && len(y.s) > 0 && len(x.s)+len(y.s) <= appendThreshold {
			return t.NewBytes(x.s + y.s), nil
		}
	case *List:
		if y, ok := b.ref.(*List); ok && o == op.Add && mode&op.InPlace == 0 {
			return t.JoinLists(x, y)
		} else if ok && o == op.Add {
			return Ref(x), x.AppendAll(t, y.Items)
		} else if o == op.Mul && mode&op.InPlace == 0 && len(x.Items) == 1 && b.IsSmallInt() && b.bits <= fewItems {
			filled := t.NewShortList(int(b.bits))
			for range b.bits {
				filled.AppendInRoom(&x.Items[0])
			}
			return Ref(filled), nil
		}
	case *Tuple:
		if y, ok := b.ref.(*Tuple); ok && o == op.Add && len(x.Items) > 0 && len(y.Items) > 0 && len(x.Items)+len(y.Items) <= fewItems {
			sum := t.NewRow(len(x.Items) + len(y.Items))
			copyValues(sum.Items, x.Items)
			copyValues(sum.Items[len(x.Items):], y.Items)
			return Ref(sum), nil
		}
	case *Instance: // is no Arithmetic, which is slow to ask
	case Arithmetic:
		if result, err := x.Operate(t, o, *b); err != nil || result.Present() {
			return result, err
		}
	}
	return t.operateByMethods(o, mode&op.InPlace != 0, *a, *b)
}

func (t *Thread) operateByMethods(o op.Binary, inPlace bool, a, b Value) (Value, error) {
	if !inPlace {
		return t.dispatchBinary(o, a, b, "")
	}
	if a.Type().mayOperateInPlace() {
		result, err := t.CallSpecial(a, binaryNames[o].inPlace, b)
		if err != nil || result.Present() && !result.IsNotImplemented() {
			return result, err
		}
	}
	return t.dispatchBinary(o, a, b, "=")
}

// nativeOperators are the Go functions behind a native type's operator methods, which can be called without finding those.
type nativeOperators struct {
	binary  [op.BinaryCount]func(t *Thread, left, right Value) (Value, error)
	compare CompareFunc
}

func (typ *Type) nativeOperator(o op.Binary) func(t *Thread, left, right Value) (Value, error) {
	if typ.built().operators == nil {
		return nil
	}
	return typ.operators.binary[o]
}

func (typ *Type) mayOperateInPlace() bool { return !typ.built().lacksInPlace }

func (t *Thread) dispatchBinary(o op.Binary, a, b Value, suffix string) (Value, error) {
	names := &binaryNames[o]
	left, right := a.Type(), b.Type()
	if operator := left.nativeOperator(o); operator != nil && right.Frozen() && (left == right || len(right.MRO) == 2) {
		if err := t.Enter(); err != nil {
			return Value{}, err
		}
		scope := t.OpenScope()
		result, err := operator(t, a, b)
		t.CloseScope(scope)
		if t.Leave(); err != nil || !result.IsNotImplemented() {
			return result, err
		}
	}
	var reflected Value
	if right != left {
		reflected = t.Lookup(right, names.reflected)
	}
	// A subclass that overrides the reflected method goes first.
	if reflected.Present() && right.IsSubtype(left) && !reflected.Is(t.Lookup(left, names.reflected)) {
		if result, err := t.callMember(reflected, b, a); err != nil || !result.IsNotImplemented() {
			return result, err
		}
		reflected = Value{}
	}
	if forward := t.Lookup(left, names.forward); forward.Present() {
		if result, err := t.callMember(forward, a, b); err != nil || !result.IsNotImplemented() {
			return result, err
		}
	}
	if reflected.Present() {
		if result, err := t.callMember(reflected, b, a); err != nil || !result.IsNotImplemented() {
			return result, err
		}
	}
	return Value{}, unsupportedOperands(o, a, b, suffix)
}

// unsupportedOperands also words the refusals of the sequences, whose methods
// return NotImplemented so that the other operand gets its turn.
func unsupportedOperands(o op.Binary, a, b Value, suffix string) error {
	switch left := a.Type().Native; {
	case o == op.Add && (left == BytesType || left == ByteArrayType):
		return TypeErrorf("can't concat %s to %s", b.TypeName(), a.TypeName())
	case o == op.Add && repeats(left):
		return TypeErrorf("can only concatenate %s (not \"%s\") to %[1]s", left.Name, b.TypeName())
	case o == op.Mul && repeats(left):
		return TypeErrorf("can't multiply sequence by non-int of type '%s'", b.TypeName())
	case o == op.Mul && repeats(b.Type().Native):
		return TypeErrorf("can't multiply sequence by non-int of type '%s'", a.TypeName())
	case o == op.Pow && suffix == "":
		suffix = " or pow()"
	}
	return TypeErrorf("unsupported operand type(s) for %s%s: '%s' and '%s'", o, suffix, a.TypeName(), b.TypeName())
}

func repeats(native *Type) bool {
	return native == StrType || native == BytesType || native == ByteArrayType ||
		native.Has(MatchesSequence) && native.Members().GetStr(binaryNames[op.Mul].forward).Present()
}

// Unary returns `o v`.
func (t *Thread) Unary(o op.Unary, v Value) (Value, error) {
	if o == op.Neg && v.IsFloat() {
		return Float(-v.Float()), nil
	}
	if o == op.Neg && v.IsSmallInt() {
		if n, ok := SubInts(0, v.SmallInt()); ok {
			return Int64(n), nil
		}
	}
	result, err := t.CallSpecial(v, unaryNames[o])
	if err == nil && result.Absent() {
		err = TypeErrorf("bad operand type for %s: '%s'", o, v.TypeName())
	}
	return result, err
}
