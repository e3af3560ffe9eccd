package local

import (
	"context"
	"time"

	"github.com/sandboa/sandboa/internal/machine/jail"
	"github.com/sandboa/sandboa/sandbox"
)

// watch enforces what the kernel does not, by looking several times a second. It
// returns the limit that the processes below helper have passed, or nothing once ctx ends.
func (m *local) watch(ctx context.Context, helper int, diskGrewPastLimit func() bool) sandbox.Limit {
	const pause, shareOfTime = 50 * time.Millisecond, 20
	defer m.disk.follow(helper)()
	nextCount := time.Now().Add(2 * pause)
	processes, disk := time.NewTimer(pause), time.NewTimer(pause)
	defer processes.Stop()
	defer disk.Stop()
	if m.cgroup != nil {
		processes.Stop()
	}
	for {
		select {
		case <-ctx.Done():
			return ""
		case began := <-processes.C:
			threads, memory := 0, int64(0)
			for _, process := range jail.Descendants(helper) {
				threads, memory = threads+process.Threads, memory+process.Bytes
			}
			if limit := m.config.MaxProcesses; limit > 0 && threads > limit {
				return sandbox.ProcessLimit
			}
			if limit := m.config.Limits.MaxMemory; limit > 0 && memory > limit {
				return sandbox.MemoryLimit
			}
			processes.Reset(min(max(pause, shareOfTime*time.Since(began)), 5*pause))
		case began := <-disk.C:
			if began.After(nextCount) || m.disk.isFilling() {
				if diskGrewPastLimit() {
					return sandbox.DiskLimit
				}
				nextCount = time.Now().Add(min(max(5*pause, shareOfTime*time.Since(began)), 2*time.Second))
			}
			disk.Reset(min(max(pause, 2*time.Since(began)), 2*time.Second))
		}
	}
}
