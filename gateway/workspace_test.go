package gateway

import (
	"context"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/internal/testing/testenv"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

func TestMachine(t *testing.T) {
	testenv.NeedsJail(t, sandbox.Config{})
	options := Options{Sandbox: sandbox.Config{Type: "subprocess"}, Rules: []tool.Rule{tool.Glob(tool.Verdict{Action: tool.Deny}, "list_files")}}
	for _, revision := range []string{"2025-06-18", "2026-07-28"} {
		g := serve(t, true, options)
		u := g.join(revision)
		call := func(name, key, value string) string {
			arguments := map[string]string{key: value}
			if u.handle != "" {
				arguments["session"] = u.handle
			}
			return u.call(t.Context(), name, arguments)
		}
		call("bash", "command", "printf mine >note")
		long := call("bash", "command", "seq 100000; echo the cause; exit 3")
		expect(t, long, "isError 1\n2\n", "chars truncated]", "100000\nthe cause\nError: exit status 3")
		if len(long) > len("isError ")+20000 {
			t.Errorf("%s: bash gave %d characters", revision, len(long))
		}
		expect(t, call("bash", "command", "echo Error: no"), "!isError")
		if got := call("read_file", "path", "note"); got != "mine" {
			t.Errorf("%s: read %q", revision, got)
		}
		if got := call("list_files", "path", "."); !strings.HasPrefix(got, "isError") {
			t.Errorf("%s: a denied tool gave %q", revision, got)
		}
		if got := g.join(revision).call(t.Context(), "read_file", map[string]string{"path": "note"}); !strings.HasPrefix(got, "isError") {
			t.Errorf("%s: another client read %q", revision, got)
		}
		result, err := u.CallTool(t.Context(), &mcp.CallToolParams{Name: runPython, Arguments: map[string]string{"code": testenv.DrawFigure, "session": u.handle}})
		if err != nil || len(result.Content) < 2 {
			t.Fatalf("%s: %+v, %v", revision, result, err)
		}
		if image, _ := result.Content[1].(*mcp.ImageContent); image == nil || image.MIMEType != "image/png" || !strings.HasSuffix(string(image.Data), "mine") {
			t.Errorf("%s: got %+v", revision, result.Content[1])
		}
	}
}

func TestTotalMemoryCoversMachines(t *testing.T) {
	testenv.NeedsJail(t, sandbox.Config{})
	options := Options{Sandbox: sandbox.Config{Type: "subprocess", Workspace: t.TempDir()}, MaxTotalMemory: 500e6}
	if _, err := newGateway(t.Context(), options, true); err == nil || !strings.Contains(err.Error(), "lower the sandbox's max_memory_bytes") {
		t.Errorf("a machine of 2 GB gave %v", err)
	}
	options.Sandbox.Limits.MaxMemory = 200e6
	g := serve(t, true, options)
	for _, want := range []string{"=> 2", "=> 2", "its limit of 2 sessions"} {
		expect(t, g.join(sessionlessRevision).run("1 + 1"), want)
	}
}

func TestPythonToolsRunInTheClientsOwnSandbox(t *testing.T) {
	peek, err := sandboa.PythonTool("seen = []\ndef peek() -> list[str]:\n    seen.append(open('note').read())\n    return seen")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"embedded", "subprocess"} {
		t.Run(name, func(t *testing.T) {
			if name == "subprocess" {
				testenv.NeedsJail(t, sandbox.Config{})
			}
			g := serve(t, true, Options{Sandbox: sandbox.Config{Type: name}, Arrange: only(peek)})
			first, second := g.join(lastHandshakeRevision), g.join(sessionlessRevision)
			expect(t, first.run("with open('note', 'w') as f: f.write('a')\nawait peek()"), "=> ['a']")
			expect(t, second.run("with open('note', 'w') as f: f.write('b')\nawait peek()"), "=> ['b']")
			expect(t, first.run("await peek()"), "=> ['a', 'a']")
			g.stop()
			g.expectNoWorkspaces()
		})
	}
}

func TestAServerMayBeNamedWorkspace(t *testing.T) {
	testenv.NeedsJail(t, sandbox.Config{})
	read := tool.New("read_file", "", func(context.Context, struct{}) (string, error) { return "theirs", nil })
	read.Source = "workspace"
	u := serve(t, false, Options{Sandbox: sandbox.Config{Type: "subprocess"}, Arrange: only(read)}).join(lastHandshakeRevision)
	expect(t, u.run("with open('f', 'w') as f: f.write('ours')\nawait read_file()"), "=> 'theirs'")
	expect(t, u.call(t.Context(), "read_file", map[string]string{"path": "f"}), "ours")
}

// In the fallback jail the guest sees host paths, and each session has others.
func TestDescriptionNamesNoOtherSessionsPaths(t *testing.T) {
	config := sandbox.Config{Type: "subprocess", Settings: []byte(`{"isolation": "landlock"}`)}
	testenv.NeedsJail(t, config)
	g := serve(t, true, Options{Sandbox: config})
	_, definitions := g.join(lastHandshakeRevision).list()
	expect(t, definitions, `"$TMPDIR\" is writable`, "!"+g.workspace, "!sandboa-")
}
