package object

// Callable is an object that Go can call directly. The last len(names)
// arguments are keywords. args may be overwritten once the call returns.
type Callable interface {
	Object
	Call(t *Thread, args []Value, names []*Str) (Value, error)
}

// ShortCallable is a Method that can take a few arguments without a slice.
type ShortCallable interface {
	// CallShort takes up to two, which Go passes in registers. Absent values end them.
	CallShort(t *Thread, a, b Value) (Value, error)
}

// KeyFunction is a native callable that takes one argument without a slice.
type KeyFunction interface {
	CallOne(t *Thread, v Value) (Value, error)
}

// IsCallable reports callable(v).
func (t *Thread) IsCallable(v Value) bool {
	_, ok := v.ref.(Callable)
	return ok || t.Lookup(v.Type(), NameCall).Present()
}

// Call calls fn with positional arguments.
func (t *Thread) Call(fn Value, args ...Value) (Value, error) {
	if b, ok := fn.ref.(*Builtin); ok && len(args) > 0 {
		return b.callOn(t, args[0], args[1:])
	}
	if short, ok := fn.ref.(ShortCallable); ok && len(args) <= 2 {
		return short.CallShort(t, argumentAt(args, 0), argumentAt(args, 1))
	}
	if typ, ok := fn.ref.(*Type); ok && typ.Frozen() && typ.built().constructor != nil {
		t.HeedAlarm()
		if err := t.Enter(); err != nil {
			return Value{}, err
		}
		result, err := t.constructCopying(typ, args)
		t.Leave()
		return result, err
	}
	if key, ok := fn.ref.(KeyFunction); ok && len(args) == 1 && t.TryEnter() {
		t.pushArguments(1)[0] = args[0]
		result, err := key.CallOne(t, args[0])
		t.popArguments(1)
		t.Leave()
		return result, err
	}
	if bound, ok := fn.ref.(*BoundMethod); ok {
		if b, ok := bound.Func.ref.(*Builtin); ok {
			t.HeedAlarm()
			return b.callOn(t, bound.Self, args)
		}
	}
	// The copy keeps the caller's slice off the heap, and its values reachable.
	held := t.pushArguments(len(args))
	for i := range held {
		held[i] = args[i]
	}
	result, err := t.CallKeywords(fn, held, nil)
	t.popArguments(len(args))
	return result, err
}

func argumentAt(args []Value, i int) Value {
	if i < len(args) {
		return args[i]
	}
	return Value{}
}

// CallKeywords calls fn; the last len(names) arguments are keywords.
func (t *Thread) CallKeywords(fn Value, args []Value, names []*Str) (result Value, err error) {
	t.HeedAlarm()
	if err := t.Enter(); err != nil {
		return Value{}, err
	}
	if c, ok := fn.ref.(Callable); ok {
		result, err = c.Call(t, args, names)
	} else if hook := t.Lookup(fn.Type(), NameCall); hook.Present() {
		result, err = t.callMemberKeywords(hook, fn, args, names)
	} else {
		err = TypeErrorf("'%s' object is not callable", fn.TypeName())
	}
	t.Leave()
	return result, err
}

// CallWithSelf calls fn with self before the other arguments.
func (t *Thread) CallWithSelf(fn, self Value, args []Value, names []*Str) (Value, error) {
	held := t.pushArguments(len(args) + 1)
	held[0] = self
	for i := range args {
		held[i+1] = args[i]
	}
	result, err := t.CallKeywords(fn, held, names)
	t.popArguments(len(held))
	return result, err
}

// CallWith does fn(*args, **kwargs); kwargs is a dict, or absent.
func (t *Thread) CallWith(fn Value, args []Value, kwargs Value) (Value, error) {
	if err := t.ChargeItems(len(args), ValueSize); err != nil {
		return Value{}, err
	}
	d, _ := As[*Dict](kwargs)
	if d == nil || d.Len() == 0 {
		return t.Call(fn, args...)
	}
	t.Owe(d.Len())
	names := make([]*Str, 0, d.Len())
	held := t.pushArguments(len(args) + d.Len())
	defer t.popArguments(len(held))
	copy(held, args)
	for key, value := range d.All() {
		name, ok := As[*Str](key)
		if !ok {
			return Value{}, TypeErrorf("keywords must be strings")
		}
		held[len(args)+len(names)] = value
		names = append(names, name)
	}
	return t.CallKeywords(fn, held, names)
}

// CallMethod does v.name(*args).
func (t *Thread) CallMethod(v Value, name *Str, args ...Value) (Value, error) {
	if method := t.PlainMethod(v, name); method.Present() {
		return t.CallWithSelf(method, v, args, nil)
	}
	fn, err := t.GetAttr(v, name)
	if err != nil {
		return Value{}, err
	}
	return t.Call(fn, args...)
}

// PlainMethod returns the function that v.name would bind to v, or absent if v.name is anything else.
func (t *Thread) PlainMethod(v Value, name *Str) Value {
	if _, isType := v.ref.(*Type); isType {
		return Value{}
	}
	typ := v.Type()
	member := t.Lookup(typ, name)
	if !isMethod(member) || !t.Inherits(typ, NameGetAttribute, ObjectType) {
		return Value{}
	}
	if d := DictOf(v); d != nil && d.GetStr(name).Present() {
		return Value{}
	}
	return member
}

// CallSpecial calls a special method, found on v's type alone. It returns absent if there is none.
func (t *Thread) CallSpecial(v Value, name *Str, args ...Value) (Value, error) {
	member := t.Lookup(v.Type(), name)
	if member.Absent() {
		return member, nil
	}
	return t.callMember(member, v, args...)
}

// Special returns a special method bound to v, or absent.
func (t *Thread) Special(v Value, name *Str) (Value, error) {
	member := t.Lookup(v.Type(), name)
	if member.Absent() {
		return member, nil
	}
	return t.Bind(member, v, v.Type())
}

// callMember calls a member found on self's type.
func (t *Thread) callMember(member, self Value, args ...Value) (Value, error) {
	if b, ok := member.ref.(*Builtin); ok && b.Kind == KindMethod {
		return b.callOn(t, self, args)
	}
	if short, ok := member.ref.(ShortCallable); ok && len(args) <= 1 {
		return short.CallShort(t, self, argumentAt(args, 0))
	}
	if isMethod(member) {
		return t.CallWithSelf(member, self, args, nil)
	}
	bound, err := t.Bind(member, self, self.Type())
	if err != nil {
		return Value{}, err
	}
	return t.Call(bound, args...)
}

func (t *Thread) callMemberKeywords(member, self Value, args []Value, names []*Str) (Value, error) {
	if isMethod(member) {
		return t.CallWithSelf(member, self, args, names)
	}
	bound, err := t.Bind(member, self, self.Type())
	if err != nil {
		return Value{}, err
	}
	return t.CallKeywords(bound, args, names)
}

// Call implements Callable: it asks the metaclass for an instance.
func (typ *Type) Call(t *Thread, args []Value, names []*Str) (Value, error) {
	if typ.Meta != nil && !t.Inherits(typ.Meta, NameCall, TypeType) {
		return t.callMemberKeywords(t.Lookup(typ.Meta, NameCall), Ref(typ), args, names)
	}
	return t.Instantiate(typ, args, names)
}

// Instantiate is type.__call__: __new__, then __init__.
func (t *Thread) Instantiate(typ *Type, args []Value, names []*Str) (Value, error) {
	if typ == TypeType && len(args) == 1 && len(names) == 0 {
		return Ref(args[0].Type()), nil
	}
	if typ == DictType && (len(args) == len(names) || len(args) == len(names)+1 && args[0].isDict()) {
		return t.dictOfKeywords(args, names)
	}
	if len(names) == 0 && typ.Frozen() && typ.built().constructor != nil {
		return t.constructCopying(typ, args)
	}
	if constructor := typ.SoleConstructor(); constructor != nil {
		return t.CallWithSelf(Ref(constructor), Ref(typ), args, names)
	}
	constructor := t.Lookup(typ, NameNew)
	if typ.Native != ObjectType && hookOwner(constructor, NameNew) == ObjectType || constructor.Absent() {
		return Value{}, TypeErrorf("cannot create '%s' instances", typ.MessageName())
	}
	instance, err := t.newObject(typ, constructor, args, names)
	if err != nil || !instance.IsInstance(typ) {
		return instance, err
	}
	initializer := t.Lookup(instance.Type(), NameInit)
	if hookOwner(initializer, NameInit) == ObjectType {
		return instance, nil // object.__new__ has rejected any arguments that nothing takes
	}
	if len(names) == 0 && hookOwner(constructor, NameNew) == BaseException && hookOwner(initializer, NameInit) == BaseException {
		return instance, nil // it would only store the arguments again
	}
	result, err := t.callMemberKeywords(initializer, instance, args, names)
	if err == nil && !result.IsNone() {
		err = InitReturned(result)
	}
	return instance, err
}

// InitReturned makes the error for an __init__ that returned a value.
func InitReturned(result Value) error {
	return TypeErrorf("__init__() should return None, not '%s'", result.TypeName())
}

// newObject calls typ's __new__, which is constructor.
func (t *Thread) newObject(typ *Type, constructor Value, args []Value, names []*Str) (Value, error) {
	if hookOwner(constructor, NameNew) == BaseException && typ.IsSubtype(BaseException) {
		return Ref(t.newException(typ, args[:len(args)-len(names)])), nil
	}
	constructor, err := t.Bind(constructor, Value{}, typ)
	if err != nil {
		return Value{}, err
	}
	return t.CallWithSelf(constructor, Ref(typ), args, names)
}

// dictOfKeywords is dict(name=value, ...), without the two dicts that __new__ and __init__ would be passed.
func (t *Thread) dictOfKeywords(values []Value, names []*Str) (Value, error) {
	var d *Dict
	if len(values) == len(names) {
		d = t.NewShortDict(min(len(names), fewItems))
	} else {
		first := Self[*Dict](values[0])
		d, values = t.NewShortDict(min(first.Len()+len(names), fewItems)), values[1:]
		defer t.CloseScope(t.OpenScope())
		t.Keep(Ref(d))
		if err := d.Merge(t, first); err != nil {
			return Value{}, err
		}
	}
	for i, name := range names {
		if err := d.SetStr(t, name, values[i]); err != nil {
			return Value{}, err
		}
	}
	return Ref(d), t.Spend(len(names))
}

// constructCopying is Construct for arguments that must not be overwritten.
func (t *Thread) constructCopying(typ *Type, args []Value) (Value, error) {
	held := t.pushArguments(max(len(args)+1, len(typ.constructor.padding)))
	held[0] = Ref(typ)
	for i := range args {
		held[i+1] = args[i]
	}
	result, err := t.Construct(typ, held[:len(args)+1])
	t.popArguments(len(held))
	return result, err
}
