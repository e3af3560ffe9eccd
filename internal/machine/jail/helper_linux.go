package jail

import (
	"syscall"
	"unsafe"
)

const (
	// guestName is argv[0] of the helper's second stage, which becomes the guest.
	guestName = Name + "-guest"
	// Failed is the helper's status when the guest did not start.
	Failed = 125
	killed = 128 + int(syscall.SIGKILL)

	prSetChildSubreaper = 36
)

// An init function runs on the main thread, to which all that confines a thread is applied.
func init() {
	if len(syscall.Environ()) > 0 {
		return
	}
	name := string(readFile("/proc/self/cmdline"))
	if name != Name+"\x00" && name != guestName+"\x00" {
		return
	}
	if gainedPrivileges() {
		fail("a program that is setuid or has file capabilities cannot be the jail's helper")
	}
	var plan Plan
	plan.transcribe(&codec{data: readPlan(), reading: true})
	last := cgroupFD + plan.Cgroups
	for fd := planFD; fd < last; fd++ {
		syscall.CloseOnExec(fd)
	}
	closeInherited(last)
	switch {
	case name != Name+"\x00":
		plan.confine()
		check("starting "+plan.Args[0], syscall.Exec(plan.Args[0], plan.Args, plan.Env))
	case plan.Root != "":
		plan.superviseNamespace()
	default:
		plan.superviseTree(last)
	}
}

// superviseNamespace is process 1, whose exit makes the kernel end all the others.
func (p *Plan) superviseNamespace() {
	if syscall.Getpid() != 1 {
		fail("the helper is not in namespaces of its own")
	}
	go func() {
		awaitHost()
		syscall.Exit(killed)
	}()
	p.buildRoot()
	// The guest runs as the same user, and must not reach this process's memory or descriptors.
	check("protecting the helper", prctl(syscall.PR_SET_DUMPABLE, 0))
	p.confine()
	pid, err := syscall.ForkExec(p.Args[0], p.Args, &syscall.ProcAttr{Env: p.Env, Files: []uintptr{0, 1, 2}, Sys: &syscall.SysProcAttr{Setpgid: true}})
	check("starting "+p.Args[0], err)
	syscall.Exit(await(pid))
}

// superviseTree stays outside the confinement, where the guest cannot signal it, and adopts its orphans.
func (p *Plan) superviseTree(descriptors int) {
	check("adopting orphans", prctl(prSetChildSubreaper, 1))
	files := make([]uintptr, descriptors)
	for fd := range files {
		files[fd] = uintptr(fd)
	}
	pid, err := syscall.ForkExec("/proc/self/exe", []string{guestName}, &syscall.ProcAttr{Files: files, Sys: &syscall.SysProcAttr{Setsid: true}})
	check("starting the helper", err)
	status := make(chan int, 2)
	go func() {
		awaitHost()
		status <- killed
	}()
	go func() { status <- await(pid) }()
	code := <-status
	endDescendants()
	syscall.Exit(code)
}

func awaitHost() {
	for {
		if _, err := syscall.Read(lifelineFD, make([]byte, 1)); err != syscall.EINTR {
			return
		}
	}
}

// await reaps children until the guest is among them, and returns its status.
func await(guest int) int {
	for {
		var status syscall.WaitStatus
		switch pid, err := syscall.Wait4(-1, &status, syscall.WALL, nil); {
		case err != nil && err != syscall.EINTR:
			return killed
		case pid != guest:
		case status.Signaled():
			return 128 + int(status.Signal())
		default:
			return status.ExitStatus()
		}
	}
}

func endDescendants() {
	for {
		pid, err := syscall.Wait4(-1, nil, syscall.WNOHANG|syscall.WALL, nil)
		if err == syscall.ECHILD {
			return
		}
		if pid > 0 {
			continue
		}
		for _, process := range Descendants(syscall.Getpid()) {
			// A group dies at once, however fast it forks. The guest has its own session, so no stranger is in one.
			if process.group > 1 && process.group != syscall.Getpgrp() {
				_ = syscall.Kill(-process.group, syscall.SIGKILL)
			}
			_ = syscall.Kill(process.ID, syscall.SIGKILL)
		}
		_ = syscall.Nanosleep(&syscall.Timespec{Nsec: 1e6}, nil)
	}
}

// closeInherited keeps from the guest what the host left open across exec.
func closeInherited(first int) {
	for _, fd := range numberedEntries("/proc/self/fd") {
		if fd >= first {
			syscall.CloseOnExec(fd)
		}
	}
}

func gainedPrivileges() bool {
	const atSecure, word = 23, int(unsafe.Sizeof(uintptr(0)))
	vector := readFile("/proc/self/auxv")
	for at := 0; at+2*word <= len(vector); at += 2 * word {
		if pair := (*[2]uintptr)(unsafe.Pointer(&vector[at])); pair[0] == atSecure {
			return pair[1] != 0
		}
	}
	return true
}

func readPlan() []byte {
	var stat syscall.Stat_t
	check("reading the plan", syscall.Fstat(planFD, &stat))
	data := make([]byte, stat.Size)
	_, err := syscall.Pread(planFD, data, 0)
	check("reading the plan", err)
	return data
}

func check(doing string, err error) {
	if err != nil {
		fail(doing + ": " + err.Error())
	}
}

func fail(reason string) {
	_, _ = syscall.Write(reportFD, []byte(reason))
	syscall.Exit(Failed)
}

func asError(errno syscall.Errno) error {
	if errno == 0 {
		return nil
	}
	return errno
}

func prctl(option, value uintptr) error {
	_, _, errno := syscall.RawSyscall6(syscall.SYS_PRCTL, option, value, 0, 0, 0, 0)
	return asError(errno)
}
