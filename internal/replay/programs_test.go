package replay_test

import (
	"context"
	"flag"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa/internal/py/interp"
	"github.com/sandboa/sandboa/internal/py/lib/asyncio"
	"github.com/sandboa/sandboa/internal/py/lib/sys"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
	"github.com/sandboa/sandboa/internal/testing/hosttest"
	"github.com/sandboa/sandboa/python"
)

const testdata = "../../testdata"

var (
	share = flag.Float64("programs.share", 0.15, "how many of the programs in testdata to replay, from 0 to 1")
	seed  = flag.Uint64("programs.seed", 1, "chooses those programs, and where their journals are cut")
)

// eachProgram runs a parallel subtest for a seeded share of the programs that the patterns match.
func eachProgram(t *testing.T, patterns string, test func(t *testing.T, path, code string, chance *rand.Rand)) {
	choice := rand.New(rand.NewPCG(*seed, 0))
	for pattern := range strings.FieldsSeq(patterns) {
		paths, _ := filepath.Glob(filepath.Join(testdata, pattern))
		if len(paths) == 0 {
			t.Errorf("no programs match %s", pattern)
		}
		for _, path := range paths {
			chance := rand.New(rand.NewPCG(choice.Uint64(), 0))
			if chance.Float64() < *share {
				t.Run(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path), func(t *testing.T) {
					t.Parallel()
					test(t, path, read(t, path), chance)
				})
			}
		}
	}
}

// slowPrograms are left to the long checks.
func slowPrograms() string {
	if *share < 1 {
		return ""
	}
	return " speed/*.py differential/*.py"
}

func TestProgramsReplay(t *testing.T) {
	eachProgram(t, "python/*/*.py conformance/*.py"+slowPrograms(), func(t *testing.T, path, code string, chance *rand.Rand) {
		request := python.Request{Code: code, Filename: filepath.Base(path), DiscardValue: true}
		run := func(j *journal) (python.Result, string) {
			workspace := t.TempDir()
			request.Journal = j
			result, err := open(t, python.Options{Workspace: workspace}).Run(t.Context(), request)
			if err != nil || result.Error != nil {
				t.Fatalf("with %d records: %v, %+v", len(j.Records), err, result.Error)
			}
			return result, workspace
		}
		whole := &journal{Owns: true}
		first, _ := run(whole)
		printsAtExit := strings.Contains(code, "atexit.register") // a session with a journal never exits
		if want, err := os.ReadFile(strings.TrimSuffix(path, ".py") + ".out"); err == nil && first.Stdout != string(want) && !printsAtExit {
			t.Errorf("with a journal, it does not print what CPython does: %s", firstDifference(first.Stdout, string(want)))
		}
		again, workspace := run(whole.Again())
		sameResult(t, again, first)
		if entries, _ := os.ReadDir(workspace); len(entries) > 0 {
			t.Errorf("the replay made %v", entries)
		}
		if len(whole.Records) > 1 {
			resumed, _ := run(&journal{Records: whole.Again().Records[:1+chance.IntN(len(whole.Records)-1)], Owns: true, Redo: true})
			sameResult(t, resumed, first)
		}
	})
}

// warmUp moves the interpreter's counters, and fills its caches.
const warmUp = `
def warm_up():
    import asyncio, re, threading
    class Finalized:
        def __del__(self): pass
    async def tasks(): await asyncio.gather(*[asyncio.sleep(n / 1e6) for n in range(77)])
    asyncio.run(tasks())
    threads = [threading.Thread(target=lambda: [Finalized() for _ in range(333)]) for _ in range(3)]
    for thread in threads: thread.start()
    for thread in threads: thread.join()
    for n in range(1500): re.sub('a', str(n), 'a' + ' ' * 9000)
warm_up()
del warm_up
`

// TestProgramsReplayAfterACheckpoint records each program in a session that has done other work and imported its modules, and replays it in one that was loaded.
func TestProgramsReplayAfterACheckpoint(t *testing.T) {
	imports := regexp.MustCompile(`(?m)^(import [\w., ]+|from [a-z][\w.]* import [\w, ]+)$`)
	eachProgram(t, "python/*/*.py conformance/*.py", func(t *testing.T, _, code string, _ *rand.Rand) {
		s, whole := open(t, python.Options{Workspace: t.TempDir()}), &journal{Owns: true}
		run(t, s, warmUp+strings.Join(imports.FindAllString(code, -1), "\n"), new(journal))
		later := loaded(t, s, python.Options{Workspace: t.TempDir()})
		if later == nil {
			t.Skip("the checkpoint is not complete")
		}
		first := run(t, s, code, whole)
		if result, err := try(later, code, whole.Again()); err != nil {
			t.Error(err)
		} else {
			sameResult(t, result, first)
		}
	})
}

// TestLimitsReplay has programs that run out of time, memory, depth or disk. A replay has to meet the limit at the same point.
func TestLimitsReplay(t *testing.T) {
	eachProgram(t, "limits/*.py", func(t *testing.T, _, code string, _ *rand.Rand) {
		run := func(j *journal) python.Result {
			limits := python.Limits{MaxMemory: 16e6, MaxDisk: 16e6, MaxDuration: 100 * time.Millisecond}
			s := open(t, python.Options{Workspace: t.TempDir(), Limits: limits})
			result, err := s.Run(t.Context(), python.Request{Code: code, Journal: j, Stdout: io.Discard})
			if err != nil {
				t.Fatal(err)
			}
			return result
		}
		whole := &journal{Owns: true}
		first := run(whole)
		sameResult(t, run(whole.Again()), first)
	})
}

// bystander is a witness that changes nothing.
type bystander struct{}

func (bystander) Check(cause error) error                         { return cause }
func (bystander) Measured(_ int64, own budget.Grant) budget.Grant { return own }
func (bystander) Weighed(own int64) int64                         { return own }
func (bystander) CPUTime(time.Duration) time.Duration             { return 0 }

// steadyDisk gives a second run the first one's answers, and so the same times of files.
type steadyDisk struct {
	answers []vfs.Answer
	next    int
}

func (d *steadyDisk) Look(_ vfs.Request, perform func() vfs.Answer) vfs.Answer {
	if d.next == len(d.answers) {
		answer := perform()
		answer.Data = slices.Clone(answer.Data)
		d.answers = append(d.answers, answer)
	}
	d.next++
	return d.answers[d.next-1]
}

func (d *steadyDisk) Change(request vfs.Request, change vfs.Change) vfs.Answer {
	return d.Look(request, change.Perform)
}

// TestProgramsSpendAlike checks what a replay relies on to find the place of a timeout
// or a MemoryError: no other session, and nothing that the process has cached, changes the counts.
func TestProgramsSpendAlike(t *testing.T) {
	eachProgram(t, "python/*/*.py conformance/*.py"+slowPrograms(), func(t *testing.T, path, code string, _ *rand.Rand) {
		disk := new(steadyDisk)
		spend := func() (steps, bytes int64) {
			files, err := vfs.New(vfs.Config{Workspace: t.TempDir()})
			if err != nil {
				t.Fatal(err)
			}
			defer files.Close()
			disk.next = 0
			files.SetJournal(disk)
			s := interp.New(&hosttest.Host{View: files}, budget.Limits{Memory: 256 << 20})
			sys.SettingsOf(s.Thread).Path = []string{vfs.Workspace}
			s.Begin(context.Background())
			s.SetWitness(bystander{})
			defer s.DismissWitness()
			defer s.End()
			_, _ = s.Execute(code, filepath.Base(path)) // an exception has its cost too
			_, _ = asyncio.Finish(s.Thread)
			return s.Steps(), s.Charged()
		}
		steps, bytes := spend()
		if stepsAgain, bytesAgain := spend(); steps != stepsAgain || bytes != bytesAgain {
			t.Errorf("it took %d steps and %d bytes, and then %d and %d", steps, bytes, stepsAgain, bytesAgain)
		}
	})
}
