package plan

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"github.com/podstead/podstead/api/v1alpha1"
)

const reasonCompleted = "PodCompleted"

// whileTrue are the conditions that the node removes once they no longer hold.
var whileTrue = []corev1.PodConditionType{corev1.PodResizePending, corev1.PodResizeInProgress, v1alpha1.PodConditionVolumeNotPersistent}

// conditions returns those that the node owns, with the kubelet's reasons. The
// kubelet's own generators do not build for illumos.
func (r *report) conditions(phase corev1.PodPhase) []corev1.PodCondition {
	containersReady := r.containersReady(phase)
	conditions := []corev1.PodCondition{
		condition(corev1.PodReadyToStartContainers, r.Sandbox.Ready && !r.awaitsVolumes(), "", ""),
		r.initialized(phase),
		r.podReady(containersReady),
		containersReady,
		condition(corev1.PodScheduled, true, "", ""),
	}
	if podutil.AllContainersCouldRestart(&r.Pod.Spec) {
		restarting := condition(corev1.AllContainersRestarting, false, "", "")
		if !r.ending && r.restartingAll(r.all) {
			restarting = condition(corev1.AllContainersRestarting, true, "RestartAllContainersStarted", "container exited with restart policy rule")
		}
		conditions = append(conditions, restarting)
	}
	if failure := r.Checkpoint.Failure; failure != nil && r.Checkpoint.Disrupted {
		conditions = append(conditions, condition(corev1.DisruptionTarget, true, corev1.PodReasonTerminationByKubelet, failure.Message))
	}
	exposed := func(c *container) bool {
		return (c.kind == regular || c.kind == sidecar) && c.last != nil && c.last.NotPersistent != ""
	}
	if i := slices.IndexFunc(r.all, exposed); i >= 0 {
		conditions = append(conditions, condition(v1alpha1.PodConditionVolumeNotPersistent, true, v1alpha1.ReasonVolumeNotPersistent,
			fmt.Sprintf("container %s: %s", r.all[i].Name, r.all[i].last.NotPersistent)))
	}
	for i := range conditions {
		conditions[i].ObservedGeneration = r.Pod.Generation
	}
	return conditions
}

func condition(kind corev1.PodConditionType, holds bool, reason, message string) corev1.PodCondition {
	status := corev1.ConditionFalse
	if holds {
		status = corev1.ConditionTrue
	}
	return corev1.PodCondition{Type: kind, Status: status, Reason: reason, Message: message}
}

func (r *report) initialized(phase corev1.PodPhase) corev1.PodCondition {
	if phase == corev1.PodSucceeded {
		return condition(corev1.PodInitialized, true, reasonCompleted, "")
	}
	// As on the kubelet, initialising again does not take the condition back.
	hasRun := func(c *container) bool { return c.kind == regular && c.last != nil }
	if r.blocker == len(r.all) || slices.ContainsFunc(r.all, hasRun) {
		return condition(corev1.PodInitialized, true, "", "")
	}
	var incomplete []string
	for _, c := range r.all[r.blocker:len(r.Pod.Spec.InitContainers)] {
		incomplete = append(incomplete, c.Name)
	}
	return condition(corev1.PodInitialized, false, "ContainersNotInitialized", fmt.Sprintf("containers with incomplete status: %s", incomplete))
}

func (r *report) containersReady(phase corev1.PodPhase) corev1.PodCondition {
	switch phase {
	case corev1.PodSucceeded:
		return condition(corev1.ContainersReady, false, reasonCompleted, "")
	case corev1.PodFailed:
		return condition(corev1.ContainersReady, false, "PodFailed", "")
	}
	var unready []string
	for _, c := range r.all {
		if (c.kind == regular || c.kind == sidecar) && !c.ready() {
			unready = append(unready, c.Name)
		}
	}
	if len(unready) > 0 {
		return condition(corev1.ContainersReady, false, "ContainersNotReady", fmt.Sprintf("containers with unready status: %s", unready))
	}
	return condition(corev1.ContainersReady, true, "", "")
}

func (r *report) podReady(containersReady corev1.PodCondition) corev1.PodCondition {
	if containersReady.Status != corev1.ConditionTrue {
		return condition(corev1.PodReady, false, containersReady.Reason, containersReady.Message)
	}
	var closed []string
	for _, gate := range r.Pod.Spec.ReadinessGates {
		switch _, c := podutil.GetPodCondition(&r.Pod.Status, gate.ConditionType); {
		case c == nil:
			closed = append(closed, fmt.Sprintf("corresponding condition of pod readiness gate %q does not exist.", gate.ConditionType))
		case c.Status != corev1.ConditionTrue:
			closed = append(closed, fmt.Sprintf("the status of pod readiness gate %q is not \"True\", but %s", gate.ConditionType, c.Status))
		}
	}
	if len(closed) > 0 {
		return condition(corev1.PodReady, false, "ReadinessGatesNotReady", strings.Join(closed, ", "))
	}
	return condition(corev1.PodReady, true, "", "")
}
