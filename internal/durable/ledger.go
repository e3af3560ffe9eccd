package durable

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/store"
	"github.com/sandboa/sandboa/tool"
)

// state is how far a call has got.
type state string

const (
	// stopped is a call that has not reached its tool, and waits for nothing.
	stopped  state = ""
	asking   state = "asking"
	approved state = "approved"
	denied   state = "denied"
	// started is the intent: the call may have gone out. Its approval is spent.
	started state = "started"
	// later is a call whose tool has said that its result will be supplied.
	later state = "later"
	done  state = "done"
)

// call is what is stored of one call of the script that has not ended.
type call struct {
	ID       string `json:"id"`
	Function string `json:"function"`
	Source   string `json:"source,omitempty"`
	Tool     string `json:"tool"`
	// Digest ties an approval to the exact arguments.
	Digest string `json:"digest"`
	State  state  `json:"state,omitempty"`
	// Status says how a call that is done ended.
	Status string `json:"status,omitempty"`

	waiting  *Pending  // if this run has deferred it
	supplied *Decision // kept only in memory, since no rule has seen it yet
}

// Pending is a call that a suspended script waits for.
type Pending struct {
	// ID is the call's [tool.Call.ID].
	ID string `json:"id"`
	// Tool and Source are those of the [tool.Tool], and Function is its name in Python.
	Tool      string          `json:"tool"`
	Source    string          `json:"source,omitempty"`
	Function  string          `json:"function"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	// NeedsResult reports that the tool has run and has said [tool.ErrLater]. Otherwise the call needs an approval, for this Reason.
	NeedsResult bool   `json:"needs_result,omitempty"`
	Reason      string `json:"reason,omitempty"`
}

// Made is a call that reached its tool.
type Made struct {
	ID       string `json:"id"`
	Tool     string `json:"tool"`
	Function string `json:"function"`
	Status   string `json:"status"`
}

// The statuses that this package gives to a call. The layer above names the others.
const (
	StatusUnknown = "interrupted"
	StatusPending = "pending"
)

// Decision settles a [Pending] call.
type Decision struct {
	ID   string
	Kind DecisionKind
	// Result is what Supply gives, and Message the text of what Fail raises.
	Result  json.RawMessage
	Message string
}

// result is what a call that waits for its result gets.
func (d *Decision) result() (tool.Result, error) {
	switch d.Kind {
	case Supply:
		return tool.Result{Value: d.Result}, nil
	case Fail:
		return tool.Result{}, errors.New(d.Message)
	default:
		return tool.Result{}, &tool.RefusedError{Reason: "the user declined to give this call its result", Ran: true}
	}
}

// DecisionKind says how a call is settled.
type DecisionKind uint8

// A call that needs an approval takes Approve or Deny. One that needs a result takes Supply, Fail or Deny.
const (
	Deny DecisionKind = iota
	Approve
	Supply
	Fail
)

// ledger knows how far each of a script's calls has got, so that none goes out twice.
type ledger struct {
	run *run

	lock       sync.Mutex
	calls      map[uint64]*call
	allowances int // how many are stored
}

func newLedger(r *run, calls map[uint64]*call) *ledger {
	if calls == nil {
		calls = map[uint64]*call{}
	}
	return &ledger{run: r, calls: calls}
}

func readCalls(ctx context.Context, lease store.Lease) (map[uint64]*call, error) {
	keys, err := lease.Keys(ctx, callPrefix)
	if err != nil {
		return nil, err
	}
	calls := make(map[uint64]*call, len(keys))
	for _, key := range keys {
		number, err := strconv.ParseUint(strings.TrimPrefix(key, callPrefix), 10, 64)
		if err != nil {
			return nil, damaged(key, err)
		}
		calls[number] = new(call)
		if err := getter(lease.Get).decode(ctx, key, calls[number]); err != nil {
			return nil, err
		}
	}
	return calls, nil
}

// decide checks every decision before it takes any, and returns what to store.
func (l *ledger) decide(ctx context.Context, get getter, decisions []Decision, functions []sandbox.Function) (change store.Change, err error) {
	numbers := make(map[string]uint64, len(l.calls))
	for number, c := range l.calls {
		numbers[c.ID] = number
	}
	if decisions, err = distinct(decisions); err != nil {
		return change, err
	}
	for i, d := range decisions {
		number, known := numbers[d.ID]
		if !known {
			return change, fmt.Errorf("%w: %.100q", ErrNotPending, d.ID)
		}
		c := l.calls[number]
		if err := c.decide(&decisions[i]); err != nil {
			return change, err
		}
		if c.supplied == nil {
			change.Put = append(change.Put, jsonEntry(callKey(number), c))
		}
	}
	for _, c := range l.calls {
		offered := func(f sandbox.Function) bool { return f.Name == c.Function }
		if (c.State == asking || c.State == approved || c.State == later) && !slices.ContainsFunc(functions, offered) {
			return change, fmt.Errorf("its script waits for a call of %s, and there is no such tool here; resume it with the tools that it was started with, or deny the call %s", c.Function, c.ID)
		}
	}
	var pending []Pending
	if err := get.decode(ctx, pendingKey, &pending); err != nil {
		return change, err
	}
	pending = slices.DeleteFunc(pending, func(p Pending) bool {
		c := l.calls[numbers[p.ID]]
		return c == nil || c.State != asking && c.State != later
	})
	change.Put = append(change.Put, jsonEntry(pendingKey, pending))
	return change, nil
}

// distinct drops the decisions that repeat another, and refuses those that contradict one.
func distinct(decisions []Decision) (kept []Decision, err error) {
	taken := map[string]DecisionKind{}
	for _, d := range decisions {
		switch kind, twice := taken[d.ID]; {
		case !twice:
			taken[d.ID], kept = d.Kind, append(kept, d)
		case kind != d.Kind || kind >= Supply:
			return nil, fmt.Errorf("the call %s is given two different decisions", d.ID)
		}
	}
	return kept, nil
}

func (c *call) decide(d *Decision) error {
	switch needsApproval := c.State == asking || c.State == approved; {
	case d.Kind == Deny && (needsApproval || c.State == denied):
		c.State = denied
	case d.Kind == Approve && needsApproval:
		c.State = approved
	case needsApproval:
		return fmt.Errorf("the call %s waits for an approval, and not for a result", c.ID)
	case c.State == later && d.Kind == Approve:
		return fmt.Errorf("the call %s waits for a result, and not for an approval", c.ID)
	case c.State == later && d.Kind == Supply && len(d.Result) > 0 && !json.Valid(d.Result):
		return fmt.Errorf("the result for the call %s is not JSON", c.ID)
	case c.State == later:
		c.supplied = d
	default:
		return fmt.Errorf("%w: %s has been settled already", ErrNotPending, c.ID)
	}
	return nil
}

// pending returns the calls of these numbers, and closes the questions that the script has stopped waiting for.
func (l *ledger) pending(numbers []uint64) (pending []Pending, closed []store.Entry) {
	l.lock.Lock()
	defer l.lock.Unlock()
	waits := make(map[uint64]bool, len(numbers))
	for _, number := range numbers {
		waits[number] = true
	}
	for _, number := range slices.Sorted(maps.Keys(l.calls)) {
		switch c := l.calls[number]; {
		case waits[number] && c.waiting != nil:
			pending = append(pending, *c.waiting)
		case c.State == asking || c.State == approved:
			c.State = stopped
			closed = append(closed, jsonEntry(callKey(number), c))
		case c.State == later:
			c.State = started
			closed = append(closed, jsonEntry(callKey(number), c))
		}
	}
	return pending, closed
}

func (l *ledger) made() (made []Made) {
	l.lock.Lock()
	defer l.lock.Unlock()
	for _, number := range slices.Sorted(maps.Keys(l.calls)) {
		c := l.calls[number]
		status := map[state]string{started: StatusUnknown, later: StatusPending, done: c.Status}[c.State]
		if status != "" {
			made = append(made, Made{ID: c.ID, Tool: c.Tool, Function: c.Function, Status: status})
		}
	}
	return made
}

// describeMade continues a sentence with the calls that a script had made.
func describeMade(made []Made) string {
	if len(made) == 0 {
		return ""
	}
	counts := map[string]int{}
	for _, m := range made {
		counts[fmt.Sprintf("%s (%s)", m.Function, m.Status)]++
	}
	var texts []string
	for _, text := range slices.Sorted(maps.Keys(counts)) {
		texts = append(texts, fmt.Sprint(counts[text], " of ", text))
	}
	return ". Calls that it had made, and that are not undone: " + strings.Join(texts, ", ")
}

// loadAllowances gives a gate what the user has allowed in a session.
func loadAllowances(ctx context.Context, lease store.Lease, gate *tool.Gate) error {
	var stored []tool.Allowance
	err := getter(lease.Get).decode(ctx, allowancesKey, &stored)
	gate.Allow(stored...)
	return err
}

// allowancesEntry stores what the user has allowed. A fork does not inherit it.
func allowancesEntry(gate *tool.Gate) store.Entry { return jsonEntry(allowancesKey, gate.Allowances()) }

func (l *ledger) loadAllowances(ctx context.Context) error {
	if l.run.Gate == nil {
		return nil
	}
	err := loadAllowances(ctx, l.run.log.turn.lease, l.run.Gate)
	l.allowances = len(l.run.Gate.Allowances())
	return err
}

// noteAllowances needs the lock.
func (l *ledger) noteAllowances() {
	if gate := l.run.Gate; gate != nil && len(gate.Allowances()) != l.allowances {
		l.allowances = len(gate.Allowances())
		l.run.log.put(allowancesEntry(gate))
	}
}

// guard keeps host functions that are not tools from being called twice.
func (l *ledger) guard(functions []sandbox.Function) []sandbox.Function {
	functions = slices.Clone(functions)
	for i, f := range functions {
		if f.CallNumbered != nil || f.Call == nil {
			continue
		}
		functions[i].CallNumbered = func(ctx context.Context, number uint64, arguments json.RawMessage) (json.RawMessage, error) {
			a, answer := l.attempt(ctx, number, f.Name, &tool.Tool{Name: f.Name}, arguments)
			if answer != nil {
				return answer.Value, answer.Err
			}
			if err := a.intend(); err != nil {
				return nil, err
			}
			value, err := f.Call(ctx, arguments)
			status := "succeeded"
			if err != nil && ctx.Err() != nil {
				status = StatusUnknown
			} else if err != nil {
				status = "failed"
			}
			a.Settle(status, Answer{Value: value, Err: err})
			return value, err
		}
	}
	return functions
}
