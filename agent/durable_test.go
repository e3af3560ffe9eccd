package agent_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/store"
	"github.com/sandboa/sandboa/store/sqlite"
	"github.com/sandboa/sandboa/tool"
)

// bank has a durable chat, which each step opens afresh, as another process would. pay asks first, and poll answers later.
type bank struct {
	t       *testing.T
	options agent.Options
	chat    agent.ChatOptions

	lock    sync.Mutex
	effects []string
}

func newBank(t *testing.T) *bank {
	in, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "sessions.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = in.Close() })
	b := &bank{t: t, options: agent.Options{Code: &sandboa.Options{}}, chat: agent.ChatOptions{Store: in, Name: "c"}}
	for _, name := range []string{"pay", "mail", "poll"} {
		b.options.Tools = append(b.options.Tools, tool.New(name, "", func(_ context.Context, in struct {
			N int `json:"n"`
		}) (string, error) {
			b.lock.Lock()
			defer b.lock.Unlock()
			if b.effects = append(b.effects, fmt.Sprint(name, in.N)); name == "poll" {
				return "", tool.ErrLater
			}
			return fmt.Sprint(name, in.N), nil
		}))
	}
	b.options.Tools[0].Default = tool.Verdict{Action: tool.Ask}
	return b
}

func (b *bank) open() *agent.Chat { return newAgent(b.t, b.options).NewChat(b.chat) }

func (b *bank) run(text string, decisions ...sandboa.Decision) (agent.Result, error) {
	return b.open().Run(b.t.Context(), agent.Input{Text: text, Decisions: decisions})
}

func (b *bank) waits(want, text string, decisions ...sandboa.Decision) (ids []string) {
	b.t.Helper()
	result, err := b.run(text, decisions...)
	var got []string
	for _, p := range result.Pending {
		got, ids = append(got, p.Tool+string(p.Arguments)), append(ids, p.ID)
	}
	stored, _ := sandboa.Inspect(b.t.Context(), b.chat.Store, b.chat.Name)
	if err != nil || strings.Join(got, " ") != want || stored.Status != sandboa.Suspended || !stored.Chat || len(stored.Pending) != len(got) {
		b.t.Fatalf("got %q, %v, pending %s, stored %+v; want %s", result.Text, err, got, stored, want)
	}
	return ids
}

func (b *bank) answers(want string, decisions ...sandboa.Decision) {
	b.t.Helper()
	if result, err := b.run("", decisions...); err != nil || result.Text != want {
		b.t.Errorf("got %+v, %v; want %q", result, err, want)
	}
}

func (b *bank) did(want string) {
	b.t.Helper()
	if got := strings.Join(slices.Sorted(slices.Values(b.effects)), " "); got != want {
		b.t.Errorf("the effects are %q, want %q", got, want)
	}
}

func TestADurableChatKeepsItsHistoryVariablesAndAllowances(t *testing.T) {
	b := newBank(t)
	stale := b.open()
	say(t, stale, ">>> x = 41; open('a', 'w').write('kept')", "=> 4")
	b.chat.Approve = func(context.Context, tool.Call, string) (tool.Answer, error) { return tool.ForChat, nil }
	say(t, b.open(), `pay {"n":1}`, "pay1")
	say(t, stale, ">>> x + 1, open('a').read(), await pay(2)", "=> (42, 'kept', 'pay2')")
	if n := len(stale.History()); n != 12 {
		t.Errorf("the history has %d messages", n)
	}
	stale.SetHistory(stale.History()[:4])
	fresh := b.open()
	for _, chat := range []*agent.Chat{stale, fresh} {
		if _, err := chat.Sync(t.Context()); err != nil || len(chat.History()) != 4 {
			t.Errorf("the history has %d messages: %v", len(chat.History()), err)
		}
	}
}

func TestADurableChatSuspends(t *testing.T) {
	b := newBank(t)
	ids := b.waits(`pay{"n":3} pay{"n":1} pay{"n":2} poll{"n":5}`, `pay {"n":1}`+"\n"+`pay {"n":2}`+"\n"+`mail {"n":4}`+"\n"+`poll {"n":5}`+"\n>>> x = await pay(3)\n>>> x")
	if _, err := b.run("hello"); !errors.Is(err, sandboa.ErrSuspended) {
		t.Error(err)
	}
	if _, err := b.run("", sandboa.Approve(ids[1]), sandboa.Approve("call_other")); !errors.Is(err, sandboa.ErrNotPending) {
		t.Error(err)
	}
	b.did("mail4 poll5")
	b.waits(`pay{"n":3} poll{"n":5}`, "", sandboa.Approve(ids[1]), sandboa.Deny(ids[2]))
	if _, err := b.run("", sandboa.Approve(ids[1])); !errors.Is(err, sandboa.ErrNotPending) {
		t.Error(err)
	}
	b.waits(`poll{"n":5}`, "", sandboa.Approve(ids[0]))
	b.answers("pay1 | Error: the user did not allow this call | mail4 | yes | (no output) | => 'pay3'", sandboa.Supply(ids[3], json.RawMessage(`"yes"`)))
	b.did("mail4 pay1 pay3 poll5")
	if infos, _ := b.chat.Store.List(t.Context()); infos[0].Status != sandboa.Idle {
		t.Errorf("%+v", infos)
	}
}

func TestADurableChatChecksTheRulesAgain(t *testing.T) {
	b := newBank(t)
	ids := b.waits(`pay{"n":2} pay{"n":1}`, `pay {"n":1}`+"\n>>> await mail(3); await pay(2)")
	b.options.Rules = []tool.Rule{tool.RuleFuncs{Tool: func(context.Context, *tool.Tool) (tool.Verdict, error) { return tool.Verdict{Action: tool.Deny}, nil }}}
	result, err := b.run("", sandboa.Approve(ids[0]), sandboa.Approve(ids[1]))
	if err != nil || !strings.HasPrefix(result.Text, "Error: a rule declined") || !strings.Contains(result.Text, "1 of mail (succeeded)") {
		t.Errorf("%+v, %v", result, err)
	}
	b.options.Rules = nil
	say(t, b.open(), ">>> 1", "=> 1")
	b.did("mail3")
}

func TestAForkedChatAsksForItself(t *testing.T) {
	b := newBank(t)
	b.options.Code = nil
	ids := b.waits(`pay{"n":1}`, `pay {"n":1}`)
	if err := sandboa.Fork(t.Context(), b.chat.Store, "c", "copy"); err != nil {
		t.Fatal(err)
	}
	b.answers("pay1", sandboa.Approve(ids[0]))
	b.chat.Name = "copy"
	if _, err := b.run("", sandboa.Approve(ids[0])); !errors.Is(err, sandboa.ErrNotPending) {
		t.Error(err)
	}
	chat := b.open()
	if err := chat.Abandon(t.Context()); err != nil || !strings.Contains(chat.History()[2].Text, "was not made") {
		t.Error(err, chat.History())
	}
	say(t, chat, `mail {"n":2}`, "mail2")
	b.did("mail2 pay1")
}

// dying is a store that takes only so many commits, as if its process were killed at the next.
type dying struct {
	store.Store
	left *atomic.Int32
}

func (d dying) Acquire(ctx context.Context, name string, create bool) (store.Lease, error) {
	lease, err := d.Store.Acquire(ctx, name, create)
	return dyingLease{lease, d.left}, err
}

type dyingLease struct {
	store.Lease
	left *atomic.Int32
}

func (l dyingLease) Commit(ctx context.Context, change store.Change) error {
	if l.left.Add(-1) < 0 {
		return errors.New("killed")
	}
	return l.Lease.Commit(ctx, change)
}

func TestAChatGoesOnFromEveryCommit(t *testing.T) {
	for commits, ended := int32(1), false; !ended; commits++ {
		b := newBank(t)
		whole, left := b.chat.Store, new(atomic.Int32)
		left.Store(commits)
		b.chat.Store = dying{whole, left}
		_, err := b.run(`mail {"n":1}` + "\n>>> await mail(2)\n>>> await mail(3)")
		if ended = err == nil; ended {
			b.did("mail1 mail2 mail3")
			continue
		}
		b.chat.Store = whole
		result, err := b.run("")
		answers := strings.Split(result.Text, " | ")
		if err != nil || len(answers) != 3 {
			t.Fatalf("after %d commits: %+v, %v", commits, result, err)
		}
		for i, answer := range answers {
			effect := fmt.Sprint("mail", i+1)
			times := strings.Count(strings.Join(b.effects, " "), effect)
			if times > 1 || !strings.Contains(answer, "outcome is unknown") && (times != 1 || !strings.Contains(answer, effect)) {
				t.Errorf("after %d commits, %s happened %d times, and the model read %q", commits, effect, times, answer)
			}
		}
	}
}
