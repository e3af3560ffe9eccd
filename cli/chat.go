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
	"golang.org/x/term"

	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/cli/internal/console"
	"github.com/sandboa/sandboa/cli/internal/signals"
	"github.com/sandboa/sandboa/internal/collector"
	"github.com/sandboa/sandboa/internal/modelclient"
)

func chatCommand() *cobra.Command {
	var o options
	command := &cobra.Command{
		Use:   "chat [flags] [PROMPT]",
		Short: "Talk to the agent, or give it one prompt",
		Long: "Talk to the agent, or give it one prompt.\n\n" +
			"The model's words go to stdout; its code, tool calls and questions go to stderr.\n" +
			"Ctrl-C stops the turn and keeps the chat. /clear forgets the conversation, /retry\n" +
			"goes on after an error, and /exit or Ctrl-D leaves.",
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			return o.withConversation(ctx, len(args) == 0, func(c *conversation) error {
				if len(args) > 0 {
					return c.turn(ctx, agent.Input{Text: strings.Join(args, " ")})
				}
				if !onTerminal() {
					return c.interact(ctx, pipeReader(stdin))
				}
				fmt.Printf("sandboa: chat with %s. Ctrl-C stops a turn; Ctrl-D leaves.\n", oneLine(c.model))
				_ = c.interact(ctx, terminalReader(".sandboa_chat_history")) // each failure has been seen
				return nil
			})
		},
	}
	command.Flags().StringVar(&o.model, "model", "", "the model's `NAME`, in place of the configured one")
	o.addFlags(command)
	o.addSessionFlags(command)
	return command
}

func (o *options) withConversation(ctx context.Context, manyTurns bool, use func(*conversation) error) error {
	s, err := o.start(ctx, withTheREPL, slog.New(warningHandler{}))
	if err != nil {
		return err
	}
	defer s.close()
	collector.Bound(s.python.Sandbox.Limits.MaxMemory)
	if err := o.makeDurable(ctx, s); err != nil {
		return err
	}
	if manyTurns {
		if err := s.startPool(ctx); err != nil {
			return err
		}
	}
	s.config.Model.Name = cmp.Or(o.model, s.config.Model.Name)
	c, err := newConversation(ctx, s)
	if err != nil {
		return err
	}
	c.options = o
	return use(c)
}

type conversation struct {
	chat       *agent.Chat
	transcript transcript
	model      string
	options    *options
}

func newConversation(ctx context.Context, s *setup) (*conversation, error) {
	model, err := modelclient.New(s.config.Model)
	if err != nil {
		return nil, err
	}
	c := &conversation{model: s.config.Model.Name}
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
		options.Code.Store, options.Code.Name = nil, "" // they are the chat's
	}
	if s.python.Store != nil && !term.IsTerminal(int(os.Stdin.Fd())) { // nobody is there, so calls wait in the store
		options.Approve = nil
	}
	a, err := agent.New(options)
	if err != nil {
		return nil, err
	}
	c.chat = a.NewChat(agent.ChatOptions{Store: s.python.Store, Name: s.python.Name, Setup: s.python.Setup})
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
			if c.chat.SetHistory(nil); c.options.durable.name != "" {
				if _, err := c.chat.Sync(ctx); err != nil {
					return err
				}
			}
		case message == "/retry":
			outcome = c.turn(ctx, agent.Input{})
		case message != "":
			outcome = c.turn(ctx, agent.Input{Text: message})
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
func (c *conversation) turn(ctx context.Context, input agent.Input) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	interrupt, stop := signals.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	context.AfterFunc(interrupt, func() {
		stop() // a second Ctrl-C ends the program, should a tool ignore the first
		cancel(errors.New("the user interrupted it"))
	})

	input.OnEvent = c.transcript.show
	result, err := c.chat.Run(ctx, input)
	c.transcript.endLine()
	var advice string
	switch refusal, refused := errors.AsType[console.Refusal](c.options.explain(err)); {
	case refused:
		fmt.Fprintln(os.Stderr, "sandboa:", printable(refusal.Error()))
		return console.ExitStatus(console.ExitUsage)
	case err == nil && len(result.Pending) > 0:
		c.options.reportPending(os.Stderr, result.Pending)
		return console.ExitStatus(console.ExitSuspended)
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
