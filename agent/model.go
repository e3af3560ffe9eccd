package agent

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/sandboa/sandboa/event"
	"github.com/sandboa/sandboa/sandbox"
)

// Model is a language model that can call tools. It is used by several chats at once.
type Model interface {
	// Generate returns the model's next message. It must not change the request.
	// A reply that did not arrive whole is an error, and one that the
	// conversation is too long for is an error that wraps [ErrContextFull].
	Generate(ctx context.Context, request Request) (Response, error)
}

// ToolLimiter is a [Model] that takes only so many tools in a request. Past that, the
// last ones become sandbox-only. A Model that wraps another should pass this method on.
type ToolLimiter interface {
	// MaxTools returns the number, or zero for any.
	MaxTools() int
}

// ErrContextFull says that the conversation no longer fits the model. A run returns it only if shortening
// the tools' results did not help. The chat keeps its history, so that the caller can shorten it and go on.
var ErrContextFull = errors.New("the conversation does not fit in the model's context window")

// Request is all that a model is sent for one step.
type Request struct {
	System   string
	Messages []Message
	Tools    []Definition
	// OnText, if set, is given each piece of the reply's text as it arrives.
	OnText func(text string)
}

// Definition describes a tool to a model.
type Definition struct {
	// Name has at most 64 ASCII letters, digits, underscores and hyphens.
	Name        string
	Description string
	// InputSchema is a JSON Schema of type object.
	InputSchema json.RawMessage
}

// Response is a model's reply.
type Response struct {
	Message Message
	Usage   Usage
	// Truncated reports that the reply reached a limit on its length.
	Truncated bool
	// BoundToPrefix reports that the conversation's reasoning is valid only with this
	// request's System and Tools. The rest of the run then sends the same ones.
	BoundToPrefix bool
	// DroppedReasoning reports that the server refused the Opaque of the request's
	// messages, and gave this reply without them. The chat then drops them too.
	DroppedReasoning bool
}

// Usage counts tokens.
type Usage = event.Usage

// Message is one entry of a chat's history. It can be stored as JSON.
type Message struct {
	Role Role   `json:"role"`
	Text string `json:"text,omitempty"`
	// Images go with the Text of a tool or of the user, such as the figures that a script drew.
	Images []Image `json:"images,omitempty"`
	// Calls are an assistant's. Each is answered by a message of RoleTool, in order.
	Calls []ToolCall `json:"calls,omitempty"`
	// CallID names the call that a message of RoleTool answers, and Failed says that its Text is an error.
	CallID string `json:"call_id,omitempty"`
	Failed bool   `json:"failed,omitempty"`
	// Note is what the agent told the model after Text, such as that the tools have changed. In a [Request] it is part of Text.
	Note string `json:"note,omitempty"`
	// Opaque is what a model must be sent again with its own message, such as signed reasoning.
	Opaque json.RawMessage `json:"opaque,omitempty"`
}

// Image is a picture, such as a PNG file's bytes with the media type image/png.
type Image = sandbox.Image

// Role says who a message is from.
type Role string

// The roles.
const (
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
	RoleTool      Role = "tool"
)

// ToolCall is a call that a model asks for.
type ToolCall struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Arguments are as the model wrote them, and may not be JSON.
	Arguments string `json:"arguments"`
}
