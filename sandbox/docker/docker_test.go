package docker

import (
	"archive/tar"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/containerd/errdefs"
	"github.com/moby/moby/api/types/container"
	"github.com/moby/moby/client"

	"github.com/sandboa/sandboa/internal/testing/remotetest"
	"github.com/sandboa/sandboa/internal/testing/testenv"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/sandbox/sandboxtest"
)

func needsImage(t *testing.T, variable string) (sandbox.Config, *client.Client) {
	t.Helper()
	image := os.Getenv(variable)
	if image == "" {
		testenv.Lacks(t, "set %s to test on your engine, or use scripts/test-docker", variable)
	}
	engine, err := connect(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = engine.Close() })
	return sandbox.Config{Type: "docker", Image: image}, engine
}

func needsEngine(t *testing.T) (sandbox.Config, *client.Client) {
	t.Helper()
	return needsImage(t, "SANDBOA_DOCKER_IMAGE")
}

// onEachRuntime runs a test on the default runtime and on gVisor.
func onEachRuntime(t *testing.T, variable string, test func(*testing.T, sandbox.Config)) {
	config, engine := needsImage(t, variable)
	t.Run("default", func(t *testing.T) { test(t, config) })
	t.Run("runsc", func(t *testing.T) {
		system, err := engine.Info(t.Context(), client.InfoOptions{})
		if _, there := system.Info.Runtimes["runsc"]; !there {
			testenv.Lacks(t, "the engine has no runtime runsc (%v)", err)
		}
		config.Settings = json.RawMessage(`{"runtime": "runsc"}`)
		test(t, config)
	})
}

func inspect(t *testing.T, engine *client.Client, name string) (_ container.InspectResponse, exists bool) {
	t.Helper()
	found, err := engine.ContainerInspect(t.Context(), name, client.ContainerInspectOptions{})
	if err != nil && !errdefs.IsNotFound(err) {
		t.Fatal(err)
	}
	return found.Container, err == nil
}

func remove(engine *client.Client, name string) {
	_, _ = engine.ContainerRemove(context.Background(), name, client.ContainerRemoveOptions{Force: true, RemoveVolumes: true})
}

func TestSuite(t *testing.T) { onEachRuntime(t, "SANDBOA_DOCKER_IMAGE", sandboxtest.Run) }

func TestRemote(t *testing.T) {
	onEachRuntime(t, "SANDBOA_DOCKER_IMAGE", func(t *testing.T, config sandbox.Config) {
		remotetest.RunAll(t, config, map[string]func(*testing.T, sandbox.Config){
			"workspace": remotetest.Workspace, "mounts": remotetest.Mounts, "limits": remotetest.Limits, "disk": remotetest.Disk,
			"survives": remotetest.Survives, "deleted files": remotetest.DeletedFiles, "reservations": remotetest.Reservations,
		})
	})
}

func TestWithoutPython(t *testing.T) {
	onEachRuntime(t, "SANDBOA_DOCKER_SHELL_IMAGE", remotetest.WithoutPython)
}

func TestDefaults(t *testing.T) {
	config, engine := needsEngine(t)
	remotetest.Confined(t, config)
	s := remotetest.Open(t, config)
	remotetest.Gives(t, s, "import socket\n[name for _, name in socket.if_nameindex() if name.startswith(('eth', 'en', 'tap'))]", "[]")
	c, _ := inspect(t, engine, remotetest.Name(t, s))
	if h := c.HostConfig; !*h.Init || h.NetworkMode != "none" || h.Memory != 2e9 || *h.PidsLimit != 256+spareProcesses || h.CPUQuota != 1e5 || h.CPUPeriod != 1e5 || c.Config.Labels[label] != temporary {
		t.Errorf("got %+v", h)
	}
}

func TestGVisorIsInForce(t *testing.T) {
	onEachRuntime(t, "SANDBOA_DOCKER_IMAGE", func(t *testing.T, config sandbox.Config) {
		e, err := remotetest.Execute(t, config, "sh", "dmesg")
		if asked := config.Settings != nil; err != nil || strings.Contains(e.Stdout, "gVisor") != asked || (e.Metadata["isolation"] == "gvisor") != asked {
			t.Errorf("got %+v, %v", e, err)
		}
	})
}

func TestRefusals(t *testing.T) {
	config, _ := needsEngine(t)
	config.Settings = json.RawMessage(`{"runtime": "no-such-runtime"}`)
	remotetest.Refuses(t, config, "no-such-runtime", "daemon.json")
	config.Settings, config.Image = nil, "Not An Image"
	remotetest.Refuses(t, config, `"Not An Image"`)
}

func TestImageWithoutShell(t *testing.T) {
	config, engine := needsEngine(t)
	config.Image = "localhost/sandboa-empty:test"
	imported, err := engine.ImageImport(t.Context(), client.ImageImportSource{Source: strings.NewReader(strings.Repeat("\x00", 1024)), SourceName: "-"},
		config.Image, client.ImageImportOptions{})
	if err != nil {
		t.Fatal(err)
	}
	_, _ = io.Copy(io.Discard, imported)
	_ = imported.Close()
	defer func() { _, _ = engine.ImageRemove(t.Context(), config.Image, client.ImageRemoveOptions{}) }()
	remotetest.Refuses(t, config, config.Image, "sh")
}

// Files in memory count as memory, and belong to no process, so the kernel ends the whole container.
func TestContainerOutOfMemory(t *testing.T) {
	onEachRuntime(t, "SANDBOA_DOCKER_IMAGE", func(t *testing.T, config sandbox.Config) {
		config.Limits.MaxMemory = 100e6
		s := remotetest.Open(t, config)
		remotetest.Gives(t, s, "open('kept', 'w').close()", "")
		remotetest.Contains(t, remotetest.Run(t, s, "with open('/tmp/big', 'wb') as f:\n    for _ in range(500): f.write(b'x' * 1_000_000)"), "MemoryError")
		remotetest.Contains(t, remotetest.Run(t, s, "import os; os.listdir()"), "['kept']")
	})
}

func TestRemovedFromOutside(t *testing.T) {
	onEachRuntime(t, "SANDBOA_DOCKER_IMAGE", removedFromOutside)
}

func removedFromOutside(t *testing.T, config sandbox.Config) {
	_, engine := needsEngine(t)
	s := remotetest.Open(t, config)
	name := remotetest.Name(t, s)
	result, err := s.Run(t.Context(), sandbox.Request{Code: "open('x', 'w')\nawait remove()\nimport time; time.sleep(20)", Functions: []sandbox.Function{{
		Name: "remove", Call: func(context.Context, json.RawMessage) (json.RawMessage, error) { remove(engine, name); return nil, nil },
	}}})
	remotetest.Contains(t, fmt.Sprint(result.Error, err, result.Warnings), "stopped or removed from outside", "replaced")
	if remotetest.Name(t, s) == name {
		t.Error("the container is the same")
	}
}

func TestTwentyLeaveNothing(t *testing.T) {
	config, engine := needsEngine(t)
	for _, name := range remotetest.Twenty(t, config) {
		if _, exists := inspect(t, engine, name); exists {
			t.Errorf("%s is left", name)
		}
	}
}

func TestKilledHost(t *testing.T) {
	_, engine := needsEngine(t)
	onEachRuntime(t, "SANDBOA_DOCKER_IMAGE", func(t *testing.T, config sandbox.Config) {
		name := remotetest.KilledHost(t, config)
		remotetest.Eventually(t, "the container is gone", func() bool {
			_, exists := inspect(t, engine, name)
			return !exists
		})
	})
}

func TestCancelledOpeningLeavesNothing(t *testing.T) {
	config, engine := needsEngine(t)
	list := func() (ids []string) {
		listed, err := engine.ContainerList(t.Context(), client.ContainerListOptions{All: true, Filters: client.Filters{}.Add("label", label)})
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range listed.Items {
			ids = append(ids, c.ID)
		}
		return ids
	}
	before := list()
	for after := time.Millisecond; after < time.Second; after *= 2 {
		ctx, cancel := context.WithTimeout(t.Context(), after)
		if session, err := sandbox.Open(ctx, config); err == nil {
			_ = session.Close()
		}
		cancel()
	}
	remotetest.Eventually(t, "none is left", func() bool {
		return !slices.ContainsFunc(list(), func(id string) bool { return !slices.Contains(before, id) })
	})
}

func TestSweep(t *testing.T) {
	config, engine := needsEngine(t)
	config.WorkingDir = "/workspace"
	for _, config.Keep = range []bool{false, true} {
		created, err := engine.ContainerCreate(t.Context(), specify(config, settings{}, nil))
		if err != nil {
			t.Fatal(err)
		}
		defer remove(engine, created.ID)
		sweep(t.Context(), engine, time.Now().Add(-unstartedGrace))
		_, spared := inspect(t, engine, created.ID)
		sweep(t.Context(), engine, time.Now().Add(time.Minute))
		if _, exists := inspect(t, engine, created.ID); !spared || exists != config.Keep {
			t.Errorf("with Keep %t, it was there while new: %t, and when old: %t", config.Keep, spared, exists)
		}
	}
}

func TestKeep(t *testing.T) {
	config, engine := needsEngine(t)
	config.Keep = true
	e, err := remotetest.Execute(t, config, "sh", "echo evidence >note; setsid sleep 60 &")
	name, _ := e.Metadata["container"].(string)
	defer remove(engine, name)
	if err != nil || !e.Success {
		t.Fatalf("got %+v, %v", e, err)
	}
	if c, exists := inspect(t, engine, name); !exists || c.State.Running {
		t.Fatalf("the container is %+v", c.State)
	}
	copied, err := engine.CopyFromContainer(t.Context(), name, client.CopyFromContainerOptions{SourcePath: "/workspace/note"})
	if err != nil {
		t.Fatal(err)
	}
	defer copied.Content.Close()
	archive := tar.NewReader(copied.Content)
	_, _ = archive.Next()
	if text, _ := io.ReadAll(archive); string(text) != "evidence\n" {
		t.Errorf("the file holds %q", text)
	}
}
