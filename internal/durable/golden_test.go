package durable_test

import (
	"context"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/agent"
)

var newGolden = flag.String("golden", "", "write a new golden store to this `file`")

// clerk asks for the same calls in reply to any message, and then answers with their results.
type clerk struct{}

func (clerk) Generate(_ context.Context, request agent.Request) (response agent.Response, _ error) {
	if request.Messages[len(request.Messages)-1].Role == agent.RoleUser {
		response.Message.Calls = []agent.ToolCall{
			{ID: "a", Name: "notify", Arguments: `{"id":5}`}, {ID: "b", Name: "refund", Arguments: `{"id":6}`},
			{ID: "c", Name: "run_python", Arguments: `{"code":"print('before')\nawait refund(id=7)"}`},
		}
		return response, nil
	}
	for _, message := range request.Messages {
		response.Message.Text += message.Text + "|"
	}
	return response, nil
}

func (s *shop) chat(input agent.Input) agent.Result {
	s.t.Helper()
	a, err := agent.New(agent.Options{Model: clerk{}, Tools: s.options.Tools, Code: &sandboa.Options{}})
	if err != nil {
		s.t.Fatal(err)
	}
	result, err := a.NewChat(agent.ChatOptions{Store: s.options.Store, Name: s.options.Name}).Run(s.t.Context(), input)
	if err != nil {
		s.t.Fatal(err)
	}
	return result
}

func writeGolden(t *testing.T, path string) {
	all := shopIn(t, openStore(t, path))
	for name, c := range survivals {
		if _, err := all.named(name).execute(c.first); err != nil {
			t.Fatal(err)
		}
	}
	s := all.named("suspended")
	s.prints("")(s.execute("open('kept', 'w').write('a file'); earlier = {1: 'one'}"))
	ids := s.waits("total 10\n", "refund1 refund2 refund3")(s.execute(threeRefunds))
	s.waits("3 refunded 3\n", "refund1 refund2")(s.resume(sandboa.Approve(ids[2])))
	all.named("chat").chat(agent.Input{Text: "hello"})
}

func TestGoldenStores(t *testing.T) {
	if *newGolden != "" {
		t.Run("write", func(t *testing.T) { writeGolden(t, *newGolden) })
		if err := os.RemoveAll(*newGolden + "-locks"); err != nil {
			t.Fatal(err)
		}
	}
	goldens, _ := filepath.Glob("testdata/*.db")
	if len(goldens) == 0 {
		t.Fatal("there is no golden store")
	}
	for _, golden := range goldens {
		path := filepath.Join(t.TempDir(), "sessions.db")
		data, err := os.ReadFile(golden)
		if err != nil || os.WriteFile(path, data, 0o600) != nil {
			t.Fatal(err)
		}
		all := shopIn(t, openStore(t, path))
		for name, c := range survivals {
			all.prints(c.want)(all.named(name).execute(c.second))
		}

		s := all.named("suspended")
		pending := s.stored().Pending
		s.waits("1 refused\n", "refund2")(s.resume(sandboa.Deny(pending[0].ID)))
		s.prints("2 refunded 2\n")(s.resume(sandboa.Approve(pending[1].ID)))
		s.prints("a file {1: 'one'} ['refused', 'refunded 2', 'refunded 3', 'notified 9']\n")(s.execute("print(open('kept').read(), earlier, results)"))

		chat := all.named("chat")
		pending = chat.stored().Pending
		result := chat.chat(agent.Input{Decisions: []sandboa.Decision{sandboa.Approve(pending[0].ID), sandboa.Approve(pending[1].ID)}})
		if result.Text != "hello||notified 5|refunded 6|before\n=> 'refunded 7'|" {
			t.Errorf("%s: the chat answered %q", golden, result.Text)
		}
		all.did("lookup2 refund2 refund6 refund7")
	}
}
