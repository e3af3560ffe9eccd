package local

import (
	"path/filepath"
	"strconv"
	"strings"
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

func TestEarlierUseCounts(t *testing.T) {
	t.Parallel()
	config := configFor(t, nil)
	config.Limits.MaxDisk, config.Limits.MaxFiles, config.PersistFiles = 3e6, 20, true
	const addBytes, addFiles = "open('new', 'wb').write(bytes(2_000_000))", "for i in range(12): open(f'new{i}', 'w').close()"
	for _, c := range []struct {
		used  sandbox.Usage
		code  string
		limit any
	}{
		{sandbox.Usage{}, addBytes + "\n" + addFiles, nil},
		{sandbox.Usage{Bytes: 2e6}, addBytes, "disk"},
		{sandbox.Usage{Files: 12}, addFiles, "disk"},
		{sandbox.Usage{Bytes: 4e6}, "import os; os.remove('0')\n" + addBytes, nil},
	} {
		config.Workspace, config.Used = t.TempDir(), c.used
		for i := range 12 {
			write(t, filepath.Join(config.Workspace, strconv.Itoa(i)), "")
		}
		write(t, filepath.Join(config.Workspace, "0"), strings.Repeat("x", 4e6))
		if e := execute(t, config, c.code); e.Metadata["limit"] != c.limit || e.Success != (c.limit == nil) {
			t.Errorf("%+v gave %+v", c, e)
		}
	}

	// A session that starts over the limit can still make room.
	config.Workspace, config.Used = t.TempDir(), sandbox.Usage{Bytes: 4e6}
	write(t, filepath.Join(config.Workspace, "old"), strings.Repeat("x", 4e6))
	remotetest.Gives(t, remotetest.Open(t, config), "import os, time; time.sleep(0.5); os.remove('old')\n"+addBytes, "2000000")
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
