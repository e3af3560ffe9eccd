package local_test

import (
	"github.com/sandboa/sandboa/internal/machine/local"
	"github.com/sandboa/sandboa/sandbox/sandboxtest"
)

func init() { local.RunSuite = sandboxtest.Run }
