package subprocess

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
	dirs  []string         // the guest's names for its writable directories
	sizes map[uint64]int64 // by inode

	// unsized has the files that are only mapped, and how far. They may be larger.
	unsized map[uint64]int64
	// blind tells that there may be more: a process is closed to us, or descriptors are waiting in a socket.
	blind bool
}

func findDeleted(helpers []int, dirs ...string) deleted {
	d := deleted{dirs: dirs, sizes: map[uint64]int64{}, unsized: map[uint64]int64{}}
	for _, helper := range helpers {
		for _, process := range jail.Descendants(helper) {
			d.addProcess(process.ID)
		}
	}
	maps.DeleteFunc(d.unsized, func(inode uint64, _ int64) bool {
		_, known := d.sizes[inode]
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
		case d.isOurs(name) || errors.Is(err, unix.ENAMETOOLONG):
			d.measure(link)
		}
	}
	return err
}

func (d *deleted) addMappings(proc, mappings string) {
	for line := range strings.Lines(mappings) {
		name := strings.IndexByte(line, '/')
		if name < 0 || !d.isOurs(strings.TrimSuffix(line[name:], "\n")) {
			continue
		}
		var start, end, offset, inode uint64
		var rights, device string
		if _, err := fmt.Sscanf(line, "%x-%x %s %x %s %d", &start, &end, &rights, &offset, &device, &inode); err != nil {
			continue
		}
		// Only root may follow this link.
		if !d.measure(fmt.Sprintf("%s/map_files/%x-%x", proc, start, end)) {
			d.unsized[inode] = max(d.unsized[inode], int64(offset+end-start))
		}
	}
}

// isOurs leaves out what is in memory, and the host's libraries that an upgrade has replaced.
func (d *deleted) isOurs(name string) bool {
	return strings.HasSuffix(name, " (deleted)") && slices.ContainsFunc(d.dirs, func(dir string) bool { return strings.HasPrefix(name, dir+"/") })
}

func (d *deleted) measure(link string) bool {
	var stat unix.Stat_t
	if unix.Stat(link, &stat) != nil {
		return false
	}
	if stat.Nlink == 0 {
		d.sizes[stat.Ino] = stat.Size
	}
	return true
}
