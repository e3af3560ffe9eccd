// Package civil is the proleptic Gregorian calendar and its text formats, beneath Python's time and datetime.
package civil

import (
	"time"

	"github.com/sandboa/sandboa/internal/py/object"
)

const (
	// SecondsPerDay ignores leap seconds, as Python does.
	SecondsPerDay = 24 * 60 * 60
	// UnixOrdinal is the ordinal of 1970-01-01, where 0001-01-01 is 1.
	UnixOrdinal = 719163
	// MaxYear is the last year of a Python date.
	MaxYear = 9999

	daysPerEra = 146097
	// marchOrdinal is the ordinal of 0000-03-01. Counting from March puts the leap day last.
	marchOrdinal = -305
)

// Fields is a moment, broken down for showing.
type Fields struct {
	Year, Month, Day, Hour, Minute, Second int
	// Weekday is 0 for Monday, and YearDay is 1 for the first of January.
	Weekday, YearDay int
	Zone             string
	// Offset is in seconds east of UTC.
	Offset    int
	HasOffset bool
}

// FloorDiv divides by a positive number, rounding down.
func FloorDiv(a, b int) (quotient, remainder int) {
	quotient, remainder = a/b, a%b
	if remainder < 0 {
		return quotient - 1, remainder + b
	}
	return quotient, remainder
}

// DaysIn returns the length of a month.
func DaysIn(year, month int) int {
	switch {
	case month != 2:
		return 30 + (month+month/8)%2
	case year%4 == 0 && (year%100 != 0 || year%400 == 0):
		return 29
	}
	return 28
}

// Ordinal numbers a day. The month is 1 to 12; the day may be outside it.
func Ordinal(year, month, day int) int {
	if month -= 3; month < 0 {
		year, month = year-1, month+12
	}
	era, year := FloorDiv(year, 400)
	return marchOrdinal + era*daysPerEra + year*365 + year/4 - year/100 + (153*month+2)/5 + day - 1
}

// FromOrdinal is the inverse of Ordinal.
func FromOrdinal(ordinal int) (year, month, day int) {
	era, days := FloorDiv(ordinal-marchOrdinal, daysPerEra)
	century := min(days/36524, 3)
	days -= century * 36524
	year = (4*days + 3) / 1461
	days -= 1461 * year / 4
	month = (5*days + 2) / 153
	year, day = year+100*century+400*era, days-(153*month+2)/5+1
	if month += 3; month > 12 {
		return year + 1, month - 12, day
	}
	return year, month, day
}

// Weekday returns 0 for a Monday and 6 for a Sunday.
func Weekday(ordinal int) int {
	_, weekday := FloorDiv(ordinal-1, 7)
	return weekday
}

// ISOWeek returns the ISO year and week of a day.
func ISOWeek(year, yearDay, weekday int) (isoYear, week int) {
	thursday := Ordinal(year, 1, yearDay) - weekday + 3
	isoYear, _, _ = FromOrdinal(thursday)
	return isoYear, (thursday-Ordinal(isoYear, 1, 1))/7 + 1
}

// FromISOWeek returns the ordinal of an ISO week date, whose weekday is 1 to 7.
func FromISOWeek(year, week, weekday int) (int, error) {
	if err := CheckDate(year, 1, 1); err != nil {
		return 0, err
	}
	fourth := Ordinal(year, 1, 4)
	monday := fourth - Weekday(fourth) + 7*(week-1)
	switch {
	case week < 1 || monday+3 > Ordinal(year, 12, 31):
		return 0, object.ValueErrorf("Invalid week: %d", week)
	case weekday < 1 || weekday > 7:
		return 0, object.ValueErrorf("Invalid weekday: %d (range is [1, 7])", weekday)
	}
	return monday + weekday - 1, nil
}

// CheckDate raises ValueError unless Python has such a date.
func CheckDate(year, month, day int) error {
	switch {
	case year < 1 || year > MaxYear:
		return object.ValueErrorf("year must be in 1..9999, not %d", year)
	case month < 1 || month > 12:
		return object.ValueErrorf("month must be in 1..12, not %d", month)
	case day < 1 || day > DaysIn(year, month):
		return object.ValueErrorf("day %d must be in range 1..%d for month %d in year %d", day, DaysIn(year, month), month, year)
	}
	return nil
}

// FromUnix breaks down seconds since 1970.
func FromUnix(seconds int) (f Fields) {
	days, seconds := FloorDiv(seconds, SecondsPerDay)
	f.SetDay(days + UnixOrdinal)
	f.Hour, f.Minute, f.Second = seconds/3600, seconds/60%60, seconds%60
	return f
}

// SetDay sets all that an ordinal decides.
func (f *Fields) SetDay(ordinal int) {
	f.Year, f.Month, f.Day = FromOrdinal(ordinal)
	f.Weekday, f.YearDay = Weekday(ordinal), ordinal-Ordinal(f.Year, 1, 0)
}

// Unix returns the seconds since 1970, ignoring the offset. Any field may be outside its range.
func (f *Fields) Unix() int {
	years, month := FloorDiv(f.Month-1, 12)
	return (Ordinal(f.Year+years, month+1, f.Day)-UnixOrdinal)*SecondsPerDay + f.Hour*3600 + f.Minute*60 + f.Second
}

func dayName(weekday int) string { return time.Weekday((weekday + 1) % 7).String() }
func monthName(month int) string { return time.Month(month).String() }
