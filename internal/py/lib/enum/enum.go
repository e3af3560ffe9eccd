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
	nameMemberName  = object.StaticStr("_name_")
	nameMemberValue = object.StaticStr("_value_")
	nameMemberMap   = object.StaticStr("_member_map_")
)

// defineAccessors makes the parts of Enum that loops use.
func defineAccessors(d *object.ModuleDef) {
	for _, f := range [...]*field{{name: "name", key: nameMemberName}, {name: "value", key: nameMemberValue}} {
		f.Freeze()
		d.Value(f.name+"_field", object.Ref(f))
	}
	hash := d.Func("hash_of_name(self, /)", func(t *thread, a []value) (value, error) {
		name, err := storedIn(t, a[0], nameMemberName)
		if err != nil {
			return value{}, err
		}
		h, err := t.Hash(name)
		return object.Int64(h), err
	})
	hash.Kind, hash.Owner = object.KindMethod, object.ObjectType
}

func storedIn(t *thread, member value, key *object.Str) (value, error) {
	if attributes := object.DictOf(member); attributes != nil {
		if v := attributes.GetStr(key); v.Present() {
			return v, nil
		}
	}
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
