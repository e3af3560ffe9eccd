package time

import (
	"strings"
	"time"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/civil"
	"github.com/sandboa/sandboa/internal/py/support/structseq"
)

var structTime = structseq.Declare(structseq.Spec{
	Name:   "time.struct_time",
	Fields: "tm_year tm_mon tm_mday tm_hour tm_min tm_sec tm_wday tm_yday tm_isdst",
	Extra:  "tm_zone tm_gmtoff",
})

// NewStruct makes a struct_time. An empty zone, and a missing offset, are None.
func NewStruct(t *object.Thread, f *civil.Fields, isDST int) object.Value {
	zone, offset := object.None, object.None
	if f.Zone != "" {
		zone = t.NewStr(f.Zone)
	}
	if f.HasOffset {
		offset = object.Int(f.Offset)
	}
	return structTime.New(t, object.Int(f.Year), object.Int(f.Month), object.Int(f.Day), object.Int(f.Hour), object.Int(f.Minute),
		object.Int(f.Second), object.Int(f.Weekday), object.Int(f.YearDay), object.Int(isDST), zone, offset)
}

func defineConversions(d *object.ModuleDef) {
	d.Type(structTime.Type)
	d.Func("gmtime(seconds=None, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		fields, _, err := fieldsAt(t, a[0], time.UTC)
		fields.Zone = "GMT"
		return NewStruct(t, &fields, 0), err
	})
	d.Func("localtime(seconds=None, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		fields, isDST, err := fieldsAt(t, a[0], civil.Local(t))
		return NewStruct(t, &fields, isDST), err
	})
	d.Func("mktime(tuple, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		f, isDST, err := readTuple(t, "mktime", a[0])
		return object.Float(float64(f.Unix() - localOffset(t, f.Unix(), isDST))), err
	})
	d.Func("ctime(seconds=None, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		f, _, err := fieldsAt(t, a[0], civil.Local(t))
		if err != nil {
			return object.Value{}, err
		}
		return show(t, "%c", &f)
	})
	d.Func("asctime(tuple=?, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		return showTuple(t, "asctime", "%c", a[0])
	})
	d.Func("strftime(format, tuple=?, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		format, ok := object.As[*object.Str](a[0])
		if !ok {
			return object.Value{}, object.TypeErrorf("strftime() argument 1 must be str, not %s", civil.ArgumentType(a[0]))
		}
		return showTuple(t, "strftime", format.String(), a[1])
	})
	d.Func("strptime(string, format='%a %b %d %H:%M:%S %Y', /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		p, err := civil.Strptime(t, a[0], a[1])
		if p.Zone != "" {
			return NewStruct(t, &p.Fields, 0), err
		}
		return NewStruct(t, &p.Fields, -1), err
	})
}

// fieldsAt breaks down a timestamp, or the current time for None.
func fieldsAt(t *object.Thread, timestamp object.Value, rules *time.Location) (f civil.Fields, isDST int, err error) {
	if !timestamp.Given() {
		timestamp = object.Int64(t.Host.Now().Unix())
	}
	seconds, fraction, err := civil.Timestamp(t, timestamp)
	if fraction < 0 {
		seconds--
	}
	rule := civil.At(rules, seconds)
	name, offset := rule.Zone()
	f = civil.FromUnix(seconds + offset)
	f.Zone, f.Offset, f.HasOffset = object.Sanitize(strings.Clone(name)), offset, true
	if rule.IsDST() {
		isDST = 1
	}
	return f, isDST, err
}

// localRule returns the rule for a wall time. Unless isDST is negative, it is the nearest that agrees with that, if one is near.
func localRule(t *object.Thread, wall, isDST int) time.Time {
	const month = 30 * civil.SecondsPerDay
	rules := civil.Local(t)
	for _, distance := range [...]int{0, -month, month, -3 * month, 3 * month, -6 * month, 6 * month} {
		for _, fold := range [...]bool{false, true} {
			if rule := civil.RuleFor(rules, wall+distance, fold); isDST < 0 || rule.IsDST() == (isDST > 0) {
				return rule
			}
		}
	}
	return civil.RuleFor(rules, wall, false)
}

// localOffset follows the GNU C library, which takes daylight saving to be an hour in a zone that has none.
func localOffset(t *object.Thread, wall, isDST int) int {
	rule := localRule(t, wall, isDST)
	if isDST > 0 && !rule.IsDST() {
		return civil.OffsetOf(rule) + 3600
	}
	return civil.OffsetOf(rule)
}

func readTuple(t *object.Thread, function string, v object.Value) (f civil.Fields, isDST int, err error) {
	tuple, ok := object.As[*object.Tuple](v)
	if !ok {
		return f, 0, object.TypeErrorf("Tuple or struct_time argument required")
	}
	targets := [...]*int{&f.Year, &f.Month, &f.Day, &f.Hour, &f.Minute, &f.Second, &f.Weekday, &f.YearDay, &isDST}
	if len(tuple.Items) != len(targets) {
		return f, 0, object.TypeErrorf("%s(): illegal time tuple argument", function)
	}
	for i, target := range targets {
		if *target, err = civil.ToInt(t, tuple.Items[i]); err != nil {
			return f, 0, err
		}
	}
	if f.HasOffset = isDST >= 0; f.HasOffset {
		name, _ := localRule(t, f.Unix(), isDST).Zone()
		f.Zone = object.Sanitize(strings.Clone(name))
	}
	if extra := structTime.Extra(v); extra != nil {
		if zone, ok := object.As[*object.Str](extra[0]); ok {
			f.Zone = zone.String()
		}
		if extra[1].Given() {
			f.Offset, err = civil.ToInt(t, extra[1])
		}
	}
	return f, isDST, err
}

// checkRanges also makes a month or day of zero the first.
func checkRanges(f *civil.Fields) error {
	for _, c := range [...]struct {
		name   string
		n, top int
	}{
		{"month", f.Month, 12}, {"day of month", f.Day, 31}, {"hour", f.Hour, 23}, {"minute", f.Minute, 59},
		{"seconds", f.Second, 61}, {"day of week", (f.Weekday + 1) % 7, 6}, {"day of year", f.YearDay, 366},
	} {
		if c.n < 0 || c.n > c.top {
			return object.ValueErrorf("%s out of range", c.name)
		}
	}
	f.Month, f.Day, f.YearDay, f.Weekday = max(f.Month, 1), max(f.Day, 1), max(f.YearDay, 1), (f.Weekday%7+7)%7
	return nil
}

// showTuple formats a time tuple, or the current time if it is absent.
func showTuple(t *object.Thread, function, format string, tuple object.Value) (_ object.Value, err error) {
	var f civil.Fields
	if tuple.Absent() {
		f, _, err = fieldsAt(t, tuple, civil.Local(t))
	} else if f, _, err = readTuple(t, function, tuple); err == nil {
		err = checkRanges(&f)
	}
	if err != nil {
		return object.Value{}, err
	}
	return show(t, format, &f)
}

func show(t *object.Thread, format string, f *civil.Fields) (object.Value, error) {
	b := t.NewBuilder()
	civil.Strftime(t, &b, format, f, nil)
	return b.Str()
}
