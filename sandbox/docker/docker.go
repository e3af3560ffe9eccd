// Package docker registers the sandbox "docker": a container of Config.Image on a
// Docker or Podman engine, local or remote. Import it for that effect:
//
//	import _ "github.com/sandboa/sandboa/sandbox/docker"
//
// The container has no network, capabilities or new privileges, a user that is not
// root, a read-only root, and limits on memory, CPU and processes. It ends by
// itself when its host does. Its own settings are:
//
//	"host":    the engine; the default is DOCKER_HOST, the current context, or a usual socket
//	"runtime": such as "runsc", for gVisor
//	"user":    the guest's, as UID:GID; the default is 65534:65534
//	"cpus":    how many cores it may use; the default is 1
package docker

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/moby/moby/api/types/container"
	"github.com/moby/moby/api/types/mount"
	"github.com/moby/moby/client"

	"github.com/sandboa/sandboa/internal/machine/remote"
	"github.com/sandboa/sandboa/internal/settingkeys"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/sandbox/machine"
)

func init() {
	machine.Register("docker", open)
	settingkeys.Declare("docker", new(settings).keys())
}

type settings struct {
	host, runtime, user string
	cpus                float64
}

func (s *settings) keys() map[string]any {
	return map[string]any{"host": &s.host, "runtime": &s.runtime, "user": &s.user, "cpus": &s.cpus}
}

func (s *settings) usesGVisor() bool {
	return strings.Contains(s.runtime, "runsc") || strings.Contains(s.runtime, "gvisor")
}

func open(ctx context.Context, config sandbox.Config) (sandbox.Machine, error) {
	s := settings{user: "65534:65534", cpus: 1}
	if err := config.DecodeSettings(s.keys()); err != nil {
		return nil, err
	}
	if s.cpus < 0.01 || s.cpus > 4096 {
		return nil, fmt.Errorf("cpus is %g; give a number of cores, such as 0.5 or 2", s.cpus)
	}
	mountPoints, err := remote.MountPoints(config)
	if err != nil {
		return nil, err
	}
	engine, err := connect(ctx, s.host)
	if err != nil {
		return nil, err
	}
	b := &box{engine: engine, name: "sandboa-" + strings.ToLower(rand.Text()[:16]), image: config.Image, user: s.user, gVisor: s.usesGVisor()}
	warnings, err := b.start(ctx, specify(config, s, mountPoints), config.Progress)
	if err != nil {
		return nil, errors.Join(err, b.Close())
	}
	options := remote.Options{Name: fmt.Sprintf("the image %q", config.Image), Info: describe(config, s, warnings), OwnUser: s.usesGVisor()}
	options.Grant = func(ctx context.Context, dirs []string) error { return b.chmod(ctx, "777", dirs) }
	if config.Keep {
		options.Info.Metadata["container"] = b.name
	}
	m, err := remote.Open(ctx, b, config, options)
	if err == nil && len(mountPoints) > 0 {
		if err = b.chmod(ctx, "555", mountPoints); err != nil {
			return nil, errors.Join(err, m.Close())
		}
	}
	b.keep = config.Keep
	return m, err
}

const (
	// label marks our containers. Its value tells whether one is to be kept.
	label, temporary, kept = "sandboa.sandbox", "temporary", "kept"
	// The container's one process waits for the end of its input, which the engine gives
	// it when the host's connection closes. It is another user's, so the guest cannot stop it.
	keeperScript, keeperUser = "while read -r line; do :; done", "65533:65533"
	// spareProcesses are for init, the keeper, the agents and the runtime's own way in.
	spareProcesses = 24
	// gVisorMemory is for its kernel, and lets the agent end a hog before the host's kernel ends the container.
	gVisorMemory = 128 << 20
	// cpuPeriod is the kernel's default, in microseconds.
	cpuPeriod = 100_000
)

func specify(config sandbox.Config, s settings, mountPoints []string) client.ContainerCreateOptions {
	guest := &container.Config{
		Image: config.Image, User: keeperUser, WorkingDir: "/", Entrypoint: []string{"sh", "-c"}, Cmd: []string{keeperScript},
		OpenStdin: true, StdinOnce: true, AttachStdin: true, AttachStdout: true, AttachStderr: true,
		Labels: map[string]string{label: temporary}, Healthcheck: &container.HealthConfig{Test: []string{"NONE"}},
	}
	host := &container.HostConfig{
		AutoRemove: !config.Keep, Init: new(true), ReadonlyRootfs: true, Runtime: s.runtime, LogConfig: container.LogConfig{Type: "none"},
		CapDrop: []string{"ALL"}, SecurityOpt: []string{"no-new-privileges"}, Tmpfs: map[string]string{},
	}
	if !config.Network {
		host.NetworkMode = "none"
	}
	// An engine without the cpu controller, as a rootless one often is, refuses NanoCPUs. A quota it drops with a warning.
	host.CPUPeriod, host.CPUQuota = cpuPeriod, int64(s.cpus*cpuPeriod)
	if memory := config.Limits.MaxMemory; memory > 0 {
		if s.usesGVisor() {
			memory += gVisorMemory
		}
		host.Memory, host.MemorySwap = memory, memory
	}
	if count := int64(config.MaxProcesses); count > 0 && s.usesGVisor() {
		host.PidsLimit = new(4*count + 512) // the limit counts gVisor's own threads, and reaching it ends the container
	} else if count > 0 {
		host.PidsLimit = new(count + spareProcesses)
	}
	flags := "rw,exec,nosuid,nodev,mode=777"
	if disk := config.Limits.MaxDisk; disk > 0 {
		flags += ",size=" + strconv.FormatInt(disk, 10)
	}
	for _, dir := range append(mountPoints, config.WorkingDir, remote.TempDir) {
		host.Tmpfs[dir] = flags
	}
	if config.Keep { // a tmpfs is gone once the container has stopped
		guest.Labels[label] = kept
		delete(host.Tmpfs, config.WorkingDir)
		host.Mounts = []mount.Mount{{Type: mount.TypeVolume, Target: config.WorkingDir, VolumeOptions: &mount.VolumeOptions{NoCopy: true}}}
	}
	return client.ContainerCreateOptions{Config: guest, HostConfig: host}
}

func describe(config sandbox.Config, s settings, warnings []string) sandbox.MachineInfo {
	info := sandbox.MachineInfo{WorkingDir: config.WorkingDir, TempDir: remote.TempDir, Network: config.Network}
	protections := []string{"no capabilities", "no new privileges", "read-only root"}
	if user, _, _ := strings.Cut(s.user, ":"); user == "0" || user == "root" {
		info.Advice = append(info.Advice, `"user" is root; leave it out for a user that is not`)
	} else {
		protections = append(protections, "not root")
	}
	if !config.Network {
		protections = append(protections, "no network")
	}
	if len(warnings) == 0 {
		protections = append(protections, "cgroups")
	}
	for _, warning := range warnings {
		info.Advice = append(info.Advice, "the engine says: "+warning)
	}
	if strings.Contains(strings.Join(warnings, " "), "discarded") {
		info.Advice = append(info.Advice, "a rootless engine holds only the limits that are delegated to it: set `Delegate=cpu memory pids` for user@.service")
	}
	isolation := "container"
	if s.usesGVisor() {
		isolation = "gvisor"
	} else if s.runtime == "" {
		info.Advice = append(info.Advice, `the guest shares the engine's kernel; with gVisor installed, "runtime": "runsc" gives it one of its own`)
	}
	info.Metadata = map[string]any{"isolation": isolation, "protections": protections, "image": config.Image}
	return info
}
