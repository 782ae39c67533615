package model

import (
	"encoding/hex"
	"fmt"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// SyncPod binds a pod, and moves each container one step: it is stopped if its image changed, else started, else
// made ready. An image with "missing" in its name cannot be pulled, and one with "unready" never passes its probe.
// An init container ends at once or, with "slow" in its image's name, at Finish.
func (c *Cluster) SyncPod(live *corev1.Pod) {
	if c.Lost(live.Spec.NodeName) {
		return
	}
	if RunsOnce(live) {
		c.syncOnce(live)
		return
	}
	if live.DeletionTimestamp != nil {
		c.remove(live)
		return
	}
	node := live.Spec.NodeName
	if node == "" {
		node = c.place(live)
	}
	if node == "" || ended(live) {
		return
	}
	// Files lag: they are refreshed after a change to the pod has been acted on, and never otherwise.
	if mounted := c.volumes[live.UID]; mounted == nil {
		c.mount(live)
	} else if mounted.version != live.ResourceVersion {
		defer c.mount(live)
	}

	synced := *live
	synced.Spec.NodeName = node
	status := &synced.Status
	status.PodIPs, status.Phase = []corev1.PodIP{{IP: "192.0.2.1"}}, corev1.PodRunning
	if !c.OldKubelet {
		status.ObservedGeneration = live.Generation
	}
	status.InitContainerStatuses, status.ContainerStatuses = nil, nil
	mayStart, ready := c.volumes[live.UID] != nil && c.hasClaims(live), true
	for i := range live.Spec.InitContainers {
		runsOnce := live.Spec.InitContainers[i].RestartPolicy == nil
		next := c.syncContainer(live, &live.Spec.InitContainers[i], mayStart, runsOnce)
		status.InitContainerStatuses = append(status.InitContainerStatuses, next)
		mayStart, ready = mayStart && next.ContainerID != "" && (next.Ready || !runsOnce), ready && next.Ready
	}
	for i := range live.Spec.Containers {
		next := c.syncContainer(live, &live.Spec.Containers[i], mayStart, false)
		status.ContainerStatuses = append(status.ContainerStatuses, next)
		if ready = ready && next.Ready; next.ContainerID == "" {
			status.Phase = corev1.PodPending
		}
	}
	c.SetReady(&synced, ready && gatesOpen(live))
	if live.Spec.NodeName == "" || !reflect.DeepEqual(status, &live.Status) {
		c.Put(&synced)
	}
}

func (c *Cluster) syncContainer(pod *corev1.Pod, container *corev1.Container, mayStart, runsOnce bool) corev1.ContainerStatus {
	status := StatusOf(pod, container.Name)
	status.Name, status.Resources = container.Name, &container.Resources
	wait := func(reason, message string) corev1.ContainerStatus {
		status.State = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}
		return status
	}
	switch running := status.State.Running != nil; {
	case running && status.Image != container.Image:
		c.stop(&status, 0)
		return status
	case running:
		status.Ready = !runsOnce && !strings.Contains(c.Started[status.ContainerID].Image, "unready")
		return status
	case runsOnce && status.State.Terminated != nil:
		return status
	case status.State.Terminated != nil:
		status.LastTerminationState = status.State
	}

	if !mayStart {
		return wait("ContainerCreating", "")
	}
	if status.Image == container.Image && c.now().Before(c.BackOff[status.ContainerID]) {
		return wait("CrashLoopBackOff", "back-off restarting failed container")
	}
	if strings.Contains(container.Image, "missing") {
		return wait("ImagePullBackOff", fmt.Sprintf("Back-off pulling image %q", container.Image))
	}
	started, complete := c.start(pod, container, container.Image)
	if !complete {
		return wait("CreateContainerConfigError", "")
	}
	if status.ContainerID != "" {
		status.RestartCount++
	}
	status.ContainerID, status.Image, status.ImageID = "container-"+c.next(), container.Image, imageID(started.Image)
	status.State = corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: c.stamp()}}
	if c.Started[status.ContainerID] = started; runsOnce && !strings.Contains(started.Image, "slow") {
		c.stop(&status, 0)
		status.Ready = true
	}
	return status
}

func (c *Cluster) stop(status *corev1.ContainerStatus, code int32) {
	end := &corev1.ContainerStateTerminated{ContainerID: status.ContainerID, ExitCode: code, FinishedAt: c.stamp()}
	if running := status.State.Running; running != nil {
		end.StartedAt = running.StartedAt
	}
	status.Ready, status.State = false, corev1.ContainerState{Terminated: end}
}

// imageID spells out the image's name as its digest, so that resolve can tell which image a digest is.
func imageID(image string) string {
	return "repository@sha256:" + hex.EncodeToString([]byte(image))
}

func resolve(image string) string {
	_, digest, hasDigest := strings.Cut(image, "@sha256:")
	if name, err := hex.DecodeString(digest); hasDigest && err == nil {
		return string(name)
	}
	return image
}

// SetReady changes the condition of a copy of a pod.
func (c *Cluster) SetReady(pod *corev1.Pod, ready bool) {
	if ready == Ready(pod) {
		return
	}
	condition := corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionFalse, LastTransitionTime: c.stamp()}
	if ready {
		condition.Status = corev1.ConditionTrue
	}
	pod.Status.Conditions = slices.DeleteFunc(slices.Clone(pod.Status.Conditions), func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady })
	pod.Status.Conditions = append(pod.Status.Conditions, condition)
}

// Crash ends a container, if it runs. The next sync starts it again.
func (c *Cluster) Crash(pod *corev1.Pod, container string) {
	c.exit(pod, container, 1)
}

// FailProbe makes a pod's first container unready, if it runs. The next sync makes it ready again.
func (c *Cluster) FailProbe(pod *corev1.Pod) {
	if c.Running(pod, pod.Spec.Containers[0].Name) != nil && !c.Lost(pod.Spec.NodeName) {
		failing := pod.DeepCopy()
		failing.Status.ContainerStatuses[0].Ready = false
		c.SetReady(failing, false)
		c.Put(failing)
	}
}

// Finish has a slow init container succeed, if it runs.
func (c *Cluster) Finish(pod *corev1.Pod, container string) {
	c.exit(pod, container, 0)
}

func (c *Cluster) exit(pod *corev1.Pod, container string, code int32) {
	if StatusOf(pod, container).State.Running == nil || c.Lost(pod.Spec.NodeName) {
		return
	}
	exited := *pod
	exited.Status.ContainerStatuses, exited.Status.InitContainerStatuses = slices.Clone(pod.Status.ContainerStatuses), slices.Clone(pod.Status.InitContainerStatuses)
	for _, status := range statuses(&exited) {
		if status.Name == container {
			c.stop(status, code)
			status.Ready = code == 0
		}
	}
	c.SetReady(&exited, false)
	c.Put(&exited)
}

// Fail ends a pod for good, as a node under pressure does.
func (c *Cluster) Fail(pod *corev1.Pod) {
	if c.Lost(pod.Spec.NodeName) {
		return
	}
	failed := pod.DeepCopy()
	failed.Status.Phase, failed.Status.Reason = corev1.PodFailed, "Evicted"
	for i := range failed.Status.ContainerStatuses {
		c.stop(&failed.Status.ContainerStatuses[i], 137)
	}
	for i := range failed.Status.InitContainerStatuses {
		if status := &failed.Status.InitContainerStatuses[i]; status.State.Running != nil {
			c.stop(status, 137)
		}
	}
	c.SetReady(failed, false)
	c.Put(failed)
}

// StatusOf is empty for a container that the node has not seen.
func StatusOf(pod *corev1.Pod, container string) corev1.ContainerStatus {
	for _, statuses := range [][]corev1.ContainerStatus{pod.Status.ContainerStatuses, pod.Status.InitContainerStatuses} {
		for i := range statuses {
			if statuses[i].Name == container {
				return statuses[i]
			}
		}
	}
	return corev1.ContainerStatus{}
}

// Ready is Kubernetes' view, which lags behind Serving.
func Ready(pod *corev1.Pod) bool {
	return hasCondition(pod, corev1.PodReady)
}

// Serving is true of a pod whose first container and native sidecars answer, and are not on their way down.
func Serving(pod *corev1.Pod) bool {
	answers := func(container *corev1.Container) bool {
		status := StatusOf(pod, container.Name)
		return status.Ready && status.Image == container.Image
	}
	for i := range pod.Spec.InitContainers {
		if sidecar := &pod.Spec.InitContainers[i]; sidecar.RestartPolicy != nil && !answers(sidecar) {
			return false
		}
	}
	return pod.DeletionTimestamp == nil && !ended(pod) && gatesOpen(pod) && answers(&pod.Spec.Containers[0])
}

func gatesOpen(pod *corev1.Pod) bool {
	return !slices.ContainsFunc(pod.Spec.ReadinessGates, func(gate corev1.PodReadinessGate) bool { return !hasCondition(pod, gate.ConditionType) })
}

func hasCondition(pod *corev1.Pod, kind corev1.PodConditionType) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == kind && c.Status == corev1.ConditionTrue })
}

func ended(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded
}
