// Package os is the os and posixpath modules, over the session's file system.
package os

import (
	_ "embed"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/osfile"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
)

type (
	thread = object.Thread
	value  = object.Value
)

var (
	//go:embed trees.py
	treesSource string
	//go:embed environment.py
	environmentSource string
	//go:embed paths.py
	pathsSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "os", Define: defineModule, Init: addPath},
		&object.ModuleSpec{Name: "_os_trees", Source: treesSource},
		&object.ModuleSpec{Name: "_os_environment", Source: environmentSource},
		&object.ModuleSpec{Name: "posixpath", Define: definePath},
		&object.ModuleSpec{Name: "genericpath", Source: "from os.path import commonprefix, exists, getmtime, getsize, isdir, isfile, samefile", Unlisted: true},
		&object.ModuleSpec{Name: "_os_paths", Source: pathsSource},
	)
}

func addPath(t *thread, m *object.Module) error {
	path, err := t.Import("posixpath")
	if err == nil {
		err = t.Modules.SetName(t, "os.path", path)
	}
	if err != nil {
		return err
	}
	return m.Dict().SetName(t, "path", path)
}

func text(s string) value { return object.Ref(object.StaticStr(s)) }

func defineSeparators(d *object.ModuleDef) {
	d.Value("sep", text("/"))
	d.Value("altsep", object.None)
	d.Value("extsep", text("."))
	d.Value("pathsep", text(":"))
	d.Value("curdir", text("."))
	d.Value("pardir", text(".."))
	d.Value("defpath", text("/bin:/usr/bin"))
	d.Value("devnull", text(vfs.Null))
}

// The modes of access.
const (
	executeOK = 1 << iota
	writeOK
	readOK
)

func defineModule(d *object.ModuleDef) {
	d.Doc("Files and directories. There are no processes, links or permissions, and the environment is empty.")
	defineSeparators(d)
	d.Value("name", text("posix"))
	d.Value("linesep", text("\n"))
	d.Value("error", object.Ref(object.OSError))
	d.Value("supports_bytes_environ", object.False)
	for _, constant := range []struct {
		name   string
		number vfs.Flags
	}{
		{"F_OK", 0}, {"X_OK", executeOK}, {"W_OK", writeOK}, {"R_OK", readOK},
		{"SEEK_SET", 0}, {"SEEK_CUR", 1}, {"SEEK_END", 2}, {"EX_OK", 0},
		{"O_RDONLY", 0}, {"O_WRONLY", vfs.WriteOnly}, {"O_RDWR", vfs.ReadWrite}, {"O_CREAT", vfs.Create},
		{"O_EXCL", vfs.Exclusive}, {"O_TRUNC", vfs.Truncate}, {"O_APPEND", vfs.Append},
		{"O_NONBLOCK", 0o4000}, {"O_NOCTTY", 0o400}, {"WNOHANG", 1}, {"O_SYNC", 0o4010000}, {"O_CLOEXEC", 0o2000000},
	} {
		d.Value(constant.name, object.Int(int(constant.number)))
	}
	d.Forward("_os_trees", "walk", "makedirs", "removedirs", "renames", "fdopen")
	d.Forward("_os_environment", "environ", "getenv", "putenv", "unsetenv", "get_exec_path", "PathLike",
		"supports_fd", "supports_dir_fd", "supports_follow_symlinks", "supports_effective_ids", "_Environ", "register_at_fork")
	defineFiles(d)
	defineStat(d)
	defineListing(d)
	defineDescriptors(d)
	defineSystem(d)
	defineRefusals(d)
}

// defineRefusals adds the functions that exist only to say why they cannot work.
func defineRefusals(d *object.ModuleDef) {
	refuse := func(names, reason string) {
		for name := range strings.FieldsSeq(names) {
			d.Func(name+"(*args, **kwargs)", func(t *thread, _ []value) (value, error) {
				return value{}, osfile.Error(t, &vfs.Error{Number: vfs.EPERM, Reason: "os." + name + ": " + reason})
			})
		}
	}
	refuse("system popen fork forkpty kill killpg abort _exit nice wait waitpid posix_spawn posix_spawnp pipe openpty setsid waitid "+
		"execl execle execlp execlpe execv execve execvp execvpe spawnl spawnle spawnlp spawnlpe spawnv spawnve spawnvp spawnvpe",
		"this sandbox has no processes; do the work in Python, or call a tool")
	refuse("link symlink mkfifo mknod", "this sandbox makes only files and directories; copy with shutil.copy")
	refuse("fchmod", "this sandbox changes permissions only by path; use os.chmod")
	refuse("chown fchown lchown chroot umask setuid setgid", "this sandbox has no users or umask to change; leave the call out")
	refuse("fchdir fwalk", "this sandbox cannot open directories; use paths")
}
