// Package calls is the host's side of a script's function calls, for the
// interpreter and for machines alike: the places for parallel calls, the limits
// on what a call may hold and return, cancellation, and recovery from panics.
package calls

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/sandboa/sandboa/internal/protocol"
)

const (
	// maxMessageBytes keeps a failure's text, which may have been built from the arguments, small.
	maxMessageBytes = 64 << 10
	// overhead is about what the host keeps for a call beside its arguments.
	overhead = 256
)

// Functions are a request's functions, by name.
type Functions map[string]*protocol.Function

// Index checks that each function has a name of its own and can be called.
func Index(functions []protocol.Function) (Functions, error) {
	if len(functions) == 0 {
		return nil, nil
	}
	byName := make(Functions, len(functions))
	for i := range functions {
		switch f := &functions[i]; {
		case f.Name == "":
			return nil, errors.New("a host function has no name")
		case byName[f.Name] != nil:
			return nil, fmt.Errorf("host function %q is given twice", f.Name)
		case f.Call == nil && f.CallNumbered == nil:
			return nil, fmt.Errorf("host function %q has no Call", f.Name)
		default:
			byName[f.Name] = f
		}
	}
	return byName, nil
}

// Outcome is how a call ended: with Failure, or else with Result.
type Outcome struct {
	ID      uint64
	Result  json.RawMessage
	Failure *protocol.CallError
}

// Options configure a [Dispatcher].
type Options struct {
	Functions Functions
	// Limits has its defaults filled in.
	Limits *protocol.Limits
	// Workers counts the goroutines, for a session that waits for them when it closes.
	Workers *Workers
	// Invoke, if set, calls a function in place of the dispatcher, on that call's own goroutine.
	Invoke func(context.Context, *protocol.Function, json.RawMessage) (json.RawMessage, error)
	// Deliver, if set, is given the outcome of each call that is still wanted, on that call's own goroutine.
	Deliver func(Outcome)
}

// Dispatcher runs the calls of one request, each on a goroutine of its own.
// One goroutine, the request's, uses its methods.
//
// A call keeps its place among the parallel ones until it has been collected, so
// results never pile up. A cancelled call keeps its place until it returns.
type Dispatcher struct {
	Options
	ctx context.Context

	wanted       map[uint64]*call // neither collected nor cancelled
	queue        []*call
	running      int
	workers      int
	heldBytes    int64 // of every call that is queued or running
	runningBytes int64
	spare        []*call // takes turns with finished

	work chan *call // to an idle worker, whose stack has already grown

	lock     sync.Mutex
	finished []*call
	wake     chan struct{}
}

type call struct {
	Outcome
	function  *protocol.Function // nil if there is none of that name
	number    uint64
	arguments []byte
	size      int64
	ctx       context.Context
	cancel    context.CancelFunc // set once it runs
}

// New returns a dispatcher whose calls end with ctx. End ctx, and then call [Dispatcher.Close].
func New(ctx context.Context, options Options) *Dispatcher {
	return &Dispatcher{Options: options, ctx: ctx, wanted: map[uint64]*call{}, work: make(chan *call), wake: make(chan struct{}, 1)}
}

// Start runs a call, or queues it. It reports false if a call with this id is under way.
func (d *Dispatcher) Start(id uint64, function string, arguments []byte) bool {
	return d.StartNumbered(id, id, function, arguments)
}

// StartNumbered is Start for a call whose number in its script is not its id.
func (d *Dispatcher) StartNumbered(id, number uint64, function string, arguments []byte) bool {
	if d.wanted[id] != nil {
		return false
	}
	c := &call{Outcome: Outcome{ID: id}, function: d.Functions[function], number: number, arguments: arguments, size: int64(len(arguments)) + overhead}
	d.wanted[id] = c
	d.heldBytes += c.size
	d.queue = append(d.queue, c)
	d.advance()
	return true
}

// HeldBytes returns the memory of the calls that are queued or running.
func (d *Dispatcher) HeldBytes() int64 { return d.heldBytes }

// Cancel ends a call's context. Its outcome is dropped.
func (d *Dispatcher) Cancel(id uint64) {
	c := d.wanted[id]
	delete(d.wanted, id)
	switch {
	case c == nil:
	case c.cancel != nil:
		c.cancel()
	default: // it is skipped when its turn comes
		d.heldBytes -= c.size
		c.arguments = nil
	}
}

// advance starts queued calls while there is room.
func (d *Dispatcher) advance() {
	for len(d.queue) > 0 && d.ctx.Err() == nil {
		c := d.queue[0]
		wanted := d.wanted[c.ID] == c
		if wanted && !d.hasRoomFor(c) {
			return
		}
		d.queue[0], d.queue = nil, d.queue[1:]
		if wanted {
			d.launch(c)
		}
	}
}

// hasRoomFor bounds the arguments as well as the calls. A script no longer holds those of
// a call that it has cancelled, so its own memory limit would let them add up.
func (d *Dispatcher) hasRoomFor(c *call) bool {
	places, memory := d.Limits.MaxParallelCalls, d.Limits.MaxMemory
	return d.running == 0 || (places < 0 || d.running < places) && (memory < 0 || d.runningBytes+c.size <= memory)
}

func (d *Dispatcher) launch(c *call) {
	c.ctx, c.cancel = context.WithCancel(d.ctx)
	d.running++
	d.runningBytes += c.size
	if d.running <= d.workers {
		d.work <- c
		return
	}
	d.workers++
	d.Workers.add(1)
	go d.serve(c)
}

// Finished is ready when there may be calls to collect.
func (d *Dispatcher) Finished() <-chan struct{} { return d.wake }

// Collect frees the places of the calls that have returned, and gives take, if it is set, those that are still wanted.
func (d *Dispatcher) Collect(take func(Outcome)) {
	d.lock.Lock()
	finished := d.finished
	d.finished, d.spare = d.spare[:0], finished
	d.lock.Unlock()
	defer clear(finished)
	if d.ctx.Err() != nil {
		return // they failed because the script is being stopped, which it must not catch
	}
	for _, c := range finished {
		d.running--
		d.runningBytes -= c.size
		d.heldBytes -= c.size
		c.cancel()
		if d.wanted[c.ID] != c {
			continue
		}
		delete(d.wanted, c.ID)
		if take != nil {
			take(c.Outcome)
		}
	}
	d.advance()
}

// Close lets the goroutines go once their calls return.
func (d *Dispatcher) Close() { close(d.work) }

// serve runs c, if there is one, and then the calls that it is sent.
func (d *Dispatcher) serve(c *call) {
	returned := false
	defer func() {
		if returned {
			d.Workers.add(-1)
			return
		}
		// The function panicked or called runtime.Goexit. Another goroutine takes this one's place.
		message := "it ended its goroutine without returning"
		if cause := recover(); cause != nil {
			message = fmt.Sprint("panic: ", cause)
		}
		c.Result, c.Failure = nil, failure(protocol.Failed, message)
		d.finish(c)
		go d.serve(nil)
	}()
	if c == nil {
		c = <-d.work
	}
	for ; c != nil; c = <-d.work {
		c.Result, c.Failure = d.invoke(c)
		d.finish(c)
	}
	returned = true
}

func (d *Dispatcher) invoke(c *call) (json.RawMessage, *protocol.CallError) {
	var result json.RawMessage
	var err error
	if c.function == nil {
		return nil, failure(protocol.Refused, "it is not available in this call")
	}
	function := c.function
	if function.CallNumbered != nil {
		numbered := *function
		numbered.Call = func(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error) {
			return c.function.CallNumbered(ctx, c.number, arguments)
		}
		function = &numbered
	}
	if d.Invoke != nil {
		result, err = d.Invoke(c.ctx, function, c.arguments)
	} else {
		result, err = function.Call(c.ctx, c.arguments)
	}
	// The error is read here, where a fault in it, such as a nil pointer, is still the function's own.
	if chosen, ok := err.(*protocol.CallError); ok {
		return nil, failure(chosen.Kind, chosen.Message)
	}
	if err != nil {
		return nil, failure(protocol.Failed, err.Error())
	}
	if limit := d.Limits.MaxResultBytes; limit > 0 && len(result) > limit {
		return nil, failure(protocol.Failed, fmt.Sprintf("its result is %d bytes, over the limit of %d; ask it for less", len(result), limit))
	}
	return result, nil
}

func failure(kind protocol.ErrorKind, message string) *protocol.CallError {
	if len(message) > maxMessageBytes {
		message = message[:maxMessageBytes] + "..."
	}
	return &protocol.CallError{Kind: kind, Message: message}
}

func (d *Dispatcher) finish(c *call) {
	if d.Deliver != nil && c.ctx.Err() == nil {
		d.Deliver(c.Outcome)
	}
	d.lock.Lock()
	d.finished = append(d.finished, c)
	d.lock.Unlock()
	select {
	case d.wake <- struct{}{}:
	default:
	}
}
