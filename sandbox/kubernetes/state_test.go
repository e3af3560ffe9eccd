package kubernetes

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/sandboa/sandboa/internal/machine/remote"
	"github.com/sandboa/sandboa/internal/testing/remotetest"
	"github.com/sandboa/sandboa/sandbox"
)

// These statuses are a node's answer to what a test cannot quickly bring about.
func TestStatuses(t *testing.T) {
	const container = `{"containerStatuses": [{"name": "sandbox", "state": %s}]}`
	for status, want := range map[string]string{
		`{"phase": "Pending"}`: "<nil>",
		fmt.Sprintf(container, `{"waiting": {"reason": "ContainerCreating"}}`):                      "<nil>",
		fmt.Sprintf(container, `{"waiting": {"reason": "InvalidImageName", "message": "m"}}`):       `could not pull the image "img"`,
		fmt.Sprintf(container, `{"waiting": {"reason": "CreateContainerError", "message": "m"}}`):   "could not be made (CreateContainerError): m",
		fmt.Sprintf(container, `{"terminated": {"reason": "StartError", "message": "not found"}}`):  `"img" cannot run sh`,
		fmt.Sprintf(container, `{"terminated": {"reason": "OOMKilled", "exitCode": 137}}`):          "out of memory",
		`{"phase": "Failed", "reason": "Evicted", "message": "The node was low on resource: x. "}`:  "evicted by its node: The node was low",
		`{"phase": "Failed", "reason": "OutOfpods", "message": "Node didn't have enough resource"}`: "failed (OutOfpods)",
	} {
		pod := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{Image: "img"}}}}
		if err := json.Unmarshal([]byte(status), &pod.Status); err != nil {
			t.Fatal(err)
		}
		err := state{pod: pod}.failure()
		if remotetest.Contains(t, fmt.Sprint(err), want); errors.Is(err, remote.ErrOutOfMemory) != (want == "out of memory") {
			t.Errorf("%s gave %v", status, err)
		}
	}
}

func TestBadSettings(t *testing.T) {
	config := sandbox.Config{Type: "kubernetes"}
	file := filepath.Join(t.TempDir(), "config")
	t.Setenv("KUBECONFIG", file)
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	remotetest.Refuses(t, config, "no cluster is configured")
	remotetest.Refuses(t, with(config, `{"kubeconfig": %q}`, file), "the kubeconfig", "no such file")
	remotetest.Refuses(t, with(config, `{"deadline": "none"}`), "deadline", "at least 1 second")
	remotetest.Refuses(t, with(config, `{"requests": {"cpu": "lots"}}`), "requests")
	remotetest.Refuses(t, with(config, `{"host_network": true}`), "unknown sandbox field(s): host_network", "runtimeClassName")

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	_ = listener.Close()
	text := fmt.Sprintf(`{"current-context": "c", "contexts": [{"name": "c", "context": {"cluster": "c"}}],
		"clusters": [{"name": "c", "cluster": {"server": "https://%s"}}]}`, listener.Addr())
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	remotetest.Refuses(t, with(config, `{"context": "other"}`), `"other"`)
	remotetest.Refuses(t, config, "the connection to the cluster at https://"+listener.Addr().String())
}
