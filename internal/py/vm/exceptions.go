package vm

import (
	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
)

// reraised carries an exception that goes on from a frame that its traceback has already. It never leaves run.
type reraised struct{ *object.Exception }

func reraise(exception value) error { return reraised{object.Self[*object.Exception](exception)} }

// unwind looks for a handler, from the running frame down to entry. It returns nil if it has jumped to one.
func (m *machine) unwind(entry *frame, err error) error {
	again, traced := any(err).(reraised) // never wrapped
	e := again.Exception
	if !traced {
		e = object.Catch(err)
	}
	if e != nil && !e.Chained {
		m.t.Note(e.NewSize())
		e.During(m.t, m.Handling())
	}
	for f := m.frame; ; f, traced = m.frame, false {
		note := f.note()
		switch {
		case e == nil:
			m.stoppedAt = m.trace(f, m.stoppedAt)
		case !traced:
			e.Traceback = m.trace(f, e.Traceback)
			if e.Type() != object.MemoryError { // whose handler needs the memory back
				e.Traceback.Frame = f.view(m.t).Object()
			}
		}
		if e != nil && note.Handler >= 0 && f.pc > 0 {
			handler := f.code.Handlers[note.Handler]
			f.regs[handler.Register], f.pc = object.Ref(e), int(handler.Target)
			return nil
		}
		if f == entry {
			break
		}
		if f.generator == nil {
			m.pop(f)
			f.release()
		} else if e == nil {
			err = m.endInline(f, err)
		} else {
			e = object.Catch(m.endInline(f, e))
		}
	}
	if e == nil {
		return err
	}
	return e
}

func (m *machine) trace(f *frame, next *object.Traceback) *object.Traceback {
	m.t.Note(object.TracebackSize)
	m.t.Owe(4)
	return &object.Traceback{Line: f.note().Line, Next: next, Code: f.code, Globals: f.globals}
}

// instantiate returns the exception that `raise v` means, or nil if v is none.
func instantiate(t *thread, v value) (*object.Exception, error) {
	class, ok := v.Object().(*object.Type)
	if !ok || !class.IsSubtype(object.BaseException) {
		e, _ := v.Object().(*object.Exception)
		return e, nil
	}
	instance, err := t.Call(v)
	if err != nil {
		return nil, err
	}
	e, ok := instance.Object().(*object.Exception)
	if !ok {
		return nil, object.TypeErrorf("calling %s should have returned an instance of BaseException, not %s",
			t.Describe(v), t.Describe(object.Ref(instance.Type())))
	}
	return e, nil
}

func (m *machine) raise(exception, cause value) error {
	if exception.Absent() {
		if e := m.Handling(); e != nil {
			return reraised{e}
		}
		return object.RuntimeErrorf("No active exception to reraise")
	}
	e, err := instantiate(m.t, exception)
	if err != nil {
		return err
	}
	if e == nil {
		return object.TypeErrorf("exceptions must derive from BaseException")
	}
	if cause.Present() {
		because, err := instantiate(m.t, cause)
		if err != nil {
			return err
		}
		if because == nil && !cause.IsNone() {
			return object.TypeErrorf("exception causes must derive from BaseException")
		}
		e.From(because)
	}
	e.Chained = false
	return e
}

const maxUntickedClasses = 64

// classesOf visits the classes that an except clause names.
func classesOf(t *thread, classes value, visit func(*object.Type)) error {
	all := []value{classes}
	if tuple, ok := object.As[*object.Tuple](classes); ok {
		all = tuple.Items
	}
	for _, v := range all {
		class, ok := v.Object().(*object.Type)
		if !ok || !class.IsSubtype(object.BaseException) {
			return object.TypeErrorf("catching classes that do not inherit from BaseException is not allowed")
		}
		visit(class)
		// Only a long tuple ticks, so that a handler of MemoryError is never refused.
		if len(all) > maxUntickedClasses {
			if err := t.Tick(); err != nil {
				return err
			}
		}
	}
	return nil
}

func catches(t *thread, classes, exception value) (caught bool, err error) {
	if class, ok := classes.Object().(*object.Type); ok && exception.Type() == class {
		return true, nil
	}
	err = classesOf(t, classes, func(class *object.Type) { caught = caught || exception.IsInstance(class) })
	return caught, err
}

var withProtocols = [2]struct {
	enter, exit *object.Str
	name, hint  string
}{
	{object.NameEnter, object.NameExit, "context manager", "with"},
	{object.NameAEnter, object.NameAExit, "asynchronous context manager", "async with"},
}

func (m *machine) prepareWith(f *frame, in *compile.Instr) error {
	t, manager, protocol := m.t, f.regs[in.B], &withProtocols[in.X]
	var methods [4]value
	for i, name := range [...]*object.Str{protocol.exit, protocol.enter} {
		if fn, ok := t.Lookup(manager.Type(), name).Object().(*Function); ok {
			methods[2*i], methods[2*i+1] = object.Ref(fn), manager
			continue
		}
		method, err := t.Special(manager, name)
		if err != nil {
			return err
		}
		if methods[2*i] = method; method.Present() {
			continue
		}
		hint, other := "", withProtocols[1-in.X]
		if t.Lookup(manager.Type(), other.enter).Present() && t.Lookup(manager.Type(), other.exit).Present() {
			hint = " but it supports the " + other.name + " protocol. Did you mean to use '" + other.hint + "'?"
		}
		return object.TypeErrorf("'%s' object does not support the %s protocol (missed %s method)%s", manager.TypeName(), protocol.name, name, hint)
	}
	for i := range methods {
		f.regs[int(in.A)+i] = methods[i]
	}
	return nil
}

func (*machine) prepareExit(f *frame, in *compile.Instr) error {
	call := f.regs[in.A:][:5]
	call[0], call[1], call[2], call[3], call[4] = f.regs[in.B], f.regs[in.B+1], object.None, object.None, object.None
	if e, ok := f.optional(in.C).Object().(*object.Exception); ok {
		call[2], call[3], call[4] = object.Ref(e.Type()), object.Ref(e), object.RefOrNone(e.Traceback)
	}
	return nil
}

func (m *machine) jumpIfUncaught(f *frame, in *compile.Instr) error {
	caught, err := catches(m.t, f.regs[in.B], f.regs[in.A])
	return f.jumpIf(in, !caught, err)
}

// forwardRef stands a ForwardRef in for an annotation that failed, if the format asks for that.
func forwardRef(t *thread, annotationFormat, exception, text value) (value, error) {
	if n, _ := annotationFormat.AsInt(); !n.Is(object.Int(compile.FormatForwardRef)) || !exception.IsInstance(object.ExceptionType) {
		return value{}, reraise(exception)
	}
	class, err := t.ImportFrom("annotationlib", "ForwardRef")
	if err != nil {
		return value{}, err
	}
	return t.Call(class, text)
}
