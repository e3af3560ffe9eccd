package kubernetes

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/sandboa/sandboa/internal/machine/remote"
)

func (s state) container() corev1.ContainerState {
	for _, status := range s.pod.Status.ContainerStatuses {
		if status.Name == containerName {
			return status.State
		}
	}
	return corev1.ContainerState{}
}

func (s state) condition(kind corev1.PodConditionType) corev1.PodCondition {
	if i := slices.IndexFunc(s.pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == kind }); i >= 0 {
		return s.pod.Status.Conditions[i]
	}
	return corev1.PodCondition{}
}

func (s state) isRunning() bool { return s.container().Running != nil }

// isSettled reports that no better account of a failure is to come.
func (s state) isSettled() bool {
	return s.deleted || s.pod.DeletionTimestamp != nil || s.pod.Status.Phase == corev1.PodFailed || s.pod.Status.Phase == corev1.PodSucceeded
}

func (s state) unschedulable() string {
	if c := s.condition(corev1.PodScheduled); c.Status == corev1.ConditionFalse {
		return cmp.Or(c.Message, c.Reason)
	}
	return ""
}

// delay says what a pod that has not started is waiting for.
func (s state) delay() string {
	if s.pod.Spec.NodeName == "" {
		return cmp.Or(s.unschedulable(), "it has no node yet")
	}
	return "its node is pulling the image or making the container"
}

// failure says why the pod will run nothing, if it will not.
func (s state) failure() error {
	status, container, image := s.pod.Status, s.container(), s.pod.Spec.Containers[0].Image
	disruption := s.condition(corev1.DisruptionTarget)
	switch ended := container.Terminated; {
	case s.blind != nil:
		return s.blind
	case status.Reason == "Evicted":
		return errors.New("the pod was evicted by its node: " + strings.TrimSpace(status.Message))
	case disruption.Status == corev1.ConditionTrue:
		return fmt.Errorf("the pod was evicted (%s): %s", disruption.Reason, disruption.Message)
	case status.Reason == "DeadlineExceeded":
		return fmt.Errorf(`the pod reached its "deadline" of %d s`, *cmp.Or(s.pod.Spec.ActiveDeadlineSeconds, new(int64)))
	case ended != nil && ended.Reason == "OOMKilled":
		return fmt.Errorf("the pod was killed: %w", remote.ErrOutOfMemory)
	case ended != nil && (ended.Reason == "StartError" || ended.Reason == "ContainerCannotRun"):
		return fmt.Errorf("the image %q cannot run sh, which every sandbox needs: %s", image, ended.Message)
	case s.deleted || s.pod.DeletionTimestamp != nil:
		return errors.New("the pod was deleted from outside")
	case ended != nil:
		return fmt.Errorf("the pod ended (%s, status %d)", ended.Reason, ended.ExitCode)
	case status.Phase == corev1.PodFailed:
		return fmt.Errorf("the pod failed (%s): %s", status.Reason, status.Message)
	case container.Waiting == nil:
	case strings.Contains(container.Waiting.Reason, "Image"):
		return fmt.Errorf(`the node could not pull the image %q; check its name and "image_pull_secrets" (%s): %s`, image, container.Waiting.Reason, container.Waiting.Message)
	case strings.HasSuffix(container.Waiting.Reason, "Error"):
		return fmt.Errorf("a container of the image %q could not be made (%s): %s", image, container.Waiting.Reason, container.Waiting.Message)
	}
	return nil
}
