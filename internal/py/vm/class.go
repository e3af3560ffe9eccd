package vm

import "github.com/sandboa/sandboa/internal/py/object"

var nameMetaclass = object.StaticStr("metaclass")

// buildClass runs a class statement, from its body, name, bases and perhaps keywords.
func (m *machine) buildClass(operands []value) (value, error) {
	t, body, name := m.t, functionOf(operands[0]), operands[1]
	written, err := t.ToTuple(operands[2])
	if err != nil {
		return value{}, err
	}
	bases, err := resolveBases(t, written)
	if err != nil {
		return value{}, err
	}
	var meta, kwargs value
	if len(operands) > 3 {
		kwargs = operands[3]
		if meta, err = object.Self[*object.Dict](kwargs).Delete(t, object.Ref(nameMetaclass)); err != nil {
			return value{}, err
		}
	}
	if meta, err = chooseMetaclass(t, meta, bases); err != nil {
		return value{}, err
	}
	namespace, err := prepareNamespace(t, meta, []value{name, object.Ref(bases)}, kwargs)
	if err != nil {
		return value{}, err
	}
	t.Keep(namespace)
	cell, err := m.runBody(body, namespace)
	if err == nil && bases != written {
		err = t.SetItem(namespace, object.Ref(object.NameOrigBases), object.Ref(written))
	}
	if err != nil {
		return value{}, err
	}
	class, err := t.CallWith(meta, []value{name, object.Ref(bases), namespace}, kwargs)
	if err != nil {
		return value{}, err
	}
	return class, checkClassCell(t, cell, name, class)
}

// resolveBases replaces each base that is not a class by its __mro_entries__. It returns written if there is none.
func resolveBases(t *thread, written *object.Tuple) (*object.Tuple, error) {
	bases, changed := t.NewList(nil), false
	for _, base := range written.Items {
		entries := []value{base}
		if _, isType := base.Object().(*object.Type); !isType {
			hook, err := t.OptionalAttr(base, object.NameMROEntries)
			if err != nil {
				return nil, err
			}
			if hook.Present() {
				result, err := t.Call(hook, object.Ref(written))
				if err != nil {
					return nil, err
				}
				tuple, ok := object.As[*object.Tuple](result)
				if !ok {
					return nil, object.TypeErrorf("__mro_entries__ must return a tuple")
				}
				entries, changed = tuple.Items, true
			}
		}
		if err := bases.AppendAll(t, entries); err != nil {
			return nil, err
		}
	}
	if !changed {
		return written, nil
	}
	return t.ToTuple(object.Ref(bases))
}

func chooseMetaclass(t *thread, explicit value, bases *object.Tuple) (value, error) {
	winner, isType := explicit.Object().(*object.Type)
	switch {
	case explicit.Present() && !isType:
		return explicit, nil
	case isType:
	case len(bases.Items) > 0:
		winner = bases.Items[0].Type()
	default:
		winner = object.TypeType
	}
	winner, err := t.Metaclass(winner, bases.Items)
	return object.RefOrNone(winner), err
}

func prepareNamespace(t *thread, meta value, args []value, kwargs value) (value, error) {
	if meta.Is(object.Ref(object.TypeType)) {
		return object.Ref(t.NewDict()), nil
	}
	prepare, err := t.OptionalAttr(meta, object.NamePrepare)
	if err != nil || prepare.Absent() {
		return object.Ref(t.NewDict()), err
	}
	namespace, err := t.CallWith(prepare, args, kwargs)
	if err == nil && t.Lookup(namespace.Type(), object.NameGetItem).Absent() {
		owner := "<metaclass>"
		if typ, ok := meta.Object().(*object.Type); ok {
			owner = typ.MessageName()
		}
		err = object.TypeErrorf("%s.__prepare__() must return a mapping, not %s", owner, namespace.TypeName())
	}
	return namespace, err
}

func checkClassCell(t *thread, cellValue, name, class value) error {
	cell, hasCell := cellValue.Object().(*object.Cell)
	switch _, isType := class.Object().(*object.Type); {
	case !hasCell || !isType || cell.Value.Is(class):
		return nil
	case cell.Value.Absent():
		return object.RuntimeErrorf("__class__ not set defining %s as %s. Was __classcell__ propagated to type.__new__?", t.Describe(name), t.Describe(class))
	}
	return object.TypeErrorf("__class__ set to %s defining %s as %s", t.Describe(cell.Value), t.Describe(name), t.Describe(class))
}
