package guest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/sandboa/sandboa/python"
	"github.com/sandboa/sandboa/sandbox"
)

const (
	// interruptGrace is how long a script has to unwind, before its worker is replaced.
	interruptGrace = 2 * time.Second
	// maxWaitingBytes bounds the arguments that the host holds for one script.
	maxWaitingBytes = 256 << 20
	maxMessageBytes = 64 << 10
	maxWarnings     = 20
)

// call is the host's side of one request. Only the goroutine of run uses it.
type call struct {
	worker    *worker
	config    sandbox.Config
	functions map[string]*sandbox.Function
	output    *Output
	values    values

	accepted, interrupted bool
	digest                *string // of the working directory afterwards, if the worker gave one

	pending      map[uint32]*toolCall
	queue        []*toolCall
	finished     chan *toolCall
	made         int
	running      int
	waitingBytes int
}

type toolCall struct {
	id        uint32
	name      string
	arguments []byte
	size      int
	cancel    context.CancelFunc // set once it runs
}

func newCall(w *worker, config sandbox.Config, functions map[string]*sandbox.Function, output *Output) *call {
	return &call{worker: w, config: config, functions: functions, output: output, pending: map[uint32]*toolCall{}, finished: make(chan *toolCall)}
}

func (c *call) run(ctx context.Context, id uint32, request *sandbox.Request) (result sandbox.Result, err error) {
	payload, err := c.encode(request)
	if err != nil {
		return result, err
	}
	sent := make(chan struct{})
	go func() {
		defer close(sent)
		c.worker.send(frame{frameRun, id, payload})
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
	defer endTools()
	var expired <-chan time.Time
	for cancelled := ctx.Done(); ; {
		select {
		case f, open := <-c.worker.frames:
			switch {
			case !open:
				return done, false
			case f.kind == frameDone && f.id == id && json.Unmarshal(f.payload, &done) == nil:
				if done.Strays {
					c.worker.stop(context.Cause(ctx))
				}
				return done, !done.Strays
			case !c.handle(f):
				c.worker.stop(errProtocol)
				return report{}, false
			}
		case finished := <-c.finished:
			c.running, c.waitingBytes = c.running-1, c.waitingBytes-finished.size
			delete(c.pending, finished.id)
		case <-cancelled:
			c.interrupted, cancelled, expired = true, nil, time.After(interruptGrace)
			if context.Cause(ctx) == python.ErrClosed {
				expired = time.After(0)
			}
			go func() {
				<-sent
				c.worker.send(frame{kind: frameInterrupt, id: id})
			}()
		case <-expired:
			c.worker.stop(context.Cause(ctx))
			return done, false
		}
		c.advance(toolCtx)
	}
}

// handle reports whether a frame is one that an honest worker could have sent.
func (c *call) handle(f frame) bool {
	switch f.kind {
	case frameReady:
		c.accepted = true
	case frameStdout:
		_, _ = c.output.Stdout().Write(f.payload)
	case frameStderr:
		_, _ = c.output.Stderr().Write(f.payload)
	case frameImage, frameValue:
		return c.values.take(f, c.config.Limits)
	case frameCall:
		const overhead = 256
		name, arguments, _ := bytes.Cut(f.payload, []byte("\n"))
		t := &toolCall{id: f.id, name: string(name), arguments: arguments, size: len(f.payload) + overhead}
		c.made, c.waitingBytes = c.made+1, c.waitingBytes+t.size
		if limit := c.config.Limits.MaxCalls; limit > 0 && c.made > limit || c.pending[f.id] != nil || c.waitingBytes > maxWaitingBytes {
			return false
		}
		c.pending[f.id], c.queue = t, append(c.queue, t)
	case frameCancel:
		if t := c.pending[f.id]; t != nil && t.cancel != nil {
			t.cancel()
		} else if t != nil {
			delete(c.pending, f.id)
			c.waitingBytes, t.arguments = c.waitingBytes-t.size, nil
		}
	default:
		return false
	}
	return true
}

// advance starts queued tool calls. One keeps its place until its result is taken, so results never pile up.
func (c *call) advance(ctx context.Context) {
	parallel := c.config.Limits.MaxParallelCalls
	for len(c.queue) > 0 && (parallel < 0 || c.running < parallel) && ctx.Err() == nil {
		t := c.queue[0]
		if c.queue[0], c.queue = nil, c.queue[1:]; c.pending[t.id] != t {
			continue
		}
		var own context.Context
		own, t.cancel = context.WithCancel(ctx)
		c.running++
		go func() {
			var result json.RawMessage
			err := errors.New("it ended its goroutine without returning")
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("panic: %v", cause)
				}
				if own.Err() == nil { // otherwise it failed because the script is being stopped, which it must not catch
					c.worker.send(answer(t.id, result, err))
				}
				t.cancel()
				select {
				case c.finished <- t:
				case <-ctx.Done():
				}
			}()
			result, err = c.invoke(own, t)
		}()
	}
}

func (c *call) invoke(ctx context.Context, t *toolCall) (json.RawMessage, error) {
	function := c.functions[t.name]
	if function == nil {
		return nil, &python.CallError{Kind: python.Refused, Message: "it is not available in this call"}
	}
	if !bytes.HasPrefix(t.arguments, []byte("{")) || !json.Valid(t.arguments) {
		return nil, &python.CallError{Kind: python.WrongArguments, Message: "the arguments are not a JSON object"}
	}
	result, err := function.Call(ctx, t.arguments)
	if chosen, ok := err.(*python.CallError); ok {
		return nil, &python.CallError{Kind: chosen.Kind, Message: chosen.Message}
	}
	if err != nil {
		return nil, errors.New(err.Error()) // while a fault in Error is still the function's own
	}
	if limit := c.config.Limits.MaxResultBytes; limit > 0 && len(result) > limit {
		return nil, fmt.Errorf("its result is %d bytes, over the limit of %d; ask it for less", len(result), limit)
	}
	return result, nil
}

func answer(id uint32, result json.RawMessage, err error) frame {
	if err == nil {
		return frame{frameResult, id, result}
	}
	kind, message := python.Failed, err.Error()
	if chosen, ok := err.(*python.CallError); ok {
		kind = chosen.Kind
	}
	if len(message) > maxMessageBytes {
		message = message[:maxMessageBytes] + "..."
	}
	return frame{frameFailure, id, append([]byte{byte(kind)}, message...)}
}
