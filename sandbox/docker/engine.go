package docker

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/moby/moby/api/types/container"
	"github.com/moby/moby/client"
	"github.com/moby/moby/client/pkg/versions"
)

const (
	oldestAPI   = "1.41"
	pingTimeout = 15 * time.Second
)

// connect returns a client whose engine has answered.
func connect(ctx context.Context, host string) (*client.Client, error) {
	if host = cmp.Or(host, os.Getenv(client.EnvOverrideHost)); host == "" {
		host = findHost()
	}
	if strings.HasPrefix(host, "ssh://") {
		return nil, fmt.Errorf("the engine %s is reached by SSH; forward its socket with `ssh -L /tmp/docker.sock:/var/run/docker.sock`, "+
			`and set "host" or DOCKER_HOST to unix:///tmp/docker.sock`, host)
	}
	engine, err := client.New(client.WithTLSClientConfigFromEnv(), client.WithHost(host), client.WithAPIVersionFromEnv())
	if err != nil {
		return nil, fmt.Errorf("the engine's address, %q: %w", host, err)
	}
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	ping, err := engine.Ping(ctx, client.PingOptions{NegotiateAPIVersion: true})
	switch {
	case ping.APIVersion != "" && versions.LessThan(ping.APIVersion, oldestAPI):
		err = fmt.Errorf("the engine at %s has API %s; %s (Docker 20.10) or newer is needed", host, ping.APIVersion, oldestAPI)
	case err != nil:
		err = fmt.Errorf(`no engine answers at %s; start Docker or Podman's socket, or name another with "host" or DOCKER_HOST: %w`, host, err)
	case ping.OSType == "windows":
		err = fmt.Errorf("the engine at %s runs Windows containers; switch it to Linux ones", host)
	}
	if err != nil {
		_ = engine.Close()
		return nil, err
	}
	if _, done := swept.LoadOrStore(host, true); !done {
		sweep(ctx, engine, time.Now().Add(-unstartedGrace))
	}
	return engine, nil
}

// findHost takes the docker command's current context, or else the first usual socket that is there.
func findHost() string {
	home, _ := os.UserHomeDir()
	dir := cmp.Or(os.Getenv("DOCKER_CONFIG"), filepath.Join(home, ".docker"))
	var config struct{ CurrentContext string }
	readJSON(filepath.Join(dir, "config.json"), &config)
	var meta struct {
		Endpoints struct{ Docker struct{ Host string } }
	}
	name := cmp.Or(os.Getenv("DOCKER_CONTEXT"), config.CurrentContext)
	readJSON(filepath.Join(dir, "contexts", "meta", fmt.Sprintf("%x", sha256.Sum256([]byte(name))), "meta.json"), &meta)
	if host := meta.Endpoints.Docker.Host; host != "" {
		return host
	}
	runtimeDir := cmp.Or(os.Getenv("XDG_RUNTIME_DIR"), "/run")
	for _, socket := range []string{"/var/run/docker.sock", runtimeDir + "/docker.sock", runtimeDir + "/podman/podman.sock", "/run/podman/podman.sock"} {
		if _, err := os.Stat(socket); err == nil {
			return "unix://" + socket
		}
	}
	return client.DefaultDockerHost
}

// readJSON leaves into as it is if the file is missing or broken.
func readJSON(name string, into any) {
	if text, err := os.ReadFile(name); err == nil {
		_ = json.Unmarshal(text, into)
	}
}

var swept sync.Map // the hosts

// unstartedGrace allows for a busy engine, and for a clock that differs from ours.
const unstartedGrace = 10 * time.Minute

// sweep removes the containers whose host died between making and starting them. All others end by themselves.
func sweep(ctx context.Context, engine *client.Client, before time.Time) {
	filters := client.Filters{}.Add("label", label+"="+temporary).Add("status", string(container.StateCreated))
	listed, _ := engine.ContainerList(ctx, client.ContainerListOptions{All: true, Filters: filters}) // the next host tries again
	for _, c := range listed.Items {
		if time.Unix(c.Created, 0).Before(before) {
			_, _ = engine.ContainerRemove(ctx, c.ID, client.ContainerRemoveOptions{RemoveVolumes: true})
		}
	}
}
