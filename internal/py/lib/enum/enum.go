// Package enum is Python's enum module.
package enum

import (
	_ "embed"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

var (
	//go:embed members.py
	membersSource string
	//go:embed flags.py
	flagsSource string
)

func init() {
	fieldType.Define((*object.TypeDef).DataDescriptor)
	object.RegisterModule(
		&object.ModuleSpec{Name: "enum", Define: define, Source: membersSource},
		&object.ModuleSpec{Name: "_enum", Define: defineAccessors},
		&object.ModuleSpec{Name: "_enum_flags", Source: flagsSource},
	)
}

func define(d *object.ModuleDef) {
	cold := strings.Fields(`Flag IntFlag FlagBoundary STRICT CONFORM EJECT KEEP verify EnumCheck CONTINUOUS NAMED_FLAGS UNIQUE
		global_enum global_enum_repr global_flag_repr global_str`)
	d.Forward("_enum_flags", append(cold, "show_flag_values")...)
	d.Exports(append(cold, strings.Fields(`EnumType EnumMeta EnumDict Enum IntEnum StrEnum ReprEnum auto unique property
		member nonmember pickle_by_global_name pickle_by_enum_name`)...)...)
}

var (
	nameMemberValue = object.StaticStr("_value_")
	nameMemberMap   = object.StaticStr("_member_map_")
	nameValueMap    = object.StaticStr("_value2member_map_")
	nameGeneralCall = object.StaticStr("_find_or_make_")
)

// defineAccessors makes the parts of Enum that loops use.
func defineAccessors(d *object.ModuleDef) {
	for _, f := range [...]*field{{name: "name", key: object.NameMemberName}, {name: "value", key: nameMemberValue}} {
		f.Freeze()
		d.Value(f.name+"_field", object.Ref(f))
	}
	hash := d.Func("hash_of_name(self, /)", func(t *thread, a []value) (value, error) {
		name, err := storedIn(t, a[0], object.NameMemberName)
		if err != nil {
			return value{}, err
		}
		h, err := t.Hash(name)
		return object.Int64(h), err
	})
	hash.Kind, hash.Owner, hash.Intrinsic = object.KindMethod, object.ObjectType, object.IntrinsicHashOfName
	item := d.Func("member_named(cls, name, /)", func(t *thread, a []value) (value, error) {
		members, err := t.GetAttr(a[0], nameMemberMap)
		if err != nil {
			return value{}, err
		}
		return t.GetItem(members, a[1])
	})
	item.Kind, item.Owner, item.Shortcut = object.KindMethod, object.TypeType, knownMember
	call := d.Func("call_enum(cls, /, *args, **kwargs)", callEnum)
	call.Kind, call.Owner = object.KindMethod, object.TypeType
}

// knownMember is the shortcut of EnumType.__getitem__.
func knownMember(_ *thread, a []value) value {
	if len(a) != 2 {
		return value{}
	}
	class, isClass := a[0].Object().(*object.Type)
	if name, ok := a[1].Object().(*object.Str); ok && isClass {
		if members, ok := class.Members().GetStr(nameMemberMap).Object().(*object.Dict); ok {
			member, _ := members.TryStr(name)
			return member
		}
	}
	return value{}
}

// callEnum is EnumType.__call__. It answers the lookup of a known str or int itself.
func callEnum(t *thread, a []value) (value, error) {
	if len(a) == 3 && a[1].Absent() && (a[2].IsSmallInt() || a[2].Type() == object.StrType) {
		members := object.Self[*object.Type](a[0]).Members()
		if byValue, ok := members.GetStr(nameValueMap).Object().(*object.Dict); ok {
			if member, err := byValue.Get(t, a[2]); err != nil || member.Present() {
				return member, err
			}
		}
	}
	general, err := t.Special(a[0], nameGeneralCall)
	if err != nil {
		return value{}, err
	}
	return t.CallWith(general.Or(object.None), a[2:], a[1])
}

func storedIn(t *thread, member value, key *object.Str) (value, error) {
	if attributes := object.DictOf(member); attributes != nil {
		if v := attributes.GetStr(key); v.Present() {
			return v, nil
		}
	}
	if err := t.Enter(); err != nil {
		return value{}, err
	}
	defer t.Leave()
	return t.GetAttr(member, key)
}

var fieldType = object.NewType("enum.member_field", nil, 0)

// field is a member's name or value. On the class it gives way to a member that has the same name.
type field struct {
	object.Header
	name string
	key  *object.Str
}

func (*field) Type() *object.Type { return fieldType }

func (*field) Walk(*object.Walker) {}

// Get implements object.Descriptor.
func (f *field) Get(t *thread, instance value, owner *object.Type) (value, error) {
	if instance.Present() {
		return storedIn(t, instance, f.key)
	}
	if members, ok := t.Lookup(owner, nameMemberMap).Object().(*object.Dict); ok {
		if member := members.GetName(f.name); member.Present() {
			return member, nil
		}
	}
	return value{}, object.AttributeErrorf("%s has no attribute '%s'", t.Describe(object.Ref(owner)), f.name)
}

// Set implements object.DataDescriptor.
func (f *field) Set(_ *thread, _, v value) error {
	verb := "set"
	if v.Absent() {
		verb = "delete"
	}
	return object.AttributeErrorf("<enum 'Enum'> cannot %s attribute '%s'", verb, f.name)
}
