package local

import (
	"encoding/binary"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// policy selects a seccomp filter.
type policy struct {
	shared    bool // the guest has no namespaces of its own
	network   bool
	noSignals bool // Landlock is too old to keep signals inside
	// worker is our own interpreter, which sets modes and times in its workspaces, and whose runtime signals its own threads.
	worker bool
}

const (
	// neverAllowed would undo the jail, or reach parts of the kernel that no script needs.
	neverAllowed = `mount umount2 pivot_root chroot open_tree move_mount fsopen fsconfig fsmount fspick mount_setattr
		unshare setns ptrace process_vm_readv process_vm_writev process_madvise pidfd_getfd kcmp
		bpf perf_event_open userfaultfd io_uring_setup io_uring_enter io_uring_register keyctl add_key request_key
		open_by_handle_at name_to_handle_at fanotify_init init_module finit_module delete_module kexec_load kexec_file_load
		reboot swapon swapoff acct quotactl quotactl_fd syslog settimeofday clock_settime iopl ioperm modify_ldt vhangup`
	// hostWide reach what the host's user owns, in ways that Landlock does not check.
	hostWide = `chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat
		setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr getxattr lgetxattr inotify_add_watch
		shmget shmat shmctl semget semop semtimedop semctl msgget msgsnd msgrcv msgctl mq_open mq_unlink
		setpriority ioprio_set migrate_pages move_pages`
	signalling = `kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo pidfd_send_signal`

	// firstUnknownCall and those after it are newer than these lists. Programs do without them.
	firstUnknownCall = 452
	// reservingIoctls, with any last byte, are _IOW('X', n, struct space_resv): FS_IOC_RESVSP and the other ways to fallocate.
	reservingIoctls = 0x40305800
)

var filters sync.Map

// seccompFilter returns a program as the kernel takes it.
func seccompFilter(p policy) (string, error) {
	if known, ok := filters.Load(p); ok {
		return known.(string), nil
	}
	target, err := arch.GetInfo("")
	if err != nil || runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		return "", fmt.Errorf("there is no seccomp filter for %s", runtime.GOARCH)
	}
	const archField, callField, secondArgument = 4, 0, 24
	unsupported := bpf.RetConstant{Val: uint32(seccomp.ActionErrno) | uint32(unix.EOPNOTSUPP)}
	absent := bpf.RetConstant{Val: uint32(seccomp.ActionErrno) | uint32(unix.ENOSYS)}
	program := []bpf.Instruction{
		// The library would let the calls of another architecture through.
		bpf.LoadAbsolute{Off: archField, Size: 4}, bpf.JumpIf{Cond: bpf.JumpEqual, Val: uint32(target.ID), SkipTrue: 1}, absent,
		bpf.LoadAbsolute{Off: callField, Size: 4}, bpf.JumpIf{Cond: bpf.JumpLessThan, Val: firstUnknownCall, SkipTrue: 1}, absent,
		// Their arguments are out of a filter's sight. C libraries fall back to clone and openat.
		bpf.JumpIf{Cond: bpf.JumpNotEqual, Val: unix.SYS_CLONE3, SkipTrue: 1}, absent,
		bpf.JumpIf{Cond: bpf.JumpNotEqual, Val: unix.SYS_OPENAT2, SkipTrue: 1}, absent,
		// Reserving space could fill the disk between two counts, or go beyond a file's size unseen. glibc falls back to writing.
		bpf.JumpIf{Cond: bpf.JumpNotEqual, Val: unix.SYS_FALLOCATE, SkipTrue: 1}, unsupported,
		bpf.JumpIf{Cond: bpf.JumpNotEqual, Val: unix.SYS_IOCTL, SkipTrue: 4},
		bpf.LoadAbsolute{Off: secondArgument, Size: 4}, bpf.ALUOpConstant{Op: bpf.ALUOpShiftRight, Val: 8},
		bpf.JumpIf{Cond: bpf.JumpNotEqual, Val: reservingIoctls >> 8, SkipTrue: 1}, unsupported,
	}
	missing := func(name string) bool { _, known := target.SyscallNames[name]; return !known }
	groups := []seccomp.SyscallGroup{{Names: slices.DeleteFunc(p.denied(), missing)}}
	for _, rule := range p.deniedWhen() {
		if !missing(rule.Name) {
			groups = append(groups, seccomp.SyscallGroup{NamesWithCondtions: []seccomp.NameWithConditions{rule}})
		}
	}
	// Each is assembled alone and falls through to the next: after testing an argument, the library does not reload the call's number.
	for _, group := range groups {
		group.Action = seccomp.ActionErrno
		part, err := (&seccomp.Policy{DefaultAction: seccomp.ActionAllow, Syscalls: []seccomp.SyscallGroup{group}}).Assemble()
		if err != nil {
			return "", err
		}
		number := slices.Index(part, bpf.Instruction(bpf.LoadAbsolute{Off: callField, Size: 4}))
		program = append(program, part[number:len(part)-1]...)
	}
	raw, err := bpf.Assemble(append(program, bpf.RetConstant{Val: uint32(seccomp.ActionAllow)}))
	if err != nil {
		return "", err
	}
	encoded, err := binary.Append(nil, binary.NativeEndian, raw)
	if err == nil {
		filters.Store(p, string(encoded))
	}
	return string(encoded), err
}

func (p policy) denied() []string {
	names := neverAllowed
	if p.shared {
		names += " " + hostWide
	}
	if p.shared && !p.network {
		names += " socket"
	}
	if p.noSignals {
		names += " " + signalling
	}
	return slices.DeleteFunc(strings.Fields(names), func(name string) bool {
		return p.worker && (name == "fchmod" || name == "tgkill")
	})
}

// deniedWhen lists the calls that are denied when all of some conditions hold.
func (p policy) deniedWhen() (rules []seccomp.NameWithConditions) {
	deny := func(name string, conditions ...seccomp.Condition) {
		rules = append(rules, seccomp.NameWithConditions{Name: name, Conditions: conditions})
	}
	test := func(argument uint32, operation seccomp.Operation, value uint64) seccomp.Condition {
		return seccomp.Condition{Argument: argument, Operation: operation, Value: value}
	}
	// is ignores the high half, as the kernel does with an int.
	is := func(argument, value uint32) []seccomp.Condition {
		conditions := []seccomp.Condition{test(argument, seccomp.BitsNotSet, uint64(^value))}
		for rest := value; rest != 0; rest &= rest - 1 {
			conditions = append(conditions, test(argument, seccomp.BitsSet, uint64(rest&-rest)))
		}
		return conditions
	}
	deny("clone", test(0, seccomp.BitsSet, unix.CLONE_NEWUSER))
	// A setuid file left in the workspace would give the host's user away.
	const setID, creates = unix.S_ISUID | unix.S_ISGID, unix.O_CREAT | unix.O_TMPFILE&^unix.O_DIRECTORY
	for _, name := range []string{"chmod", "fchmod", "creat", "mknod"} {
		deny(name, test(1, seccomp.BitsSet, setID))
	}
	deny("fchmodat", test(2, seccomp.BitsSet, setID))
	deny("mknodat", test(2, seccomp.BitsSet, setID))
	deny("open", test(1, seccomp.BitsSet, creates), test(2, seccomp.BitsSet, setID))
	deny("openat", test(2, seccomp.BitsSet, creates), test(3, seccomp.BitsSet, setID))
	// Deleted files are found through one thread of each process, so no other may have descriptors of its own.
	deny("clone", test(0, seccomp.BitsSet, unix.CLONE_THREAD), test(0, seccomp.BitsNotSet, unix.CLONE_FILES))
	deny("close_range", test(2, seccomp.BitsSet, unix.CLOSE_RANGE_UNSHARE))

	other := func(family uint64) seccomp.Condition { return test(0, seccomp.NotEqual, family) }
	if !p.shared {
		deny("socket", other(unix.AF_INET), other(unix.AF_INET6), other(unix.AF_UNIX), other(unix.AF_NETLINK))
		return rules
	}
	deny("socket", other(unix.AF_INET), other(unix.AF_INET6))
	// One end of a pair of datagram sockets can send to any address.
	deny("socketpair", test(1, seccomp.BitsSet, unix.SOCK_DGRAM))
	if !p.worker {
		deny("utimensat", test(1, seccomp.NotEqual, 0))
	}
	deny("ioctl", is(1, unix.FS_IOC_SETFLAGS)...)
	for _, name := range []string{"prlimit64", "sched_setaffinity", "sched_setscheduler", "sched_setparam", "sched_setattr"} {
		deny(name, test(0, seccomp.NotEqual, 0))
	}
	if p.noSignals {
		const fioSetOwn = 0x8901
		deny("fcntl", is(1, unix.F_SETOWN)...)
		deny("fcntl", is(1, unix.F_SETOWN_EX)...)
		deny("ioctl", is(1, fioSetOwn)...)
		deny("ioctl", is(1, unix.SIOCSPGRP)...)
	}
	return rules
}
