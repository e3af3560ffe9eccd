package cli

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/sandboa/sandboa/internal/testing/testenv"
)

// Each client runs testdata/interop/script.txt in front of the reference servers, FastMCP and the Python SDK.
func TestClientsApproveByElicitation(t *testing.T) {
	interop, _ := filepath.Abs("testdata/interop")
	for _, client := range []string{"typescript", "python-legacy", "python-auto"} {
		t.Run(client, func(t *testing.T) {
			dir, packages, node := referenceProject(t)
			python := filepath.Join(packages, "python", "bin", "python")
			if _, err := os.Stat(python); err != nil {
				testenv.Lacks(t, "this needs the Python packages that scripts/install-mcp-packages installs")
			}
			addServers(t, dir, python, map[string]string{"shop": filepath.Join(interop, "fastmcp_server.py"), "club": filepath.Join(interop, "sdk_server.py")})
			command := exec.CommandContext(t.Context(), python, filepath.Join(interop, "asking_client.py"), client[len("python-"):])
			if client == "typescript" {
				url, token := startHTTP(t, dir)
				command = exec.CommandContext(t.Context(), node, filepath.Join(interop, "asking_client.mjs"), packages, url, token)
			}
			command.Dir = dir
			if output, err := command.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}

// addServers adds programs, by their servers' names, to a project's sandboa.json.
func addServers(t *testing.T, dir, interpreter string, programs map[string]string) {
	path := filepath.Join(dir, "sandboa.json")
	text, _ := os.ReadFile(path)
	var configuration map[string]any
	if err := json.Unmarshal(text, &configuration); err != nil {
		t.Fatal(err)
	}
	for name, program := range programs {
		configuration["mcpServers"].(map[string]any)[name] = map[string]any{"command": interpreter, "args": []string{program}}
	}
	text, _ = json.Marshal(configuration)
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	trust(t, dir)
}
