package os

import (
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/osfile"
	"github.com/sandboa/sandboa/internal/py/support/structseq"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
)

// userID is the owner of every file. Like all else here, it says nothing about the host.
const userID = 1000

var (
	terminalSize = structseq.Declare(structseq.Spec{Name: "os.terminal_size", Fields: "columns lines"})
	unameResult  = structseq.Declare(structseq.Spec{Name: "posix.uname_result", Fields: "sysname nodename release version machine"})
	timesResult  = structseq.Declare(structseq.Spec{Name: "posix.times_result", Fields: "user system children_user children_system elapsed"})
)

func defineSystem(d *object.ModuleDef) {
	d.Type(terminalSize.Type, unameResult.Type, timesResult.Type)
	constant := func(v value, names ...string) {
		for _, name := range names {
			d.Func(name+"()", func(*thread, []value) (value, error) { return v, nil })
		}
	}
	constant(object.Int(1), "getpid", "cpu_count", "process_cpu_count")
	constant(object.Int(0), "getppid")
	constant(object.Int(userID), "getuid", "geteuid", "getgid", "getegid")
	constant(text("sandbox"), "getlogin")
	constant(unameResult.Static(text("Linux"), text("sandbox"), text(""), text(""), text("")), "uname")
	d.Func("times()", func(t *thread, _ []value) (value, error) {
		zero := object.Float(0)
		return timesResult.New(t, object.Float(t.CPUUsed().Seconds()), zero, zero, zero, object.Float(t.Host.Monotonic().Seconds())), nil
	})
	d.Func("get_terminal_size(fd=1, /)", func(t *thread, _ []value) (value, error) {
		return value{}, osfile.Errno(t, vfs.ENOTTY)
	})
	d.Func("strerror(code, /)", func(t *thread, a []value) (value, error) {
		code, err := t.ToInt(a[0])
		return t.NewASCII(vfs.Errno(code).Text()), err
	})
	d.Func("urandom(size, /)", urandom)
}

func urandom(t *thread, a []value) (value, error) {
	size, err := t.ToInt(a[0])
	if err != nil {
		return value{}, err
	}
	if size < 0 {
		return value{}, object.ValueErrorf("negative argument not allowed")
	}
	data := t.NewBuilder()
	piece := make([]byte, min(size, 32<<10))
	for data.Grow(size); data.Len() < size && data.Err() == nil; {
		piece = piece[:min(len(piece), size-data.Len())]
		t.Host.Entropy(piece)
		data.WriteBytes(piece)
		data.Fail(t.Spend(len(piece) / 8))
	}
	return data.Bytes()
}
