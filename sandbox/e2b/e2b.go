// Package e2b registers the sandbox "e2b": a virtual machine in E2B's cloud.
//
//	import _ "github.com/sandboa/sandboa/sandbox/e2b"
//
// It is tested against a stand-in that E2B's own SDKs accept, and has not been
// tried with the hosted service. Its own settings are:
//
//	"template":    what the sandbox is made from; the default is "base"
//	"lifetime":    the seconds that it outlives a host that has died (300)
//	"api_key":     the default is $E2B_API_KEY, at E2B or an address from the environment
//	"domain":      the default is $E2B_DOMAIN, or e2b.app
//	"api_url":     the default is $E2B_API_URL, or follows from the domain
//	"sandbox_url": the default is $E2B_SANDBOX_URL, or follows from the domain
package e2b

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/sandboa/sandboa/internal/machine/mirror"
	"github.com/sandboa/sandboa/internal/machine/remote"
	"github.com/sandboa/sandboa/internal/settingkeys"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/sandbox/machine"
)

func init() {
	machine.Register("e2b", open)
	settingkeys.Declare("e2b", new(settings).keys())
}

func open(ctx context.Context, config sandbox.Config) (sandbox.Machine, error) {
	if err := config.Refuse("name a template in its place", sandbox.SettingImage); err != nil {
		return nil, err
	}
	settings, err := readSettings(config)
	if err != nil {
		return nil, err
	}
	mountPoints, err := remote.MountPoints(config)
	if err != nil {
		return nil, err
	}
	b, err := create(ctx, settings, config)
	if err != nil {
		return nil, err
	}
	if err := b.makeDirs(ctx, append(mountPoints, config.WorkingDir)); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	m, err := remote.Open(ctx, b, config, remote.Options{Name: fmt.Sprintf("the template %q", settings.template), Info: b.info(config)})
	// Not before now, for nobody learns the id of a sandbox that fails to open.
	b.keep = config.Keep
	return m, err
}

// makeDirs gives directories to the template's default user, who need not be able to make them.
func (b *box) makeDirs(ctx context.Context, dirs []string) error {
	shell := func(user, script string, args ...string) (string, error) {
		var output, log mirror.Tail
		status, err := b.runAs(ctx, user, append([]string{"/bin/sh", "-c", script}, args...), nil, &output, &log)
		if err == nil && status != 0 {
			err = b.envd.redact(fmt.Errorf("the template %q cannot have the directories %q (status %d): %s", b.template, dirs, status, &log))
		}
		return strings.TrimSpace(output.String()), err
	}
	owner, err := shell("", `user=$(id -u) && group=$(id -g) && echo "$user:$group"`)
	if err == nil {
		_, err = shell("root", `mkdir -p -- "$@" && chown -- "$0" "$@"`, append([]string{owner}, dirs...)...)
	}
	return err
}

func (b *box) info(config sandbox.Config) sandbox.MachineInfo {
	protections := []string{"virtual machine"}
	if !config.Network {
		protections = append(protections, "no internet")
	}
	info := sandbox.MachineInfo{
		WorkingDir: config.WorkingDir, TempDir: remote.TempDir, Network: config.Network,
		Metadata: map[string]any{"isolation": "e2b", "protections": protections},
	}
	if config.Keep {
		info.Metadata["sandboxId"] = b.id
	}
	if b.memoryMiB > 0 && b.memoryMiB<<20 < config.Limits.MaxMemory {
		info.Advice = append(info.Advice, fmt.Sprintf("the template %q has %d MiB of memory, which runs out before max_memory_bytes is reached: "+
			"lower that, or use a larger template", b.template, b.memoryMiB))
	}
	return info
}
