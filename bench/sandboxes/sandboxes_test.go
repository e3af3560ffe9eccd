// Package sandboxes measures the five sandboxes side by side, for docs/sandboxes.md.
package sandboxes

import (
	"os"
	"slices"
	"testing"
	"time"

	"github.com/sandboa/sandboa/internal/testing/e2btest"
	"github.com/sandboa/sandboa/internal/testing/remotetest"
	"github.com/sandboa/sandboa/sandbox"
	_ "github.com/sandboa/sandboa/sandbox/docker"
	_ "github.com/sandboa/sandboa/sandbox/e2b"
	_ "github.com/sandboa/sandboa/sandbox/embedded"
	_ "github.com/sandboa/sandboa/sandbox/kubernetes"
	"github.com/sandboa/sandboa/sandbox/machine"
	_ "github.com/sandboa/sandboa/sandbox/subprocess"
)

func BenchmarkSandboxes(b *testing.B) {
	container := func(name, kind, variable, settings string) {
		b.Run(name, func(b *testing.B) {
			if os.Getenv(variable) == "" {
				b.Skipf("%s is not set", variable)
			}
			measure(b, sandbox.Config{Type: kind, Image: os.Getenv(variable), Settings: []byte(settings)})
		})
	}
	b.Run("embedded", func(b *testing.B) { measure(b, sandbox.Config{Type: "embedded"}) })
	b.Run("subprocess", func(b *testing.B) { measure(b, sandbox.Config{Type: "subprocess"}) })
	container("docker", "docker", "SANDBOA_DOCKER_IMAGE", "")
	container("docker-runsc", "docker", "SANDBOA_DOCKER_IMAGE", `{"runtime": "runsc"}`)
	container("kubernetes", "kubernetes", "SANDBOA_KUBERNETES_IMAGE", "")
	b.Run("e2b-stand-in", func(b *testing.B) { measure(b, e2btest.Start(b).Config()) })
}

// measure reports medians, in milliseconds. A start is the opening of a session and its first call.
func measure(b *testing.B, config sandbox.Config) {
	samples := map[string][]time.Duration{}
	timed := func(name string, do func()) {
		start := time.Now()
		do()
		samples[name] = append(samples[name], time.Since(start))
	}
	start := func(name string, config sandbox.Config) (s sandbox.Session) {
		config.Workspace = b.TempDir()
		timed(name, func() {
			s = remotetest.Open(b, config)
			remotetest.Gives(b, s, "1 + 1", "2")
		})
		return s
	}
	for b.Loop() {
		s := start("cold-ms", config)
		for range 20 {
			timed("call-ms", func() { remotetest.Gives(b, s, "1 + 1", "2") })
		}
		for range 5 {
			timed("write-ms", func() { remotetest.Gives(b, s, "with open('f', 'a') as f: f.write('x')", "") })
		}
		_ = s.Close() // it is closed again, and checked, at the end
		if config.Type == "embedded" {
			continue
		}
		pool, err := machine.NewPool(b.Context(), config, machine.PoolOptions{})
		if err != nil {
			b.Fatal(err)
		}
		pooled := config
		pooled.Pool = pool
		_ = start("pooled-ms", pooled).Close()
		if err := pool.Close(); err != nil {
			b.Fatal(err)
		}
	}
	median := func(name string) float64 {
		return slices.Sorted(slices.Values(samples[name]))[len(samples[name])/2].Seconds() * 1000
	}
	for name := range samples {
		b.ReportMetric(median(name), name)
	}
	if samples["pooled-ms"] != nil {
		b.ReportMetric(median("cold-ms")/median("pooled-ms"), "cold/pooled")
	}
	b.ReportMetric(0, "ns/op")
}
