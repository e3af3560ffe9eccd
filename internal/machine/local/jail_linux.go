package local

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sandboa/sandboa/internal/machine/jail"
	"github.com/sandboa/sandboa/internal/scratch"
	"github.com/sandboa/sandboa/sandbox"
)

// guestID is the guest's user and group in its namespace. On the host it is the user that runs sandboa.
const guestID = 1000

// helperThreads is the room that the helper's own runtime needs under a limit on processes.
const helperThreads = 8

type confinement struct {
	plan   jail.Plan // all but the command
	cgroup *cgroup   // nil where there is none to be had
	disk   *diskMeter
}

// namespacesWork tries them once. Ubuntu lets them be made, and refuses what follows.
var namespacesWork = sync.OnceValue(func() error {
	dir, err := scratch.Temp(false)
	if err != nil {
		return err
	}
	defer func() { _ = dir.Remove() }()
	plan := jail.Plan{Root: dir.Path, Dir: "/", Loopback: true, Entries: []jail.Entry{{Kind: jail.Device, Path: "/null", Source: os.DevNull}}}
	if plan.Filter, err = seccompFilter(policy{}); err == nil {
		_, err = launch(context.Background(), &plan, nil, sandbox.Command{}, nil)
	}
	return err
})

func (m *local) chooseIsolation() error {
	if m.isolation == unconfined {
		return nil
	}
	var reasons string
	if m.isolation != landlocked {
		err := namespacesWork()
		if err == nil {
			m.isolation = namespaces
			return nil
		}
		reasons = fmt.Sprintf("user namespaces cannot be used (%v)", err)
	}
	if m.isolation != namespaces {
		if landlockVersion() >= landlockTruncates {
			m.isolation = landlocked
			return nil
		}
		if reasons != "" {
			reasons += ", and "
		}
		reasons += "Landlock is missing or older than that of Linux 6.2"
	}
	return fmt.Errorf("a process cannot be isolated here: %s. You can: %s; %s", reasons, allowNamespaces, choices)
}

const allowNamespaces = "allow user namespaces (on Ubuntu, with an AppArmor profile that grants this program `userns`; " +
	"in a container, with a seccomp profile that permits them)"

// prepare works out what is the same for every process.
func (m *local) prepare() (err error) {
	var protections []string
	advise := func(text string) { m.info.Advice = append(m.info.Advice, text) }
	m.plan = jail.Plan{Dir: m.info.WorkingDir}
	switch m.isolation {
	case namespaces:
		m.plan.Root, m.plan.Entries, m.plan.Loopback = filepath.Join(m.state.Path, "root"), m.entries(), !m.config.Network
		if err := os.Mkdir(m.plan.Root, 0o700); err != nil {
			return err
		}
		protections = append(protections, "namespaces", "read-only root")
	case landlocked:
		advise("without namespaces the code sees host paths, can learn that a file exists, and cannot change modes; " + allowNamespaces)
	}
	if m.isolation != unconfined {
		version := landlockVersion()
		rules := policy{shared: m.isolation == landlocked, network: m.config.Network, worker: m.isWorker}
		rules.noSignals = rules.shared && version < landlockScopes
		if m.plan.Filter, err = seccompFilter(rules); err != nil {
			return err
		}
		if protections = append(protections, "no capabilities", "seccomp"); version >= landlockRefers {
			m.plan.Grants, protections = m.grants(), append(protections, "landlock")
		} else {
			advise("Landlock is missing: use Linux 5.19 or newer, with landlock in the boot option lsm=")
		}
		if !m.config.Network {
			protections = append(protections, "no network")
		}
	}
	if m.cgroup = newCgroup(m.config); m.cgroup != nil {
		m.plan.Cgroups, protections = len(m.cgroup.doors), append(protections, "cgroups")
	} else {
		advise("no cgroup can be made, so memory and processes are held by rlimits and by polling, and can overshoot briefly; " +
			"run under `systemd-run --user --scope -p Delegate=yes`, or in a service with Delegate=yes")
	}
	m.plan.Rlimits = m.rlimits()
	m.info.Metadata["protections"] = append(protections, "rlimits")
	if !m.isWorker {
		m.disk = newDiskMeter(m.places[0], m.places[1], m.config)
	}
	return nil
}

func (m *local) rlimits() []jail.Rlimit {
	rlimits := []jail.Rlimit{{Resource: unix.RLIMIT_CORE}}
	add := func(resource int, value, slack int64) {
		if value > 0 {
			rlimits = append(rlimits, jail.Rlimit{Resource: resource, Soft: uint64(value), Hard: uint64(value + slack)})
		}
	}
	limits := m.config.Limits
	add(unix.RLIMIT_FSIZE, limits.MaxDisk, 0)
	add(unix.RLIMIT_NOFILE, int64(limits.MaxOpenFiles), 0)
	add(unix.RLIMIT_CPU, int64(math.Ceil(limits.MaxDuration.Seconds())), 1)
	if m.cgroup != nil {
		return rlimits
	}
	if count := m.config.MaxProcesses; count > 0 && m.isolation == namespaces {
		add(unix.RLIMIT_NPROC, int64(count+helperThreads), 0)
	} else if count > 0 && os.Getuid() != 0 {
		// This counts all of the user's processes, which come and go. It only bounds what happens between two polls.
		add(unix.RLIMIT_NPROC, int64(2*(count+jail.Tasks(os.Getuid()))), 0)
	}
	if limits.MaxMemory > 0 {
		// This counts what is reserved and never used, such as threads' stacks. It too is a backstop.
		add(unix.RLIMIT_DATA, 2*limits.MaxMemory+1<<30, 0)
	}
	return rlimits
}

func (m *local) release() error { return m.cgroup.remove() }

func (m *local) run(ctx context.Context, args, env []string, streams sandbox.Command) (exit sandbox.Exit, err error) {
	plan := m.plan
	plan.Args, plan.Env = args, env
	memoryKills, refusedForks := m.cgroup.events()
	diskGrewPastLimit := m.disk.check()
	exit, err = launch(ctx, &plan, m.cgroup, streams, func(ctx context.Context, helper int) sandbox.Limit {
		return m.watch(ctx, helper, diskGrewPastLimit)
	})
	if err != nil || exit.Limit != "" {
		return exit, err
	}
	if diskGrewPastLimit() {
		return sandbox.Exit{Code: max(exit.Code, 1), Limit: sandbox.DiskLimit}, nil
	}
	if exit.Code == 0 {
		return exit, nil
	}
	switch kills, refused := m.cgroup.events(); {
	case kills > memoryKills:
		exit.Limit = sandbox.MemoryLimit
	case refused > refusedForks:
		exit.Limit = sandbox.ProcessLimit
	case exit.Code == 128+int(unix.SIGXCPU):
		exit.Limit = sandbox.CPULimit
	case exit.Code == 128+int(unix.SIGXFSZ):
		exit.Limit = sandbox.DiskLimit
	}
	return exit, nil
}

// launch runs the helper on a plan, until it ends, ctx does, or watch names a limit.
func launch(ctx context.Context, plan *jail.Plan, group *cgroup, streams sandbox.Command, watch func(context.Context, int) sandbox.Limit) (exit sandbox.Exit, err error) {
	inherited, lifeline, report, err := descriptors(plan)
	defer closeAll(lifeline, report)
	helper := &exec.Cmd{Path: "/proc/self/exe", Args: []string{jail.Name}, Env: []string{}, ExtraFiles: inherited, SysProcAttr: attributes(plan)}
	helper.WaitDelay = 5 * time.Second // an unconfined guest can hand its streams to a stranger
	if group != nil {
		helper.ExtraFiles = append(inherited[:len(inherited):len(inherited)], group.doors...)
	}
	if err == nil {
		err = start(helper, streams)
	}
	if closeAll(inherited...); err != nil {
		return exit, err
	}

	ctx, ended := context.WithCancel(ctx)
	passed := make(chan sandbox.Limit, 1)
	go func() {
		var limit sandbox.Limit
		if watch != nil {
			limit = watch(ctx, helper.Process.Pid)
		} else {
			<-ctx.Done()
		}
		if _ = lifeline.Close(); plan.Root != "" {
			_ = helper.Process.Kill()
		}
		passed <- limit
	}()
	err = helper.Wait()
	ended()
	if exit.Limit = <-passed; helper.ProcessState == nil {
		return exit, err
	}
	if exit.Code = helper.ProcessState.ExitCode(); exit.Code < 0 {
		exit.Code = 128 + int(helper.ProcessState.Sys().(syscall.WaitStatus).Signal())
	}
	if exit.Code == jail.Failed {
		if reason, _ := io.ReadAll(report); len(reason) > 0 {
			return exit, errors.New(string(bytes.TrimSpace(reason)))
		}
	}
	return exit, nil
}

func attributes(plan *jail.Plan) *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{Setsid: true} // so that the guest has no terminal to type into
	if plan.Root == "" {
		return attributes
	}
	attributes.Cloneflags = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWIPC | unix.CLONE_NEWUTS
	if plan.Loopback {
		attributes.Cloneflags |= unix.CLONE_NEWNET
	}
	attributes.UidMappings = []syscall.SysProcIDMap{{ContainerID: guestID, HostID: os.Geteuid(), Size: 1}}
	attributes.GidMappings = []syscall.SysProcIDMap{{ContainerID: guestID, HostID: os.Getegid(), Size: 1}}
	attributes.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_SETPCAP}
	return attributes
}

// descriptors returns what the helper inherits, in its order, and the host's ends of the two pipes.
func descriptors(plan *jail.Plan) (inherited []*os.File, lifeline, report *os.File, err error) {
	inherited = make([]*os.File, 4)
	fd, err := unix.MemfdCreate("plan", unix.MFD_CLOEXEC)
	if err == nil {
		inherited[0] = os.NewFile(uintptr(fd), "plan")
		_, err = inherited[0].Write(plan.Encode())
	}
	if err == nil {
		inherited[1], lifeline, err = os.Pipe()
	}
	if err == nil {
		report, inherited[2], err = os.Pipe()
	}
	if err == nil && len(plan.Grants) > 0 {
		inherited[3], err = newRuleset()
	} else if err == nil {
		inherited[3], err = os.Open(os.DevNull)
	}
	return inherited, lifeline, report, err
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
