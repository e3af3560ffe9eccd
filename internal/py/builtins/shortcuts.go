package builtins

import (
	"math"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/format"
)

// These are the Builtin.Shortcut of the most called functions: each takes only the plainest cases.
//
// A function that returns a hot closure is marked noinline: where Go inlines one, it inlines nothing into the closure.

func lenShortcut(_ *thread, args []value) value {
	if len(args) == 1 {
		switch o := args[0].Object().(type) {
		case *object.List:
			return object.Int(len(o.Items))
		case *object.Str:
			return object.Int(o.Len())
		case *object.Dict:
			return object.Int(o.Len())
		case *object.Tuple:
			return object.Int(len(o.Items))
		case *object.Set:
			return object.Int(o.Len())
		case *object.Bytes:
			return object.Int(len(o.String()))
		case object.Sequence:
			return object.Int(o.Len())
		}
	}
	return value{}
}

func isInstanceShortcut(t *thread, args []value) value {
	if len(args) != 2 {
		return value{}
	}
	classes := args[1:]
	if tuple, ok := args[1].Object().(*object.Tuple); ok && len(tuple.Items) <= 8 {
		classes = tuple.Items
	}
	if yes, known := t.IsPlainlyInstance(args[0], classes); known {
		return object.Bool(yes)
	}
	return value{}
}

// extremeShortcut is min or max of several ints or floats.
//
//go:noinline
func extremeShortcut(greatest bool) func(*thread, []value) value {
	return func(_ *thread, args []value) value {
		if len(args) < 2 {
			return value{}
		}
		best := args[0]
		for _, v := range args[1:] {
			var less, greater bool
			switch {
			case v.IsSmallInt() && best.IsSmallInt():
				less, greater = v.SmallInt() < best.SmallInt(), v.SmallInt() > best.SmallInt()
			default:
				x, isExact := v.ExactFloat()
				y, ok := best.ExactFloat()
				if !isExact || !ok {
					return value{}
				}
				less, greater = x < y, x > y
			}
			if greatest && greater || !greatest && less {
				best = v
			}
		}
		return best
	}
}

func appendShortcut(_ *thread, args []value) value {
	if len(args) == 2 {
		if list, ok := args[0].Object().(*object.List); ok && list.AppendInRoom(&args[1]) {
			return object.None
		}
	}
	return value{}
}

// popShortcut takes the last item of a list that need not shrink, or the first of a short one.
func popShortcut(_ *thread, args []value) value {
	if len(args) == 1 {
		if list, ok := args[0].Object().(*object.List); ok && len(list.Items) > cap(list.Items)/4 {
			last := len(list.Items) - 1
			item := list.Items[last]
			list.Items[last].Unbind()
			list.Items = list.Items[:last]
			return item
		}
	}
	if len(args) == 2 && args[1].IsSmallInt() && args[1].SmallInt() == 0 {
		if list, ok := args[0].Object().(*object.List); ok && len(list.Items) > 0 && cap(list.Items) <= 64 {
			item, last := list.Items[0], len(list.Items)-1
			copy(list.Items, list.Items[1:])
			list.Items[last].Unbind()
			list.Items = list.Items[:last]
			return item
		}
	}
	return value{}
}

func dictGetShortcut(_ *thread, args []value) value {
	if len(args) != 2 && len(args) != 3 {
		return value{}
	}
	d, isDict := args[0].Object().(*object.Dict)
	key, ok := shortStrAt(args, 1)
	if !isDict || !ok || len(key.String()) > 64 {
		return value{}
	}
	switch v, sure := d.TryStr(key); {
	case v.Present() || !sure:
		return v
	case len(args) == 3:
		return args[2]
	}
	return object.None
}

// converted returns x for the call typ(x), and otherwise absent.
func converted(typ *object.Type, args []value) value {
	if len(args) == 2 {
		if class, _ := args[0].Object().(*object.Type); class == typ {
			return args[1]
		}
	}
	return value{}
}

func strShortcut(t *thread, args []value) value {
	x := converted(object.StrType, args)
	if x.IsSmallInt() {
		return object.Ref(t.StrOfInt(x.SmallInt()))
	}
	if _, ok := x.Object().(*object.Str); ok {
		return x
	}
	return value{}
}

func intShortcut(_ *thread, args []value) value {
	x := converted(object.IntType, args)
	if s, ok := x.Object().(*object.Str); ok {
		if n, places, ok := format.ShortDecimal(s.String()); ok && places < 0 {
			return object.Int64(n)
		}
	} else if x.IsSmallInt() {
		return x
	} else if f := x.Float(); x.IsFloat() && f > -1e18 && f < 1e18 {
		return object.Int64(int64(f))
	}
	return value{}
}

func floatShortcut(_ *thread, args []value) value {
	x := converted(object.FloatType, args)
	if s, ok := x.Object().(*object.Str); ok {
		if f, ok := format.ShortFloat(s.String()); ok {
			return object.Float(f)
		}
	} else if x.IsSmallInt() {
		return object.Float(float64(x.SmallInt()))
	} else if x.IsFloat() {
		return x
	}
	return value{}
}

// emptyShortcut is the __new__ of a container that __init__ fills.
//
//go:noinline
func emptyShortcut(typ *object.Type, empty func(*thread) value) func(*thread, []value) value {
	return func(t *thread, args []value) value {
		if len(args) > 0 {
			if class, _ := args[0].Object().(*object.Type); class == typ {
				return empty(t)
			}
		}
		return value{}
	}
}

func absShortcut(_ *thread, args []value) value {
	switch {
	case len(args) != 1:
	case args[0].IsFloat():
		return object.Float(math.Abs(args[0].Float()))
	case args[0].IsSmallInt() && args[0].SmallInt() != math.MinInt64:
		return object.Int64(max(args[0].SmallInt(), -args[0].SmallInt()))
	}
	return value{}
}

func divModShortcut(t *thread, args []value) value {
	if len(args) != 2 || !args[1].IsSmallInt() || args[1].SmallInt() <= 0 {
		return value{}
	}
	var parts [2]value
	if divisor := args[1].SmallInt(); args[0].IsSmallInt() {
		quotient, remainder := object.DivModInts(args[0].SmallInt(), divisor)
		parts[0], parts[1] = object.Int64(quotient), object.Int64(remainder)
	} else if word, ok := args[0].AsUint64(); ok {
		parts[0], parts[1] = object.Uint64(word/uint64(divisor)), object.Uint64(word%uint64(divisor))
	} else {
		return value{}
	}
	return object.Ref(t.BuildTuple(parts[:]))
}

func appendByteShortcut(_ *thread, args []value) value {
	if len(args) == 2 && args[1].IsSmallInt() && uint64(args[1].SmallInt()) <= math.MaxUint8 {
		if b, ok := args[0].Object().(*object.ByteArray); ok && len(b.Data) < cap(b.Data) {
			b.Data = append(b.Data, byte(args[1].SmallInt()))
			return object.None
		}
	}
	return value{}
}

func hashShortcut(_ *thread, args []value) value {
	if len(args) == 1 {
		if hash, ok := args[0].PlainHash(); ok {
			return object.Int64(hash)
		}
	}
	return value{}
}
