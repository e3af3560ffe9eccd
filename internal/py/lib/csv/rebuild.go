package csv

import "github.com/sandboa/sandboa/internal/py/object"

// Recipe implements object.Rebuildable.
func (d *dialect) Recipe(t *thread) object.Recipe {
	recipe := object.Recipe{Name: "csv_dialect"}
	for _, name := range optionNames {
		v, err := t.GetAttr(object.Ref(d), t.MakeStr(name))
		if err != nil {
			return object.Recipe{Refusal: "a CSV dialect that cannot be read"}
		}
		recipe.Args = append(recipe.Args, t.NewStr(name), v)
	}
	return recipe
}

// Recipe implements object.Rebuildable.
func (r *reader) Recipe(*thread) object.Recipe {
	return object.Recipe{Name: "csv_reader", Args: []value{object.IteratorValue(r.source), object.Ref(r.dialect), object.Int(r.lines)}}
}

// Recipe implements object.Rebuildable.
func (w *writer) Recipe(*thread) object.Recipe {
	return object.Recipe{Name: "csv_writer", Args: []value{w.write, object.Ref(w.dialect)}}
}

// saveSettings returns the limit on a field's size, and then the name of each dialect and the dialect.
func saveSettings(t *thread) (value, string) {
	s := settingsOf(t)
	all := []value{object.Int(s.fieldLimit)}
	changed := s.fieldLimit != defaultFieldLimit || s.dialects.Len() != len(standardDialectNames)
	standard := standardDialects()
	for name, d := range s.dialects.All() {
		i := len(all) / 2
		changed = changed || name.Type() != object.StrType || object.Self[*object.Str](name).String() != standardDialectNames[i].String() ||
			*standard[i] != withoutHeader(object.Self[*dialect](d))
		all = append(all, name, d)
	}
	if !changed {
		return value{}, ""
	}
	return t.NewTuple(all...), ""
}

func withoutHeader(d *dialect) dialect {
	plain := *d
	plain.Header = object.Header{}
	return plain
}

func restoreSettings(t *thread, v value) error {
	all, _ := v.ExactItems()
	if len(all)%2 != 1 || !all[0].IsSmallInt() {
		return object.ErrRecipe
	}
	s := settingsOf(t)
	s.fieldLimit, s.dialects = int(all[0].SmallInt()), t.NewDict()
	for rest := all[1:]; len(rest) > 0; rest = rest[2:] {
		if _, ok := rest[1].Object().(*dialect); !ok {
			return object.ErrRecipe
		}
		if err := s.dialects.Set(t, rest[0], rest[1]); err != nil {
			return err
		}
	}
	return nil
}

func init() {
	object.RegisterSetting("the dialects of csv", object.Setting{Get: saveSettings, Set: restoreSettings})
	object.RegisterMaker("csv_dialect", 0, func(t *thread, a []value) (value, error) {
		options := t.NewDict()
		for ; len(a) > 1; a = a[2:] {
			name, ok := a[0].Object().(*object.Str)
			if !ok {
				return value{}, object.ErrRecipe
			}
			if err := options.SetStr(t, name, a[1]); err != nil {
				return value{}, err
			}
		}
		d, err := newDialect(t, value{}, object.Ref(options))
		return object.RefOrNone(d), err
	})
	object.RegisterMaker("csv_reader", 3, func(t *thread, a []value) (value, error) {
		d, isDialect := a[1].Object().(*dialect)
		if !isDialect || !a[2].IsSmallInt() {
			return value{}, object.ErrRecipe
		}
		t.Note(readerSize)
		// The source is an iterator already, and one that is a closed file would refuse to be asked for another.
		source, isIterator := t.AsIterator(a[0])
		if !isIterator {
			return value{}, object.ErrRecipe
		}
		return object.Ref(&reader{dialect: d, settings: settingsOf(t), source: source, notable: d.notableBytes(""), lines: int(a[2].SmallInt())}), nil
	})
	object.RegisterMaker("csv_writer", 2, func(t *thread, a []value) (value, error) {
		d, isDialect := a[1].Object().(*dialect)
		if !isDialect {
			return value{}, object.ErrRecipe
		}
		return writerTo(t, a[0], d), nil
	})
}
