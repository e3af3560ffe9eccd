package sandboa

import (
	"context"

	"github.com/sandboa/sandboa/internal/fit"
)

// structuredAnswer is the result of execute_python.
type structuredAnswer struct {
	Stdout string           `json:"stdout"`
	Stderr string           `json:"stderr"`
	Value  *string          `json:"value"`
	Error  *structuredError `json:"error"`
	Notes  string           `json:"notes,omitempty"`
}

type structuredError struct {
	Type      string `json:"type"`
	Message   string `json:"message"`
	Traceback string `json:"traceback"`
}

// runStructured is Run with the parts of the answer kept apart. They share the limit in the same way.
func (p *script) runStructured(ctx context.Context, code string, showsImages bool) (structuredAnswer, outcome) {
	s := p.session
	stdout, stderr := &fit.Capped{Limit: s.maxChars}, &fit.Capped{Limit: s.maxChars}
	o := p.runForModel(ctx, code, stdout, stderr, showsImages)
	result, err := o.Result, o.err

	var answer structuredAnswer
	var failure structuredError
	switch e := result.Error; {
	case err != nil:
		failure, answer.Error = structuredError{Type: "SandboxError", Message: "the script was stopped: " + err.Error()}, &failure
	case e != nil:
		failure, answer.Error = structuredError{fit.First(e.Type, fit.MinShare), e.Message, e.Traceback}, &failure
	case result.Value != "":
		answer.Value = &result.Value
	}
	parts := []fit.Part{
		stdout.Part(), stderr.Part(), fit.Whole(result.Value),
		fit.Whole(failure.Message), fit.Whole(failure.Traceback), fit.Whole(o.notes),
	}
	fields := []*string{&answer.Stdout, &answer.Stderr, &result.Value, &failure.Message, &failure.Traceback, &answer.Notes}
	for i, room := range fit.Share(s.maxChars, parts) {
		*fields[i] = parts[i].Cut(room)
	}
	return answer, o
}
