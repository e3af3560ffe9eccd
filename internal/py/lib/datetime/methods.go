package datetime

import (
	"cmp"
	"strings"

	"github.com/sandboa/sandboa/internal/py/lib/time"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/civil"
	"github.com/sandboa/sandboa/internal/py/support/op"
	"github.com/sandboa/sandboa/internal/py/support/structseq"
)

var isoCalendarDate = structseq.Declare(structseq.Spec{Name: "datetime.IsoCalendarDate", Fields: "year week weekday"})

// A method gets its receiver both as a[0] and unwrapped.
type method func(t *object.Thread, m *moment, a []object.Value) (object.Value, error)

func addMethod(d *object.TypeDef, signature string, fn method) {
	d.Method(signature, func(t *object.Thread, a []object.Value) (object.Value, error) {
		return fn(t, object.Self[*moment](a[0]), a)
	})
}

func addIntMethod(d *object.TypeDef, name string, get func(m *moment) int) {
	addMethod(d, name+"(self, /)", func(_ *object.Thread, m *moment, _ []object.Value) (object.Value, error) {
		return object.Int(get(m)), nil
	})
}

// addMaker adds a class method that fills in a moment of a kind from the arguments after the class.
func addMaker(d *object.TypeDef, k kind, signature string, fill func(t *object.Thread, m *moment, a []object.Value) error) {
	d.ClassMethod(signature, func(t *object.Thread, a []object.Value) (object.Value, error) {
		m := &moment{kind: k}
		if err := fill(t, m, a[1:]); err != nil {
			return object.Value{}, err
		}
		if class := object.Self[*object.Type](a[0]); class.IsClass() {
			return m.instance(t, class)
		}
		t.Note(momentSize)
		return object.Ref(m), nil
	})
}

// defineMoment adds what date, time and datetime have in common.
func defineMoment(d *object.TypeDef, k kind) {
	from, to := k.span()
	parameters := strings.Join(fieldNames[from:to], "=?, ") + "=?"
	if k != hasDate {
		parameters += ", tzinfo=?, *, fold=?"
	}
	d.New("(cls, "+parameters+")", k.construct)
	replace := func(t *object.Thread, m *moment, a []object.Value) (object.Value, error) {
		c := m.as(k)
		if err := c.assign(t, a[1:]); err != nil {
			return object.Value{}, err
		}
		return c.instance(t, a[0].Type())
	}
	addMethod(d, "replace(self, "+parameters+")", replace)
	addMethod(d, "__replace__(self, "+parameters+")", replace)
	for i := from; i < to; i++ {
		intGetter(d, fieldNames[i], func(m *moment) int { return m.fields()[i] })
	}
	d.Compare(compare)
	addMethod(d, "__hash__(self, /)", hash)
	addMethod(d, "__reduce__(self, /)", func(t *object.Thread, m *moment, a []object.Value) (object.Value, error) {
		return m.reduce(t, a[0].Type(), false), nil
	})
	addMaker(d, k, "fromisoformat(cls, string, /)", fromISOFormat)
	addMaker(d, k, "strptime(cls, string, format, /)", fromStrptime)
	defineText(d, k)
	if k&hasDate != 0 {
		defineDayArithmetic(d, k)
	}
	if k&hasTime != 0 {
		defineClock(d)
	}
}

// defineDayArithmetic adds what date and datetime each have their own version of.
func defineDayArithmetic(d *object.TypeDef, k kind) {
	d.Binary(op.Add, func(t *object.Thread, left, right object.Value) (object.Value, error) {
		if left.IsInstance(deltaType) {
			left, right = right, left
		}
		return addDelta(t, left, right, 1)
	})
	d.Binary(op.Sub, subtract)
	addMaker(d, k, "today(cls, /)", func(t *object.Thread, m *moment, _ []object.Value) error {
		return m.setLocal(t, 0, now(t))
	})
	addMaker(d, k, "fromordinal(cls, ordinal, /)", func(t *object.Thread, m *moment, a []object.Value) error {
		ordinal, err := civil.ToInt(t, a[0])
		switch {
		case err != nil:
			return err
		case ordinal < 1:
			return object.ValueErrorf("ordinal must be >= 1")
		}
		return m.setWall(ordinal-civil.UnixOrdinal, 0)
	})
	addMaker(d, k, "fromisocalendar(cls, year, week, day)", func(t *object.Thread, m *moment, a []object.Value) (err error) {
		var n [3]int
		for i := range n {
			if n[i], err = civil.ToInt(t, a[i]); object.Matches(err, object.OverflowError) {
				return object.ValueErrorf("ISO calendar component out of range")
			} else if err != nil {
				return err
			}
		}
		ordinal, err := civil.FromISOWeek(n[0], n[1], n[2])
		if err != nil {
			return err
		}
		return m.setWall(ordinal-civil.UnixOrdinal, 0)
	})
}

func defineDate(d *object.TypeDef) {
	d.Doc("A day of the Gregorian calendar.")
	defineMoment(d, hasDate)
	defineRange(d, firstMoment(hasDate), lastMoment(hasDate), &delta{days: 1})
	addIntMethod(d, "toordinal", (*moment).ordinal)
	addIntMethod(d, "weekday", func(m *moment) int { return civil.Weekday(m.ordinal()) })
	addIntMethod(d, "isoweekday", func(m *moment) int { return civil.Weekday(m.ordinal()) + 1 })
	addMethod(d, "isocalendar(self, /)", func(t *object.Thread, m *moment, _ []object.Value) (object.Value, error) {
		f := m.civil()
		isoYear, week := civil.ISOWeek(f.Year, f.YearDay, f.Weekday)
		return isoCalendarDate.New(t, object.Int(isoYear), object.Int(week), object.Int(f.Weekday+1)), nil
	})
	addMethod(d, "timetuple(self, /)", func(t *object.Thread, m *moment, a []object.Value) (object.Value, error) {
		saving, known, err := m.askOffset(t, nameDST, a[0])
		f, isDST := m.civil(), -1
		if known {
			isDST = min(max(saving, -saving), 1)
		}
		return time.NewStruct(t, &f, isDST), err
	})
	addMaker(d, hasDate, "fromtimestamp(cls, timestamp, /)", func(t *object.Thread, m *moment, a []object.Value) error {
		seconds, fraction, err := timestampArgument(t, a[0])
		if fraction < 0 {
			seconds--
		}
		if err != nil {
			return err
		}
		return m.setLocal(t, seconds, 0)
	})
}

func firstMoment(k kind) *moment {
	first := moment{year: 1, month: 1, day: 1}
	first = first.as(k)
	return &first
}

func lastMoment(k kind) *moment {
	last := moment{year: civil.MaxYear, month: 12, day: 31, hour: 23, minute: 59, second: 59, micro: microsPerSecond - 1}
	last = last.as(k)
	return &last
}

func defineTime(d *object.TypeDef) {
	d.Doc("A time of day, with or without a time zone.")
	defineMoment(d, hasTime)
	defineRange(d, firstMoment(hasTime), lastMoment(hasTime), &delta{micros: 1})
}

// defineClock adds what time and datetime have in common.
func defineClock(d *object.TypeDef) {
	d.Getter("tzinfo", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Self[*moment](self).tzinfo(), nil
	})
	intGetter(d, "fold", func(m *moment) int { return int(object.Bool(m.fold).SmallInt()) })
	for _, name := range [...]*object.Str{nameUTCOffset, nameDST} {
		addMethod(d, name.String()+"(self, /)", func(t *object.Thread, m *moment, a []object.Value) (object.Value, error) {
			micros, known, err := m.askOffset(t, name, a[0])
			if !known {
				return object.None, err
			}
			return NewDelta(t, micros), nil
		})
	}
	addMethod(d, "tzname(self, /)", func(t *object.Thread, m *moment, a []object.Value) (object.Value, error) {
		return m.zoneName(t, a[0])
	})
	addMethod(d, "__reduce_ex__(self, protocol, /)", func(t *object.Thread, m *moment, a []object.Value) (object.Value, error) {
		protocol, err := t.ToInt(a[1])
		return m.reduce(t, a[0].Type(), protocol > 3), err
	})
}

// Operate implements object.Arithmetic, for adding and subtracting a timedelta, and for the time between naive moments.
func (m *moment) Operate(t *object.Thread, o op.Binary, right object.Value) (object.Value, error) {
	if other, ok := right.Object().(*moment); ok && o == op.Sub && other.kind == m.kind && m.kind != hasTime && m.zone == nil && other.zone == nil {
		return newDelta(t, 0, m.wall-other.wall)
	}
	d, ok := right.Object().(*delta)
	if !ok || m.kind == hasTime || o != op.Add && o != op.Sub {
		return object.Value{}, nil
	}
	days, micros := int(d.days), d.micros
	if m.kind == hasDate {
		micros = 0
	}
	if o == op.Sub {
		days, micros = -days, -micros
	}
	sum := &moment{kind: m.kind, zone: m.zone}
	if sum.setWall(days, m.wall+micros) != nil {
		return object.Value{}, nil //nolint:nilerr // the method words the error
	}
	t.Note(momentSize)
	return object.Ref(sum), nil
}

func addDelta(t *object.Thread, left, right object.Value, sign int) (object.Value, error) {
	m, isMoment := object.As[*moment](left)
	d, isDelta := object.As[*delta](right)
	if !isMoment || !isDelta || m.kind == hasTime {
		return object.NotImplemented, nil
	}
	micros := d.micros
	if m.kind == hasDate {
		micros = 0
	}
	sum, err := m.shifted(sign*int(d.days), sign*micros)
	if err != nil {
		return object.Value{}, err
	}
	return sum.instance(t, left.Type())
}

func subtract(t *object.Thread, left, right object.Value) (object.Value, error) {
	a, leftOK := object.As[*moment](left)
	b, rightOK := object.As[*moment](right)
	if !leftOK || !rightOK || a.kind != b.kind {
		return addDelta(t, left, right, -1)
	}
	micros, comparable, err := difference(t, left, right)
	if err == nil && !comparable {
		err = object.TypeErrorf("can't subtract offset-naive and offset-aware datetimes")
	}
	return NewDelta(t, micros), err
}

// difference subtracts two moments of one kind, unless only one of them has an offset.
func difference(t *object.Thread, left, right object.Value) (micros int, comparable bool, err error) {
	a, b := object.Self[*moment](left), object.Self[*moment](right)
	if micros = a.wall - b.wall; a.zone == b.zone {
		return micros, true, nil
	}
	offsetA, awareA, err := a.offset(t, left)
	if err != nil {
		return 0, false, err
	}
	offsetB, awareB, err := b.offset(t, right)
	return micros - offsetA + offsetB, awareA == awareB, err
}

// Order implements object.Ordered.
func (m *moment) Order(other object.Value) (sign int, known bool) {
	if b, ok := other.Object().(*moment); ok && m.kind == b.kind && m.zone == b.zone {
		return cmp.Compare(m.wall, b.wall), true
	}
	return 0, false
}

func compare(t *object.Thread, o op.Compare, self, other object.Value) (object.Value, error) {
	a := object.Self[*moment](self)
	b, ok := object.As[*moment](other)
	if !ok || a.kind != b.kind {
		return object.NotImplemented, nil
	}
	sign, comparable, err := difference(t, self, other)
	if err == nil && comparable && sign == 0 && o.IsEquality() && a.zone != b.zone {
		// Across zones, a moment whose offset depends on fold equals nothing, so that hashes can agree.
		if comparable, err = a.isUnambiguous(t, self); comparable {
			comparable, err = b.isUnambiguous(t, other)
		}
	}
	switch {
	case err != nil:
		return object.Value{}, err
	case comparable:
		return object.Bool(o.Holds(sign)), nil
	case o.IsEquality():
		return object.Bool(o == op.Ne), nil
	}
	return object.Value{}, object.TypeErrorf("can't compare offset-naive and offset-aware %ss", a.Type().Name)
}

func (m *moment) isUnambiguous(t *object.Thread, self object.Value) (bool, error) {
	own, _, err := m.offset(t, self)
	if err != nil {
		return false, err
	}
	other, err := m.offsetWithFold(t, self, !m.fold)
	return err == nil && own == other, err
}

func (m *moment) offsetWithFold(t *object.Thread, self object.Value, fold bool) (micros int, err error) {
	if m.fold != fold {
		twin := m.as(m.kind)
		twin.fold = fold
		self = twin.value(t)
	}
	micros, _, err = object.Self[*moment](self).offset(t, self)
	return micros, err
}

func hash(t *object.Thread, m *moment, a []object.Value) (object.Value, error) {
	offset, err := m.offsetWithFold(t, a[0], false)
	// Mixing keeps the many zero bits of whole days from colliding in a table.
	h := uint64(m.wall-offset) * 0x9E3779B97F4A7C15
	return object.Int64(int64((h ^ h>>32) >> 4)), err
}
