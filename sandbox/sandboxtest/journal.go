package sandboxtest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sandboa/sandboa/python"
	"github.com/sandboa/sandboa/sandbox"
)

// Journal is a [sandbox.Journal] in memory, for one run. Give the next run a new one with the same Records.
type Journal struct {
	Records [][]byte
	// Owns is the answer of OwnsWorkspace, and Redo asks for every record's changes to be made again.
	Owns, Redo bool
	// Fail, if set, is called before each Append and Sync. Its error is theirs.
	Fail func() error
	// Synced is how many records there were at the last Sync, and Syncs how many of those there have been.
	Synced, Syncs int

	read int
}

// Next implements [sandbox.Journal].
func (j *Journal) Next() (record []byte, redo bool, err error) {
	if j.read == len(j.Records) {
		return nil, false, nil
	}
	j.read++
	return j.Records[j.read-1], j.Redo, nil
}

// Append implements [sandbox.Journal].
func (j *Journal) Append(record []byte) error {
	if err := j.failure(); err != nil {
		return err
	}
	j.Records = append(j.Records, record)
	j.read = len(j.Records)
	return nil
}

// Sync implements [sandbox.Journal].
func (j *Journal) Sync() error {
	if err := j.failure(); err != nil {
		return err
	}
	j.Synced = len(j.Records)
	j.Syncs++
	return nil
}

func (j *Journal) failure() error {
	if j.Fail == nil {
		return nil
	}
	return j.Fail()
}

// OwnsWorkspace implements [sandbox.Journal].
func (j *Journal) OwnsWorkspace() bool { return j.Owns }

// Again returns a journal for another run, with the records that this one has.
func (j *Journal) Again() *Journal {
	return &Journal{Records: slices.Clone(j.Records), Owns: j.Owns, Redo: j.Redo}
}

// journalChecks are for sessions whose description has Replays.
func journalChecks() []check {
	checks := []check{
		{"replay", replaysWithoutEffects}, {"suspension", suspendsAndResumes}, {"divergence", stopsAtDivergence},
		{"journal that fails", stopsWhenJournalFails}, {"timeout", replaysTimeout}, {"cancellation", replaysCancellation},
		{"redo", redoesFiles}, {"large record", keepsLargeRecords}, {"slow replay", holdsTimeoutInReplay},
		{"races", replaysRaces}, {"any order", resumesInAnyOrder}, {"changed tools", replaysWithChangedTools}, {"size", keepsJournalSmall},
		{"cut at every record", resumesFromEveryRecord}, {"crash at every write", neverDoublesFileChanges},
		{"sync that fails", changesNothingUnsynced}, {"damage", refusesDamagedJournal},
	}
	for i, c := range checks {
		checks[i].run = func(t *testing.T, config sandbox.Config) {
			if !open(t, config).Describe().Replays {
				t.Skip("this sandbox does not replay")
			}
			c.run(t, config)
		}
	}
	return checks
}

// desk is a function ask(n), which answers with n, or defers those that are on hold.
type desk struct {
	lock   sync.Mutex
	onHold []int
	calls  []string // number:n
}

func (d *desk) serve(s *session) *session {
	s.functions = []sandbox.Function{{
		Name: "ask", Params: []sandbox.Param{{Name: "n"}},
		CallNumbered: func(_ context.Context, number uint64, arguments json.RawMessage) (json.RawMessage, error) {
			var a struct{ N int }
			if err := json.Unmarshal(arguments, &a); err != nil {
				return nil, err
			}
			d.lock.Lock()
			defer d.lock.Unlock()
			d.calls = append(d.calls, fmt.Sprintf("%d:%d", number, a.N))
			if slices.Contains(d.onHold, a.N) {
				return nil, &python.CallError{Kind: python.Deferred, Message: "nobody is there"}
			}
			return json.Marshal(a.N)
		},
	}}
	return s
}

// had checks the calls since it was last asked, in any order.
func (d *desk) had(t *testing.T, want string) {
	t.Helper()
	d.lock.Lock()
	defer d.lock.Unlock()
	slices.Sort(d.calls)
	if got := strings.Join(d.calls, " "); got != want {
		t.Errorf("the calls were %q, want %q", got, want)
	}
	d.calls = nil
}

func (s *session) try(ctx context.Context, code string, journal sandbox.Journal) (sandbox.Result, error) {
	return s.Run(ctx, sandbox.Request{Code: code, Functions: s.functions, Journal: journal})
}

func (s *session) runWith(code string, journal sandbox.Journal) sandbox.Result {
	s.t.Helper()
	result, err := s.try(s.t.Context(), code, journal)
	if err != nil {
		s.t.Fatalf("%s\nfailed: %v", code, err)
	}
	return result
}

func sameResult(t *testing.T, got, want sandbox.Result) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the replay gave\n%+v\n%+v\nand the first run\n%+v\n%+v", got, got.Error, want, want.Error)
	}
}

func (s *session) hasFile(name, want string) {
	s.t.Helper()
	if got, err := os.ReadFile(filepath.Join(s.workspace, name)); err != nil || string(got) != want {
		s.t.Errorf("%s holds %q, %v; want %q", name, got, err, want)
	}
}

func replaysWithoutEffects(t *testing.T, config sandbox.Config) {
	const code = `import asyncio, os, random, time, uuid
print(await asyncio.gather(ask(1), ask(2)), time.time(), time.monotonic(), time.process_time(), os.times())
print(random.random(), uuid.uuid4(), os.urandom(50))
log = open('log', 'a')
log.write('once\n')
log.flush()
open('/tmp/t', 'w').write('temporary')
print(open('log').read(), os.stat('log'), os.listdir())
{}['k']`
	d, journal := new(desk), new(Journal)
	s := d.serve(open(t, config))
	first := s.runWith(code, journal)
	d.had(t, "1:1 2:2")
	if first.Error == nil || first.Error.Type != "KeyError" || journal.Syncs == 0 {
		t.Fatalf("got %+v after %d syncs", first.Error, journal.Syncs)
	}
	if err := os.WriteFile(filepath.Join(s.workspace, "log"), []byte("edited\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	later, again := openOn(t, config, s.workspace), journal.Again() // it has no functions
	sameResult(t, later.runWith(code, again), first)
	if len(again.Records) != len(journal.Records) {
		t.Error("the replay of a finished script added to its journal")
	}
	later.hasFile("log", "edited\n")
	later.gives("log.write('live\\n'); log.close()\nopen('/tmp/t').read()", "'temporary'")
	later.hasFile("log", "edited\nlive\n")
}

func suspendsAndResumes(t *testing.T, config sandbox.Config) {
	const code = `import asyncio, time
async def nap():
    await asyncio.sleep(0.01)
    print('napped', await ask(9))
began = time.monotonic()
try:
    got = await asyncio.gather(asyncio.wait_for(ask(1), 3600), nap(), *map(ask, (2, 3)))
finally:
    print('finally')
got, 0.01 <= time.monotonic() - began < 3600`
	config.Limits.MaxParallelCalls = 1
	d, journal := &desk{onHold: []int{1, 2}}, new(Journal)
	s := d.serve(open(t, config))
	s.gives("earlier = 1\nawait ask(1)", "ToolError: ask: nobody is there")
	d.had(t, "1:1")
	sameResult(t, s.runWith(code, journal), sandbox.Result{Stdout: "napped 9\n", Suspended: true, Deferred: []uint64{1, 2}})
	d.had(t, "1:1 2:2 3:3 4:9")
	s.gives("'earlier' in globals()", "False")

	d.onHold, journal = []int{1}, journal.Again()
	sameResult(t, s.runWith(code, journal), sandbox.Result{Stdout: "napped 9\n", Suspended: true, Deferred: []uint64{1}})
	d.had(t, "1:1 2:2")

	d.onHold, journal = nil, journal.Again()
	result := d.serve(open(t, config)).runWith(code, journal)
	if result.Suspended || result.Stdout != "napped 9\nfinally\n" || result.Value != "([1, None, 2, 3], True)" {
		t.Errorf("got %+v", result)
	}
	d.had(t, "1:1")
	sameResult(t, d.serve(open(t, config)).runWith(code, journal.Again()), result)
	d.had(t, "")
}

func stopsAtDivergence(t *testing.T, config sandbox.Config) {
	const code = "import asyncio\nawait ask(1)\nawait asyncio.gather(ask(n))\nopen('after', 'w').close()"
	d, journal := &desk{onHold: []int{2}}, new(Journal)
	s := d.serve(open(t, config))
	s.run("n = 2")
	s.runWith(code, journal)
	d.had(t, "1:1 2:2")
	s.run("n = 3")
	_, err := s.try(t.Context(), code, journal.Again())
	divergence, ok := errors.AsType[*sandbox.Divergence](err)
	if !ok {
		t.Fatalf("got %v", err)
	}
	contains(t, "the divergence", divergence.Where, "<call 2>, line 3: it went to call ask() with other arguments")
	d.had(t, "")
	s.gives("import os\nos.listdir()", "[]")
}

func stopsWhenJournalFails(t *testing.T, config sandbox.Config) {
	full := errors.New("the store is full")
	for _, effect := range []string{"await ask(1)", "open('f', 'w').close()", "print('out')"} {
		d := new(desk)
		s := d.serve(open(t, config))
		result, err := s.try(t.Context(), "x = 1\ntry: "+effect+"\nfinally: "+effect, &Journal{Fail: func() error { return full }})
		if !errors.Is(err, full) || result.Stdout != "" || !result.Reset {
			t.Errorf("%s gave %+v, %v", effect, result, err)
		}
		d.had(t, "")
		s.gives("import os\nos.listdir(), 'x' in globals()", "([], False)")
	}
}

func replaysTimeout(t *testing.T, config sandbox.Config) {
	const code = "n = 0\nwhile True: n += 1"
	patient, journal := config, new(Journal)
	config.Limits.Timeout = 100 * time.Millisecond
	s := open(t, config)
	first := s.runWith(code, journal)
	if first.Error == nil || first.Error.Error() != timeoutError(config) {
		t.Fatalf("got %+v", first)
	}
	later := open(t, patient)
	sameResult(t, later.runWith(code, journal.Again()), first)
	if n := s.run("globals().get('n')"); n.Error == nil {
		later.gives("globals().get('n')", n.Value)
	}
}

// slowJournal takes some time to find its first record.
type slowJournal struct {
	*Journal
	delay time.Duration
}

func (j *slowJournal) Next() ([]byte, bool, error) {
	time.Sleep(j.delay)
	j.delay = 0
	return j.Journal.Next()
}

func holdsTimeoutInReplay(t *testing.T, config sandbox.Config) {
	const code = "await ask(1)"
	journal := new(Journal)
	first := new(desk).serve(open(t, config)).runWith(code, journal)
	config.Limits.Timeout = shortTimeout(t, config)
	sameResult(t, open(t, config).runWith(code, &slowJournal{journal.Again(), config.Limits.Timeout}), first)
}

func replaysCancellation(t *testing.T, config sandbox.Config) {
	const code = "n = 1\nawait hang()\nn = 2"
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s, journal := open(t, config), new(Journal)
	s.define("hang", func(ctx context.Context, _ json.RawMessage) (json.RawMessage, error) {
		cancel()
		<-ctx.Done()
		return nil, ctx.Err()
	})
	first, err := s.try(ctx, code, journal)
	later := open(t, config)
	result, replayErr := later.try(t.Context(), code, journal.Again())
	if !errors.Is(err, context.Canceled) || !errors.Is(replayErr, context.Canceled) {
		t.Errorf("got %v, and in the replay %v", err, replayErr)
	}
	sameResult(t, result, first)
	later.gives("n", "1")
}

func redoesFiles(t *testing.T, config sandbox.Config) {
	const code = "import os\nos.mkdir('d')\nf = open('d/a', 'a')\nf.write('1')\nos.rename('d', 'e')\nawait ask(1)\nf.write('2')\nf.close()"
	d, journal := &desk{onHold: []int{1}}, &Journal{Owns: true, Redo: true}
	if result := d.serve(open(t, config)).runWith(code, journal); !result.Suspended || journal.Syncs > 0 {
		t.Fatalf("got %+v after %d syncs", result, journal.Syncs)
	}
	later := new(desk).serve(open(t, config))
	if result := later.runWith(code, journal.Again()); result.Error != nil {
		t.Fatal(result.Error.Traceback)
	}
	later.hasFile("e/a", "12")
}

func keepsLargeRecords(t *testing.T, config sandbox.Config) {
	const code = "len(await large())"
	s, journal := open(t, config), new(Journal)
	s.define("large", func(context.Context, json.RawMessage) (json.RawMessage, error) {
		return json.RawMessage(`"` + strings.Repeat("x", 9e6) + `"`), nil
	})
	s.runWith(code, journal)
	if result := open(t, config).runWith(code, journal.Again()); result.Value != "9000000" {
		t.Errorf("got %+v", result)
	}
}
