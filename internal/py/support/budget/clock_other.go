//go:build !(linux || darwin || freebsd)

package budget

import "time"

// Without a thread clock, elapsed running time stands in for CPU time.
const hasThreadClock = false

func threadTime() time.Duration { return 0 }
