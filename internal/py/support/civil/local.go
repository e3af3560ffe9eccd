package civil

import (
	"time"

	"github.com/sandboa/sandboa/internal/py/object"
)

// Rules is an object that has a time zone's rules.
type Rules interface {
	object.Object
	Rules() *time.Location
}

// LocalModule is imported by time.tzset. Its attribute zone has the Rules of local time.
const LocalModule = "_local_time"

// Local returns the rules of local time, which is UTC until the script calls time.tzset.
func Local(t *object.Thread) *time.Location {
	if module, ok := t.Modules.GetName(LocalModule).Object().(*object.Module); ok {
		if zone, ok := module.Dict().GetName("zone").Object().(Rules); ok {
			return zone.Rules()
		}
	}
	return time.UTC
}

// At returns an instant, in seconds since 1970, under a zone's rules.
func At(rules *time.Location, instant int) time.Time { return time.Unix(int64(instant), 0).In(rules) }

// OffsetOf returns the seconds east of UTC.
func OffsetOf(t time.Time) int {
	_, seconds := t.Zone()
	return seconds
}

// RuleFor returns an instant under the rule that governs a wall time. Where the
// clock shows that time twice or never, fold chooses the later rule.
func RuleFor(rules *time.Location, wall int, fold bool) time.Time {
	// reach is more than any offset, so the rules around a wall time are those this far before and after it.
	const reach = 26 * 60 * 60
	earlier, later := At(rules, wall-reach), At(rules, wall+reach)
	before, after := OffsetOf(earlier), OffsetOf(later)
	if before == after {
		return At(rules, wall-before)
	}
	fitsBefore, fitsAfter := OffsetOf(At(rules, wall-before)) == before, OffsetOf(At(rules, wall-after)) == after
	if fitsAfter && !fitsBefore || fitsAfter == fitsBefore && fold {
		return later
	}
	return earlier
}

// OffsetFor returns the offset under the rule that RuleFor chooses.
func OffsetFor(rules *time.Location, wall int, fold bool) int {
	if rules == time.UTC {
		return 0
	}
	return OffsetOf(RuleFor(rules, wall, fold))
}

// OffsetAt returns the offset at an instant, and whether the clock then shows a time for the second time.
func OffsetAt(rules *time.Location, instant int) (seconds int, fold bool) {
	if rules == time.UTC {
		return 0, false
	}
	seconds = OffsetOf(At(rules, instant))
	return seconds, OffsetOf(RuleFor(rules, instant+seconds, false)) != seconds
}
