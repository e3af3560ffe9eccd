package object

// Func is a native function. a holds one value for each named parameter, in
// the signature's order and with defaults filled in; **kwargs counts as one,
// a dict or absent. Whatever *args collected follows them. a is only valid
// during the call, and must not be written to.
type Func func(t *Thread, a []Value) (Value, error)

// BuiltinKind says what a native function's first argument is.
type BuiltinKind uint8

// The kinds of native function.
const (
	KindFunction BuiltinKind = iota
	KindMethod
	KindClassMethod
	KindNew
)

// Intrinsic names a function whose plainest calls the dispatch loop does by itself.
type Intrinsic uint8

// The intrinsics.
const (
	IntrinsicLen Intrinsic = 1 + iota
	IntrinsicAppend
	IntrinsicGet
	IntrinsicSetDefault
	IntrinsicIsInstance
	IntrinsicHashOfName
	// IntrinsicView plus a DictPart is dict.keys, values or items.
	IntrinsicView
)

// Builtin is a native function or method. It is frozen.
type Builtin struct {
	Header
	Kind      BuiltinKind
	Intrinsic Intrinsic
	// Drains is set if the first argument, after any receiver, is only iterated, and is neither kept nor shown to
	// Python code. It is the most positional arguments for which that holds. The VM then reuses a generator expression.
	Drains uint8
	// ShortcutMakesNew is set if Shortcut returns a tuple or list to which nothing else refers.
	ShortcutMakesNew bool
	Name             string
	// Module is the module of a function, and Owner the type of a method.
	Module string
	Owner  *Type
	Doc    string
	Signature
	fn Func
	// Shortcut, if set, is tried first for a call without keywords. It gets the
	// arguments unchecked, runs no Python code, and returns absent to decline.
	Shortcut func(t *Thread, args []Value) Value
}

// NewBuiltin makes a native function from a signature in Python's notation,
// such as "split(self, /, sep=None, maxsplit=-1)". A default is None, True,
// False, a number, a quoted string or bytes, (), or ? for absent.
func NewBuiltin(signature string, fn Func) *Builtin {
	b := &Builtin{fn: fn}
	b.Name, b.Signature = parseSignature(signature)
	b.Freeze()
	return b
}

// Type implements Object.
func (b *Builtin) Type() *Type {
	switch {
	case b.isSlot():
		return SlotWrapperType
	case b.Kind == KindMethod:
		return MethodDescriptorType
	case b.Kind == KindClassMethod:
		return ClassMethodDescrType
	}
	return BuiltinFunctionType
}

func (b *Builtin) isSlot() bool { return b.Kind == KindMethod && IsDunder(b.Name) }

// Walk implements Object.
func (*Builtin) Walk(*Walker) {}

// QualName returns the name with its type's, as in "str.split".
func (b *Builtin) QualName() string {
	if b.Owner != nil {
		return b.Owner.Name + "." + b.Name
	}
	return b.Name
}

// TakesSelf implements Method.
func (b *Builtin) TakesSelf() bool { return b.Kind == KindMethod }

// Get implements Descriptor.
func (b *Builtin) Get(t *Thread, instance Value, owner *Type) (Value, error) {
	switch {
	case b.Kind == KindClassMethod:
		return t.NewBoundMethod(Ref(b), Ref(owner)), nil
	case b.Kind != KindMethod || instance.Absent():
		return Ref(b), nil
	case !instance.IsInstance(b.Owner):
		return Value{}, wrongReceiver(b.Name, b.Owner, instance)
	}
	return t.NewBoundMethod(Ref(b), instance), nil
}

// Call implements Callable.
func (b *Builtin) Call(t *Thread, args []Value, names []*Str) (Value, error) {
	if b.Shortcut != nil && len(names) == 0 {
		if result := b.Shortcut(t, args); result.Present() {
			return result, nil
		}
	}
	return b.callFully(t, args, names)
}

// callFully is Call without the shortcut.
func (b *Builtin) callFully(t *Thread, args []Value, names []*Str) (result Value, err error) {
	if b.Kind != KindFunction && (b.Kind != KindMethod || len(args) <= len(names) || args[0].Type() != b.Owner) {
		if err := b.checkReceiver(args[:len(args)-len(names)]); err != nil {
			return Value{}, err
		}
	}
	scope := t.OpenScope()
	if len(names) == 0 && b.takesAsGiven(len(args)) {
		result, err = b.fn(t, args)
	} else {
		bound := t.pushArguments(b.boundLen(len(args) - len(names)))
		if err = b.bind(t, bound, args, names); err == nil {
			result, err = b.fn(t, bound)
		}
		t.popArguments(len(bound))
	}
	t.CloseScope(scope)
	if b.Kind == KindNew && err == nil {
		if class, _ := args[0].ref.(*Type); class != b.Owner && result.Type() == b.Owner {
			result = t.NewDerived(class, result)
		}
	}
	return result, err
}

// callOn calls b with first before the other arguments.
func (b *Builtin) callOn(t *Thread, first Value, others []Value) (result Value, err error) {
	if err := t.Enter(); err != nil {
		return Value{}, err
	}
	held := t.pushArguments(max(len(others)+1, len(b.padding)))
	args := held[:len(others)+1]
	args[0] = first
	for i := range others {
		args[i+1] = others[i]
	}
	if b.Shortcut != nil {
		result = b.Shortcut(t, args)
	}
	if result.Absent() {
		result, err = b.CallPadding(t, args)
	}
	t.popArguments(len(held))
	t.Leave()
	return result, err
}

// CallPadding is Call without keywords, for a caller that lets the defaults be written after args, within its capacity.
func (b *Builtin) CallPadding(t *Thread, args []Value) (Value, error) {
	fits := b.fitsPadded(args)
	collects := b.VarArgs && len(args) > b.Positional && b.padding != nil
	fits = fits || collects
	if fits && b.Kind != KindFunction {
		// The first argument must be exactly of the method's type, or for __new__, be that type.
		var class *Type
		if len(args) > 0 && b.Kind == KindMethod {
			class = args[0].ref.Type()
		} else if len(args) > 0 {
			class, _ = args[0].ref.(*Type)
		}
		fits = class == b.Owner || b.Kind == KindMethod && class != nil && class.IsSubtype(b.Owner)
	}
	if !fits {
		return b.callFully(t, args, nil)
	}
	if collects {
		return b.callCollecting(t, args)
	}
	padded := args[:len(b.padding)]
	for i := len(args); i < len(padded); i++ {
		padded[i] = b.padding[i]
	}
	scope := t.OpenScope()
	result, err := b.fn(t, padded)
	t.CloseScope(scope)
	return result, err
}

// callCollecting is CallPadding where *args gets something, which goes after the defaults of the keywords.
func (b *Builtin) callCollecting(t *Thread, args []Value) (Value, error) {
	bound := t.pushArguments(len(b.padding) + len(args) - b.Positional)
	copyValues(bound, args[:b.Positional])
	copyValues(bound[b.Positional:], b.padding[b.Positional:])
	copyValues(bound[len(b.padding):], args[b.Positional:])
	scope := t.OpenScope()
	result, err := b.fn(t, bound)
	t.CloseScope(scope)
	t.popArguments(len(bound))
	return result, err
}

// Construct calls a native type without keywords. typeAndArgs is as args for CallPadding, and is overwritten.
func (t *Thread) Construct(typ *Type, typeAndArgs []Value) (Value, error) {
	switch constructor, initializer := typ.built().constructor, typ.initializer; {
	case typ == TypeType && len(typeAndArgs) == 2:
		return Ref(typeAndArgs[1].Type()), nil
	case constructor == nil:
	case typ == ListType && len(typeAndArgs) <= 2:
		if len(typeAndArgs) == 1 {
			return t.NewListOf()
		}
		scope := t.OpenScope()
		l, err := t.ToList(typeAndArgs[1])
		t.CloseScope(scope)
		return Ref(l), err
	case typ == DictType && len(typeAndArgs) == 2 && typeAndArgs[1].isDict():
		scope := t.OpenScope()
		d, err := Self[*Dict](typeAndArgs[1]).Copy(t)
		t.CloseScope(scope)
		return Ref(d), err
	case typ == TupleType && len(typeAndArgs) == 2:
		scope := t.OpenScope()
		tp, err := t.ToTuple(typeAndArgs[1])
		t.CloseScope(scope)
		return Ref(tp), err
	case typ == SetType && len(typeAndArgs) <= 2:
		scope := t.OpenScope()
		s := t.NewSet(false)
		var err error
		if len(typeAndArgs) == 2 {
			err = s.Update(t, typeAndArgs[1])
		}
		t.CloseScope(scope)
		return Ref(s), err
	case initializer == nil:
		if constructor.Shortcut != nil {
			if result := constructor.Shortcut(t, typeAndArgs); result.Present() {
				return result, nil
			}
		}
		return constructor.CallPadding(t, typeAndArgs)
	default:
		instance, err := constructor.Call(t, typeAndArgs, nil)
		if err == nil {
			typeAndArgs[0] = instance
			_, err = initializer.CallPadding(t, typeAndArgs)
		}
		return instance, err
	}
	return t.Instantiate(typ, typeAndArgs[1:], nil)
}

func (b *Builtin) checkReceiver(positional []Value) error {
	if len(positional) > 0 {
		class, _ := positional[0].ref.(*Type)
		if b.Kind == KindMethod && positional[0].IsInstance(b.Owner) || b.Kind != KindMethod && class == b.Owner {
			return nil
		}
	}
	owner := b.Owner.MessageName()
	if len(positional) == 0 {
		switch {
		case b.Kind == KindNew:
			return TypeErrorf("%s.__new__(): not enough arguments", owner)
		case b.Kind == KindMethod && !b.isSlot():
			return TypeErrorf("unbound method %s() needs an argument", b.QualName())
		}
		return TypeErrorf("descriptor '%s' of '%s' object needs an argument", b.Name, owner)
	}
	self := positional[0]
	class, isType := self.ref.(*Type)
	switch {
	case b.isSlot():
		return TypeErrorf("descriptor '%s' requires a '%s' object but received a '%s'", b.Name, owner, self.TypeName())
	case b.Kind == KindMethod:
		return wrongReceiver(b.Name, b.Owner, self)
	case !isType:
		return TypeErrorf("%s.%s(X): X is not a type object (%s)", owner, b.Name, self.TypeName())
	case !class.IsSubtype(b.Owner):
		return TypeErrorf("%s.%s(%s): %[3]s is not a subtype of %[1]s", owner, b.Name, class.MessageName())
	case b.Kind == KindNew && class.Native != b.Owner && !b.constructs(class.Native):
		return TypeErrorf("%s.__new__(%s) is not safe, use %s.__new__()", owner, class.MessageName(), class.Native.MessageName())
	}
	return nil
}

// constructs reports whether b makes the Go value that the methods of a native subtype expect.
func (b *Builtin) constructs(native *Type) bool {
	if b.Owner == ObjectType {
		return false
	}
	for _, base := range native.MRO {
		if constructor := base.Members().GetStr(NameNew); constructor.Present() {
			return constructor.Is(Ref(b))
		}
	}
	return false
}
