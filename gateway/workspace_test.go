package gateway

import (
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa/internal/testenv"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

// drawFigure stands in for matplotlib, which the spreadsheet example uses for real.
const drawFigure = `import sys, types
figure = types.SimpleNamespace(savefig=lambda file, **_: file.write(b'\x89PNG\r\n\x1a\n' + open('note', 'rb').read()))
sys.modules['matplotlib.pyplot'] = types.SimpleNamespace(get_fignums=lambda: [1], figure=lambda n: figure, close=lambda _: None)`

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
		if got := call("read_file", "path", "note"); got != "mine" {
			t.Errorf("%s: read %q", revision, got)
		}
		if got := call("list_files", "path", "."); !strings.HasPrefix(got, "isError") {
			t.Errorf("%s: a denied tool gave %q", revision, got)
		}
		if got := g.join(revision).call(t.Context(), "read_file", map[string]string{"path": "note"}); !strings.HasPrefix(got, "isError") {
			t.Errorf("%s: another client read %q", revision, got)
		}
		result, err := u.CallTool(t.Context(), &mcp.CallToolParams{Name: runPython, Arguments: map[string]string{"code": drawFigure, "session": u.handle}})
		if err != nil || len(result.Content) < 2 {
			t.Fatalf("%s: %+v, %v", revision, result, err)
		}
		if image, _ := result.Content[1].(*mcp.ImageContent); image == nil || image.MIMEType != "image/png" || !strings.HasSuffix(string(image.Data), "mine") {
			t.Errorf("%s: got %+v", revision, result.Content[1])
		}
	}
}
