package zoneinfo

import (
	"time"

	"github.com/sandboa/sandboa/internal/py/object"
)

const (
	microsPerSecond = 1_000_000
	// reach is more than any offset, so the rules around a wall time are those this far before and after it.
	reach = 26 * 60 * 60
)

// zone is a ZoneInfo.
type zone struct {
	object.Header
	rules *time.Location
	key   object.Value
	// source is the repr of the file that the rules were read from, and size what they take.
	source string
	size   int
	cached bool
}

func (*zone) Type() *object.Type { return zoneType }

func (z *zone) Walk(w *object.Walker) {
	w.Add(72 + len(z.source) + z.size)
	w.Value(z.key)
}

func (z *zone) at(instant int) time.Time { return time.Unix(int64(instant), 0).In(z.rules) }

func offsetOf(t time.Time) int {
	_, seconds := t.Zone()
	return seconds
}

// ruleFor returns an instant under the rule that governs a wall time. Where the
// clock shows that time twice or never, fold chooses the later rule.
func (z *zone) ruleFor(wall int, fold bool) time.Time {
	earlier, later := z.at(wall-reach), z.at(wall+reach)
	before, after := offsetOf(earlier), offsetOf(later)
	if before == after {
		return z.at(wall - before)
	}
	fitsBefore, fitsAfter := offsetOf(z.at(wall-before)) == before, offsetOf(z.at(wall-after)) == after
	if fitsAfter && !fitsBefore || fitsAfter == fitsBefore && fold {
		return later
	}
	return earlier
}

// Offset implements datetime.Zone.
func (z *zone) Offset(wall int, fold bool) int {
	return offsetOf(z.ruleFor(wall, fold)) * microsPerSecond
}

// OffsetAtUTC implements datetime.Zone.
func (z *zone) OffsetAtUTC(instant int) (offset int, fold bool) {
	seconds := offsetOf(z.at(instant))
	return seconds * microsPerSecond, offsetOf(z.ruleFor(instant+seconds, false)) != seconds
}

// fixedRule returns an instant under the zone's rule, and whether it has only that one.
func (z *zone) fixedRule() (time.Time, bool) {
	t := z.at(0)
	start, end := t.ZoneBounds()
	return t, start.IsZero() && end.IsZero()
}

// saving returns the seconds of daylight saving. The data has only a flag, so it is measured from a neighbouring standard rule.
func saving(t time.Time) int {
	if !t.IsDST() {
		return 0
	}
	const usual, greatest = 3600, 2 * 3600
	start, end := t.ZoneBounds()
	for _, neighbour := range [...]time.Time{start.Add(-time.Second), end} {
		if amount := offsetOf(t) - offsetOf(neighbour); !neighbour.IsDST() && amount != 0 && max(amount, -amount) <= greatest {
			return amount
		}
	}
	return usual
}
