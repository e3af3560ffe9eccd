package sandboa_test

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sandboa/sandboa/internal/testing/testenv"
	"github.com/sandboa/sandboa/sandbox"
)

// A Go snippet, and the text block right after it that gives its output.
var snippetPattern = regexp.MustCompile("(?s)```go\n(.*?)\n```\n(?:\n```text\n(.*?)```)?")

func TestSnippetsRun(t *testing.T) {
	checkSnippets(t, "README.md", "docs/tools.md", "docs/values.md", "docs/rules.md", "docs/agent.md", "docs/events.md")
}

func TestMachineSnippetsRun(t *testing.T) {
	testenv.NeedsJail(t, sandbox.Config{})
	checkSnippets(t, "docs/machines.md")
}

func checkSnippets(t *testing.T, pages ...string) {
	// The README's output depends on the Go release, so only its shape is known.
	readmeOutput := regexp.MustCompile(`^(\w+ +\d+\n){3}$`)
	for _, page := range pages {
		text, err := os.ReadFile(page)
		snippets := snippetPattern.FindAllStringSubmatch(string(text), -1)
		if len(snippets) == 0 {
			t.Fatalf("%s has no snippets: %v", page, err)
		}
		for _, snippet := range snippets {
			code, want := snippet[1], snippet[2]
			got := runSnippet(t, code)
			if want != got && (want != "" || !readmeOutput.MatchString(got)) {
				t.Errorf("%s:\n%s\nprinted:\n%s", page, code, got)
			}
		}
	}
}

func runSnippet(t *testing.T, code string) string {
	if !strings.Contains(code, "func main()") {
		code = "func main() {\n" + code + "\n}"
	}
	code += "\nvar ctx = context.Background()\n"
	const module = "github.com/sandboa/sandboa"
	program := "package main\n"
	for _, name := range []string{"context", "encoding/json", "fmt", "io/fs", "log", "os", "os/exec", "regexp", "strings", module, module + "/agent", module + "/event", module + "/sandbox", module + "/tool"} {
		if regexp.MustCompile(`\b` + path.Base(name) + `\.[A-Z]`).MatchString(code) {
			program += `import "` + name + "\"\n"
		}
	}
	file := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(file, []byte(program+code), 0o600); err != nil {
		t.Fatal(err)
	}
	output, err := exec.CommandContext(t.Context(), "go", "run", file).CombinedOutput()
	if err != nil {
		t.Errorf("%v", err)
	}
	return string(output)
}
