package overview

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diagnose"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/render"
	"github.com/podstead/podstead/internal/workload/rollout"
)

var containerKinds = map[render.ContainerKind]ContainerKind{
	render.KindMain: KindMain, render.KindOptional: KindSidecar, render.KindEssential: KindEssential, render.KindInit: KindInit,
}

// Summarise describes a Workload from its status alone, with no instances.
func Summarise(workload *v1alpha1.Workload) Workload {
	status := &workload.Status
	described := Workload{
		Namespace: workload.Namespace, Name: workload.Name, Instances: []Instance{}, Leader: status.Leader, Backup: describeBackup(workload),
		Conditions: append([]metav1.Condition{}, status.Conditions...),
		Replicas: Replicas{
			Desired: ptr.Deref(workload.Spec.Replicas, 1), Ready: status.ReadyReplicas, Available: status.AvailableReplicas, Updated: status.UpdatedReplicas,
		},
	}
	for _, sum := range status.Grants {
		described.rotating = max(described.rotating, int(sum.Pending))
	}
	holds := func(kind string) bool { return meta.IsStatusConditionTrue(status.Conditions, kind) }
	reasonOf := func(kind string) string {
		return ptr.Deref(meta.FindStatusCondition(status.Conditions, kind), metav1.Condition{}).Reason
	}
	decide := func(state State, kind string) {
		described.State = state
		if condition := meta.FindStatusCondition(status.Conditions, kind); condition != nil {
			described.Reason, described.Message = condition.Reason, condition.Message
		}
	}
	switch {
	case workload.DeletionTimestamp != nil:
		described.State = Deleting
	case status.ObservedGeneration != workload.Generation:
		described.State, described.Message = Unobserved, "the operator has yet to see this spec; if that lasts, check that it is running"
	case holds(v1alpha1.ConditionStalled):
		decide(Stalled, v1alpha1.ConditionStalled)
	case holds(v1alpha1.ConditionReconciling):
		decide(Reconciling, v1alpha1.ConditionReconciling)
	case !holds(v1alpha1.ConditionReady) && reasonOf(v1alpha1.ConditionReady) == v1alpha1.ReasonMultipleLeaders:
		decide(NotReady, v1alpha1.ConditionReady)
	case !holds(v1alpha1.ConditionReady):
		decide(Held, v1alpha1.ConditionReady)
	case holds(v1alpha1.ConditionDegraded):
		decide(Degraded, v1alpha1.ConditionDegraded)
	default:
		decide(Ready, v1alpha1.ConditionReady)
	}
	// While it is false, Reconciling has a message only for what is held.
	if held := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReconciling); held != nil && held.Message != "" &&
		slices.Contains([]State{Ready, Degraded, Held}, described.State) {
		described.Held = &Cause{held.Reason, held.Message}
	}
	return described
}

// Describe adds the instances, as the operator's own code sees them.
func Describe(s *observe.Snapshot) Workload {
	described := Summarise(s.Workload)
	preview, next := rollout.Preview(s, nil, nil), map[string][]string{}
	described.Warnings = preview.Warnings
	for _, forecast := range preview.Instances {
		for _, effect := range append([]rollout.Effect{forecast.Effect}, forecast.Held...) {
			if effect.Action != rollout.ActionNothing && effect.Action != rollout.ActionCreate {
				next[forecast.Name] = append(next[forecast.Name], effectOf(effect).upcoming())
			}
		}
	}
	for _, step := range preview.Steps {
		// Who takes over depends on cordons, which the snapshot does not show.
		if step.Action == rollout.ActionSwitchover {
			next[step.Instance] = slices.Insert(next[step.Instance], 0, "next: switchover")
		}
	}
	for _, seen := range diagnose.Inspect(s) {
		each := describeInstance(&seen)
		if each.next = next[seen.Name]; seen.Wanted && seen.Pod == nil && described.Backup.restoring() {
			each.Message = seen.Name + " has no pod until the restore has succeeded"
		}
		described.Instances = append(described.Instances, each)
	}
	return described
}

func describeInstance(seen *diagnose.InstanceSummary) Instance {
	described := Instance{
		Name: seen.Name, Template: seen.Instance.Template, Ordinal: seen.Ordinal, Wanted: seen.Wanted, Updated: seen.Updated, Containers: []Container{},
		ReplicationRole: seen.Role, RoleSince: seen.RoleSince.UTC(), Lagging: seen.Lagging, Member: seen.Member, Rebuilding: seen.Rebuilding,
	}
	if seen.Cause != "" {
		described.Message = seen.Name + " " + seen.Cause
	}
	pod := seen.Pod
	switch {
	case pod == nil && seen.Offline:
		described.State = Offline
	case pod == nil && !seen.Wanted, pod != nil && pod.DeletionTimestamp != nil:
		described.State = Stopping
	case pod == nil || pod.Spec.NodeName == "":
		described.State = Pending
	case seen.Serving:
		described.State = Serving
	case seen.Draining:
		described.State = Draining
	default:
		described.State = NotServing
	}
	if pod == nil {
		return described
	}
	described.Revision, described.Node, described.CreatedAt = pod.Labels[v1alpha1.LabelRevision], pod.Spec.NodeName, pod.CreationTimestamp.UTC()
	for _, container := range slices.Concat(pod.Spec.Containers, pod.Spec.InitContainers) {
		described.Containers = append(described.Containers, describeContainer(seen, &container))
	}
	return described
}

func describeContainer(seen *diagnose.InstanceSummary, spec *corev1.Container) Container {
	described := Container{Name: spec.Name, Image: spec.Image, Grants: []Grant{}}
	if seen.Template != nil {
		described.Kind = KindInjected
		for _, declared := range seen.Template.Containers() {
			if declared.Name == spec.Name {
				// The pod's own image is a made-up tag after a restart.
				described.Kind, described.Image = containerKinds[declared.Kind], string(declared.Image)
			}
		}
	}

	var status corev1.ContainerStatus
	for _, each := range slices.Concat(seen.Pod.Status.ContainerStatuses, seen.Pod.Status.InitContainerStatuses) {
		if each.Name == spec.Name {
			status = each
		}
	}
	described.Ready, described.Restarts = status.Ready, status.RestartCount
	switch state := status.State; {
	case state.Running != nil:
		described.State, described.StartedAt = Running, state.Running.StartedAt.UTC()
	case state.Terminated != nil:
		described.State, described.Message = Exited, fmt.Sprintf("exit code %d", state.Terminated.ExitCode)
	default:
		described.State, described.Message = Waiting, ptr.Deref(state.Waiting, corev1.ContainerStateWaiting{}).Reason
	}
	if trouble, failing := seen.Failing[spec.Name]; failing {
		described.State, described.Message = Failing, trouble
	} else if slices.Contains(seen.Restarting, spec.Name) {
		described.State = Restarting
	}

	for _, grant := range seen.Grants {
		if grant.Container == spec.Name {
			described.Grants = append(described.Grants, Grant{
				Name: grant.Name, Source: sourceOf(grant.Source), Tolerates: grant.Tolerates,
				Rotating: grant.Rotating, ExpiresAt: grant.ExpiresAt.UTC(), RotatedAt: grant.RotatedAt.UTC(),
			})
		}
	}
	return described
}
