package python

import "github.com/sandboa/sandboa/internal/protocol"

// The interpreter takes the same requests, and gives the same results, as every other sandbox.
type (
	// Request is one piece of code to run, with its inputs, host functions and output writers.
	Request = protocol.Request
	// Result is what became of a Request. A fault of the script is a result, not a Go error.
	Result = protocol.Result
	// Exception describes an uncaught exception.
	Exception = protocol.Exception
	// Image is a picture, such as a PNG file's bytes with the media type image/png.
	Image = protocol.Image
	// Function is a Go function that scripts call as an async function.
	Function = protocol.Function
	// Param is a parameter of a Function.
	Param = protocol.Param
	// CallError is an error of a Function that chooses the exception it raises.
	CallError = protocol.CallError
	// ErrorKind selects the exception that a CallError raises.
	ErrorKind = protocol.ErrorKind
	// Mount shows scripts a read-only directory.
	Mount = protocol.Mount
	// Limits bound what scripts can use. Zero selects a field's default, and a negative value removes the limit.
	Limits = protocol.Limits
	// Journal keeps what a script gets from outside, so that it can be run again to the same point.
	Journal = protocol.Journal
	// Divergence is the error of a replay that differs from its Journal.
	Divergence = protocol.Divergence
)

const (
	// Failed raises ToolError.
	Failed = protocol.Failed
	// WrongArguments raises a TypeError that shows the function's signature.
	WrongArguments = protocol.WrongArguments
	// Refused raises PermissionError.
	Refused = protocol.Refused
	// Deferred keeps the call open in a script that has a Journal, and otherwise raises ToolError.
	Deferred = protocol.Deferred
)
