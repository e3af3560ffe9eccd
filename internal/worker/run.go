package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"github.com/sandboa/sandboa/internal/calls"
	"github.com/sandboa/sandboa/internal/pause"
	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/replay"
	"github.com/sandboa/sandboa/internal/wire"
	"github.com/sandboa/sandboa/python"
)

var errStuck = errors.New("it did not stop a script when it was told to")

// running counts the requests that all workers have.
var running atomic.Int64

// baseGrace is how long a worker has to stop a script on a machine that is otherwise idle.
var baseGrace = 5 * time.Second

// grace grows with the scripts that share the cores: killing a worker that is only slow would cost its other sessions.
func grace() time.Duration {
	const most = 20
	return baseGrace * time.Duration(min(1+running.Load()/int64(2*runtime.GOMAXPROCS(0)), most))
}

// exchange is the host's side of one request.
type exchange struct {
	process *process
	session uint32
	number  uint32
	reply   wire.Reply
	outputs [2]sink
	journal *journalKeeper // nil if the request has none
	done    *wire.Report
	// These are for a save or a load, which has no reply.
	parts     [][]byte
	partsRoom int
}

func (s *Session) run(ctx context.Context, request *python.Request, functions calls.Functions) (python.Result, error) {
	limits := &s.options.Limits
	sent, err := wire.NewRequest(request, limits, protocol.MaxFrameBytes)
	if err != nil {
		return python.Result{}, err
	}
	sent.Code, sent.HoldStdout, sent.HoldStderr = "", request.Stdout == nil, request.Stderr == nil
	if limits.Timeout > 0 {
		var stop context.CancelFunc
		ctx, stop = pause.WithTimeout(ctx, limits.Timeout, protocol.Timeout(limits.Timeout))
		defer stop()
	}
	x := &exchange{process: s.process, session: s.id, number: uint32(s.turns.Count())}
	for i, writer := range []io.Writer{request.Stdout, request.Stderr} {
		x.outputs[i] = sink{exchange: x, to: writer, limit: s.box.limit, stop: s.turns.Stop}
	}
	if request.Journal != nil {
		sent.HasJournal, sent.OwnsWorkspace = true, request.Journal.OwnsWorkspace()
		x.journal = &journalKeeper{exchange: x, journal: request.Journal, limit: s.box.limit, stop: s.turns.Stop, release: pause.Hold(ctx)}
		defer x.journal.endReplay()
	}
	toolCtx, endTools := context.WithCancel(ctx)
	x.reply = wire.Reply{Request: sent, Stdout: &x.outputs[0], Stderr: &x.outputs[1], MaxWaitingBytes: s.box.limit}
	x.reply.Calls = calls.New(toolCtx, calls.Options{
		Functions: functions, Limits: limits, Workers: &s.workers, Invoke: wire.Invoke,
		Deliver: func(outcome calls.Outcome) { x.send(wire.Answer(outcome)) },
	})
	defer x.reply.Calls.Close()
	defer endTools()

	frames := s.takeOpening()
	// The code follows as it is, since JSON would mend bytes that the compiler should refuse.
	frames = append(frames, protocol.Frame{Kind: protocol.FrameRun, ID: x.number, Payload: append(sent.Payload(), request.Code...)})
	x.await(ctx, s.box, frames)
	switch {
	case x.done == nil:
		s.leave()
	case x.journal != nil && x.journal.failure != nil:
		// The script may have gone on beyond what its journal has.
		s.process.send(s.id, protocol.Frame{Kind: protocol.FrameClose})
		s.leave()
	default:
		s.hasExitWork = x.done.HasExitWork
	}
	return x.outcome(ctx)
}

// takeOpening returns the frame that opens the session in its worker, unless that has been sent.
func (s *Session) takeOpening() (frames []protocol.Frame) {
	if s.unsent != nil {
		frames, s.unsent = append(frames, protocol.Frame{Kind: protocol.FrameOpen, Payload: s.unsent}), nil
	}
	return frames
}

func (x *exchange) send(frames ...protocol.Frame) { x.process.send(x.session, frames...) }

// await sends the request, and handles frames until it is done or the worker has ended.
func (x *exchange) await(ctx context.Context, box *mailbox, request []protocol.Frame) {
	running.Add(1)
	defer running.Add(-1)
	sent, over, stopped := make(chan struct{}), make(chan struct{}), make(chan struct{})
	// This goroutine may be stuck in a write, so another sees to the deadline.
	cancel := context.AfterFunc(ctx, func() {
		defer close(stopped)
		x.interrupt(context.Cause(ctx), box, sent, over)
	})
	defer func() {
		close(over)
		if !cancel() {
			<-stopped // or its interrupt could meet the next request
		}
	}()
	x.send(request...)
	close(sent)
	var finished <-chan struct{}
	for x.done == nil {
		if x.reply.Calls != nil {
			finished = x.reply.Calls.Finished()
		}
		select {
		case <-box.arrived:
			x.takeAll(box)
		case <-finished:
			x.reply.Calls.Collect(nil)
		case <-x.process.ended:
			x.takeAll(box)
			return
		}
	}
}

func (x *exchange) interrupt(cause error, box *mailbox, sent, over <-chan struct{}) {
	deadline := time.AfterFunc(grace(), func() {
		if !box.holdsReport(x.number) { // then it is the caller's own writer that is slow
			x.process.abandon(errStuck)
		}
	})
	defer deadline.Stop()
	f := protocol.Frame{Kind: protocol.FrameInterrupt, ID: x.number}
	if _, timedOut := cause.(protocol.Timeout); timedOut {
		f.Payload = []byte(interruptTimeout)
	}
	<-sent
	x.send(f)
	<-over
}

func (x *exchange) takeAll(box *mailbox) {
	for _, f := range box.take() {
		switch {
		case x.done != nil: // the late cancellation of a call
		case f.Kind == protocol.FrameDone && f.ID == x.number:
			x.done = new(wire.Report)
			if json.Unmarshal(f.Payload, x.done) != nil {
				x.done = nil
				x.process.abandon(protocol.ErrFrame)
			}
		case x.reply.Calls == nil:
			if f.Kind != protocol.FrameCancel && !x.takePart(f) { // a cancellation may be the last request's
				x.process.abandon(protocol.ErrFrame)
				return
			}
		case f.Kind == protocol.FrameJournal:
			if x.journal == nil || !x.journal.take(f) {
				x.process.abandon(protocol.ErrFrame)
				return
			}
		case x.journal != nil && x.journal.failure != nil: // what led to this frame has not been kept
		case !x.reply.Take(f):
			x.process.abandon(protocol.ErrFrame)
			return
		}
	}
}

func (x *exchange) outcome(ctx context.Context) (result python.Result, err error) {
	report := x.done
	if report == nil {
		report = new(wire.Report)
	}
	result = x.reply.Result(report)
	result.Stdout, result.Stderr = x.outputs[0].held.String(), x.outputs[1].held.String()
	_, timedOut := context.Cause(ctx).(protocol.Timeout)
	switch cancelled := ctx.Err() != nil && !timedOut; {
	case x.journal != nil && x.journal.failure != nil:
		return python.Result{Stdout: result.Stdout, Stderr: result.Stderr, Reset: true}, x.journal.failure
	case x.done == nil && cancelled:
		result.Reset = true
		return result, context.Cause(ctx)
	case x.done == nil:
		return lost(result, "during this call", x.process.loss), nil
	case report.Diverged:
		return result, &python.Divergence{Where: wire.Clip(report.Failure, 2000)}
	case x.journal != nil && len(report.Deferred) > 0:
		result.Suspended, result.Deferred = true, report.Deferred
		return result, nil
	case report.Failure != "" && ctx.Err() != nil:
		return result, context.Cause(ctx)
	case report.Failure != "":
		return result, replay.Cancellation(wire.Clip(report.Failure, 2000))
	case x.outputs[0].failure != nil || x.outputs[1].failure != nil:
		return result, context.Cause(ctx)
	}
	x.reply.AddJSON(&result, report)
	return result, nil
}

// sink writes or holds one stream of a script's output.
type sink struct {
	exchange *exchange
	to       io.Writer // nil to hold it
	stop     func(cause error)
	failure  error

	held  strings.Builder
	limit int64
	// unreported is how much has been written since the worker was last told.
	unreported int
}

func (s *sink) Write(text []byte) (int, error) {
	switch {
	case s.to == nil && int64(s.held.Len()+len(text)) > s.limit:
		s.exchange.process.abandon(protocol.ErrFrame)
	case s.to == nil:
		s.held.Write(text)
	case s.failure == nil:
		if _, s.failure = s.to.Write(text); s.failure != nil {
			s.stop(fmt.Errorf("the output cannot be written: %w", s.failure))
		}
		s.unreported += len(text)
	}
	if s.unreported >= outputWindow/4 {
		s.exchange.send(protocol.Frame{Kind: protocol.FrameWritten, ID: uint32(s.unreported)})
		s.unreported = 0
	}
	return len(text), nil
}
