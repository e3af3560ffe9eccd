package civil

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

const unset = -1

// reading collects what the directives of one strptime said.
type reading struct {
	Parsed
	isoYear, isoWeek int
	// week counts from the year's first weekStart, which is a weekday.
	week, weekStart     int
	twelveHour, evening bool
}

func interpret(steps []step) (Parsed, error) {
	r := reading{isoYear: unset, isoWeek: unset, week: unset}
	r.Fields = Fields{Year: unset, Month: 1, Day: 1, Weekday: unset, YearDay: unset}
	for _, s := range steps {
		if s.letter == 'z' {
			var consistent bool
			if r.Offset, r.OffsetMicroseconds, consistent, r.HasOffset = parseOffset(s.matched); !consistent {
				return r.Parsed, object.ValueErrorf("Inconsistent use of : in %s", s.matched)
			}
		} else if s.letter != 0 {
			r.takeTime(s, valueOf(s.letter, s.matched))
		}
	}
	if r.twelveHour && r.evening {
		r.Hour += 12
	}
	err := r.checkISO()
	if err == nil {
		err = r.settleDay()
	}
	return r.Parsed, err
}

func (r *reading) takeTime(s step, n int) {
	switch s.letter {
	case 'H':
		r.Hour, r.twelveHour = n, false
	case 'I':
		r.Hour, r.twelveHour = n%12, true
	case 'p':
		r.evening = n == 1
	case 'M':
		r.Minute = n
	case 'S':
		r.Second = n
	case 'f':
		r.Microsecond = Microseconds(s.matched)
	case 'Z':
		r.Zone = strings.Clone(s.matched)
	default:
		r.takeDate(s.letter, n)
	}
}

func (r *reading) takeDate(letter byte, n int) {
	switch letter {
	case 'Y':
		r.Year = n
	case 'y':
		r.Year = 1969 + (n+31)%100
	case 'm', 'b', 'B':
		r.Month = n
	case 'd':
		r.Day = n
	case 'j':
		r.YearDay = n
	case 'a', 'A':
		r.Weekday = n
	case 'u', 'w':
		r.Weekday = (n + 6) % 7
	case 'U':
		r.week, r.weekStart = n, 6
	case 'W':
		r.week, r.weekStart = n, 0
	case 'G':
		r.isoYear = n
	case 'V':
		r.isoWeek = n
	}
}

func (r *reading) checkISO() error {
	const weekday = "and a weekday directive ('%A', '%a', '%w', or '%u')."
	var problem string
	switch hasYear, hasWeek := r.isoYear != unset, r.isoWeek != unset; {
	case hasYear && r.YearDay != unset:
		problem = "Day of the year directive '%j' is not compatible with ISO year directive '%G'. Use '%Y' instead."
	case hasYear && (!hasWeek || r.Weekday == unset):
		problem = "ISO year directive '%G' must be used with the ISO week directive '%V' " + weekday
	case hasYear || !hasWeek:
		return nil
	case r.Year == unset || r.Weekday == unset:
		problem = "ISO week directive '%V' must be used with the ISO year directive '%G' " + weekday
	default:
		problem = "ISO week directive '%V' is incompatible with the year directive '%Y'. Use the ISO year '%G' instead."
	}
	return object.ValueErrorf("%s", problem)
}

// settleDay works out the date from whichever of the ways to give one was used.
func (r *reading) settleDay() (err error) {
	bareLeapDay := r.Year == unset && r.Month == 2 && r.Day == 29
	if bareLeapDay {
		r.Year = 1904
	} else if r.Year == unset {
		r.Year = 1900
	}
	weekday, yearDay, newYear := r.Weekday, r.YearDay, Ordinal(r.Year, 1, 1)
	var ordinal int
	switch {
	case yearDay != unset:
		ordinal, err = newYear+yearDay-1, CheckDate(r.Year, 1, 1)
	case weekday != unset && r.week != unset:
		into := func(weekday int) int { return (weekday + 7 - r.weekStart) % 7 }
		ordinal, err = newYear-into(Weekday(newYear))+into(weekday), CheckDate(r.Year, 1, 1)
		if r.week > 0 {
			ordinal = newYear + (7-into(Weekday(newYear)))%7 + 7*(r.week-1) + into(weekday)
		}
		if ordinal >= newYear {
			yearDay = ordinal - newYear + 1
		}
	case r.isoYear != unset:
		ordinal, err = FromISOWeek(r.isoYear, r.isoWeek, weekday+1)
	default:
		ordinal, err = Ordinal(r.Year, r.Month, r.Day), CheckDate(r.Year, r.Month, r.Day)
	}
	if r.SetDay(ordinal); err == nil {
		err = CheckDate(r.Year, r.Month, r.Day)
	}
	if weekday != unset {
		r.Weekday = weekday
	}
	if yearDay != unset {
		r.YearDay = yearDay
	}
	if bareLeapDay {
		r.Year = 1900
	}
	return err
}
