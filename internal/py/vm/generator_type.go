package vm

import (
	"fmt"

	"github.com/sandboa/sandboa/internal/py/object"
)

var coroutineWrapperType = object.NewType("coroutine_wrapper", nil, 0)

func init() {
	object.GeneratorType.Define(func(d *object.TypeDef) {
		defineSuspended(d, "gi", "yieldfrom")
		d.Resumable()
	})
	object.CoroutineType.Define(func(d *object.TypeDef) {
		defineSuspended(d, "cr", "await")
		d.Sendable()
		d.Value("cr_origin", object.None)
		d.Method("__await__(self, /)", func(t *thread, a []value) (value, error) {
			t.Note(16)
			return object.Ref(&coroutineWrapper{coroutine: object.Self[*coroutine](a[0])}), nil
		})
	})
	coroutineWrapperType.Define((*object.TypeDef).Resumable)
}

// coroutineWrapper is the iterator that a coroutine's __await__ returns.
type coroutineWrapper struct {
	object.Header
	coroutine *coroutine
}

func (*coroutineWrapper) Type() *object.Type { return coroutineWrapperType }

func (c *coroutineWrapper) Walk(w *object.Walker) {
	w.Add(16)
	object.Visit(w, c.coroutine)
}

func (c *coroutineWrapper) Resume(t *thread, sent value, thrown error) (value, bool, error) {
	return c.coroutine.resume(t, sent, thrown)
}

func suspendedOf(v value) *suspended { return v.Object().(interface{ core() *suspended }).core() }

// name returns __name__ for 0, and __qualname__ for 1.
func (s *suspended) name(t *thread, which int) (value, error) {
	if s.names != nil && s.names[which].Present() {
		return s.names[which], nil
	}
	return functionAttributes[which].get(t, object.Ref(s.function))
}

// defineSuspended adds the attributes that the three kinds share, but for their prefix.
func defineSuspended(d *object.TypeDef, prefix, delegateName string) {
	getter := func(name string, get func(t *thread, s *suspended) value) {
		d.Getter(prefix+"_"+name, func(t *thread, self value) (value, error) { return get(t, suspendedOf(self)), nil })
	}
	getter("code", func(_ *thread, s *suspended) value { return object.Ref(s.code) })
	getter("frame", func(t *thread, s *suspended) value { return s.frame.view(t) })
	getter("running", func(_ *thread, s *suspended) value { return object.Bool(s.running) })
	getter("suspended", func(_ *thread, s *suspended) value {
		return object.Bool(s.frame != nil && s.frame.pc > 0 && !s.running)
	})
	getter(delegateName, func(_ *thread, s *suspended) value {
		if s.running {
			return object.None
		}
		return s.delegate().Or(object.None)
	})
	for which, name := range [...]string{"__name__", "__qualname__"} {
		d.GetSet(name, func(t *thread, self value) (value, error) { return suspendedOf(self).name(t, which) },
			func(_ *thread, self, v value) error {
				if v.Absent() || !v.IsInstance(object.StrType) {
					return object.TypeErrorf("%s must be set to a string object", name)
				}
				s := suspendedOf(self)
				if s.names == nil {
					s.names = new([2]value)
				}
				s.names[which] = v
				return nil
			})
	}
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) {
		name, err := suspendedOf(a[0]).name(t, 1)
		if err != nil {
			return value{}, err
		}
		return t.NewStr(fmt.Sprintf("<%s object %s at %#x>", a[0].TypeName(), object.Self[*object.Str](name), t.ID(a[0]))), nil
	})
	d.Generic()
}
