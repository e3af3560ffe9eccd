package guest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"github.com/sandboa/sandboa/internal/calls"
	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/sandbox"
)

const (
	// interruptGrace is how long a script has to unwind, before its worker is replaced.
	interruptGrace = 2 * time.Second
	// maxWaitingBytes bounds the arguments that the host holds for one script.
	maxWaitingBytes = 256 << 20
	maxWarnings     = 20
)

// call is the host's side of one request. Only the goroutine of run uses it, but for the fields that are atomic.
type call struct {
	machine   *Machine
	worker    *worker
	config    sandbox.Config
	functions calls.Functions
	output    *Output
	values    values

	accepted, interrupted bool
	digest                *string                // of the working directory afterwards, if the worker gave one
	interim               atomic.Pointer[string] // the same, as of the latest tool call

	workers *calls.Workers
	tools   *calls.Dispatcher
	made    int
}

func (c *call) run(ctx context.Context, id uint32, request *sandbox.Request) (result sandbox.Result, err error) {
	payload, err := c.encode(request)
	if err != nil {
		return result, err
	}
	sent := make(chan struct{})
	go func() {
		defer close(sent)
		c.worker.send(protocol.Frame{Kind: protocol.FrameRun, ID: id, Payload: payload})
	}()
	done, alive := c.serve(ctx, id, sent)
	c.digest, c.interrupted = done.Digest, c.interrupted && !done.LateInterrupt

	result = sandbox.Result{Value: done.Value, Error: done.Error, ExitCode: done.ExitCode, Exited: done.Exited, Reset: !alive}
	result.Warnings = done.Warnings[:min(len(done.Warnings), maxWarnings)]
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
	c.values.addTo(&result, request, done, err)
	return result, err
}

// serve handles frames until the request is done. If the worker is not alive, it has been stopped.
func (c *call) serve(ctx context.Context, id uint32, sent <-chan struct{}) (done report, alive bool) {
	toolCtx, endTools := context.WithCancel(ctx)
	c.tools = calls.New(toolCtx, calls.Options{Functions: c.functions, Limits: &c.config.Limits, Workers: c.workers, Invoke: c.invoke, Deliver: c.answer})
	defer c.tools.Close()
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
				return report{}, false
			}
		case <-c.tools.Finished():
			c.tools.Collect(nil)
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
	case protocol.FrameStdout:
		_, _ = c.output.Stdout().Write(f.Payload)
	case protocol.FrameStderr:
		_, _ = c.output.Stderr().Write(f.Payload)
	case protocol.FrameImage, protocol.FrameValue:
		return c.values.take(f, c.config.Limits)
	case protocol.FrameFiles:
		var digest *string
		if json.Unmarshal(f.Payload, &digest) != nil {
			return false
		}
		c.interim.Store(digest)
	case protocol.FrameCall:
		c.made++
		if limit := c.config.Limits.MaxCalls; limit > 0 && c.made > limit || c.tools.HeldBytes()+int64(len(f.Payload)) > maxWaitingBytes {
			return false
		}
		name, arguments, _ := bytes.Cut(f.Payload, []byte("\n"))
		return c.tools.Start(uint64(f.ID), string(name), arguments)
	case protocol.FrameCancel:
		c.tools.Cancel(uint64(f.ID))
	default:
		return false
	}
	return true
}

// invoke gives a function the script's files, and the script the function's, as if both saw one directory.
func (c *call) invoke(ctx context.Context, function *protocol.Function, arguments json.RawMessage) (json.RawMessage, error) {
	if !bytes.HasPrefix(arguments, []byte("{")) || !json.Valid(arguments) {
		return nil, &protocol.CallError{Kind: protocol.WrongArguments, Message: "the arguments are not a JSON object"}
	}
	if host := c.worker.host; host.mirror != nil {
		c.machine.shareWithHost(host, c.interim.Load())
		defer c.machine.shareWithGuest(host)
	}
	return function.Call(ctx, arguments)
}

// answer blocks until the worker takes the outcome, so the call keeps its place until then.
func (c *call) answer(outcome calls.Outcome) {
	f := protocol.Frame{Kind: protocol.FrameResult, ID: uint32(outcome.ID), Payload: outcome.Result}
	if failure := outcome.Failure; failure != nil {
		f.Kind, f.Payload = protocol.FrameFailure, append([]byte{byte(failure.Kind)}, failure.Message...)
	}
	c.worker.send(f)
}
