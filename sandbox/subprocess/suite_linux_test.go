package subprocess_test

import (
	"github.com/sandboa/sandboa/sandbox/sandboxtest"
	"github.com/sandboa/sandboa/sandbox/subprocess"
)

func init() { subprocess.RunSuite = sandboxtest.Run }
