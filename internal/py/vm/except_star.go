package vm

import "github.com/sandboa/sandboa/internal/py/object"

var (
	nameSplit      = object.StaticStr("split")
	nameSubgroup   = object.StaticStr("subgroup")
	nameExceptions = object.StaticStr("exceptions")
)

func isGroup(v value) bool { return v.IsInstance(object.BaseExceptionGroup) }

func newGroup(t *thread, members value) (*object.Exception, error) {
	group, err := t.Call(object.Ref(object.BaseExceptionGroup), object.Ref(object.EmptyStr), members)
	if err != nil {
		return nil, err
	}
	e := object.Self[*object.Exception](group)
	e.Chained = true
	return e, nil
}

// splitGroup moves what the classes catch from state[0] to state[1], and reports whether there was any.
func splitGroup(t *thread, state []value, classes value) (bool, error) {
	catchesGroups := false
	if err := classesOf(t, classes, func(class *object.Type) {
		catchesGroups = catchesGroups || class.IsSubtype(object.BaseExceptionGroup)
	}); err != nil {
		return false, err
	}
	if catchesGroups {
		return false, object.TypeErrorf("catching ExceptionGroup with except* is not allowed. Use except instead.")
	}
	rest := state[0]
	if rest.IsNone() {
		return false, nil
	}
	whole, err := catches(t, classes, rest)
	if err != nil {
		return false, err
	}
	if whole {
		if !isGroup(rest) {
			group, err := newGroup(t, t.NewTuple(rest))
			if err != nil {
				return false, err
			}
			rest = object.Ref(group)
		}
		state[0], state[1] = object.None, rest
		return true, nil
	}
	if !isGroup(rest) {
		return false, nil
	}
	halves, err := t.CallMethod(rest, nameSplit, classes)
	if err != nil {
		return false, err
	}
	pair, ok := halves.Object().(*object.Tuple)
	switch {
	case !ok:
		return false, object.TypeErrorf("%s.split must return a tuple, not %s", rest.TypeName(), halves.TypeName())
	case len(pair.Items) < 2:
		return false, object.TypeErrorf("%s.split must return a 2-tuple, got tuple of size %d", rest.TypeName(), len(pair.Items))
	}
	for _, half := range pair.Items[:2] {
		if e, ok := half.Object().(*object.Exception); ok {
			e.Chained = true
		} else if !half.IsNone() {
			return false, object.TypeErrorf("%s.split must return exceptions or None, not %s", rest.TypeName(), half.TypeName())
		}
	}
	state[0], state[1] = pair.Items[1], pair.Items[0]
	return !pair.Items[0].IsNone(), nil
}

// leafSet is the predicate that keeps certain exceptions of a group, by identity.
type leafSet struct {
	operand
	leaves map[object.Object]bool
}

func (s *leafSet) Walk(w *object.Walker) { w.Add(32 * len(s.leaves)) }

func (s *leafSet) Call(_ *thread, args []value, _ []*object.Str) (value, error) {
	return object.Bool(len(args) == 1 && s.leaves[args[0].Object()]), nil
}

func (s *leafSet) add(t *thread, exception value) error {
	if !isGroup(exception) {
		s.leaves[exception.Object()] = true
		return nil
	}
	if err := t.Enter(); err != nil {
		return err
	}
	defer t.Leave()
	members, err := t.GetAttr(exception, nameExceptions)
	if err != nil {
		return err
	}
	return t.Each(members, func(member value) error { return s.add(t, member) })
}

// finishGroup raises what is left after the clauses of except*: the new
// exceptions, beside the reraised and unhandled ones in the original's shape.
func finishGroup(t *thread, state []value) (err error) {
	original, raised, kept := state[0], t.NewList(nil), t.NewList(nil)
	for _, v := range object.Self[*object.List](state[1]).Items {
		// A bare raise adds nothing to the traceback that the parts share with the original.
		into, e, whole := raised, object.Self[*object.Exception](v), object.Self[*object.Exception](original)
		if e.Traceback == whole.Traceback && e.Cause == whole.Cause && e.Context == whole.Context {
			into = kept
		}
		if err := into.Append(t, v); err != nil {
			return err
		}
	}
	if rest := state[2]; !rest.IsNone() {
		if err := kept.Append(t, rest); err != nil {
			return err
		}
	}
	if len(kept.Items) > 0 {
		remainder := kept.Items[0]
		if isGroup(original) {
			keep := &leafSet{leaves: map[object.Object]bool{}}
			if err := t.Each(object.Ref(kept), func(e value) error { return keep.add(t, e) }); err != nil {
				return err
			}
			if remainder, err = t.CallMethod(original, nameSubgroup, object.Ref(keep)); err != nil {
				return err
			}
		}
		if e, ok := remainder.Object().(*object.Exception); ok {
			e.Chained = true
			if err := raised.Append(t, remainder); err != nil {
				return err
			}
		}
	}
	switch len(raised.Items) {
	case 0:
		return nil
	case 1:
		return reraise(raised.Items[0])
	}
	group, err := newGroup(t, object.Ref(raised))
	if err != nil {
		return err
	}
	return reraised{group}
}
