package embedded_test

import (
	"testing"

	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/sandbox/embedded"
	"github.com/sandboa/sandboa/sandbox/sandboxtest"
)

func TestSuiteInWorkers(t *testing.T) {
	sandboxtest.Run(t, sandbox.Config{Type: "embedded", Settings: embedded.InWorkers()})
}

func TestSuite(t *testing.T) { sandboxtest.Run(t, sandbox.Config{Type: "embedded"}) }
