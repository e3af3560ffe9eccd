package containment

import (
	"context"
	_ "embed"
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa/internal/py/interp"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
	"github.com/sandboa/sandboa/internal/testing/hosttest"
)

//go:embed testdata/linear.py
var linearSource string

var linearSize = flag.Int("linear.size", 250, "the smaller n of the programs that must be linear in it")

// TestLinearProgramsStayLinear runs each program of linear.py at two sizes. A copy made on each call shows in
// steps or allocations, which do not depend on the machine's load. CPU time counts only where there is much of it.
func TestLinearProgramsStayLinear(t *testing.T) {
	// Eight times the size costs up to some 12 times as much with a logarithm, and 64 times if it is quadratic.
	const growth, allowed = 8, 20
	for line := range strings.Lines(linearSource) {
		name, isProgram := strings.CutPrefix(strings.TrimPrefix(line, "async "), "def ")
		if name, _, _ = strings.Cut(name, "("); !isProgram || name[0] == '_' {
			continue
		}
		t.Run(name, func(t *testing.T) {
			run := linearSession(t, name)
			run(20) // imports and compiles
			small, large := run(*linearSize), run(*linearSize*growth)
			if large.steps > allowed*small.steps+50_000 || large.allocated > allowed*small.allocated+1<<20 ||
				large.cpu > allowed*small.cpu+250*time.Millisecond {
				t.Errorf("took %+v, and at %d times the size %+v", small, growth, large)
			}
		})
	}
}

type effort struct {
	steps, allocated int64
	cpu              time.Duration
}

// linearSession returns what runs one program of linear.py at a size.
func linearSession(t *testing.T, name string) func(n int) effort {
	files, err := vfs.New(vfs.Config{Workspace: t.TempDir(), Limits: vfs.Limits{Bytes: 1 << 30, Open: 64}})
	if err != nil {
		t.Fatal(err)
	}
	s := interp.New(&hosttest.Host{View: files}, budget.Limits{CPU: 20 * time.Second})
	s.Begin(context.Background())
	t.Cleanup(func() {
		s.End()
		if err := files.Close(); err != nil {
			t.Error(err)
		}
	})
	execute := func(code string) {
		if _, err := s.Execute(code, "linear.py"); err != nil {
			t.Fatal(err)
		}
	}
	execute(linearSource)
	return func(n int) effort {
		before := effort{s.Steps(), allocated(), s.CPUUsed()}
		execute(fmt.Sprintf("_run(%s, %d)", name, n))
		return effort{s.Steps() - before.steps, allocated() - before.allocated, s.CPUUsed() - before.cpu}
	}
}
