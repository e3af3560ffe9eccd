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
	checkSnippets(t, "README.md", "docs/tools.md", "docs/values.md", "docs/rules.md", "docs/agent.md", "docs/events.md", "docs/workers.md", "docs/sessions.md")
}

func TestMachineSnippetsRun(t *testing.T) {
	testenv.NeedsJail(t, sandbox.Config{})
	checkSnippets(t, "docs/machines.md")
}

// The guide is followed as a reader would: each Go block is saved as the file
// that its first line names, and each text block is the output of the files so far.
func TestGuideSnippetsRun(t *testing.T) {
	text, err := os.ReadFile("docs/guide.md")
	if err != nil {
		t.Fatal(err)
	}
	dir, runs := t.TempDir(), 0
	for _, block := range regexp.MustCompile("(?s)```(go|text)\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
		language, content := block[1], block[2]
		if language == "go" {
			name, _, _ := strings.Cut(strings.TrimPrefix(content, "// "), "\n")
			saveFile(t, dir, name, content)
			continue
		}
		runs++
		if got := runProgram(t, dir); got != content {
			t.Errorf("the guide shows:\n%s\nand the program printed:\n%s", content, got)
		}
	}
	if runs == 0 {
		t.Error("the guide shows no output")
	}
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
	for _, name := range []string{"context", "encoding/json", "fmt", "io/fs", "log", "os", "os/exec", "regexp", "strings", module, module + "/agent", module + "/event", module + "/sandbox", module + "/sandbox/embedded", module + "/store/sqlite", module + "/tool"} {
		if regexp.MustCompile(`\b` + path.Base(name) + `\.[A-Z]`).MatchString(code) {
			program += `import "` + name + "\"\n"
		}
	}
	dir := t.TempDir()
	saveFile(t, dir, "main.go", program+code)
	return runProgram(t, dir)
}

func saveFile(t *testing.T, dir, name, content string) {
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// runProgram builds dir's files in this module, and runs them in dir, so that their workspaces are made there.
func runProgram(t *testing.T, dir string) string {
	files, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	binary := filepath.Join(dir, "program.exe")
	build := exec.CommandContext(t.Context(), "go", append([]string{"build", "-ldflags=-s -w", "-o", binary}, files...)...)
	if output, err := build.CombinedOutput(); err != nil {
		t.Errorf("%v", err)
		return string(output)
	}
	run := exec.CommandContext(t.Context(), binary)
	run.Dir = dir
	output, err := run.CombinedOutput()
	if err != nil {
		t.Errorf("%v", err)
	}
	return string(output)
}
