// Package sandbox holds the contract between run_python and the places where
// code runs, and the registry that selects one by name.
//
// A sandbox only runs code. Stubs, the prompt, rendering, truncation and the
// gate on tool calls are written once, above it.
package sandbox

import (
	"context"
	"encoding/json"

	"github.com/sandboa/sandboa/python"
)

// Session is a Python session whose variables live from one call to the next.
type Session interface {
	// Run executes code with the request's host functions. A fault of the code,
	// or a limit that it reaches, is a Result; an error means that ctx ended or
	// the sandbox itself failed. Concurrent calls run one after another, in order.
	Run(ctx context.Context, request Request) (Result, error)
	// Describe tells a model, in Markdown, what the code can reach, which modules
	// exist and what the limits are. It returns the same text each time. A session
	// may also have a method DescribeBriefly, for a prompt that must be short.
	Describe() string
	// Close ends a running call and frees the session. Files in the workspace stay.
	Close() error
}

// Config selects a sandbox and sets it up. The zero value is the embedded interpreter with its defaults.
type Config struct {
	// Type is the name that the sandbox is registered under. The default is "embedded".
	Type string
	// Workspace is the host directory that scripts see, read-write, as
	// /workspace. The default is ".workspace", created when first needed.
	Workspace string
	// Mounts are further directories, all read-only.
	Mounts []Mount
	// PythonPath lists host directories of pure-Python modules that scripts may import.
	PythonPath []string
	Limits     Limits
	// Settings is a JSON object of what only this type of sandbox knows, or
	// empty. Its factory decodes it, and refuses the keys that it does not know.
	Settings json.RawMessage
}

// Every sandbox takes the requests and gives the results that the interpreter does.
type (
	// Request is one piece of code to run, with its host functions and output writers.
	Request = python.Request
	// Result is what became of a Request.
	Result = python.Result
	// Exception describes an uncaught exception.
	Exception = python.Exception
	// Function is a Go function that scripts call as an async function.
	Function = python.Function
	// Param is a parameter of a Function.
	Param = python.Param
	// Mount shows scripts a read-only directory.
	Mount = python.Mount
	// Limits bound what scripts can use.
	Limits = python.Limits
)
