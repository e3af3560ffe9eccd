// Package structseq makes the native named tuples, such as time.struct_time and sys.version_info.
package structseq

import (
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

// Spec describes a struct sequence.
type Spec struct {
	// Name includes the module.
	Name string
	// Fields names the items of the tuple, and Extra the attributes that are not items. Spaces separate names.
	Fields, Extra string
	// Sealed types cannot be instantiated from Python.
	Sealed bool
}

// Kind is a struct-sequence type.
type Kind struct {
	Type *object.Type
	spec Spec
	// size is the length of the tuple.
	size int
}

// Declare makes a type, at package level.
func Declare(spec Spec) *Kind {
	k := &Kind{Type: object.NewType(spec.Name, object.TupleType, 0), spec: spec, size: strings.Count(spec.Fields, " ") + 1}
	k.Type.Define(k.define)
	return k
}

type record struct {
	object.Header
	kind  *Kind
	tuple *object.Tuple
	extra []object.Value
}

func (r *record) Type() *object.Type   { return r.kind.Type }
func (r *record) Unwrap() object.Value { return object.Ref(r.tuple) }

func (r *record) Walk(w *object.Walker) {
	w.Add(48)
	w.Object(r.tuple)
	w.Items(r.extra)
}

// New makes an instance that takes over values: one for each field, then one for each extra.
func (k *Kind) New(t *object.Thread, values ...object.Value) object.Value {
	t.Note(80 + len(values)*object.ValueSize)
	return object.Ref(&record{kind: k, tuple: &object.Tuple{Items: values[:k.size:k.size]}, extra: values[k.size:]})
}

// Static is New for a frozen instance of inline or frozen values.
func (k *Kind) Static(values ...object.Value) object.Value {
	r := &record{kind: k, tuple: object.StaticTuple(values[:k.size:k.size]...), extra: values[k.size:]}
	r.Freeze()
	return object.Ref(r)
}

// Extra returns the attributes of v that are not items, or nil if v is not an instance.
func (k *Kind) Extra(v object.Value) []object.Value {
	if r, ok := v.Object().(*record); ok && r.kind == k {
		return r.extra
	}
	return nil
}

func (k *Kind) names() []string { return strings.Fields(k.spec.Fields + " " + k.spec.Extra) }

func (k *Kind) define(d *object.TypeDef) {
	names := k.names()
	var matched []object.Value
	for i, name := range names {
		if i < k.size {
			matched = append(matched, object.Ref(object.StaticStr(name)))
		}
		d.Getter(name, func(_ *object.Thread, self object.Value) (object.Value, error) {
			r := object.Self[*record](self)
			if i < k.size {
				return r.tuple.Items[i], nil
			}
			return r.extra[i-k.size], nil
		})
	}
	d.Value("__match_args__", object.Ref(object.StaticTuple(matched...)))
	d.Value("n_fields", object.Int(len(names)))
	d.Value("n_sequence_fields", object.Int(k.size))
	d.Value("n_unnamed_fields", object.Int(0))
	d.New("(cls, sequence=?, dict=?)", k.construct)
	d.Method("__repr__(self, /)", k.repr)
	d.Method("__reduce__(self, /)", k.reduce)
	d.Method("__replace__(self, /, **changes)", k.replace)
}

func (k *Kind) repr(t *object.Thread, a []object.Value) (object.Value, error) {
	b, separator := t.NewBuilder(), "("
	b.WriteString(k.spec.Name)
	for i, name := range k.names()[:k.size] {
		b.WriteString(separator + name + "=")
		b.Repr(object.Self[*object.Tuple](a[0]).Items[i])
		separator = ", "
	}
	b.Byte(')')
	return b.Str()
}

func (k *Kind) reduce(t *object.Thread, a []object.Value) (object.Value, error) {
	r, extra := object.Self[*record](a[0]), t.NewDict()
	for i, name := range k.names()[k.size:] {
		if err := extra.SetName(t, name, r.extra[i]); err != nil {
			return object.Value{}, err
		}
	}
	return t.NewTuple(object.Ref(k.Type), t.NewTuple(object.Ref(r.tuple), object.Ref(extra))), nil
}

func (k *Kind) construct(t *object.Thread, a []object.Value) (object.Value, error) {
	switch {
	case k.spec.Sealed:
		return object.Value{}, object.TypeErrorf("cannot create '%s' instances", k.spec.Name)
	case a[1].Absent():
		return object.Value{}, object.TypeErrorf("structseq() missing required argument 'sequence' (pos 1)")
	case !t.IsIterable(a[1]):
		return object.Value{}, object.TypeErrorf("constructor requires a sequence")
	case a[2].Present() && !a[2].IsInstance(object.DictType):
		return object.Value{}, object.TypeErrorf("%s() takes a dict as second arg, if any", k.spec.Name)
	}
	given, err := t.ToTuple(a[1])
	if err != nil {
		return object.Value{}, err
	}
	names, n := k.names(), len(given.Items)
	if err := k.checkLength(n, len(names)); err != nil {
		return object.Value{}, err
	}
	values := slices.Repeat([]object.Value{object.None}, len(names))
	copy(values, given.Items)
	if len(assign(t, values[n:], names[n:], a[2])) > 0 {
		return object.Value{}, object.TypeErrorf("%s() got duplicate or unexpected field name(s)", k.spec.Name)
	}
	return k.New(t, values...), nil
}

func (k *Kind) checkLength(n, most int) error {
	bound, limit := "an at least", k.size
	switch {
	case n >= k.size && n <= most:
		return nil
	case k.size == most:
		bound = "a"
	case n > most:
		bound, limit = "an at most", most
	}
	return object.TypeErrorf("%s() takes %s %d-sequence (%d-sequence given)", k.spec.Name, bound, limit, n)
}

// assign sets values by name from a dict, which may be absent, and returns the keys that name nothing.
func assign(t *object.Thread, values []object.Value, names []string, changes object.Value) (unknown []object.Value) {
	d, ok := object.As[*object.Dict](changes)
	if !ok {
		return nil
	}
	t.Owe(d.Len())
	for key, value := range d.All() {
		if s, ok := object.As[*object.Str](key); ok && slices.Contains(names, s.String()) {
			values[slices.Index(names, s.String())] = value
		} else {
			unknown = append(unknown, key)
		}
	}
	return unknown
}

func (k *Kind) replace(t *object.Thread, a []object.Value) (object.Value, error) {
	r := object.Self[*record](a[0])
	values := slices.Concat(r.tuple.Items, r.extra)
	if unknown := assign(t, values, k.names(), a[1]); len(unknown) > 0 {
		return object.Value{}, object.TypeErrorf("Got unexpected field name(s): %s", t.Describe(object.Ref(t.NewList(unknown))))
	}
	return k.New(t, values...), nil
}
