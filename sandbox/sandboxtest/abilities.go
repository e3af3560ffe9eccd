package sandboxtest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/event"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

// abilityChecks use a session as the layers above it do.
func abilityChecks() []check {
	return []check{{"description", describesItself}, {"tools and files", sharesFilesWithTools}, {"events", givesEvents}}
}

var wrappers sync.Map // their names

// wrapped returns the configuration of a sandbox that only embeds the sessions of another.
func wrapped(config sandbox.Config) sandbox.Config {
	inner := config.Type
	config.Type = "wrapped " + inner
	register, _ := wrappers.LoadOrStore(inner, sync.OnceFunc(func() {
		sandbox.Register("wrapped "+inner, func(ctx context.Context, config sandbox.Config) (sandbox.Session, error) {
			config.Type = inner
			session, err := sandbox.Open(ctx, config)
			return struct{ sandbox.Session }{session}, err
		})
	}))
	register.(func())()
	return config
}

// withTools gives a session to the root package.
func (s *session) withTools(options sandboa.Options) *sandboa.Session {
	s.t.Helper()
	options.Session = s.Session
	above, err := sandboa.New(s.t.Context(), options)
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = above.Close() })
	return above
}

func describesItself(t *testing.T, config sandbox.Config) {
	library := t.TempDir()
	if err := os.WriteFile(filepath.Join(library, "housestyle.py"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	config.PythonPath = append(slices.Clip(config.PythonPath), library)
	s := open(t, config)
	d, above := s.Describe(), s.withTools(sandboa.Options{})
	prompt := above.Prompt(t.Context())
	if d.Python != "" {
		version := s.run("import sys; print(*sys.version_info[:3], sep='.', end='.')").Stdout
		if !strings.HasPrefix(version, d.Python+".") {
			t.Errorf("it is described as Python %s, and is %s", d.Python, version)
		}
		contains(t, "the prompt", prompt, "Python "+d.Python)
		contains(t, "the prompt", prompt, "housestyle")
		s.gives("import housestyle", "")
	}
	if again := above.Prompt(t.Context()); again != prompt {
		t.Errorf("the prompt is %q, and then %q", prompt, again)
	}
	if d.Shell != nil {
		tools := above.WorkspaceTools()
		i := slices.IndexFunc(tools, func(t *tool.Tool) bool { return t.Name == "write_file" })
		if i < 0 {
			t.Fatal("it has a shell, and no workspace tools")
		}
		if _, err := new(tool.Gate).Call(t.Context(), tool.Call{Tool: tools[i], Arguments: []byte(`{"path": "note", "content": "hi"}`)}); err != nil {
			t.Error(err)
		}
		s.gives("open('note').read()", "'hi'")
	}
	if d.Sibling != nil {
		s.gives("mine = 1\nwith open('shared', 'w') as f: f.write('yes')", "")
		other, err := d.Sibling(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		(&session{Session: other, t: t}).gives("open('shared').read(), 'mine' in globals()", "('yes', False)")
		if err := other.Close(); err != nil {
			t.Error(err)
		}
		s.gives("mine", "1")
	}
}

func sharesFilesWithTools(t *testing.T, config sandbox.Config) {
	s := open(t, config)
	d := s.Describe()
	if d.Files == nil {
		t.Skip("the host cannot reach its files")
	}
	type name struct {
		Name string `json:"name"`
	}
	above := s.withTools(sandboa.Options{Tools: []*tool.Tool{
		tool.New("shout", "", func(ctx context.Context, in name) (string, error) {
			files := tool.CallFrom(ctx).Workspace
			text, err := files.ReadFile(ctx, in.Name)
			if err != nil {
				return "", err
			}
			return "loud/" + in.Name, files.WriteFile(ctx, "loud/"+in.Name, []byte(strings.ToUpper(string(text))))
		}),
		tool.New("drop_off", "", func(_ context.Context, in name) (string, error) {
			return in.Name, os.WriteFile(filepath.Join(d.Workspace, in.Name), []byte("from the host"), 0o644)
		}),
	}})
	got := above.Run(t.Context(), `
		import asyncio, pathlib
		async def echo(name, text):
		    pathlib.Path(name).write_text(text)
		    return pathlib.Path(await shout(name)).read_text()
		print(await echo('a', 'one'), await echo('a', 'two!'), *await asyncio.gather(*(echo(c, c) for c in 'xyz')))
		print(pathlib.Path(await drop_off('parcel')).read_text())`)
	if want := "ONE TWO! X Y Z\nfrom the host\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if text, err := d.Files.ReadFile(t.Context(), "loud/a"); string(text) != "TWO!" || err != nil {
		t.Errorf("got %q, %v", text, err)
	}
	if _, err := d.Files.ReadFile(t.Context(), "missing"); !errors.Is(err, fs.ErrNotExist) || strings.Contains(err.Error(), d.Workspace) {
		t.Errorf("a missing file gave %v", err)
	}
	for _, outside := range []string{"../escaped", "/escaped", "loud/../../escaped", "."} {
		if err := d.Files.WriteFile(t.Context(), outside, nil); err == nil {
			t.Errorf("%s was written", outside)
		}
	}
}

func givesEvents(t *testing.T, config sandbox.Config) {
	var events []event.Event
	var seen tool.Call
	pay := tool.New("pay", "", func(ctx context.Context, _ struct{}) (int, error) {
		seen = tool.CallFrom(ctx)
		return 7, nil
	})
	above := open(t, config).withTools(sandboa.Options{
		Tools: []*tool.Tool{pay},
		Gate: &tool.Gate{
			Rules: []tool.Rule{tool.Glob(tool.Verdict{Action: tool.Ask, Reason: "money"}, "pay")}, ApproveInScripts: true,
			Approve: func(context.Context, tool.Call, string) (tool.Answer, error) { return tool.Once, nil },
		},
		OnEvent: func(e event.Event) {
			// Output comes in pieces of any size.
			if last := len(events) - 1; e.Kind == event.OutputPrinted && events[last].Kind == e.Kind && events[last].Stream == e.Stream {
				events[last].Output += e.Output
				return
			}
			events = append(events, e)
		},
	})
	result, err := above.Execute(t.Context(), sandbox.Request{Code: "import sys\nprint('é')\nprint(await pay(), file=sys.stderr)\n{}['k']"})
	if err != nil || result.Stdout != "é\n" || result.Stderr != "7\n" || len(result.ToolCalls) != 1 {
		t.Fatalf("got %+v, %v", result, err)
	}
	var got []string
	for _, e := range events {
		var decoded event.Event
		if text, err := json.Marshal(e); err != nil || json.Unmarshal(text, &decoded) != nil {
			t.Errorf("%+v is %s in JSON: %v", e, text, err)
		}
		e = decoded
		got = append(got, strings.Join(strings.Fields(fmt.Sprint(e.Kind, " ", e.Stream, " ", e.Output, e.Tool, " ", e.Reason, string(e.Result), " ", e.Err)), " "))
		if e.ScriptID != result.ScriptID || e.SessionID != above.ID() || e.Tool != "" && e.CallID != seen.ID {
			t.Errorf("%+v does not belong to %+v", e, seen)
		}
	}
	want := []string{
		"script_started <nil>", "output stdout é <nil>", "call_started pay <nil>", "question_asked pay money <nil>",
		"call_ended pay 7 <nil>", "output stderr 7 <nil>", "script_ended KeyError: 'k'",
	}
	if !slices.Equal(got, want) || seen.ScriptID != result.ScriptID || seen.ID != result.ToolCalls[0].ID {
		t.Errorf("got %q, and the tool saw %+v", got, seen)
	}
}
