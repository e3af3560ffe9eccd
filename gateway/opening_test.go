package gateway

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa/sandbox"
)

// slowSandbox is a sandbox that opens, after the gateway's first look at it, when and as the test says.
type slowSandbox struct {
	name      string
	asked     chan struct{}
	outcome   chan error
	cancelled chan struct{}
	probed    atomic.Bool
	onClose   func()
}

type closeHook struct {
	sandbox.Session
	hook func()
}

func (c closeHook) Close() error {
	c.hook()
	return c.Session.Close()
}

func newSlowSandbox() *slowSandbox {
	r := &slowSandbox{name: rand.Text(), asked: make(chan struct{}, 9), outcome: make(chan error, 9), cancelled: make(chan struct{}, 9), onClose: func() {}}
	sandbox.Register(r.name, func(ctx context.Context, config sandbox.Config) (sandbox.Session, error) {
		if config.Type = "embedded"; !r.probed.Swap(true) {
			return sandbox.Open(ctx, config)
		}
		r.asked <- struct{}{}
		select {
		case err := <-r.outcome:
			if err != nil {
				return nil, err
			}
		case <-ctx.Done():
			r.cancelled <- struct{}{}
			return nil, ctx.Err()
		}
		session, err := sandbox.Open(ctx, config)
		return closeHook{session, r.onClose}, err
	})
	return r
}

func (r *slowSandbox) options() Options { return Options{Sandbox: sandbox.Config{Type: r.name}} }

// giveUp makes a call, and cancels it once its sandbox is opening.
func (r *slowSandbox) giveUp(u *user) {
	ctx, cancel := context.WithCancel(u.t.Context())
	go func() {
		<-r.asked
		cancel()
	}()
	expect(u.t, u.runWith(ctx, "x = 1"), "protocol error")
}

func TestFailedOpeningIsTriedAgain(t *testing.T) {
	eachWay(t, func(t *testing.T, overHTTP bool, revision string) {
		r := newSlowSandbox()
		options := r.options()
		options.MaxSessions = 1
		g := serve(t, overHTTP, options)
		u := g.join(revision)
		r.outcome <- errors.New("no quota")
		expect(t, u.run("1"), "isError", "nothing was run", "no quota")
		expect(t, g.log.String(), "session did not open", "no quota")
		r.outcome <- nil
		expect(t, u.run("2"), "=> 2", "!expired")
	})
}

// A client that gives up sooner than an image is pulled would otherwise never get a sandbox.
func TestOpeningOutlastsACancelledCall(t *testing.T) {
	r := newSlowSandbox()
	g := serve(t, false, r.options())
	u := g.join(lastHandshakeRevision)
	r.giveUp(u)
	eventually(t, "the call has ended", func() bool { return strings.Contains(g.log.String(), "verdict=interrupted") })
	r.outcome <- nil
	expect(t, u.run("'x' in globals()"), "=> False", "!expired")
	if len(r.asked)+len(r.cancelled) > 0 {
		t.Error("it was opened twice")
	}
}

func TestOpeningThatNobodyNeedsIsCancelled(t *testing.T) {
	r := newSlowSandbox()
	g := serve(t, true, r.options())
	r.giveUp(g.join(sessionlessRevision)) // it never learns the handle
	<-r.cancelled

	u := g.join(lastHandshakeRevision)
	r.giveUp(u)
	_ = u.Close()
	<-r.cancelled

	r.giveUp(g.join(lastHandshakeRevision))
	r.outcome <- nil
	r.outcome <- nil
	expect(t, g.join(lastHandshakeRevision).run("1"), "=> 1")
	<-r.asked

	r.giveUp(g.join(lastHandshakeRevision))
	eventually(t, "no call is waiting", func() bool { return strings.Count(g.log.String(), "msg=script") == 5 })
	g.stop()
	<-r.cancelled
	g.expectNoWorkspaces()
}

func TestClientThatLeavesDuringAnOpening(t *testing.T) {
	r := newSlowSandbox()
	g := serve(t, false, r.options())
	u := g.join(lastHandshakeRevision)
	answer := make(chan string)
	go func() { answer <- u.run("1") }()
	<-r.asked
	_ = g.transport().(*mcp.IOTransport).Writer.Close()
	<-r.cancelled
	expect(t, <-answer, "!=> 1")
}

func TestSessionsCloseInParallel(t *testing.T) {
	const sessions = 3
	var closing sync.WaitGroup
	closing.Add(sessions)
	r := newSlowSandbox()
	r.onClose = func() { closing.Done(); closing.Wait() }
	g := serve(t, true, r.options())
	for range sessions {
		r.outcome <- nil
		expect(t, g.join(sessionlessRevision).run("1"), "=> 1")
	}
	g.stop()
	g.expectNoWorkspaces()
}

func TestWorkspacesOfOtherGateways(t *testing.T) {
	write := func(g *running, name string) string {
		g.join(sessionlessRevision).run("open('" + name + "', 'w').close()")
		found, _ := filepath.Glob(filepath.Join(g.workspace, "session-*", "workspace", name))
		if len(found) != 1 {
			t.Fatalf("%s: %q", name, found)
		}
		return found[0]
	}
	keeper := serve(t, true, Options{Sandbox: sandbox.Config{Settings: []byte(`{"autoCleanup": false}`)}})
	kept := write(keeper, "kept")
	keeper.stop()
	expect(t, keeper.log.String(), "directory=")
	shared := Options{Sandbox: sandbox.Config{Workspace: keeper.workspace}}
	live := write(serve(t, true, shared), "live")
	// A copy is what a killed gateway leaves: the same files, and nobody who holds the lock.
	orphan := filepath.Join(keeper.workspace, "session-1")
	if err := os.CopyFS(orphan, os.DirFS(filepath.Dir(filepath.Dir(live)))); err != nil {
		t.Fatal(err)
	}
	later := serve(t, true, shared)
	later.join(sessionlessRevision)
	later.stop()
	for path, want := range map[string]bool{kept: true, live: true, orphan: runtime.GOOS == "windows"} {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: %v", path, err)
		}
	}
}
