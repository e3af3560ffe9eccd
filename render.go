package sandboa

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/sandboa/sandboa/sandbox"
)

const resetNote = "The session was restarted: its variables, functions and imports are lost. Files in /workspace are kept."

// render writes the answer that the model reads. Each part has its own share
// of the limit, so that no flood of output hides the error or the calls made.
func render(printed part, result Result, err error, limit int) string {
	var outcome, traceback string
	var unseen int
	switch {
	case err != nil:
		outcome = "Error: the script was stopped: " + err.Error()
	case result.Error != nil:
		outcome, traceback = renderException(result.Error)
		if result.Exited {
			traceback = "" // it would only repeat the message
		}
	case result.Value != "":
		kept := firstChars(result.Value, limit) // a huge value is not copied
		outcome, unseen = "=> "+kept, utf8.RuneCountInString(result.Value[len(kept):])
	}
	notes := renderNotes(result, err)
	if printed.chars == 0 && outcome == "" && notes == "" {
		outcome = "(no output)"
	}
	second := wholePart(outcome)
	second.chars += unseen
	return fit(limit, printed, second, wholePart(traceback), wholePart(notes))
}

func renderNotes(result Result, err error) string {
	var notes []string
	if (err != nil || result.Error != nil) && len(result.ToolCalls) > 0 {
		notes = append(notes, renderCalls(result.ToolCalls))
	}
	if result.Reset {
		notes = append(notes, resetNote)
	}
	if count := len(result.Images); count > 0 && result.imagesShown {
		notes = append(notes, fmt.Sprintf("Figures attached: %d.", count))
	} else if count > 0 {
		notes = append(notes, fmt.Sprintf("Figures drawn and closed: %d. They cannot be shown here; only savefig keeps one.", count))
	}
	for _, warning := range result.Warnings {
		notes = append(notes, "Warning: "+warning)
	}
	return strings.Join(notes, "\n")
}

// renderException puts the exception first and its traceback after it.
func renderException(e *sandbox.Exception) (headline, traceback string) {
	traceback = strings.TrimRight(strings.TrimSuffix(strings.TrimRight(e.Traceback, "\n"), e.Error()), "\n")
	switch {
	case !e.Syntax:
		return "Error: " + e.Error(), traceback
	case e.Type == "SyntaxError":
		return e.Error(), traceback
	}
	return "SyntaxError: " + e.Error(), traceback
}

func renderCalls(calls []ToolCall) string {
	var order []string
	counts := map[string]map[CallStatus]int{}
	for _, call := range calls {
		if counts[call.Function] == nil {
			order, counts[call.Function] = append(order, call.Function), map[CallStatus]int{}
		}
		counts[call.Function][call.Status]++
	}
	for i, function := range order {
		var tallies []string
		for _, status := range []CallStatus{CallSucceeded, CallFailed, CallBlocked, CallInterrupted} {
			if n := counts[function][status]; n > 0 {
				tallies = append(tallies, fmt.Sprint(n, " ", status))
			}
		}
		order[i] += " (" + strings.Join(tallies, ", ") + ")"
	}
	return "Tools already called, and not undone: " + strings.Join(order, ", ") + "."
}
