package datetime

import (
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/civil"
)

// kind says which parts a moment has.
type kind uint8

const (
	hasDate kind = 1 << iota
	hasTime
	hasBoth = hasDate | hasTime
)

func (k kind) nativeType() *object.Type {
	switch k {
	case hasDate:
		return dateType
	case hasTime:
		return timeType
	default:
		return dateTimeType
	}
}

// moment is a date, a time or a datetime. It does not change once Python has it.
type moment struct {
	object.Header
	kind kind
	fold bool
	year int16

	month, day, hour, minute, second int8
	micro                            int32
	// wall is the microseconds since 1970, or since midnight for a time, on the moment's own clock.
	wall int
	// zone is the tzinfo, or nil.
	zone object.Object
}

const momentSize = 48

func (m *moment) Type() *object.Type { return m.kind.nativeType() }

func (m *moment) Walk(w *object.Walker) {
	w.Add(momentSize)
	w.Object(m.zone)
}

// The positions of a moment's fields among the arguments of datetime().
const (
	year = iota
	month
	day
	hour
	minute
	second
	microsecond
	fieldCount
)

type fields [fieldCount]int

var fieldNames = [fieldCount]string{"year", "month", "day", "hour", "minute", "second", "microsecond"}

// span returns the positions of the fields that a kind has.
func (k kind) span() (from, to int) {
	switch k {
	case hasDate:
		return year, hour
	case hasTime:
		return hour, fieldCount
	default:
		return year, fieldCount
	}
}

func (m *moment) fields() fields {
	return fields{int(m.year), int(m.month), int(m.day), int(m.hour), int(m.minute), int(m.second), int(m.micro)}
}

// setFields checks and takes the fields that the moment's kind has.
func (m *moment) setFields(f fields) error {
	if m.kind&hasDate != 0 {
		if err := civil.CheckDate(f[year], f[month], f[day]); err != nil {
			return err
		}
		m.year, m.month, m.day = int16(f[year]), int8(f[month]), int8(f[day])
	}
	if m.kind&hasTime != 0 {
		for i, greatest := range [...]int{23, 59, 59, microsPerSecond - 1} {
			if n := f[hour+i]; n < 0 || n > greatest {
				return object.ValueErrorf("%s must be in 0..%d, not %d", fieldNames[hour+i], greatest, n)
			}
		}
		m.hour, m.minute, m.second, m.micro = int8(f[hour]), int8(f[minute]), int8(f[second]), int32(f[microsecond])
	}
	m.settle()
	return nil
}

// as returns a copy with only the parts of another kind.
func (m *moment) as(k kind) moment {
	if k == m.kind {
		c := *m
		c.Header = object.Header{}
		return c
	}
	c := moment{kind: k}
	if k&hasDate != 0 {
		c.year, c.month, c.day = m.year, m.month, m.day
	}
	if k&hasTime != 0 {
		c.hour, c.minute, c.second, c.micro, c.zone, c.fold = m.hour, m.minute, m.second, m.micro, m.zone, m.fold
	}
	c.settle()
	return c
}

// value returns a new instance of the native type.
func (m *moment) value(t *object.Thread) object.Value {
	t.Note(momentSize)
	c := new(moment)
	*c = *m
	c.Header = object.Header{}
	return object.Ref(c)
}

// instance returns a new instance of class. A subclass is called, since its constructor may do more.
func (m *moment) instance(t *object.Thread, class *object.Type) (object.Value, error) {
	if !class.IsClass() {
		return m.value(t), nil
	}
	var args []object.Value
	f := m.fields()
	from, to := m.kind.span()
	for _, n := range f[from:to] {
		args = append(args, object.Int(n))
	}
	if m.kind != hasDate {
		args = append(args, m.tzinfo())
	}
	if m.fold {
		return t.CallKeywords(object.Ref(class), append(args, object.Int(1)), []*object.Str{t.MakeStr("fold")})
	}
	return t.Call(object.Ref(class), args...)
}

func (m *moment) tzinfo() object.Value {
	if m.zone == nil {
		return object.None
	}
	return object.Ref(m.zone)
}

func (m *moment) ordinal() int { return civil.Ordinal(int(m.year), int(m.month), int(m.day)) }

func (m *moment) microsOfDay() int {
	return (int(m.hour)*3600+int(m.minute)*60+int(m.second))*microsPerSecond + int(m.micro)
}

// settle works out wall from the fields.
func (m *moment) settle() {
	if m.wall = m.microsOfDay(); m.kind != hasTime {
		m.wall += (m.ordinal() - civil.UnixOrdinal) * microsPerDay
	}
}

// wallSeconds is wall in whole seconds.
func (m *moment) wallSeconds() int { return (m.wall - int(m.micro)) / microsPerSecond }

// setWall sets the fields from days and microseconds since 1970, and clears fold.
func (m *moment) setWall(days, micros int) error {
	carried, micros := civil.FloorDiv(micros, microsPerDay)
	days += carried
	y, mo, d := civil.FromOrdinal(days + civil.UnixOrdinal)
	if y < 1 || y > civil.MaxYear {
		return civil.CheckDate(y, mo, d)
	}
	if m.kind == hasDate {
		micros = 0
	}
	seconds := uint32(micros / microsPerSecond)
	m.year, m.month, m.day, m.fold = int16(y), int8(mo), int8(d), false
	m.hour, m.minute, m.second, m.micro = int8(seconds/3600), int8(seconds/60%60), int8(seconds%60), int32(micros%microsPerSecond)
	m.wall = days*microsPerDay + micros
	return nil
}

// shifted returns the moment that is later on the same clock.
func (m *moment) shifted(days, micros int) (moment, error) {
	c := m.as(m.kind)
	if c.setWall(days, m.wall+micros) != nil {
		return c, object.OverflowErrorf("date value out of range")
	}
	return c, nil
}

// civil returns the fields for strftime. A time is on the first day of 1900.
func (m *moment) civil() civil.Fields {
	f := civil.Fields{Year: 1900, Month: 1, Day: 1, YearDay: 1, Hour: int(m.hour), Minute: int(m.minute), Second: int(m.second)}
	if m.kind != hasTime {
		f.SetDay(m.ordinal())
	}
	return f
}

func zoneArgument(v object.Value) (object.Object, error) {
	switch {
	case v.IsNone():
		return nil, nil //nolint:nilnil // nil is a naive moment's zone
	case v.IsInstance(TZInfoType):
		return v.Object(), nil
	}
	return nil, object.TypeErrorf("tzinfo argument must be None or of a tzinfo subclass, not type '%s'", v.TypeName())
}

// assign takes a constructor's arguments: the kind's fields, then tzinfo and fold unless it is a date. Absent ones stay as they are.
func (m *moment) assign(t *object.Thread, a []object.Value) (err error) {
	f := m.fields()
	from, to := m.kind.span()
	for i := from; i < to; i++ {
		if v := a[i-from]; v.Present() {
			if f[i], err = civil.ToInt(t, v); err != nil {
				return err
			}
		}
	}
	if err = m.setFields(f); err != nil || m.kind == hasDate {
		return err
	}
	if v := a[to-from+1]; v.Present() {
		fold, err := civil.ToInt(t, v)
		if err != nil {
			return err
		}
		if m.fold = fold == 1; fold != 0 && fold != 1 {
			return object.ValueErrorf("fold must be either 0 or 1, not %d", fold)
		}
	}
	if v := a[to-from]; v.Present() {
		m.zone, err = zoneArgument(v)
	}
	return err
}

// construct is __new__. Its date fields are optional in the signature, since a pickled state can stand for them.
func (k kind) construct(t *object.Thread, a []object.Value) (object.Value, error) {
	m, a := moment{kind: k}, a[1:]
	if state, ok := a[0].Object().(*object.Bytes); ok && len(state.String()) == k.stateSize() && a[2].Absent() {
		err := m.restore(state.String(), a[1].Or(object.None))
		return m.value(t), err
	}
	for i := year; i <= day && k != hasTime; i++ {
		if a[i].Absent() {
			return object.Value{}, object.TypeErrorf("function missing required argument '%s' (pos %d)", fieldNames[i], i+1)
		}
	}
	err := m.assign(t, a)
	return m.value(t), err
}

// fieldBytes is the size of each field in a pickled state.
var fieldBytes = fields{2, 1, 1, 1, 1, 1, 3}

func (k kind) stateSize() (size int) {
	from, to := k.span()
	for _, n := range fieldBytes[from:to] {
		size += n
	}
	return size
}

// foldField is the field whose top bit carries fold in a pickled state.
func (k kind) foldField() int {
	if k == hasTime {
		return hour
	}
	return month
}

func (m *moment) restore(state string, zone object.Value) (err error) {
	var f fields
	from, to := m.kind.span()
	for i := from; i < to; i++ {
		for range fieldBytes[i] {
			f[i], state = f[i]<<8|int(state[0]), state[1:]
		}
	}
	if m.kind != hasDate {
		m.fold = f[m.kind.foldField()] >= 0x80
		f[m.kind.foldField()] &= 0x7F
		if m.zone, err = zoneArgument(zone); err != nil {
			return object.TypeErrorf("bad tzinfo state arg")
		}
	}
	return m.setFields(f)
}

func (m *moment) reduce(t *object.Thread, class *object.Type, withFold bool) object.Value {
	f := m.fields()
	if m.fold && withFold {
		f[m.kind.foldField()] |= 0x80
	}
	var state []byte
	from, to := m.kind.span()
	for i := from; i < to; i++ {
		for n := fieldBytes[i] - 1; n >= 0; n-- {
			state = append(state, byte(f[i]>>(8*n)))
		}
	}
	args := []object.Value{t.NewBytes(string(state))}
	if m.zone != nil {
		args = append(args, m.tzinfo())
	}
	return t.NewTuple(object.Ref(class), t.NewTuple(args...))
}
