package gateway

import (
	"bytes"
	"context"
	"encoding/json"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa/internal/direct"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// relay lets a direct call's images and resources reach the client as the server sent them.
type relay struct {
	envelope rawjson.Value
	value    json.RawMessage
}

type relayKey struct{}

// callListed calls a tool that is listed on its own.
func (g *gateway) callListed(ctx context.Context, current *catalog, peer *mcp.ServerSession, call direct.Call) *mcp.CallToolResult {
	caller := g.caller(current)
	if !g.usesHandles(peer) { // with handles, a call that has none belongs to no session
		caller.Workspace = connectionFiles{g, peer}
	}
	original := new(relay)
	call.Fits = func(value json.RawMessage) bool {
		return bytes.Equal(value, original.value) && original.textChars() <= caller.MaxChars
	}
	answer, err := caller.Make(context.WithValue(ctx, relayKey{}, original), call)
	if err != nil {
		return failure(err)
	}
	result := original.result(answer)
	if hasObjectResult(call.Tool) && result.StructuredContent == nil {
		// A client throws away a success that lacks what its output schema promises, and the model would never see the text.
		result.IsError = true
		result.Content = append(result.Content, &mcp.TextContent{Text: "The tool did run. Only its structured result is missing."})
	}
	return result
}

// textChars counts what a client would give its model as text: all but the bytes of images, sound and files.
func (r *relay) textChars() (chars int) {
	chars = utf8.RuneCount(r.envelope.Get("structuredContent"))
	for block := range r.envelope.Get("content").Items() {
		chars += utf8.RuneCount(block) - len(block.Get("data")) - len(block.Get("resource").Get("blob"))
	}
	return chars
}

// result sends on no text but what the rules have seen, as they left it, and no more than the cap.
func (r *relay) result(answer direct.Answer) *mcp.CallToolResult {
	result := answerResult(answer)
	if answer.Cut {
		return result
	}
	var original mcp.CallToolResult
	untouched := bytes.Equal(answer.Value, r.value) && json.Unmarshal(r.envelope, &original) == nil
	if untouched && original.StructuredContent == nil {
		return &mcp.CallToolResult{Content: original.Content}
	}
	if value, _ := rawjson.Parse(answer.Value); value.Kind() == rawjson.Object { // all that the older revisions allow
		result.StructuredContent = answer.Value
	}
	if !untouched {
		return result
	}
	for _, block := range original.Content {
		switch block.(type) {
		case *mcp.ImageContent, *mcp.AudioContent:
			result.Content = append(result.Content, block)
		}
	}
	return result
}
