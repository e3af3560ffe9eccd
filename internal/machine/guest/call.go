package guest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"github.com/sandboa/sandboa/internal/calls"
	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/wire"
	"github.com/sandboa/sandboa/sandbox"
)

const (
	// interruptGrace is how long a script has to unwind, before its worker is replaced.
	interruptGrace = 2 * time.Second
	// maxWaitingBytes bounds the arguments that the host holds for one script.
	maxWaitingBytes = 256 << 20
)

// call is the host's side of one request. Only the goroutine of run uses it, but for the fields that are atomic.
type call struct {
	machine   *Machine
	worker    *worker
	config    sandbox.Config
	functions calls.Functions
	output    *Output
	exits     bool   // it is the session's last
	aside     *aside // nil unless it saves or loads
	reply     wire.Reply

	accepted, interrupted bool
	digest                *string                // of the working directory afterwards, if the worker gave one
	interim               atomic.Pointer[string] // the same, as of the latest tool call

	workers *calls.Workers
}

// maxValueBytes bounds the JSON of the last value. A machine kills a worker that passes its
// memory limit, so the JSON, with the copies made to send it, must be a small part of that.
func maxValueBytes(limits *sandbox.Limits) int {
	most := int64(protocol.MaxFrameBytes)
	for _, limit := range []int64{int64(limits.MaxResultBytes), limits.MaxMemory / 16} {
		if limit > 0 {
			most = min(most, limit)
		}
	}
	return int(most)
}

func (c *call) run(ctx context.Context, id uint32, request *sandbox.Request) (result sandbox.Result, err error) {
	c.reply = wire.Reply{Stdout: c.output.Stdout(), Stderr: c.output.Stderr(), MaxWaitingBytes: maxWaitingBytes}
	if c.reply.Request, err = wire.NewRequest(request, &c.config.Limits, maxValueBytes(&c.config.Limits)); err != nil {
		return result, err
	}
	c.reply.Request.Digest, c.reply.Request.Exit = c.worker.host.mirror != nil, c.exits
	payload := c.reply.Request.Payload()
	c.worker.used = true
	sent := make(chan struct{})
	go func() {
		defer close(sent)
		c.worker.send(protocol.Frame{Kind: protocol.FrameRun, ID: id, Payload: payload})
	}()
	done, alive := c.serve(ctx, id, sent)
	c.digest, c.interrupted = done.Digest, c.interrupted && !done.LateInterrupt

	result = c.reply.Result(&done)
	result.Reset = !alive
	result.Stdout, result.Stderr = c.output.held[0].String(), c.output.held[1].String()
	limit, limited := errors.AsType[LimitError](context.Cause(ctx))
	switch {
	case limited && (c.interrupted || sandbox.Limit(limit) == sandbox.OutputLimit):
		e := limitException(sandbox.Limit(limit), c.config)
		if done.Error != nil { // it shows where the script was
			e.Traceback = strings.TrimSuffix(done.Error.Traceback, done.Error.Error()+"\n") + e.Error() + "\n"
		}
		result.Value, result.Error, result.ExitCode, result.Exited, result.Warnings = "", e, 1, false, nil
	case c.interrupted:
		result.Value, result.Error, result.Warnings, err = "", nil, nil, context.Cause(ctx)
	case !alive:
		result.Error, result.ExitCode = c.worker.exception(c.config), cmp.Or(c.worker.exit.Code, 1)
	}
	if err == nil {
		c.reply.AddJSON(&result, &done)
	}
	return result, err
}

// serve handles frames until the request is done. If the worker is not alive, it has been stopped.
func (c *call) serve(ctx context.Context, id uint32, sent <-chan struct{}) (done wire.Report, alive bool) {
	toolCtx, endTools := context.WithCancel(ctx)
	c.reply.Calls = calls.New(toolCtx, calls.Options{Functions: c.functions, Limits: &c.config.Limits, Workers: c.workers, Invoke: c.invoke, Deliver: c.answer})
	defer c.reply.Calls.Close()
	defer endTools()
	var expired <-chan time.Time
	for cancelled := ctx.Done(); ; {
		select {
		case f, open := <-c.worker.frames:
			switch {
			case !open:
				return done, false
			case f.Kind == protocol.FrameDone && f.ID == id && json.Unmarshal(f.Payload, &done) == nil:
				if done.Strays {
					c.worker.stop(context.Cause(ctx))
				}
				return done, !done.Strays
			case !c.handle(f):
				c.worker.stop(protocol.ErrFrame)
				return wire.Report{}, false
			}
		case <-c.reply.Calls.Finished():
			c.reply.Calls.Collect(nil)
		case <-cancelled:
			c.interrupted, cancelled, expired = true, nil, time.After(interruptGrace)
			if context.Cause(ctx) == protocol.ErrClosed {
				expired = time.After(0)
			}
			go func() {
				<-sent
				c.worker.send(protocol.Frame{Kind: protocol.FrameInterrupt, ID: id})
			}()
		case <-expired:
			c.worker.stop(context.Cause(ctx))
			return done, false
		}
	}
}

// handle reports whether a frame is one that an honest worker could have sent.
func (c *call) handle(f protocol.Frame) bool {
	switch f.Kind {
	case protocol.FrameReady:
		c.accepted = true
	case protocol.FramePart:
		return c.aside.take(f)
	case protocol.FrameFiles:
		var digest *string
		if json.Unmarshal(f.Payload, &digest) != nil {
			return false
		}
		c.interim.Store(digest)
	default:
		return c.reply.Take(f)
	}
	return true
}

// invoke gives a function the script's files, and the script the function's, as if both saw one directory.
func (c *call) invoke(ctx context.Context, function *protocol.Function, arguments json.RawMessage) (json.RawMessage, error) {
	if host := c.worker.host; host.mirror != nil {
		c.machine.shareWithHost(host, c.interim.Load())
		defer c.machine.shareWithGuest(host)
	}
	return wire.Invoke(ctx, function, arguments)
}

// answer blocks until the worker takes the outcome, so the call keeps its place until then.
func (c *call) answer(outcome calls.Outcome) { c.worker.send(wire.Answer(outcome)) }
