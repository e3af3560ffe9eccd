package logging

import (
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

type (
	thread = object.Thread
	value  = object.Value
)

var nameEffectiveLevel = object.StaticStr("getEffectiveLevel")

// sites read the attributes that decide whether a logger takes a level.
type sites struct {
	disabled, manager, disable, level, parent, effective object.Site
}

func (s *sites) all() [6]*object.Site {
	return [...]*object.Site{&s.disabled, &s.manager, &s.disable, &s.level, &s.parent, &s.effective}
}

// Walk forgets the sites, so that they keep nothing alive.
func (s *sites) Walk(*object.Walker) {
	for _, site := range s.all() {
		site.Forget()
	}
}

func sitesOf(t *thread) *sites {
	s := object.State[sites](t)
	if s.disabled.Name == nil {
		for i, name := range [...]string{"disabled", "manager", "disable", "level", "parent", "getEffectiveLevel"} {
			s.all()[i].Name = object.StaticStr(name)
		}
	}
	return s
}

func defineLevels(d *object.ModuleDef) {
	effective := d.Func("getEffectiveLevel(self)", func(t *thread, a []value) (value, error) { return sitesOf(t).effectiveLevel(t, a[0]) })
	effective.Doc = "Return the level of the nearest logger that has one."
	enabled := d.Func("isEnabledFor(self, level)", func(t *thread, a []value) (value, error) {
		yes, err := sitesOf(t).isEnabled(t, a[0], a[1], effective)
		return object.Bool(yes), err
	})
	for _, method := range [...]*object.Builtin{effective, enabled} {
		method.Kind, method.Owner = object.KindMethod, object.ObjectType
	}
}

// isSet returns an attribute and its truth.
func isSet(t *thread, site *object.Site, holder value) (value, bool, error) {
	v, err := site.Get(t, holder)
	if err != nil || v.IsSmallInt() || v.IsBool() {
		return v, v.SmallInt() != 0, err
	}
	yes, err := t.Truth(v)
	return v, yes, err
}

func (s *sites) effectiveLevel(t *thread, logger value) (value, error) {
	for {
		level, has, err := isSet(t, &s.level, logger)
		if has || err != nil {
			return level, err
		}
		if logger, has, err = isSet(t, &s.parent, logger); !has || err != nil {
			return level, err
		}
		if err := t.Tick(); err != nil {
			return value{}, err
		}
	}
}

func isAtLeast(t *thread, x, y value) (bool, error) {
	if x.IsSmallInt() && y.IsSmallInt() {
		return x.SmallInt() >= y.SmallInt(), nil
	}
	return t.Holds(op.Ge, x, y)
}

func (s *sites) isEnabled(t *thread, logger, level value, usual *object.Builtin) (bool, error) {
	if _, disabled, err := isSet(t, &s.disabled, logger); disabled || err != nil {
		return false, err
	}
	bar, err := s.manager.Get(t, logger)
	if err == nil {
		bar, err = s.disable.Get(t, bar)
	}
	if err != nil {
		return false, err
	}
	if barred, err := isAtLeast(t, bar, level); barred || err != nil {
		return false, err
	}
	if method, unbound := s.effective.Resolve(t, logger); unbound && method.Is(object.Ref(usual)) {
		bar, err = s.effectiveLevel(t, logger)
	} else {
		bar, err = t.CallMethod(logger, nameEffectiveLevel)
	}
	if err != nil {
		return false, err
	}
	return isAtLeast(t, level, bar)
}
