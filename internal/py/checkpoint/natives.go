package checkpoint

import (
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/lib/collections"
	"github.com/sandboa/sandboa/internal/py/object"
)

// describeNative names an object that all sessions share: a native type, a member of one, or a member of a native module.
func (s describer) describeNative(v value) (d description, found bool) {
	t := s.t
	owner, home := v.Type(), "builtins"
	switch o := v.Object().(type) {
	case *object.Type:
		return made("type", t.NewStr(o.Module), t.NewStr(o.Name), object.Int(slices.Index(object.NativeTypes(o.Module, o.Name), o))), true
	case *object.GetSet:
		owner = o.Owner
	case *object.Builtin:
		if collections.SharedMethod(o.Name).Is(v) {
			return made("tuple_method", t.NewStr(o.Name)), true
		}
		owner, home = o.Owner, o.Module
	}
	if owner != nil {
		if name := nameIn(owner.Members(), v); name.Present() {
			return made("type_member", object.Ref(owner), name), true
		}
	}
	homes := []string{home}
	for name := range t.Modules.All() {
		if text, ok := textOf(name); ok {
			homes = append(homes, text)
		}
	}
	for _, home := range homes {
		if spec := object.StandardModule(home); spec != nil {
			if name := nameIn(spec.Members(), v); name.Present() {
				return made("module_member", t.NewStr(home), name), true
			}
		}
	}
	if _, isFunction := v.Object().(*object.Builtin); isFunction {
		return description{refusal: "a function that the standard library has made"}, true
	}
	return description{}, false
}

func nameIn(namespace *object.Dict, v value) value {
	for name, member := range namespace.All() {
		if member.Is(v) {
			return name
		}
	}
	return value{}
}

func makeNativeType(_ *thread, a []value) (value, error) {
	if !object.Fits(a, object.StrType, object.StrType, object.IntType) {
		return value{}, object.ErrRecipe
	}
	module, _ := textOf(a[0])
	name, _ := textOf(a[1])
	if found, i := object.NativeTypes(module, name), a[2].SmallInt(); i >= 0 && i < int64(len(found)) {
		return object.Ref(found[i]), nil
	}
	return value{}, lacking(module + "." + name)
}

func lacking(name string) error { return object.ValueErrorf("this interpreter has no %s", name) }

func makeTypeMember(_ *thread, a []value) (value, error) {
	owner, isType := a[0].Object().(*object.Type)
	name, isText := textOf(a[1])
	if !isType || !isText {
		return value{}, object.ErrRecipe
	}
	if member := owner.Members().GetName(name); member.Present() {
		return member, nil
	}
	return value{}, lacking(owner.FullName() + "." + name)
}

func makeModuleMember(_ *thread, a []value) (value, error) {
	module, _ := textOf(a[0])
	name, _ := textOf(a[1])
	if spec := object.StandardModule(module); spec != nil && spec.Members().GetName(name).Present() {
		return spec.Members().GetName(name), nil
	}
	return value{}, lacking(module + "." + name)
}

// makeImported finds what a machine has saved by its name, which may be empty for the module itself.
func makeImported(t *thread, a []value) (value, error) {
	module, _ := textOf(a[0])
	path, _ := textOf(a[1])
	if object.StandardModule(module) == nil {
		return value{}, lacking(module)
	}
	v, err := t.Import(module)
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		if err == nil {
			v, err = t.GetAttr(v, t.CopyStr(name))
		}
	}
	return v, err
}

// reducible lists the native types whose __reduce__ says all about an instance, and runs none of the script's code.
var reducible = func() map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(`range slice datetime.date datetime.time datetime.datetime datetime.timedelta datetime.timezone datetime.tzinfo
		zoneinfo.ZoneInfo decimal.Decimal re.RegexFlag array.array operator.attrgetter operator.itemgetter operator.methodcaller
		string.templatelib.Template string.templatelib.Interpolation enumerate zip map filter reversed
		list_iterator tuple_iterator str_iterator str_ascii_iterator range_iterator longrange_iterator list_reverseiterator`) {
		set[name] = true
	}
	return set
}()

func isReducible(typ *object.Type) bool {
	isRecord := len(typ.Bases) == 1 && typ.Bases[0] == object.TupleType // such as time.struct_time
	return !typ.IsClass() && (isRecord || reducible[typ.FullName()])
}

// isConstructor reports whether a checkpoint may have a function called.
func isConstructor(fn value) bool {
	if typ, isType := fn.Object().(*object.Type); isType {
		// A machine saves these two by a call, since their attributes are not the ones that they have here.
		return isReducible(typ) || typ.ModuleName() == "fractions" || typ.ModuleName() == "pathlib"
	}
	return fn.Is(builtins.Module.Members().GetName("iter"))
}

var (
	nameReduceEx = object.StaticStr("__reduce_ex__")
	nameSetState = object.StaticStr("__setstate__")
)

func (s describer) describeByReduction(v value) description {
	if !isReducible(v.Type()) {
		return refuse(v)
	}
	const protocol = 4
	result, _ := s.t.CallSpecial(v, nameReduceEx, object.Int(protocol)) // a failure is a refusal
	parts, _ := result.ExactItems()
	if !object.Fits(parts, nil, object.TupleType) || !parts[0].IsShared() || !isConstructor(parts[0]) {
		return refuse(v)
	}
	args := object.Self[*object.Tuple](parts[1]).Items
	if _, isIterator := v.Object().(object.Iterator); isIterator && slices.ContainsFunc(args, s.hasOwnIteration) {
		return refuse(v)
	}
	d := made("call", append([]value{parts[0]}, args...)...)
	if len(parts) > 2 && !parts[2].IsNone() {
		return d.with(parts[2])
	}
	return d
}

// hasOwnIteration reports whether making an iterator of v could run the script's code, or fail since v is closed.
func (s describer) hasOwnIteration(v value) bool {
	_, isOpenToClosing := v.Object().(object.Attributed)
	return (isOpenToClosing || v.Type().IsClass()) && (s.t.Lookup(v.Type(), object.NameIter).Present() || s.t.Lookup(v.Type(), object.NameGetItem).Present())
}

func makeByCall(t *thread, a []value) (value, error) {
	if !isConstructor(a[0]) {
		return value{}, object.ValueErrorf("this interpreter cannot make it as the machine did")
	}
	return t.Call(a[0], a[1:]...)
}
