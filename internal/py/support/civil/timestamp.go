package civil

import (
	"math"

	"github.com/sandboa/sandboa/internal/py/object"
)

// ToInt converts an argument that C would take as an int.
func ToInt(t *object.Thread, v object.Value) (int, error) {
	if n := v.SmallInt(); v.IsSmallInt() && n == int64(int32(n)) {
		return int(n), nil
	}
	n, err := t.Index(v)
	switch {
	case err != nil:
		return 0, err
	case !n.IsSmallInt():
		return 0, object.OverflowErrorf("Python int too large to convert to C long")
	case n.SmallInt() > math.MaxInt32:
		return 0, object.OverflowErrorf("signed integer is greater than maximum")
	case n.SmallInt() < math.MinInt32:
		return 0, object.OverflowErrorf("signed integer is less than minimum")
	}
	return int(n.SmallInt()), nil
}

// Timestamp splits a number of seconds since 1970 into whole seconds, rounded
// toward zero, and the rest.
func Timestamp(t *object.Thread, v object.Value) (seconds int, fraction float64, err error) {
	var fits bool
	if f, ok := v.AsFloat(); ok {
		if math.IsNaN(f) {
			return 0, 0, object.ValueErrorf("Invalid value NaN (not a number)")
		}
		f, fraction = math.Modf(f)
		if fits = math.Abs(f) < 1<<63; fits {
			seconds = int(f)
		}
	} else {
		if v, err = t.Index(v); err != nil {
			return 0, 0, err
		}
		seconds, fits = int(v.SmallInt()), v.IsSmallInt()
	}
	// Beyond this, C's year overflows.
	const maxSeconds, errnoOverflow = 67768036191676799, 75
	switch {
	case !fits:
		err = object.OverflowErrorf("timestamp out of range for platform time_t")
	case seconds > maxSeconds || seconds < -maxSeconds:
		err = t.Raise(object.Ref(object.OSError), object.Int(errnoOverflow), t.NewASCII("Value too large for defined data type"))
	}
	return seconds, fraction, err
}
