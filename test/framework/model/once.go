package model

import (
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// RunsOnce is true of a pod whose containers are never restarted, as a Job's. They run one after another, each until Exit.
func RunsOnce(pod *corev1.Pod) bool {
	return pod.Spec.RestartPolicy == corev1.RestartPolicyNever
}

// AtWork is the status of the container that runs in such a pod, or nil.
func AtWork(pod *corev1.Pod) *corev1.ContainerStatus {
	for _, status := range statuses(pod) {
		if status.State.Running != nil {
			return status
		}
	}
	return nil
}

func statuses(pod *corev1.Pod) (all []*corev1.ContainerStatus) {
	for _, list := range [][]corev1.ContainerStatus{pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses} {
		for i := range list {
			all = append(all, &list[i])
		}
	}
	return all
}

// syncOnce binds the pod in one step, and starts a container in another. A deleted pod waits for the one that runs.
func (c *Cluster) syncOnce(live *corev1.Pod) {
	pod := live.DeepCopy()
	switch {
	case ended(live) && live.DeletionTimestamp != nil:
		c.delete(live)
	case ended(live) || AtWork(live) != nil:
	case live.DeletionTimestamp != nil:
		pod.Status.Phase = corev1.PodFailed
	case live.Spec.NodeName == "":
		pod.Spec.NodeName = c.place(live)
	default:
		c.startNext(pod)
	}
	if !reflect.DeepEqual(pod, live) {
		c.Put(pod)
	}
}

func (c *Cluster) startNext(pod *corev1.Pod) {
	if c.volumes[pod.UID] == nil {
		c.mount(pod)
	}
	if len(pod.Status.ContainerStatuses) == 0 {
		pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses = waiting(pod.Spec.InitContainers), waiting(pod.Spec.Containers)
	}
	all := statuses(pod)
	i := slices.IndexFunc(all, func(status *corev1.ContainerStatus) bool { return status.State.Terminated == nil })
	status, container := all[i], slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers)[i]
	switch started, complete := c.start(pod, &container, container.Image); {
	case c.volumes[pod.UID] == nil:
	case strings.Contains(container.Image, "missing"):
		status.State.Waiting.Reason = "ImagePullBackOff"
	case !complete:
		status.State.Waiting.Reason = "CreateContainerConfigError"
	default:
		status.ContainerID, status.State = "container-"+c.next(), corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: c.stamp()}}
		if c.Started[status.ContainerID] = started; i == len(all)-1 {
			pod.Status.Phase = corev1.PodRunning
		}
	}
}

func waiting(containers []corev1.Container) (list []corev1.ContainerStatus) {
	for _, container := range containers {
		list = append(list, corev1.ContainerStatus{
			Name: container.Name, Image: container.Image, State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ContainerCreating"}},
		})
	}
	return list
}

// Exit ends the container that is AtWork. The phase goes by the code alone, even if the pod was told to stop.
func (c *Cluster) Exit(live *corev1.Pod, code int32) {
	pod := live.DeepCopy()
	if c.stop(AtWork(pod), code); code != 0 {
		pod.Status.Phase = corev1.PodFailed
	} else if pod.Status.Phase == corev1.PodRunning {
		pod.Status.Phase = corev1.PodSucceeded
	}
	c.Put(pod)
}
