package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/cli/internal/console"
	"github.com/sandboa/sandboa/cli/internal/signals"
	"github.com/sandboa/sandboa/internal/collector"
	"github.com/sandboa/sandboa/internal/modelclient"
)

func chatCommand() *cobra.Command {
	var o options
	var modelName string
	command := &cobra.Command{
		Use:   "chat [flags] [PROMPT]",
		Short: "Talk to the agent, or give it one prompt",
		Long: "Talk to the agent, or give it one prompt.\n\n" +
			"The model's words go to stdout; its code, tool calls and questions go to stderr.\n" +
			"Ctrl-C stops the turn and keeps the chat. /clear forgets the conversation, /retry\n" +
			"goes on after an error, and /exit or Ctrl-D leaves.",
		RunE: func(command *cobra.Command, args []string) error {
			s, err := o.start(command.Context(), withTheREPL, slog.New(warningHandler{}))
			if err != nil {
				return err
			}
			defer s.close()
			collector.Bound(s.python.Sandbox.Limits.MaxMemory)
			if len(args) == 0 { // one prompt is one session
				if err := s.startPool(command.Context()); err != nil {
					return err
				}
			}
			s.config.Model.Name = cmp.Or(modelName, s.config.Model.Name)
			c, err := newConversation(command.Context(), s)
			if err != nil {
				return err
			}
			if len(args) > 0 {
				return c.turn(command.Context(), strings.Join(args, " "))
			}
			if !onTerminal() {
				return c.interact(command.Context(), pipeReader(stdin))
			}
			fmt.Printf("sandboa: chat with %s. Ctrl-C stops a turn; Ctrl-D leaves.\n", oneLine(s.config.Model.Name))
			_ = c.interact(command.Context(), terminalReader(".sandboa_chat_history")) // each failure has been seen
			return nil
		},
	}
	command.Flags().StringVar(&modelName, "model", "", "the model's `NAME`, in place of the configured one")
	o.addFlags(command)
	return command
}

type conversation struct {
	chat       *agent.Chat
	transcript transcript
}

func newConversation(ctx context.Context, s *setup) (*conversation, error) {
	model, err := modelclient.New(s.config.Model)
	if err != nil {
		return nil, err
	}
	c := new(conversation)
	options := agent.Options{
		Model: model, Instructions: s.config.Agent.Instructions, MaxSteps: s.config.Agent.MaxSteps, MaxResultChars: s.config.REPL.MaxOutputChars,
		MoreTools: s.currentTools, Rules: s.config.Rules,
		Approve: c.transcript.approve, ApproveInScripts: s.config.REPL.ApproveInScripts,
	}
	if missing := s.servers.MissingLogins(ctx); missing != nil {
		options.Instructions = strings.TrimSpace(options.Instructions + "\n\nWhen this chat began:\n" + strings.Join(missing, "\n"))
	}
	if s.config.REPL.Enabled {
		options.Code = new(s.python)
	}
	a, err := agent.New(options)
	if err != nil {
		return nil, err
	}
	c.chat = a.NewChat(agent.ChatOptions{})
	return c, nil
}

// interact returns the outcome of the last turn.
func (c *conversation) interact(ctx context.Context, read lineReader) (outcome error) {
	for {
		message, err := readMessage(read)
		switch {
		case err == errInterrupted:
			continue
		case err != nil && err != io.EOF:
			return err
		case message == "/exit", message == "/quit", message == "" && err == io.EOF:
			return outcome
		case message == "/clear":
			c.chat.SetHistory(nil)
		case message == "/retry":
			outcome = c.turn(ctx, "")
		case message != "":
			outcome = c.turn(ctx, message)
		}
	}
}

// readMessage reads a line, or all the lines of a paste.
func readMessage(read lineReader) (string, error) {
	var message strings.Builder
	for prompt := "you> "; ; prompt = " ... " {
		line, pasted, err := read(prompt)
		if message.WriteString(line + "\n"); err != nil || !pasted {
			return strings.TrimSpace(message.String()), err
		}
	}
}

// turn runs until the model answers or Ctrl-C is pressed, and reports any failure itself.
func (c *conversation) turn(ctx context.Context, message string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	interrupt, stop := signals.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	context.AfterFunc(interrupt, func() {
		stop() // a second Ctrl-C ends the program, should a tool ignore the first
		cancel(errors.New("the user interrupted it"))
	})

	result, err := c.chat.Run(ctx, agent.Input{Text: message, OnEvent: c.transcript.show})
	c.transcript.endLine()
	var advice string
	switch {
	case err == nil && result.Truncated:
		warn("the answer was cut off at the model's limit; raise model.max_tokens")
		return nil
	case err == nil:
		return nil
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "Interrupted.")
		return console.ExitStatus(console.ExitInterrupted)
	case errors.Is(err, agent.ErrContextFull):
		advice = "\nThe history is kept; /clear forgets it."
	case errors.Is(err, agent.ErrStepLimit):
		advice = "\n/retry goes on, and agent.max_steps raises the limit."
	}
	fmt.Fprintln(os.Stderr, "sandboa:", printable(err.Error())+advice)
	return console.ExitStatus(console.ExitFailure)
}
