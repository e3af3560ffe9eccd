package cli

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// startAuthority returns the address of the TypeScript SDK's authorization server, and a project that uses it.
func startAuthority(t *testing.T) (origin, configuration string) {
	dir, packages, node := referenceProject(t)
	server := exec.Command(node, filepath.Join("testdata", "authority.mjs"), packages)
	server.Stderr = os.Stderr
	input, _ := server.StdinPipe()
	output, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = input.Close(), server.Wait() })
	origin, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	origin, configuration = strings.TrimSpace(origin), filepath.Join(dir, "sandboa.json")
	if err := os.WriteFile(configuration, fmt.Appendf(nil, `{"mcpServers": {"my tracker": {"url": "%s/mcp"}}}`, origin), 0o600); err != nil {
		t.Fatal(err)
	}
	return origin, configuration
}

func TestLoginToTheTypeScriptSDK(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for a browser is a shell script")
	}
	origin, configuration := startAuthority(t)
	has := func(text string, parts ...string) {
		t.Helper()
		for _, part := range parts {
			if !strings.Contains(text, part) {
				t.Errorf("want %q in:\n%s", part, text)
			}
		}
	}
	command := func(args ...string) *exec.Cmd {
		c := exec.CommandContext(t.Context(), "sandboa", append(args, "--config", configuration)...)
		c.Dir = filepath.Dir(configuration)
		return c
	}
	run := func(args ...string) string {
		output, _ := command(args...).CombinedOutput()
		return string(output)
	}
	call := func(name string) string { return run("run", "-c", "print(await "+name+"())") }
	get := func(address string) string {
		response, err := http.Get(address)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		return string(body)
	}
	// The browser only passes its address on, to this test.
	browser := filepath.Join(t.TempDir(), "my browser")
	if err := os.WriteFile(browser, []byte("#!/bin/sh\necho \"$1\" > \"$0.new\" && mv \"$0.new\" \"$0.address\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("BROWSER", browser)
	logIn := func() string {
		done := make(chan string, 1)
		go func() { done <- run("login", "my tracker") }()
		for {
			select {
			case output := <-done:
				return output
			case <-time.After(10 * time.Millisecond):
			}
			if address, err := os.ReadFile(browser + ".address"); err == nil && os.Remove(browser+".address") == nil {
				has(get(strings.TrimSpace(string(address))), "close this page")
			}
		}
	}

	remedy := "`sandboa login 'my tracker' --config " + configuration + "`"
	has(run("tools"), "needs a login", remedy)
	has(run("login", "tracker"), "those with a URL are: my tracker")
	has(logIn(), "asks for: read\n", origin+"/authorize?", "Logged in to my tracker.")
	has(call("read"), "read with [redacted]")

	// A token that the server says has expired is refreshed once, however many processes find that out.
	get(origin + "/control?expire")
	var processes sync.WaitGroup
	for range 3 {
		processes.Go(func() { has(call("read"), "read with") })
	}
	processes.Wait()
	before := get(origin + "/control?lifetime=1")
	has(before, `"refreshes":1,"reuses":0`)

	has(call("write"), "ToolError", `the scope "write"`, remedy)
	has(logIn(), "asks for: read write\n", "Logged in")

	// One whose time is up is refreshed before it is sent.
	time.Sleep(time.Second)
	get(origin + "/control?expire&lifetime=3600")
	has(call("write"), "read,write with")
	has(get(origin+"/control"), strings.Replace(before, `"refreshes":1`, `"refreshes":2`, 1))

	has(run("logout", "my tracker"), "Logged out")
	has(get(origin+"/control"), `"revocations":2`)
	has(run("logout", "my tracker"), "no saved login")
	has(call("read"), "ToolError", remedy)
}

// The gateway's client learns of a missing login, and its project is ${workspaceFolder}.
func TestGatewayNamesTheLoginCommand(t *testing.T) {
	useOwnCache(t)
	paths := make(chan string, 100)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		paths <- r.URL.Path
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	dir := t.TempDir()
	configuration := fmt.Appendf(nil, `{"mcpServers": {"tracker": {"url": "%s/${workspaceFolderBasename}"}}}`, server.URL)
	if err := os.WriteFile(filepath.Join(dir, "sandboa.json"), configuration, 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("CLAUDE_PROJECT_DIR", filepath.Join(dir, "of-claude"))
	for want, flags := range map[string][]string{"/of-claude": nil, "/of-flag": {"--project", "of-flag"}} {
		gateway := exec.Command("sandboa", append([]string{"mcp", "--config", "sandboa.json"}, flags...)...)
		gateway.Dir = dir
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: gateway}, nil)
		if err != nil {
			t.Fatal(err)
		}
		list, err := session.ListTools(t.Context(), nil)
		_ = session.Close()
		if err != nil {
			t.Fatal(err)
		}
		if description := list.Tools[0].Description; !strings.Contains(description, "`sandboa login tracker --config ") {
			t.Error(description)
		}
		for len(paths) > 0 {
			if got := <-paths; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
}

func TestChatTellsTheModelOfAMissingLogin(t *testing.T) {
	useOwnCache(t)
	requests := make(chan []byte, 100)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.URL.Path != "/mcp" {
			requests <- body
		}
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	chat := exec.Command("sandboa", "chat", "--config", "sandboa.json", "hello")
	chat.Dir = t.TempDir()
	configuration := fmt.Appendf(nil, `{"mcpServers": {"tracker": {"url": "%s/mcp"}}, "model": {"name": "m", "base_url": "%[1]s/v1", "api_key": "k"}}`, server.URL)
	if err := os.WriteFile(filepath.Join(chat.Dir, "sandboa.json"), configuration, 0o600); err != nil {
		t.Fatal(err)
	}
	output, _ := chat.CombinedOutput() // the model refuses too
	if len(requests) == 0 || !strings.Contains(string(<-requests), "sandboa login tracker") {
		t.Errorf("%s", output)
	}
}
