// Package event defines the one stream of events that sessions, the agent and the gateway give.
//
// A listener gets events one at a time, in order, on the goroutine where they
// happen, so a slow one slows the script. Every start has its end, and nothing of a script follows its end.
package event

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/tool"
)

// Kind says what happened. There may be more kinds in time.
type Kind string

const (
	// ScriptStarted has ScriptID and Code, and CallID if a call of run_python brought the script.
	ScriptStarted Kind = "script_started"
	// OutputPrinted has ScriptID, Output and Stream. No rule has seen the output yet.
	OutputPrinted Kind = "output"
	// ScriptEnded has ScriptID, and Value or, if the script failed, Err. It has the
	// script's Images, unless a call brought the script: then the end of that call has them.
	ScriptEnded Kind = "script_ended"
	// CallStarted tells of a tool call, the model's or a script's, before the rules have judged it.
	CallStarted Kind = "call_started"
	// QuestionAsked says that the user is being asked about a call. It has the fields of CallStarted, Reason and Scope.
	QuestionAsked Kind = "question_asked"
	// CallEnded has the fields of CallStarted, and Result or Err. A call of run_python whose script failed has both.
	CallEnded Kind = "call_ended"
	// TextArrived carries a piece of the model's Text.
	TextArrived Kind = "text"
	// ModelReplied ends a model call, and carries its Usage.
	ModelReplied Kind = "model_replied"
	// ContextShortened says that the conversation did not fit the model, as Err tells, and is being sent
	// again with less of the tools' results. Any text that has arrived of this reply is void.
	ContextShortened Kind = "context_shortened"
)

// Event is something that has happened. Its Kind says which fields are set. It encodes as JSON.
type Event struct {
	Kind Kind      `json:"kind"`
	Time time.Time `json:"time,omitzero"`
	// SessionID tells the sessions of a gateway apart. It is not a secret, and opens nothing.
	SessionID string `json:"session_id,omitempty"`
	ScriptID  string `json:"script_id,omitempty"`

	Code   string `json:"code,omitempty"`
	Output string `json:"output,omitempty"`
	// Stream is "stdout" or "stderr".
	Stream string `json:"stream,omitempty"`
	// Value is the repr of the script's last expression.
	Value string `json:"value,omitempty"`

	// CallID is the [tool.Call.ID], which pairs a call's start with its end. Call numbers the calls in this stream, from 1.
	CallID string `json:"call_id,omitempty"`
	Call   int    `json:"call,omitempty"`
	// Tool is the name that the caller knows the tool by, and Source is where the tool comes from.
	Tool   string      `json:"tool,omitempty"`
	Source string      `json:"source,omitempty"`
	Caller tool.Caller `json:"-"`
	// Arguments are as the caller wrote them, and may not be JSON.
	Arguments json.RawMessage `json:"-"`
	// Reason is why the rules ask, and Scope what the answer [tool.ForChat] would cover.
	Reason string `json:"reason,omitempty"`
	Scope  string `json:"scope,omitempty"`
	// Result, Images and Err are what the caller got, after the rules. A script's Err
	// is a *sandbox.Exception, unless the script was cancelled or its sandbox failed.
	Result json.RawMessage  `json:"-"`
	Images []protocol.Image `json:"images,omitempty"`
	Err    error            `json:"-"`

	Text string `json:"text,omitempty"`
	// Usage is that of one model call.
	Usage Usage `json:"-"`
}

// Usage counts tokens.
type Usage struct {
	// InputTokens includes CachedTokens, the part that was read from the provider's cache.
	InputTokens, CachedTokens int64
	OutputTokens              int64
}

// fields has those of an Event, without its methods.
type fields Event

type encoded struct {
	fields
	Caller    string          `json:"caller,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	Result    json.RawMessage `json:"result,omitempty"`
	Error     string          `json:"error,omitempty"`
	Usage     encodedUsage    `json:"usage,omitzero"`
}

type encodedUsage struct {
	InputTokens  int64 `json:"input_tokens"`
	CachedTokens int64 `json:"cached_tokens"`
	OutputTokens int64 `json:"output_tokens"`
}

var callerNames = map[tool.Caller]string{tool.Direct: "direct", tool.Sandbox: "sandbox"}

// MarshalJSON gives Err as its text, and arguments that are not JSON as a string.
func (e Event) MarshalJSON() ([]byte, error) {
	out := encoded{fields: fields(e), Caller: callerNames[e.Caller], Arguments: asJSON(e.Arguments), Result: asJSON(e.Result), Usage: encodedUsage(e.Usage)}
	if e.Err != nil {
		out.Error = e.Err.Error()
	}
	return json.Marshal(out)
}

func asJSON(text json.RawMessage) json.RawMessage {
	if len(text) == 0 || json.Valid(text) {
		return text
	}
	quoted, _ := json.Marshal(string(text)) // a string always encodes
	return quoted
}

// UnmarshalJSON reads what MarshalJSON wrote. Of Err, only the text comes back.
func (e *Event) UnmarshalJSON(text []byte) error {
	var in encoded
	if err := json.Unmarshal(text, &in); err != nil {
		return err
	}
	*e = Event(in.fields)
	e.Arguments, e.Result, e.Usage = in.Arguments, in.Result, Usage(in.Usage)
	for caller, name := range callerNames {
		if name == in.Caller {
			e.Caller = caller
		}
	}
	if in.Error != "" {
		e.Err = errors.New(in.Error)
	}
	return nil
}
