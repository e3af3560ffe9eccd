package kubernetes

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/sandboa/sandboa/internal/testing/remotetest"
	"github.com/sandboa/sandboa/internal/testing/testenv"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/sandbox/sandboxtest"
)

func needs(t *testing.T, variable string) string {
	t.Helper()
	value := os.Getenv(variable)
	if value == "" {
		testenv.Lacks(t, "set %s to test on your cluster, or use scripts/test-kubernetes", variable)
	}
	return value
}

func needsCluster(t *testing.T) (sandbox.Config, *cluster) {
	t.Helper()
	config := sandbox.Config{Type: "kubernetes", Image: needs(t, "SANDBOA_KUBERNETES_IMAGE")}
	c, err := connect(settings{})
	if err != nil {
		t.Fatal(err)
	}
	return config, c
}

func with(config sandbox.Config, settings string, args ...any) sandbox.Config {
	config.Settings = fmt.Appendf(nil, settings, args...)
	return config
}

// find returns nil if there is no such pod.
func find(t *testing.T, c *cluster, name string) *corev1.Pod {
	t.Helper()
	listed := new(corev1.PodList)
	if err := c.pods(http.MethodGet).Param("fieldSelector", "metadata.name="+name).Do(t.Context()).Into(listed); err != nil {
		t.Fatal(err)
	}
	if len(listed.Items) == 0 {
		return nil
	}
	return &listed.Items[0]
}

func TestSuite(t *testing.T) {
	config, _ := needsCluster(t)
	sandboxtest.Run(t, config)
}

func TestRemote(t *testing.T) {
	config, _ := needsCluster(t)
	remotetest.RunAll(t, config, map[string]func(*testing.T, sandbox.Config){
		"workspace": remotetest.Workspace, "mounts": remotetest.Mounts, "limits": remotetest.Limits, "disk": remotetest.Disk,
		"survives": remotetest.Survives, "deleted files": remotetest.DeletedFiles, "reservations": remotetest.Reservations,
		"without Python": func(t *testing.T, config sandbox.Config) {
			config.Image = needs(t, "SANDBOA_KUBERNETES_SHELL_IMAGE")
			remotetest.WithoutPython(t, config)
		},
	})
}

func TestDefaults(t *testing.T) {
	config, c := needsCluster(t)
	remotetest.Confined(t, config)
	config.Env = map[string]string{"TOKEN": "hunter2"}
	pod := find(t, c, remotetest.Name(t, remotetest.Open(t, with(config, `{"labels": {"team": "a"}, "requests": {"cpu": "30m"}}`))))
	resources := pod.Spec.Containers[0].Resources
	got := fmt.Sprint(*pod.Spec.ActiveDeadlineSeconds, resources.Limits.Memory(), resources.Limits.Cpu(), resources.Requests.Cpu(), pod.Labels["team"], pod.Labels[label])
	if want := "14400 2G 1 30maoffline"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if text, _ := json.Marshal(pod); strings.Contains(string(text), "hunter2") {
		t.Error("the guest's environment is in the pod's description")
	}
}

func TestTwentyLeaveNothing(t *testing.T) {
	config, c := needsCluster(t)
	for _, name := range remotetest.Twenty(t, config) {
		if find(t, c, name) != nil {
			t.Errorf("%s is left", name)
		}
	}
}

func TestKilledHost(t *testing.T) {
	config, c := needsCluster(t)
	name := remotetest.KilledHost(t, config)
	remotetest.Eventually(t, "the pod has ended", func() bool {
		pod := find(t, c, name)
		return pod == nil || pod.Status.Phase == corev1.PodSucceeded
	})
	lastSweep.Clear() // as in a new process
	remotetest.Open(t, config)
	if find(t, c, name) != nil {
		t.Error("the next host left the pod")
	}
}

func TestSweepOfPendingPods(t *testing.T) {
	config, c := needsCluster(t)
	config.WorkingDir = "/workspace"
	running := remotetest.Name(t, remotetest.Open(t, config))
	s, _ := readSettings(with(config, `{"node_selector": {"no": "such"}}`))
	pod := specify(config, s, nil)
	if err := c.pods(http.MethodPost).Body(pod).Do(t.Context()).Error(); err != nil {
		t.Fatal(err)
	}
	for _, later := range []time.Duration{0, time.Hour} {
		if err := c.sweep(t.Context(), time.Now().Add(later)); err != nil || (find(t, c, pod.Name) == nil) != (later > 0) || find(t, c, running) == nil {
			t.Errorf("the sweep %v later was wrong: %v", later, err)
		}
	}
}

func TestKeep(t *testing.T) {
	config, c := needsCluster(t)
	config.Keep = true
	e, err := remotetest.Execute(t, config, "sh", "echo evidence >note; setsid sleep 77 &")
	name, _ := e.Metadata["pod"].(string)
	if err != nil || !e.Success || e.Metadata["namespace"] != c.namespace {
		t.Fatalf("got %+v, %v", e, err)
	}
	defer func() { _ = c.remove(context.Background(), name) }()
	var output strings.Builder
	look := []string{"sh", "-c", `cat /workspace/note; cat /proc/[0-9]*/cmdline | tr '\0' ' ' | grep -c -e 'sleep 7[7]' -e 'pytho[n]'`}
	if _, err := c.exec(t.Context(), name, look, nil, &output, io.Discard); err != nil || output.String() != "evidence\n0\n" {
		t.Errorf("the pod has %q, %v", &output, err)
	}
}

// lost checks what a session says when something befalls its pod in the middle of a call, and that it goes on.
func lost(t *testing.T, config sandbox.Config, befall func(pod string) error, parts ...string) {
	s := remotetest.Open(t, config)
	remotetest.Gives(t, s, "open('kept', 'w').close()", "")
	name := remotetest.Name(t, s)
	result, err := s.Run(t.Context(), sandbox.Request{Code: "await befall()\nimport time; time.sleep(60)", Functions: []sandbox.Function{{
		Name: "befall", Call: func(context.Context, json.RawMessage) (json.RawMessage, error) { return nil, befall(name) },
	}}})
	remotetest.Contains(t, fmt.Sprint(result.Error, err, result.Warnings), append(parts, "replaced")...)
	remotetest.Gives(t, s, "import os; os.listdir()", "['kept']")
}

func TestFailures(t *testing.T) {
	config, c := needsCluster(t)
	config.Limits.Timeout = 2 * time.Minute
	remotetest.RunAll(t, config, map[string]func(*testing.T, sandbox.Config){
		"unschedulable": func(t *testing.T, config sandbox.Config) {
			remotetest.Refuses(t, with(config, `{"cpus": 4000, "requests": {"cpu": "4000"}, "schedule_timeout": 1}`), "unschedulable", "Insufficient cpu")
		},
		"runtime class": func(t *testing.T, config sandbox.Config) {
			remotetest.Refuses(t, with(config, `{"runtime_class_name": "no-such"}`), "runtime_class_name", `"no-such" not found`)
		},
		"deadline": func(t *testing.T, config sandbox.Config) {
			lost(t, with(config, `{"deadline": 12}`), func(string) error { return nil }, `reached its "deadline" of 12 s`)
		},
		"deleted": func(t *testing.T, config sandbox.Config) {
			lost(t, config, func(pod string) error { return c.remove(t.Context(), pod) }, "deleted from outside")
		},
	})
}

// administrator has every right in the private cluster.
type administrator struct {
	*cluster
	kubeconfig string
}

func needsAdmin(t *testing.T) administrator {
	kubeconfig := needs(t, "SANDBOA_KUBERNETES_ADMIN")
	c, err := connect(settings{kubeconfig: kubeconfig})
	if err != nil {
		t.Fatal(err)
	}
	return administrator{c, kubeconfig}
}

func (a administrator) post(t *testing.T, path, body string) error {
	return a.api.Post().AbsPath(path).SetHeader("Content-Type", "application/json").Body([]byte(body)).Do(t.Context()).Error()
}

// newNamespace makes one that holds the objects, whose paths have %s for its name.
func (a administrator) newNamespace(t *testing.T, prefix string, objects map[string]string) string {
	name := fmt.Sprint(prefix, "-", time.Now().UnixNano())
	err := a.post(t, "/api/v1/namespaces", fmt.Sprintf(`{"metadata": {"name": %q}}`, name))
	for path, body := range objects {
		err = cmp.Or(err, a.post(t, fmt.Sprintf(path, name), body))
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { a.api.Delete().Resource("namespaces").Name(name).Do(context.Background()) })
	remotetest.Eventually(t, "pods have an account", func() bool {
		return a.api.Get().Namespace(name).Resource("serviceaccounts").Name("default").Do(t.Context()).Error() == nil
	})
	return name
}

func TestOffline(t *testing.T) {
	config, _ := needsCluster(t)
	admin := needsAdmin(t)
	const policies = "/apis/networking.k8s.io/v1/namespaces/%s/networkpolicies"
	in := func(t *testing.T, config sandbox.Config, prefix, denied string) (sandbox.Config, string) {
		name := admin.newNamespace(t, prefix, map[string]string{policies: `{"metadata": {"name": "deny"}, "spec": {"policyTypes": [` + denied + `]}}`})
		t.Cleanup(func() {
			left := new(corev1.PodList)
			if err := admin.api.Get().Namespace(name).Resource("pods").Do(context.Background()).Into(left); err != nil || len(left.Items) > 0 {
				t.Errorf("%d pods are left: %v", len(left.Items), err)
			}
		})
		return with(config, `{"kubeconfig": %q, "namespace": %q}`, admin.kubeconfig, name), name
	}
	remotetest.RunAll(t, config, map[string]func(*testing.T, sandbox.Config){
		"not enforced": func(t *testing.T, config sandbox.Config) {
			config, _ = in(t, config, "unenforced", `"Ingress", "Egress"`)
			remotetest.Refuses(t, config, "an offline pod reached another pod", "deploy/sandboxes.yaml", "Calico", `"network": true`)
			config.Network = true
			remotetest.Gives(t, remotetest.Open(t, config), "1", "1")
		},
		"only ingress is denied": func(t *testing.T, config sandbox.Config) {
			config, _ = in(t, config, "enforced", `"Ingress"`)
			remotetest.Refuses(t, config, "no NetworkPolicy denies egress")
		},
		"enforced, with no Python": func(t *testing.T, config sandbox.Config) {
			config, name := in(t, config, "enforced", `"Ingress", "Egress"`)
			config.Image = needs(t, "SANDBOA_KUBERNETES_SHELL_IMAGE")
			if e, err := remotetest.Execute(t, config, "sh", "true"); err != nil || !e.Success {
				t.Fatalf("got %+v, %v", e, err)
			}
			if err := admin.post(t, fmt.Sprintf(policies, name), `{"metadata": {"name": "later"}, "spec": {"egress": [{}]}}`); err != nil {
				t.Fatal(err)
			}
			remotetest.Refuses(t, config, `"later" gives pods a way out`)
		},
	})
}

// These change the cluster, or have its node look for a registry, so they need the private one.
func TestFailuresThatNeedAnAdmin(t *testing.T) {
	config, c := needsCluster(t)
	admin := needsAdmin(t)
	eventuallyRefuses := func(t *testing.T, config sandbox.Config, part string) { // the cluster's controllers take a moment
		remotetest.Eventually(t, "it says "+part, func() bool {
			_, err := remotetest.Execute(t, config, "sh", "")
			return strings.Contains(fmt.Sprint(err), part)
		})
	}
	config.Limits.Timeout = 2 * time.Minute
	remotetest.RunAll(t, config, map[string]func(*testing.T, sandbox.Config){
		"image": func(t *testing.T, config sandbox.Config) {
			config.Image = "localhost/no-such-image:1"
			remotetest.Refuses(t, config, `could not pull the image "localhost/no-such-image:1"`)
		},
		"namespace": func(t *testing.T, config sandbox.Config) {
			remotetest.Refuses(t, with(config, `{"kubeconfig": %q, "namespace": "no-such"}`, admin.kubeconfig), `"no-such" does not exist`)
		},
		"no rights": func(t *testing.T, config sandbox.Config) {
			remotetest.Refuses(t, with(config, `{"namespace": "default"}`), `no permission to list pods in the namespace "default"`)
			remotetest.Refuses(t, with(config, `{"namespace": "default"}`), "no permission to create a pod")
		},
		"no exec": func(t *testing.T, config sandbox.Config) {
			name := admin.newNamespace(t, "sandboa-test", map[string]string{
				"/apis/rbac.authorization.k8s.io/v1/namespaces/%s/roles": `{"metadata": {"name": "r"},
					"rules": [{"apiGroups": [""], "resources": ["pods"], "verbs": ["*"]}]}`,
				"/apis/rbac.authorization.k8s.io/v1/namespaces/%s/rolebindings": `{"metadata": {"name": "r"}, "roleRef": {"kind": "Role", "name": "r"},
					"subjects": [{"kind": "ServiceAccount", "name": "gateway", "namespace": "sandboa"}]}`,
			})
			eventuallyRefuses(t, with(config, `{"namespace": %q}`, name), "no permission to run a process in the pod")
		},
		"quota": func(t *testing.T, config sandbox.Config) {
			name := admin.newNamespace(t, "sandboa-test", map[string]string{"/api/v1/namespaces/%s/resourcequotas": `{"metadata": {"name": "q"}, "spec": {"hard": {"limits.memory": "1G"}}}`})
			config.Network = true // the namespace has no policy
			eventuallyRefuses(t, with(config, `{"kubeconfig": %q, "namespace": %q}`, admin.kubeconfig, name), "has no room for the pod")
		},
		"eviction": func(t *testing.T, config sandbox.Config) {
			lost(t, config, func(pod string) error {
				return admin.post(t, "/api/v1/namespaces/"+c.namespace+"/pods/"+pod+"/eviction", fmt.Sprintf(`{"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": %q}}`, pod))
			}, "the pod was evicted (EvictionByEvictionAPI)")
		},
	})
}
