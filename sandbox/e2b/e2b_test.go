package e2b

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sandboa/sandboa/internal/testing/e2btest"
	"github.com/sandboa/sandboa/internal/testing/remotetest"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/sandbox/sandboxtest"
)

func TestSuite(t *testing.T) {
	server := e2btest.StartTLS(t)
	t.Cleanup(func() {
		for _, box := range server.Sandboxes() {
			if box.State != e2btest.Deleted {
				t.Errorf("a sandbox is left: %+v", box)
			}
		}
	})
	sandboxtest.Run(t, server.Config())
}

func TestRemote(t *testing.T) {
	remotetest.RunAll(t, e2btest.Start(t).Config(), map[string]func(*testing.T, sandbox.Config){
		"workspace": remotetest.Workspace, "mounts": remotetest.Mounts, "limits": remotetest.Limits, "disk": remotetest.Disk,
		"survives": remotetest.Survives,
	})
}

func TestDefaultsFromTheEnvironment(t *testing.T) {
	server := e2btest.Start(t)
	for _, entry := range server.Env() {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	session := mustOpen(t, sandbox.Config{Type: "e2b", Metadata: map[string]any{"job": 7, "by": "me"}})
	gives(t, session, "import os\nos.getcwd(), [name for name in os.environ if 'E2B' in name]", "('/workspace', [])")
	box := only(t, server, e2btest.Running)
	labels := map[string]string{"createdBy": "sandboa", "job": "7", "by": "me"}
	if box.Template != "base" || box.Timeout != 300*time.Second || box.Internet || box.Public || !maps.Equal(box.Metadata, labels) {
		t.Errorf("got %+v", box)
	}
	if err := session.Close(); err != nil {
		t.Error(err)
	}
	only(t, server, e2btest.Deleted)
}

func TestInternetOnlyWhenAskedFor(t *testing.T) {
	t.Parallel()
	server := e2btest.Start(t)
	code := fmt.Sprintf("import socket\nsocket.socket().connect_ex(('127.0.0.1', %s)) == 0", server.URL[strings.LastIndex(server.URL, ":")+1:])
	config := server.Config()
	gives(t, mustOpen(t, config), code, "False")
	config.Network = true
	gives(t, mustOpen(t, config), code, "True")
}

func TestDirectoriesAreTheUsers(t *testing.T) {
	t.Parallel()
	const odd = "/my $(touch /tmp/ran) 'dir' *"
	config := e2btest.Start(t).Config()
	config.WorkingDir, config.Mounts = odd, []sandbox.Mount{{Path: "/-data/set", FS: fstest.MapFS{"a/b.txt": {Data: []byte("text")}}}}
	gives(t, mustOpen(t, config), fmt.Sprintf(`import os
open('new', 'w').close()
os.getcwd() == %q, os.stat('.').st_uid == os.getuid() != 0, os.path.exists('/tmp/ran'), open('/-data/set/a/b.txt').read()`, odd),
		"(True, True, False, 'text')")
}

func TestExtendedWhileOpen(t *testing.T) {
	t.Parallel()
	server := e2btest.Start(t)
	// One failure must not lose it.
	on(server, "POST", "/timeout", func(nth int32, w http.ResponseWriter, r *http.Request, next http.Handler) {
		if nth == 2 {
			w.WriteHeader(http.StatusInternalServerError)
		} else {
			next.ServeHTTP(w, r)
		}
	})
	session := mustOpen(t, with(server, map[string]any{"lifetime": 3}))
	gives(t, session, "import time\nx = 1\ntime.sleep(3.2)", "")
	time.Sleep(3200 * time.Millisecond)
	gives(t, session, "x", "1")
	if box := only(t, server, e2btest.Running); box.Extensions == 0 || box.Timeout != 3*time.Second {
		t.Errorf("got %+v", box)
	}
}

func TestKeep(t *testing.T) {
	t.Parallel()
	server := e2btest.Start(t)
	config := with(server, map[string]any{"lifetime": "3s"})
	config.Keep = true
	runner, err := sandbox.NewRunner(config)
	if err != nil {
		t.Fatal(err)
	}
	execution, err := runner.Execute(t.Context(), sandbox.Snippet{Code: "print(1)"})
	if err := errors.Join(err, runner.Close()); err != nil {
		t.Fatal(err)
	}
	if box := only(t, server, e2btest.Running); execution.Metadata["sandboxId"] != box.ID || execution.Metadata["isolation"] != "e2b" {
		t.Errorf("the metadata is %v", execution.Metadata)
	}
	eventually(t, "the sandbox expired", func() bool { return server.Sandboxes()[0].State == e2btest.Expired })
}

func TestFailedOpeningLeavesNothing(t *testing.T) {
	t.Parallel()
	// The processes of an opening: who the user is, the directories, the agent.
	for failing := range int32(3) {
		server := e2btest.Start(t)
		on(server, "POST", "/Start", func(nth int32, w http.ResponseWriter, r *http.Request, next http.Handler) {
			if nth > failing {
				http.Error(w, "no luck", http.StatusInternalServerError)
			} else {
				next.ServeHTTP(w, r)
			}
		})
		config := server.Config()
		config.Keep = true
		_, err := tryOpen(t, config)
		failsWith(t, server, err, "500: no luck")
		only(t, server, e2btest.Deleted)
	}
}

func TestCancelledOpeningLeavesNothing(t *testing.T) {
	t.Parallel()
	for _, during := range []string{"/v2/sandboxes", "/Start"} {
		server := e2btest.Start(t)
		ctx, cancel := context.WithCancel(t.Context())
		on(server, "POST", during, func(_ int32, w http.ResponseWriter, r *http.Request, next http.Handler) {
			cancel()
			time.Sleep(50 * time.Millisecond)
			next.ServeHTTP(w, r)
		})
		config := server.Config()
		config.Workspace = t.TempDir()
		if _, err := sandbox.Open(ctx, config); !errors.Is(err, context.Canceled) {
			t.Errorf("during %s: %v", during, err)
		}
		only(t, server, e2btest.Deleted)
	}
}

func TestSmallTemplateGetsAdvice(t *testing.T) {
	config := sandbox.Config{Limits: sandbox.Limits{MaxMemory: 2e9}}
	for memory, want := range map[int64]int{0: 0, 512: 1, 2048: 0} {
		if advice := (&box{memoryMiB: memory}).info(config).Advice; len(advice) != want {
			t.Errorf("with %d MiB: %q", memory, advice)
		}
	}
}
