// Package builtins holds the built-in functions and the methods of the built-in types.
package builtins

import "github.com/sandboa/sandboa/internal/py/object"

// Short names for what nearly every line here uses.
type (
	thread = object.Thread
	value  = object.Value
)

// Module is the builtins module.
var Module = &object.ModuleSpec{Name: "builtins", Define: defineModule}

// groups are the parts of the module; each file adds its own from init.
var groups []func(*object.ModuleDef)

func init() { object.RegisterModule(Module) }

// Extend adds built-ins that a module above this package implements. Call it from init.
func Extend(define func(*object.ModuleDef)) { groups = append(groups, define) }

func defineModule(d *object.ModuleDef) {
	d.Value("None", object.None)
	d.Value("True", object.True)
	d.Value("False", object.False)
	d.Value("NotImplemented", object.NotImplemented)
	d.Value("Ellipsis", object.Ellipsis)
	d.Value("__debug__", object.True)
	d.Type(object.ObjectType, object.TypeType, object.IntType, object.BoolType, object.FloatType, object.ComplexType,
		object.StrType, object.BytesType, object.ByteArrayType, object.ListType, object.TupleType, object.RangeType,
		object.SliceType, object.DictType, object.SetType, object.FrozenSetType,
		object.PropertyType, object.ClassMethodType, object.StaticMethodType, object.SuperType)
	d.Type(object.ExceptionTypes()...)
	d.Value("IOError", object.Ref(object.OSError))
	d.Value("EnvironmentError", object.Ref(object.OSError))
	for _, define := range groups {
		define(d)
	}
}
