package datetime

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/civil"
)

func fromStrptime(t *object.Thread, m *moment, a []object.Value) error {
	p, err := civil.Strptime(t, a[0], a[1])
	if err == nil && p.HasOffset && m.kind != hasDate {
		var name *object.Str
		if p.Zone != "" {
			name = t.MakeStr(p.Zone)
		}
		m.zone, err = fixedZone(t, p.Offset*microsPerSecond+p.OffsetMicroseconds, name)
	}
	if err != nil {
		return err
	}
	return m.setFields(fields{p.Year, p.Month, p.Day, p.Hour, p.Minute, p.Second, p.Microsecond})
}

// isoReader consumes ISO 8601 text. Once something does not fit, failed stays set.
type isoReader struct {
	rest   string
	failed bool
}

func (r *isoReader) skip(c byte) bool {
	found := r.rest != "" && r.rest[0] == c
	if found {
		r.rest = r.rest[1:]
	}
	return found
}

func (r *isoReader) require(ok bool) { r.failed = r.failed || !ok }

func (r *isoReader) number(digits int) int {
	if r.require(len(r.rest) >= digits); r.failed {
		return 0
	}
	n := civil.Digits(r.rest[:digits])
	r.rest = r.rest[digits:]
	r.require(n >= 0)
	return n
}

// digitRun counts the digits that text starts with.
func digitRun(text string) (n int) {
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return n
}

// date reads YYYY-MM-DD or YYYY-Www[-D], with all of the hyphens or none.
func (r *isoReader) date(f *fields) {
	f[year] = r.number(4)
	extended := r.skip('-')
	if !r.skip('W') {
		f[month] = r.number(2)
		r.require(!extended || r.skip('-'))
		f[day] = r.number(2)
		return
	}
	week, weekday := r.number(2), 1
	// Any character can come between a date and a time, so what follows decides whether this is a weekday.
	if run := digitRun(r.rest); !extended && (run == 1 || run > 0 && run%2 == 0) ||
		extended && strings.HasPrefix(r.rest, "-") && (len(r.rest) < 3 || digitRun(r.rest[2:]) == 0) && r.skip('-') {
		weekday = r.number(1)
	}
	ordinal, err := civil.FromISOWeek(f[year], week, weekday)
	r.require(err == nil)
	f[year], f[month], f[day] = civil.FromOrdinal(ordinal)
}

// clock reads HH[:MM[:SS[.fff]]], with all of the colons or none.
func (r *isoReader) clock(f *fields) {
	f[hour] = r.number(2)
	extended := strings.HasPrefix(r.rest, ":")
	for i := minute; i <= second; i++ {
		if len(r.rest) <= 1 {
			return
		}
		r.require(!extended || r.skip(':'))
		f[i] = r.number(2)
	}
	if len(r.rest) > 1 && (r.skip('.') || r.skip(',') || !extended) {
		run := digitRun(r.rest)
		r.require(run >= min(len(r.rest), 6))
		f[microsecond], r.rest = civil.Microseconds(r.rest[:min(run, 6)]), r.rest[run:]
	}
}

// timeAndOffset reads the whole rest.
func (r *isoReader) timeAndOffset(f *fields) (offset int, aware bool) {
	zone := ""
	if i := strings.IndexAny(r.rest, "Z+-"); i >= 0 {
		r.rest, zone = r.rest[:i], r.rest[i:]
	}
	r.clock(f)
	// CPython overlooks one character before an offset, so that "10:00:00 +0100" can be read.
	r.require(r.rest == "" || zone != "" && len(r.rest) == 1 && r.rest != "." && r.rest != ",")
	if r.rest = ""; zone == "" || zone == "Z" {
		return 0, zone != ""
	}
	var o fields
	r.require(zone[0] != 'Z')
	r.rest = zone[1:]
	r.clock(&o)
	offset = (o[hour]*3600+o[minute]*60+o[second])*microsPerSecond + o[microsecond]
	if zone[0] == '-' {
		offset = -offset
	}
	return offset, true
}

func fromISOFormat(t *object.Thread, m *moment, a []object.Value) (err error) {
	text, ok := object.As[*object.Str](a[0])
	if !ok {
		return object.TypeErrorf("fromisoformat: argument must be str")
	}
	t.Owe(len(text.String()) >> 3)
	r := isoReader{rest: text.String()}
	var f fields
	if m.kind == hasTime {
		r.skip('T')
	} else {
		r.date(&f)
	}
	offset, aware := 0, false
	if m.kind == hasBoth && r.rest != "" && !r.failed {
		_, separator := object.DecodeRune(r.rest)
		r.rest = r.rest[separator:]
		offset, aware = r.timeAndOffset(&f)
	} else if m.kind == hasTime {
		offset, aware = r.timeAndOffset(&f)
	}
	if r.failed || r.rest != "" {
		return object.ValueErrorf("Invalid isoformat string: %s", t.Describe(a[0]))
	}
	if aware {
		if m.zone, err = fixedZone(t, offset, nil); err != nil {
			return err
		}
	}
	if f[hour] == 24 {
		return m.setEndOfDay(f)
	}
	return m.setFields(f)
}

// setEndOfDay takes 24:00 to be the next day's midnight.
func (m *moment) setEndOfDay(f fields) error {
	f[hour] = 0
	if m.kind == hasBoth && civil.CheckDate(f[year], f[month], f[day]) != nil {
		return m.setFields(f)
	}
	if f[minute]+f[second]+f[microsecond] != 0 {
		return object.ValueErrorf("minute, second, and microsecond must be 0 when hour is 24")
	}
	f[year], f[month], f[day] = civil.FromOrdinal(civil.Ordinal(f[year], f[month], f[day]) + 1)
	return m.setFields(f)
}
