package docker

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/sandboa/sandboa/internal/testenv"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/sandbox/sandboxtest"
)

func needsEngine(t testing.TB) sandbox.Config {
	t.Helper()
	image := os.Getenv("SANDBOA_DOCKER_IMAGE")
	if image == "" {
		testenv.Lacks(t, "set SANDBOA_DOCKER_IMAGE to an image with Python to test on your engine, or use scripts/test-docker")
	}
	return sandbox.Config{Type: "docker", Image: image}
}

func TestSuite(t *testing.T) { sandboxtest.Run(t, needsEngine(t)) }

func TestSuiteOnGVisor(t *testing.T) {
	config := needsEngine(t)
	config.Settings = json.RawMessage(`{"runtime": "runsc"}`)
	sandboxtest.Run(t, config)
}
