package python

import (
	"fmt"
	"path"
	"runtime"
	"strings"

	"github.com/sandboa/sandboa/internal/py/lib/asyncio"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/traceback"
)

// maxListed is how many tasks the warnings name.
const maxListed = 5

// setException records what ended the script.
func setException(r *Result, t *object.Thread, e *object.Exception) {
	if limit := t.Limits().Memory; limit > 0 && e.Type() == object.MemoryError && len(e.Args.Items) == 0 {
		e.Args = object.Errorf(object.MemoryError, "the session can hold %.4g MB; `del` large variables, or work in smaller pieces", float64(limit)/1e6).Args
	}
	report := traceback.Format(t, e, traceback.Options{HideLibrary: true})
	r.Value, r.Exited, r.ExitCode = "", false, 1
	r.Error = &Exception{Type: report.Summary, Traceback: report.Text, Syntax: e.Traceback == nil && e.Type().IsSubtype(object.SyntaxError)}
	if end := strings.IndexAny(report.Summary, ":\n"); end >= 0 {
		r.Error.Type, r.Error.Message = report.Summary[:end], strings.TrimPrefix(report.Summary[end:], ": ")
	}
	if e.Type().IsSubtype(object.SystemExit) {
		setExit(r, t, e)
	}
}

// setExit follows python: None is success, an int is the status, and anything else is a message.
func setExit(r *Result, t *object.Thread, e *object.Exception) {
	r.Exited, r.Error.Traceback = true, ""
	code, err := t.GetAttr(object.Ref(e), t.MakeStr("code"))
	switch {
	case err != nil:
	case code.IsNone():
		r.ExitCode = 0
	case code.IsInstance(object.IntType):
		if r.ExitCode, err = t.ToInt(code); err != nil {
			r.ExitCode = -1
		}
	default:
		r.Error.Traceback = r.Error.Message + "\n"
	}
	if r.ExitCode == 0 {
		r.Error = nil
	}
}

func describeUnawaited(functions []string) (warnings []string) {
	for _, name := range functions {
		warnings = append(warnings, fmt.Sprintf("a call of %s() was never awaited, so it did not run; write `await %[1]s(...)`.", name))
	}
	return warnings
}

func describeLeftovers(t *object.Thread, left asyncio.Leftovers) (warnings []string) {
	switch names := left.Cancelled; {
	case len(names) == 1:
		warnings = append(warnings, names[0]+" was still running when the code ended, and was cancelled.")
	case len(names) > 1:
		if len(names) > maxListed {
			names = append(names[:maxListed:maxListed], "...")
		}
		warnings = append(warnings, fmt.Sprintf("%d tasks were still running when the code ended, and were cancelled: %s",
			len(left.Cancelled), strings.Join(names, ", ")))
	}
	if names := left.Threads; len(names) > 0 {
		if len(names) > maxListed {
			names = append(names[:maxListed:maxListed], "...")
		}
		warnings = append(warnings, "These threads had not finished when the code ended, and go on only while other code runs: "+strings.Join(names, ", "))
	}
	for i, failure := range left.Unretrieved {
		if i == maxListed {
			return append(warnings, fmt.Sprintf("%d more tasks failed, and nothing awaited them.", len(left.Unretrieved)-i))
		}
		report := traceback.Format(t, failure.Exception, traceback.Options{MaxFrames: 1, MaxBytes: 1000})
		warnings = append(warnings, failure.Task+" failed, and nothing awaited it: "+report.Summary)
	}
	return warnings
}

// internalError describes a panic, with enough of the Go stack to report the bug and no path of the host.
func internalError(cause any) *Exception {
	e := &Exception{Type: "SystemError", Message: fmt.Sprintf("internal error in sandboa: %v", cause)}
	var stack [16]uintptr
	frames := runtime.CallersFrames(stack[:runtime.Callers(4, stack[:])])
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		e.Traceback += fmt.Sprintf("  in %s (%s:%d)\n", path.Base(frame.Function), path.Base(frame.File), frame.Line)
	}
	e.Traceback += e.Error() + "\n"
	return e
}
