// Package tool defines the tools that a model or its scripts call, and the
// one gate that every call passes.
//
// Arguments and results cross as JSON text, never through map[string]any or
// float64, so key order, 64-bit ids and the difference between 1 and 1.0 survive.
package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/sandboa/sandboa/internal/toolspec/schema"
)

// Tool is a function that a model can call. Make one from a Go function with
// [New], or fill in the fields for a raw schema and handler. A Tool is safe
// for concurrent use, and must not be changed or copied after its first use.
type Tool struct {
	// Name may be any text; in Python it is made into an identifier.
	Name string
	// Source names where the tool comes from, such as an MCP server. The tool is then
	// always known as source_name, and also by its name alone if no other tool has that.
	Source string
	// SourceInstructions is what the source says about using its tools, such as an MCP server's
	// instructions. The model is shown its first 2,000 characters, quoted, with the source's stubs.
	SourceInstructions string
	// Qualified withholds the name alone, as when a server whose tools are unknown might have it too.
	Qualified bool
	// Description starts with a summary paragraph, and may have a "Returns:" section.
	Description string
	// InputSchema is the JSON Schema of the arguments, an object. The order of
	// its properties is that of positional arguments. Empty means no parameters.
	InputSchema json.RawMessage
	// OutputSchema, if set, gives the result its type in the stub. Results are not checked against it.
	OutputSchema json.RawMessage
	// Callers says who may call the tool. Zero means everyone.
	Callers Caller
	// Default is the tool's standing unless a rule says [Permit]: Ask for one that
	// destroys data, say. A stricter rule still wins.
	Default Verdict
	// Idempotent says that two calls with the same [Call.ID] have the effect of one, as those of a tool that only reads do.
	Idempotent bool
	// Like, if set, is a tool whose powers this one has too. What the rules say of it is then part of this one's default.
	Like *Tool
	// Title, Annotations and Meta are MCP's title, annotations and _meta, which the gateway passes on to its client.
	Title             string
	Annotations, Meta json.RawMessage
	// Handler does the work. Call it through a [Gate].
	Handler Handler

	once  sync.Once
	input *schema.Schema
	err   error
}

// Handler runs a tool. The arguments are a JSON object that fits the input
// schema. An empty result is null. Handlers run concurrently, and should return
// soon after ctx is cancelled. The text of an error is shown to the model.
// [CallFrom] gives a handler its call's id and the calling session's workspace.
type Handler func(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error)

// Caller is where a call comes from, or a set of such places.
type Caller uint8

const (
	// Direct is the model's own tool call.
	Direct Caller = 1 << iota
	// Sandbox is a call from a script.
	Sandbox
)

// Allows reports whether caller may call the tool.
func (t *Tool) Allows(caller Caller) bool { return t.Callers == 0 || t.Callers&caller != 0 }

// WithCallers returns a copy of the tool that others may call.
func (t *Tool) WithCallers(callers Caller) *Tool {
	copied := t.Clone()
	copied.Callers = callers
	return copied
}

// Clone returns a copy, in which any field but the schemas may be changed before its first use.
func (t *Tool) Clone() *Tool {
	copied := &Tool{
		Name: t.Name, Source: t.Source, Qualified: t.Qualified, Description: t.Description,
		InputSchema: t.InputSchema, OutputSchema: t.OutputSchema, Callers: t.Callers, Default: t.Default, Like: t.Like,
		Title: t.Title, Annotations: t.Annotations, Meta: t.Meta, Handler: t.Handler,
		SourceInstructions: t.SourceInstructions, Idempotent: t.Idempotent,
	}
	err := t.Check()
	copied.once.Do(func() { copied.input, copied.err = t.input, err })
	return copied
}

// Check reports what is wrong with the tool's definition, if anything is.
func (t *Tool) Check() error {
	if t == nil {
		return errors.New("a tool is nil")
	}
	t.once.Do(func() {
		if t.err == nil {
			t.err = t.prepare()
		}
		if t.err != nil {
			t.err = fmt.Errorf("tool %q: %w", t.Name, t.err)
		}
	})
	return t.err
}

func (t *Tool) prepare() (err error) {
	if t.Name == "" {
		return errors.New("it has no name")
	}
	if t.Handler == nil {
		return errors.New("it has no handler")
	}
	if t.input, err = schema.Parse(t.InputSchema); err != nil {
		return fmt.Errorf("input schema: %w", err)
	}
	if types := t.input.Flatten().Types; types != 0 && types&schema.Object == 0 {
		return errors.New("its input must be an object (in Go, a struct or a map), since arguments have names")
	}
	if _, err = schema.Parse(t.OutputSchema); err != nil {
		return fmt.Errorf("output schema: %w", err)
	}
	return nil
}
