package pickle

import "github.com/sandboa/sandboa/internal/py/object"

// These functions make objects of the values on a reader's stack, or add those to an object.

func buildTuple(r *reader, items []value) (value, error) {
	if len(items) == 0 {
		return object.Ref(object.EmptyTuple), nil
	}
	tuple, err := r.t.NewTupleLen(len(items))
	if err != nil {
		return value{}, err
	}
	copy(tuple.Items, items)
	return object.Ref(tuple), nil
}

func buildList(r *reader, items []value) (value, error) { return r.t.NewListOf(items...) }

func buildDict(r *reader, items []value) (value, error) {
	d := object.Ref(r.t.NewDict())
	return d, setItems(r.t, d, items)
}

func buildFrozenSet(r *reader, items []value) (value, error) {
	set := r.t.NewSet(true)
	for _, item := range items {
		if err := set.Add(r.t, item); err != nil {
			return value{}, err
		}
	}
	return object.Ref(set), nil
}

func findClass(r *reader, items []value) (value, error) {
	module, name := items[0], items[1]
	if module.Type() != object.StrType || name.Type() != object.StrType {
		return value{}, object.Errorf(unpicklingError, "STACK_GLOBAL requires str")
	}
	if r.unpickler.Absent() {
		return findNamed(r.t, items)
	}
	return r.ask(nameFindClass, module, name)
}

func loadPersistent(r *reader, items []value) (value, error) {
	return r.ask(namePersistentLoad, items[0])
}

func reduce(r *reader, items []value) (value, error) {
	arguments, ok := object.As[*object.Tuple](items[1])
	if !ok {
		return value{}, object.TypeErrorf("argument list must be a tuple")
	}
	return r.t.CallWith(items[0], arguments.Items, value{})
}

func newObject(r *reader, items []value) (value, error) {
	t, class, opcode := r.t, items[0], "NEWOBJ"
	var keywords value
	if len(items) > 2 {
		keywords, opcode = items[2], "NEWOBJ_EX"
	}
	arguments, isTuple := object.As[*object.Tuple](items[1])
	switch _, isClass := class.Object().(*object.Type); {
	case !isClass:
		return value{}, object.Errorf(unpicklingError, "%s class argument must be a type, not %s", opcode, class.TypeName())
	case !isTuple:
		return value{}, object.Errorf(unpicklingError, "%s args argument must be a tuple, not %s", opcode, items[1].TypeName())
	case keywords.Present() && !keywords.IsInstance(object.DictType):
		return value{}, object.Errorf(unpicklingError, "%s kwargs argument must be a dict, not %s", opcode, keywords.TypeName())
	}
	if typ := object.Self[*object.Type](class); len(arguments.Items) == 0 && keywords.Absent() && isMadeByObject(t, typ) {
		return object.Ref(t.NewInstance(typ)), nil
	}
	maker, err := t.GetAttr(class, object.NameNew)
	if err == nil {
		err = t.Reserve(len(arguments.Items) * object.ValueSize)
	}
	if err != nil {
		return value{}, err
	}
	return t.CallWith(maker, append([]value{class}, arguments.Items...), keywords.Base())
}

func isMadeByObject(t *thread, class *object.Type) bool {
	return class.IsClass() && class.Native == object.ObjectType && !class.Has(object.Abstract) && t.Inherits(class, object.NameNew, object.ObjectType)
}

// maxRecord is the most keys that fillRecord takes.
const maxRecord = 64

// fillRecord gives the last count values, keys and values in turn, to an empty dict below them, if an earlier dict had the same keys.
func (r *reader) fillRecord(count int) bool {
	size, below := count/2, len(r.stack.Items)-count-1
	if r.err != nil || count%2 != 0 || size == 0 || size > maxRecord || below < r.floor() {
		return false
	}
	target, ok := r.stack.Items[below].Object().(*object.Dict)
	if !ok || len(target.Slots()) > 0 || target.IsShape() {
		return false
	}
	earlier, items := r.records[size], r.stack.Items[below+1:]
	if earlier == nil {
		return false
	}
	for i := range size {
		key, _ := earlier.At(i)
		known, _ := key.Object().(*object.Str)
		if given, ok := items[2*i].Object().(*object.Str); !ok || known == nil || known != given && known.String() != given.String() {
			return false
		}
	}
	if r.fail(target.Merge(r.t, earlier)); r.err != nil {
		return true
	}
	for i, values := 0, target.Slots(); i < size; i++ {
		values[i] = items[2*i+1]
	}
	r.misses = max(r.misses-1, 0)
	r.drop(count)
	return true
}

// noteRecord remembers the keys of the dict on top of the stack, which fillRecord could not fill. Where
// dicts keep differing, it does so only now and then.
func (r *reader) noteRecord() {
	if r.misses++; r.err != nil || r.misses > 16 && r.misses%8 != 0 {
		return
	}
	d, ok := r.top(1)[0].Object().(*object.Dict)
	if !ok || d.Len() > maxRecord || d.DenseValues() == nil {
		return
	}
	for i := range d.Len() {
		if key, _ := d.At(i); !object.MayShareKeys(key, 1) {
			return
		}
	}
	record, err := d.Copy(r.t)
	if r.fail(err); err != nil {
		return
	}
	for i := range record.Slots() {
		record.Slots()[i] = object.None
	}
	r.records[d.Len()] = record
}

func callForEach(t *thread, target value, method *object.Str, items []value) error {
	for _, item := range items {
		if _, err := t.CallMethod(target, method, item); err != nil {
			return err
		}
	}
	return nil
}

func appendItems(t *thread, target value, items []value) error {
	if list, ok := target.Object().(*object.List); ok {
		return list.AppendAll(t, items)
	}
	extend, err := t.OptionalAttr(target, nameExtend)
	if err != nil {
		return err
	}
	if extend.Absent() {
		return callForEach(t, target, nameAppend, items)
	}
	list, err := t.NewListOf(items...)
	if err == nil {
		_, err = t.Call(extend, list)
	}
	return err
}

func addItems(t *thread, target value, items []value) error {
	set, ok := target.Object().(*object.Set)
	if !ok || set.Immutable {
		return callForEach(t, target, nameAdd, items)
	}
	for _, item := range items {
		if err := set.Add(t, item); err != nil {
			return err
		}
	}
	return nil
}

func setItems(t *thread, target value, items []value) (err error) {
	if len(items)%2 != 0 {
		return object.Errorf(unpicklingError, "odd number of items for SETITEMS")
	}
	d, isDict := target.Object().(*object.Dict)
	for i := 0; i < len(items) && err == nil; i += 2 {
		if isDict {
			err = d.Set(t, items[i], items[i+1])
		} else {
			err = t.SetItem(target, items[i], items[i+1])
		}
	}
	return err
}

// setAttributes is Merge by the quicker way of str keys.
func setAttributes(t *thread, own, state *object.Dict) error {
	if !state.IsShape() || own == state {
		return own.Merge(t, state)
	}
	for i := state.Next(t, 0); i >= 0; i = state.Next(t, i+1) {
		key, item := state.At(i)
		if name, ok := key.Object().(*object.Str); !ok {
			return own.Merge(t, state)
		} else if err := own.SetStr(t, name, item); err != nil {
			return err
		}
	}
	return nil
}

// setState passes the state to __setstate__. Without that method, it is the __dict__, or a pair of that and the slots.
func setState(t *thread, target value, items []value) error {
	state, slots := items[0], object.None
	hook, err := t.OptionalAttr(target, nameSetState)
	if hook.Present() {
		_, err = t.Call(hook, state)
	}
	if err != nil || hook.Present() {
		return err
	}
	if pair, ok := object.As[*object.Tuple](state); ok && len(pair.Items) == 2 {
		state, slots = pair.Items[0], pair.Items[1]
	}
	if !state.IsNone() {
		if !state.IsInstance(object.DictType) {
			return object.Errorf(unpicklingError, "state is not a dictionary")
		}
		attributes, err := t.GetAttr(target, object.NameDict)
		if own, ok := attributes.Object().(*object.Dict); ok && state.Type() == object.DictType {
			err = setAttributes(t, own, object.Self[*object.Dict](state))
		} else if err == nil {
			_, err = t.CallMethod(attributes, nameUpdate, state)
		}
		if err != nil {
			return err
		}
	}
	if slots.IsNone() {
		return nil
	}
	if !slots.IsInstance(object.DictType) {
		return object.Errorf(unpicklingError, "slot state is not a dictionary")
	}
	_, err = t.EachPair(slots, func(key, v value) error {
		name, ok := object.As[*object.Str](key)
		if !ok {
			return object.TypeErrorf("attribute name must be string, not '%s'", key.TypeName())
		}
		return t.SetAttr(target, name, v)
	})
	return err
}
