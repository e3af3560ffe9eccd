package gateway

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/gateway/internal/intake"
	"github.com/sandboa/sandboa/gateway/internal/link"
	"github.com/sandboa/sandboa/internal/direct"
	"github.com/sandboa/sandboa/internal/ids"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/tool"
)

const (
	progressInterval = time.Second

	expiredNote = "Note: the earlier Python session expired while it was idle, and its variables%s are lost. This code ran in a new one.\n"
	handleNote  = "session: %s\nPass this as `session` in the next call to keep the variables and files."
)

// clientCall is one tools/call or prompts/get from the client.
type clientCall struct {
	gateway   *gateway
	peer      *mcp.ServerSession
	id, name  string
	offers    link.Offers
	received  *intake.Call
	life      context.Context
	rounds    *rounds      // if its questions are sent as results
	toolCalls atomic.Int64 // made by its script

	// These are for run_python and the workspace tools.
	session   *session
	succeeded bool

	// These are for a script that waits in the store: the state that it goes on from, whether that fits, and what it asks next.
	resumes   *storedState
	stale     bool
	questions *mcp.CallToolResult
}

type callKey struct{}

func callOf(ctx context.Context) *clientCall { return ctx.Value(callKey{}).(*clientCall) }

func (g *gateway) newCall(request mcp.Request, name string, received *intake.Call) *clientCall {
	return &clientCall{gateway: g, peer: request.GetSession().(*mcp.ServerSession), id: ids.New("request"), name: name, offers: offersOf(request), received: received}
}

// begin returns the context for the call's work.
func (c *clientCall) begin(ctx context.Context) (_ context.Context, end func()) {
	ctx, cancel := context.WithCancelCause(link.WithAsker(context.WithValue(ctx, callKey{}, c), c))
	c.life = ctx
	detach := context.AfterFunc(c.gateway.life, func() { cancel(errShutdown) })
	return ctx, func() {
		detach()
		cancel(nil)
	}
}

func (c *clientCall) arguments() json.RawMessage {
	if string(c.received.Arguments) == "null" {
		return nil
	}
	return c.received.Arguments
}

func (g *gateway) dispatch(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	received, err := g.desk.Redeem(request.Params.Arguments)
	if err != nil {
		return failure(err), nil
	}
	call := g.newCall(request, calledName(ctx), received)
	if state := request.Params.RequestState; strings.HasPrefix(state, storedStatePrefix) && g.Store != nil && g.usesHandles(call.peer) {
		call.resumes = readStoredState(request, call)
	}
	if request.Params.RequestState != "" && call.resumes == nil {
		defer received.Done()
		return g.resume(ctx, request, received)
	}
	if call.offers != (link.Offers{}) && request.ProtocolVersion() >= sessionlessRevision {
		return g.inRounds(ctx, request, call)
	}
	defer received.Done()
	defer reportProgress(ctx, request, call)()
	return g.perform(ctx, call)
}

// perform does the work of a tools/call.
func (g *gateway) perform(ctx context.Context, from *clientCall) (*mcp.CallToolResult, error) {
	if !g.calls.TryRLock() {
		return failure(errShutdown), nil
	}
	defer g.calls.RUnlock()
	if g.life.Err() != nil {
		return failure(errShutdown), nil
	}
	ctx, end := from.begin(ctx)
	defer end()
	current, err := g.catalogs.current(ctx, from.offers.Forms)
	if err != nil {
		return failure(err), nil
	}
	name, arguments := from.name, from.arguments()
	if name == runPython {
		return g.runScript(ctx, current, from, arguments)
	}
	call := direct.Call{Tool: g.find(ctx, current.listed, name), Name: name, Arguments: arguments}
	if call.Tool == nil {
		return nil, &jsonrpc.Error{
			Code:    jsonrpc.CodeInvalidParams,
			Message: fmt.Sprintf("unknown tool %.100q; tools that are not listed are called from %s", name, runPython),
		}
	}
	if call.Tool == current.callTool {
		if call, err = g.unwrap(ctx, current, call); err != nil {
			return failure(err), nil
		}
	}
	if slices.Contains(g.catalogs.workspace, call.Tool) {
		return g.runWorkspaceTool(ctx, current, from.peer, call), nil
	}
	return g.callListed(ctx, current, from.peer, call), nil
}

func (g *gateway) caller(current *catalog) *direct.Caller {
	return &direct.Caller{Gate: g.directGate, Events: g.events, MaxChars: current.python.MaxOutputChars(), Function: current.python.FunctionName}
}

func textResult(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}

func failure(err error) *mcp.CallToolResult {
	result := textResult("Error: " + err.Error())
	result.IsError = true
	return result
}

func (g *gateway) runScript(ctx context.Context, current *catalog, from *clientCall, arguments json.RawMessage) (*mcp.CallToolResult, error) {
	script, answer := &tool.Tool{Name: runPython, InputSchema: scriptSchema(g.usesHandles(from.peer))}, (*sandboa.Session).Answer
	if g.Store != nil {
		answer = answerFromStore
	}
	result := g.inSession(ctx, current, from.peer, direct.Call{Tool: script, Name: runPython, Arguments: arguments}, answer)
	if from.stale {
		return nil, errStaleState
	}
	return cmp.Or(from.questions, result), nil
}

// inSession passes a call through the gate, and then has run answer it, with a JSON string, in the client's session.
func (g *gateway) inSession(ctx context.Context, current *catalog, peer *mcp.ServerSession, made direct.Call,
	run func(*sandboa.Session, context.Context, tool.Call) (tool.Result, error)) *mcp.CallToolResult {
	call, handles := callOf(ctx), g.usesHandles(peer)
	made.Perform = func(ctx context.Context, admitted tool.Call) (result tool.Result, err error) {
		fields, _ := rawjson.Parse(admitted.Arguments) // the gate has checked them
		var note string
		handle := string(fields.Get("session").Text())
		if call.resumes != nil {
			handle = call.resumes.Handle
		}
		if handles {
			call.session, err = g.sessions.acquireByHandle(ctx, handle)
		} else {
			call.session, note, err = g.connections.acquire(ctx, peer)
		}
		if err != nil {
			return result, err
		}
		defer g.sessions.release(call.session)
		if made.Name == runPython { // it would wait behind a script whose client may never come back
			g.suspended.abandon(errSuperseded, func(other *clientCall) bool { return other.name == runPython && other.session == call.session })
		}
		gate := g.scriptGate(g.approver(call), call.offers.Forms)
		result, err = run(call.session.python.WithToolsOf(current.python).WithGate(gate), ctx, admitted)
		call.succeeded = err == nil && result.Failure == nil
		if handles && handle == "" && ctx.Err() != nil {
			g.sessions.end(call.session.handle, "abandoned") // nobody will learn its handle
		}
		switch {
		case note == "":
		case err != nil:
			err = fmt.Errorf("%w\n%s", err, note)
		default:
			result.Value = json.RawMessage(rawjson.Quote(note + direct.Text(result.Value)))
		}
		return result, err
	}
	made.Tool.Handler = notCalled
	answer, err := g.caller(current).Make(ctx, made)
	result := answerResult(call.received, answer)
	result.IsError = !call.succeeded || answer.Failure != nil
	if err != nil {
		result = failure(err)
	}
	if handles && call.session != nil {
		result.Content = append(result.Content, &mcp.TextContent{Text: fmt.Sprintf(handleNote, call.session.handle)})
	}
	return result
}

// notCalled is the handler of a definition whose work is done in a client's session.
func notCalled(context.Context, json.RawMessage) (json.RawMessage, error) {
	return nil, errors.ErrUnsupported
}

func answerResult(received *intake.Call, answer direct.Answer) *mcp.CallToolResult {
	result := textResult(answer.Text)
	for _, image := range answer.Images {
		result.Content = append(result.Content, &mcp.ImageContent{MIMEType: image.MediaType, Data: received.MarkBytes(image.Data)})
	}
	return result
}

// reportProgress tells a client that asked for it that the call is alive, until stop returns.
func reportProgress(ctx context.Context, request *mcp.CallToolRequest, call *clientCall) (stop func()) {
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
				Message:       fmt.Sprintf("running for %.0f s; tool calls: %d", elapsed, call.toolCalls.Load()),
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
	if errors.Is(err, tool.ErrLater) {
		return "suspended"
	}
	if ctx.Err() != nil {
		return "interrupted"
	}
	return "failed"
}
