package builtins

import "github.com/sandboa/sandboa/internal/py/object"

// These are the Builtin.Shortcut of the most called functions: each takes only the plainest cases.

func lenShortcut(_ *thread, args []value) value {
	if len(args) == 1 {
		switch o := args[0].Object().(type) {
		case *object.List:
			return object.Int(len(o.Items))
		case *object.Str:
			return object.Int(o.Len())
		case *object.Dict:
			return object.Int(o.Len())
		}
	}
	return value{}
}

func isInstanceShortcut(_ *thread, args []value) value {
	if len(args) != 2 {
		return value{}
	}
	class, ok := args[1].Object().(*object.Type)
	if typ := args[0].Type(); ok && class.Meta == nil && (typ == class || !typ.IsClass()) {
		return object.Bool(typ.IsSubtype(class))
	}
	return value{}
}

// extremeShortcut is min or max of several ints, or of several floats.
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
			case v.IsFloat() && best.IsFloat():
				less, greater = v.Float() < best.Float(), v.Float() > best.Float()
			default:
				return value{}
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
		if list, ok := args[0].Object().(*object.List); ok && len(list.Items) < cap(list.Items) {
			list.Items = append(list.Items, args[1])
			return object.None
		}
	}
	return value{}
}
