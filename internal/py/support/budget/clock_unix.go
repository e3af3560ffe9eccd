//go:build linux || darwin || freebsd

package budget

import (
	"time"

	"golang.org/x/sys/unix"
)

const hasThreadClock = true

func threadTime() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now) // fails only for an unknown clock
	return time.Duration(now.Nano())
}
