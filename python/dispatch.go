package python

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/sandboa/sandboa/internal/py/object"
)

// dispatcher runs the host calls of one request, each on a goroutine of its own.
//
// A call holds its place among the parallel ones until the interpreter has
// taken its result, so results never pile up outside the memory budget.
type dispatcher struct {
	ctx      context.Context
	parallel int // negative for any number

	// Only the interpreter's goroutine uses these.
	calls   map[object.CallID]*hostCall // neither delivered nor cancelled
	queue   []*hostCall
	running int
	workers int

	work  chan *hostCall // to an idle worker, whose stack has already grown
	alive *workerCount

	lock     sync.Mutex
	finished []*hostCall
	wake     chan struct{}
}

type hostCall struct {
	object.Completion
	function  *Function
	arguments []byte
	ctx       context.Context
	cancel    context.CancelFunc // set once it runs
}

func newDispatcher(ctx context.Context, parallel int, alive *workerCount) *dispatcher {
	return &dispatcher{
		ctx: ctx, parallel: parallel, alive: alive,
		calls: map[object.CallID]*hostCall{}, work: make(chan *hostCall), wake: make(chan struct{}, 1),
	}
}

func (d *dispatcher) start(id object.CallID, function *Function, arguments []byte) {
	call := &hostCall{Completion: object.Completion{ID: id}, function: function, arguments: arguments}
	d.calls[id] = call
	d.queue = append(d.queue, call)
	d.advance()
}

func (d *dispatcher) cancel(id object.CallID) {
	call := d.calls[id]
	switch delete(d.calls, id); {
	case call == nil:
	case call.cancel != nil:
		call.cancel()
	default:
		call.arguments = nil // it is skipped when its turn comes
	}
}

// advance starts queued calls while there is room.
func (d *dispatcher) advance() {
	for len(d.queue) > 0 && (d.parallel < 0 || d.running < d.parallel) {
		call := d.queue[0]
		d.queue[0], d.queue = nil, d.queue[1:]
		if call.arguments == nil {
			continue
		}
		call.ctx, call.cancel = context.WithCancel(d.ctx)
		if d.running++; d.running <= d.workers {
			d.work <- call
			continue
		}
		d.workers++
		d.alive.add(1)
		go d.serve(call)
	}
}

// wait returns the calls that have completed, waiting up to timeout for the first.
func (d *dispatcher) wait(timeout time.Duration) []object.Completion {
	var expired <-chan time.Time
	for {
		if done := d.collect(); len(done) > 0 || timeout == 0 {
			return done
		}
		if timeout > 0 && expired == nil {
			expired = time.After(timeout)
		}
		select {
		case <-d.wake:
		case <-expired:
			return nil
		case <-d.ctx.Done():
			return nil
		}
	}
}

func (d *dispatcher) collect() (done []object.Completion) {
	d.lock.Lock()
	finished := d.finished
	d.finished = nil
	d.lock.Unlock()
	if d.ctx.Err() != nil {
		return nil // they failed because the script is being stopped, which it must not catch
	}
	for _, call := range finished {
		d.running--
		call.cancel()
		if d.calls[call.ID] != nil {
			delete(d.calls, call.ID)
			done = append(done, call.Completion)
		}
	}
	d.advance()
	return done
}

// close lets the workers go once their calls return. The context must already have ended.
func (d *dispatcher) close() { close(d.work) }

// serve runs call, if there is one, and then those that it is sent.
func (d *dispatcher) serve(call *hostCall) {
	finished := false
	defer func() {
		if finished {
			d.alive.add(-1)
			return
		}
		// The function panicked or called runtime.Goexit. Another worker takes this one's place.
		call.Err = errors.New("it ended its goroutine without returning")
		if cause := recover(); cause != nil {
			call.Err = fmt.Errorf("panic: %v", cause)
		}
		d.finish(call)
		go d.serve(nil)
	}()
	if call == nil {
		call = <-d.work
	}
	for ; call != nil; call = <-d.work {
		result, err := call.function.Call(call.ctx, call.arguments)
		call.Result, call.Err = result, settle(err)
		d.finish(call)
	}
	finished = true
}

// settle reads an error while its faults, such as a nil pointer's Error method, are still the function's own.
func settle(err error) error {
	if err == nil {
		return nil
	}
	if chosen, ok := err.(*CallError); ok {
		return failureOf(chosen)
	}
	return errors.New(err.Error())
}

func (d *dispatcher) finish(call *hostCall) {
	d.lock.Lock()
	d.finished = append(d.finished, call)
	d.lock.Unlock()
	select {
	case d.wake <- struct{}{}:
	default:
	}
}

// workerCount is a WaitGroup whose wait can time out without leaving a goroutine behind.
type workerCount struct {
	lock  sync.Mutex
	count int
	idle  chan struct{}
}

func (w *workerCount) add(n int) {
	w.lock.Lock()
	defer w.lock.Unlock()
	if w.count == 0 {
		w.idle = make(chan struct{})
	}
	if w.count += n; w.count == 0 {
		close(w.idle)
	}
}

// wait returns how many workers are left once none is, or after timeout.
func (w *workerCount) wait(timeout time.Duration) int {
	w.lock.Lock()
	count, idle := w.count, w.idle
	w.lock.Unlock()
	if count == 0 {
		return 0
	}
	select {
	case <-idle:
	case <-time.After(timeout):
	}
	w.lock.Lock()
	defer w.lock.Unlock()
	return w.count
}
