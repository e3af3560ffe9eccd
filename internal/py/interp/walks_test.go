package interp_test

import (
	"flag"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/sandboa/sandboa/internal/py/interp"
	"github.com/sandboa/sandboa/internal/py/support/budget"
)

var (
	walkSeed   = flag.Uint64("walks.seed", 1, "decides where memory is measured")
	walkGrowth = flag.Int64("walks.growth", 10, "bytes by which the distance between measurements grows; less gives more of them")
	walkedSets = flag.String("walks.programs", "python/language/*.py python/classes/*.py python/asyncio/*.py python/everyday/*.py conformance/*.py",
		"the programs in testdata to run")
)

// restless has memory measured far more often than a limit would, though ever less often, so that long programs end.
type restless struct {
	random *rand.Rand
	walks  int64
}

func (*restless) Check(cause error) error                  { return cause }
func (*restless) Weighed(own int64) int64                  { return own }
func (*restless) CPUTime(used time.Duration) time.Duration { return used }

func (r *restless) Measured(_ int64, own budget.Grant) budget.Grant {
	r.walks++
	own.Room = min(own.Room, r.random.Int64N(r.walks**walkGrowth))
	return own
}

// A walk clears the registers that the compiler calls dead, and drops every cache and spare object. No program may notice.
func TestProgramsDoNotNoticeMemoryWalks(t *testing.T) {
	eachProgram(t, *walkedSets, func(t *testing.T, program, want string) {
		compareLines(t, runProgram(t, program, func(s *interp.Session) {
			s.SetWitness(&restless{random: rand.New(rand.NewPCG(*walkSeed, 0))})
			s.ImposeRoom(0)
			t.Cleanup(s.DismissWitness)
		}), want)
	})
}
