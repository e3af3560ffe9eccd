package docker

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/moby/moby/client"

	"github.com/sandboa/sandboa/internal/testing/remotetest"
	"github.com/sandboa/sandboa/sandbox"
)

// fakeEngine has no image until a pull, whose stream of messages is given, has ended. It then refuses to make the container.
func fakeEngine(t *testing.T, version, pull string) sandbox.Config {
	pulled := false
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Api-Version", version)
		w.Header().Set("Content-Type", "application/json")
		switch path := r.URL.Path; {
		case strings.HasSuffix(path, "/images/create") && r.URL.Query().Get("fromImage") == "docker.io/library/python" && r.URL.Query().Get("tag") == "3.12-slim":
			fmt.Fprint(w, pull)
			pulled = true
		case strings.HasSuffix(path, "/containers/create") && pulled:
			http.Error(w, "made after the pull", http.StatusTeapot)
		case strings.HasSuffix(path, "/containers/create"):
			w.WriteHeader(http.StatusNotFound)
			fmt.Fprint(w, `{"message": "No such image"}`)
		}
	}))
	t.Cleanup(server.Close)
	return at("tcp://" + server.Listener.Addr().String())
}

func at(host string) sandbox.Config {
	settings, _ := json.Marshal(map[string]string{"host": host})
	return sandbox.Config{Type: "docker", Settings: settings}
}

func TestPull(t *testing.T) {
	const start = `{"status": "Pulling from library/python", "id": "3.12-slim"}
{"status": "Downloading", "id": "a", "progressDetail": {"current": 1500000, "total": 30000000}}
`
	var progress strings.Builder
	config := fakeEngine(t, "1.41", start+`{"status": "Download complete", "id": "a"}`)
	config.Progress = &progress
	remotetest.Refuses(t, config, "made after the pull")
	if want := "Pulling python:3.12-slim\nPulling python:3.12-slim: 1.5 of 30.0 MB\nPulled python:3.12-slim\n"; progress.String() != want {
		t.Errorf("the progress was %q", &progress)
	}
	remotetest.Refuses(t, fakeEngine(t, "1.41", start+`{"errorDetail": {"message": "unexpected EOF"}}`), `"python:3.12-slim"`, "could not pull", "unexpected EOF")
}

// The engine answers as verifyPlatformContainerResources in Docker's daemon does, where there is no cpu controller.
func TestEngineWithoutCPUController(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Api-Version", "1.41")
		w.Header().Set("Content-Type", "application/json")
		var request struct {
			HostConfig struct{ NanoCpus, CPUQuota int64 }
		}
		_ = json.NewDecoder(r.Body).Decode(&request) // a ping has none
		if request.HostConfig.NanoCpus > 0 {
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprint(w, `{"message": "NanoCPUs can not be set, as your kernel does not support CPU CFS scheduler or the cgroup is not mounted"}`)
		} else if request.HostConfig.CPUQuota > 0 {
			fmt.Fprint(w, `{"Id": "c", "Warnings": ["Your kernel does not support CPU CFS scheduler. CPU period/quota discarded."]}`)
		}
	}))
	defer server.Close()
	engine, err := connect(t.Context(), "tcp://"+server.Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	config, s := sandbox.Config{Image: "a"}, settings{cpus: 1}
	warnings, err := (&box{engine: engine}).create(t.Context(), specify(config, s, nil))
	remotetest.Contains(t, fmt.Sprint(err, describe(config, s, warnings).Advice), "<nil>", "CPU period/quota discarded", "Delegate=cpu")
}

func TestFateWaitsForLateEvents(t *testing.T) {
	const memory, outside = "ran out of memory", "from outside"
	for _, c := range []struct {
		events string
		gVisor bool
		want   string
	}{
		{"oom die", false, memory}, {"die", false, outside},
		{"oom kill die", true, memory}, {"die", true, memory}, {"kill die", true, outside},
	} {
		t.Run(fmt.Sprint(c.events, c.gVisor), func(t *testing.T) {
			t.Parallel()
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Api-Version", "1.41")
				w.Header().Set("Content-Type", "application/json")
				if !strings.HasSuffix(r.URL.Path, "/events") {
					return
				}
				time.Sleep(2 * lastWordsTime)
				for action := range strings.FieldsSeq(c.events) {
					fmt.Fprintf(w, `{"Action": %q, "Actor": {"Attributes": {"exitCode": "137"}}}`+"\n", action)
				}
			}))
			defer server.Close()
			engine, err := client.New(client.WithHost("tcp://" + server.Listener.Addr().String()))
			if err != nil {
				t.Fatal(err)
			}
			defer engine.Close()
			b := &box{engine: engine, id: "c", gVisor: c.gVisor, eventsEnded: make(chan struct{})}
			b.life, b.end = context.WithCancel(t.Context())
			b.end()
			go b.watchEvents(t.Context())
			remotetest.Contains(t, fmt.Sprint(b.Fate(t.Context())), c.want)
		})
	}
}

func TestBadSettings(t *testing.T) {
	remotetest.Refuses(t, fakeEngine(t, "1.40", ""), "has API 1.40", "1.41")
	socket := filepath.Join(t.TempDir(), "none")
	remotetest.Refuses(t, at("unix://"+socket), "no engine answers", socket)
	remotetest.Refuses(t, at("ssh://me@host.invalid"), "ssh -L")
	remotetest.Refuses(t, sandbox.Config{Type: "docker", Settings: json.RawMessage(`{"cpus": 0}`)}, "cpus is 0")
	remotetest.Refuses(t, sandbox.Config{Type: "docker", Settings: json.RawMessage(`{"privileged": true}`)}, "unknown sandbox field(s): privileged", "runtime")
}

func TestCurrentContext(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("DOCKER_CONFIG", dir)
	t.Setenv("DOCKER_CONTEXT", "")
	meta := filepath.Join(dir, "contexts", "meta", fmt.Sprintf("%x", sha256.Sum256([]byte("colima"))))
	if err := os.MkdirAll(meta, 0o777); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		filepath.Join(dir, "config.json"): `{"currentContext": "colima"}`,
		filepath.Join(meta, "meta.json"):  `{"Name": "colima", "Endpoints": {"docker": {"Host": "unix:///colima.sock", "SkipTLSVerify": false}}}`,
	} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if host := findHost(); host != "unix:///colima.sock" {
		t.Errorf("got %s", host)
	}
}
