package gateway

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa/internal/figures"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/tool"
)

const (
	progressInterval = time.Second

	expiredNote = "Note: the earlier Python session expired while it was idle, and its variables%s are lost. This code ran in a new one.\n"
	handleNote  = "session: %s\nPass this as `session` in the next call to keep the variables and files."
)

// clientCall is one tools/call from the client.
type clientCall struct {
	toolCalls atomic.Int64 // made by its script

	// These are for run_python and the workspace tools.
	session   *session
	succeeded bool
}

type callKey struct{}

func callOf(ctx context.Context) *clientCall { return ctx.Value(callKey{}).(*clientCall) }

// relay lets a direct call's images and resources reach the client as the server sent them.
type relay struct {
	envelope rawjson.Value
	value    json.RawMessage
}

type relayKey struct{}

func (g *gateway) dispatch(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	if !g.calls.TryRLock() {
		return failure(errShutdown), nil
	}
	defer g.calls.RUnlock()
	if g.life.Err() != nil {
		return failure(errShutdown), nil
	}
	ctx, cancel := context.WithCancelCause(context.WithValue(ctx, callKey{}, new(clientCall)))
	defer cancel(nil)
	defer context.AfterFunc(g.life, func() { cancel(errShutdown) })()
	defer reportProgress(ctx, request)()

	current, err := g.catalogs.current(ctx)
	if err != nil {
		return failure(err), nil
	}
	name, arguments := ctx.Value(calledNameKey{}).(string), request.Params.Arguments
	if string(arguments) == "null" {
		arguments = nil
	}
	if name == runPython {
		return g.runScript(ctx, current, request.Session, arguments), nil
	}
	i := slices.IndexFunc(current.listed, func(t listedTool) bool { return t.name == name })
	if i < 0 || g.directGate.Standing(ctx, current.listed[i].Tool) == tool.Hide {
		return nil, &jsonrpc.Error{
			Code:    jsonrpc.CodeInvalidParams,
			Message: fmt.Sprintf("unknown tool %.100q; tools that are not listed are called from %s", name, runPython),
		}
	}
	if t := current.listed[i].Tool; slices.Contains(g.catalogs.workspace, t) {
		return g.runWorkspaceTool(ctx, t, request.Session, arguments), nil
	}
	original := new(relay)
	value, err := g.directGate.Call(context.WithValue(ctx, relayKey{}, original), tool.Call{Tool: current.listed[i].Tool, Arguments: arguments})
	if err != nil {
		return failure(err), nil
	}
	return original.result(value), nil
}

// result sends on no text but what the rules have seen, as they left it.
func (r *relay) result(value json.RawMessage) *mcp.CallToolResult {
	var original mcp.CallToolResult
	if !bytes.Equal(value, r.value) || json.Unmarshal(r.envelope, &original) != nil {
		return textResult(plainText(value))
	}
	if original.StructuredContent == nil {
		return &mcp.CallToolResult{Content: original.Content}
	}
	result := textResult(plainText(value))
	if rawjson.Value(value).Kind() == rawjson.Object { // all that the older revisions allow
		result.StructuredContent = value
	}
	for _, block := range original.Content {
		switch block.(type) {
		case *mcp.ImageContent, *mcp.AudioContent:
			result.Content = append(result.Content, block)
		}
	}
	return result
}

func plainText(value json.RawMessage) string {
	if parsed, _ := rawjson.Parse(value); parsed.Kind() == rawjson.String {
		return string(parsed.Text())
	}
	return string(value)
}

func textResult(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}

func failure(err error) *mcp.CallToolResult {
	result := textResult("Error: " + err.Error())
	result.IsError = true
	return result
}

func (g *gateway) runScript(ctx context.Context, current *catalog, peer *mcp.ServerSession, arguments json.RawMessage) *mcp.CallToolResult {
	script := &tool.Tool{Name: runPython, InputSchema: scriptSchema(g.usesHandles(peer))}
	return g.inSession(ctx, script, peer, arguments, func(ctx context.Context, fields rawjson.Value) (string, error) {
		var in struct{ Code string } // read as a rule would read it
		if err := json.Unmarshal(fields, &in); err != nil {
			return "", &tool.ArgumentError{Problem: "code must be a string"}
		}
		return current.python.Run(ctx, in.Code), nil
	})
}

// inSession passes a call through the gate, and then runs it in the client's session.
func (g *gateway) inSession(ctx context.Context, t *tool.Tool, peer *mcp.ServerSession, arguments json.RawMessage,
	run func(context.Context, rawjson.Value) (string, error)) *mcp.CallToolResult {
	call, handles := callOf(ctx), g.usesHandles(peer)
	ctx, tray := figures.WithTray(ctx)
	var given json.RawMessage
	t.Handler = func(ctx context.Context, arguments json.RawMessage) (_ json.RawMessage, err error) {
		fields, _ := rawjson.Parse(arguments) // the gate has checked them
		var note string
		handle := string(fields.Get("session").Text())
		if handles {
			call.session, err = g.sessions.acquireByHandle(ctx, handle)
		} else {
			call.session, note, err = g.connections.acquire(ctx, peer)
		}
		if err != nil {
			return nil, err
		}
		defer g.sessions.release(call.session)
		text, err := run(ctx, fields)
		if handles && handle == "" && ctx.Err() != nil {
			g.sessions.end(call.session.handle, "abandoned") // nobody will learn its handle
		}
		if err != nil && note != "" {
			err = fmt.Errorf("%w\n%s", err, note)
		}
		given = json.RawMessage(rawjson.Quote(note + text))
		return given, err
	}
	answer, err := g.directGate.Call(ctx, tool.Call{Tool: t, Arguments: arguments})
	result := textResult(plainText(answer))
	if result.IsError = !call.succeeded; err != nil {
		result = failure(err)
	} else if slices.Equal(answer, given) { // a rule that changed the text could not change the figures
		for _, image := range tray.Images() {
			result.Content = append(result.Content, &mcp.ImageContent{MIMEType: image.MediaType, Data: image.Data})
		}
	}
	if handles && call.session != nil {
		result.Content = append(result.Content, &mcp.TextContent{Text: fmt.Sprintf(handleNote, call.session.handle)})
	}
	return result
}

// reportProgress tells a client that asked for it that the call is alive, until stop returns.
func reportProgress(ctx context.Context, request *mcp.CallToolRequest) (stop func()) {
	token := request.Params.GetProgressToken()
	if token == nil {
		return func() {}
	}
	var reporter sync.WaitGroup
	over := make(chan struct{})
	reporter.Go(func() {
		ticks := time.Tick(progressInterval)
		for began := time.Now(); ; {
			select {
			case <-over:
				return
			case <-ticks:
			}
			elapsed := time.Since(began).Seconds()
			_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ // the result's delivery will fail too
				ProgressToken: token,
				Progress:      elapsed,
				Message:       fmt.Sprintf("running for %.0f s; tool calls: %d", elapsed, callOf(ctx).toolCalls.Load()),
			})
		}
	})
	return func() {
		close(over)
		reporter.Wait()
	}
}

// logCall records a script or a tool call. Code, arguments, results and the text of errors may hold secrets, and are left out.
func (g *gateway) logCall(ctx context.Context, call tool.Call) func(json.RawMessage, error) {
	began, outer := time.Now(), callOf(ctx)
	caller := "direct"
	if call.Caller == tool.Sandbox {
		caller = "sandbox"
		outer.toolCalls.Add(1)
	}
	return func(result json.RawMessage, err error) {
		message, verdict := "tool call", verdictOf(ctx, err)
		attributes := []any{"source", call.Tool.Source, "tool", call.Tool.Name, "caller", caller}
		if call.Tool.Source == "" && call.Tool.Name == runPython {
			message, attributes = "script", []any{"tool_calls", outer.toolCalls.Load()}
			if err == nil && !outer.succeeded {
				verdict = verdictOf(ctx, errScriptFailed)
			}
		}
		if outer.session != nil {
			attributes = append(attributes, "session", outer.session.number)
		}
		g.Logger.InfoContext(ctx, message, append(attributes,
			"verdict", verdict, "duration", time.Since(began), "bytes_in", len(call.Arguments), "bytes_out", len(result))...)
	}
}

var errScriptFailed = errors.New("the script failed")

func verdictOf(ctx context.Context, err error) string {
	switch err := err.(type) {
	case nil:
		return "succeeded"
	case *tool.ArgumentError:
		return "invalid"
	case *tool.RefusedError:
		if err.Ran {
			return "blocked"
		}
		return "refused"
	}
	if ctx.Err() != nil {
		return "interrupted"
	}
	return "failed"
}
