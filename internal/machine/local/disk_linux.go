package local

import (
	"maps"
	"os"
	"slices"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/sandboa/sandboa/sandbox"
)

// usage is what the guest's directories hold.
type usage struct {
	bytes, files int64
	tooDeep      bool
}

// maxDepth bounds the directories that the host holds open while it counts.
const maxDepth = 256

// diskMeter counts what a machine has on the disk. The workspace is a directory
// of the host's, on which the kernel gives a user without privileges no quota.
type diskMeter struct {
	workspace, temp place
	limits          sandbox.Limits
	base            usage // what does not count against the limits

	lock    sync.Mutex
	helpers []int // of the running commands
	last    reading
}

// reading is the outcome of one count.
type reading struct {
	deleted
	counted   int64 // bytes
	estimated int64 // further bytes, in deleted files that cannot be measured
	free      int64
}

func (r reading) isExact() bool { return !r.blind && len(r.unsized) == 0 }

func newDiskMeter(workspace, temp place, config sandbox.Config) *diskMeter {
	d := &diskMeter{workspace: workspace, temp: temp, limits: config.Limits}
	// What earlier sessions added counts, for as long as it is there.
	found := d.count()
	d.base.bytes = max(found.bytes-max(config.Used.Bytes, 0), 0)
	d.base.files = max(found.files-max(int64(config.Used.Files), 0), 0)
	return d
}

// follow has the deleted files of the processes below helper counted, until stop is called.
func (d *diskMeter) follow(helper int) (stop func()) {
	d.lock.Lock()
	defer d.lock.Unlock()
	d.helpers = append(d.helpers, helper)
	return func() {
		d.lock.Lock()
		defer d.lock.Unlock()
		d.helpers = slices.DeleteFunc(d.helpers, func(id int) bool { return id == helper })
	}
}

// check returns one command's test for growth past the limits. A command
// that finds too much and adds nothing is spared, so that it can delete files.
func (d *diskMeter) check() func() bool {
	last := d.count()
	return func() bool {
		before := last
		last = d.count()
		return d.isOver(last) && (last.bytes > before.bytes || last.files > before.files)
	}
}

func (d *diskMeter) isOver(u usage) bool {
	return d.limits.MaxDisk > 0 && (u.tooDeep || u.bytes-d.base.bytes > d.limits.MaxDisk) ||
		d.limits.MaxFiles > 0 && u.files-d.base.files > int64(d.limits.MaxFiles)
}

// isFilling is a cheap sign that a count should not wait for its turn.
func (d *diskMeter) isFilling() bool {
	d.lock.Lock()
	defer d.lock.Unlock()
	return d.limits.MaxDisk > 0 && d.last.free-d.freeBytes() > d.limits.MaxDisk/4
}

func (d *diskMeter) count() (u usage) {
	d.lock.Lock()
	defer d.lock.Unlock()
	// In this order, a file that is deleted meanwhile is not counted twice.
	now := reading{deleted: findDeleted(d.helpers, d.workspace.guest, d.temp.guest)}
	for _, sizes := range []map[fileID]int64{now.sizes, now.unsized} {
		for _, size := range sizes {
			u.bytes, u.files = u.bytes+size, u.files+1
		}
	}
	for _, dir := range []string{d.workspace.host, d.temp.host} {
		if root, err := os.OpenRoot(dir); err == nil {
			u.add(root, 0)
			_ = root.Close()
		}
	}
	now.counted, now.free = u.bytes, d.freeBytes()
	now.estimated = now.estimate(d.last)
	if !d.last.isExact() { // a process that is starting or ending is closed to us for a moment
		u.bytes += now.estimated
	}
	d.last = now
	return u
}

// estimate charges a guest that has files which cannot be measured with the free space that has gone, and that the
// count does not explain. Other programs take space too, so it does that only while such files may be growing.
func (r reading) estimate(last reading) int64 {
	switch {
	case r.isExact():
		return 0
	case !r.blind && maps.Equal(r.unsized, last.unsized):
		return last.estimated
	}
	return max(last.estimated+(last.free-r.free)-(r.counted-last.counted), 0)
}

// freeBytes is the room on the one or two file systems.
func (d *diskMeter) freeBytes() (free int64) {
	var seen []unix.Fsid
	for _, dir := range []string{d.workspace.host, d.temp.host} {
		var stat unix.Statfs_t
		if unix.Statfs(dir, &stat) == nil && !slices.Contains(seen, stat.Fsid) {
			free, seen = free+int64(stat.Bfree*uint64(stat.Bsize)), append(seen, stat.Fsid)
		}
	}
	return free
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
		u.bytes, u.files = u.bytes+info.Size(), u.files+1
		if !info.IsDir() {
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
