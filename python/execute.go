package python

import (
	"context"
	"errors"
	"strings"

	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/py/hostcall"
	"github.com/sandboa/sandboa/internal/py/lib/asyncio"
	"github.com/sandboa/sandboa/internal/py/lib/json"
	"github.com/sandboa/sandboa/internal/py/lib/sys"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/support/lifetime"
	"github.com/sandboa/sandboa/internal/py/vm"
	"github.com/sandboa/sandboa/internal/replay"
	"github.com/sandboa/sandboa/internal/toolspec/govalue"
)

// execute runs one request under the budget, and recovers a panic of the interpreter.
func (s *Session) execute(ctx context.Context, request *Request, functions []hostcall.Declaration) (result Result, err error) {
	inputs, err := govalue.Inputs(request, s.options.Limits.MaxResultBytes)
	if err != nil {
		return Result{}, err
	}
	if s.interpreter == nil {
		s.start()
	}
	t := s.interpreter.Thread
	t.Begin(ctx)
	var script *replay.Script
	defer func() {
		if cause := recover(); cause != nil {
			result, err = Result{Error: internalError(cause), ExitCode: 1, Reset: true}, nil
		}
		t.End()
		t.ResetScopes()
		if failure := s.host.files.Flush(); failure != nil {
			result.Warnings = append(result.Warnings, "what was written to a file that is still open could not be saved: "+failure.Error())
		}
		if request.Stdout == nil || request.Stderr == nil {
			held := object.State[heldOutput](t)
			result.Stdout, result.Stderr = held.stdout.String(), held.stderr.String()
			*held = heldOutput{}
		}
		for _, data := range hostcall.TakeImages(t) {
			if image, ok := protocol.ReadImage(data); ok {
				result.Images = append(result.Images, image)
			}
		}
		switch {
		case script != nil:
			result, err = s.endScript(script, result, err)
		case result.Reset:
			s.discard()
		default:
			t.Settle()
		}
	}()

	s.isDurable = request.Journal != nil
	if s.isDurable {
		script = s.beginScript(ctx, request, functions)
	}
	value, failure := s.evaluate(request, functions, inputs, &result)
	finish := asyncio.Finish
	if e := object.Catch(failure); e != nil {
		if !object.Matches(e, object.SystemExit) {
			finish = asyncio.FinishFailed
			sys.CallExceptHook(t, e)
		}
		setException(&result, t, e)
		failure = t.Halted() // describing the exception runs the script's code
	}
	left, stopped := finish(t)
	stopped = errors.Join(stopped, lifetime.EndCall(t))
	if request.Last && !s.isDurable && stopped == nil {
		stopped = lifetime.Exit(t)
	}
	unawaited := append(hostcall.End(t), vm.TakeUnawaited(t)...)
	if stop, ok := errors.AsType[*budget.Stop](errors.Join(failure, stopped)); ok {
		err = s.reportStop(stop.Cause, &result)
		return result, err
	}
	result.Warnings = append(describeUnawaited(unawaited), describeLeftovers(t, left)...)
	// This comes last, so that a limit which it reaches costs the script nothing but the JSON.
	if result.Error == nil && !request.DiscardValue && !request.DiscardJSON {
		result.JSON, result.NotData = hostcall.EncodeResult(t, value)
	}
	return result, nil
}

// evaluate runs the code, and takes the repr of its last value while the budget still runs.
func (s *Session) evaluate(request *Request, functions []hostcall.Declaration, inputs []govalue.Input, result *Result) (object.Value, error) {
	t := s.interpreter.Thread
	err := t.Halted()
	if request.Journal == nil {
		err = hostcall.Begin(t, functions, s.callLimits())
	}
	if err == nil {
		err = s.identifyScript(request)
	}
	if err == nil {
		err = s.setInputs(inputs)
	}
	if err != nil {
		return object.None, err
	}
	value, err := s.interpreter.Execute(request.Code, request.Filename)
	if err == nil && request.DiscardValue {
		t.ResetScopes() // the value is dropped
	}
	if err != nil || request.DiscardValue || value.IsNone() {
		return object.None, err
	}
	text, err := t.Repr(value)
	if err != nil {
		return object.None, err
	}
	result.Value = strings.ToValidUTF8(text.String(), "\uFFFD")
	return value, nil
}

func (s *Session) callLimits() hostcall.Limits {
	limits := &s.options.Limits
	return hostcall.Limits{Calls: limits.MaxCalls, ResultBytes: limits.MaxResultBytes, Images: protocol.MaxImages, ImageBytes: protocol.MaxImageBytes}
}

// setInputs decodes every input before it sets any, so that a failure leaves the variables as they were.
func (s *Session) setInputs(inputs []govalue.Input) error {
	t := s.interpreter.Thread
	defer t.CloseScope(t.OpenScope())
	values := make([]object.Value, len(inputs))
	for i, input := range inputs {
		var err error
		if !input.IsBytes {
			values[i], err = json.Decode(t, input.Data)
		} else if err = t.Charge(len(input.Data)); err == nil {
			values[i] = t.NewBytes(string(input.Data))
		}
		if err != nil {
			return err
		}
		t.Keep(values[i])
	}
	for i, input := range inputs {
		if err := s.interpreter.Globals.SetName(t, input.Name, values[i]); err != nil {
			return err
		}
	}
	return nil
}

// identifyScript sets sys.argv and __file__.
func (s *Session) identifyScript(request *Request) error {
	t := s.interpreter.Thread
	if request.Args != nil {
		if err := sys.SetArgv(t, request.Args); err != nil {
			return err
		}
	}
	if strings.HasPrefix(request.Filename, "<") {
		return nil
	}
	return s.interpreter.Globals.SetName(t, "__file__", t.NewStr(object.Sanitize(request.Filename)))
}

// reportStop puts a limit that ended the script in the result, or returns the cancellation that did.
func (s *Session) reportStop(cause error, result *Result) error {
	t, limits := s.interpreter.Thread, s.options.Limits
	var e *object.Exception
	timeout, _ := cause.(protocol.Timeout)
	switch cause {
	case budget.ErrCPU:
		e = object.Errorf(object.TimeoutError, "the session used its %g s of CPU time", limits.MaxDuration.Seconds())
		result.Reset = true
	case timeout:
		e = object.Errorf(object.TimeoutError, "%s", timeout.Error())
	case budget.ErrMemory:
		e = object.Errorf(object.MemoryError, "the script kept growing after it reached the memory limit")
	default:
		result.Value, result.Error = "", nil
		return cause
	}
	e.Traceback = vm.StopTraceback(t)
	setException(result, t, e)
	return nil
}
