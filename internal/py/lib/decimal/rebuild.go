package decimal

import "github.com/sandboa/sandboa/internal/py/object"

// Recipe implements object.Rebuildable. The state is the arguments of Context, with tuples for its lists.
func (ctx *context) Recipe(t *thread) object.Recipe {
	state := append(ctx.plainAttributes(t), t.NewTuple(typesOf(signals, ctx.flags)...), t.NewTuple(typesOf(signals, ctx.traps)...))
	return object.Recipe{Name: "decimal_context", Args: []value{object.Ref(ctx.Type())}, State: state}
}

// Restore implements object.Restorable.
func (ctx *context) Restore(t *thread, state []value) error {
	args := make([]value, len(state))
	for i, v := range state {
		args[i] = v.Or(object.None)
		if tuple, ok := v.Object().(*object.Tuple); ok {
			list, err := t.NewListOf(tuple.Items...)
			if err != nil {
				return err
			}
			args[i] = list
		}
	}
	made, err := t.Call(object.Ref(contextType), args...)
	if err == nil {
		ctx.settings = object.Self[*context](made).settings
	}
	return err
}

func init() {
	object.RegisterMaker("decimal_context", 1, func(t *thread, a []value) (value, error) {
		if _, err := t.Import("decimal"); err != nil {
			return value{}, err
		}
		return t.Blank(contextType, a[0])
	})
	object.RegisterSetting("the context of decimal", object.Setting{
		Get: func(t *thread) (value, string) {
			if s := object.State[session](t); s.active != nil {
				return s.active.Get(s.variable), ""
			}
			return value{}, ""
		},
		Set: func(t *thread, v value) error {
			ctx, ok := v.Object().(*context)
			if !ok {
				return object.ErrRecipe
			}
			return install(t, ctx)
		},
	})
}
