package threads

import "github.com/sandboa/sandboa/internal/py/object"

func init() {
	object.RegisterSetting("the threads", object.Setting{
		Get: func(t *object.Thread) (object.Value, string) {
			switch s := object.StateIfAny[Scheduler](t); {
			case s == nil || s.lastIdent == MainIdent:
				return object.Value{}, ""
			case !s.IsAlone():
				return object.Value{}, "a thread has not ended"
			default:
				return object.Int64(s.lastIdent), ""
			}
		},
		Set: func(t *object.Thread, lastIdent object.Value) error {
			if !lastIdent.IsSmallInt() || lastIdent.SmallInt() < MainIdent || lastIdent.SmallInt() > 1<<53 {
				return object.ErrRecipe
			}
			Of(t).lastIdent = lastIdent.SmallInt()
			return nil
		},
	})
}
