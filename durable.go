package sandboa

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/sandboa/sandboa/internal/durable"
	"github.com/sandboa/sandboa/internal/toolspec/preflight"
	"github.com/sandboa/sandboa/internal/toolspec/stub"
	"github.com/sandboa/sandboa/python"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/store"
	"github.com/sandboa/sandboa/tool"
)

// Stored describes a durable session as its store has it: its status, its last script, and the calls that are pending.
type Stored = durable.Stored

// The statuses of a durable session.
const (
	// Idle is a session whose last script has ended.
	Idle = durable.Idle
	// Running is one in which a process is running a script.
	Running = durable.Running
	// Suspended is one whose script waits for its pending calls.
	Suspended = durable.Suspended
	// Interrupted is one whose process stopped in the middle of a script. Resume it, or abandon the script.
	Interrupted = durable.Interrupted
)

// Inspect describes a durable session, without waiting for whoever is using it.
func Inspect(ctx context.Context, in store.Store, name string) (Stored, error) {
	return durable.Inspect(ctx, in, name)
}

// Fork makes an independent copy of a durable session, with its variables and its own files. The copy inherits no
// approval: if the session is suspended, the copy waits for approvals of its own, under other ids.
func Fork(ctx context.Context, in store.Store, name, newName string) error {
	return durable.Fork(ctx, in, name, newName)
}

// Delete removes a durable session, with its own files. A workspace that was named stays.
func Delete(ctx context.Context, in store.Store, name string) error {
	return durable.Delete(ctx, in, name)
}

func checkDurable(options *Options) error {
	switch {
	case options.Store == nil && options.Name != "":
		return errors.New("Options.Name is set, and a session can be kept under a name only if Options.Store is set too")
	case options.Store != nil && options.Name == "":
		return errors.New("Options.Store is set, and needs an Options.Name to keep the session under")
	case options.Store != nil && options.Session != nil:
		return errors.New("Options.Store and Options.Session are both set, but a durable session must open its sandbox itself; use Options.Open")
	case len(options.Setup) > 0 && !json.Valid(options.Setup):
		return errors.New("Options.Setup is not JSON")
	}
	return nil
}

// notes are what a durable session remembers above its sandbox.
type notes struct {
	// Meant has the source and the name of the tool behind each function that a script has mentioned.
	Meant   map[string][2]string `json:"meant,omitempty"`
	Effects preflight.Effects    `json:"effects,omitzero"`
}

func readNotes(data []byte) (n notes, err error) {
	if len(data) > 0 && json.Unmarshal(data, &n) != nil {
		return n, fmt.Errorf("%w: a session's notes cannot be read", store.ErrDamaged)
	}
	return n, nil
}

func (s *shared) openDurable(ctx context.Context, options *Options, open sandbox.Factory) error {
	session, stored, err := durable.Open(ctx, options.Store, options.Name, options.Sandbox, open)
	if err != nil {
		return err
	}
	n, err := readNotes(stored)
	if err != nil {
		return errors.Join(err, session.Close())
	}
	for name, meant := range n.Meant {
		stub.Reserve(s.names, name, meant[0], meant[1])
	}
	s.sandbox, s.durable, s.setup = session, session, options.Setup
	return nil
}

// suspends reports whether a script waits in the store when it needs an approval.
func (s *Session) suspends() bool {
	return s.durable != nil && s.gate.Approve == nil && s.durable.Suspends()
}

// durableScript is the part of a script that only a durable session has.
type durableScript struct {
	stored durable.Script
	// resumed reports that the script has run before, and decisions are what it is resumed with.
	resumed   bool
	decisions []Decision

	turn    *durable.Turn
	notes   notes
	outcome durable.Outcome
}

// runDurably starts or resumes the script, in a turn of its own.
func (p *script) runDurably(ctx context.Context, request sandbox.Request) (_ sandbox.Result, err error) {
	s, d := p.session, p.durable
	if d.turn, err = s.durable.Begin(ctx, !d.resumed); err != nil {
		return sandbox.Result{}, err
	}
	defer d.turn.End()
	if d.notes, err = readNotes(d.turn.Notes); err != nil {
		return sandbox.Result{}, err
	}
	s.history.AddEffects(d.notes.Effects)
	request.Functions = p.appendFunctions(ctx, request.Functions)
	d.stored.ID, d.stored.Origin, d.stored.Gate, d.stored.Setup = p.id, tool.CallFrom(ctx).ID, s.gate, s.setup
	if d.resumed {
		d.outcome, err = d.turn.Resume(ctx, request, d.stored, d.decisions)
		return d.outcome.Result, err
	}
	ask := func(ctx context.Context, question sandbox.Request) (sandbox.Result, error) {
		answer, err := d.turn.Run(ctx, question, durable.Script{Supersedes: d.stored.Supersedes})
		return answer.Result, err
	}
	return s.runChecked(ctx, request, ask, func(ctx context.Context, request sandbox.Request) (_ sandbox.Result, err error) {
		if d.turn.Notes, err = json.Marshal(notes{p.meanings(ctx, request.Code), s.history.Effects()}); err == nil {
			d.outcome, err = d.turn.Run(ctx, request, d.stored)
		}
		return d.outcome.Result, err
	})
}

// meanings adds the tools that code mentions to those that the session's names have meant.
func (p *script) meanings(ctx context.Context, code string) map[string][2]string {
	meant := map[string][2]string{}
	for _, of := range p.session.stubs.Stubs {
		for _, name := range []string{of.Function.Name, of.Alias} {
			if name != "" && strings.Contains(code, name) && p.session.gate.Standing(ctx, of.Tool) != tool.Hide {
				meant[name] = [2]string{of.Tool.Source, of.Tool.Name}
			}
		}
	}
	maps.Copy(meant, p.durable.notes.Meant)
	return meant
}

// mayAwait reports whether a resumed script may have called a tool before it was hidden. The gate then refuses that call.
func (d *durableScript) mayAwait(of *stub.Stub) bool {
	if d == nil || !d.resumed {
		return false
	}
	_, byName := d.notes.Meant[of.Function.Name]
	_, byAlias := d.notes.Meant[of.Alias]
	return byName || byAlias
}

// numberedBridge is [script.bridge] for a durable session, where a call may have been made before.
func (p *script) numberedBridge(function string, of *stub.Stub) func(context.Context, uint64, json.RawMessage) (json.RawMessage, error) {
	named := &ToolCall{Tool: of.Tool.Name, Function: function}
	return func(ctx context.Context, number uint64, arguments json.RawMessage) (json.RawMessage, error) {
		if meant, ok := p.durable.notes.Meant[function]; ok && meant != [2]string{of.Tool.Source, of.Tool.Name} {
			return nil, &python.CallError{Kind: python.Refused, Message: fmt.Sprintf("in this session that name means the tool %s, which is not available; the other tool is %s",
				strings.TrimPrefix(meant[0]+"/"+meant[1], "/"), cmp.Or(of.Alias, "not available either"))}
		}
		attempt, answer := p.durable.turn.Attempt(ctx, number, function, of.Tool, arguments)
		if answer != nil {
			return answer.Value, answer.Err
		}
		value, status, raised := p.call(ctx, named, of, arguments, attempt)
		if status == callDeferred {
			return nil, attempt.Wait(raised)
		}
		attempt.Settle(string(status), durable.Answer{Value: value, Err: raised})
		return value, raised
	}
}

// calls returns those that the script has made in any process.
func (d *durableScript) calls() (calls []ToolCall) {
	for _, made := range d.outcome.Calls {
		calls = append(calls, ToolCall{Tool: made.Tool, Function: made.Function, Status: CallStatus(made.Status), ID: made.ID})
	}
	return calls
}
