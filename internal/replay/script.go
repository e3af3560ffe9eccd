// Package replay records all that a script gets from outside in a journal, and gives a later run of
// the script the same answers. That run has no effect until the journal runs out, and then goes on live.
//
// A [Script] stands between the interpreter and its host, its files, its budget and its host functions.
package replay

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/sandboa/sandboa/internal/calls"
	"github.com/sandboa/sandboa/internal/pause"
	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/py/hostcall"
	"github.com/sandboa/sandboa/internal/py/lib/json"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/lifetime"
	"github.com/sandboa/sandboa/internal/py/support/threads"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
	"github.com/sandboa/sandboa/internal/py/vm"
)

// recordBytes is the size at which a record is appended though nothing waits for it.
const recordBytes = 256 << 10

var errSuspended = errors.New("the script is suspended")

// World is the real host.
type World interface {
	object.Host
	// StartNumbered is Start for a call whose number is settled.
	StartNumbered(number uint64, function string, arguments []byte)
	// Outcomes is Wait, with the failures as the functions gave them.
	Outcomes(timeout time.Duration) []calls.Outcome
	// SetMonotonic makes the monotonic clock go on from a reading.
	SetMonotonic(time.Duration)
}

// Options say what a [Script] runs in.
type Options struct {
	Thread *object.Thread
	World  World
	// Functions are the host functions that this process offers, and Offered their declarations, in the same order.
	Functions []protocol.Function
	Offered   []hostcall.Declaration
	Limits    hostcall.Limits
	// Schema returns the place of a schema whose text is fetched when it is first needed.
	Schema func(text func() []byte) json.Place
	// Stop ends the request's context.
	Stop func(cause error)
	// CPUOffset is the session's own. It is added to the CPU time that scripts are told, which so goes on from an earlier process's.
	CPUOffset *time.Duration
}

// Script is one run of a script that has a journal. It is in one of three states: replaying
// while it has a next event, live after that, and broken once it has a failure or is suspended.
type Script struct {
	Options
	ctx      context.Context
	journal  protocol.Journal
	filename string

	// failure is why the run was given up. From then on nothing has an effect, and nothing is recorded.
	failure error
	records uint64 // read or appended

	replaying   bool
	next        event
	unread      reader // the events of next's record that follow it
	redo        bool
	holdTimeout func() // releases the hold

	pending []byte // the record that is being written
	// quietCount is the requests that got the quiet answer, and have no event yet.
	quietCount int64
	// checks counts the budget's checks since the last request.
	checks int64
	// waited is set if that request was a wait.
	waited bool
	// synced is set while all that has been recorded since the last Sync is repeatable changes that succeeded.
	synced bool

	clocks    clocks
	calls     openCalls
	functions catalog
}

// Begin starts a script, after the budget's Begin and in place of hostcall.Begin. If it
// cannot, the budget is stopped. It may change the request's Filename to the one that the journal has.
func Begin(ctx context.Context, request *protocol.Request, options Options) *Script {
	t, files := options.Thread, options.World.Files()
	s := &Script{Options: options, ctx: ctx, journal: request.Journal, filename: request.Filename}
	s.functions.init(s)
	s.unmetered(func() error { return hostcall.Begin(t, nil, options.Limits) })
	s.functions.offer()
	// What earlier scripts dropped may be gone already in another process: files, classes and cached lookups.
	if files.Collect != nil {
		files.Collect()
	}
	watchlist, live := lifetime.Watched(t), t.Live()
	t.ForgetCaches()
	threads.Rebase(t)
	t.Host = (*host)(s)
	t.SetWitness((*witness)(s))
	files.SetJournal((*fileJournal)(s))
	hostcall.SetCatalog(t, &s.functions)
	vm.OnMissingName(t, s.functions.provide)

	s.replaying, s.holdTimeout = true, pause.Hold(ctx)
	t.Excuse()
	code := digest([]byte(request.Code))
	switch {
	case !s.readEvent():
		s.stopReplaying()
		usage := files.Usage()
		s.add(event{begun, numbers{
			code, s.functions.names, s.clocks.mark(s), t.Room(), int64(t.Identities()), usage.Bytes, usage.Files, live,
		}, texts{[]byte(request.Filename)}})
	case s.next.kind != begun:
		s.fail(damaged("it does not start at the script's beginning"))
	case s.next.numbers[0] != code:
		s.diverge("its code is not the code that the journal was made with")
	default:
		n := s.next.numbers
		s.functions.wereOffered(n[1])
		s.clocks.marked(n[2])
		t.ImposeRoom(n[3])
		t.SkipIdentities(uint32(n[4]))
		files.SetUsage(vfs.Usage{Bytes: n[5], Files: n[6]})
		live = max(n[7], 0)
		s.filename = string(s.next.texts[0])
		request.Filename = s.filename
		s.advance()
	}
	watchlist.Rebase(live)
	return s
}

// End records how the script ended, after the budget's End and the last flush of its files, and returns
// the run's outcome. If the result is then Suspended or Reset, the session must be discarded before [Script.Detach].
func (s *Script) End(result protocol.Result, err error) (protocol.Result, error) {
	outcome := event{kind: ended, numbers: numbers{int64(result.ExitCode)}}
	if result.Error != nil {
		outcome.texts[0] = []byte(result.Error.Type)
	}
	switch {
	case !s.recalls() && s.live():
		outcome.numbers[1], outcome.numbers[2] = s.clocks.mark(s), int64(s.clocks.last[cpuClock])
		s.add(outcome)
		s.flush()
	case s.expect(&outcome, s.next.numbers[0] == outcome.numbers[0]):
		s.clocks.marked(s.next.numbers[1])
		s.clocks.last[cpuClock] = time.Duration(s.next.numbers[2])
		s.World.SetMonotonic(max(s.World.Monotonic(), s.clocks.last[monotonicClock]))
		s.clocks.catchUpCPU(s)
		s.stopReplaying()
	}
	if s.failure == nil {
		return result, err
	}
	printed := protocol.Result{Stdout: result.Stdout, Stderr: result.Stderr, Images: result.Images}
	if s.failure == errSuspended {
		printed.Suspended, printed.Deferred = true, s.calls.numbers()
		return printed, nil
	}
	printed.Reset = true
	return printed, s.failure
}

// Detach gives the interpreter and the files their real host back.
func (s *Script) Detach() {
	t, files := s.Thread, s.World.Files()
	s.stopReplaying()
	t.Host = s.World
	t.DismissWitness()
	files.SetJournal(nil)
	hostcall.SetCatalog(t, nil)
	vm.OnMissingName(t, nil)
	if s.failure == nil {
		s.functions.restore()
	}
}

func (s *Script) live() bool { return !s.replaying && s.failure == nil }

// fail gives the run up.
func (s *Script) fail(cause error) {
	if s.failure == nil {
		s.failure = cause
		s.stopReplaying()
		s.Thread.Halt(cause)
	}
}

func (s *Script) unmetered(work func() error) {
	var err error
	s.Thread.Unmetered(func() { err = work() })
	if err != nil {
		s.fail(err)
	}
}

// diverge gives the run up, because the script does something that its journal does not have.
func (s *Script) diverge(format string, args ...any) {
	where := s.filename
	filename, line := hostcall.Starting(s.Thread)
	if line == 0 {
		filename, line = vm.Position(s.Thread)
	}
	if line != 0 {
		where = fmt.Sprintf("%s, line %d", filename, line)
	}
	s.fail(&protocol.Divergence{Where: where + ": " + fmt.Sprintf(format, args...)})
}

// The methods for a live run.

// add records an event.
func (s *Script) add(e event) {
	// These go in the same record as the event before, without which they would mean something else.
	if joined := e.kind == stopped || e.kind == answered || e.kind == woke; !joined && len(s.pending) >= recordBytes {
		s.flush()
	}
	s.closeQuiet()
	s.write(&e)
	s.note(e.kind)
}

// note counts a request, which is recorded or replayed.
func (s *Script) note(k kind) {
	s.checks, s.waited, s.synced = 0, k == slept || k == woke, s.synced && (k == measured || k == weighed)
}

func (s *Script) write(e *event) {
	if s.pending == nil {
		s.pending = beginRecord(s.records)
	}
	s.pending = e.appendTo(s.pending)
}

// addQuiet records a request that got the answer which needs no event of its own.
func (s *Script) addQuiet() {
	s.quietCount++
	s.note(quiet)
}

func (s *Script) closeQuiet() {
	if s.quietCount > 0 {
		s.write(&event{kind: quiet, numbers: numbers{s.quietCount}})
		s.quietCount = 0
	}
}

// flush appends all that has been recorded, and reports whether the script is still live.
func (s *Script) flush() bool {
	s.closeQuiet()
	if s.pending == nil || s.failure != nil {
		return s.failure == nil
	}
	record := endRecord(s.pending)
	s.pending = nil
	s.records++
	if err := s.journal.Append(record); err != nil {
		s.fail(err)
	}
	s.Thread.Awake()
	return s.failure == nil
}

// The methods for a replay. A request is answered from s.next, takes its effect, and then calls advance.

// readEvent reads the next event, and reports false if there is none.
func (s *Script) readEvent() bool {
	if len(s.unread.rest) == 0 {
		record, redo, err := s.journal.Next()
		if err == nil && record == nil {
			return false
		}
		if err == nil {
			s.unread.rest, err = openRecord(record, s.records)
		}
		if err != nil {
			s.fail(err)
			return false
		}
		s.records++
		s.redo = redo
		s.Thread.Awake()
	}
	s.next = s.unread.event()
	if s.unread.failed {
		s.fail(damaged("record %d has an event that cannot be read", s.records))
	}
	return s.failure == nil
}

// advance moves on from an event that has been used. It looks ahead, since the limits must hold again as soon as the last one has.
func (s *Script) advance() {
	s.note(s.next.kind)
	for s.replaying {
		switch {
		case !s.readEvent():
			s.goLive()
		case s.next.kind == resumed:
			s.note(resumed)
			s.Thread.Excuse()
			s.functions.restore()
			s.functions.wereOffered(s.next.numbers[0])
		default:
			s.functions.prepareFor(&s.next)
			return
		}
	}
}

func (s *Script) stopReplaying() {
	if s.replaying {
		s.replaying = false
		s.holdTimeout()
		s.Thread.EndReplay()
	}
}

func (s *Script) goLive() {
	s.stopReplaying()
	if s.failure != nil {
		return
	}
	s.World.SetMonotonic(s.clocks.last[monotonicClock])
	s.clocks.catchUpCPU(s)
	s.functions.restore()
	s.add(event{kind: resumed, numbers: numbers{s.functions.names}})
	s.calls.startAgain(s)
}

// recalls reports whether a request is to be answered from the journal.
// It passes over measurements of memory, which this run may not have needed here.
func (s *Script) recalls() bool {
	s.passMeasurements(measured, weighed)
	return s.replaying
}

// isQuiet reports whether the journal gives this request the quiet answer. If so, the caller then calls usedQuiet.
func (s *Script) isQuiet() bool { return s.next.kind == quiet }

func (s *Script) usedQuiet() {
	s.next.numbers[0]--
	if s.next.numbers[0] > 0 {
		s.note(quiet)
	} else {
		s.advance()
	}
}

// expect reports whether the next event answers a request: it has the same kind and first text, and its numbers agree.
func (s *Script) expect(request *event, numbersAgree bool) bool {
	if s.failure != nil {
		return false
	}
	if s.next.kind == request.kind && numbersAgree && string(s.next.texts[0]) == string(request.texts[0]) {
		return true
	}
	s.mismatch(request)
	return false
}

func (s *Script) mismatch(request *event) {
	now, before := request.describe(), s.next.describe()
	if now == before {
		s.diverge("it went to %s with other arguments than before", now)
	} else {
		s.diverge("it went to %s, where before it went to %s", now, before)
	}
}

// describe returns what a script does that leads to an event.
func (e *event) describe() string {
	name := fmt.Sprintf("%.200s", e.texts[0])
	switch e.kind {
	case started:
		return "call " + name + "()"
	case learned:
		return "use the function " + name
	case missed:
		return "look for the undefined name " + name
	case fileIntended, fileAnswered:
		return vfs.Operation(e.numbers[0]).String() + " " + name
	case ended:
		if name == "" {
			return "its end"
		}
		return fmt.Sprintf("end with %s and status %d", name, e.numbers[0])
	case cancelled:
		return fmt.Sprintf("cancel call %d", e.numbers[0])
	case clockRead:
		return "read the " + clockName(e.numbers[0]) + " clock"
	case entropyDrawn:
		return fmt.Sprintf("draw %d random bytes", e.numbers[0])
	case slept:
		return "sleep"
	case answered, woke, suspended:
		return "wait for a call"
	case quiet:
		return "read a clock or look for a finished call"
	case stopped:
		return "run until it was stopped"
	case measured:
		return "run out of memory"
	case begun, resumed, weighed:
	}
	return "its beginning"
}
