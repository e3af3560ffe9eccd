package subprocess

import (
	"testing"

	"github.com/sandboa/sandboa/internal/testing/remotetest"
	"github.com/sandboa/sandboa/sandbox"
)

func TestDeletedFiles(t *testing.T) { inEachJail(t, remotetest.DeletedFiles) }

func TestReservations(t *testing.T) { inEachJail(t, remotetest.Reservations) }

func TestDeletedFilesThatAreHardToSee(t *testing.T) {
	inEachJail(t, func(t *testing.T, config sandbox.Config) {
		for _, code := range []string{
			"def keep(fd): pass\nhoard(10, os.O_TMPFILE)",
			"def keep(fd): map_and_close(fd, 1)\nhoard(200)",
			"import socket\na, b = socket.socketpair()\ndef keep(fd): socket.send_fds(a, [b'x'], [fd]); os.close(fd)\nhoard(200)",
			"set_dumpable = 4\nlibc.prctl(set_dumpable, 0)\ndef keep(fd): pass\nhoard(200)",
			"import threading\ndef keep(fd): pass\nthreading.Thread(target=hoard, args=[10]).start()\n" +
				"libc.syscall({'x86_64': 60, 'aarch64': 93}[os.uname().machine], 0)  # ends this thread alone",
		} {
			remotetest.StoppedByDisk(t, config, code)
		}
	})
}

func TestEstimate(t *testing.T) {
	mapped := func(inode uint64) deleted { return deleted{unsized: map[fileID]int64{{inode: inode}: 1}} }
	last := reading{deleted: mapped(1), counted: 10, estimated: 5, free: 100}
	for name, c := range map[string]struct {
		now  reading
		want int64
	}{
		"all is measured":            {reading{counted: 10, free: 0}, 0},
		"another program has grown":  {reading{deleted: mapped(1), counted: 10, free: 0}, 5},
		"another file is mapped":     {reading{deleted: mapped(2), counted: 10, free: 70}, 35},
		"a measured one is hidden":   {reading{deleted: mapped(2), counted: 2, free: 100}, 13},
		"the count explains it":      {reading{deleted: deleted{blind: true}, counted: 40, free: 70}, 5},
		"another program has shrunk": {reading{deleted: deleted{blind: true}, counted: 10, free: 900}, 0},
	} {
		if got := c.now.estimate(last); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
