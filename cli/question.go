package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/sandboa/sandboa/tool"
)

// ask puts a question on stderr, and returns the line that answers it.
func ask(ctx context.Context, question string) (string, error) {
	fmt.Fprint(os.Stderr, oneLine(question), " ")
	line, err := stdin.readLine(ctx)
	if err != nil || !term.IsTerminal(int(os.Stdin.Fd())) {
		fmt.Fprintln(os.Stderr) // no Enter was echoed
	}
	return strings.TrimSpace(line), err
}

// askOr returns fallback for an empty line, and at the end of input.
func askOr(ctx context.Context, question, fallback string) (string, error) {
	if fallback != "" {
		question += " [" + fallback + "]"
	}
	answer, err := ask(ctx, question+":")
	if err == io.EOF {
		err = nil
	}
	return cmp.Or(answer, fallback), err
}

func parseYes(answer string) (yes, understood bool) {
	switch strings.ToLower(strings.TrimSpace(answer)) {
	case "y", "yes", "true", "on":
		return true, true
	case "n", "no", "false", "off":
		return false, true
	}
	return false, false
}

func askYes(ctx context.Context, question string, fallback bool) (bool, error) {
	for {
		answer, err := askOr(ctx, question+" (yes, no)", map[bool]string{true: "yes", false: "no"}[fallback])
		if yes, understood := parseYes(answer); understood || err != nil {
			return yes, err
		}
	}
}

// askApproval shows a call whole, since the user answers for all of it. The end of input is a no.
func askApproval(ctx context.Context, call tool.Call, reason string) (tool.Answer, error) {
	what := fullName(call.Tool) + " " + compact(call.Arguments)
	if reason != "" {
		what += " (" + reason + ")"
	}
	question := "Allow " + what + "? [y]es, once; [a]lways in this chat, for " + call.Scope + "; [N]o:"
	for {
		answer, err := ask(ctx, question)
		switch yes, understood := parseYes(answer); {
		case err == io.EOF:
			return tool.No, nil
		case err != nil:
			return tool.No, err
		case yes, strings.EqualFold(answer, "once"):
			return tool.Once, nil
		case understood, answer == "":
			return tool.No, nil
		case strings.EqualFold(answer, "a"), strings.EqualFold(answer, "always"):
			return tool.ForChat, nil
		}
	}
}
