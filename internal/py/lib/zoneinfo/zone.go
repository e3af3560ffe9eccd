package zoneinfo

import (
	"time"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/civil"
)

const microsPerSecond = 1_000_000

// zone is a ZoneInfo.
type zone struct {
	object.Header
	rules *time.Location
	key   object.Value
	// source is the repr of the file that the rules were read from, and size what they take.
	source string
	size   int
	cached bool
	// data is that file's content.
	data string
}

func (*zone) Type() *object.Type { return zoneType }

func (z *zone) Walk(w *object.Walker) {
	w.Add(72 + len(z.source) + z.size)
	w.Value(z.key)
}

// Rules implements civil.Rules.
func (z *zone) Rules() *time.Location { return z.rules }

// Offset implements datetime.Zone.
func (z *zone) Offset(wall int, fold bool) int {
	return civil.OffsetOf(civil.RuleFor(z.rules, wall, fold)) * microsPerSecond
}

// OffsetAtUTC implements datetime.Zone.
func (z *zone) OffsetAtUTC(instant int) (offset int, fold bool) {
	seconds, fold := civil.OffsetAt(z.rules, instant)
	return seconds * microsPerSecond, fold
}

// fixedRule returns an instant under the zone's rule, and whether it has only that one.
func (z *zone) fixedRule() (time.Time, bool) {
	t := civil.At(z.rules, 0)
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
		if amount := civil.OffsetOf(t) - civil.OffsetOf(neighbour); !neighbour.IsDST() && amount != 0 && max(amount, -amount) <= greatest {
			return amount
		}
	}
	return usual
}
