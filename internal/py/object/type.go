package object

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// TypeFlags describe a type's instances.
type TypeFlags uint16

// The type flags.
const (
	Subclassable TypeFlags = 1 << iota
	// MatchesSelf types bind the whole subject to the one positional sub-pattern, as in `case int(n)`.
	MatchesSelf
	MatchesSequence
	MatchesMapping
	// HasDict instances take arbitrary attributes.
	HasDict
	// HasSlots instances have values named by __slots__.
	HasSlots
	// Abstract classes have abstract methods left, and cannot be instantiated.
	Abstract
	// LikeClass types are native, but error messages name them as they do a class.
	LikeClass
	// HasFinalizer classes define or inherit __del__.
	HasFinalizer
	// Drains is Builtin.Drains for a call of exactly this native type, with one positional argument.
	Drains
	// PlainEntries is set on a native subtype of dict that leaves [], in and len to dict.
	PlainEntries

	// InheritedFlags pass from a base to its subclasses.
	InheritedFlags = MatchesSelf | MatchesSequence | MatchesMapping | HasDict | HasSlots
)

// Type is a Python type. A native type is frozen, and builds its members when
// they are first needed. A class belongs to one session.
type Type struct {
	Header
	Flags    TypeFlags
	Name     string
	QualName string
	// Module is the __module__ of a native type; a class has it in its namespace.
	Module string
	// Meta is the metaclass, nil for `type`.
	Meta  *Type
	Bases []*Type
	MRO   []*Type
	// Native is the nearest native type, which decides what the instances are in Go.
	Native *Type
	// Slots are the names that a class's own __slots__ gives storage to.
	Slots []*Str
	// Layout is the nearest type that adds storage to a class's instances; nil for a native type.
	Layout *Type

	members      *Dict
	instanceKeys *keyTable // the attribute names that instances have had, in order
	serial       uint32    // spreads types over the lookup cache

	// plainInit caches PlainInit as of initEpoch, and rowWidth RowWidth.
	rowWidth  int
	plainInit Object
	initEpoch uint32
	// habits hold as of habitsEpoch.
	habitsEpoch uint32
	habits      habits

	// constructor and initializer are the __new__ and __init__ of a native type whose only base is object.
	constructor, initializer *Builtin

	operators *nativeOperators
	// lacksInPlace is set for a native type without __iadd__ or its like.
	lacksInPlace bool

	definers []func(*TypeDef)
	defined  atomic.Bool
	define   sync.Mutex
}

const typeSize = 224

// typeSerials numbers the native types. A session numbers its own classes, so that no other session decides which lookups share a slot.
var typeSerials atomic.Uint32

func newRootType() *Type {
	typ := &Type{Name: "object", QualName: "object", Module: "builtins", Flags: Subclassable}
	typ.MRO, typ.Native = []*Type{typ}, typ
	typ.Freeze()
	return typ
}

// NewType declares a native type, at package level. The name includes the
// module unless that is builtins, and a nil base is object. Its members come from Define.
func NewType(name string, base *Type, flags TypeFlags) *Type {
	if base == nil {
		base = ObjectType
	}
	module := "builtins"
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		module, name = name[:dot], name[dot+1:]
	}
	typ := &Type{Name: name, QualName: name, Module: module, Flags: flags | base.Flags&InheritedFlags, serial: typeSerials.Add(1)}
	typ.MRO = append(append(make([]*Type, 0, len(base.MRO)+1), typ), base.MRO...)
	typ.Bases, typ.Native = typ.MRO[1:2:2], typ
	typ.Freeze()
	typesLock.Lock()
	defer typesLock.Unlock()
	nativeTypes = append(nativeTypes, typ)
	return typ
}

// NewPlainSubtype declares a native type that adds methods and a __dict__ to
// its base, as a class written in Python would. Its instances are made by the
// base's __new__, so it combines with any other subclass of the base.
func NewPlainSubtype(name string, base *Type) *Type {
	typ := NewType(name, base, Subclassable|HasDict|LikeClass)
	typ.Native = base.Native
	return typ
}

// Define adds a function that gives a native type its members. Call it from init.
func (typ *Type) Define(definer func(*TypeDef)) *Type {
	typ.definers = append(typ.definers, definer)
	return typ
}

// NewClass makes a class from parts that the caller has checked; mro leaves out
// the class itself. It takes over the namespace.
func (t *Thread) NewClass(meta *Type, name string, bases, mro []*Type, native *Type, flags TypeFlags, namespace *Dict) *Type {
	t.classSerial++
	typ := &Type{Name: name, QualName: name, Bases: bases, Native: native, Flags: flags, members: namespace, serial: t.classSerial}
	if meta != TypeType {
		typ.Meta = meta
	}
	typ.MRO = append([]*Type{typ}, mro...)
	if namespace.GetStr(NameDel).Present() || slices.ContainsFunc(bases, func(base *Type) bool { return base.Has(HasFinalizer) }) {
		typ.Flags |= HasFinalizer
	}
	typ.instanceKeys = &keyTable{shared: true}
	typ.defined.Store(true)
	t.classes = append(t.classes, typ)
	t.Note(typeSize + keyTableSize + 8*len(typ.MRO))
	t.Keep(Ref(typ))
	return typ
}

// Classes returns the classes that the session has made, oldest first.
func (t *Thread) Classes() []*Type { return t.classes }

// subclassIndex lists, for each base, those of the session's first count classes that name it.
type subclassIndex struct {
	count  int
	byBase map[*Type][]*Type
}

// Subclasses returns the classes that have base among their bases, oldest first.
func (t *Thread) Subclasses(base *Type) []*Type {
	index := &t.subclasses
	if index.byBase == nil {
		index.byBase = map[*Type][]*Type{}
	}
	for _, c := range t.classes[index.count:] {
		t.Note(32 * len(c.Bases))
		t.Owe(len(c.Bases))
		for _, b := range c.Bases {
			index.byBase[b] = append(index.byBase[b], c)
		}
	}
	index.count = len(t.classes)
	return index.byBase[base]
}

// SetBases changes the bases of a class. The caller corrects the MROs.
func (t *Thread) SetBases(class *Type, bases []*Type) {
	class.Bases, t.subclasses = bases, subclassIndex{}
}

func (t *Thread) forgetDeadClasses() {
	live := make([]*Type, 0, len(t.classes))
	for _, c := range t.classes {
		if c.state&markMask == t.lastMark {
			live = append(live, c)
		}
	}
	t.classes, t.subclasses = live, subclassIndex{}
}

// Type returns the metaclass.
func (typ *Type) Type() *Type {
	if typ.Meta != nil {
		return typ.Meta
	}
	return TypeType
}

// Walk implements Object.
func (typ *Type) Walk(w *Walker) {
	w.Add(typeSize + len(typ.Name) + len(typ.QualName) + 8*(len(typ.MRO)+len(typ.Bases)))
	Visit(w, typ.Meta)
	Visit(w, typ.MRO...)
	Visit(w, typ.Bases...)
	Visit(w, typ.Slots...)
	Visit(w, typ.members)
	typ.instanceKeys.walk(w)
}

// IsClass reports whether a session made the type, rather than Go code.
func (typ *Type) IsClass() bool { return !typ.Frozen() }

// Has reports whether the type has any of the flags.
func (typ *Type) Has(flags TypeFlags) bool { return typ.Flags&flags != 0 }

// IsSubtype reports whether typ is base or inherits from it.
func (typ *Type) IsSubtype(base *Type) bool { return typ == base || slices.Contains(typ.MRO, base) }

// MessageName returns the name that error messages use: native types outside builtins show their module.
func (typ *Type) MessageName() string {
	if typ.IsClass() || typ.Has(LikeClass) || typ.Module == "builtins" {
		return typ.Name
	}
	return typ.Module + "." + typ.Name
}

// ModuleName returns __module__ if it is a string.
func (typ *Type) ModuleName() string {
	if !typ.IsClass() {
		return typ.Module
	}
	if s, ok := As[*Str](typ.members.GetStr(NameModule)); ok {
		return s.s
	}
	return ""
}

// FullName returns the module and qualified name, as repr shows them.
func (typ *Type) FullName() string {
	if module := typ.ModuleName(); module != "" && module != "builtins" {
		return module + "." + typ.QualName
	}
	return typ.QualName
}

// Members returns the type's own namespace. Change it only through Thread.SetMember.
func (typ *Type) Members() *Dict {
	if !typ.defined.Load() {
		typ.build()
	}
	return typ.members
}

// built returns typ, with its members defined. A fast path that only asked whether they
// are would take other steps in the first session of a process than in a replay.
func (typ *Type) built() *Type {
	if !typ.defined.Load() {
		typ.build()
	}
	return typ
}

// SetMember binds a name in a class's namespace, or removes it if value is absent.
func (t *Thread) SetMember(typ *Type, name *Str, value Value) error {
	if !typ.IsClass() {
		return TypeErrorf("cannot set '%s' attribute of immutable type '%s'", name.s, typ.MessageName())
	}
	// Caches never hold plain data, so a counter on a class does not flush them.
	if !isPlainData(typ.members.GetStr(name)) || !isPlainData(value) {
		t.ClassEpoch++
	}
	if value.Absent() {
		_, err := typ.members.Delete(t, Ref(name))
		return err
	}
	if name.s == NameDel.s {
		t.Owe(len(t.classes))
		for _, class := range t.classes {
			if class.IsSubtype(typ) {
				class.Flags |= HasFinalizer
			}
		}
	}
	return typ.members.SetStr(t, name, value)
}

// NameDel is "__del__".
var NameDel = StaticStr("__del__")

func isPlainData(v Value) bool {
	switch v.ref.(type) {
	case intTag, wordTag, floatTag, boolTag, *Str, *BigInt, *List, *Tuple, *Dict, *Set:
		return true
	}
	return false
}

// lookupCache has a power of two of entries, or none.
type lookupCache []lookup

type lookup struct {
	typ   *Type
	name  *Str
	epoch uint32
	value Value
	// owner is the value's hookOwner.
	owner *Type
}

// A session's cache is worth the memory after warmLookups have missed. After busyLookups, as with
// a package of many classes, a larger one is.
const (
	warmLookups, smallCache = 500, 256
	busyLookups, largeCache = 50_000, 4096
)

// Lookup finds a name in a type or its bases, without applying descriptors. It returns absent if there is none.
func (t *Thread) Lookup(typ *Type, name *Str) Value {
	if e := t.cachedLookup(typ, name); e != nil {
		return e.value
	}
	return t.lookUpAfresh(typ, name)
}

// Inherits reports whether typ has a special method from the native type owner, not overridden.
func (t *Thread) Inherits(typ *Type, name *Str, owner *Type) bool {
	if e := t.cachedLookup(typ, name); e != nil {
		return e.owner == owner
	}
	return hookOwner(t.lookUpAfresh(typ, name), name) == owner
}

func (c lookupCache) slot(typ *Type, name *Str) *lookup {
	return &c[int(typ.serial*37+name.hash)&(len(c)-1)]
}

func (t *Thread) cachedLookup(typ *Type, name *Str) *lookup {
	if t.lookups != nil {
		if e := t.lookups.slot(typ, name); e.typ == typ && e.epoch == t.ClassEpoch && (e.name == name || e.name.s == name.s) {
			return e
		}
	}
	return nil
}

func (t *Thread) lookUpAfresh(typ *Type, name *Str) Value {
	value, _ := t.findMember(typ, name)
	t.coldLookups++
	switch {
	case t.lookups == nil && t.coldLookups < warmLookups:
		return value
	case len(t.lookups) < largeCache && t.coldLookups >= busyLookups:
		t.lookups = make(lookupCache, largeCache)
	case t.lookups == nil:
		t.lookups = make(lookupCache, smallCache)
	}
	if !isPlainData(value) {
		*t.lookups.slot(typ, name) = lookup{typ, name, t.ClassEpoch, value, hookOwner(value, name)}
	}
	return value
}

func (t *Thread) findMember(typ *Type, name *Str) (value Value, owner *Type) {
	// A short search is part of its step, so that the count of steps does not show what was cached.
	const shortMRO = 16
	if len(typ.MRO) > shortMRO {
		t.Owe(len(typ.MRO))
	}
	for _, base := range typ.MRO {
		if v := base.Members().GetStr(name); v.Present() {
			return v, base
		}
	}
	return Value{}, nil
}
