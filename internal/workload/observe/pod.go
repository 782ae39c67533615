package observe

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/moment"
	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// Pod is a pod of an instance, and what can be read from it.
type Pod struct {
	*corev1.Pod
	Instance instance.Instance
	// Template is what it was last brought to, or nil if the history is lost.
	Template *render.Template
	Record   *record.Pod
	// Optional names the sidecars that are not essential.
	Optional []string
	// Expiries are its expiry annotations, earliest first.
	Expiries []expiry.Annotation
	// Owned is set if the Workload controls it.
	Owned bool
	// Routed and Budgeted are set if it is labelled into the main Service, and into the Workload's disruption budget.
	Routed, Budgeted bool
	// BudgetedAsLeader is set if it is under the leader's own budget instead.
	BudgetedAsLeader bool
	// Role is nil without replication.leader.
	Role *PodRole

	// Healthy: the main container and the essential sidecars are ready, and not about to stop.
	Healthy bool
	// Serving: healthy, and in its Services or owed a place in them.
	Serving bool
	// Available: has served for minReadySeconds, and is not lagging.
	Available bool

	// DeletedClaims last only as long as the pod.
	DeletedClaims []string
	// RestoringIn names an init container that a backup tool added to fill the volumes, until that has finished.
	RestoringIn string

	// Grants are those of its template, if it is live.
	Grants []GrantState
}

// parsedPod is what depends on nothing but the pod. It leaves the pod itself out, so that a Memo does not keep it.
type parsedPod struct {
	Pod
	ofInstance, fromVelero bool
	revision               string
	resolved               resolvedGrants
}

func parsePod(s *State, live *corev1.Pod) parsedPod {
	of, labelled := instance.FromLabels(s.Workload, live.Labels)
	meta := metadataOf(s, live)
	if !labelled || of.Name != live.Name || !meta.ownership.usable() {
		return parsedPod{}
	}
	pod := Pod{
		Pod: live, Instance: of, Record: new(record.Of(live)), Owned: meta.ownership == Owned,
		Routed: live.Labels[v1alpha1.LabelRouted] == "true", Budgeted: live.Labels[v1alpha1.LabelBudgeted] == "true",
		BudgetedAsLeader: live.Labels[v1alpha1.LabelBudgeted] == render.BudgetedAsLeader,
	}
	if names := live.Annotations[render.AnnotationOptional]; names != "" {
		pod.Optional = strings.Split(names, ",")
	}
	pod.Expiries, _ = expiry.Annotations(live.Annotations)
	pod.Healthy = pod.isHealthy()
	pod.Pod = nil
	return parsedPod{Pod: pod, ofInstance: true, fromVelero: meta.fromVelero, revision: live.Labels[v1alpha1.LabelRevision]}
}

// observePod completes a copy of what was parsed.
func observePod(s *State, pod *Pod, live *corev1.Pod, parsed *parsedPod) *Pod {
	pod.Pod, pod.Template = live, s.Catalog.ByRevision[parsed.revision]
	pod.RestoringIn = restoringIn(s, pod)
	s.noteRestored(live, parsed.fromVelero || pod.RestoringIn != "" || pod.Record.Restored)
	// Kubernetes signals a lost node by making its pods unready, which a pod that a sidecar keeps unready cannot show.
	pod.Serving = pod.Healthy && pod.GatesOpen() && (pod.Ready() || pod.SidecarUnready() && !NodeLost(s.Nodes[live.Spec.NodeName]))
	pod.Available = pod.Serving && (s.Policy.MinReady == 0 ||
		pod.Record.AvailableAs == pod.Container(v1alpha1.MainContainer).ContainerID ||
		s.Clock.Reached(pod.servingSince().Add(plan.TimestampPrecision+s.Policy.MinReady)))
	if pod.Live() {
		pod.Grants = parsed.resolved.of(s, pod)
	}
	return pod
}

// isHealthy counts a container that admission added as essential.
func (p *Pod) isHealthy() bool {
	if !p.Live() {
		return false
	}
	for _, container := range render.LongRunning(&p.Spec) {
		if !p.IsOptional(container.Name) && (!p.Container(container.Name).Ready || p.Stopping(container.Name)) {
			return false
		}
	}
	return true
}

// Live is false of a nil pod, and of one that is being deleted or has ended.
func (p *Pod) Live() bool {
	return p != nil && p.DeletionTimestamp == nil && !render.Ended(p.Pod)
}

// Started does not go by the name main, which an adopted pod does not have.
func (p *Pod) Started() bool {
	for i := range p.Status.ContainerStatuses {
		if reported := &p.Status.ContainerStatuses[i]; reported.ContainerID != "" && !p.IsOptional(reported.Name) {
			return true
		}
	}
	return false
}

// Condition is zero if the pod has none of this type.
func (p *Pod) Condition(kind corev1.PodConditionType) corev1.PodCondition {
	for i := range p.Status.Conditions {
		if p.Status.Conditions[i].Type == kind {
			return p.Status.Conditions[i]
		}
	}
	return corev1.PodCondition{}
}

// Ready is Kubernetes' own view.
func (p *Pod) Ready() bool {
	return p.Condition(corev1.PodReady).Status == corev1.ConditionTrue
}

// SidecarUnready considers only those that are not essential.
func (p *Pod) SidecarUnready() bool {
	return slices.ContainsFunc(p.Optional, func(name string) bool { return !p.Container(name).Ready })
}

// Gated is false of a pod that was made by something else, and adopted. Closing its readiness gate leaves it ready.
func (p *Pod) Gated() bool {
	return slices.Contains(p.Spec.ReadinessGates, corev1.PodReadinessGate{ConditionType: v1alpha1.ReadinessGate})
}

// GatesOpen also considers the readiness gates of others.
func (p *Pod) GatesOpen() bool {
	return !p.Draining() && !slices.ContainsFunc(p.Spec.ReadinessGates, func(gate corev1.PodReadinessGate) bool {
		return p.Condition(gate.ConditionType).Status != corev1.ConditionTrue
	})
}

const (
	// DrainCalledOff is the reason of the readiness gate once a pod was drained for a step that failed.
	DrainCalledOff = "DrainCalledOff"
	calledOffPause = time.Minute
	// CredentialExpired is its reason in a drain that has asked no disruption budget.
	CredentialExpired = "CredentialExpired"
)

// JustCalledOff is true for the time that a pod then serves at least.
func (s *State) JustCalledOff(pod *Pod) bool {
	gate := pod.Condition(v1alpha1.ReadinessGate)
	return gate.Reason == DrainCalledOff && !s.Clock.Reached(gate.LastTransitionTime.Add(calledOffPause))
}

// Draining is true once the readiness gate has been closed. That of a new pod has no condition yet.
func (p *Pod) Draining() bool {
	return p.Condition(v1alpha1.ReadinessGate).Status == corev1.ConditionFalse
}

// Refused reports whether the cluster has lately turned down a step for this pod.
func (p *Pod) Refused(step record.OptionalStep) bool {
	_, refused := p.Record.RefusedSteps[step]
	return refused
}

func (p *Pod) servingSince() time.Time {
	if p.Ready() {
		return p.Condition(corev1.PodReady).LastTransitionTime.Time
	}
	return moment.Later(p.Condition(v1alpha1.ReadinessGate).LastTransitionTime.Time, p.RunningSince(v1alpha1.MainContainer))
}

// UnreadySince is when a pod that is not ready last was, or was made.
func (p *Pod) UnreadySince() time.Time {
	if !p.Started() {
		return p.CreationTimestamp.Time
	}
	return moment.Later(p.CreationTimestamp.Time, p.Condition(corev1.PodReady).LastTransitionTime.Time)
}

// revisedAt is when the pod was last given something else to run.
func (p *Pod) revisedAt() time.Time {
	return moment.Later(p.CreationTimestamp.Time, p.Record.RevisedAt.Time)
}

// Unschedulable is true of a pod for which the scheduler has found no node. The pod may be nil.
func Unschedulable(found *corev1.Pod) bool {
	return found != nil && found.Spec.NodeName == "" && (&Pod{Pod: found}).Condition(corev1.PodScheduled).Reason == corev1.PodReasonUnschedulable
}

// HasEmptyProjection is true of a volume from which the API server may have dropped a source that it does not support.
func HasEmptyProjection(volume corev1.Volume) bool {
	return volume.Projected != nil && slices.Contains(volume.Projected.Sources, corev1.VolumeProjection{})
}
