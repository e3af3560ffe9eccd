package signature

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/syntax"
)

// class reads an enum or a dataclass of the source. Any other class takes any value.
func (r *reader) class(class *syntax.ClassDef) (schema, plan) {
	lineage := r.lineage(class, nil)
	for _, ancestor := range lineage {
		for _, base := range ancestor.Bases {
			switch kindOf(base) {
			case "enum", "intenum", "strenum":
				return enumOf(memberValues(class)), plan{Kind: "enum", Class: class.Name}
			case "flag", "intflag":
				return schema{"type": "integer"}, plan{Kind: "enum", Class: class.Name}
			}
		}
	}
	if !slices.ContainsFunc(lineage, isDataclass) {
		return schema{}, plan{}
	}
	if r.fields[class.Name] == nil {
		r.define(class.Name, lineage)
	}
	return schema{"$ref": "#/$defs/" + class.Name}, plan{Kind: "dataclass", Class: class.Name}
}

// lineage appends a class and those of its ancestors that the source defines, each before its own bases.
func (r *reader) lineage(class *syntax.ClassDef, found []*syntax.ClassDef) []*syntax.ClassDef {
	if class == nil || slices.Contains(found, class) {
		return found
	}
	found = append(found, class)
	for _, base := range class.Bases {
		if name, ok := base.(*syntax.Name); ok {
			found = r.lineage(r.classes[name.ID], found)
		}
	}
	return found
}

func memberValues(class *syntax.ClassDef) (values []syntax.Expr) {
	for _, statement := range class.Body {
		if assign, ok := statement.(*syntax.Assign); ok && !strings.HasPrefix(kindOf(assign.Targets[0]), "_") {
			values = append(values, assign.Value)
		}
	}
	return values
}

func isDataclass(class *syntax.ClassDef) bool {
	return slices.ContainsFunc(class.DecoratorList, func(decorator syntax.Expr) bool {
		if call, ok := decorator.(*syntax.Call); ok {
			decorator = call.Func
		}
		return kindOf(decorator) == "dataclass"
	})
}

func (r *reader) define(name string, lineage []*syntax.ClassDef) {
	plans := map[string]plan{}
	r.fields[name] = plans // before its fields are read, since one may lead back here
	var fields members
	for _, class := range slices.Backward(lineage) {
		for _, statement := range class.Body {
			if field, key := fieldOf(statement); field != nil && isDataclass(class) {
				var s schema
				s, plans[key] = r.read(field.Annotation)
				fields.set(key, s, field.Value == nil || r.forResult)
			}
		}
	}
	// A base from another module may have fields of its own, so the constructor judges unknown ones.
	r.definitions[name] = fields.object(true)
}

func fieldOf(statement syntax.Stmt) (field *syntax.AnnAssign, name string) {
	field, ok := statement.(*syntax.AnnAssign)
	if !ok {
		return nil, ""
	}
	outer := field.Annotation
	if subscript, ok := outer.(*syntax.Subscript); ok {
		outer = subscript.Value
	}
	target, ok := field.Target.(*syntax.Name)
	if !ok || kindOf(outer) == "classvar" || kindOf(outer) == "kw_only" {
		return nil, ""
	}
	return field, target.ID
}

// members are an object's properties, in order.
type members []member

type member struct {
	name     string
	schema   schema
	required bool
}

func (m *members) set(name string, s schema, required bool) {
	if i := slices.IndexFunc(*m, func(earlier member) bool { return earlier.name == name }); i >= 0 {
		(*m)[i] = member{name, s, required}
	} else {
		*m = append(*m, member{name, s, required})
	}
}

func (m members) object(open bool) schema {
	var properties []string
	required := []string{}
	for _, member := range m {
		properties = append(properties, encode(member.name)+":"+encode(member.schema))
		if member.required {
			required = append(required, member.name)
		}
	}
	return schema{
		"type": "object", "properties": json.RawMessage("{" + strings.Join(properties, ",") + "}"),
		"required": required, "additionalProperties": open,
	}
}
