package gateway

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa/python"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

func (g *running) awaitEnded(sessions int, reason string) {
	g.t.Helper()
	eventually(g.t, "the sessions have ended", func() bool { return strings.Count(g.log.String(), "reason="+reason) >= sessions })
}

func (g *running) expectNoWorkspaces() {
	g.t.Helper()
	if left, _ := os.ReadDir(g.workspace); len(left) > 0 {
		g.t.Errorf("%d workspaces are left", len(left))
	}
}

func TestExpiryIsTold(t *testing.T) {
	eachWay(t, func(t *testing.T, overHTTP bool, revision string) {
		g := serve(t, overHTTP, Options{IdleTimeout: 50 * time.Millisecond})
		u := g.join(revision)
		expect(t, u.run("import time; x = open('f', 'w').write('!'); time.sleep(0.2); x"), "=> 1") // running is not idle
		g.awaitEnded(1, "expired")
		const look = "import os; print('x' in globals(), os.listdir())"
		switch {
		case !overHTTP:
			expect(t, u.run(look), "session expired", "False ['f']")
		case revision != sessionlessRevision:
			expect(t, u.run(look), "session expired", "False []")
		default:
			expect(t, u.run(look), "isError", "has expired", "!False")
			u.handle = ""
			expect(t, u.run(look), "False []")
		}
	})
}

func TestSessionTableIsBounded(t *testing.T) {
	workspace := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		table := &sessions{open: map[string]*session{}, options: &Options{
			MaxSessions: 2, IdleTimeout: time.Hour, Logger: slog.New(slog.DiscardHandler), Sandbox: sandbox.Config{Workspace: workspace},
		}}
		defer table.endAll()
		busy, _ := table.acquireByHandle(t.Context(), "")
		idle, _ := table.acquireByHandle(t.Context(), "")
		table.release(idle)
		_, err := table.acquireByHandle(t.Context(), "")
		expect(t, fmt.Sprint(err), "limit of 2 sessions")

		time.Sleep(minIdleToEvict)
		if _, err = table.acquireByHandle(t.Context(), ""); err != nil || table.has(idle.handle) || !table.has(busy.handle) {
			t.Errorf("the idle session did not make room: %v", err)
		}
	})
}

func TestAbandonedConnectionsAreBounded(t *testing.T) {
	t.Parallel()
	g := serve(t, true, Options{MaxSessions: 1})
	working, oldest := g.join(lastHandshakeRevision), g.join(lastHandshakeRevision)
	working.run("x = 1")
	expect(t, oldest.run("1"), "isError", "limit of 1 sessions")
	for range connectionsPerSession {
		g.join(lastHandshakeRevision)
	}
	eventually(t, "the oldest is dropped", func() bool { return oldest.Ping(t.Context(), nil) != nil })
	expect(t, working.run("x"), "=> 1")
}

func TestTotalMemoryIsBounded(t *testing.T) {
	t.Parallel()
	g := serve(t, true, Options{MaxTotalMemory: 40e6})
	first, second := g.join(lastHandshakeRevision), g.join(lastHandshakeRevision)
	const fill = "held = b'x' * 25_000_000"
	expect(t, first.run(fill), "(no output)")
	expect(t, second.run(fill), "MemoryError")
	_ = first.Close()
	g.awaitEnded(1, "closed")
	expect(t, second.run(fill), "(no output)")
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// meeting is a tool that returns once all have called it.
func meeting(callers int) *tool.Tool {
	var arrived sync.WaitGroup
	arrived.Add(callers)
	return tool.New("meet", "", func(context.Context, struct{}) (bool, error) {
		arrived.Done()
		arrived.Wait()
		return true, nil
	})
}

func only(tools ...*tool.Tool) func([]*tool.Tool) ([]*tool.Tool, error) {
	return func([]*tool.Tool) ([]*tool.Tool, error) { return tools, nil }
}

func TestTwoHundredClients(t *testing.T) {
	const clients, each = 200, 1_000_000
	pool := python.NewMemoryPool(2e9)
	var peak int64
	measure := sync.OnceFunc(func() { peak = liveHeap() })
	g := serve(t, true, Options{
		Arrange: only(meeting(clients), tool.New("measure", "", func(context.Context, struct{}) (bool, error) {
			measure()
			return true, nil
		})),
		Sandbox:     sandbox.Config{Limits: sandbox.Limits{MemoryPool: pool}},
		IdleTimeout: 12 * time.Second,
	})
	users := make([]*user, clients)
	for i := range users {
		users[i] = g.join([]string{lastHandshakeRevision, sessionlessRevision}[i%2])
	}
	before := liveHeap()
	var all sync.WaitGroup
	for i, u := range users {
		all.Go(func() {
			expect(t, u.run(fmt.Sprintf(`
import os
assert 'me' not in globals() and os.listdir() == [] == os.listdir('/tmp')
me = %d
ballast = bytes([me]) * %d
for path in ('same', '/tmp/same', f'own{me}'):
    with open(path, 'w') as f: f.write(str(me))
await meet()
await measure()`, i, each)), "=> True")
			got := u.run("print(me, ballast[-1], open('same').read(), open('/tmp/same').read(), sorted(os.listdir()), os.listdir('/tmp'))")
			if want := fmt.Sprintf("%d %[1]d %[1]d %[1]d ['own%[1]d', 'same'] ['same']\n", i); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
	all.Wait()
	g.awaitEnded(clients, "expired")
	g.expectNoWorkspaces()
	after := liveHeap()
	t.Logf("live heap: %d MB before, %d MB with all sessions open, %d MB after", before/1e6, peak/1e6, after/1e6)
	if peak-before < clients*each*9/10 || after-before > clients*each/20 || pool.Used() != 0 {
		t.Errorf("memory did not return; the pool holds %d bytes", pool.Used())
	}
}

func TestClosingAConnectionStopsItsScript(t *testing.T) {
	t.Parallel()
	meet := meeting(2)
	g := serve(t, true, Options{Arrange: only(meet)})
	u := g.join(lastHandshakeRevision)
	answer := make(chan string, 1)
	go func() { answer <- u.run("open('f', 'w').close(); await meet()\nwhile True: pass") }()
	_, _ = meet.Handler(t.Context(), []byte("{}"))
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodDelete, g.url+"/mcp", nil)
	request.Header.Set(sessionHeader, u.ID())
	response, err := g.transport().(*mcp.StreamableClientTransport).HTTPClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	_ = response.Body.Close()
	expect(t, <-answer, "!TimeoutError")
	g.awaitEnded(1, "closed")
	g.expectNoWorkspaces()
}

func TestShutdownLetsScriptsFinish(t *testing.T) {
	t.Parallel()
	meet := meeting(4)
	g := serve(t, true, Options{Arrange: only(meet)})
	var all sync.WaitGroup
	for _, c := range []struct{ revision, seconds, want string }{
		{lastHandshakeRevision, "0.3", "=> 'done'"},
		{sessionlessRevision, "0.3", "=> 'done'"},
		{sessionlessRevision, "200", "shutting down"},
	} {
		u := g.join(c.revision)
		all.Go(func() {
			expect(t, u.run("import time; open('f', 'w').close(); await meet(); time.sleep("+c.seconds+"); 'done'"), c.want)
		})
	}
	_, _ = meet.Handler(t.Context(), []byte("{}"))
	g.stop()
	all.Wait()
	g.expectNoWorkspaces()
}
