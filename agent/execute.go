package agent

import (
	"context"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/sandbox"
)

// ExecuteCode runs one snippet for the caller, with no model, as
// [sandboa.ExecuteCode] does. It runs in the agent's Sandbox, unless options.RunIn names another.
func (a *Agent) ExecuteCode(ctx context.Context, code string, options sandboa.CodeOptions) (sandbox.Execution, error) {
	return a.executor.ExecuteCode(ctx, code, options)
}

// Close ends the snippets of [Agent.ExecuteCode], and removes the files that were kept between them. Chats need no closing.
func (a *Agent) Close() error { return a.executor.Close() }
