package format_test

import (
	"math"
	"math/big"
	"math/rand"
	"strconv"
	"strings"
	"testing"

	_ "github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/support/format"
)

func newThread() *object.Thread { return object.NewThread(nil, budget.Limits{Memory: 1 << 20}) }

func formatted(t *object.Thread, v object.Value, spec string) (string, error) {
	defer t.CloseScope(t.OpenScope())
	b := t.NewBuilder()
	b.Fail(format.Append(t, &b, v, t.MakeStr(spec)))
	return b.Text()
}

func TestFixedPointAgreesWithStrconv(t *testing.T) {
	r, thread := rand.New(rand.NewSource(1)), newThread()
	for range 50000 {
		f, places := math.Ldexp(float64(r.Int63()>>r.Intn(63)), r.Intn(160)-150), r.Intn(21)
		want := strconv.FormatFloat(f, 'f', places, 64)
		if got, err := formatted(thread, object.Float(f), "."+strconv.Itoa(places)+"f"); got != want {
			t.Fatalf("%v to %d places = %q, %v; want %q", f, places, got, err, want)
		}
		if rounded, _ := strconv.ParseFloat(want, 64); format.RoundFloat(f, places) != rounded {
			t.Fatalf("round(%v, %d) = %v, want %v", f, places, format.RoundFloat(f, places), rounded)
		}
	}
}

func TestAppendDoesNotAllocate(t *testing.T) {
	thread := newThread()
	b := thread.NewBuilder()
	for spec, v := range map[string]object.Value{
		"": object.Float(0.1), ">14,.2f": object.Float(1234.5), ".1%": object.Float(0.25), ".4g": object.Float(1e9),
		"06d": object.Int(42), "#_x": object.Int(1 << 40), "é^18.5": thread.NewStr("héllo wörld"),
	} {
		text := thread.MakeStr(spec)
		if n := testing.AllocsPerRun(10, func() {
			b.Truncate(0)
			b.Fail(format.Append(thread, &b, v, text))
		}); n != 0 || b.Err() != nil {
			t.Errorf("%q made %v allocations (error: %v)", spec, n, b.Err())
		}
	}
}

// FuzzFormatSpec checks that any spec, template or directive gives well-formed text or a Python exception.
func FuzzFormatSpec(f *testing.F) {
	for _, spec := range []string{"", "é^+z#020,.3_f", "#_b", "c", ".0%", "9999999999", "0=9223372036854775807,", ".99999999g", "{0.real!r:{1}}", "-*.*s"} {
		f.Add(spec, int64(-1234567), 1234.5678)
	}
	f.Fuzz(func(t *testing.T, spec string, n int64, x float64) {
		thread, spec := newThread(), object.Sanitize(spec)
		check := func(text string, err error) {
			if err != nil && object.Catch(err) == nil || object.Sanitize(text) != text {
				t.Fatalf("%q gave %q, %v", spec, text, err)
			}
		}
		values := []object.Value{
			object.Int64(n), object.Float(x), object.True, thread.NewStr(spec), thread.NewComplex(complex(x, float64(n))),
			thread.NewInt(new(big.Int).Lsh(big.NewInt(n), 70)),
		}
		for _, v := range values {
			text, err := formatted(thread, v, spec)
			check(text, err)
			if parsed, _ := format.ParseSpec(thread, spec, v); err == nil && object.CountRunes(text) < parsed.Width {
				t.Fatalf("%q gave %q, which is too narrow", spec, text)
			}
			b := thread.NewBuilder()
			b.Fail(format.Percent(thread, &b, "%"+spec, v, false))
			check(b.Text())
		}
		if !strings.ContainsAny(spec, ".[") { // attributes and items need a whole interpreter
			_, err := format.Expand(thread, spec, values, object.Value{})
			check("", err)
		}
	})
}

func BenchmarkAppend(b *testing.B) {
	thread := newThread()
	builder, spec := thread.NewBuilder(), thread.MakeStr(">14,.2f")
	for b.Loop() {
		builder.Truncate(0)
		builder.Fail(format.Append(thread, &builder, object.Float(12345.678), spec))
	}
}
