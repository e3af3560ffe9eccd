package interp_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa/internal/py/interp"
	"github.com/sandboa/sandboa/internal/py/lib/asyncio"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/support/traceback"
	"github.com/sandboa/sandboa/internal/testing/hosttest"
)

// FuzzExecute parses, compiles and runs any text under a small budget. The
// session must neither panic nor hang, and must end with a value, an exception or a stop.
func FuzzExecute(f *testing.F) {
	programs, _ := filepath.Glob(filepath.Join(testdata, "conformance", "*.py"))
	language, _ := filepath.Glob(filepath.Join(testdata, "python", "language", "*.py"))
	for _, program := range append(programs, language...) {
		source, err := os.ReadFile(program)
		if err != nil {
			f.Fatal(err)
		}
		// Short seeds make mutations count: a whole program would mostly be rejected by the parser.
		for piece := range strings.SplitSeq(string(source), "\n\n\n") {
			if len(piece) < 800 {
				f.Add(piece)
			}
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		s := interp.New(new(hosttest.Host), budget.Limits{CPU: 20 * time.Millisecond, Memory: 4 << 20})
		s.Begin(context.Background())
		defer s.End()
		value, err := s.Execute(source, "<fuzz>")
		if err == nil {
			_, err = s.Repr(value)
		}
		if e := object.Catch(err); e != nil {
			if report := traceback.Format(s.Thread, e, traceback.Options{}); report.Text == "" {
				t.Errorf("%s has no report", e.Type().Name)
			}
		} else if err != nil && s.Stopped() == nil {
			t.Errorf("neither an exception nor a stop: %v", err)
		}
		_, _ = asyncio.Finish(s.Thread)
		s.Release()
		s.Live()
	})
}

// FuzzFormat gives any text to the three formatting languages, with values of every type that has its own.
func FuzzFormat(f *testing.F) {
	for _, spec := range []string{"", "*^+#020,.3f", "z_.5_e", "=12n", "é>9.2s", "#x", "c", "%-#08.3d", "%(a)r%%", "%*.*g", "{0!r:>{1}}{a[0].real}", "%Y-%j"} {
		f.Add(spec, int64(-1234567), 0.1)
	}
	const program = `
import datetime, decimal
for value in (n, n * 10**30, x, complex(x, n), True, spec, decimal.Decimal(x), datetime.datetime(2020, 2, 29)):
    for render in (format, lambda v, s: s % v, lambda v, s: s % (n, 3, v), lambda v, s: s % {"a": v},
                   lambda v, s: s.format(v, n, a=[v]), lambda v, s: (s.encode() % v).decode("latin-1")):
        try:
            text = render(value, spec)
        except Exception:
            continue
        assert len(text) > 10_000 or len(text) == len(list(text)), text
`
	f.Fuzz(func(t *testing.T, spec string, n int64, x float64) {
		s := interp.New(new(hosttest.Host), budget.Limits{CPU: 50 * time.Millisecond, Memory: 4 << 20})
		s.Begin(context.Background())
		defer s.End()
		for name, value := range map[string]object.Value{"spec": s.NewStr(object.Sanitize(spec)), "n": object.Int64(n), "x": object.Float(x)} {
			if err := s.Globals.SetName(s.Thread, name, value); err != nil {
				t.Fatal(err)
			}
		}
		if _, err := s.Execute(program, "<fuzz>"); object.Catch(err) != nil {
			t.Error(err)
		}
	})
}
