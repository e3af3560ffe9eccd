package calls

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"

	"github.com/sandboa/sandboa/internal/protocol"
)

var errEnded = fmt.Errorf("the script ended: %w", context.Canceled)

// Turns lets a session's requests run one after another, in order, and lets Close end the one that is running.
type Turns struct {
	token chan struct{} // held while a request runs
	count int

	lock   sync.Mutex
	closed bool
	stop   context.CancelCauseFunc // of the running request
}

// Init prepares the zero value.
func (t *Turns) Init() { t.token = make(chan struct{}, 1) }

// Take waits for a turn, and names the request if it has no name. The context that it
// returns ends with ctx, [Turns.Stop] or [Turns.Close]. Each turn ends with [Turns.Release].
func (t *Turns) Take(ctx context.Context, request *protocol.Request) (context.Context, error) {
	ctx, err := t.TakeAside(ctx)
	if err != nil {
		return nil, err
	}
	t.count++
	if request.Filename == "" {
		request.Filename = "<call " + strconv.Itoa(t.count) + ">"
	}
	return ctx, nil
}

// TakeAside is Take for work that is no request, and is not counted.
func (t *Turns) TakeAside(ctx context.Context) (context.Context, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if ctx.Value(t) != nil && ctx.Done() != nil {
		return nil, errors.New("a host function cannot run code in the session that is waiting for it")
	}
	select {
	case t.token <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	t.lock.Lock()
	defer t.lock.Unlock()
	if t.closed {
		<-t.token
		return nil, protocol.ErrClosed
	}
	ctx, t.stop = context.WithCancelCause(context.WithValue(ctx, t, true))
	return ctx, nil
}

// Count returns the number of the running request, from 1.
func (t *Turns) Count() int { return t.count }

// Stop ends the running request's context.
func (t *Turns) Stop(cause error) {
	t.lock.Lock()
	defer t.lock.Unlock()
	if t.stop != nil {
		t.stop(cause)
		t.stop = nil
	}
}

// Release ends a turn: first its context, and so its calls, and then cleanUp runs, if it is set.
func (t *Turns) Release(cleanUp func()) {
	defer func() { <-t.token }()
	t.Stop(errEnded)
	if cleanUp != nil {
		cleanUp()
	}
}

// Close ends the running request, refuses later ones, and runs cleanUp in a turn of its own.
func (t *Turns) Close(cleanUp func() error) error {
	t.lock.Lock()
	t.closed = true
	t.lock.Unlock()
	t.Stop(protocol.ErrClosed)
	t.token <- struct{}{}
	defer func() { <-t.token }()
	return cleanUp()
}

// CheckSource returns the result of code that is too long to run, or nil.
func CheckSource(code string, limits *protocol.Limits) *protocol.Result {
	if limits.MaxSourceBytes <= 0 || len(code) <= limits.MaxSourceBytes {
		return nil
	}
	e := &protocol.Exception{Type: "SyntaxError", Syntax: true}
	e.Message = fmt.Sprintf("the code is %d bytes, over the limit of %d; keep data in files", len(code), limits.MaxSourceBytes)
	e.Traceback = e.Error() + "\n"
	return &protocol.Result{Error: e, ExitCode: 1}
}
