package datetime

import (
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

var (
	nameUTCOffset = object.StaticStr("utcoffset")
	nameDST       = object.StaticStr("dst")
	nameTZName    = object.StaticStr("tzname")
	nameFromUTC   = object.StaticStr("fromutc")
)

// Zone is a native tzinfo, which is asked without calling its methods. Times are seconds since 1970, and offsets microseconds.
type Zone interface {
	object.Object
	// Offset returns the offset from UTC at a time on the zone's own clock.
	Offset(wall int, fold bool) int
	// OffsetAtUTC returns the offset at an instant, and whether the clock then shows a time for the second time.
	OffsetAtUTC(instant int) (offset int, fold bool)
}

// WallTime reads the argument of a tzinfo's method, which is a datetime or None.
func WallTime(method string, v object.Value) (wall int, fold, given bool, err error) {
	if m, ok := object.As[*moment](v); ok && m.kind == hasBoth {
		return m.wallSeconds(), m.fold, true, nil
	}
	if !v.IsNone() {
		err = object.TypeErrorf("%s(dt) argument must be a datetime instance or None, not %s", method, v.TypeName())
	}
	return 0, false, false, err
}

// FromUTC is the fromutc method of a Zone.
func FromUTC(t *object.Thread, a []object.Value) (object.Value, error) {
	m, err := fromUTCArgument(a)
	if err != nil {
		return object.Value{}, err
	}
	return m.fromUTC(t, object.Self[Zone](a[0]), a[1].Type())
}

func fromUTCArgument(a []object.Value) (*moment, error) {
	m, ok := object.As[*moment](a[1])
	switch {
	case !ok || m.kind != hasBoth:
		return nil, object.TypeErrorf("fromutc: argument must be a datetime")
	case !m.tzinfo().Is(a[0]):
		return nil, object.ValueErrorf("fromutc: dt.tzinfo is not self")
	}
	return m, nil
}

func (m *moment) fromUTC(t *object.Thread, zone Zone, class *object.Type) (object.Value, error) {
	offset, fold := zone.OffsetAtUTC(m.wallSeconds())
	local, err := m.shifted(0, offset)
	if err != nil {
		return object.Value{}, err
	}
	local.fold = fold
	return local.instance(t, class)
}

// offset is utcoffset() in microseconds. self is the moment's Python value.
func (m *moment) offset(t *object.Thread, self object.Value) (micros int, aware bool, err error) {
	if zone, ok := m.zone.(Zone); ok && m.kind == hasBoth {
		return zone.Offset(m.wallSeconds(), m.fold), true, nil
	}
	return m.askOffset(t, nameUTCOffset, self)
}

func (m *moment) ask(t *object.Thread, method *object.Str, self object.Value) (object.Value, error) {
	switch {
	case m.zone == nil:
		return object.None, nil
	case m.kind == hasTime:
		self = object.None
	}
	return t.CallMethod(m.tzinfo(), method, self)
}

// askOffset calls the zone's utcoffset or dst.
func (m *moment) askOffset(t *object.Thread, method *object.Str, self object.Value) (micros int, known bool, err error) {
	v, err := m.ask(t, method, self)
	if err != nil || v.IsNone() {
		return 0, false, err
	}
	d, ok := object.As[*delta](v)
	if !ok {
		return 0, false, object.TypeErrorf("tzinfo.%s() must return None or timedelta, not '%s'", method, v.TypeName())
	}
	micros, err = d.asOffset()
	return micros, err == nil, err
}

func (d *delta) asOffset() (int, error) {
	if d.days == 0 || d.days == -1 && d.micros > 0 {
		return int(d.days)*microsPerDay + d.micros, nil
	}
	return 0, object.ValueErrorf("offset must be a timedelta strictly between -timedelta(hours=24) and timedelta(hours=24), not %s",
		d.repr(deltaType.MessageName()))
}

func (m *moment) zoneName(t *object.Thread, self object.Value) (object.Value, error) {
	v, err := m.ask(t, nameTZName, self)
	if err == nil && !v.IsNone() && !v.IsInstance(object.StrType) {
		err = object.TypeErrorf("tzinfo.tzname() must return None or a string, not '%s'", v.TypeName())
	}
	return v, err
}

// abstractZone is the native part of an instance of tzinfo or of a script's subclass.
type abstractZone struct{ object.Header }

func (*abstractZone) Type() *object.Type    { return TZInfoType }
func (*abstractZone) Walk(w *object.Walker) { w.Add(8) }

func defineTZInfo(d *object.TypeDef) {
	d.Doc("The base class of time zones.")
	d.New("(cls, /, *args, **kwargs)", func(t *object.Thread, _ []object.Value) (object.Value, error) {
		t.Note(8)
		return object.Ref(new(abstractZone)), nil
	})
	for _, name := range [...]*object.Str{nameUTCOffset, nameDST, nameTZName} {
		d.Method(name.String()+"(self, dt, /)", func(*object.Thread, []object.Value) (object.Value, error) {
			return object.Value{}, object.Errorf(object.NotImplementedError, "a tzinfo subclass must implement %s()", name)
		})
	}
	d.Method("fromutc(self, dt, /)", genericFromUTC)
	d.Method("__reduce__(self, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		args, err := t.OptionalAttr(a[0], t.MakeStr("__getinitargs__"))
		if args.Present() {
			args, err = t.Call(args)
		}
		if err != nil {
			return object.Value{}, err
		}
		state, err := t.CallMethod(a[0], t.MakeStr("__getstate__"))
		return t.NewTuple(object.Ref(a[0].Type()), args.Or(object.Ref(object.EmptyTuple)), state), err
	})
}

// genericFromUTC suits any zone whose standard offset never changes: it moves to standard time, then adds what saving applies there.
func genericFromUTC(t *object.Thread, a []object.Value) (object.Value, error) {
	m, err := fromUTCArgument(a)
	if err != nil {
		return object.Value{}, err
	}
	var amounts [2]int
	for i, name := range [...]*object.Str{nameUTCOffset, nameDST} {
		var known bool
		if amounts[i], known, err = m.askOffset(t, name, a[1]); err != nil {
			return object.Value{}, err
		} else if !known {
			return object.Value{}, object.ValueErrorf("fromutc: non-None %s() result required", name)
		}
	}
	standard, err := addDelta(t, a[1], NewDelta(t, amounts[0]-amounts[1]), 1)
	if err != nil {
		return standard, err
	}
	saving, known, err := m.askOffset(t, nameDST, standard)
	switch {
	case err != nil:
		return standard, err
	case !known:
		return standard, object.ValueErrorf("fromutc: tz.dst() gave inconsistent results; cannot convert")
	}
	return addDelta(t, standard, NewDelta(t, saving), 1)
}

// timezone is a fixed offset.
type timezone struct {
	object.Header
	offset int
	name   *object.Str
}

const timezoneSize = 24

var utc = frozen(new(timezone))

func (*timezone) Type() *object.Type { return timezoneType }

func (z *timezone) Walk(w *object.Walker) {
	w.Add(timezoneSize)
	object.Visit(w, z.name)
}

func (z *timezone) Offset(int, bool) int        { return z.offset }
func (z *timezone) OffsetAtUTC(int) (int, bool) { return z.offset, false }

// fixedZone returns the timezone of an offset in microseconds. name may be nil.
func fixedZone(t *object.Thread, offset int, name *object.Str) (object.Object, error) {
	if offset == 0 && name == nil {
		return utc, nil
	}
	if offset <= -microsPerDay || offset >= microsPerDay {
		_, err := object.Self[*delta](NewDelta(t, offset)).asOffset()
		return nil, err
	}
	t.Note(timezoneSize)
	return &timezone{offset: offset, name: name}, nil
}

func constructTimezone(t *object.Thread, a []object.Value) (object.Value, error) {
	d, ok := object.As[*delta](a[1])
	if !ok {
		return object.Value{}, wrongArgument("timezone", 1, "datetime.timedelta", a[1])
	}
	name, ok := object.As[*object.Str](a[2])
	if !ok && a[2].Present() {
		return object.Value{}, wrongArgument("timezone", 2, "str", a[2])
	}
	offset, err := d.asOffset()
	if err != nil {
		return object.Value{}, err
	}
	zone, err := fixedZone(t, offset, name)
	return object.Ref(zone), err
}

func (z *timezone) displayName(t *object.Thread) object.Value {
	switch {
	case z.name != nil:
		return object.Ref(z.name)
	case z.offset == 0:
		return t.NewASCII("UTC")
	}
	return t.NewASCII(string(appendOffset([]byte("UTC"), z.offset, ":")))
}

func (z *timezone) arguments(t *object.Thread) []object.Value {
	if z.name == nil {
		return []object.Value{NewDelta(t, z.offset)}
	}
	return []object.Value{NewDelta(t, z.offset), object.Ref(z.name)}
}

func (z *timezone) repr(t *object.Thread) object.Value {
	if z == utc {
		return t.NewASCII("datetime.timezone.utc")
	}
	text := "datetime.timezone(" + t.Describe(NewDelta(t, z.offset))
	if z.name != nil {
		text += ", " + t.Describe(object.Ref(z.name))
	}
	return t.NewStr(text + ")")
}

func defineTimezone(d *object.TypeDef) {
	const widest = microsPerDay - 60*microsPerSecond
	d.Doc("A time zone with a fixed offset from UTC.")
	d.New("(cls, offset, name=?)", constructTimezone)
	d.Value("utc", object.Ref(utc))
	d.Value("min", object.Ref(frozen(&timezone{offset: -widest})))
	d.Value("max", object.Ref(frozen(&timezone{offset: widest})))
	add := func(name, parameter string, get func(*timezone, *object.Thread) object.Value) {
		d.Method(name+"(self, "+parameter+"/)", func(t *object.Thread, a []object.Value) (_ object.Value, err error) {
			if len(a) > 1 {
				_, _, _, err = WallTime(name, a[1])
			}
			return get(object.Self[*timezone](a[0]), t), err
		})
	}
	add("utcoffset", "dt, ", func(z *timezone, t *object.Thread) object.Value { return NewDelta(t, z.offset) })
	add("dst", "dt, ", func(*timezone, *object.Thread) object.Value { return object.None })
	add("tzname", "dt, ", (*timezone).displayName)
	add("__str__", "", (*timezone).displayName)
	add("__repr__", "", (*timezone).repr)
	add("__hash__", "", func(z *timezone, _ *object.Thread) object.Value { return object.Int(z.offset) })
	add("__getinitargs__", "", func(z *timezone, t *object.Thread) object.Value { return t.NewTuple(z.arguments(t)...) })
	d.Method("fromutc(self, dt, /)", FromUTC)
	d.Compare(func(_ *object.Thread, o op.Compare, self, other object.Value) (object.Value, error) {
		z, ok := other.Object().(*timezone)
		if !ok || !o.IsEquality() {
			return object.NotImplemented, nil
		}
		return object.Bool(o.Holds(object.Self[*timezone](self).offset - z.offset)), nil
	})
}
