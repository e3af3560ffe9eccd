package remotetest

import (
	"strings"
	"testing"

	"github.com/sandboa/sandboa/sandbox"
)

// Disk checks that no growth goes unseen, however brief, and that only growth is punished.
func Disk(t *testing.T, config sandbox.Config) {
	config.Workspace, config.PersistFiles, config.Limits.MaxFiles = t.TempDir(), true, 20
	// Temporary files count too, and are not copied back.
	const add = "import os, time\ndef add(n):\n    for _ in range(n): open(os.environ['TMPDIR'] + '/many' + os.urandom(8).hex(), 'w').close()\n"
	const wait, makeRoom = "time.sleep(0.3)", "time.sleep(0.3); os.system('rm $TMPDIR/many*')"
	runner, err := sandbox.NewRunner(config)
	if err != nil {
		t.Fatal(err)
	}
	defer runner.Close()
	for _, c := range []struct {
		code  string
		limit any
	}{
		{"add(30); os._exit(0)", "disk"},
		{wait, nil},
		// Less than a tick of CPU time, in a process that seems idle.
		{wait + "; add(1); time.sleep(20); print('unseen')", "disk"},
		// It goes on adding between the last look and its end.
		{"for _ in range(1000): add(1); time.sleep(0.0002)", "disk"},
		{makeRoom, nil},
		{"add(1)", nil},
	} {
		e, err := runner.Execute(t.Context(), sandbox.Snippet{Language: "python", Code: add + c.code})
		if err != nil || e.Metadata["limit"] != c.limit || e.Success != (c.limit == nil) || e.Stdout != "" {
			t.Errorf("%s\ngave %+v, %v", c.code, e, err)
		}
	}

	s := Open(t, config)
	Contains(t, Run(t, s, add+"open('kept', 'w').close(); add(300); time.sleep(20)"), "20 files to the disk")
	Gives(t, s, add+makeRoom+"; os.listdir()", "['kept']")
}

// Hoards starts a script that fills deleted files of 3 MB. It goes on to define keep(fd), which is given each, and to call hoard.
const Hoards = `import ctypes, os, time
libc = ctypes.CDLL(None)
def map_and_close(fd, size):
    libc.mmap(None, ctypes.c_size_t(size), 1, 1, fd, ctypes.c_long(0))
    os.close(fd)
def hoard(count=40, flags=os.O_CREAT, wait=20):
    for i in range(count):
        name = os.path.join(['.', os.environ['TMPDIR']][i % 2], str(i) if flags == os.O_CREAT else '')
        fd = os.open(name, flags | os.O_RDWR)
        if flags == os.O_CREAT: os.unlink(name)
        os.write(fd, bytes(3_000_000))
        keep(fd)
        time.sleep(0.01)
    time.sleep(wait)
`

// StoppedByDisk checks that code is ended by the limit on the disk, or finds the disk full.
func StoppedByDisk(t *testing.T, config sandbox.Config, code string) {
	t.Helper()
	config.Limits.MaxDisk = 20e6
	e, err := Execute(t, config, "python", Hoards+code)
	if err != nil || e.Metadata["limit"] != "disk" && !strings.Contains(e.Stderr, "No space left") {
		t.Errorf("%s\ngave %+v, %v", code, e, err)
	}
}

// DeletedFiles checks that a file counts for as long as it is open or mapped, and only once.
func DeletedFiles(t *testing.T, config sandbox.Config) {
	StoppedByDisk(t, config, "def keep(fd): pass\nhoard(10)")
	StoppedByDisk(t, config, "def keep(fd): map_and_close(fd, 3_000_000)\nhoard(10)")

	config.Limits.MaxDisk = 20e6
	for _, code := range []string{
		"def keep(fd): os.close(fd)\nhoard(20, wait=0)",
		"def keep(fd): map_and_close(os.dup(fd), 3_000_000); os.dup(fd)\nhoard(5, wait=0); os.fork(); time.sleep(0.6)",
	} {
		if e, err := Execute(t, config, "python", Hoards+code); err != nil || !e.Success {
			t.Errorf("%s\ngave %+v, %v", code, e, err)
		}
	}
}

// Reservations checks that space cannot be taken without writing it, and that posix_fallocate still works.
func Reservations(t *testing.T, config sandbox.Config) {
	Gives(t, Open(t, config), `import ctypes, errno, os, struct
libc = ctypes.CDLL(None, use_errno=True)
fd, size = os.open('f', os.O_CREAT | os.O_RDWR), 1 << 20
def outcome(status): return errno.errorcode[ctypes.get_errno()] if status else 'done'
outcomes = {outcome(libc.fallocate(fd, mode, ctypes.c_long(0), ctypes.c_long(size))) for mode in (0, 1, 16)}
outcomes |= {outcome(libc.ioctl(fd, 0x40305800 + n, struct.pack('hhqq24x', 0, 0, 0, size))) for n in (40, 42, 57)}
taken = os.fstat(fd).st_blocks
os.posix_fallocate(fd, 0, size)
outcomes, taken, os.fstat(fd).st_size`, "({'ENOTSUP'}, 0, 1048576)")
}
