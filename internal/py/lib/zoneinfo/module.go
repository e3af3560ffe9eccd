// Package zoneinfo is Python's zoneinfo module. Its zones are embedded, so they are the same on every host.
package zoneinfo

import (
	_ "embed"
	"path"
	"strings"
	"time"

	"github.com/sandboa/sandboa/internal/py/lib/datetime"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/civil"
)

var (
	zoneType      = object.NewType("zoneinfo.ZoneInfo", datetime.TZInfoType, object.Subclassable)
	notFoundError = object.NewExceptionType("zoneinfo._common.ZoneInfoNotFoundError", object.KeyError)
	pathWarning   = object.NewExceptionType("zoneinfo._tzpath.InvalidTZPathWarning", object.RuntimeWarning)
)

// foldersModule is imported only by a session that changes TZPATH.
const foldersModule = "_zoneinfo_folders"

//go:embed folders.py
var foldersSource string

func init() {
	object.RegisterModule(&object.ModuleSpec{Name: foldersModule, Source: foldersSource})
	zoneType.Define(defineZone)
	object.RegisterModule(&object.ModuleSpec{Name: "zoneinfo", Define: func(d *object.ModuleDef) {
		d.Doc("The IANA time zones.")
		d.Type(zoneType, notFoundError, pathWarning)
		d.Value("TZPATH", object.Ref(object.EmptyTuple))
		d.Func("available_timezones()", availableTimezones)
		d.Forward(foldersModule, "reset_tzpath")
		d.Exports("ZoneInfo", "ZoneInfoNotFoundError", "TZPATH", "available_timezones", "reset_tzpath")
	}})
}

func availableTimezones(t *object.Thread, _ []object.Value) (object.Value, error) {
	files, err := database()
	if err != nil {
		return object.Value{}, err
	}
	keys := t.NewSet(false)
	for _, file := range files.File {
		if err := keys.Add(t, t.NewASCII(file.Name)); err != nil {
			return object.Value{}, err
		}
	}
	return object.Ref(keys), t.Spend(len(files.File))
}

// cache maps (class, key) to the one instance that the constructor gives for them.
type cache struct{ zones object.Dict }

func (c *cache) Walk(w *object.Walker) { w.Object(&c.zones) }

func cachedZone(t *object.Thread, a []object.Value) (object.Value, error) {
	zones, entry := &object.State[cache](t).zones, t.NewTuple(a[0], a[1])
	if v, err := zones.Get(t, entry); v.Present() || err != nil {
		return v, err
	}
	v, err := freshZone(t, a)
	if err != nil {
		return v, err
	}
	object.Self[*zone](v).cached = true
	return v, zones.Set(t, entry, v)
}

func freshZone(t *object.Thread, a []object.Value) (object.Value, error) {
	s, ok := object.As[*object.Str](a[1])
	if !ok {
		return object.Value{}, object.TypeErrorf("expected str, bytes or os.PathLike object, not %s", a[1].TypeName())
	}
	key := s.String()
	t.Owe(len(key))
	switch {
	case strings.HasPrefix(key, "/"):
		return object.Value{}, object.ValueErrorf("ZoneInfo keys may not be absolute paths, got: %s", key)
	case path.Clean(key) != key:
		return object.Value{}, object.ValueErrorf("ZoneInfo keys must be normalized relative paths, got: %s", key)
	case key == "." || strings.HasPrefix(key+"/", "../"):
		return object.Value{}, object.ValueErrorf("ZoneInfo keys must refer to subdirectories of TZPATH, got: %s", key)
	}
	if folders := t.Modules.GetName(foldersModule); folders.Present() {
		file, err := t.CallMethod(folders, t.MakeStr("find"), a[1])
		if err != nil {
			return file, err
		} else if file.Given() {
			found, err := zoneFromFile(t, []object.Value{a[0], file, a[1]})
			if err == nil {
				object.Self[*zone](found).source = "" // it has a key, so it can be pickled
			}
			return found, err
		}
	}
	rules, err := loadRules(key)
	if err != nil {
		return object.Value{}, object.Errorf(notFoundError, "No time zone found with key %s", key)
	}
	return (&zone{rules: rules, key: a[1]}).instance(t, a[0]), nil
}

func (z *zone) instance(t *object.Thread, class object.Value) object.Value {
	t.Note(72)
	if typ := object.Self[*object.Type](class); typ != zoneType {
		return t.NewDerived(typ, object.Ref(z))
	}
	return object.Ref(z)
}

func zoneFromFile(t *object.Thread, a []object.Value) (object.Value, error) {
	content, err := t.CallMethod(a[1], t.MakeStr("read"))
	if err != nil {
		return content, err
	}
	data, err := t.BytesOf(content)
	size := 9 * len(data)
	if err == nil {
		err = t.Charge(size)
	}
	if err != nil {
		return object.Value{}, err
	}
	rules, err := time.LoadLocationFromTZData("", []byte(data))
	switch {
	case !strings.HasPrefix(data, "TZif"):
		return object.Value{}, object.ValueErrorf("Invalid TZif file: magic not found")
	case err != nil:
		return object.Value{}, object.ValueErrorf("Invalid TZif file: %v", err)
	}
	return (&zone{rules: rules, key: a[2], source: t.Describe(a[1]), size: size, data: data}).instance(t, a[0]), nil
}

func clearCache(t *object.Thread, a []object.Value) (object.Value, error) {
	zones := &object.State[cache](t).zones
	if a[1].Given() {
		return object.None, t.Each(a[1], func(key object.Value) error {
			_, err := zones.Delete(t, t.NewTuple(a[0], key))
			return err
		})
	}
	for i := zones.Next(t, 0); i >= 0; i = zones.Next(t, i+1) {
		if entry, _ := zones.At(i); object.Self[*object.Tuple](entry).Items[0].Is(a[0]) {
			if err := zones.DeleteAt(t, i); err != nil {
				return object.Value{}, err
			}
		}
	}
	return object.None, t.Spend(zones.Len())
}

func defineZone(d *object.TypeDef) {
	d.Doc("A time zone of the IANA database, such as 'Europe/Paris'.")
	d.New("(cls, key)", cachedZone)
	d.ClassMethod("no_cache(cls, key)", freshZone)
	d.ClassMethod("from_file(cls, file_obj, /, key=None)", zoneFromFile)
	d.ClassMethod("clear_cache(cls, /, *, only_keys=None)", clearCache)
	d.Getter("key", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Self[*zone](self).key, nil
	})
	d.Method("fromutc(self, dt, /)", datetime.FromUTC)
	defineRuleMethod(d, "utcoffset", func(t *object.Thread, rule time.Time) object.Value {
		return datetime.NewDelta(t, civil.OffsetOf(rule)*microsPerSecond)
	})
	defineRuleMethod(d, "dst", func(t *object.Thread, rule time.Time) object.Value {
		return datetime.NewDelta(t, saving(rule)*microsPerSecond)
	})
	defineRuleMethod(d, "tzname", func(t *object.Thread, rule time.Time) object.Value {
		name, _ := rule.Zone()
		return t.NewStr(object.Sanitize(strings.Clone(name)))
	})
	d.Method("__repr__(self, /)", reprZone)
	d.Method("__str__(self, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		if key := object.Self[*zone](a[0]).key; key.Given() {
			return key, nil
		}
		return reprZone(t, a)
	})
	d.Method("__reduce__(self, /)", reduceZone)
	for _, signature := range [...]string{"__copy__(self, /)", "__deepcopy__(self, memo, /)"} {
		d.Method(signature, object.ReturnSelf)
	}
}

func defineRuleMethod(d *object.TypeDef, name string, describe func(t *object.Thread, rule time.Time) object.Value) {
	d.Method(name+"(self, dt, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		z := object.Self[*zone](a[0])
		wall, fold, given, err := datetime.WallTime(name, a[1])
		if given {
			return describe(t, civil.RuleFor(z.rules, wall, fold)), nil
		}
		if rule, fixed := z.fixedRule(); fixed {
			return describe(t, rule), err
		}
		return object.None, err
	})
}

func reprZone(t *object.Thread, a []object.Value) (object.Value, error) {
	z := object.Self[*zone](a[0])
	if z.key.IsNone() {
		return t.NewStr(a[0].TypeName() + ".from_file(" + z.source + ")"), nil
	}
	return t.NewStr(a[0].TypeName() + "(key=" + t.Describe(z.key) + ")"), nil
}

func reduceZone(t *object.Thread, a []object.Value) (_ object.Value, err error) {
	z, maker := object.Self[*zone](a[0]), object.Ref(a[0].Type())
	if z.source != "" {
		return object.Value{}, object.TypeErrorf("Cannot pickle a ZoneInfo file from a file stream.")
	}
	if !z.cached {
		maker, err = t.GetAttr(maker, t.MakeStr("no_cache"))
	}
	return t.NewTuple(maker, t.NewTuple(z.key)), err
}
