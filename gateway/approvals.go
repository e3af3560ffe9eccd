package gateway

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa/gateway/internal/wire"
	"github.com/sandboa/sandboa/internal/fit"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/tool"
)

const (
	// A dialog opens when no call has joined it for gatherQuiet, or after maxGatherings of those.
	gatherQuiet, maxGatherings = 50 * time.Millisecond, 20

	maxCallsInDialog = 100
	// maxDialogBytes is passed by one call at most.
	maxDialogBytes = 32 << 10
	// A long argument is cut, but only so far that the user still sees the others.
	maxShownString, maxShownArguments, maxShownLabel = 2000, 16_000, 100
)

// approvals asks a client's user about the calls of one script. Those that wait at the same time share a dialog.
type approvals struct {
	ask func(context.Context, mcp.InputRequest) (mcp.InputResponse, error)

	lock    sync.Mutex
	waiting []*approval
	asking  bool // showDialogs is running
}

type approval struct {
	wanted        context.Context
	label, reason string
	answered      chan struct{}
	answer        tool.Answer
	err           error
}

// scriptGate returns a gate of its own for a script, so that nothing which one user allows can reach another's calls.
func (g *gateway) scriptGate(approve tool.Approver, canAsk bool) *tool.Gate {
	return &tool.Gate{Rules: g.Rules, Observe: g.logCall, Approve: approve, ApproveInScripts: canAsk, AskTogether: true}
}

// approve is a [tool.Approver]. It never answers [tool.ForChat]: an approval is for one call.
func (a *approvals) approve(ctx context.Context, call tool.Call, reason string) (tool.Answer, error) {
	asked := &approval{wanted: ctx, label: describeCall(call), reason: visible(reason), answered: make(chan struct{})}
	a.lock.Lock()
	a.waiting = append(a.waiting, asked)
	if !a.asking {
		a.asking = true
		go a.showDialogs()
	}
	a.lock.Unlock()
	select {
	case <-asked.answered:
		return asked.answer, asked.err
	case <-ctx.Done():
		a.lock.Lock()
		defer a.lock.Unlock()
		a.waiting = slices.DeleteFunc(a.waiting, func(other *approval) bool { return other == asked })
		return tool.No, context.Cause(ctx)
	}
}

func (a *approvals) showDialogs() {
	for batch := a.gather(); batch != nil; batch = a.gather() {
		ctx, withdraw := context.WithCancel(context.Background())
		go func() {
			defer withdraw()
			for _, asked := range batch {
				select {
				case <-asked.wanted.Done():
				case <-ctx.Done():
				}
			}
		}()
		response, err := a.ask(ctx, dialog(batch))
		withdraw()
		result, _ := response.(*mcp.ElicitResult)
		for i, asked := range batch {
			asked.err = err
			if err == nil && allows(result, i) {
				asked.answer = tool.Once
			}
			close(asked.answered)
		}
	}
}

// allows reports whether the answer to a dialog allows its call of that index.
func allows(result *mcp.ElicitResult, i int) bool {
	if result == nil || result.Action != "accept" {
		return false
	}
	ticked, given := result.Content[boxName(i)]
	return !given || ticked == true
}

// gather returns the calls for the next dialog, or nil if there are none.
func (a *approvals) gather() (batch []*approval) {
	a.lock.Lock()
	defer a.lock.Unlock()
	for seen, turns := 0, 0; len(a.waiting) != seen && turns < maxGatherings; turns++ {
		seen = len(a.waiting)
		a.lock.Unlock()
		time.Sleep(gatherQuiet)
		a.lock.Lock()
	}
	for size := 0; len(a.waiting) > 0 && len(batch) < maxCallsInDialog && size < maxDialogBytes; a.waiting = a.waiting[1:] {
		batch, size = append(batch, a.waiting[0]), size+len(a.waiting[0].label)
	}
	a.asking = batch != nil
	return batch
}

// boxName has a fixed width, for clients that sort a form's fields.
func boxName(i int) string { return fmt.Sprintf("call_%03d", i+1) }

// dialog returns the question. To accept it allows the calls; where there are several, each has a box to clear.
func dialog(batch []*approval) *mcp.ElicitParams {
	message, boxes := "Allow the script to make this call?\n", []byte("{")
	if len(batch) > 1 {
		message = fmt.Sprintf("Allow the script to make these %d calls? Clear a call's box to refuse only that one.\n", len(batch))
	}
	var reasons []string
	for i, asked := range batch {
		line := asked.label
		if len(batch) > 1 {
			line = fmt.Sprintf("%d. %s", i+1, line)
			box := fmt.Appendf(nil, `{"type":"boolean","title":%s,"default":true}`, rawjson.Quote(fit.Whole(line).Cut(maxShownLabel)))
			boxes = wire.AppendMember(boxes, rawjson.Quote(boxName(i)), box)
		}
		message += "\n" + line
		if asked.reason != "" && !slices.Contains(reasons, asked.reason) {
			reasons = append(reasons, asked.reason)
		}
	}
	if reasons != nil {
		message += "\n\nWhy you are asked: " + strings.Join(reasons, "; ") + "."
	}
	return &mcp.ElicitParams{Mode: "form", Message: message, RequestedSchema: json.RawMessage(`{"type":"object","properties":` + string(boxes) + `}}`)}
}

// describeCall returns one line with a call's tool and arguments.
func describeCall(call tool.Call) string {
	name := call.Tool.Name
	if call.Tool.Source != "" {
		name = call.Tool.Source + "/" + name
	}
	arguments := rawjson.Value(call.Arguments)
	if len(arguments) > maxShownArguments {
		arguments = rawjson.MapStrings(arguments, func(text string) string { return fit.Start("", text, maxShownString).Cut(maxShownString) })
	}
	if len(arguments) <= maxShownArguments {
		return visible(name + " " + string(arguments))
	}
	var keys, values []fit.Part
	for key, value := range arguments.Members() {
		if len(keys) == maxCallsInDialog {
			keys, values = append(keys, fit.Whole("...")), append(values, fit.Whole("[more arguments]"))
			break
		}
		keys, values = append(keys, fit.StartOfBytes(key, maxShownLabel)), append(values, fit.StartOfBytes(value, maxShownArguments))
	}
	var members []string
	for i, share := range fit.Share(maxShownArguments, values) {
		members = append(members, keys[i].Cut(maxShownLabel)+":"+values[i].Cut(share))
	}
	return visible(name + " {" + strings.Join(members, ",") + "}")
}

// visible escapes, as JSON does, the characters that could hide text, reorder it or start a line of their own.
func visible(text string) string {
	var shown strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) {
			shown.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&shown, `\u%04x`, unit)
		}
	}
	return shown.String()
}
