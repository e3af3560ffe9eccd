package sandboa

import (
	"context"

	"github.com/sandboa/sandboa/sandbox"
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
func (s *Session) runStructured(ctx context.Context, code string) structuredAnswer {
	stdout, stderr := &cappedOutput{limit: s.maxChars}, &cappedOutput{limit: s.maxChars}
	result, err := s.Execute(ctx, sandbox.Request{Code: cleanCode(code), Stdout: stdout, Stderr: stderr, DiscardJSON: true})
	stdout.add(result.Stdout)
	stderr.add(result.Stderr)

	var answer structuredAnswer
	var failure structuredError
	switch e := result.Error; {
	case err != nil:
		failure, answer.Error = structuredError{Type: "SandboxError", Message: "the script was stopped: " + err.Error()}, &failure
	case e != nil:
		failure, answer.Error = structuredError{firstChars(e.Type, minShare), e.Message, e.Traceback}, &failure
	case result.Value != "":
		answer.Value = &result.Value
	}
	parts := []part{
		stdout.part(), stderr.part(), wholePart(result.Value),
		wholePart(failure.Message), wholePart(failure.Traceback), wholePart(renderNotes(result, err)),
	}
	fields := []*string{&answer.Stdout, &answer.Stderr, &result.Value, &failure.Message, &failure.Traceback, &answer.Notes}
	for i, room := range share(s.maxChars, parts) {
		*fields[i] = parts[i].cut(room)
	}
	return answer
}
