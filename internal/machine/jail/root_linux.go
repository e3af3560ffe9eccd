package jail

import (
	"syscall"
	"unsafe"
)

const (
	sysOpenTree     = 428
	sysMoveMount    = 429
	sysMountSetattr = 442

	atEmptyPath = 0x1000
	atRecursive = 0x8000

	attrReadOnly = 1
	attrNoSuid   = 2
	attrNoDev    = 4
)

// buildRoot makes the plan's entries the whole of the file system.
func (p *Plan) buildRoot() {
	const inert = syscall.MS_NOSUID | syscall.MS_NODEV
	check("making mounts private", syscall.Mount("", "/", "", syscall.MS_REC|syscall.MS_PRIVATE, ""))
	check("mounting the root", syscall.Mount("sandboa", p.Root, "tmpfs", inert, "mode=755"))
	check("entering the root", syscall.Chdir(p.Root))
	for _, entry := range p.Entries {
		check("setting up "+entry.Path, entry.make())
	}
	check("changing the root", syscall.PivotRoot(".", "."))
	check("detaching the host's files", syscall.Unmount(".", syscall.MNT_DETACH))
	check("making the root read-only", syscall.Mount("", "/", "", syscall.MS_REMOUNT|syscall.MS_BIND|syscall.MS_RDONLY|inert, ""))
	check("naming the host", syscall.Sethostname([]byte("sandbox")))
	if p.Loopback {
		check("starting the loopback interface", raiseLoopback())
	}
}

func (e *Entry) make() error {
	parent, name, err := openParent(e.Path)
	if err != nil {
		return err
	}
	defer syscall.Close(parent)
	const inert = syscall.MS_NOSUID | syscall.MS_NODEV | syscall.MS_NOEXEC
	switch e.Kind {
	case Link:
		_, _, errno := syscall.RawSyscall(syscall.SYS_SYMLINKAT, uintptr(cString(e.Source)), uintptr(parent), uintptr(cString(name)))
		return asError(errno)
	case File:
		fd, err := syscall.Openat(parent, name, syscall.O_WRONLY|syscall.O_CREAT|syscall.O_EXCL|syscall.O_CLOEXEC, 0o444)
		if err == nil {
			defer syscall.Close(fd)
			_, err = syscall.Write(fd, []byte(e.Source))
		}
		return err
	case Memory:
		_ = syscall.Mkdirat(parent, name, 0o755)
		return syscall.Mount("sandboa", "."+e.Path, "tmpfs", inert, e.Source)
	case Proc:
		// A container that masks parts of its own /proc forbids another. The guest then has none.
		_ = syscall.Mkdirat(parent, name, 0o755)
		_ = syscall.Mount("proc", "."+e.Path, "proc", inert|syscall.MS_RDONLY, "")
		return nil
	}
	return e.bind(parent, name)
}

func (e *Entry) bind(parent int, name string) error {
	const cloneTree, fromEmptyPath = 1, 4
	cwd := -100
	tree, _, errno := syscall.RawSyscall(sysOpenTree, uintptr(cwd), uintptr(cString(e.Source)), cloneTree|atRecursive|syscall.O_CLOEXEC)
	if errno != 0 {
		return errno
	}
	defer syscall.Close(int(tree))
	attributes := [4]uint64{attrNoSuid | attrNoDev | attrReadOnly}
	switch e.Kind {
	case Writable:
		attributes[0] &^= attrReadOnly
	case Device:
		attributes[0] &^= attrNoDev
	}
	_, _, errno = syscall.RawSyscall6(sysMountSetattr, tree, uintptr(cString("")), atEmptyPath|atRecursive,
		uintptr(unsafe.Pointer(&attributes)), unsafe.Sizeof(attributes), 0)
	if errno != 0 {
		return errno
	}
	// If the place cannot be made, mounting on it says so. That does not follow a link either.
	var stat syscall.Stat_t
	if _ = syscall.Fstat(int(tree), &stat); stat.Mode&syscall.S_IFMT == syscall.S_IFDIR {
		_ = syscall.Mkdirat(parent, name, 0o755)
	} else {
		_ = syscall.Mknodat(parent, name, syscall.S_IFREG|0o444, 0)
	}
	_, _, errno = syscall.RawSyscall6(sysMoveMount, tree, uintptr(cString("")), uintptr(parent), uintptr(cString(name)), fromEmptyPath, 0)
	return asError(errno)
}

// openParent makes the directories above path. It follows no link, since an earlier guest may have planted one.
func openParent(path string) (parent int, name string, err error) {
	const flags = oPath | syscall.O_DIRECTORY | syscall.O_NOFOLLOW | syscall.O_CLOEXEC
	parent, err = syscall.Open(".", flags, 0)
	names := split(path, '/')
	for ; err == nil && len(names) > 1; names = names[1:] {
		above := parent
		_ = syscall.Mkdirat(above, names[0], 0o755)
		parent, err = syscall.Openat(above, names[0], flags, 0)
		_ = syscall.Close(above)
	}
	return parent, names[0], err
}

func raiseLoopback() error {
	fd, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_DGRAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer syscall.Close(fd)
	request := struct {
		name  [16]byte
		flags uint16
		_     [22]byte
	}{name: [16]byte{'l', 'o'}, flags: syscall.IFF_UP}
	_, _, errno := syscall.RawSyscall(syscall.SYS_IOCTL, uintptr(fd), syscall.SIOCSIFFLAGS, uintptr(unsafe.Pointer(&request)))
	return asError(errno)
}

func cString(text string) unsafe.Pointer {
	return unsafe.Pointer(unsafe.SliceData([]byte(text + "\x00")))
}
