package hostcall

import "github.com/sandboa/sandboa/internal/py/object"

// NameOf returns the name of a host function, or "" for any other value.
func NameOf(v object.Value) string {
	if f, ok := v.Object().(*function); ok {
		return f.declaration.Name
	}
	return ""
}

// Recipe implements object.Rebuildable. A checkpoint holds a host function by its name, and grants nothing.
func (f *function) Recipe(t *object.Thread) object.Recipe {
	d := f.declaration
	return object.Recipe{Name: "tool", Args: []object.Value{t.NewStr(d.Name), t.NewStr(object.Sanitize(d.Signature)), t.NewStr(object.Sanitize(d.Doc))}}
}

func init() {
	object.RegisterMaker("tool", 3, func(t *object.Thread, a []object.Value) (object.Value, error) {
		var texts [3]string
		for i := range texts {
			text, ok := a[i].Object().(*object.Str)
			if !ok {
				return object.Value{}, object.ErrRecipe
			}
			texts[i] = text.String()
		}
		b, name := object.State[table](t), texts[0]
		if b.functions == nil {
			b.functions = map[string]*function{}
		}
		if t.Builtins.GetName(name).Present() && b.functions[name] == nil {
			return object.Value{}, object.ErrRecipe // Begin would delete the built-in
		}
		// The next Begin gives it its real declaration, or takes it out of the table.
		if b.functions[name] == nil {
			t.Note(functionSize)
			b.functions[name] = &function{declaration: &Declaration{Name: name, Signature: texts[1], Doc: texts[2]}}
			b.order = append(b.order, b.functions[name])
		}
		return object.Ref(b.functions[name]), nil
	})
}
