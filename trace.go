package sandboa

import (
	"github.com/sandboa/sandboa/internal/telemetry"
	"github.com/sandboa/sandboa/sandbox"
)

// scriptFault is the error type of a script's span. A script can give
// a class any name, data included, so only Python's own names and ToolError pass.
func scriptFault(raised *sandbox.Exception) string {
	switch {
	case raised == nil:
		return ""
	case reserved(raised.Type):
		return raised.Type
	}
	return telemetry.OtherError
}

// snippetFault is the error type of a snippet's span.
func snippetFault(execution sandbox.Execution) string {
	switch {
	case execution.Success:
		return ""
	case execution.Metadata["limit"] != nil:
		return "limit"
	}
	return "exit_code"
}
