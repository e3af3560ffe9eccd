package vm

import (
	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
)

// Function is a function written in Python.
type Function struct {
	object.Header
	code            *Code
	globals         *object.Dict
	closure         []*object.Cell
	defaults        *object.Tuple
	keywordDefaults *object.Dict
	details         *functionDetails
}

// functionDetails holds what most functions are never asked for. Absent values are still the default.
type functionDetails struct {
	name, qualName, doc, module       value
	annotate, annotations, typeParams value
	dict                              *object.Dict
}

const functionSize = 80

func (m *machine) makeFunction(f *frame, in *compile.Instr) *Function {
	code := f.code.child(m.t, in.C)
	var fn *Function
	if n := len(code.Captures); n == 0 {
		fn = new(Function)
	} else if n <= 3 {
		block := new(struct {
			Function
			cells [3]*object.Cell
		})
		fn, block.closure = &block.Function, block.cells[:n]
	} else {
		fn = &Function{closure: make([]*object.Cell, n)}
	}
	fn.code, fn.globals = code, f.globals
	for i, operand := range code.Captures {
		fn.closure[i] = f.cell(operand)
	}
	m.t.Note(functionSize + 8*len(fn.closure))
	parts := f.regs[in.B:]
	if in.X&compile.HasDefaults != 0 {
		fn.defaults, parts = object.Self[*object.Tuple](parts[0]), parts[1:]
	}
	if in.X&compile.HasKeywordDefaults != 0 {
		fn.keywordDefaults, parts = object.Self[*object.Dict](parts[0]), parts[1:]
	}
	if in.X&compile.HasAnnotate != 0 {
		fn.needDetails().annotate = parts[0]
	}
	return fn
}

func (fn *Function) needDetails() *functionDetails {
	if fn.details == nil {
		fn.details = new(functionDetails)
	}
	return fn.details
}

// Type implements object.Object.
func (*Function) Type() *object.Type { return object.FunctionType }

// Walk implements object.Object.
func (fn *Function) Walk(w *object.Walker) {
	w.Add(functionSize + 8*len(fn.closure))
	object.Visit(w, fn.code)
	object.Visit(w, fn.globals, fn.keywordDefaults)
	object.Visit(w, fn.closure...)
	object.Visit(w, fn.defaults)
	if d := fn.details; d != nil {
		w.Add(176)
		w.Value(d.name, d.qualName, d.doc, d.module, d.annotate, d.annotations, d.typeParams)
		object.Visit(w, d.dict)
	}
}

// Code returns the function's code.
func (fn *Function) Code() *Code { return fn.code }

// Dict returns __dict__.
func (fn *Function) Dict() *object.Dict {
	d := fn.needDetails()
	if d.dict == nil {
		d.dict = new(object.Dict)
	}
	return d.dict
}

// QualName returns __qualname__.
func (fn *Function) QualName() string {
	if fn.details != nil && fn.details.qualName.Present() {
		return object.Self[*object.Str](fn.details.qualName).String()
	}
	return fn.code.QualName
}

// TakesSelf implements object.Method.
func (*Function) TakesSelf() bool { return true }

// Get implements object.Descriptor.
func (fn *Function) Get(t *thread, instance value, _ *object.Type) (value, error) {
	if instance.Absent() {
		return object.Ref(fn), nil
	}
	return t.NewBoundMethod(object.Ref(fn), instance), nil
}

// Call implements object.Callable.
func (fn *Function) Call(t *thread, args []value, names []*object.Str) (value, error) {
	m := machineOf(t)
	f, err := m.bind(fn, value{}, args, names)
	if err != nil {
		return value{}, err
	}
	return m.start(f)
}

// CallShort implements object.ShortCallable.
func (fn *Function) CallShort(t *thread, a, b value) (result value, err error) {
	count := 0
	if b.Present() {
		count = 2
	} else if a.Present() {
		count = 1
	}
	m, f := machineOf(t), fn.code.spare
	if f == nil || count != fn.code.inlineArgs || m.depth >= t.RecursionLimit || !t.TryEnter() {
		return fn.callShortFully(t, count, a, b)
	}
	m.pushSpare(fn, f)
	if count == 2 {
		f.regs[1] = b
	}
	if count > 0 {
		f.regs[0] = a
	}
	f.isEntry = true
	if in, failure := m.dispatch(); failure == nil {
		result = f.regs[in.IndexA()]
	} else {
		result, _, err = m.run(f, failure)
	}
	m.pop(f)
	if f.rare == nil {
		f.isEntry = false
		f.putAside()
	} else {
		f.release()
	}
	t.Leave()
	return result, err
}

func (fn *Function) callShortFully(t *thread, count int, a, b value) (value, error) {
	if err := t.Enter(); err != nil {
		return value{}, err
	}
	args := [...]value{a, b}
	result, err := fn.Call(t, args[:count], nil)
	t.Leave()
	return result, err
}
