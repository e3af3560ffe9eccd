// Package concurrent is Python's concurrent.futures. Both of its executors run their calls in threads.
package concurrent

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed futures.py
	source string
	//go:embed pools.py
	poolsSource string
)

func init() {
	const pools = "concurrent.futures._pools"
	forward := func(from string, names ...string) func(*object.ModuleDef) {
		return func(d *object.ModuleDef) { d.Forward(from, names...) }
	}
	object.RegisterModule(
		&object.ModuleSpec{Name: "concurrent"},
		&object.ModuleSpec{Name: "concurrent.futures", Source: source, Define: func(d *object.ModuleDef) {
			d.Forward(pools, "ThreadPoolExecutor", "ProcessPoolExecutor")
			d.Submodules("thread", "process", "_base")
		}},
		&object.ModuleSpec{Name: pools, Source: poolsSource},
		&object.ModuleSpec{Name: "concurrent.futures.thread", Define: forward(pools, "ThreadPoolExecutor", "BrokenThreadPool")},
		&object.ModuleSpec{Name: "concurrent.futures.process", Define: forward(pools, "ProcessPoolExecutor", "BrokenProcessPool")},
		&object.ModuleSpec{Name: "concurrent.futures._base", Define: forward("concurrent.futures", "Future", "Executor",
			"CancelledError", "TimeoutError", "InvalidStateError", "BrokenExecutor", "DoneAndNotDoneFutures", "as_completed", "wait")},
	)
}
