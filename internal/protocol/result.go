package protocol

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// Result is what became of a Request. A fault of the script is a result, not a Go error.
type Result struct {
	// Stdout and Stderr hold the output for which the request gave no writer.
	Stdout, Stderr string
	// Value is the repr of the last expression, or empty if that is None or there is none.
	Value string
	// JSON is that value as data, null for None. It is nil if the script failed or the value is not data.
	JSON json.RawMessage
	// NotData says why the last value has no JSON.
	NotData string
	// Error is the exception that ended the script, or nil. sys.exit(0) is not one.
	Error *Exception
	// ExitCode is the status that python would exit with.
	ExitCode int
	// Exited reports that the script ended by SystemExit.
	Exited bool
	// Warnings tell of calls that were never awaited and tasks that were left running.
	Warnings []string
	// Reset reports that the session started afresh: variables are lost, files kept.
	Reset bool
	// Suspended reports that the script has not ended: all that it waits for is calls that were [Deferred].
	// The session has forgotten everything, and a replay of its journal goes on from there.
	Suspended bool
	// Deferred lists the numbers of those calls, in order. One that was deferred and then cancelled by the script is not among them.
	Deferred []uint64
	// Images are what the script gave to display, and the matplotlib figures that it left open.
	Images []Image
}

// Decode stores the last value in v, as [json.Unmarshal] does, except that a number in an interface
// value is a [json.Number]. If the script failed, the error wraps its [Exception].
func (r Result) Decode(v any) error {
	switch {
	case r.Error != nil:
		return fmt.Errorf("the script failed: %w", r.Error)
	case r.NotData != "":
		return errors.New("the script's last value is not data: " + r.NotData)
	case r.JSON == nil:
		return errors.New("the result has no JSON: the script was stopped, or the request discarded its value")
	}
	decoder := json.NewDecoder(bytes.NewReader(r.JSON))
	decoder.UseNumber()
	err := decoder.Decode(v)
	if _, ok := errors.AsType[*time.ParseError](err); ok {
		err = fmt.Errorf("a time.Time needs a datetime with a time zone: %w", err)
	}
	if err != nil {
		return fmt.Errorf("the script's last value does not fit %T: %w", v, err)
	}
	return nil
}

// Exception describes an uncaught exception.
type Exception struct {
	// Type is the class's name, such as KeyError.
	Type string
	// Message is what follows the name in a traceback, suggestions and notes included.
	Message string
	// Traceback is the whole report, as python prints it.
	Traceback string
	// Syntax reports that the code did not compile, so that none of it ran.
	Syntax bool
}

// Error returns the exception's type and message.
func (e *Exception) Error() string {
	if e.Message == "" {
		return e.Type
	}
	return e.Type + ": " + e.Message
}
