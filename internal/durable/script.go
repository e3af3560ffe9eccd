package durable

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/sandboa/sandboa/internal/ids"
	"github.com/sandboa/sandboa/internal/toolspec/govalue"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/store"
	"github.com/sandboa/sandboa/tool"
)

var (
	// ErrSuspended refuses a new script while another waits.
	ErrSuspended = errors.New("nothing was run, because the session is suspended, and waits for an approval or a result")
	// ErrInterrupted refuses a new script while another is unfinished.
	ErrInterrupted = errors.New("nothing was run, because an earlier script was interrupted, and must first be resumed or abandoned")
	// ErrNotPending refuses a decision about a call that does not wait for it.
	ErrNotPending = errors.New("no such call is pending")
)

// Script is what a turn needs to know of a script beside its request.
type Script struct {
	ID string
	// Origin is the id of the model's call that sent the script, if one did.
	Origin string
	// Setup is JSON that is stored with the script, for whoever resumes it.
	Setup json.RawMessage
	// Supersedes abandons an earlier script that was interrupted, in place of [ErrInterrupted].
	Supersedes bool
	// Gate is given what the user has allowed in this session, and what it is allowed anew is stored.
	Gate *tool.Gate
	// Repeat gets the stdout and stderr that were shown before a resumed script stopped.
	Repeat [2]io.Writer
	// Keep, if set, returns JSON to store with the script's ending.
	Keep func() json.RawMessage
}

// Outcome is what became of a script.
type Outcome struct {
	sandbox.Result
	Pending []Pending
	// Calls are those that have reached a tool, in any process.
	Calls []Made
	// Over reports that the script's end is stored, even if an error has ended it.
	Over bool
	// Ended reports that the script had ended before it was resumed. Kept is then what [Script.Keep] returned.
	Ended bool
	Kept  json.RawMessage
}

// run is a script that is running in this process.
type run struct {
	Script
	log     *log
	journal *journal
	output  *output
	ledger  *ledger
}

// Run starts a script.
func (t *Turn) Run(ctx context.Context, request sandbox.Request, script Script) (Outcome, error) {
	s, h := t.session, &t.head
	ctx, done := t.within(ctx)
	defer done()
	if err := t.makeWay(ctx, script.Supersedes); err != nil {
		return Outcome{}, s.about(err)
	}
	inputs, err := govalue.Inputs(&request, s.describeSandbox().Limits.MaxResultBytes)
	if err != nil {
		return Outcome{}, err
	}
	inner, err := t.prepare(ctx, false)
	if err == nil {
		err = t.provide(ctx, inner, &request)
	}
	if err != nil {
		return Outcome{}, err
	}
	h.Scripts, h.Notes = h.Scripts+1, t.Notes
	h.Last = &lastScript{ID: cmp.Or(script.ID, ids.New("script")), Origin: script.Origin, Status: Running, OwnFiles: s.own != nil, Setup: script.Setup}
	h.Last.Unrecorded = !inner.Describe().Replays
	request.Filename = cmp.Or(request.Filename, fmt.Sprintf("<call %d>", h.Scripts))
	encoded := encodeScript(&request, inputs)
	if err := t.commitHead(store.Change{Delete: []string{endingKey}, Put: []store.Entry{{Key: scriptKey(h.Scripts), Value: encoded}}}); err != nil {
		return Outcome{}, err
	}
	// The inputs are those that a replay will get, even if encoding them again would give others.
	stored, _ := decodeScript(encoded)
	request.Inputs = stored.Inputs
	r := t.newRun(script, &request, &journal{ctx: ctx, turn: t, script: h.Scripts, redoFrom: -1}, nil)
	r.log.count(len(encoded))
	r.journal.caughtUp.Store(true)
	return t.play(ctx, inner, request, r)
}

// makeWay settles a script that has not ended, or says why a new one cannot start.
func (t *Turn) makeWay(ctx context.Context, supersedes bool) error {
	switch last := t.head.Last; {
	case t.head.status() == Idle:
		return nil
	case last.Unrecorded, last.Diverged:
	case last.Status == Suspended:
		return ErrSuspended
	case !supersedes:
		return ErrInterrupted
	}
	made, err := t.Abandon(ctx)
	if err == nil {
		t.warn("an earlier script did not finish, and the variables are as they were before it%s", describeMade(made))
	}
	return err
}

// Abandon ends a script that is suspended or was interrupted, without running any more of it. It returns the calls that it had made.
func (t *Turn) Abandon(ctx context.Context) ([]Made, error) {
	if t.head.status() == Idle {
		return nil, nil
	}
	calls, err := readCalls(ctx, t.lease)
	if err != nil {
		return nil, err
	}
	reason := "the script was abandoned"
	made := (&ledger{calls: calls}).made()
	if t.head.Last.Unrecorded {
		reason = "the script was interrupted on a machine, where it cannot be resumed. The variables are as they were before it" + describeMade(made)
	}
	t.head.Last.Status = Idle
	ending := Outcome{Result: sandbox.Result{Error: &sandbox.Exception{Type: "SandboxError", Message: reason}, ExitCode: 1}, Calls: made}
	return made, t.commitAndTidy(store.Change{Put: []store.Entry{encodeEnding(ending, nil)}})
}

// Resume goes on with the script of script.ID. Of request it uses the functions and the writers.
func (t *Turn) Resume(ctx context.Context, request sandbox.Request, script Script, decisions []Decision) (Outcome, error) {
	s, h := t.session, &t.head
	ctx, done := t.within(ctx)
	defer done()
	switch {
	case h.Last == nil || h.Last.ID != script.ID, h.Last.Status == Idle && len(decisions) > 0:
		return Outcome{}, s.about(fmt.Errorf("%w: its script has ended", ErrNotPending))
	case h.Last.Status == Running && h.Last.Unrecorded:
		if _, err := t.Abandon(ctx); err != nil {
			return Outcome{}, s.about(err)
		}
		fallthrough
	case h.Last.Status == Idle:
		outcome, err := t.get.ending(ctx)
		return outcome, s.about(err)
	case h.Last.OwnFiles && s.own == nil:
		return Outcome{}, s.about(errors.New("its script runs on the session's own files; resume it with no workspace named"))
	case !h.Last.OwnFiles && s.own != nil:
		return Outcome{}, s.about(errors.New("its script runs in a workspace that was named; name that workspace to resume it"))
	case !s.Suspends():
		return Outcome{}, s.about(errors.New("its script runs in the embedded sandbox; resume it there"))
	}
	stored, err := t.get.script(ctx, h.Scripts)
	if err != nil {
		return Outcome{}, s.about(err)
	}
	stored.Functions, stored.Stdout, stored.Stderr = request.Functions, request.Stdout, request.Stderr
	r, err := t.reopen(ctx, script, &stored)
	if err != nil {
		return Outcome{}, s.about(err)
	}
	change, err := r.ledger.decide(ctx, t.get, decisions, request.Functions)
	if err != nil {
		return Outcome{}, s.about(err)
	}
	inner, err := t.prepare(ctx, true)
	if err != nil {
		return Outcome{}, t.noteDivergence(err)
	}
	before := h.Last.Status
	h.Last.Status, h.Last.Diverged = Running, false
	if err := t.commitHead(change); err != nil {
		return Outcome{}, err
	}
	outcome, err := t.play(ctx, inner, stored, r)
	if err != nil && h.Last.Status == Running && !r.journal.caughtUp.Load() { // nothing new has happened
		h.Last.Status = before
		_ = t.commitHead(store.Change{}) // failing that, it counts as interrupted, and is resumed in the same way
	}
	return outcome, t.noteDivergence(err)
}

// noteDivergence lets a new script take the place of one that cannot be replayed. Until one does, it can be tried again.
func (t *Turn) noteDivergence(err error) error {
	if _, ok := errors.AsType[*sandbox.Divergence](err); !ok {
		return err
	}
	t.head.Last.Diverged = true
	return errors.Join(fmt.Errorf("%w. No call was made; a new script goes on from the newest checkpoint", err), t.commitHead(store.Change{}))
}

func (t *Turn) reopen(ctx context.Context, script Script, request *sandbox.Request) (*run, error) {
	calls, err := readCalls(ctx, t.lease)
	if err != nil {
		return nil, err
	}
	journal, err := t.readJournal(ctx, t.head.Scripts)
	if err != nil {
		return nil, err
	}
	if t.session.own != nil {
		journal.redoFrom = t.head.Last.FilePages
	}
	r := t.newRun(script, request, journal, calls)
	return r, t.get.decode(ctx, shownKey, &r.output.before)
}

func (t *Turn) newRun(script Script, request *sandbox.Request, journal *journal, calls map[uint64]*call) *run {
	r := &run{Script: script, journal: journal}
	r.log = &log{turn: t, script: journal.script, pages: journal.pages, limit: t.session.describeSandbox().Limits.MaxDisk}
	if r.log.limit > 0 {
		r.log.limit = max(r.log.limit, minJournalLimit)
	}
	r.output = &output{log: r.log, to: [2]io.Writer{request.Stdout, request.Stderr}, repeat: script.Repeat}
	r.ledger = newLedger(r, calls)
	journal.log = r.log
	return r
}

// minJournalLimit keeps a small limit on files from stopping scripts that only call tools.
const minJournalLimit = 256 << 20

func (t *Turn) play(ctx context.Context, inner sandbox.Session, request sandbox.Request, r *run) (Outcome, error) {
	s := t.session
	if err := r.ledger.loadAllowances(ctx); err != nil {
		return Outcome{}, s.about(err)
	}
	request.Functions, request.Prepared = r.ledger.guard(request.Functions), true
	request.Stdout, request.Stderr, request.Journal = r.output.writer(0), r.output.writer(1), nil
	if inner.Describe().Replays {
		request.Journal = r.journal
	}
	result, err := t.runWith(ctx, inner, request, r)
	r.output.trim(&result)
	unwritten := r.log.close()
	outcome := Outcome{Result: result, Calls: r.ledger.made()}
	_, diverged := errors.AsType[*sandbox.Divergence](err)
	switch {
	case t.stopped.Err() != nil:
		outcome.Suspended, err = false, context.Cause(t.stopped)
	case diverged || !r.journal.caughtUp.Load() && (err != nil && ctx.Err() != nil || r.journal.failure != nil || result.Reset):
		t.forget()
		if err == nil {
			err = s.about(fmt.Errorf("its script could not be replayed: %w", cmp.Or[error](r.journal.failure, result.Error)))
		}
	case result.Suspended:
		outcome.Pending, err = t.suspend(r, unwritten, result.Deferred)
		outcome.Suspended = err == nil
	default:
		broken := result.Reset || r.log.full != nil || err != nil && ctx.Err() == nil && !errors.Is(err, context.Canceled)
		outcome.Reset = false
		if failure := t.end(inner, r, unwritten, &outcome, err, broken); failure != nil {
			err = failure
		} else {
			outcome.Over = true
		}
	}
	outcome.Warnings, t.warnings = append(outcome.Warnings, t.warnings...), nil
	return outcome, err
}

func (t *Turn) runWith(ctx context.Context, inner sandbox.Session, request sandbox.Request, r *run) (result sandbox.Result, err error) {
	s := t.session
	s.setRunning(r)
	t.run.Store(r)
	defer s.setRunning(nil)
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the sandbox panicked: %v", cause)
		}
	}()
	result, err = inner.Run(ctx, request)
	if failure := r.output.show(); failure != nil && err == nil && result.Error == nil {
		t.warn("the script's output could not be written: %v", failure)
	}
	return result, err
}

func (s *Session) setRunning(r *run) {
	s.inScript.Lock()
	defer s.inScript.Unlock()
	s.running = r
}

func (t *Turn) suspend(r *run, change store.Change, waiting []uint64) ([]Pending, error) {
	defer t.forget()
	if t.saveFiles() {
		t.head.Last.FilePages = r.log.pages
	}
	t.savePackages()
	t.head.Last.Status = Suspended
	pending, closed := r.ledger.pending(waiting)
	change.Put = newestOfEach(append(append(change.Put, closed...), jsonEntry(pendingKey, pending), jsonEntry(shownKey, r.output.shown())))
	if err := t.commitAndTidy(change); err != nil {
		return nil, err
	}
	return pending, nil
}

// end stores what a script has done. If it has left its sandbox broken, the variables go back to what they were before it.
func (t *Turn) end(inner sandbox.Session, r *run, change store.Change, outcome *Outcome, stopped error, broken bool) error {
	t.saveFiles()
	t.savePackages()
	if broken {
		defer t.forget()
		t.warn("the sandbox was restarted, and the variables are as they were before this script")
	} else if err := t.saveVariables(inner, r); err != nil {
		return err
	}
	t.head.Last.Status = Idle
	if r.Keep != nil {
		outcome.Kept = r.Keep()
	}
	change.Put = append(change.Put, encodeEnding(*outcome, stopped))
	return t.commitAndTidy(change)
}
