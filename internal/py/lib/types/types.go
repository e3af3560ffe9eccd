// Package types is Python's types module.
package types

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

//go:embed dynamic.py
var dynamicSource string

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "types", Define: define},
		&object.ModuleSpec{Name: "_types_dynamic", Source: dynamicSource},
	)
}

func define(d *object.ModuleDef) {
	d.Doc("Names for the types that are not built-in names.")
	names := []string{"new_class", "resolve_bases", "prepare_class", "get_original_bases", "DynamicClassAttribute", "coroutine"}
	d.Forward("_types_dynamic", names...)
	for _, entry := range []struct {
		name string
		typ  *object.Type
	}{
		{"AsyncGeneratorType", object.AsyncGeneratorType}, {"BuiltinFunctionType", object.BuiltinFunctionType},
		{"BuiltinMethodType", object.BuiltinFunctionType}, {"CellType", object.CellType},
		{"ClassMethodDescriptorType", object.ClassMethodDescrType}, {"CodeType", object.CodeType},
		{"CoroutineType", object.CoroutineType}, {"EllipsisType", object.EllipsisType}, {"FrameType", object.FrameType},
		{"FunctionType", object.FunctionType}, {"GeneratorType", object.GeneratorType}, {"GenericAlias", object.GenericAliasType},
		{"GetSetDescriptorType", object.GetSetType}, {"LambdaType", object.FunctionType}, {"MappingProxyType", builtins.MappingProxyType},
		{"MemberDescriptorType", object.MemberType}, {"MethodDescriptorType", object.MethodDescriptorType},
		{"MethodType", object.MethodType}, {"MethodWrapperType", object.MethodWrapperType}, {"ModuleType", object.ModuleType},
		{"NoneType", object.NoneType}, {"NotImplementedType", object.NotImplementedType}, {"SimpleNamespace", namespaceType},
		{"TracebackType", object.TracebackType}, {"UnionType", object.UnionType}, {"WrapperDescriptorType", object.SlotWrapperType},
	} {
		d.Value(entry.name, object.Ref(entry.typ))
		names = append(names, entry.name)
	}
	d.Exports(names...)
}
