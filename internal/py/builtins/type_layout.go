package builtins

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/syntax"
)

var (
	nameWeakref = object.StaticStr("__weakref__")
	nameMRO     = object.StaticStr("mro")
)

// layoutOf returns the nearest type that adds storage to typ's instances.
// Two types can be bases of one class only if one's layout extends the other's.
func layoutOf(typ *object.Type) *object.Type {
	switch {
	case typ.Layout != nil:
		return typ.Layout
	case typ.IsSubtype(object.BaseException):
		return exceptionLayout(typ)
	}
	return typ.Native
}

// allSlots counts how often each name is a slot of a type or its ancestors.
func allSlots(t *thread, typ *object.Type) (map[string]int, error) {
	names := map[string]int{}
	for _, base := range typ.MRO {
		for _, name := range base.Slots {
			names[name.String()]++
			if err := t.Tick(); err != nil {
				return nil, err
			}
		}
	}
	return names, nil
}

// sameLayout reports whether an instance of a can become one of b.
func sameLayout(t *thread, a, b *object.Type) (bool, error) {
	const storage = object.HasDict | object.HasSlots
	if layoutOf(a.Native) != layoutOf(b.Native) || a.Flags&storage != b.Flags&storage {
		return false, nil
	}
	ofA, errA := allSlots(t, a)
	ofB, errB := allSlots(t, b)
	return maps.Equal(ofA, ofB), cmp.Or(errA, errB)
}

// primaryBase returns the base whose layout extends that of all the others.
func primaryBase(t *thread, bases []*object.Type) (*object.Type, error) {
	best := bases[0]
	for _, base := range bases {
		if err := t.Spend(1 + len(base.MRO)/8); err != nil {
			return nil, err
		}
		if !base.Has(object.Subclassable) {
			return nil, object.TypeErrorf("type '%s' is not an acceptable base type", base.MessageName())
		}
		switch held, offered := layoutOf(best), layoutOf(base); {
		case held.IsSubtype(offered):
		case offered.IsSubtype(held):
			best = base
		default:
			return nil, object.TypeErrorf("multiple bases have instance lay-out conflict")
		}
	}
	return best, nil
}

// linearize returns the C3 order of the ancestors of a class with these bases.
func linearize(t *thread, bases []*object.Type) ([]*object.Type, error) {
	if len(bases) == 1 {
		return bases[0].MRO, t.ChargeItems(len(bases[0].MRO), 8)
	}
	waiting := map[*object.Type]int{} // how many lists hold a type behind their head
	lists := make([][]*object.Type, 0, len(bases)+1)
	for _, base := range bases {
		if waiting[base]++; waiting[base] > 1 {
			return nil, object.TypeErrorf("duplicate base class %s", base.Name)
		}
		lists = append(lists, base.MRO)
	}
	clear(waiting)
	lists = append(lists, bases)
	for _, list := range lists {
		if err := t.Spend(len(list)); err != nil {
			return nil, err
		}
		for _, typ := range list[min(1, len(list)):] {
			waiting[typ]++
		}
	}
	var order []*object.Type
	for {
		if lists = slices.DeleteFunc(lists, func(list []*object.Type) bool { return len(list) == 0 }); len(lists) == 0 {
			return order, t.ChargeItems(len(order), 8)
		}
		if err := t.Spend(len(lists)); err != nil {
			return nil, err
		}
		free := slices.IndexFunc(lists, func(list []*object.Type) bool { return waiting[list[0]] == 0 })
		if free < 0 {
			return nil, inconsistentOrder(lists)
		}
		next := lists[free][0]
		order = append(order, next)
		for i, list := range lists {
			if list[0] == next {
				if lists[i] = list[1:]; len(list) > 1 {
					waiting[list[1]]--
				}
			}
		}
	}
}

func inconsistentOrder(lists [][]*object.Type) error {
	const shown = 50
	var names []string
	var seen []*object.Type
	for _, list := range lists[:min(len(lists), shown)] {
		if !slices.Contains(seen, list[0]) {
			seen, names = append(seen, list[0]), append(names, list[0].Name[:min(len(list[0].Name), 200)])
		}
	}
	return object.TypeErrorf("Cannot create a consistent method resolution order (MRO) for bases %s", strings.Join(names, ", "))
}

func defaultMRO(t *thread, class *object.Type) ([]*object.Type, error) {
	ancestors, err := linearize(t, class.Bases)
	return append([]*object.Type{class}, ancestors...), err
}

// resolveMRO sets a class's MRO to what its metaclass's mro() returns.
func resolveMRO(t *thread, class *object.Type) error {
	if t.Inherits(class.Type(), nameMRO, object.TypeType) {
		order, err := defaultMRO(t, class)
		if err == nil {
			class.MRO = order
			t.ClassEpoch++
		}
		return err
	}
	result, err := t.CallSpecial(object.Ref(class), nameMRO)
	if err != nil {
		return err
	}
	items, err := t.ToTuple(result)
	if err == nil {
		err = t.ChargeItems(len(items.Items), 8)
	}
	if err != nil {
		return err
	}
	order := make([]*object.Type, len(items.Items))
	for i, item := range items.Items {
		base, ok := item.Object().(*object.Type)
		switch {
		case !ok:
			return object.TypeErrorf("mro() returned a non-class ('%s')", item.TypeName())
		case !class.Native.IsSubtype(layoutOf(base.Native)):
			return object.TypeErrorf("mro() returned base with unsuitable layout ('%s')", base.MessageName())
		}
		order[i] = base
	}
	switch {
	case len(order) == 0:
		return object.TypeErrorf("type MRO must not be empty")
	case !slices.Contains(order, class.Native) || !slices.Contains(order, object.ObjectType):
		return object.TypeErrorf("an mro() that leaves out object or the built-in base '%s' is not supported", class.Native.MessageName())
	}
	class.MRO = order
	t.ClassEpoch++
	return nil
}

// storagePlan is what a new class adds to its instances.
type storagePlan struct {
	slots         []*object.Str
	dict, weakref bool
}

func planStorage(t *thread, name string, bases []*object.Type, primary *object.Type, namespace *object.Dict) (plan storagePlan, err error) {
	native := primary.Native
	varies := native.IsSubtype(object.IntType) || native.IsSubtype(object.TupleType) || native.IsSubtype(object.BytesType) || native == object.TypeType
	hasDict := primary.Has(object.HasDict) || native == object.TypeType || native == object.ModuleType
	hasWeakref := native == object.TypeType || t.Lookup(primary, nameWeakref).Present()
	declared := namespace.GetStr(object.NameSlots)
	if declared.Absent() {
		return storagePlan{dict: !hasDict, weakref: !hasWeakref}, nil
	}
	if declared.IsInstance(object.StrType) {
		declared = t.NewTuple(declared)
	}
	items, err := t.ToTuple(declared)
	if err != nil {
		return plan, err
	}
	if varies && len(items.Items) > 0 && !native.IsSubtype(object.TupleType) {
		return plan, object.TypeErrorf("nonempty __slots__ not supported for subtype of '%s'", primary.MessageName())
	}
	// No walk reaches the slots until the class is made, so they are reserved.
	const slotSize = 64
	owner := strings.TrimLeft(name, "_")
	for _, item := range items.Items {
		if err := t.Tick(); err != nil {
			return plan, err
		}
		slot, ok := object.As[*object.Str](item)
		if !ok {
			return plan, object.TypeErrorf("__slots__ items must be strings, not '%s'", item.TypeName())
		}
		if err := t.Reserve(slotSize + len(slot.String())); err != nil {
			return plan, err
		}
		switch text := slot.String(); {
		case !syntax.IsIdentifier(text):
			return plan, object.TypeErrorf("__slots__ must be identifiers")
		case text == "__dict__" && (hasDict || plan.dict):
			return plan, object.TypeErrorf("__dict__ slot disallowed: we already got one")
		case text == "__dict__":
			plan.dict = true
		case text == "__weakref__" && (hasWeakref || plan.weakref):
			return plan, object.TypeErrorf("__weakref__ slot disallowed: we already got one")
		case text == "__weakref__":
			plan.weakref = true
		case varies:
			return plan, object.TypeErrorf("nonempty __slots__ not supported for subtype of '%s'", primary.MessageName())
		default:
			if owner != "" && strings.HasPrefix(text, "__") && !strings.HasSuffix(text, "__") {
				if err := t.Reserve(len(owner)); err != nil {
					return plan, err
				}
				slot = t.MakeStr("_" + owner + text)
			}
			if namespace.GetStr(slot).Present() && text != "__qualname__" && text != "__classcell__" && text != "__classdictcell__" {
				return plan, object.ValueErrorf("'%s' in __slots__ conflicts with class variable", slot)
			}
			plan.slots = append(plan.slots, slot)
		}
	}
	plan.dict = plan.dict || !hasDict && slices.ContainsFunc(bases, func(base *object.Type) bool { return base.Has(object.HasDict) })
	return plan, nil
}

func typeSetBases(t *thread, class *object.Type, v value) error {
	items, ok := object.As[*object.Tuple](v)
	switch {
	case !ok:
		return object.TypeErrorf("can only assign tuple to %s.__bases__, not %s", class.Name, v.TypeName())
	case len(items.Items) == 0:
		return object.TypeErrorf("can only assign non-empty tuple to %s.__bases__, not ()", class.Name)
	}
	if err := t.ChargeItems(len(items.Items), 8); err != nil {
		return err
	}
	bases := make([]*object.Type, len(items.Items))
	for i, item := range items.Items {
		if err := t.Tick(); err != nil {
			return err
		}
		if bases[i], ok = item.Object().(*object.Type); !ok {
			return object.TypeErrorf("%s.__bases__ must be tuple of classes, not '%s'", class.Name, item.TypeName())
		}
		if bases[i].IsSubtype(class) {
			return object.TypeErrorf("a __bases__ item causes an inheritance cycle")
		}
	}
	primary, err := primaryBase(t, bases)
	if err != nil {
		return err
	}
	old, err := primaryBase(t, class.Bases)
	if err != nil {
		return err
	}
	same, err := sameLayout(t, old, primary)
	if err != nil {
		return err
	}
	if !same || old.Native != primary.Native {
		return object.TypeErrorf("__bases__ assignment: '%s' deallocator differs from '%s'", primary.MessageName(), old.MessageName())
	}
	// A class's MRO is longer than those of its bases, so this order puts bases first.
	affected := slices.DeleteFunc(slices.Clone(t.Classes()), func(c *object.Type) bool { return !c.IsSubtype(class) })
	slices.SortStableFunc(affected, func(a, b *object.Type) int { return len(a.MRO) - len(b.MRO) })
	t.Owe(len(t.Classes()))
	oldBases, oldOrders := class.Bases, make([][]*object.Type, 0, len(affected))
	t.SetBases(class, bases)
	for _, c := range affected {
		oldOrders = append(oldOrders, c.MRO)
		if err := cmp.Or(t.Reserve(8*len(c.MRO)), resolveMRO(t, c), t.Tick()); err != nil {
			t.SetBases(class, oldBases)
			for i, order := range oldOrders {
				affected[i].MRO = order
			}
			t.ClassEpoch++
			return err
		}
	}
	return nil
}
