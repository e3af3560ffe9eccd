package local

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sandboa/sandboa/sandbox"
)

const cgroupMount = "/sys/fs/cgroup"

// cgroup holds a machine's processes. Under version 2 its two directories are the same.
type cgroup struct {
	memory, pids string
	unified      bool
	doors        []*os.File // whoever writes 0 to these is inside
	locks        []*os.File // they show that the host lives
}

// cgroupParents finds where cgroups can be made, and removes those that killed hosts left there.
var cgroupParents = sync.OnceValue(func() (parents cgroup) {
	own, _ := os.ReadFile("/proc/self/cgroup")
	for line := range strings.Lines(string(own)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		switch {
		case len(fields) < 3:
		case fields[1] == "memory":
			parents.memory = filepath.Join(cgroupMount, "memory", fields[2])
		case fields[1] == "pids":
			parents.pids = filepath.Join(cgroupMount, "pids", fields[2])
		case fields[1] == "" && parents.memory == "":
			_, err := os.Lstat("/run/systemd/system")
			if dir := delegatedCgroup(filepath.Join(cgroupMount, fields[2]), err == nil); dir != "" {
				parents = cgroup{memory: dir, pids: dir, unified: true}
			}
		}
	}
	for _, parent := range parents.dirs() {
		left, _ := filepath.Glob(filepath.Join(parent, "sandboa-*"))
		for _, dir := range left {
			removeIfOrphaned(dir)
		}
	}
	return parents
})

// removeIfOrphaned goes by the lock too, since a host in another pid namespace looks dead.
func removeIfOrphaned(dir string) {
	var host int
	var stat unix.Stat_t
	if _, err := fmt.Sscanf(filepath.Base(dir), "sandboa-%d-", &host); err != nil || unix.Kill(host, 0) != unix.ESRCH ||
		unix.Stat(dir, &stat) != nil || int(stat.Uid) != os.Geteuid() {
		return
	}
	if lock, err := lockDir(dir); err == nil {
		_ = unix.Rmdir(dir)
		_ = lock.Close()
	}
}

func lockDir(dir string) (*os.File, error) {
	lock, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return lock, nil
}

func (c *cgroup) dirs() []string {
	return slices.DeleteFunc(slices.Compact([]string{c.memory, c.pids}), func(dir string) bool { return dir == "" })
}

// newCgroup returns nil unless both limits can be set.
func newCgroup(config sandbox.Config) *cgroup {
	parents := cgroupParents()
	if parents.memory == "" || parents.pids == "" {
		return nil
	}
	c := &cgroup{unified: parents.unified}
	if c.make(parents, config) != nil {
		_ = c.remove()
		return nil
	}
	return c
}

func (c *cgroup) make(parents cgroup, config sandbox.Config) (err error) {
	pattern := fmt.Sprintf("sandboa-%d-", os.Getpid())
	if c.memory, err = os.MkdirTemp(parents.memory, pattern); err != nil {
		return err
	}
	door, memory, swap, swapLimit := "cgroup.procs", "memory.max", "memory.swap.max", int64(0)
	if c.pids = c.memory; !c.unified {
		// Moving one thread takes no global lock, where moving a process takes milliseconds.
		door, memory, swap, swapLimit = "tasks", "memory.limit_in_bytes", "memory.memsw.limit_in_bytes", config.Limits.MaxMemory
		if c.pids, err = os.MkdirTemp(parents.pids, pattern); err != nil {
			return err
		}
	}
	set := func(dir, file string, value int64) error {
		return os.WriteFile(filepath.Join(dir, file), strconv.AppendInt(nil, value, 10), 0)
	}
	if config.Limits.MaxMemory > 0 {
		err = set(c.memory, memory, config.Limits.MaxMemory)
		_ = set(c.memory, swap, swapLimit) // the file exists only where swap is counted
	}
	if config.MaxProcesses > 0 {
		err = errors.Join(err, set(c.pids, "pids.max", int64(min(config.MaxProcesses+helperThreads, 1<<22))))
	}
	for _, dir := range c.dirs() {
		file, openErr := os.OpenFile(filepath.Join(dir, door), os.O_WRONLY, 0)
		c.doors, err = append(c.doors, file), errors.Join(err, openErr)
		lock, _ := lockDir(dir) // where it cannot be locked, no sweep can lock it either
		c.locks = append(c.locks, lock)
	}
	return err
}

// events counts how often each limit has acted.
func (c *cgroup) events() (memoryKills, refusedForks int) {
	if c == nil {
		return 0, 0
	}
	count := func(dir, file, key string) int {
		text, _ := os.ReadFile(filepath.Join(dir, file))
		words := strings.Fields(string(text))
		if i := slices.Index(words, key); i >= 0 && i+1 < len(words) {
			n, _ := strconv.Atoi(words[i+1])
			return n
		}
		return 0
	}
	memory := "memory.oom_control"
	if c.unified {
		memory = "memory.events"
	}
	return count(c.memory, memory, "oom_kill"), count(c.pids, "pids.events", "max")
}

func (c *cgroup) remove() (failures error) {
	if c == nil {
		return nil
	}
	closeAll(c.doors...)
	defer closeAll(c.locks...)
	for _, dir := range c.dirs() {
		err := os.Remove(dir)
		for tries := 0; errors.Is(err, unix.EBUSY) && tries < 200; tries++ { // the dead take a moment to leave
			time.Sleep(10 * time.Millisecond)
			err = os.Remove(dir)
		}
		failures = errors.Join(failures, err)
	}
	return failures
}
