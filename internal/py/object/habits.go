package object

import "github.com/sandboa/sandboa/internal/py/support/op"

// habits are what a class is known to leave to object, so that its instances need no search for those methods.
type habits uint8

const (
	equalsIdentity habits = 1 << iota
	hashesIdentity
	// hashesName is set for an enum whose members hash as their names do.
	hashesName
	alwaysTrue
	// tellsItsClass is set if __class__ is the type.
	tellsItsClass
	// readsItsDict is set if a name that the class lacks is in attrs or nowhere.
	readsItsDict
	// actsAsTuple is set if hashing and all comparisons are left to tuple, as in a named tuple.
	actsAsTuple
)

// NameMemberName is where a member of an enum keeps its name.
var NameMemberName = StaticStr("_name_")

func (t *Thread) habitsOf(class *Type) habits {
	if class.habitsEpoch != t.ClassEpoch {
		t.findHabits(class)
	}
	return class.habits
}

func (t *Thread) findHabits(class *Type) {
	if class.Frozen() {
		return
	}
	var found habits
	note := func(habit habits, holds bool) {
		if holds {
			found |= habit
		}
	}
	note(equalsIdentity, t.Inherits(class, compareNames[op.Eq], ObjectType) && t.Inherits(class, compareNames[op.Ne], ObjectType))
	note(hashesIdentity, t.Inherits(class, NameHash, ObjectType))
	hash, _ := t.Lookup(class, NameHash).ref.(*Builtin)
	note(hashesName, hash != nil && hash.Intrinsic == IntrinsicHashOfName && !class.Has(HasSlots))
	note(alwaysTrue, t.Lookup(class, NameBool).Absent() && t.Lookup(class, NameLen).Absent())
	note(tellsItsClass, isClassGetter(t.Lookup(class, NameClass)) && t.Inherits(class, NameGetAttribute, ObjectType))
	note(readsItsDict, class.Has(HasDict) && !class.Has(HasSlots) && t.Inherits(class, NameGetAttribute, ObjectType) && t.Lookup(class, NameGetAttr).Absent())
	inherits := t.Inherits(class, NameHash, TupleType)
	for o := op.Lt; o <= op.Ge; o++ {
		inherits = inherits && t.Inherits(class, compareNames[o], TupleType)
	}
	note(actsAsTuple, inherits)
	class.habits, class.habitsEpoch = found, t.ClassEpoch
}

func isClassGetter(member Value) bool {
	getter, ok := member.ref.(*GetSet)
	return ok && getter.Owner == ObjectType && getter.Name == NameClass.s
}

// TellsItsClass reports whether the __class__ of a class's instances is certainly that class.
func (t *Thread) TellsItsClass(class *Type) bool { return t.habitsOf(class)&tellsItsClass != 0 }

// equalsOnlyItself reports whether v is None, or an instance that leaves == and != to object.
func (t *Thread) equalsOnlyItself(v Value) bool {
	i, ok := v.ref.(*Instance)
	return ok && t.habitsOf(i.typ)&equalsIdentity != 0 || v.IsNone()
}

// rowOf returns the tuple that v is, or that it hashes and compares as. Otherwise it returns nil.
func (t *Thread) rowOf(v Value) *Tuple {
	if d, ok := v.ref.(*Derived); ok && t.habitsOf(d.typ)&actsAsTuple != 0 {
		v = d.base
	}
	row, _ := v.ref.(*Tuple)
	return row
}
