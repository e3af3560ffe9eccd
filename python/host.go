package python

import (
	"context"
	"crypto/rand"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/sandboa/sandboa/internal/calls"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
	"github.com/sandboa/sandboa/internal/replay"
)

// host is the real world, as a session sees it during one request.
type host struct {
	started time.Time
	limits  *Limits
	workers calls.Workers
	thread  *object.Thread
	files   *vfs.View // outlives a reset, so that its quotas do

	ctx            context.Context
	functions      calls.Functions
	stdout, stderr io.Writer
	calls          *calls.Dispatcher // made by the first call
	lastCall       object.CallID
	chunk          []byte
}

func (h *host) begin(ctx context.Context, request *Request, functions calls.Functions) {
	h.ctx, h.functions, h.stdout, h.stderr = ctx, functions, request.Stdout, request.Stderr
	h.lastCall = 0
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

func (h *host) SetMonotonic(reading time.Duration) { h.started = time.Now().Add(-reading) }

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
	h.files.FlushBuffers() // the function may read the workspace
	h.lastCall++
	h.StartNumbered(uint64(h.lastCall), function, arguments)
	return h.lastCall, nil
}

func (h *host) StartNumbered(number uint64, function string, arguments []byte) {
	if h.calls == nil {
		h.calls = calls.New(h.ctx, calls.Options{Functions: h.functions, Limits: h.limits, Workers: &h.workers})
	}
	h.calls.Start(number, function, slices.Clip(arguments))
}

func (h *host) Cancel(id object.CallID) {
	if h.calls != nil {
		h.calls.Cancel(uint64(id))
	}
}

// Wait returns the calls that have completed, waiting up to timeout for the first.
func (h *host) Wait(timeout time.Duration) (done []object.Completion) {
	h.collect(timeout, func(outcome calls.Outcome) { done = append(done, replay.Completion(outcome)) })
	return done
}

func (h *host) Outcomes(timeout time.Duration) (done []calls.Outcome) {
	h.collect(timeout, func(outcome calls.Outcome) { done = append(done, outcome) })
	return done
}

func (h *host) collect(timeout time.Duration, take func(calls.Outcome)) {
	if h.calls == nil {
		h.Sleep(timeout)
		return
	}
	var expired <-chan time.Time
	for taken := false; ; {
		h.calls.Collect(func(outcome calls.Outcome) {
			taken = true
			take(outcome)
		})
		if taken || timeout == 0 {
			return
		}
		if timeout > 0 && expired == nil {
			expired = time.After(timeout)
		}
		select {
		case <-h.calls.Finished():
		case <-expired:
			return
		case <-h.ctx.Done():
			return
		}
	}
}
