package gateway

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/sandboa/sandboa/internal/lazy"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/internal/toolspec/schema"
	"github.com/sandboa/sandboa/tool"
)

const (
	// unstructuredSchema tells the stub what a tool with no output schema returns.
	unstructuredSchema = `{"type":["string","array","object"],"description":"text, parsed if it is a JSON object or array; a list if several blocks"}`
	anyArgumentsSchema = `{"type":"object","additionalProperties":true}`
)

// newTool returns nil for a definition with no name. A schema that cannot be
// read is dropped, not its tool: the server remains the judge of the arguments.
func (u *upstream) newTool(definition rawjson.Value) *tool.Tool {
	name := string(definition.Get("name").Text())
	if name == "" {
		u.log.Warn("MCP server lists a tool with no name")
		return nil
	}
	t := &tool.Tool{
		Name:         name,
		Source:       u.server.Name,
		Description:  cmp.Or(string(definition.Get("description").Text()), string(definition.Get("title").Text())),
		OutputSchema: json.RawMessage(unstructuredSchema),
		Default:      defaultVerdict(definition),
		Title:        string(definition.Get("title").Text()),
		Annotations:  objectOrNil(definition.Get("annotations")),
		Meta:         objectOrNil(definition.Get("_meta")),
	}
	boxed := isBoxed(definition)
	t.Handler = func(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error) {
		answer, err := u.call(ctx, t, arguments)
		if err != nil {
			return nil, err
		}
		relay, _ := ctx.Value(relayKey{}).(*relay)
		if relay != nil && relay.called.Source == t.Source && relay.called.Name == t.Name {
			relay.received.Keep(answer.Release)
		} else {
			defer answer.Release() // from here a script's own budget counts the value
		}
		value, err := valueOf(answer.Result)
		if err != nil { // a server that refuses a key often quotes it
			return nil, errors.New(u.secrets.explain(err))
		}
		if inner := onlyMember(answer.Result.Get("structuredContent"), boxKey); boxed && inner != nil {
			value = json.RawMessage(inner)
		}
		tool.SetBlocks(ctx, furtherBlocks(answer.Result))
		if relay != nil {
			relay.envelope, relay.value = answer.Result, value
		}
		return value, nil
	}
	if handler := u.resourceHandler(definition); handler != nil {
		t.Handler = handler
	}
	if input := definition.Get("inputSchema"); input.Kind() != rawjson.Null {
		t.InputSchema = json.RawMessage(input)
		if err := (&tool.Tool{Name: name, InputSchema: t.InputSchema, Handler: t.Handler}).Check(); err != nil {
			u.log.Warn("MCP server has a faulty schema; the tool takes any keyword arguments", "error", err)
			t.InputSchema = json.RawMessage(anyArgumentsSchema)
		}
	}
	if output := definition.Get("outputSchema"); output.Kind() != rawjson.Null {
		if boxed {
			output = rawjson.Value(unboxedSchema(output))
		}
		if _, err := schema.Parse(output); err == nil {
			t.OutputSchema = json.RawMessage(output)
		}
	}
	return t
}

// defaultVerdict keeps the protections that an MCP client would have given the tool.
func defaultVerdict(definition rawjson.Value) tool.Verdict {
	hints, meta := definition.Get("annotations"), definition.Get("_meta")
	switch {
	case leavesOutModel(meta.Get("ui").Get("visibility")):
		return tool.Verdict{Action: tool.Hide, Reason: "its server does not offer it to models"}
	case string(meta.Get("anthropic/requiresUserInteraction")) == "true":
		return tool.Verdict{Action: tool.Ask, Reason: "its server says that it needs the user's confirmation"}
	// The protocol gives destructiveHint no meaning on a read-only tool, and some SDKs set it on all.
	case string(hints.Get("destructiveHint")) == "true" && string(hints.Get("readOnlyHint")) != "true":
		return tool.Verdict{Action: tool.Ask, Reason: "its server marks it as destructive"}
	}
	return tool.Verdict{}
}

func leavesOutModel(visibility rawjson.Value) bool {
	for audience := range visibility.Items() {
		if string(audience.Text()) == "model" {
			return false
		}
	}
	return visibility.Kind() != rawjson.Null && string(visibility.Text()) != "model"
}

func objectOrNil(value rawjson.Value) json.RawMessage {
	if value.Kind() != rawjson.Object {
		return nil
	}
	return json.RawMessage(value)
}

// valueOf takes a tool's result out of its envelope.
func valueOf(envelope rawjson.Value) (json.RawMessage, error) {
	if string(envelope.Get("isError")) == "true" {
		return nil, errors.New(failureText(envelope))
	}
	if structured := envelope.Get("structuredContent"); structured.Kind() != rawjson.Null {
		return json.RawMessage(structured), nil
	}
	content := envelope.Get("content")
	var first rawjson.Value
	var list []byte
	for block := range content.Items() {
		switch {
		case first == nil:
			first = block
		case list == nil: // no value is longer than its block, so the list never grows
			list = appendBlockValue(append(make([]byte, 0, len(content)), '['), first)
			fallthrough
		default:
			list = appendBlockValue(append(list, ','), block)
		}
	}
	switch {
	case first == nil:
		return json.RawMessage("null"), nil
	case list != nil:
		return append(list, ']'), nil
	}
	value, maybeJSON := blockValue(first)
	if maybeJSON {
		if parsed, err := rawjson.Parse(value.Text()); err == nil {
			value = parsed
		}
	}
	return json.RawMessage(value), nil
}

// blockValue returns a text block's string, or any other block itself, and whether that may be the text of an object or array.
func blockValue(block rawjson.Value) (value rawjson.Value, maybeJSON bool) {
	text := block.Get("text")
	if !block.Get("type").Is("text") || text == nil {
		return block, false
	}
	return text, opensContainer().Match(text)
}

// opensContainer matches a JSON string whose contents start, after white space, with a bracket or a brace.
var opensContainer = lazy.Regexp(`^"(?: |\\[tnr]|\\u00(?:20|0[9aAdD]))*(?:[\[{]|\\u00[57][bB])`)

func appendBlockValue(list []byte, block rawjson.Value) []byte {
	value, maybeJSON := blockValue(block)
	if maybeJSON {
		if longer := value.AppendText(list); json.Valid(longer[len(list):]) {
			return longer
		}
	}
	return append(list, value...)
}

func failureText(envelope rawjson.Value) string {
	var text []byte
	for block := range envelope.Get("content").Items() {
		if line := block.Get("text"); len(line) > len(`""`) && line.Kind() == rawjson.String && len(text) <= maxErrorBytes {
			text = append(line.AppendText(text), '\n')
		}
	}
	text = bytes.TrimSuffix(text, []byte("\n"))
	if text == nil {
		text = envelope.Get("structuredContent")
	}
	return cmp.Or(string(text[:min(len(text), maxErrorBytes+1)]), "the tool failed, and did not say why")
}
