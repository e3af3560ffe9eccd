package sandboa

import (
	"context"
	"fmt"
	"strings"

	"github.com/sandboa/sandboa/internal/fit"
	"github.com/sandboa/sandboa/sandbox"
)

const resetNote = "The session was restarted: its variables, functions and imports are lost. Files in /workspace are kept."

// render writes the answer that the model reads. Each part has its own share
// of the limit, so that no flood of output hides the error or the calls made.
func render(printed fit.Part, o outcome, limit int) string {
	var headline fit.Part
	var traceback string
	switch {
	case o.err != nil:
		headline = fit.Whole("Error: the script was stopped: " + o.err.Error())
	case o.Suspended:
		headline = fit.Whole("Note: " + (&SuspendedError{o.Pending}).Error() + ".")
	case o.Error != nil:
		var text string
		text, traceback = renderException(o.Error)
		headline = fit.Whole(text)
		if o.Exited {
			traceback = "" // it would only repeat the message
		}
	case o.Value != "":
		headline = fit.Start("=> ", o.Value, limit)
	case printed.IsEmpty() && o.notes == "":
		headline = fit.Whole("(no output)")
	}
	return fit.Lines(limit, printed, headline, fit.Whole(traceback), fit.Whole(o.notes))
}

// renderNotes returns what the model should know beside the script's own outcome. earlier are the calls of cancelled scripts.
func (s *Session) renderNotes(ctx context.Context, o outcome, earlier tally, showsImages bool) string {
	var notes []string
	if len(earlier.order) > 0 {
		notes = append(notes, "Note: an earlier script was cancelled, or timed out in the client. Tools that it had already called, and that are not undone: "+earlier.String()+".")
	}
	if (o.err != nil || o.Error != nil) && len(o.ToolCalls) > 0 {
		var calls tally
		calls.add(o.ToolCalls)
		notes = append(notes, "Tools already called, and not undone: "+calls.String()+".")
	}
	notes = append(notes, s.hints(ctx, o.code, o.Error)...)
	notes = append(notes, s.shapeHints(o.Error, o.ToolCalls)...)
	if o.Reset {
		notes = append(notes, resetNote)
	}
	if len(o.Images) > 0 {
		notes = append(notes, s.imagesNote(len(o.Images), showsImages))
	}
	for _, warning := range o.Warnings {
		notes = append(notes, "Warning: "+warning)
	}
	return strings.Join(notes, "\n")
}

func (s *Session) imagesNote(count int, shown bool) string {
	switch drawsFigures := s.sandbox.Describe().Shell != nil; {
	case drawsFigures && shown:
		return fmt.Sprintf("Figures attached: %d.", count)
	case drawsFigures:
		return fmt.Sprintf("Figures drawn and closed: %d. They cannot be shown here; only savefig keeps one.", count)
	case shown:
		return fmt.Sprintf("Images attached: %d.", count)
	}
	return fmt.Sprintf("Images displayed: %d. They cannot be shown here; write one to a file to keep it.", count)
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
