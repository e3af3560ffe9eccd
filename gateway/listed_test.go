package gateway

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/sandboa/sandboa/event"
	"github.com/sandboa/sandboa/tool"
)

func serving(tools ...*tool.Tool) Options {
	return Options{Arrange: func([]*tool.Tool) ([]*tool.Tool, error) { return tools, nil }}
}

func TestAListedToolKeepsWhatItsServerSaid(t *testing.T) {
	wipe := &tool.Tool{
		Name: "wipe", Source: "db", Title: "Wipe it", Default: tool.Verdict{Action: tool.Ask},
		OutputSchema: []byte(`{"type":"object","properties":{"rows":{"type":"integer"}}}`),
		Annotations:  []byte(`{"destructiveHint":true}`), Meta: []byte(`{"anthropic/requiresUserInteraction":true}`),
		Handler: func(context.Context, json.RawMessage) (json.RawMessage, error) { return []byte(`{"rows":3}`), nil },
	}
	u := serve(t, false, serving(wipe)).join(lastHandshakeRevision)
	_, definitions := u.list()
	expect(t, definitions, `"title":"Wipe it"`, `"destructiveHint":true`, `"outputSchema":{`, `"rows"`, `"_meta":{"anthropic/requiresUserInteraction":true}`)
	expect(t, u.run("await wipe()"), "PermissionError")
	for _, name := range []string{"wipe", "db_wipe"} {
		expect(t, u.call(t.Context(), name, nil), `{"rows":3}`, "!isError")
	}
}

func TestAListedToolsResultIsCapped(t *testing.T) {
	dump := tool.New("dump", "", func(context.Context, struct{}) (string, error) { return strings.Repeat("x", 1e6), nil })
	u := serve(t, false, serving(dump.WithCallers(tool.Direct))).join(lastHandshakeRevision)
	text := u.call(t.Context(), "dump", nil)
	if len(text) > 20000 {
		t.Fatalf("got %d bytes", len(text))
	}
	expect(t, u.run("len(open("+regexp.MustCompile(`"tool-results/.*"`).FindString(text)+").read())"), "=> 1000000")
}

func TestTheNextAnswerTellsOfACancelledScript(t *testing.T) {
	eachWay(t, func(t *testing.T, overHTTP bool, revision string) {
		ctx, giveUp := context.WithCancel(t.Context())
		defer giveUp()
		var lock sync.Mutex
		var ended []event.Event
		options := serving(
			tool.New("pay", "", func(context.Context, struct{}) (int, error) { return 1, nil }),
			tool.New("hang", "", func(ctx context.Context, _ struct{}) (int, error) {
				giveUp()
				<-ctx.Done()
				return 0, ctx.Err()
			}))
		options.OnEvent = func(e event.Event) {
			lock.Lock()
			defer lock.Unlock()
			if e.Kind == event.ScriptEnded {
				ended = append(ended, e)
			}
		}
		u := serve(t, overHTTP, options).join(revision)
		u.run("pass")
		u.runWith(ctx, "await pay(); await hang()")
		expect(t, u.run("1"), "=> 1", "pay (1 succeeded), hang (1 interrupted)")
		lock.Lock()
		defer lock.Unlock()
		if len(ended) < 2 || ended[0].Err != nil || ended[0].SessionID == "" || ended[0].SessionID != ended[1].SessionID {
			t.Errorf("got %+v", ended)
		}
	})
}
