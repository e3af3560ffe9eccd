package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sandboa/sandboa/tool"
)

// mainWithTools is the command line with three tools of the source "notes".
func mainWithTools() {
	for _, name := range []string{"read_note", "delete_note", "admin_reset"} {
		t := tool.New(name, "Work on a note.", func(_ context.Context, in struct {
			ID int `json:"id" jsonschema:"the note's number"`
		}) (string, error) {
			return fmt.Sprint(name, " ", in.ID), nil
		})
		if name == "admin_reset" {
			t.Default = tool.Verdict{Action: tool.Ask, Reason: "it wipes the notes"}
		}
		t.Source, builtInTools = "notes", append(builtInTools, t)
	}
	Main()
}

// puppetModel speaks Chat Completions. It does what the user's message says, and answers with the result.
func puppetModel(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Messages []struct{ Role, Content string }
		Tools    []struct{ Function struct{ Name string } }
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	last := request.Messages[len(request.Messages)-1]
	name, arguments, _ := strings.Cut(last.Content, " ")
	delta := map[string]any{}
	switch {
	case last.Role == "tool":
		delta["content"] = "Got: " + last.Content
	case name == "overflow":
		http.Error(w, `{"error":{"message":"Too long.","code":"context_length_exceeded"}}`, http.StatusBadRequest)
		return
	case name == "describe":
		delta["content"] = fmt.Sprintf("%d messages, tools %v, %s, %.30q", len(request.Messages), request.Tools, r.Header.Get("Authorization"), request.Messages[0].Content)
	case name == "python":
		encoded, _ := json.Marshal(map[string]string{"code": arguments})
		name, arguments = "run_python", string(encoded)
		fallthrough
	default:
		delta["tool_calls"] = []any{map[string]any{"index": 0, "id": "a", "function": map[string]string{"name": name, "arguments": arguments}}}
	}
	encoded, _ := json.Marshal(delta)
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "data: {\"choices\":[{\"index\":0,\"delta\":%s,\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n", encoded)
}

// anthropicGreeter answers the Messages API with what it was asked for.
func anthropicGreeter(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Model     string
		MaxTokens int `json:"max_tokens"`
	}
	_ = json.NewDecoder(r.Body).Decode(&request)
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "event: content_block_start\ndata: {\"type\":\"content_block_start\",\"content_block\":{\"type\":\"text\",\"text\":\"%v\"}}\n\n", request)
	fmt.Fprint(w, "event: message_stop\ndata: {\"type\":\"message_stop\"}\n\n")
}

// fetchModuleGraph caches the go.mod of every module that ours mentions. A build fetches
// only those that it compiles, and a new module that requires ours reads them all.
var fetchModuleGraph = sync.OnceValue(func() error {
	if output, err := exec.Command("go", "mod", "graph").CombinedOutput(); err != nil {
		return fmt.Errorf("go mod graph: %w\n%s", err, output)
	}
	return nil
})

// setUpScript gives a script $MODEL_URL, $SOURCE, and a Go toolchain that needs no network.
func setUpScript(env *testscript.Env) error {
	routes := http.NewServeMux()
	routes.HandleFunc("/v1/chat/completions", puppetModel)
	routes.HandleFunc("/v1/messages", anthropicGreeter)
	server := httptest.NewServer(routes)
	env.Defer(server.Close)
	env.Setenv("MODEL_URL", server.URL+"/v1")

	source, err := filepath.Abs("..")
	env.Setenv("SOURCE", source)
	output, goErr := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOFLAGS", "CGO_ENABLED").Output()
	var variables map[string]string
	err = errors.Join(err, goErr, fetchModuleGraph(), json.Unmarshal(output, &variables))
	for name, value := range variables {
		env.Setenv(name, value)
	}
	env.Setenv("GOPROXY", "off")
	env.Setenv("XDG_CACHE_HOME", filepath.Join(env.WorkDir, ".tmp", "cache"))
	env.Setenv("XDG_STATE_HOME", filepath.Join(env.WorkDir, ".tmp", "state"))
	return err
}

// awaitFile is the script command "await FILE".
func awaitFile(script *testscript.TestScript, _ bool, args []string) {
	for range 6000 {
		if _, err := os.Stat(script.MkAbs(args[0])); err == nil {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	script.Fatalf("%s did not appear", args[0])
}

func TestCancelledQuestionSwallowsNoLine(t *testing.T) {
	keyboard, typist := io.Pipe()
	in := newInput(keyboard)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := in.readLine(ctx); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	go func() {
		fmt.Fprint(typist, "one\r\ntw")
		fmt.Fprint(typist, "o")
		typist.Close()
	}()
	for _, want := range []string{"one", "two", ""} {
		if got, err := in.readLine(t.Context()); got != want || (err == io.EOF) != (want == "") {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}
