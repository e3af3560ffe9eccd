package local

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/sandboa/sandboa/internal/machine/jail"
)

// deleted finds the files that have no name, O_TMPFILE's among them, and take space until the guest lets go of them.
type deleted struct {
	dirs  []string // the guest's names for its writable directories
	sizes map[fileID]int64

	// unsized has the files that are only mapped, and how far. They may be larger.
	unsized map[fileID]int64
	// blind tells that there may be more: a process is closed to us, or descriptors are waiting in a socket.
	blind bool
}

// fileID has an index in dirs in place of a device, which a mapping and a descriptor do not always agree on.
type fileID struct {
	dir   int
	inode uint64
}

func findDeleted(helpers []int, dirs ...string) deleted {
	d := deleted{dirs: dirs, sizes: map[fileID]int64{}, unsized: map[fileID]int64{}}
	for _, helper := range helpers {
		for _, process := range jail.Descendants(helper) {
			d.addProcess(process.ID)
		}
	}
	maps.DeleteFunc(d.unsized, func(id fileID, _ int64) bool {
		_, known := d.sizes[id]
		return known
	})
	return d
}

// addProcess looks through one living thread, as the first may have ended. The seccomp filter makes them all share their descriptors.
func (d *deleted) addProcess(id int) {
	if d.addThread("/proc/" + strconv.Itoa(id)) {
		return
	}
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", id))
	for _, thread := range threads {
		if d.addThread("/proc/" + thread.Name()) {
			return
		}
	}
}

func (d *deleted) addThread(proc string) (alive bool) {
	mappings, err := os.ReadFile(proc + "/maps")
	if len(mappings) > 0 {
		err = d.addDescriptors(proc)
		d.addMappings(proc, string(mappings))
	}
	d.blind = d.blind || errors.Is(err, fs.ErrPermission)
	return len(mappings) > 0
}

func (d *deleted) addDescriptors(proc string) error {
	descriptors, err := os.ReadDir(proc + "/fd")
	for _, descriptor := range descriptors {
		link := proc + "/fd/" + descriptor.Name()
		switch name, err := os.Readlink(link); {
		case strings.HasPrefix(name, "socket:"):
			info, _ := os.ReadFile(proc + "/fdinfo/" + descriptor.Name())
			_, waiting, found := strings.Cut(string(info), "scm_fds: ")
			d.blind = d.blind || found && !strings.HasPrefix(waiting, "0")
		case d.deletedFrom(name) >= 0 || errors.Is(err, unix.ENAMETOOLONG):
			d.measure(link, d.deletedFrom(name))
		}
	}
	return err
}

func (d *deleted) addMappings(proc, mappings string) {
	for line := range strings.Lines(mappings) {
		id := fileID{dir: d.deletedFrom(strings.TrimSuffix(line[max(strings.IndexByte(line, '/'), 0):], "\n"))}
		if id.dir < 0 {
			continue
		}
		var start, end, offset uint64
		var rights, device string
		if _, err := fmt.Sscanf(line, "%x-%x %s %x %s %d", &start, &end, &rights, &offset, &device, &id.inode); err != nil {
			continue
		}
		// Only root may follow this link.
		if !d.measure(fmt.Sprintf("%s/map_files/%x-%x", proc, start, end), id.dir) {
			d.unsized[id] = max(d.unsized[id], int64(offset+end-start))
		}
	}
}

// deletedFrom returns an index in dirs, or -1. That leaves out what is in memory, and libraries that an upgrade of the host has replaced.
func (d *deleted) deletedFrom(name string) int {
	if !strings.HasSuffix(name, " (deleted)") {
		return -1
	}
	return slices.IndexFunc(d.dirs, func(dir string) bool { return strings.HasPrefix(name, dir+"/") })
}

func (d *deleted) measure(link string, dir int) bool {
	var stat unix.Stat_t
	if unix.Stat(link, &stat) != nil {
		return false
	}
	if stat.Nlink == 0 {
		d.sizes[fileID{dir, stat.Ino}] = stat.Size
	}
	return true
}
