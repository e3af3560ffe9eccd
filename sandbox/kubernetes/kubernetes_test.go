package kubernetes

import (
	"os"
	"testing"

	"github.com/sandboa/sandboa/internal/testenv"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/sandbox/sandboxtest"
)

func needsCluster(t testing.TB) sandbox.Config {
	t.Helper()
	image := os.Getenv("SANDBOA_KUBERNETES_IMAGE")
	if image == "" {
		testenv.Lacks(t, "set SANDBOA_KUBERNETES_IMAGE to an image with Python to test on your cluster, or use scripts/test-kubernetes")
	}
	return sandbox.Config{Type: "kubernetes", Image: image}
}

func TestSuite(t *testing.T) { sandboxtest.Run(t, needsCluster(t)) }
