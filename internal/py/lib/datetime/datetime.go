package datetime

import (
	"math"
	"strings"

	"github.com/sandboa/sandboa/internal/py/lib/time"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/civil"
)

// now returns the microseconds since 1970.
func now(t *object.Thread) int { return int(t.Host.Now().UnixMicro()) }

func defineDateTime(d *object.TypeDef) {
	d.Doc("A date and a time of day, with or without a time zone.")
	defineMoment(d, hasBoth)
	defineRange(d, firstMoment(hasBoth), lastMoment(hasBoth), &delta{micros: 1})
	d.ClassMethod("now(cls, tz=None)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		return fromUnix(t, a[0], a[1], 0, now(t))
	})
	d.ClassMethod("utcnow(cls, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		return inNaiveUTC(t, a[0], 0, now(t))
	})
	d.ClassMethod("fromtimestamp(cls, timestamp, tz=None)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		return fromTimestamp(t, a[0], a[1], a[2])
	})
	d.ClassMethod("utcfromtimestamp(cls, timestamp, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		seconds, fraction, err := timestampArgument(t, a[1])
		if err != nil {
			return object.Value{}, err
		}
		return inNaiveUTC(t, a[0], seconds, int(math.RoundToEven(fraction*microsPerSecond)))
	})
	addMaker(d, hasBoth, "combine(cls, date, time, tzinfo=?)", combine)
	for _, part := range [...]struct {
		name  string
		kind  kind
		naive bool
	}{{"date", hasDate, true}, {"time", hasTime, true}, {"timetz", hasTime, false}} {
		addMethod(d, part.name+"(self, /)", func(t *object.Thread, m *moment, _ []object.Value) (object.Value, error) {
			c := m.as(part.kind)
			if part.naive {
				c.zone = nil
			}
			return c.value(t), nil
		})
	}
	addMethod(d, "timestamp(self, /)", func(t *object.Thread, m *moment, a []object.Value) (object.Value, error) {
		offset, err := m.offsetOrLocal(t, a[0])
		if err != nil {
			return object.Value{}, err
		}
		return inSeconds(t, object.Int(m.wall-offset))
	})
	addMethod(d, "utctimetuple(self, /)", func(t *object.Thread, m *moment, a []object.Value) (object.Value, error) {
		inUTC, err := m.inUTC(t, a[0])
		f := inUTC.civil()
		return time.NewStruct(t, &f, 0), err
	})
	addMethod(d, "astimezone(self, tz=None)", asTimezone)
}

func (m *moment) setUnix(seconds, micros int) error {
	days, seconds := civil.FloorDiv(seconds, civil.SecondsPerDay)
	return m.setWall(days, seconds*microsPerSecond+micros)
}

// setLocal is setUnix in local time.
func (m *moment) setLocal(t *object.Thread, seconds, micros int) error {
	carried, micros := civil.FloorDiv(micros, microsPerSecond)
	offset, fold := civil.OffsetAt(civil.Local(t), seconds+carried)
	err := m.setUnix(seconds+carried+offset, micros)
	m.fold = fold && m.kind == hasBoth
	return err
}

// offsetOrLocal is offset, but takes a naive moment to be in local time.
func (m *moment) offsetOrLocal(t *object.Thread, self object.Value) (int, error) {
	offset, aware, err := m.offset(t, self)
	if !aware && err == nil {
		offset = civil.OffsetFor(civil.Local(t), m.wallSeconds(), m.fold) * microsPerSecond
	}
	return offset, err
}

func inNaiveUTC(t *object.Thread, class object.Value, seconds, micros int) (object.Value, error) {
	m := moment{kind: hasBoth}
	if err := m.setUnix(seconds, micros); err != nil {
		return object.Value{}, err
	}
	return m.instance(t, object.Self[*object.Type](class))
}

func timestampArgument(t *object.Thread, v object.Value) (seconds int, fraction float64, err error) {
	if _, isFloat := v.AsFloat(); !isFloat && !t.HasIndex(v) {
		return 0, 0, object.TypeErrorf("argument must be int or float, not %s", v.TypeName())
	}
	return civil.Timestamp(t, v)
}

func fromTimestamp(t *object.Thread, class, timestamp, zone object.Value) (object.Value, error) {
	seconds, fraction, err := timestampArgument(t, timestamp)
	if err != nil {
		return object.Value{}, err
	}
	return fromUnix(t, class, zone, seconds, int(math.RoundToEven(fraction*microsPerSecond)))
}

func fromUnix(t *object.Thread, class, zone object.Value, seconds, micros int) (_ object.Value, err error) {
	m := moment{kind: hasBoth}
	switch m.zone, err = zoneArgument(zone); {
	case err != nil:
	case m.zone == nil:
		err = m.setLocal(t, seconds, micros)
	default:
		err = m.setUnix(seconds, micros)
	}
	if err != nil {
		return object.Value{}, err
	}
	return m.localised(t, object.Self[*object.Type](class))
}

// localised takes the fields to be UTC, and returns that instant on the clock of the moment's zone.
func (m *moment) localised(t *object.Thread, class *object.Type) (object.Value, error) {
	if zone, ok := m.zone.(Zone); ok {
		return m.fromUTC(t, zone, class)
	}
	v, err := m.instance(t, class)
	if err != nil || m.zone == nil {
		return v, err
	}
	return t.CallMethod(m.tzinfo(), nameFromUTC, v)
}

func (m *moment) inUTC(t *object.Thread, self object.Value) (moment, error) {
	offset, _, err := m.offset(t, self)
	if err != nil {
		return m.as(m.kind), err
	}
	return m.shifted(0, -offset)
}

func asTimezone(t *object.Thread, m *moment, a []object.Value) (object.Value, error) {
	zone, err := zoneArgument(a[1])
	switch {
	case err != nil:
		return object.Value{}, err
	case zone != nil && zone == m.zone:
		return a[0], nil
	}
	offset, err := m.offsetOrLocal(t, a[0])
	if err != nil {
		return object.Value{}, err
	}
	instant, err := m.shifted(0, -offset)
	if err != nil {
		return object.Value{}, err
	}
	if zone == nil {
		name, seconds := civil.At(civil.Local(t), instant.wallSeconds()).Zone()
		zone = &timezone{offset: seconds * microsPerSecond, name: t.MakeStr(object.Sanitize(strings.Clone(name)))}
		t.Note(timezoneSize)
	}
	instant.zone = zone
	return instant.localised(t, a[0].Type())
}

func combine(_ *object.Thread, m *moment, a []object.Value) (err error) {
	for i, typ := range [...]*object.Type{dateType, timeType} {
		if !a[i].IsInstance(typ) {
			return wrongArgument("combine", i+1, typ.MessageName(), a[i])
		}
	}
	date := object.Self[*moment](a[0])
	*m = object.Self[*moment](a[1]).as(hasTime)
	m.kind, m.year, m.month, m.day = hasBoth, date.year, date.month, date.day
	m.settle()
	if a[2].Present() {
		m.zone, err = zoneArgument(a[2])
	}
	return err
}
