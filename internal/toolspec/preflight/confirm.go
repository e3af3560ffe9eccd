package preflight

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/py/syntax"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// question binds no name, and relies on none that a script would. It is sent without the
// tools, so a name among the built-ins is not one of theirs.
const question = `(lambda names, own, shared: [name in own or name in shared for name in names])` +
	`(%s, (lambda: 0).__globals__, __import__("builtins").__dict__)`

// Confirm asks the session which of the mistakes' names it has, since only it knows all its variables and
// its Python's built-ins. If any mistake stands, the result has an Error that lists them all, and the
// script must not run. Otherwise the result has only what the session had to report of itself.
func Confirm(ctx context.Context, mistakes []Mistake, run func(context.Context, protocol.Request) (protocol.Result, error)) (protocol.Result, error) {
	if len(mistakes) == 0 || len(mistakes) == 1 && mistakes[0].first && mistakes[0].problems == 1 {
		return protocol.Result{}, nil // running it does no more than report it
	}
	names := make([]string, len(mistakes))
	for i, m := range mistakes {
		names[i] = string(rawjson.Quote(m.Name))
	}
	answer, err := run(ctx, protocol.Request{Code: fmt.Sprintf(question, "["+strings.Join(names, ", ")+"]"), Filename: "<check>"})
	result := protocol.Result{Reset: answer.Reset, Warnings: answer.Warnings}
	var defined []bool
	if err != nil || json.Unmarshal(answer.JSON, &defined) != nil || len(defined) != len(mistakes) {
		return result, err
	}
	var standing []Mistake
	for i, m := range mistakes {
		if !defined[i] {
			standing = append(standing, m)
		}
	}
	if standing != nil {
		result.Error, result.ExitCode = report(standing), 1
	}
	return result, nil
}

// report gives the first mistake as the exception, and all of them in place of a traceback.
func report(mistakes []Mistake) *protocol.Exception {
	var text strings.Builder
	if len(mistakes) == 1 {
		text.WriteString("Nothing was run, because this call would fail:\n")
	} else {
		text.WriteString("Nothing was run, because these calls would fail:\n")
	}
	for _, m := range mistakes {
		fmt.Fprintf(&text, "  line %d: %s\n%s: %s\n", m.Line, m.excerpt, m.Type, m.Message)
	}
	if len(mistakes) > 1 {
		text.WriteString("Correct them all, and send the whole script again.\n")
	}
	return &protocol.Exception{Type: mistakes[0].Type, Message: mistakes[0].Message, Traceback: text.String()}
}

// excerpt returns the start of a call as it was written.
func excerpt(code string, call *syntax.Call) string {
	const most = 120
	for range call.Line - 1 {
		_, code, _ = strings.Cut(code, "\n")
	}
	line, _, _ := strings.Cut(code, "\n")
	start, end := min(int(call.Col), len(line)), len(line)
	if call.EndLine == call.Line {
		end = min(int(call.EndCol), end)
	}
	text := strings.TrimSpace(strings.ToValidUTF8(line[start:min(end, start+most)], ""))
	if call.EndLine > call.Line || end > start+most {
		text += "..."
	}
	return text
}
