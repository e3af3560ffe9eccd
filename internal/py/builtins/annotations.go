package builtins

import "github.com/sandboa/sandboa/internal/py/object"

// annotationStore says where a class or a module keeps its lazy annotations.
type annotationStore struct {
	// annotate and cache are the keys of the function and of its result.
	annotate, cache *object.Str
	namespace       func(self value) *object.Dict
	set             func(t *thread, self value, name *object.Str, v value) error
}

var (
	nameAnnotateFunc     = object.StaticStr("__annotate_func__")
	nameAnnotationsCache = object.StaticStr("__annotations_cache__")
)

func defineTypeAnnotations(d *object.TypeDef) {
	annotationStore{
		annotate: nameAnnotateFunc, cache: nameAnnotationsCache,
		namespace: func(self value) *object.Dict { return typeSelf(self).Members() },
		set: func(t *thread, self value, name *object.Str, v value) error {
			return t.SetMember(typeSelf(self), name, v)
		},
	}.define(d)
}

func defineModuleAnnotations(d *object.TypeDef) {
	namespace := func(self value) *object.Dict { return object.Self[*object.Module](self).Dict() }
	annotationStore{
		annotate: object.NameAnnotate, cache: object.NameAnnotations, namespace: namespace,
		set: func(t *thread, self value, name *object.Str, v value) error {
			if v.Present() {
				return namespace(self).SetStr(t, name, v)
			}
			_, err := namespace(self).Delete(t, object.Ref(name))
			return err
		},
	}.define(d)
}

func (s annotationStore) define(d *object.TypeDef) {
	d.GetSet("__annotations__", s.annotations, s.setAnnotations)
	d.GetSet("__annotate__", s.function, s.setFunction)
}

func isNativeType(v value) bool {
	class, ok := v.Object().(*object.Type)
	return ok && !class.IsClass()
}

func (s annotationStore) function(_ *thread, self value) (value, error) {
	if isNativeType(self) {
		return value{}, object.NoAttribute(self, object.NameAnnotate)
	}
	namespace := s.namespace(self)
	return namespace.GetStr(object.NameAnnotate).Or(namespace.GetStr(s.annotate)).Or(object.None), nil
}

func (s annotationStore) setFunction(t *thread, self, v value) error {
	switch {
	case v.Absent():
		return object.TypeErrorf("cannot delete __annotate__ attribute")
	case !v.IsNone() && !t.IsCallable(v):
		return object.TypeErrorf("__annotate__ must be callable or None")
	}
	if err := s.set(t, self, s.annotate, v); err != nil || v.IsNone() {
		return err
	}
	return s.forget(t, self, s.cache)
}

func (s annotationStore) forget(t *thread, self value, names ...*object.Str) error {
	for _, name := range names {
		if s.namespace(self).GetStr(name).Present() {
			if err := s.set(t, self, name, value{}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s annotationStore) annotations(t *thread, self value) (value, error) {
	if isNativeType(self) {
		return value{}, object.NoAttribute(self, object.NameAnnotations)
	}
	namespace := s.namespace(self)
	if known := namespace.GetStr(object.NameAnnotations).Or(namespace.GetStr(s.cache)); known.Present() {
		if class, ok := self.Object().(*object.Type); ok {
			return t.Bind(known, value{}, class)
		}
		return known, nil
	}
	annotate, err := s.function(t, self)
	if err != nil {
		return value{}, err
	}
	result := object.Ref(t.NewDict())
	if t.IsCallable(annotate) {
		if result, err = t.Call(annotate, object.Int(1)); err != nil {
			return value{}, err
		}
		if !result.IsInstance(object.DictType) {
			return value{}, object.TypeErrorf("__annotate__ returned non-dict of type '%s'", result.TypeName())
		}
	}
	return result, s.set(t, self, s.cache, result)
}

func (s annotationStore) setAnnotations(t *thread, self, v value) error {
	key := s.cache
	if s.namespace(self).GetStr(object.NameAnnotations).Present() {
		key = object.NameAnnotations
	}
	if v.Absent() && s.namespace(self).GetStr(key).Absent() {
		return object.AttributeErrorf("__annotations__")
	}
	if err := s.set(t, self, key, v); err != nil {
		return err
	}
	return s.forget(t, self, object.NameAnnotate, s.annotate)
}
