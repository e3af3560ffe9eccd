package gateway

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa/store"
	"github.com/sandboa/sandboa/store/sqlite"
)

func newStore(t *testing.T) store.Store {
	in, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "sessions.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = in.Close() })
	return in
}

func storedNames(t *testing.T, in store.Store) (names []string) {
	infos, err := in.List(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, info := range infos {
		names = append(names, info.Name)
	}
	return names
}

func TestAnIdleSessionIsPutAway(t *testing.T) {
	eachWay(t, func(t *testing.T, overHTTP bool, revision string) {
		options, _ := guarded()
		options.Store, options.IdleTimeout = newStore(t), 50*time.Millisecond
		g := serve(t, overHTTP, options)
		u := g.join(revision)
		expect(t, u.run("x = await look(); open('a', 'w').write('kept')"), "=> 4")
		eventually(t, "it is put away", func() bool { return strings.Contains(g.log.String(), "session put away") })
		expect(t, u.run("x, open('a').read()"), "=> (7, 'kept')", "!Note")
		expect(t, u.run("await wipe('a')"), "PermissionError", "call it directly")
		g.stop()
		if names := storedNames(t, options.Store); (len(names) == 1) != (u.handle != "") || u.handle != "" && strings.Contains(names[0], u.handle) {
			t.Errorf("with the handle %q, the store has %s", u.handle, names)
		}
	})
}

func TestAHandleWorksOnEveryReplica(t *testing.T) {
	t.Parallel()
	options := Options{Store: newStore(t), MaxSessions: 1}
	one, other := serve(t, true, options), serve(t, true, options)
	users := []*user{one.join(sessionlessRevision), other.join(sessionlessRevision)}
	users[0].run("n = 0")
	users[1].handle = users[0].handle
	for turn := range 4 {
		expect(t, users[turn%2].run("n += 1; open('n', 'a').write('x'); n, len(open('n').read())"), fmt.Sprintf("=> (%d, %[1]d)", turn+1))
	}
	stranger := one.join(sessionlessRevision)
	expect(t, stranger.run("import os; 'n' in globals(), os.listdir()"), "=> (False, [])")
	stranger.handle = strings.Repeat("A", 26)
	expect(t, stranger.run("1"), "isError", "never existed")

	one.stop()
	other.stop()
	restarted := serve(t, true, options).join(sessionlessRevision)
	restarted.handle = users[0].handle
	expect(t, restarted.run("n"), "=> 4")
}

func TestAnApprovalOutlivesItsGateway(t *testing.T) {
	t.Parallel()
	options, wiped := guarded()
	options.Store = newStore(t)
	// Each request goes to a gateway of its own.
	send := func(arguments map[string]string, earlier *mcp.CallToolResult, answer *mcp.ElicitResult) (*mcp.CallToolResult, string) {
		g := serve(t, true, options)
		defer g.stop()
		u, _ := g.joinAsking(sessionlessRevision, nil)
		params := &mcp.CallToolParams{Name: runPython, Arguments: arguments}
		if earlier != nil {
			params.RequestState, params.InputResponses = earlier.RequestState, mcp.InputResponseMap{storedQuestion: answer}
		}
		result, err := u.CallTool(t.Context(), params)
		switch {
		case err != nil:
			return nil, err.Error()
		case result.NeedsInput():
			return result, result.InputRequests[storedQuestion].(*mcp.ElicitParams).Message
		}
		return result, result.Content[0].(*mcp.TextContent).Text
	}
	accept := &mcp.ElicitResult{Action: "accept"}
	script := map[string]string{"code": "import asyncio\nprint('before')\ngot = await asyncio.gather(wipe('a'), wipe('b'), return_exceptions=True)\n[type(g).__name__ for g in got], await wipe('c')"}
	first, text := send(script, nil, nil)
	expect(t, text, `1. db/wipe {"table":"a"}`, `2. db/wipe {"table":"b"}`, "it destroys data")
	_, text = send(map[string]string{"code": "await wipe('other')"}, first, accept)
	expect(t, text, "no call like this one")
	second, text := send(script, first, &mcp.ElicitResult{Action: "accept", Content: map[string]any{boxName(0): false}})
	expect(t, text, `db/wipe {"table":"c"}`)
	_, text = send(script, first, accept) // it does not answer the question that came after it
	expect(t, text, `db/wipe {"table":"c"}`)
	var last *mcp.CallToolResult
	for range 2 {
		last, text = send(script, second, accept)
		expect(t, text, "before\n=> (['PermissionError', 'str'], 'wiped')")
	}

	handle := handlePattern.FindStringSubmatch(last.Content[1].(*mcp.TextContent).Text)[1]
	script = map[string]string{"code": "await look(); await wipe('d')", "session": handle}
	third, _ := send(script, nil, nil)
	_, text = send(map[string]string{"code": "len(got)", "session": handle}, nil, nil)
	expect(t, text, "given up", "It had called look", "=> 2")
	_, text = send(script, third, accept)
	expect(t, text, "no call like this one")
	if wiped.String() != "b c " {
		t.Errorf("wiped %s", wiped)
	}
}

func TestOnlyTheGatewaysSessionsExpire(t *testing.T) {
	t.Parallel()
	in := newStore(t)
	lease, err := in.Acquire(t.Context(), "mine", true)
	if err != nil || lease.Release() != nil {
		t.Fatal(err)
	}
	u := serve(t, true, Options{Store: in, Keep: time.Millisecond}).join(sessionlessRevision)
	u.run("x = 1")
	eventually(t, "it is deleted", func() bool { return fmt.Sprint(storedNames(t, in)) == "[mine]" })
	expect(t, u.run("x"), "isError", "has expired")
}
