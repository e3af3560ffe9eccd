package gateway

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa/gateway/internal/intake"
	"github.com/sandboa/sandboa/gateway/internal/wire"
	"github.com/sandboa/sandboa/internal/direct"
	"github.com/sandboa/sandboa/internal/fit"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/tool"
)

// relay lets a direct call's images and resources reach the client as the server sent them.
type relay struct {
	called   *tool.Tool
	received *intake.Call
	maxChars int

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
	original := &relay{called: call.Tool, received: callOf(ctx).received, maxChars: caller.MaxChars}
	call.PassesBlocks = true
	call.Fits = func(value json.RawMessage) bool {
		return bytes.Equal(value, original.value) && original.fits()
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

// fits holds the cap against what a client would give its model as text: all but the bytes of images, sound and files.
func (r *relay) fits() bool {
	chars := fit.Chars(r.envelope.Get("structuredContent"))
	for block := range r.envelope.Get("content").Items() {
		chars += textChars(block)
	}
	return chars <= r.maxChars
}

// result sends on no text but what the rules have seen, as they left it, and no more than the cap.
func (r *relay) result(answer direct.Answer) *mcp.CallToolResult {
	if answer.Cut {
		return answerResult(r.received, answer)
	}
	untouched := bytes.Equal(answer.Value, r.value)
	structured := r.envelope.Get("structuredContent").Kind() != rawjson.Null
	if untouched && !structured && r.fits() {
		if content, ok := r.content(r.envelope.Get("content"), func(rawjson.Value) bool { return true }); ok {
			return &mcp.CallToolResult{Content: content}
		}
	}
	result := answerResult(r.received, answer)
	if value, _ := rawjson.Parse(answer.Value); value.Kind() == rawjson.Object { // all that the older revisions allow
		result.StructuredContent = json.RawMessage(r.received.Mark(value))
	}
	result.Content = append(result.Content, r.beside(answer)...)
	return result
}

// beside returns the blocks that came with a value, as far as the cap has room for their text.
func (r *relay) beside(answer direct.Answer) []mcp.Content {
	room := r.maxChars - utf8.RuneCountInString(answer.Text)
	whole := true
	content, ok := r.content(rawjson.Value(answer.Blocks), func(block rawjson.Value) bool {
		if kind := block.Get("type"); kind.Is("image") || kind.Is("audio") {
			return true
		}
		chars := textChars(block)
		if chars > room {
			whole = false
			return false
		}
		room -= chars
		return true
	})
	if !ok || !whole {
		content = append(content, &mcp.TextContent{Text: "Further content came with this result, and was left out for its size or its form."})
	}
	return content
}

func textChars(block rawjson.Value) int {
	return fit.Chars(block) - len(block.Get("data")) - len(block.Get("resource").Get("blob"))
}

// content returns some of a list's blocks, with marks for their data. It
// fails if the SDK cannot read them, or if the rest of them is too large to show it.
func (r *relay) content(list rawjson.Value, wanted func(block rawjson.Value) bool) ([]mcp.Content, bool) {
	room := 8*r.maxChars + 64<<10 // more than any blocks that fit the cap can need
	var blocks [][]byte
	for block := range list.Items() {
		if !wanted(block) {
			continue
		}
		data := block.Get("data")
		if data == nil {
			data = block.Get("resource").Get("blob")
		}
		pieces := [][]byte{block}
		if data.Kind() == rawjson.String {
			pieces = wire.Splice(block, data, r.received.Mark(data))
		}
		for _, piece := range pieces {
			room -= len(piece)
		}
		if room < 0 {
			return nil, false
		}
		blocks = append(blocks, bytes.Join(pieces, nil))
	}
	var result mcp.CallToolResult
	err := json.Unmarshal(fmt.Appendf(nil, `{"content":[%s]}`, bytes.Join(blocks, []byte(","))), &result)
	return result.Content, err == nil
}
