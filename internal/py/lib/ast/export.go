package ast

import (
	"reflect"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/syntax"
	"github.com/sandboa/sandboa/internal/py/vm"
)

var modes = map[string]syntax.Mode{"exec": syntax.Exec, "eval": syntax.Eval, "single": syntax.Single}

// statements parses a source into a list of nodes.
func statements(t *thread, a []value) (value, error) {
	var texts [3]string
	for i := range texts {
		var err error
		if texts[i], err = object.StrArgument("parse() argument", a[i], ""); err != nil {
			return value{}, err
		}
	}
	mode, ok := modes[texts[2]]
	if !ok {
		return value{}, object.ValueErrorf("compile() mode must be 'exec', 'eval', 'single' or 'func_type'")
	}
	tree, err := vm.Parse(t, texts[0], texts[1], mode)
	if err != nil {
		return value{}, err
	}
	return exported(t, tree.Body)
}

// exporter makes Python nodes from those of package syntax, whose types and fields have nearly the same names.
type exporter struct {
	t       *thread
	classes value
}

func exported(t *thread, part any) (value, error) {
	classes, err := t.Import(treesModule)
	if err != nil {
		return value{}, err
	}
	return exporter{t, classes}.export(reflect.ValueOf(part), "Load")
}

// renamed lists the types whose class has another name.
var renamed = map[string]string{
	"ExprStmt": "Expr", "Comprehension": "comprehension", "Arguments": "arguments", "Arg": "arg", "Keyword": "keyword",
	"Alias": "alias", "WithItem": "withitem", "MatchCase": "match_case",
	"Operator": "operator", "BoolOperator": "boolop", "UnaryOperator": "unaryop", "CmpOperator": "cmpop",
}

// export converts any part of a tree. context is the class of an expression's ctx.
func (x exporter) export(part reflect.Value, context string) (value, error) {
	switch kind := part.Kind(); {
	case !part.IsValid(), (kind == reflect.Pointer || kind == reflect.Interface || kind == reflect.String) && part.IsZero():
		return object.None, nil
	case kind == reflect.Pointer || kind == reflect.Interface:
		return x.export(part.Elem(), context)
	case kind == reflect.String:
		return x.t.NewStr(strings.Clone(part.String())), nil
	case kind == reflect.Int:
		return object.Int64(part.Int()), nil
	case kind == reflect.Bool && part.Bool():
		return object.Int(1), nil
	case kind == reflect.Bool:
		return object.Int(0), nil
	case kind == reflect.Uint8:
		return x.instance(grammar()[renamed[part.Type().Name()]].variants[part.Uint()])
	case kind == reflect.Struct:
		return x.node(part, context)
	}
	list := x.t.NewList(nil)
	for i := range part.Len() {
		item, err := x.export(part.Index(i), context)
		if err == nil {
			err = list.Append(x.t, item)
		}
		if err != nil {
			return value{}, err
		}
	}
	return object.Ref(list), nil
}

func (x exporter) instance(className string) (value, error) {
	class, err := x.t.GetAttr(x.classes, x.t.MakeStr(className))
	if err != nil {
		return value{}, err
	}
	node, err := x.t.CallMethod(object.Ref(object.ObjectType), object.NameNew, class)
	x.t.Keep(node)
	return node, err
}

func className(node reflect.Value) string {
	name := node.Type().Name()
	isSet := func(field string) bool { f := node.FieldByName(field); return f.IsValid() && f.Bool() }
	switch {
	case renamed[name] != "":
		return renamed[name]
	case name == "TypeParam":
		return [...]string{"TypeVar", "TypeVarTuple", "ParamSpec"}[node.FieldByName("Kind").Uint()]
	case isSet("IsAsync"):
		return "Async" + name
	case isSet("IsStar"):
		return name + "Star"
	}
	return name
}

func (x exporter) node(node reflect.Value, context string) (value, error) {
	t, class := x.t, className(node)
	if err := t.Enter(); err != nil {
		return value{}, err
	}
	defer t.Leave()
	result, err := x.instance(class)
	set := func(name *object.Str, v value) {
		if err == nil {
			err = t.SetAttr(result, name, v)
		}
	}
	for _, name := range grammar()[class].fields {
		var v value
		if err == nil {
			v, err = x.field(node, class, name.String(), context)
		}
		set(name, v)
	}
	if placed, ok := node.Addr().Interface().(syntax.Node); ok {
		at := placed.Position()
		for i, n := range [...]int32{at.Line, at.Col, at.EndLine, at.EndCol} {
			set(positionNames[i], object.Int(int(n)))
		}
	}
	return result, err
}

var positionNames = [...]*object.Str{
	object.StaticStr("lineno"), object.StaticStr("col_offset"), object.StaticStr("end_lineno"), object.StaticStr("end_col_offset"),
}

func (x exporter) field(node reflect.Value, class, name, context string) (value, error) {
	goName := strings.ReplaceAll(name, "_", "")
	part := node.FieldByNameFunc(func(candidate string) bool { return strings.EqualFold(candidate, goName) })
	switch {
	case name == "ctx":
		return x.instance(context)
	case name == "value" && (class == "Constant" || class == "MatchSingleton"):
		return constant(x.t, part.Interface()), nil
	case class == "Delete":
		context = "Del"
	case name == "target" || name == "targets" || name == "optional_vars" || name == "name":
		context = "Store"
	case name != "elts" && class != "Starred":
		context = "Load"
	}
	return x.export(part, context)
}
