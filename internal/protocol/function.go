package protocol

import (
	"context"
	"encoding/json"
)

// Function is a Go function that scripts call as an async function.
type Function struct {
	// Name is an identifier. It is looked up after the script's globals and the built-ins.
	Name string
	// Params are the parameters, in the order of positional arguments.
	Params []Param
	// ExtraKeywords accepts keyword arguments that name no parameter.
	ExtraKeywords bool
	// Schema, if set, is the JSON Schema of the arguments. It is not enforced. It decides how
	// bytes, a Decimal or a datetime is written, and where a str must not stand for bytes.
	Schema json.RawMessage
	// Signature is shown when the arguments are wrong. The default lists the parameters' names.
	Signature string
	// Doc is the function's __doc__.
	Doc string
	// Call receives the arguments as a JSON object and returns a JSON value. It
	// runs on a goroutine of its own, beside other calls, and ctx is cancelled
	// when the awaiting task is or the script ends. An error or a panic raises
	// ToolError; a [CallError] can choose another exception.
	Call func(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error)
	// CallNumbered, if set, is used in place of Call. number tells the calls of one script apart, and is the same in a replay.
	CallNumbered func(ctx context.Context, number uint64, arguments json.RawMessage) (json.RawMessage, error)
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
	// Deferred raises nothing in a script that has a journal: the call stays open, and is made again when the script is resumed.
	Deferred
)
