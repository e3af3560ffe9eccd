package checkpoint

import (
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/vm"
)

// description is an object taken apart. Its slices may be the object's own.
type description struct {
	tag byte
	// name is the recipe of a tagObject.
	name        string
	args, state []value
	// refusal, if set, says what the object is, since it cannot be made again.
	refusal string
}

// describer takes apart the objects of one session. It runs none of the script's code.
type describer struct {
	t       *thread
	globals *object.Dict
}

// The bits of a class's saved flags.
var classFlags = [...]object.TypeFlags{object.Abstract, object.MatchesSequence, object.MatchesMapping, object.HasFinalizer}

func made(name string, args ...value) description {
	return description{tag: tagObject, name: name, args: args, state: []value{object.None, object.None}}
}

func (d description) with(state ...value) description {
	d.state = append(d.state, state...)
	return d
}

func refuse(v value) description {
	name := v.TypeName()
	if name != "" && strings.ContainsRune("aeiouAEIOU", rune(name[0])) {
		return description{refusal: "an " + name}
	}
	return description{refusal: "a " + name}
}

// describe takes any value that is neither inline nor has only bytes.
func (s describer) describe(v value) description {
	switch o := v.Object().(type) {
	case *object.Tuple:
		return description{tag: tagTuple, args: o.Items}
	case *object.List:
		return description{tag: tagList, state: o.Items}
	case *object.Dict:
		return s.describeDict(o)
	case *object.Set:
		return s.describeSet(o)
	case *object.Complex:
		return made("complex", object.Float(real(o.C)), object.Float(imag(o.C)))
	}
	if v.IsShared() {
		if d, found := s.describeNative(v); found {
			return d
		}
	}
	d := s.describeObject(v)
	if d.refusal == "" {
		attributes, slots := ownDicts(v)
		d.state[stateAttributes], d.state[stateSlots] = object.RefOrNone(attributes), object.RefOrNone(slots)
	}
	return d
}

// ownDicts returns an object's __dict__ and the values of its slots. Either may be nil.
func ownDicts(v value) (attributes, slots *object.Dict) {
	switch o := v.Object().(type) {
	case *object.Type:
		return o.Members(), nil
	case *vm.Function:
		return o.OwnDict(), nil
	case *object.Module:
		return nil, nil // it is made from its dict
	case object.Attributed:
		return o.AsInstance().Dict(), o.AsInstance().SlotValues()
	}
	return object.DictOf(v), nil
}

// innerDict returns the dict inside a native subtype of dict, or nil.
func innerDict(v value) *object.Dict {
	wrapper, wraps := v.Object().(object.Wrapper)
	if _, isDerived := wrapper.(*object.Derived); !wraps || isDerived {
		return nil
	}
	inner, _ := wrapper.Unwrap().Object().(*object.Dict)
	return inner
}

func (s describer) describeDict(d *object.Dict) description {
	if d == s.globals {
		return made("globals")
	}
	if d.Frozen() {
		return description{refusal: "the namespace of a built-in type"}
	}
	state := make([]value, 0, 3*d.Len())
	for i := d.Next(s.t, 0); i >= 0; i = d.Next(s.t, i+1) {
		key, v := d.At(i)
		state = append(state, key, v, savedHash(key, d.HashAt(i)))
	}
	return description{tag: tagDict, state: state}
}

func savedHash(key value, hash int64) value {
	if hasPlainHash(key) {
		return object.None
	}
	return object.Int64(hash)
}

func (s describer) describeSet(set *object.Set) description {
	layout := set.Layout()
	deleted := make([]value, len(layout.Deleted))
	for i, slot := range layout.Deleted {
		deleted[i] = object.Int(slot)
	}
	d := made(set.Type().Name).with(object.Int(layout.Slots), object.Int(layout.Finger), s.t.NewTuple(deleted...))
	d.state = slices.Grow(d.state, 3*set.Len())
	for slot := set.Next(s.t, 0); slot >= 0; slot = set.Next(s.t, slot+1) {
		key, hash := set.At(slot)
		d.state = append(d.state, key, object.Int(slot), savedHash(key, hash))
	}
	return d
}

func (s describer) describeObject(v value) description {
	t := s.t
	switch o := v.Object().(type) {
	case *object.Instance:
		if !isPlainClass(o.Type()) {
			return refuse(v)
		}
		return made("instance", object.Ref(o.Type()))
	case *object.Derived:
		return made("instance", object.Ref(o.Type()), o.Unwrap())
	case *object.Type:
		return s.describeClass(o)
	case *object.Module:
		return s.describeModule(o).with(object.Ref(o.Type()))
	case *object.Exception:
		return made("exception", object.Ref(o.Type())).with(object.Ref(o.Args), object.RefOrNone(o.Traceback), object.RefOrNone(o.Cause),
			object.RefOrNone(o.Context), object.Bool(o.SuppressContext)).with(o.Fields(t)...)
	case *object.Traceback:
		if o.Code == nil {
			return refuse(v)
		}
		return made("traceback", object.Ref(o.Code), object.Int(int(o.Line))).with(object.RefOrNone(o.Next), object.RefOrNone(o.Globals), object.Ref(o.Frame).Or(object.None))
	case *object.Cell:
		return made("cell").with(o.Value)
	case *object.BoundMethod:
		return made("method", o.Func, o.Self)
	case *object.Property:
		return made("property").with(o.Getter, o.Setter, o.Deleter, o.Doc, o.Name, object.Bool(o.DocFromGetter))
	case *object.ClassMethod:
		return made("classmethod").with(o.Func)
	case *object.StaticMethod:
		return made("staticmethod").with(o.Func)
	case *object.Member:
		return made("slot", object.Ref(o.Owner), object.Ref(o.Name))
	case *object.GetSet:
		return made("class_attribute", object.Ref(o.Owner), t.NewStr(o.Name))
	case object.Rebuildable:
		recipe := o.Recipe(t)
		if recipe.Refusal != "" {
			return description{refusal: recipe.Refusal}
		}
		return made(recipe.Name, recipe.Args...).with(recipe.State...)
	}
	return s.describeByReduction(v)
}

// isPlainClass reports whether a type's instances hold nothing but attributes.
func isPlainClass(class *object.Type) bool {
	return class.Native == object.ObjectType || class.Native.FullName() == "types.SimpleNamespace"
}

func (s describer) describeModule(m *object.Module) description {
	switch spec := m.Spec(); {
	case spec == nil:
		return made("module", object.Ref(m.Dict()))
	case m.Dict() == s.globals:
		return made("main")
	default:
		return made("standard_module", s.t.NewStr(spec.Name), object.Ref(m.Dict()))
	}
}

func (s describer) describeClass(class *object.Type) description {
	t := s.t
	if !class.IsClass() || !builtins.HasUsualOrder(t, class.Type()) {
		return description{refusal: "a class whose metaclass has its own mro()"}
	}
	var names []value
	for _, name := range class.Slots {
		names = append(names, object.Ref(name))
	}
	slots := object.None
	if len(names) > 0 || !class.Has(object.HasDict) {
		inheritsDict := slices.ContainsFunc(class.Bases, func(base *object.Type) bool { return base.Has(object.HasDict) })
		if class.Has(object.HasDict) && !inheritsDict {
			names = append(names, object.Ref(object.NameDict))
		}
		slots = t.NewTuple(names...)
	}
	d := made("class", object.Ref(class.Type()), t.NewStr(class.Name), slots)
	for _, base := range class.Bases {
		d.args = append(d.args, object.Ref(base))
	}
	flags := 0
	for bit, flag := range classFlags {
		if class.Has(flag) {
			flags |= 1 << bit
		}
	}
	return d.with(t.NewStr(class.QualName), object.Int(flags))
}
