package python

import (
	"context"
	"crypto/rand"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/sandboa/sandboa/internal/calls"
	"github.com/sandboa/sandboa/internal/py/hostcall"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
)

// host is the real world, as a session sees it during one request.
type host struct {
	started  time.Time
	lastCall object.CallID
	limits   *Limits
	workers  calls.Workers
	thread   *object.Thread
	files    *vfs.View // outlives a reset, so that its quotas do

	ctx            context.Context
	functions      calls.Functions
	stdout, stderr io.Writer
	calls          *calls.Dispatcher // made by the first call
	chunk          []byte
}

func (h *host) begin(ctx context.Context, request *Request, functions calls.Functions) {
	h.ctx, h.functions, h.stdout, h.stderr = ctx, functions, request.Stdout, request.Stderr
}

// end lets go of the request, whose context must have ended.
func (h *host) end() {
	if h.calls != nil {
		h.calls.Close()
	}
	h.ctx, h.functions, h.stdout, h.stderr, h.calls, h.chunk = nil, nil, nil, nil, nil, nil
}

// heldOutput is the output that has no writer to go to. It counts as the session's memory.
type heldOutput struct{ stdout, stderr strings.Builder }

func (o *heldOutput) Walk(w *object.Walker) { w.Add(o.stdout.Cap() + o.stderr.Cap()) }

func (h *host) Write(stream object.Stream, text string) error {
	writer := h.stdout
	if stream == object.Stderr {
		writer = h.stderr
	}
	if writer == nil {
		return h.hold(stream, text)
	}
	// Pieces bound the copy, and let a limit end the writing of a huge string.
	const piece = 32 << 10
	for len(text) > 0 {
		n := min(len(text), piece)
		h.chunk, text = append(h.chunk[:0], text[:n]...), text[n:]
		if _, err := writer.Write(h.chunk); err != nil {
			return object.Errorf(object.OSError, "the output cannot be written")
		}
		if err := h.thread.SpendBytes(n); err != nil {
			return err
		}
	}
	return nil
}

func (h *host) hold(stream object.Stream, text string) error {
	held := object.State[heldOutput](h.thread)
	buffer := &held.stdout
	if stream == object.Stderr {
		buffer = &held.stderr
	}
	if err := h.thread.Charge(len(text)); err != nil {
		return err
	}
	buffer.WriteString(text)
	return nil
}

func (*host) Now() time.Time { return time.Now() }

func (h *host) Monotonic() time.Duration { return time.Since(h.started) }

func (*host) Entropy(p []byte) { _, _ = rand.Read(p) } // it never fails

func (h *host) Files() *vfs.View { return h.files }

func (h *host) Sleep(d time.Duration) {
	var expired <-chan time.Time
	if d != object.Forever {
		expired = time.After(d)
	}
	select {
	case <-expired:
	case <-h.ctx.Done():
	}
}

func (h *host) Start(function string, arguments []byte) (object.CallID, error) {
	if h.calls == nil {
		h.calls = calls.New(h.ctx, calls.Options{Functions: h.functions, Limits: h.limits, Workers: &h.workers})
	}
	h.files.FlushBuffers() // the function may read the workspace
	h.lastCall++
	h.calls.Start(uint64(h.lastCall), function, slices.Clip(arguments))
	return h.lastCall, nil
}

func (h *host) Cancel(id object.CallID) {
	if h.calls != nil {
		h.calls.Cancel(uint64(id))
	}
}

// Wait returns the calls that have completed, waiting up to timeout for the first.
func (h *host) Wait(timeout time.Duration) (done []object.Completion) {
	if h.calls == nil {
		h.Sleep(timeout)
		return nil
	}
	take := func(outcome calls.Outcome) {
		completion := object.Completion{ID: object.CallID(outcome.ID), Result: outcome.Result}
		if outcome.Failure != nil {
			completion.Err = failureOf(outcome.Failure)
		}
		done = append(done, completion)
	}
	var expired <-chan time.Time
	for {
		h.calls.Collect(take)
		if len(done) > 0 || timeout == 0 {
			return done
		}
		if timeout > 0 && expired == nil {
			expired = time.After(timeout)
		}
		select {
		case <-h.calls.Finished():
		case <-expired:
			return nil
		case <-h.ctx.Done():
			return nil
		}
	}
}

// failureOf chooses the exception that a CallError raises.
func failureOf(e *CallError) *hostcall.Failure {
	failure := &hostcall.Failure{Type: hostcall.ToolError, Message: e.Message}
	switch e.Kind {
	case WrongArguments:
		failure.Type = object.TypeError
	case Refused:
		failure.Type = object.PermissionError
	}
	return failure
}
