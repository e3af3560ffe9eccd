package durable_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/store"
	"github.com/sandboa/sandboa/tool"
)

var suspendedCount = flag.Int("suspended", 200, "how many sessions to suspend at once")

const threeRefunds = `import asyncio
print("total", (await lookup(id=1))["total"])
async def settle(n):
    try:
        result = await refund(id=n)
    except PermissionError:
        result = "refused"
    print(n, result)
    return result
results = await asyncio.gather(settle(1), settle(2), settle(3), notify(id=9))
`

func TestCallsAreSettledInAnyOrder(t *testing.T) {
	s := newShop(t)
	ids := s.waits("total 10\n", "refund1 refund2 refund3")(s.execute(threeRefunds))
	stored := s.stored()
	if stored.Status != sandboa.Suspended || len(stored.Pending) != 3 || stored.Pending[0].Reason != "it pays money" || stored.Bytes > 10_000 {
		t.Errorf("stored: %+v", stored)
	}
	s.refuses(sandboa.ErrSuspended)(s.execute("await notify(id=5)"))
	s.refuses(sandboa.ErrNotPending)(s.resume(sandboa.Approve(ids[0]), sandboa.Approve("call_other")))
	s.waits("", "refund1 refund2 refund3")(s.resume())
	s.did("lookup1 notify9")

	left := s.waits("3 refunded 3\n", "refund1 refund2")(s.resume(sandboa.Approve(ids[2])))
	if left[0] != ids[0] || left[1] != ids[1] {
		t.Errorf("the ids were %s, and are %s", ids, left)
	}
	s.refuses(sandboa.ErrNotPending)(s.resume(sandboa.Approve(ids[2])))
	s.waits("1 refused\n", "refund2")(s.resume(sandboa.Deny(ids[0])))
	s.refuses(sandboa.ErrNotPending)(s.resume(sandboa.Approve(ids[0])))
	result, err := s.resume(sandboa.Approve(ids[1]))
	s.prints("2 refunded 2\n")(result, err)
	if len(result.ToolCalls) != 4 {
		t.Errorf("calls: %v", result.ToolCalls)
	}
	s.refuses(sandboa.ErrNotPending)(s.resume(sandboa.Approve(ids[1])))
	s.prints("['refused', 'refunded 2', 'refunded 3', 'notified 9']\n")(s.execute("print(results)"))
	s.did("lookup1 notify9 refund2 refund3")
}

func TestAnApprovalIsForOneCall(t *testing.T) {
	s := newShop(t)
	first := s.waits("", "refund1")(s.execute("await refund(id=1); await refund(id=1)"))
	second := s.waits("", "refund1")(s.resume(sandboa.Approve(first[0])))
	if first[0] == second[0] {
		t.Error("two calls have one id")
	}
	s.did("refund1")
}

func TestRulesAreCheckedAgain(t *testing.T) {
	for _, action := range []tool.Action{tool.Deny, tool.Hide} {
		s := newShop(t)
		ids := s.waits("", "refund1")(s.execute("await refund(id=1)"))
		s.rules = []tool.Rule{tool.RuleFuncs{Tool: func(context.Context, *tool.Tool) (tool.Verdict, error) { return tool.Verdict{Action: action}, nil }}}
		result, err := s.resume(sandboa.Approve(ids[0]))
		contains(t, fmt.Sprint(result.Error, err), "PermissionError")
		s.did("")
	}
}

func TestAResultComesLater(t *testing.T) {
	s := newShop(t)
	s.rules = []tool.Rule{tool.RuleFuncs{Result: func(_ context.Context, _ tool.Call, result json.RawMessage) (json.RawMessage, error) {
		return regexp.MustCompile(`secret\d+`).ReplaceAll(result, []byte("***")), nil
	}}}
	s.options.Store = watched{s.options.Store, func(change store.Change, write func() error) error {
		for _, entry := range change.Put {
			if strings.Contains(string(entry.Value), "secret42") {
				t.Errorf("%s has what the rule took out", entry.Key)
			}
		}
		return write()
	}}
	ids := s.waits("", "survey1 survey2")(s.execute("import asyncio\nprint(await asyncio.gather(survey(id=1), survey(id=2), return_exceptions=True))"))
	_, err := s.resume(sandboa.Approve(ids[0]))
	contains(t, err, "waits for a result")
	s.waits("", "survey2")(s.resume(sandboa.Supply(ids[0], json.RawMessage(`{"said":"secret42"}`))))
	result, _ := s.resume(sandboa.Fail(ids[1], "no reply"))
	contains(t, result.Stdout, "[{'said': '***'}, ToolError(", "no reply")
	s.did("survey1 survey2")
}

func TestAForkInheritsNoApproval(t *testing.T) {
	s := newShop(t)
	options := s.options
	options.Gate = &tool.Gate{ApproveInScripts: true, Approve: func(context.Context, tool.Call, string) (tool.Answer, error) { return tool.ForChat, nil }}
	session, err := sandboa.New(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	contains(t, session.Run(t.Context(), "await refund(id=1)"), "refunded 1")
	if err := errors.Join(session.Close(), sandboa.Fork(t.Context(), s.options.Store, "s", "copy")); err != nil {
		t.Fatal(err)
	}
	s.prints("")(s.execute("await refund(id=2)"))

	fork, second := s.named("copy"), s.named("second")
	ids := fork.waits("", "refund3")(fork.execute("await refund(id=3)"))
	if err := sandboa.Fork(t.Context(), s.options.Store, "copy", "second"); err != nil {
		t.Fatal(err)
	}
	second.refuses(sandboa.ErrNotPending)(second.resume(sandboa.Approve(ids[0])))
	fork.prints("")(fork.resume(sandboa.Approve(ids[0])))
	second.waits("", "refund3")(second.resume())
	s.did("refund1 refund2 refund3")
}

func TestAScriptIsAbandoned(t *testing.T) {
	s := newShop(t)
	s.prints("")(s.execute("x = 1"))
	ids := s.waits("", "refund2")(s.execute("x = 2; await notify(id=1); await refund(id=2)"))
	session := s.open()
	defer session.Close()
	if calls, err := session.Abandon(t.Context()); err != nil || len(calls) != 1 || calls[0].Tool != "notify" {
		t.Error(calls, err)
	}
	s.refuses(sandboa.ErrNotPending)(s.resume(sandboa.Approve(ids[0])))
	s.prints("1\n")(s.execute("print(x)"))
}

func TestAMissingToolLosesNoApproval(t *testing.T) {
	s := newShop(t)
	ids := s.waits("", "refund1")(s.execute("print(await refund(id=1))"))
	bare := s.named("s")
	bare.options.Tools = nil
	_, err := bare.resume(sandboa.Approve(ids[0]))
	contains(t, err, "no such tool here")
	s.prints("refunded 1\n")(s.resume(sandboa.Approve(ids[0])))
}

func TestTheModelGetsTheWholeAnswer(t *testing.T) {
	s := newShop(t)
	session := s.open()
	defer session.Close()
	_, err := session.Answer(t.Context(), tool.Call{Arguments: json.RawMessage(`{"code":"print('before')\nawait refund(id=1)"}`)})
	suspended, ok := errors.AsType[*sandboa.SuspendedError](err)
	if !ok {
		t.Fatal(err)
	}
	for _, decisions := range [][]sandboa.Decision{{sandboa.Approve(suspended.Pending[0].ID)}, nil} {
		if answer, err := session.Continue(t.Context(), decisions...); err != nil || string(answer.Value) != `"before\n=> 'refunded 1'"` {
			t.Errorf("got %s, %v", answer.Value, err)
		}
	}
	s.did("refund1")
}

func TestNoCallGoesOutUnlessItIsStored(t *testing.T) {
	s := newShop(t)
	full := errors.New("the disk is full")
	broken := s.named("s")
	broken.options.Store = watched{s.options.Store, func(change store.Change, write func() error) error {
		for _, entry := range change.Put {
			if strings.HasPrefix(entry.Key, "call/") {
				return full
			}
		}
		return write()
	}}
	broken.refuses(full)(broken.execute("try:\n print(await notify(id=1))\nexcept Exception:\n await notify(id=2)"))
	s.did("")
	if status := s.stored().Status; status != sandboa.Interrupted {
		t.Error(status)
	}
	s.refuses(sandboa.ErrInterrupted)(s.execute("1"))
	s.prints("notified 1\n")(s.resume())
}

func TestSuspendedSessionsHoldNothing(t *testing.T) {
	s := newShop(t)
	measure := func() (goroutines int, heap int64) {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return runtime.NumGoroutine(), int64(stats.HeapAlloc)
	}
	suspend := func(i int) {
		one := s.named(fmt.Sprint(i))
		one.waits("", "refund1")(one.execute("rows = list(range(10_000)); await refund(id=1)"))
	}
	suspend(-1)
	goroutines, heap := measure()
	for i := range *suspendedCount {
		suspend(i)
	}
	// One that is still open has put its sandbox away too.
	open := s.named("open").open()
	defer open.Close()
	if result, err := open.Execute(t.Context(), sandbox.Request{Code: "big = b'x' * 50_000_000; await refund(id=1)"}); !result.Suspended {
		t.Fatal(result.Error, err)
	}
	var moreGoroutines int
	var moreHeap int64
	for range 100 {
		g, h := measure()
		if moreGoroutines, moreHeap = g-goroutines, h-heap; moreGoroutines <= 0 && moreHeap < 1<<20 {
			t.Logf("%d suspended sessions: %+d goroutines, %+d bytes", *suspendedCount, moreGoroutines, moreHeap)
			return
		}
		time.Sleep(20 * time.Millisecond)
	}
	t.Errorf("they hold %d goroutines and %d bytes", moreGoroutines, moreHeap)
}
