package kubernetes

import (
	"cmp"
	cryptorand "crypto/rand"
	"maps"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/sandboa/sandboa/internal/machine/remote"
	"github.com/sandboa/sandboa/sandbox"
)

const (
	containerName = "sandbox"
	// label marks our pods. Its value tells a NetworkPolicy whether the network was asked for.
	label, offline, online = "sandboa.sandbox", "offline", "online"
	// listening is the label's value on the pod that an offline one must fail to reach.
	listening = "listener"
	// startBy is when a pod's host gives up waiting for it. One that is pending later has no host.
	startBy = "sandboa.start-by"
)

// staging is where a mount's volume is writable, to be filled.
func staging(mountPoint string) string { return "/.sandboa" + mountPoint }

func specify(config sandbox.Config, s settings, mountPoints []string) *corev1.Pod {
	// The kernel counts a user's processes across pods, so each has a user of its own.
	user := cmp.Or(s.user, 10_000+rand.Int64N(50_000))
	container := corev1.Container{
		Name: containerName, Image: config.Image, Command: []string{"sh", "-c", keeperScript}, WorkingDir: "/", Resources: resources(config, s),
		SecurityContext: &corev1.SecurityContext{
			AllowPrivilegeEscalation: new(false), ReadOnlyRootFilesystem: new(true), Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		},
	}
	if config.Keep {
		container.Command[2] = keptScript
	}
	spec := corev1.PodSpec{
		RestartPolicy: corev1.RestartPolicyNever, AutomountServiceAccountToken: new(false), EnableServiceLinks: new(false),
		ActiveDeadlineSeconds: new(int64(s.deadline.Seconds())), TerminationGracePeriodSeconds: new(int64(1)),
		NodeSelector: s.nodeSelector, Tolerations: s.tolerations,
		SecurityContext: &corev1.PodSecurityContext{
			RunAsNonRoot: new(true), RunAsUser: &user, RunAsGroup: &user, SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		},
	}
	if s.runtimeClass != "" {
		spec.RuntimeClassName = &s.runtimeClass
	}
	for _, name := range s.pullSecrets {
		spec.ImagePullSecrets = append(spec.ImagePullSecrets, corev1.LocalObjectReference{Name: name})
	}
	for i, dir := range append([]string{config.WorkingDir, remote.TempDir}, mountPoints...) {
		name, volume, isMount := "dir"+strconv.Itoa(i), &corev1.EmptyDirVolumeSource{}, i >= 2
		if disk := config.Limits.MaxDisk; disk > 0 { // passing this evicts the pod, so the agent's limit comes first
			const leastRoom = 1 << 20 // the kubelet counts whole blocks, and directories too
			volume.SizeLimit = resource.NewQuantity(max(2*disk, leastRoom), resource.DecimalSI)
		}
		spec.Volumes = append(spec.Volumes, corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{EmptyDir: volume}})
		container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: name, MountPath: dir, ReadOnly: isMount})
		if isMount {
			container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: name, MountPath: staging(dir)})
		}
	}
	labels := podLabels(s, online)
	if !config.Network {
		labels[label] = offline
		// A look-up then fails at once, where a policy would have it wait.
		spec.DNSPolicy, spec.DNSConfig = corev1.DNSNone, &corev1.PodDNSConfig{Nameservers: []string{"127.0.0.1"}}
	}
	spec.Containers = []corev1.Container{container}
	return &corev1.Pod{Spec: spec, ObjectMeta: metav1.ObjectMeta{
		Name: "sandboa-" + strings.ToLower(cryptorand.Text()[:16]), Labels: labels,
		Annotations: map[string]string{startBy: time.Now().Add(s.startTimeout.Duration).UTC().Format(time.RFC3339)},
	}}
}

func podLabels(s settings, role string) map[string]string {
	labels := map[string]string{"app.kubernetes.io/managed-by": "sandboa"}
	maps.Copy(labels, s.labels)
	labels[label] = role
	return labels
}

// resources asks for little, because a sandbox is idle for most of its life.
func resources(config sandbox.Config, s settings) corev1.ResourceRequirements {
	const cpuRequest, memoryRequest = 25, 128 << 20
	milliCPU := int64(s.cpus * 1000)
	limits := corev1.ResourceList{corev1.ResourceCPU: *resource.NewMilliQuantity(milliCPU, resource.DecimalSI)}
	requests := corev1.ResourceList{
		corev1.ResourceCPU:    *resource.NewMilliQuantity(min(cpuRequest, milliCPU), resource.DecimalSI),
		corev1.ResourceMemory: *resource.NewQuantity(memoryRequest, resource.BinarySI),
	}
	if memory := config.Limits.MaxMemory; memory > 0 {
		limits[corev1.ResourceMemory] = *resource.NewQuantity(memory, resource.DecimalSI)
		requests[corev1.ResourceMemory] = *resource.NewQuantity(min(memoryRequest, memory), resource.BinarySI)
	}
	maps.Copy(requests, s.requests)
	return corev1.ResourceRequirements{Limits: limits, Requests: requests}
}
