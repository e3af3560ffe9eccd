package python

import (
	"context"
	"encoding/json"
	"io"
)

// Request is one piece of code to run in a session.
type Request struct {
	Code string
	// Filename names the code in tracebacks and becomes __file__, unless it is
	// in angle brackets. The default is <call N>.
	Filename string
	// Args, if set, become sys.argv.
	Args []string
	// Functions are the host functions of this call. A function that a script
	// saved in an earlier call stands for the one of the same name here.
	Functions []Function
	// Stdout and Stderr receive output as it is printed, and are not used after
	// the call returns. Where one is nil, the Result holds that output, and it
	// counts as the session's memory.
	Stdout, Stderr io.Writer
	// DiscardValue skips the repr of the last expression.
	DiscardValue bool
}

// Result is what became of a Request. A fault of the script is a result, not a Go error.
type Result struct {
	// Stdout and Stderr hold the output for which the request gave no writer.
	Stdout, Stderr string
	// Value is the repr of the last expression, or empty if that is None or there is none.
	Value string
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
	// Images are the figures that the script drew, in a sandbox that has matplotlib.
	Images []Image
}

// Image is a picture, such as a PNG file's bytes with the media type image/png.
type Image struct {
	MediaType string
	Data      []byte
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

// Function is a Go function that scripts call as an async function.
type Function struct {
	// Name is an identifier. It is looked up after the script's globals and the built-ins.
	Name string
	// Params are the parameters, in the order of positional arguments.
	Params []Param
	// ExtraKeywords accepts keyword arguments that name no parameter.
	ExtraKeywords bool
	// Signature is shown when the arguments are wrong. The default lists the parameters' names.
	Signature string
	// Doc is the function's __doc__.
	Doc string
	// Call receives the arguments as a JSON object and returns a JSON value. It
	// runs on a goroutine of its own, beside other calls, and ctx is cancelled
	// when the awaiting task is or the script ends. An error or a panic raises
	// ToolError; a [CallError] can choose another exception.
	Call func(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error)
}

// Param is a parameter of a [Function].
type Param struct {
	// Name is the keyword in Python.
	Name string
	// Key is its name in the JSON object, if that differs.
	Key string
	// Optional parameters may be left out, and are then absent from the object.
	Optional bool
	// OmitNone treats None as leaving an optional parameter out.
	OmitNone bool
}

// CallError is an error of a [Function] that chooses the exception it raises.
type CallError struct {
	Kind    ErrorKind
	Message string
}

func (e *CallError) Error() string { return e.Message }

// ErrorKind selects the exception that a [CallError] raises.
type ErrorKind int

const (
	// Failed raises ToolError.
	Failed ErrorKind = iota
	// WrongArguments raises a TypeError that shows the function's signature.
	WrongArguments
	// Refused raises PermissionError.
	Refused
)
