package builtins

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
)

var nameGroupDerive = object.StaticStr("derive")

func init() { object.BaseExceptionGroup.Define(defineExceptionGroup) }

func defineExceptionGroup(d *object.TypeDef) {
	d.Doc("Several unrelated exceptions, raised together.")
	d.Generic()
	d.New("(cls, /, *args, **kwargs)", groupNew)
	d.Getter("message", func(_ *thread, self value) (value, error) {
		return argumentField(exceptionSelf(self), "message", 0), nil
	})
	d.Getter("exceptions", func(_ *thread, self value) (value, error) { return object.Ref(groupMembers(exceptionSelf(self))), nil })
	d.Method("__str__(self, /)", func(t *thread, a []value) (value, error) {
		e := exceptionSelf(a[0])
		b := t.NewBuilder()
		writeStrOf(t, &b, argumentField(e, "message", 0))
		b.WriteString(" (" + object.Plural(len(groupMembers(e).Items), "sub-exception") + ")")
		return b.Str()
	})
	d.Method("__repr__(self, /)", groupRepr)
	d.Method("derive(self, excs, /)", func(t *thread, a []value) (value, error) {
		return t.Call(object.Ref(object.BaseExceptionGroup), argumentField(exceptionSelf(a[0]), "message", 0), a[1])
	})
	d.Method("split(self, condition, /)", func(t *thread, a []value) (value, error) {
		matched, rest, err := groupSplit(t, a[0], a[1], true)
		return t.NewTuple(matched.Or(object.None), rest.Or(object.None)), err
	})
	d.Method("subgroup(self, condition, /)", func(t *thread, a []value) (value, error) {
		matched, _, err := groupSplit(t, a[0], a[1], false)
		return matched.Or(object.None), err
	})
}

func groupMembers(e *object.Exception) *object.Tuple {
	if members, ok := e.Field("exceptions").Object().(*object.Tuple); ok {
		return members
	}
	return object.EmptyTuple
}

func groupRepr(t *thread, a []value) (value, error) {
	e := exceptionSelf(a[0])
	members := object.Ref(groupMembers(e))
	if args := e.Args.Items; len(args) == 2 && args[1].IsInstance(object.ListType) {
		members = object.Ref(t.NewList(slices.Clone(groupMembers(e).Items)))
	}
	b := t.NewBuilder()
	b.WriteString(e.Type().Name + "(")
	b.Repr(argumentField(e, "message", 0))
	b.WriteString(", ")
	b.Repr(members)
	b.Byte(')')
	return b.Str()
}

func groupNew(t *thread, a []value) (value, error) {
	class, args := typeSelf(a[0]), a[2:]
	switch {
	case len(args) != 2:
		return value{}, object.TypeErrorf("BaseExceptionGroup.__new__() takes exactly 2 arguments (%d given)", len(args))
	case !args[0].IsInstance(object.StrType):
		return value{}, object.TypeErrorf("BaseExceptionGroup.__new__() argument 1 must be str, not %s", argumentTypeName(args[0]))
	case t.Lookup(args[1].Type(), object.NameGetItem).Absent() || args[1].IsInstance(object.DictType):
		return value{}, object.TypeErrorf("second argument (exceptions) must be a sequence")
	}
	members, err := t.ToTuple(args[1])
	if err != nil {
		return value{}, err
	}
	if len(members.Items) == 0 {
		return value{}, object.ValueErrorf("second argument (exceptions) must be a non-empty sequence")
	}
	ordinary := true
	for i, member := range members.Items {
		if !member.IsInstance(object.BaseException) {
			return value{}, object.ValueErrorf("Item %d of second argument (exceptions) is not an exception", i)
		}
		ordinary = ordinary && member.IsInstance(object.ExceptionType)
	}
	switch {
	case ordinary && class == object.BaseExceptionGroup:
		class = object.ExceptionGroup
	case !ordinary && class == object.ExceptionGroup:
		return value{}, object.TypeErrorf("Cannot nest BaseExceptions in an ExceptionGroup")
	case !ordinary && class.IsSubtype(object.ExceptionType):
		return value{}, object.TypeErrorf("Cannot nest BaseExceptions in '%s'", class.Name)
	}
	return object.Ref(newException(t, class, args).With("message", args[0]).With("exceptions", object.Ref(members))), t.Spend(len(members.Items))
}

func isExceptionClass(v value) bool {
	class, ok := v.Object().(*object.Type)
	return ok && class.IsSubtype(object.BaseException)
}

// groupSplitter divides the leaves of a group, keeping its shape on both sides.
type groupSplitter struct {
	t         *thread
	classes   []value
	predicate value
	wantsRest bool
}

// groupSplit returns absent for a side with no exceptions.
func groupSplit(t *thread, group, condition value, wantsRest bool) (matched, rest value, err error) {
	s := groupSplitter{t: t, wantsRest: wantsRest, classes: []value{condition}}
	if classes, ok := condition.Object().(*object.Tuple); ok {
		s.classes = classes.Items
	}
	if t.IsCallable(condition) && !condition.IsInstance(object.TypeType) {
		s.predicate = condition
	} else if slices.ContainsFunc(s.classes, func(v value) bool { return !isExceptionClass(v) }) {
		return matched, rest, object.TypeErrorf("expected an exception type, a tuple of exception types, or a callable (other than a class)")
	}
	return s.split(group)
}

func (s *groupSplitter) matches(e value) (bool, error) {
	if s.predicate.Absent() {
		return slices.ContainsFunc(s.classes, func(class value) bool { return e.IsInstance(typeSelf(class)) }), s.t.Spend(len(s.classes))
	}
	answer, err := s.t.Call(s.predicate, e)
	if err != nil {
		return false, err
	}
	return s.t.Truth(answer)
}

func (s *groupSplitter) split(e value) (matched, rest value, err error) {
	if yes, err := s.matches(e); yes || err != nil {
		return e, rest, err
	}
	if !e.IsInstance(object.BaseExceptionGroup) {
		return matched, e, nil
	}
	if err := s.t.Enter(); err != nil {
		return matched, rest, err
	}
	defer s.t.Leave()
	group := exceptionSelf(e)
	yes, no := s.t.NewList(nil), s.t.NewList(nil)
	for _, member := range groupMembers(group).Items {
		inside, outside, err := s.split(member)
		if err == nil && inside.Present() {
			err = yes.Append(s.t, inside)
		}
		if err == nil && outside.Present() && s.wantsRest {
			err = no.Append(s.t, outside)
		}
		if err != nil {
			return matched, rest, err
		}
	}
	if matched, err = s.derive(group, yes); err == nil {
		rest, err = s.derive(group, no)
	}
	return matched, rest, err
}

func (s *groupSplitter) derive(group *object.Exception, members *object.List) (value, error) {
	if len(members.Items) == 0 {
		return value{}, nil
	}
	result, err := s.t.CallMethod(object.Ref(group), nameGroupDerive, object.Ref(members))
	if err != nil {
		return value{}, err
	}
	if !result.IsInstance(object.BaseExceptionGroup) {
		return value{}, object.TypeErrorf("derive must return an instance of BaseExceptionGroup")
	}
	s.t.Keep(result)
	part := exceptionSelf(result)
	part.Traceback, part.Context, part.Cause, part.SuppressContext = group.Traceback, group.Context, group.Cause, group.SuppressContext
	notes, err := s.t.OptionalAttr(object.Ref(group), object.NameNotes)
	if err != nil || notes.Absent() || s.t.Lookup(notes.Type(), object.NameGetItem).Absent() {
		return result, err
	}
	copied, err := s.t.ToList(notes)
	if err != nil {
		return value{}, err
	}
	return result, s.t.SetAttr(result, object.NameNotes, object.Ref(copied))
}
