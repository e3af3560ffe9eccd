package cli

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// referenceProject makes a directory whose sandboa.json names the reference servers.
func referenceProject(t *testing.T) (dir, packages, node string) {
	packages = os.Getenv("SANDBOA_MCP_PACKAGES")
	node, err := exec.LookPath(filepath.Join(packages, "node", "bin", "node"))
	if err != nil {
		node, err = exec.LookPath("node")
	}
	if packages == "" || err != nil {
		stop := t.Skip
		if os.Getenv("CI") == "true" {
			stop = t.Fatal
		}
		stop("this needs Node, and SANDBOA_MCP_PACKAGES set to what scripts/install-mcp-packages prints")
	}
	dir = t.TempDir()
	useOwnCache(t)
	server := func(name string, env map[string]string, args ...string) any {
		program := filepath.Join(packages, "node_modules", "@modelcontextprotocol", "server-"+name, "dist", "index.js")
		return map[string]any{"command": node, "args": append([]string{program}, args...), "env": env}
	}
	configuration, _ := json.Marshal(map[string]any{
		"mcpServers": map[string]any{
			"everything": server("everything", map[string]string{"GREETING": "hello"}),
			"files":      server("filesystem", map[string]string{}, "data"),
			"memory":     server("memory", map[string]string{"MEMORY_FILE_PATH": filepath.Join(dir, "memory.jsonl")}),
		},
		"tools": map[string]any{"direct_only_tools": []string{"get-tiny-image"}},
		"rules": []map[string]string{{"tools": "write_file", "action": "ask"}, {"tools": "delete_*", "action": "hide"}},
	})
	if err := errors.Join(
		os.Mkdir(filepath.Join(dir, "data"), 0o700),
		os.WriteFile(filepath.Join(dir, "data", "orders.csv"), []byte("buyer,amount\nada,5\nkurt,30\nada,7\n"), 0o600),
		os.WriteFile(filepath.Join(dir, "sandboa.json"), configuration, 0o600),
	); err != nil {
		t.Fatal(err)
	}
	trust(t, dir)
	return dir, packages, node
}

func trust(t *testing.T, dir string) {
	if output, err := exec.Command("sandboa", "trust", "--config", filepath.Join(dir, "sandboa.json")).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
}

// useOwnCache keeps the servers' tool lists and the records of trust out of the user's directories.
func useOwnCache(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "LocalAppData"} {
		t.Setenv(name, dir)
	}
}

// startHTTP runs `sandboa mcp --http` until the test ends, and reads its address and the token that it makes.
func startHTTP(t *testing.T, dir string) (url, token string) {
	command := exec.Command("sandboa", "mcp", "--http", ":0")
	command.Dir, command.Env = dir, append(os.Environ(), tokenVariable+"=")
	stderr, _ := command.StderrPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewReader(stderr)
	t.Cleanup(func() {
		if runtime.GOOS == "windows" { // which has no signal to send
			_ = command.Process.Kill()
			_ = command.Wait()
			return
		}
		_ = command.Process.Signal(syscall.SIGTERM)
		log, _ := io.ReadAll(lines)
		if err := command.Wait(); err != nil || !strings.Contains(string(log), `"msg":"script"`) || strings.Contains(string(log), token) {
			t.Errorf("it ended with %v, and logged:\n%s", err, log)
		}
	})
	announcement := regexp.MustCompile(`(?s)(http://127\.0\.0\.1:\d+/mcp)\n.*Bearer (\w+)\n`)
	for said := ""; ; {
		line, err := lines.ReadString('\n')
		if said += line; err != nil {
			t.Fatalf("it ended after saying:\n%s", said)
		}
		if match := announcement.FindStringSubmatch(said); match != nil {
			return match[1], match[2]
		}
	}
}

func TestTypeScriptClient(t *testing.T) {
	for _, transport := range []string{"stdio", "http"} {
		t.Run(transport, func(t *testing.T) {
			dir, packages, node := referenceProject(t)
			client, _ := filepath.Abs("testdata/interop/client.mjs")
			command := exec.CommandContext(t.Context(), node, client, packages)
			if command.Dir = dir; transport == "http" {
				url, token := startHTTP(t, dir)
				command.Args = append(command.Args, url, token)
			}
			var stderr strings.Builder
			command.Stderr = &stderr
			output, err := command.Output()
			if t.Logf("%s", output); err != nil {
				t.Errorf("%v\n%s", err, &stderr)
			}
		})
	}
}

type withToken string

func (token withToken) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(r)
}

func TestGoClientOnTheNewestRevision(t *testing.T) {
	for _, name := range []string{"stdio", "http"} {
		t.Run(name, func(t *testing.T) {
			dir, _, _ := referenceProject(t)
			var transport mcp.Transport = &mcp.CommandTransport{Command: exec.Command("sandboa", "mcp", "--config", filepath.Join(dir, "sandboa.json"))}
			if name == "http" {
				url, token := startHTTP(t, dir)
				transport = &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: withToken(token)}}
			}
			session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
			if err != nil {
				t.Fatal(err)
			}
			defer session.Close()
			if got := session.InitializeResult().ProtocolVersion; got != mcp.SupportedProtocolVersions()[0] || got < "2026-07-28" {
				t.Errorf("the revision is %s", got)
			}
			arguments := map[string]string{}
			run := func(code string) string {
				arguments["code"] = code
				result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "run_python", Arguments: arguments})
				if err != nil {
					t.Fatal(err)
				}
				if name == "http" {
					arguments["session"] = strings.Fields(result.Content[1].(*mcp.TextContent).Text)[1]
				}
				return result.Content[0].(*mcp.TextContent).Text
			}
			for tries := 0; run("bool(get_sum and read_text_file and read_graph)") != "=> True" && tries < 300; tries++ {
				time.Sleep(200 * time.Millisecond) // a busy machine is still starting them
			}
			run(`orders = [line.split(",") for line in (await read_text_file("orders.csv"))["content"].split()[1:]]`)
			got := run(`await create_entities([{"name": "ada", "entityType": "member", "observations": []}])
members = {entity["name"] for entity in (await read_graph())["entities"]}
sum(int(amount) for buyer, amount in orders if buyer in members)`)
			if got != "=> 12" {
				t.Error(got)
			}
		})
	}
}

// The gateway is itself the server here, so this needs nothing installed.
func TestRunCallsAServerOverHTTP(t *testing.T) {
	url, token := startHTTP(t, t.TempDir())
	dir := t.TempDir()
	useOwnCache(t)
	configuration := fmt.Sprintf(`{"mcpServers": {"far": {"type": "http", "url": %q, "headers": {"Authorization": "Bearer ${FAR_TOKEN}"}}}}`, url)
	if err := os.WriteFile(filepath.Join(dir, "sandboa.json"), []byte(configuration), 0o600); err != nil {
		t.Fatal(err)
	}
	trust(t, dir)
	command := exec.Command("sandboa", "run", "-c", "print((await run_python_('6 * 7'))[0])")
	command.Dir, command.Env = dir, append(os.Environ(), "FAR_TOKEN="+token)
	if output, err := command.CombinedOutput(); err != nil || string(output) != "=> 42\n" {
		t.Errorf("%v: %s", err, output)
	}
}

func TestListenAddress(t *testing.T) {
	for given, want := range map[string]string{"8080": "127.0.0.1:8080", ":8080": "127.0.0.1:8080", "0.0.0.0:80": "0.0.0.0:80", "[::1]:80": "[::1]:80"} {
		if got := listenAddress(given); got != want {
			t.Errorf("%s: got %s, want %s", given, got, want)
		}
	}
}

func TestRootPackageLinksNoMCP(t *testing.T) {
	imports, err := exec.Command("go", "list", "-deps", "..").Output()
	if err != nil || !strings.Contains(string(imports), "sandboa/tool") || strings.Contains(string(imports), "modelcontextprotocol") {
		t.Errorf("%v:\n%s", err, imports)
	}
}
