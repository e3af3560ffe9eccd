package abc

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	metaType     = object.NewType("abc.ABCMeta", object.TypeType, object.Subclassable)
	registryType = object.NewType("_abc._abc_data", nil, 0)

	nameRegistry        = object.StaticStr("_abc_impl")
	nameAbstractMethods = object.StaticStr("__abstractmethods__")
	nameSubclassHook    = object.StaticStr("__subclasshook__")
	nameSubclasses      = object.StaticStr("__subclasses__")
)

func init() {
	metaType.Native = object.TypeType // it adds no storage, so it combines with any other metaclass
	metaType.Define(defineMeta)
}

// registrations counts a session's calls of register, each of which may turn a remembered no into a yes.
type registrations struct {
	count int
	// searches counts the running checks that ABCMeta began, which a protocol must not refuse to answer.
	searches int
}

func (*registrations) Walk(*object.Walker) {}

// registry holds an abstract class's virtual subclasses, and the answers that it has given.
type registry struct {
	object.Header
	virtual []*object.Type
	answers map[*object.Type]answer
}

type answer struct {
	yes bool
	// asOf is the count of registrations when the answer was found.
	asOf int
}

// maxAnswers bounds the classes that a registry keeps alive.
const maxAnswers = 256

func (*registry) Type() *object.Type { return registryType }

func (r *registry) Walk(w *object.Walker) {
	w.Add(48 + 8*cap(r.virtual) + 48*len(r.answers))
	object.Visit(w, r.virtual...)
	for class := range r.answers {
		object.Visit(w, class)
	}
}

func registryOf(class *object.Type) *registry {
	r, _ := class.Members().GetStr(nameRegistry).Object().(*registry)
	return r
}

// withRegistry makes a method of a class whose metaclass is ABCMeta.
func withRegistry(method func(t *thread, class *object.Type, r *registry, operand value) (value, error)) object.Func {
	return func(t *thread, a []value) (value, error) {
		class := object.Self[*object.Type](a[0])
		r := registryOf(class)
		if r == nil { // the class is still being made, or type.__new__ made it
			t.Note(48)
			r = new(registry)
			if err := t.SetMember(class, nameRegistry, object.Ref(r)); err != nil {
				return value{}, err
			}
		}
		return method(t, class, r, a[len(a)-1])
	}
}

func defineMeta(d *object.TypeDef) {
	d.Doc("The metaclass of abstract base classes.")
	d.StaticMethod("__new__(mcls, name, bases, namespace, /, **kwargs)", metaNew)
	d.Method("register(self, subclass)", withRegistry(register))
	d.Method("__instancecheck__(self, instance)", withRegistry(instanceCheck))
	d.Method("__subclasscheck__(self, subclass)", withRegistry(subclassCheck))
	d.Method("_abc_caches_clear(self, /)", withRegistry(func(_ *thread, _ *object.Type, r *registry, _ value) (value, error) {
		r.answers = nil
		return object.None, nil
	}))
	d.Method("_abc_registry_clear(self, /)", withRegistry(func(_ *thread, _ *object.Type, r *registry, _ value) (value, error) {
		r.virtual = nil
		return object.None, nil
	}))
}

func metaNew(t *thread, a []value) (value, error) {
	meta, ok := a[0].Object().(*object.Type)
	if !ok || !meta.IsSubtype(metaType) {
		return value{}, object.TypeErrorf("ABCMeta.__new__(X): X is not a subtype of ABCMeta")
	}
	next, err := t.SuperAttr(metaType, meta, a[0], object.NameNew)
	if err != nil {
		return value{}, err
	}
	result, err := t.CallWith(next.Or(object.None), a[:4], a[4])
	class, ok := result.Object().(*object.Type)
	if err != nil || !ok {
		return result, err
	}
	if registryOf(class) == nil {
		t.Note(48)
		if err := t.SetMember(class, nameRegistry, object.Ref(new(registry))); err != nil {
			return value{}, err
		}
	}
	return result, findAbstractMethods(t, class)
}

func findAbstractMethods(t *thread, class *object.Type) error {
	names := t.NewSet(true)
	consider := func(name, member value) error {
		abstract, err := builtins.IsAbstractMethod(t, member)
		if abstract && err == nil {
			err = names.Add(t, name)
		}
		return err
	}
	if _, err := t.EachPair(object.Ref(class.Members()), consider); err != nil {
		return err
	}
	for _, base := range class.Bases {
		inherited := base.Members().GetStr(nameAbstractMethods)
		if inherited.Absent() || !base.IsClass() {
			continue
		}
		err := t.Each(inherited, func(name value) error {
			text, ok := object.As[*object.Str](name)
			if !ok {
				return object.TypeErrorf("attribute name must be string, not '%s'", name.TypeName())
			}
			member, err := t.OptionalAttr(object.Ref(class), text)
			if err != nil || member.Absent() {
				return err
			}
			return consider(name, member)
		})
		if err != nil {
			return err
		}
	}
	return t.SetAttr(object.Ref(class), nameAbstractMethods, object.Ref(names))
}

const matchFlags = object.MatchesSequence | object.MatchesMapping

// setMatchFlag makes the instances of a class and its subclasses match sequence or mapping patterns.
func setMatchFlag(t *thread, class *object.Type, flag object.TypeFlags) {
	if !class.IsClass() {
		return
	}
	t.Owe(len(t.Classes()))
	for _, c := range t.Classes() {
		if c.IsSubtype(class) {
			c.Flags = c.Flags&^matchFlags | flag
		}
	}
}

func register(t *thread, class *object.Type, r *registry, v value) (value, error) {
	subclass, ok := v.Object().(*object.Type)
	if !ok {
		return value{}, object.TypeErrorf("Can only register classes")
	}
	// Asking costs more than listing a native type that is a subclass already, and collections.abc lists many.
	if subclass.IsClass() || class.IsSubtype(subclass) {
		if already, err := search(t, v, object.Ref(class)); already || err != nil {
			return v, err
		}
	}
	cycle, err := search(t, object.Ref(class), v)
	if err != nil {
		return value{}, err
	}
	if cycle {
		return value{}, object.RuntimeErrorf("Refusing to create an inheritance cycle")
	}
	if t.Owe(len(r.virtual)); !slices.Contains(r.virtual, subclass) {
		t.Note(16)
		r.virtual = append(r.virtual, subclass)
		object.State[registrations](t).count++
	}
	if class.Has(matchFlags) {
		setMatchFlag(t, subclass, class.Flags&matchFlags)
	}
	return v, nil
}

func (r *registry) recall(t *thread, class *object.Type) (yes, known bool) {
	a, found := r.answers[class]
	return a.yes, found && (a.yes || a.asOf == object.State[registrations](t).count)
}

func instanceCheck(t *thread, class *object.Type, r *registry, instance value) (_ value, err error) {
	actual := instance.Type()
	claimed := object.Ref(actual)
	if actual.IsClass() {
		if claimed, err = t.GetAttr(instance, object.NameClass); err != nil {
			return value{}, err
		}
	}
	if claimed.Is(object.Ref(actual)) {
		if yes, known := r.recall(t, actual); known {
			return object.Bool(yes), nil
		}
	} else if yes, err := t.IsSubclassOf(claimed, object.Ref(class)); yes || err != nil {
		return object.Bool(yes), err
	}
	return t.CallSpecial(object.Ref(class), object.NameSubclassCheck, object.Ref(actual))
}

func subclassCheck(t *thread, class *object.Type, r *registry, v value) (value, error) {
	candidate, ok := v.Object().(*object.Type)
	if !ok {
		return value{}, object.TypeErrorf("issubclass() arg 1 must be a class")
	}
	if yes, known := r.recall(t, candidate); known {
		return object.Bool(yes), nil
	}
	yes, err := r.decide(t, class, candidate)
	if err != nil {
		return value{}, err
	}
	if r.answers == nil || len(r.answers) >= maxAnswers {
		r.answers = map[*object.Type]answer{}
	}
	t.Note(48)
	r.answers[candidate] = answer{yes, object.State[registrations](t).count}
	return object.Bool(yes), nil
}

func (r *registry) decide(t *thread, class, candidate *object.Type) (bool, error) {
	verdict, err := t.CallMethod(object.Ref(class), nameSubclassHook, object.Ref(candidate))
	switch {
	case err != nil || verdict.IsBool():
		return verdict.Is(object.True), err
	case !verdict.IsNotImplemented():
		return false, object.Errorf(object.AssertionError, "__subclasshook__ must return either False, True, or NotImplemented")
	case candidate.IsSubtype(class):
		return true, nil
	}
	for _, virtual := range r.virtual {
		if yes, err := search(t, object.Ref(candidate), object.Ref(virtual)); yes || err != nil {
			return yes, err
		}
	}
	subclasses, err := t.CallMethod(object.Ref(class), nameSubclasses)
	if err != nil {
		return false, err
	}
	if !subclasses.IsInstance(object.ListType) {
		return false, object.TypeErrorf("__subclasses__() must return a list")
	}
	alternatives, err := t.ToTuple(subclasses)
	if err != nil {
		return false, err
	}
	return search(t, object.Ref(candidate), object.Ref(alternatives))
}

// search is issubclass on behalf of ABCMeta itself.
func search(t *thread, candidate, classes value) (bool, error) {
	state := object.State[registrations](t)
	state.searches++
	defer func() { state.searches-- }()
	return t.IsSubclassOf(candidate, classes)
}
