package jail

import (
	"syscall"
	"unsafe"
)

const (
	sysLandlockAddRule      = 445
	sysLandlockRestrictSelf = 446
	prSetNoNewPrivs         = 38
	oPath                   = 0x200000
)

// confine binds this thread and all that it starts. With no program to start, it exits.
func (p *Plan) confine() {
	check("entering "+p.Dir, syscall.Chdir(p.Dir))
	for i := range p.Cgroups {
		_, err := syscall.Write(cgroupFD+i, []byte("0"))
		check("joining a cgroup", err)
	}
	if p.Filter != "" {
		check("refusing new privileges", prctl(prSetNoNewPrivs, 1))
		p.restrictFiles()
		dropCapabilities()
		program := syscall.SockFprog{Len: uint16(len(p.Filter) / 8), Filter: (*syscall.SockFilter)(unsafe.Pointer(unsafe.StringData(p.Filter)))}
		const modeFilter = 2
		_, _, errno := syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_SET_SECCOMP, modeFilter, uintptr(unsafe.Pointer(&program)))
		check("loading the seccomp filter", asError(errno))
	}
	for _, limit := range p.Rlimits {
		var now syscall.Rlimit
		check("reading a limit", syscall.Getrlimit(limit.Resource, &now))
		check("setting a limit", syscall.Setrlimit(limit.Resource, &syscall.Rlimit{Cur: min(limit.Soft, now.Max), Max: min(limit.Hard, now.Max)}))
	}
	if len(p.Args) == 0 {
		syscall.Exit(0)
	}
}

func (p *Plan) restrictFiles() {
	if len(p.Grants) == 0 {
		return
	}
	for _, grant := range p.Grants {
		fd, err := syscall.Open(grant.Path, oPath|syscall.O_CLOEXEC, 0)
		if err != nil {
			continue
		}
		const pathBeneath = 1
		rule := struct {
			access uint64
			fd     int32
		}{grant.Access, int32(fd)}
		_, _, errno := syscall.RawSyscall6(sysLandlockAddRule, rulesetFD, pathBeneath, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
		check("allowing "+grant.Path, asError(errno))
		_ = syscall.Close(fd)
	}
	_, _, errno := syscall.RawSyscall(sysLandlockRestrictSelf, rulesetFD, 0, 0)
	check("applying Landlock", asError(errno))
}

// dropCapabilities is final even where the bounding set cannot be emptied, since new privileges are refused.
func dropCapabilities() {
	for capability := uintptr(0); prctl(syscall.PR_CAPBSET_DROP, capability) == nil; {
		capability++
	}
	const version3 = 0x20080522
	header, none := [2]uint32{version3}, [6]uint32{}
	_, _, errno := syscall.RawSyscall(syscall.SYS_CAPSET, uintptr(unsafe.Pointer(&header)), uintptr(unsafe.Pointer(&none)), 0)
	check("dropping capabilities", asError(errno))
}
