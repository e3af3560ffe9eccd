package gateway

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/internal/direct"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/tool"
)

const (
	storedStatePrefix = "stored."
	// storedQuestion is the key of the one question. The ids in the state tie an answer to the calls that were shown.
	storedQuestion = "approvals"

	abandonedNote = "Note: an earlier script was still waiting for the user, and has been given up. The variables are as they were before it.%s\n"
)

// storedState is the requestState of a script that is suspended in the store, with which any replica can go on.
// It need not be signed: it holds only the session's handle and the ids of calls, which are the client's own secrets.
type storedState struct {
	Handle string   `json:"handle"`
	Script string   `json:"script"`
	Code   []byte   `json:"code"` // a digest
	Shown  []string `json:"shown"`

	response mcp.InputResponse
}

func codeDigest(arguments json.RawMessage) []byte {
	fields, _ := rawjson.Parse(arguments)
	sum := sha256.Sum256(fields.Get("code").Text())
	return sum[:16]
}

// readStoredState returns nil unless the request repeats a call of run_python with a state that was made for it.
func readStoredState(request *mcp.CallToolRequest, call *clientCall) *storedState {
	state := &storedState{response: request.Params.InputResponses[storedQuestion]}
	data, err := base64.RawURLEncoding.DecodeString(strings.TrimPrefix(request.Params.RequestState, storedStatePrefix))
	if err != nil || json.Unmarshal(data, state) != nil || state.Handle == "" || call.name != runPython || !slices.Equal(state.Code, codeDigest(call.arguments())) {
		return nil
	}
	return state
}

// decisions leaves out the calls that are no longer pending, so a request that is sent again gets the same result and approves nothing twice.
func (s *storedState) decisions(pending []sandboa.Pending) (decisions []sandboa.Decision) {
	result, answered := s.response.(*mcp.ElicitResult)
	for _, p := range pending {
		switch i := slices.Index(s.Shown, p.ID); {
		case i < 0 || !answered || p.NeedsResult:
		case allows(result, i):
			decisions = append(decisions, sandboa.Approve(p.ID))
		default:
			decisions = append(decisions, sandboa.Deny(p.ID))
		}
	}
	return decisions
}

// approver returns the one for a call's script.
func (g *gateway) approver(call *clientCall) tool.Approver {
	if !call.offers.Forms && g.Store == nil {
		return nil
	}
	present := &approvals{ask: call.ask}
	return func(ctx context.Context, asked tool.Call, reason string) (tool.Answer, error) {
		switch {
		case !call.offers.Forms: // with no approver the script would be suspended, and nobody would know
			return tool.No, errors.New("the client cannot ask its user")
		case asked.Resumable && call.rounds != nil && g.usesHandles(call.peer):
			return tool.No, tool.ErrLater
		}
		return present.approve(ctx, asked, reason)
	}
}

// answerFromStore is [sandboa.Session.Answer] for a session in the store. If the script is suspended, it leaves the questions in the client's call.
func answerFromStore(session *sandboa.Session, ctx context.Context, script tool.Call) (result tool.Result, err error) {
	call, note := callOf(ctx), ""
	stored, _ := session.Stored(ctx) // running the script reports a failure
	switch state := call.resumes; {
	case state != nil && stored.ScriptID != "" && state.Script != stored.ScriptID:
		call.stale = true
		return result, errStaleState
	case state != nil:
		result, err = session.Continue(ctx, state.decisions(stored.Pending)...)
	case stored.Status == sandboa.Suspended: // its client may never come back
		if note, err = abandon(ctx, session); err != nil {
			return result, err
		}
		fallthrough
	default:
		result, err = session.Answer(ctx, script)
	}
	if suspended, ok := errors.AsType[*sandboa.SuspendedError](err); ok {
		if stored, failure := session.Stored(ctx); failure == nil {
			call.questions = questionsAbout(suspended.Pending, storedState{Handle: call.session.handle, Script: stored.ScriptID, Code: codeDigest(script.Arguments)})
		}
	}
	if note != "" && err == nil {
		result.Value = json.RawMessage(rawjson.Quote(note + direct.Text(result.Value)))
	}
	return result, err
}

func abandon(ctx context.Context, session *sandboa.Session) (note string, err error) {
	calls, err := session.Abandon(ctx)
	var functions []string
	for _, call := range calls {
		if !slices.Contains(functions, call.Function) {
			functions = append(functions, call.Function)
		}
	}
	if functions != nil {
		note = " It had called " + strings.Join(functions, ", ") + ", which is not undone."
	}
	return fmt.Sprintf(abandonedNote, note), err
}

// questionsAbout returns a result with one dialog, or nil if no call needs an approval. Calls that do not fit are asked about in the next round.
func questionsAbout(pending []sandboa.Pending, state storedState) *mcp.CallToolResult {
	var batch []*approval
	size := 0
	for _, p := range pending {
		if !p.NeedsResult && len(batch) < maxCallsInDialog && size < maxDialogBytes {
			label := describeCall(tool.Call{Tool: &tool.Tool{Name: p.Tool, Source: p.Source}, Arguments: p.Arguments})
			batch, size = append(batch, &approval{label: label, reason: visible(p.Reason)}), size+len(label)
			state.Shown = append(state.Shown, p.ID)
		}
	}
	if batch == nil {
		return nil
	}
	encoded, _ := json.Marshal(state) // text and bytes always encode
	return &mcp.CallToolResult{
		InputRequests: mcp.InputRequestMap{storedQuestion: dialog(batch)},
		RequestState:  storedStatePrefix + base64.RawURLEncoding.EncodeToString(encoded),
	}
}
