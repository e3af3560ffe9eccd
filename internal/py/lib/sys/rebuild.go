package sys

import "github.com/sandboa/sandboa/internal/py/object"

// Recipe implements object.Rebuildable. The standard streams are made only by importing the module, so this has no maker.
func (f *file) Recipe(*object.Thread) object.Recipe {
	if f.ended || f.partial != "" {
		return object.Recipe{Refusal: "a standard stream that is closed, or has half a character"}
	}
	return object.Recipe{Name: "standard_stream", Args: []object.Value{object.Int(int(f.stream)), object.RefOrNone(f.buffer)}}
}

func init() {
	object.RegisterSetting("the interned strings", object.Setting{
		Get: func(t *object.Thread) (object.Value, string) {
			if all := SettingsOf(t).interned.DenseValues(); len(all) > 0 {
				return t.NewTuple(all...), ""
			}
			return object.Value{}, ""
		},
		Set: func(t *object.Thread, v object.Value) (err error) {
			all, _ := v.ExactItems()
			for i := 0; i < len(all) && err == nil; i++ {
				_, err = intern(t, all[i:])
			}
			return err
		},
	})
	object.RegisterSetting("the script's arguments", object.Setting{
		Get: func(t *object.Thread) (object.Value, string) {
			if argv := SettingsOf(t).Argv; len(argv) > 1 || len(argv) == 1 && argv[0] != "" {
				return textList(t, argv), ""
			}
			return object.Value{}, ""
		},
		Set: func(t *object.Thread, v object.Value) error {
			s := SettingsOf(t)
			s.Argv = nil
			for all, _ := v.ExactItems(); object.Fits(all, object.StrType); all = all[1:] {
				s.Argv = append(s.Argv, object.Self[*object.Str](all[0]).String())
			}
			return nil
		},
	})
}
