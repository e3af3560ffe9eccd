package object

// Decorated is what classmethod and staticmethod hold. Func is None until __init__ has run.
type Decorated struct {
	Header
	Func  Value
	attrs Dict
}

// Dict returns __dict__.
func (d *Decorated) Dict() *Dict { return &d.attrs }

// Walk implements Object.
func (d *Decorated) Walk(w *Walker) {
	w.Add(32)
	w.Value(d.Func)
	Visit(w, &d.attrs)
}

// ClassMethod is an instance of classmethod.
type ClassMethod struct{ Decorated }

// Type implements Object.
func (*ClassMethod) Type() *Type { return ClassMethodType }

// Get implements Descriptor.
func (m *ClassMethod) Get(t *Thread, _ Value, owner *Type) (Value, error) {
	return t.NewBoundMethod(m.Func, Ref(owner)), nil
}

// StaticMethod is an instance of staticmethod.
type StaticMethod struct{ Decorated }

// Type implements Object.
func (*StaticMethod) Type() *Type { return StaticMethodType }

// Get implements Descriptor.
func (m *StaticMethod) Get(*Thread, Value, *Type) (Value, error) { return m.Func, nil }

// Call implements Callable.
func (m *StaticMethod) Call(t *Thread, args []Value, names []*Str) (Value, error) {
	return t.CallKeywords(m.Func, args, names)
}
