package subprocess

import (
	"context"
	"os"
	"time"

	"github.com/sandboa/sandboa/internal/machine/jail"
	"github.com/sandboa/sandboa/sandbox"
)

// watch enforces what the kernel does not, by looking several times a second. It
// returns the limit that the processes below helper have passed, or nothing once ctx ends.
func (m *local) watch(ctx context.Context, helper int, diskGrewPastLimit func() bool) sandbox.Limit {
	const pause, shareOfTime = 50 * time.Millisecond, 20
	processes, disk := time.NewTimer(pause), time.NewTimer(2*pause)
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
			if diskGrewPastLimit() {
				return sandbox.DiskLimit
			}
			disk.Reset(min(max(5*pause, shareOfTime*time.Since(began)), 2*time.Second))
		}
	}
}

// diskCheck returns one command's test for growth past the limit. A command
// that finds too much and adds nothing is spared, so that it can delete files.
func (m *local) diskCheck() func() bool {
	last := m.usage()
	return func() bool {
		before := last
		last = m.usage()
		return last.exceeds(m.firstUsage, m.config.Limits) && (last.bytes > before.bytes || last.files > before.files)
	}
}

// usage is what the guest's directories hold.
type usage struct {
	bytes, files int64
	tooDeep      bool
}

// maxDepth bounds the directories that the host holds open while it counts.
const maxDepth = 256

func (m *local) usage() (u usage) {
	for _, p := range m.places[:2] {
		if root, err := os.OpenRoot(p.host); err == nil {
			u.add(root, 0)
			_ = root.Close()
		}
	}
	return u
}

// add counts a tree that the guest may be changing, and opens up the directories that it has locked.
func (u *usage) add(root *os.Root, depth int) {
	if depth == maxDepth {
		u.tooDeep = true
		return
	}
	dir, err := root.Open(".")
	if err != nil {
		return
	}
	entries, _ := dir.Readdir(-1)
	_ = dir.Close()
	for _, info := range entries {
		if u.bytes, u.files = u.bytes+info.Size(), u.files+1; !info.IsDir() {
			continue
		}
		if info.Mode()&0o500 != 0o500 {
			_ = root.Chmod(info.Name(), info.Mode()|0o500)
		}
		// The dot makes this fail, and not block, if a named pipe has taken the directory's place.
		if below, err := root.OpenRoot(info.Name() + "/."); err == nil {
			u.add(below, depth+1)
			_ = below.Close()
		}
	}
}

func (u usage) exceeds(base usage, limits sandbox.Limits) bool {
	return limits.MaxDisk > 0 && (u.tooDeep || u.bytes-base.bytes > limits.MaxDisk) ||
		limits.MaxFiles > 0 && u.files-base.files > int64(limits.MaxFiles)
}
