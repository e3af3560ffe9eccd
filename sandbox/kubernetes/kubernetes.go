// Package kubernetes registers the sandbox "kubernetes": one pod of Config.Image,
// under the restricted Pod Security profile. Import it for that effect:
//
//	import _ "github.com/sandboa/sandboa/sandbox/kubernetes"
//
// It finds the cluster as kubectl does, or from inside a pod. A pod cannot turn its
// own network off: that takes the NetworkPolicy in deploy/, and a cluster that enforces it.
// Elsewhere a sandbox opens only with Config.Network. docs/kubernetes.md lists its settings.
package kubernetes

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/sandboa/sandboa/internal/machine/remote"
	"github.com/sandboa/sandboa/internal/settingkeys"
	"github.com/sandboa/sandboa/internal/units"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/sandbox/machine"
)

func init() {
	machine.Register("kubernetes", open)
	settingkeys.Declare("kubernetes", new(settings).keys())
}

type settings struct {
	kubeconfig, context, namespace, runtimeClass string
	user                                         int64
	cpus                                         float64
	requests                                     corev1.ResourceList
	labels, nodeSelector                         map[string]string
	tolerations                                  []corev1.Toleration
	pullSecrets                                  []string
	deadline, startTimeout, scheduleTimeout      seconds
}

type seconds struct{ time.Duration }

func (s *seconds) UnmarshalJSON(text []byte) (err error) {
	if s.Duration, err = units.Seconds(strings.Trim(string(text), `"`)); err == nil && s.Duration < time.Second {
		return errors.New("give at least 1 second")
	}
	return err
}

func (s *settings) keys() map[string]any {
	return map[string]any{
		"kubeconfig": &s.kubeconfig, "context": &s.context, "namespace": &s.namespace, "runtimeClassName": &s.runtimeClass,
		"user": &s.user, "cpus": &s.cpus, "requests": &s.requests, "labels": &s.labels, "nodeSelector": &s.nodeSelector,
		"tolerations": &s.tolerations, "imagePullSecrets": &s.pullSecrets,
		"deadline": &s.deadline, "startTimeout": &s.startTimeout, "scheduleTimeout": &s.scheduleTimeout,
	}
}

func readSettings(config sandbox.Config) (settings, error) {
	s := settings{cpus: 1, deadline: seconds{4 * time.Hour}, startTimeout: seconds{5 * time.Minute}, scheduleTimeout: seconds{10 * time.Second}}
	err := config.DecodeSettings(s.keys())
	switch {
	case err != nil:
	case s.cpus < 0.01 || s.cpus > 4096:
		err = fmt.Errorf("cpus is %g; give a number of cores, such as 0.5 or 2", s.cpus)
	case s.user < 0:
		err = fmt.Errorf("user is %d; give a positive id, or leave it out", s.user)
	}
	return s, err
}

func open(ctx context.Context, config sandbox.Config) (sandbox.Machine, error) {
	s, err := readSettings(config)
	if err != nil {
		return nil, err
	}
	mountPoints, err := remote.MountPoints(config)
	if err != nil {
		return nil, err
	}
	c, err := connect(s)
	if err != nil {
		return nil, err
	}
	var lag time.Duration
	if !config.Network {
		if lag, err = c.confirmOffline(ctx, config, s); err != nil {
			return nil, err
		}
	}
	b, err := start(ctx, c, specify(config, s, mountPoints), config, s)
	if err != nil {
		return nil, err
	}
	if err := pause(ctx, lag); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	options := remote.Options{Name: fmt.Sprintf("the image %q", config.Image), Info: describe(config, s), OwnUser: s.user == 0, Staging: staging}
	if config.Keep {
		options.Info.Metadata["pod"], options.Info.Metadata["namespace"] = b.name, c.namespace
	}
	m, err := remote.Open(ctx, b, config, options)
	b.keep = config.Keep
	return m, err
}

func describe(config sandbox.Config, s settings) sandbox.MachineInfo {
	info := sandbox.MachineInfo{WorkingDir: config.WorkingDir, TempDir: remote.TempDir, Network: config.Network}
	protections := []string{"no capabilities", "no new privileges", "read-only root", "not root", "seccomp", "no service-account token", "cgroups"}
	if !config.Network {
		protections = append(protections, "no network")
	}
	info.Metadata = map[string]any{"isolation": "pod", "image": config.Image, "protections": protections}
	if s.runtimeClass == "" {
		info.Advice = append(info.Advice, `the guest shares its node's kernel; "runtime_class_name" can select gVisor or Kata, where the cluster has them`)
	}
	return info
}
