package vm

import (
	"fmt"

	"github.com/sandboa/sandboa/internal/py/object"
)

func init() {
	object.FunctionType.Define(defineFunction)
	object.CellType.Define(defineCell)
}

func functionOf(v value) *Function { return object.Self[*Function](v) }

// detail describes an attribute that lives in functionDetails.
type detail struct {
	name    string
	field   func(*functionDetails) *value
	initial func(*thread, *Function) (value, error)
	// must is the type of the values that it takes, nil for any.
	must *object.Type
}

var functionAttributes = []detail{
	{"__name__", func(d *functionDetails) *value { return &d.name },
		func(t *thread, fn *Function) (value, error) { return t.NewStr(fn.code.Name()), nil }, object.StrType},
	{"__qualname__", func(d *functionDetails) *value { return &d.qualName },
		func(t *thread, fn *Function) (value, error) { return t.NewStr(fn.code.QualName), nil }, object.StrType},
	{"__doc__", func(d *functionDetails) *value { return &d.doc }, func(t *thread, fn *Function) (value, error) {
		if fn.code.Doc == nil {
			return object.None, nil
		}
		return t.NewStr(*fn.code.Doc), nil
	}, nil},
	{"__module__", func(d *functionDetails) *value { return &d.module },
		func(_ *thread, fn *Function) (value, error) {
			return fn.globals.GetStr(object.NameName).Or(object.None), nil
		}, nil},
	{"__type_params__", func(d *functionDetails) *value { return &d.typeParams },
		func(*thread, *Function) (value, error) { return object.Ref(object.EmptyTuple), nil }, object.TupleType},
}

func (a detail) get(t *thread, self value) (v value, err error) {
	fn := functionOf(self)
	field := a.field(fn.needDetails())
	if field.Absent() {
		*field, err = a.initial(t, fn)
	}
	return *field, err
}

func (a detail) set(_ *thread, self, v value) error {
	if a.must != nil && (v.Absent() || !v.IsInstance(a.must)) {
		return object.TypeErrorf("%s must be set to a %s", a.name, map[*object.Type]string{object.StrType: "string object", object.TupleType: "tuple"}[a.must])
	}
	*a.field(functionOf(self).needDetails()) = v.Or(object.None)
	return nil
}

func defineFunction(d *object.TypeDef) {
	d.Callable()
	d.Descriptor()
	d.New("(cls, code, globals, name=None, argdefs=None, closure=None, kwdefaults=None)", newFunction)
	for _, a := range functionAttributes {
		d.GetSet(a.name, a.get, a.set)
	}
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) {
		return t.NewStr(fmt.Sprintf("<function %s at %#x>", functionOf(a[0]).QualName(), t.ID(a[0]))), nil
	})
	d.Getter("__globals__", func(_ *thread, self value) (value, error) { return object.Ref(functionOf(self).globals), nil })
	d.Getter("__builtins__", func(t *thread, _ value) (value, error) { return object.Ref(t.Builtins), nil })
	d.Getter("__closure__", getClosure)
	d.GetSet("__code__", func(_ *thread, self value) (value, error) { return object.Ref(functionOf(self).code), nil }, setCode)
	d.GetSet("__defaults__", func(_ *thread, self value) (value, error) { return object.RefOrNone(functionOf(self).defaults), nil },
		func(_ *thread, self, v value) error {
			return setOptional(&functionOf(self).defaults, v, "__defaults__ must be set to a tuple object")
		})
	d.GetSet("__kwdefaults__", func(_ *thread, self value) (value, error) {
		return object.RefOrNone(functionOf(self).keywordDefaults), nil
	},
		func(_ *thread, self, v value) error {
			return setOptional(&functionOf(self).keywordDefaults, v, "__kwdefaults__ must be set to a dict object")
		})
	d.GetSet("__dict__", func(_ *thread, self value) (value, error) { return object.Ref(functionOf(self).Dict()), nil },
		func(_ *thread, self, v value) error {
			if !v.Given() {
				return object.TypeErrorf("__dict__ must be set to a dictionary")
			}
			return setOptional(&functionOf(self).needDetails().dict, v, "__dict__ must be set to a dictionary, not a '"+v.TypeName()+"'")
		})
	d.GetSet("__annotate__", func(_ *thread, self value) (value, error) {
		return functionOf(self).needDetails().annotate.Or(object.None), nil
	}, setAnnotate)
	d.GetSet("__annotations__", getAnnotations, setAnnotations)
}

// setOptional sets a pointer from a value of its type, or clears it for None.
func setOptional[P object.Pointer](field *P, v value, refusal string) error {
	p, ok := object.As[P](v)
	if !ok && v.Given() {
		return object.TypeErrorf("%s", refusal)
	}
	*field = p
	return nil
}

func getClosure(t *thread, self value) (value, error) {
	closure := functionOf(self).closure
	if len(closure) == 0 {
		return object.None, nil
	}
	cells, err := t.NewTupleLen(len(closure))
	if err != nil {
		return value{}, err
	}
	for i, cell := range closure {
		cells.Items[i] = object.Ref(cell)
	}
	return object.Ref(cells), nil
}

// CheckRunnable refuses code that cannot run with a closure of n cells, as a function or else as a body.
func (c *Code) CheckRunnable(cells int, asFunction bool) error {
	switch {
	case len(c.Free) != cells:
		return object.ValueErrorf("%s requires closure of length %d, not %d", c.Name(), len(c.Free), cells)
	case c.isClassBody():
		return object.TypeErrorf("the code of a class body can only run in a class statement")
	case !asFunction && (len(c.parameters) > 0 || c.VarArgs || c.VarKeywords):
		return object.TypeErrorf("%s() is missing its arguments", c.QualName)
	}
	return nil
}

func (c *Code) isClassBody() bool { return !c.IsFunction && !c.IsModule }

func setCode(_ *thread, self, v value) error {
	fn := functionOf(self)
	code, ok := v.Object().(*Code)
	if !ok {
		return object.TypeErrorf("__code__ must be set to a code object")
	}
	err := code.CheckRunnable(len(fn.closure), true)
	if err == nil {
		fn.code = code
	}
	return err
}

func newFunction(t *thread, a []value) (value, error) {
	code, isCode := a[1].Object().(*Code)
	if !isCode {
		return value{}, object.WrongArgument("function() argument 'code'", "code", a[1])
	}
	globals, isDict := object.As[*object.Dict](a[2])
	if !isDict {
		return value{}, object.WrongArgument("function() argument 'globals'", "dict", a[2])
	}
	fn := &Function{code: code, globals: globals}
	var cells *object.Tuple
	for _, err := range [...]error{
		setOptional(&fn.defaults, a[4], "arg 4 (defaults) must be None or tuple"),
		setOptional(&cells, a[5], "arg 5 (closure) must be None or tuple"),
		setOptional(&fn.keywordDefaults, a[6], "arg 6 (kwdefaults) must be None or dict"),
	} {
		if err != nil {
			return value{}, err
		}
	}
	if a[3].Given() {
		if err := functionAttributes[0].set(t, object.Ref(fn), a[3]); err != nil {
			return value{}, err
		}
	}
	for i := 0; cells != nil && i < len(cells.Items); i++ {
		cell, ok := cells.Items[i].Object().(*object.Cell)
		if !ok {
			return value{}, object.TypeErrorf("arg 5 (closure) expected cell, found %s", cells.Items[i].TypeName())
		}
		fn.closure = append(fn.closure, cell)
	}
	t.Note(functionSize + 8*len(fn.closure))
	return object.Ref(fn), code.CheckRunnable(len(fn.closure), true)
}

func setAnnotate(t *thread, self, v value) error {
	switch d := functionOf(self).needDetails(); {
	case v.Absent():
		return object.TypeErrorf("__annotate__ cannot be deleted")
	case v.IsNone():
		d.annotate = value{}
	case t.IsCallable(v):
		d.annotate, d.annotations = v, value{}
	default:
		return object.TypeErrorf("__annotate__ must be callable or None")
	}
	return nil
}

func getAnnotations(t *thread, self value) (value, error) {
	d := functionOf(self).needDetails()
	switch {
	case d.annotations.Present():
	case d.annotate.Absent():
		d.annotations = object.Ref(t.NewDict())
	default:
		result, err := t.Call(d.annotate, object.Int(1))
		if err != nil {
			return value{}, err
		}
		if !result.IsInstance(object.DictType) {
			return value{}, object.TypeErrorf("__annotate__ returned non-dict of type '%s'", result.TypeName())
		}
		d.annotations = result
	}
	return d.annotations, nil
}

func setAnnotations(_ *thread, self, v value) error {
	if !v.Given() {
		v = value{}
	} else if !v.IsInstance(object.DictType) {
		return object.TypeErrorf("__annotations__ must be set to a dict object")
	}
	d := functionOf(self).needDetails()
	d.annotate, d.annotations = value{}, v
	return nil
}
