package dataclasses

import "github.com/sandboa/sandboa/internal/py/object"

// replaced calls the class of an instance with the changes, and with its present values for the other fields.
func replaced(t *thread, a []value) (value, error) {
	instance, classKind, initKind, missing, s := a[0], a[2], a[3], a[4], sitesOf(t)
	changes, ok := a[1].Object().(*object.Dict)
	if !ok {
		return value{}, object.WrongArgument("replaced() argument 2", "dict", a[1])
	}
	declared, err := fieldsOf(t, instance)
	if err != nil {
		return value{}, err
	}
	if err := t.Reserve((declared.Len() + changes.Len()) * (8 + object.ValueSize)); err != nil {
		return value{}, err
	}
	names, args := make([]*object.Str, 0, declared.Len()), t.NewShortList(min(declared.Len(), shortLength))
	t.Keep(object.Ref(args))
	for i := changes.Next(t, 0); i >= 0; i = changes.Next(t, i+1) {
		key, item := changes.At(i)
		name, ok := object.As[*object.Str](key)
		if !ok {
			return value{}, object.TypeErrorf("keywords must be strings")
		}
		if names = append(names, name); !args.AppendInRoom(&item) {
			if err := args.Append(t, item); err != nil {
				return value{}, err
			}
		}
	}
	for i := declared.Next(t, 0); i >= 0; i = declared.Next(t, i+1) {
		_, field := declared.At(i)
		name, err := s.carriedOver(t, field, changes, classKind, initKind, missing)
		if err == nil && name != nil {
			var item value
			if item, err = s.read(t, instance, i, name); err == nil && !args.AppendInRoom(&item) {
				err = args.Append(t, item)
			}
			names = append(names, name)
		}
		if err != nil {
			return value{}, err
		}
	}
	class, err := t.GetAttr(instance, nameClass)
	if err != nil {
		return value{}, err
	}
	return construct(t, class, args.Items, names)
}

// construct calls a class. One that has only an __init__ is spared passing the keywords through object.__new__.
func construct(t *thread, class value, args []value, names []*object.Str) (value, error) {
	typ, ok := class.Object().(*object.Type)
	if !ok || !typ.IsClass() || typ.Native != object.ObjectType {
		return t.CallKeywords(class, args, names)
	}
	initialiser := t.PlainInit(typ)
	if initialiser == nil {
		return t.CallKeywords(class, args, names)
	}
	made := object.Ref(t.NewInstance(typ))
	t.Keep(made)
	result, err := t.CallWithSelf(object.Ref(initialiser), made, args, names)
	if err == nil && !result.IsNone() {
		err = object.InitReturned(result)
	}
	return made, err
}

// carriedOver returns the name of a field whose present value is to be passed on, or nil.
func (s *sites) carriedOver(t *thread, field value, changes *object.Dict, classKind, initKind, missing value) (*object.Str, error) {
	if err := t.Tick(); err != nil {
		return nil, err
	}
	kind, err := s.kind.Get(t, field)
	if err != nil || kind.Is(classKind) {
		return nil, err
	}
	name, err := s.nameOf(t, field)
	if err != nil {
		return nil, err
	}
	flag, err := s.init.Get(t, field)
	if err != nil {
		return nil, err
	}
	taken, err := t.Truth(flag)
	switch changed := changes.GetStr(name).Present(); {
	case err == nil && changed && !taken:
		return nil, object.TypeErrorf("field %s is declared with init=False, it cannot be specified with replace()", name)
	case err != nil || changed || !taken:
		return nil, err
	case !kind.Is(initKind):
		return name, nil
	}
	fallback, err := t.GetAttr(field, nameDefault)
	if err == nil && fallback.Is(missing) {
		err = object.TypeErrorf("InitVar %s must be specified with replace()", t.Describe(object.Ref(name)))
	}
	return name, err
}
