// Package direct makes the model's own tool calls, for the agent and the gateway
// alike: through the gate, with their events, and with a result that fits the model's context.
package direct

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/sandboa/sandboa/internal/fit"
	"github.com/sandboa/sandboa/internal/ids"
	"github.com/sandboa/sandboa/internal/observe"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/tool"
)

// Caller makes direct calls.
type Caller struct {
	Gate   *tool.Gate
	Events *observe.Stream
	// MaxChars caps one result or error.
	MaxChars int
	// Workspace is the caller's files, or nil if there is no session.
	Workspace tool.Files
	// Function returns the name under which scripts can call a tool, or nothing. It may be nil.
	Function func(context.Context, *tool.Tool) string
}

// Call is what the model asked for.
type Call struct {
	Tool *tool.Tool
	// Name is what the model calls the tool.
	Name      string
	Arguments json.RawMessage
	// Perform, if set, stands in for the tool's handler, and keeps to the cap itself.
	Perform func(context.Context, tool.Call) (tool.Result, error)
	// Handle, if set, stands in for the handler too, but its result is treated as the handler's would be.
	Handle func(context.Context, tool.Call) (tool.Result, error)
	// ID, Resumable and Approved are those of the [tool.Call], for a durable chat.
	ID                  string
	Resumable, Approved bool
	// Fits, if set, can spare a long result the cut, as when most of it reaches the model as sound.
	Fits func(value json.RawMessage) bool
	// PassesBlocks leaves the blocks beside the value out of the answer's text and images, for a caller that sends them on itself.
	PassesBlocks bool
}

func (c *Call) made() tool.Call {
	made := tool.Call{Tool: c.Tool, Arguments: c.Arguments, Caller: tool.Direct, ID: c.ID, Resumable: c.Resumable, Approved: c.Approved}
	if made.ID == "" {
		made.ID = ids.New("call")
	}
	return made
}

// Answer is what the model is given.
type Answer struct {
	// Text is a string result as it is, and any other as JSON, with a placeholder for each of Images.
	Text   string
	Images []tool.Image
	// Value is the whole result, after the rules, and Cut reports that Text is only the start of it.
	Value json.RawMessage
	Cut   bool
	// Blocks is what came beside the value, after the rules.
	Blocks json.RawMessage
	// Failure is that of a script or a command, which Text describes.
	Failure error
}

// Make makes a call.
func (c *Caller) Make(ctx context.Context, call Call) (answer Answer, err error) {
	made, perform := call.made(), call.Perform
	made.Workspace = c.Workspace
	if perform == nil {
		perform = call.Handle
	}
	var shown, beside json.RawMessage
	result, err := c.Events.Call(ctx, made, call.Name, func(ctx context.Context, made tool.Call) (tool.Result, error) {
		result, err := c.Gate.Do(ctx, made, perform)
		if err == nil && !json.Valid(result.Value) {
			return tool.Result{}, fmt.Errorf("%s ran, but its result is not JSON", call.Name)
		}
		shown = result.Value
		if err == nil && call.Perform == nil {
			shown, result.Images = tool.TakeImages(result.Value)
		}
		if result.Blocks != nil && !call.PassesBlocks {
			// They are taken together, so that the images are numbered and bounded as one result's.
			shown, result.Images = tool.TakeImages(slices.Concat([]byte("["), result.Value, []byte(","), result.Blocks, []byte("]")))
			pair := slices.Collect(rawjson.Value(shown).Items())
			shown, beside = json.RawMessage(pair[0]), json.RawMessage(pair[1])
		}
		return result, err
	})
	if err != nil {
		if text := fmt.Sprint(err); len(text) > c.MaxChars && !errors.Is(err, tool.ErrLater) { // fmt survives the Error method of a nil pointer
			err = errors.New(fit.Whole(text).Cut(c.MaxChars))
		}
		return Answer{}, err
	}
	text := textOf(shown)
	if beside != nil {
		text = slices.Clip(text)
		for block := range rawjson.Value(beside).Items() {
			if block.Get("type").Is("text") && block.Get("text") != nil {
				block = block.Get("text")
			}
			text = append(append(text, '\n'), textOf(json.RawMessage(block))...)
		}
	}
	answer = Answer{Images: result.Images, Value: result.Value, Blocks: result.Blocks, Failure: result.Failure}
	tooLong := len(text) > c.MaxChars && fit.Chars(text) > c.MaxChars
	if tooLong && call.Perform == nil && (call.Fits == nil || !call.Fits(result.Value)) {
		answer.Text, answer.Cut = fit.Lines(c.MaxChars, fit.StartOfBytes(text, c.MaxChars), fit.Whole(c.howToGetTheWhole(ctx, made, result.Value))), true
	} else {
		answer.Text = string(text)
	}
	return answer, nil
}

// Refuse tells of a call that cannot be made, and returns the problem.
func (c *Caller) Refuse(ctx context.Context, call Call, problem error) error {
	_, err := c.Events.Call(ctx, call.made(), call.Name, func(context.Context, tool.Call) (tool.Result, error) { return tool.Result{}, problem })
	return err
}

// Text returns a JSON string's text, and any other value as it is.
func Text(value json.RawMessage) string { return string(textOf(value)) }

func textOf(value json.RawMessage) []byte {
	if parsed, _ := rawjson.Parse(value); parsed.Kind() == rawjson.String {
		return parsed.Text()
	}
	return value
}

// howToGetTheWhole saves the result if scripts cannot fetch it for themselves.
func (c *Caller) howToGetTheWhole(ctx context.Context, call tool.Call, value json.RawMessage) string {
	const lead = "The result was cut. "
	if c.Function != nil {
		if name := c.Function(ctx, call.Tool); name != "" {
			return fmt.Sprintf(lead+"A Python script gets the whole with `result = await %s(...)`, which runs the tool again; print only what you need.", name)
		}
	}
	if c.Workspace != nil {
		text, name := textOf(value), "tool-results/"+call.ID+".txt"
		if len(text) == len(value) {
			name = "tool-results/" + call.ID + ".json"
		}
		if c.Workspace.WriteFile(ctx, name, text) == nil {
			return fmt.Sprintf(lead+"A Python script gets the whole from the file %q; print only what you need.", name)
		}
	}
	return lead + "Ask the tool for less."
}
