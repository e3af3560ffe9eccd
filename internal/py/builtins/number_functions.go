package builtins

import (
	"math"
	"strconv"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

func init() { groups = append(groups, defineNumberFunctions) }

func defineNumberFunctions(d *object.ModuleDef) {
	d.Func("abs(x, /)", numberAbs).Shortcut = absShortcut
	d.Func("round(number, ndigits=None)", numberRound)
	d.Func("pow(base, exp, mod=None)", numberPow)
	divMod := d.Func("divmod(x, y, /)", func(t *thread, a []value) (value, error) { return t.Binary(op.DivMod, a[0], a[1]) })
	divMod.Shortcut, divMod.ShortcutMakesNew = divModShortcut, true
	d.Func("bin(number, /)", inBase("#b", 2))
	d.Func("oct(number, /)", inBase("#o", 8))
	d.Func("hex(number, /)", inBase("#x", 16))
}

//go:noinline
func inBase(spec string, base int) object.Func {
	return func(t *thread, a []value) (value, error) {
		if n, ok := a[0].AsUint64(); ok {
			room := [66]byte{'0', spec[1]}
			return object.Ref(t.StrOfBytes(strconv.AppendUint(room[:2], n, base))), nil
		}
		n, err := t.Index(a[0])
		if err != nil {
			return value{}, err
		}
		return formatToStr(t, n, spec)
	}
}

func numberAbs(t *thread, a []value) (value, error) {
	switch x := a[0]; {
	case x.IsFloat():
		return object.Float(math.Abs(x.Float())), nil
	case x.IsSmallInt() && x.SmallInt() != math.MinInt64:
		return object.Int64(max(x.SmallInt(), -x.SmallInt())), nil
	default:
		return t.Unary(op.Abs, x)
	}
}

func numberRound(t *thread, a []value) (value, error) {
	if a[0].IsFloat() {
		return floatRound(t, a[0].Float(), a[1])
	}
	digits := a[1:]
	if a[1].IsNone() {
		digits = nil
	}
	result, err := t.CallSpecial(a[0], object.NameRound, digits...)
	if err == nil && result.Absent() {
		err = object.TypeErrorf("type %s doesn't define __round__ method", a[0].TypeName())
	}
	return result, err
}

var (
	namePow          = object.StaticStr("__pow__")
	nameReflectedPow = object.StaticStr("__rpow__")
)

func numberPow(t *thread, a []value) (value, error) {
	base, exponent, modulus := a[0], a[1], a[2]
	if modulus.IsNone() {
		return t.Binary(op.Pow, base, exponent)
	}
	type attempt struct {
		name        *object.Str
		self, other value
	}
	attempts := []attempt{{namePow, base, exponent}, {nameReflectedPow, exponent, base}}
	if left, right := base.Type(), exponent.Type(); left == right {
		attempts = attempts[:1]
	} else if right.IsSubtype(left) && !t.Lookup(left, nameReflectedPow).Is(t.Lookup(right, nameReflectedPow)) {
		attempts[0], attempts[1] = attempts[1], attempts[0]
	}
	for _, try := range attempts {
		if result, err := t.CallSpecial(try.self, try.name, try.other, modulus); err != nil || result.Present() && !result.IsNotImplemented() {
			return result, err
		}
	}
	// A native type also gets its turn as the modulus, once the base has been converted to it.
	if native := modulus.Type().Native; base.IsInstance(object.IntType) && native != object.IntType && isRealNumber(t, modulus.Base()) || native == object.ComplexType {
		if converted, err := t.Call(object.Ref(native), base); err == nil {
			if result, err := t.CallSpecial(converted, namePow, exponent, modulus); err != nil || result.Present() && !result.IsNotImplemented() {
				return result, err
			}
		} else if object.Catch(err) == nil {
			return value{}, err
		}
	}
	return value{}, object.TypeErrorf("unsupported operand type(s) for ** or pow(): '%s', '%s', '%s'", base.TypeName(), exponent.TypeName(), modulus.TypeName())
}
