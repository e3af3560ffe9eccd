package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"unicode"

	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/tool"
)

// How much of a call is shown. The model gets all of it.
const (
	shownChars = 200
	shownLines = 20
)

// transcript shows a chat as it happens: the model's words on stdout, and its work on stderr.
type transcript struct {
	lock    sync.Mutex
	midLine bool // of the model's text
	asking  bool
	held    bytes.Buffer // what happened during a question
}

func (t *transcript) show(event agent.Event) {
	t.lock.Lock()
	defer t.lock.Unlock()
	var work io.Writer = os.Stderr
	if t.asking {
		work = &t.held
	}
	indent := ""
	if event.Caller == tool.Sandbox {
		indent = "  "
	}
	arguments, _ := rawjson.Parse(event.Arguments)
	result, _ := rawjson.Parse(event.Result)
	code := arguments.Get("code").Text()
	isScript := event.Tool == "run_python" && code != nil
	name := brief(event.Tool)
	switch {
	case event.Kind == agent.TextArrived:
		fmt.Print(printable(event.Text))
		t.midLine = !strings.HasSuffix(event.Text, "\n")
	case event.Kind == agent.ModelReplied:
		t.endLine()
	case event.Kind == agent.ContextShortened:
		t.endLine()
		warn(event.Err.Error() + "; asking again with shorter tool results")
	case event.Kind == agent.CallStarted && isScript:
		fmt.Fprintf(work, "> %s\n%s", name, block(string(code), len(code)))
	case event.Kind == agent.CallStarted:
		fmt.Fprintf(work, "%s> %s %s\n", indent, name, brief(compact(event.Arguments)))
	case event.Kind != agent.CallEnded:
	case errors.Is(event.Err, tool.ErrLater): // the turn's end lists what it waits for
	case event.Err != nil && event.Result == nil:
		fmt.Fprintf(work, "%s! %s: %s\n", indent, name, brief(describeFailure(event.Err)))
	case isScript:
		fmt.Fprintf(work, "< %s\n%s", name, block(string(result.Text()), shownLines))
		if count := len(event.Images); count > 0 {
			fmt.Fprintf(work, "    (and %d of its figures)\n", count)
		}
	default:
		fmt.Fprintf(work, "%s< %s %s\n", indent, name, brief(compact(event.Result)))
	}
}

// endLine is called with the lock held, or between runs.
func (t *transcript) endLine() {
	if t.midLine {
		fmt.Println()
	}
	t.midLine = false
}

// approve holds back what other calls report, so that the question stays the last line.
func (t *transcript) approve(ctx context.Context, call tool.Call, reason string) (tool.Answer, error) {
	t.setAsking(true)
	defer t.setAsking(false)
	return askApproval(ctx, call, reason)
}

func (t *transcript) setAsking(asking bool) {
	t.lock.Lock()
	defer t.lock.Unlock()
	t.asking = asking
	_, _ = t.held.WriteTo(os.Stderr)
}

func describeFailure(err error) string {
	if refused, ok := errors.AsType[*tool.RefusedError](err); ok && refused.Err != nil {
		return refused.Reason + ": " + refused.Err.Error()
	}
	return err.Error()
}

func compact(text json.RawMessage) string {
	var compacted bytes.Buffer
	if json.Compact(&compacted, text) != nil {
		return string(text)
	}
	return compacted.String()
}

// brief returns the start of text, on one line.
func brief(text string) string {
	start := fmt.Sprintf("%.*s", shownChars, text)
	if len(start) < len(text) {
		start += fmt.Sprintf("... (%d bytes)", len(text))
	}
	return oneLine(start)
}

func oneLine(text string) string { return printable(strings.ReplaceAll(text, "\n", " ")) }

func block(text string, maxLines int) string {
	lines := strings.Split(strings.TrimRight(printable(text), "\n"), "\n")
	if maxLines > 0 && len(lines) > maxLines+1 {
		lines = append(lines[:maxLines], fmt.Sprintf("... (%d more lines)", len(lines)-maxLines))
	}
	return "  | " + strings.Join(lines, "\n  | ") + "\n"
}

// printable escapes what would let a model or a tool move the cursor, or disguise a question.
func printable(text string) string {
	var safe strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Bidi_Control, r) && r > '\u200f' {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}
