package embedded_test

import (
	"testing"

	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/sandbox/sandboxtest"
)

func TestSuite(t *testing.T) { sandboxtest.Run(t, sandbox.Config{Type: "embedded"}) }
