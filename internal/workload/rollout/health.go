package rollout

import (
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

const (
	// timestampGrain is how much later than its timestamp something may have happened.
	timestampGrain = time.Second
	// settleTime is how long a container with no readiness probe must run before a rollout trusts
	// it. Kubernetes calls it ready at once, even if it is about to crash.
	settleTime = time.Second
	// crashMemory is how long after a crash a container still counts as failing.
	crashMemory = 15 * time.Second
	// retryTime is how long a node may take to try a new image.
	retryTime = time.Minute
)

// pod is a live pod, and what can be read from it.
type pod struct {
	*corev1.Pod
	instance instance.Instance
	// template is what it was last brought to, or nil if the history is lost.
	template *render.Template
	record   record
	optional []string

	// healthy: the main container and the essential sidecars are ready, and not about to stop.
	healthy bool
	// serving: healthy, and in its Services or owed a place in them.
	serving bool
	// available: has served for minReadySeconds.
	available bool

	// deletedClaims last only as long as the pod, and restoring is an init container that may be filling its claims.
	deletedClaims []string
	restoring     string

	// holdings are the grants of its template.
	holdings []holding

	// need is what the pod lacks, and next the step toward it that was allowed, if any.
	need need
	next *Task
	// acting is set if the pace allows its need to be met now.
	acting bool
	// leaving is set while the pod may stay out of its Services.
	leaving bool
	// barred is set if a disruption budget keeps it in them.
	barred bool
}

func (p *planner) observe(live *corev1.Pod, of instance.Instance) *pod {
	seen := &pod{
		Pod:      live,
		instance: of,
		template: p.Catalog.ByRevision[live.Labels[v1alpha1.LabelRevision]],
		record:   recordOf(live),
		optional: optionalContainers(live),
	}
	seen.healthy, seen.restoring = seen.isHealthy(), p.restoringIn(seen)
	seen.serving = seen.healthy && seen.gatesOpen() && (seen.ready() || seen.sidecarUnready() && !lost(p.Nodes[live.Spec.NodeName]))
	seen.available = seen.serving && (p.policy.minReady == 0 ||
		seen.record.AvailableAs == seen.status(v1alpha1.MainContainer).ContainerID ||
		p.reached(seen.servingSince().Add(timestampGrain+p.policy.minReady)))
	return seen
}

// lost is false of a node that is gone, whose pods Kubernetes deletes. Kubernetes signals a lost
// node by making its pods unready, which a pod that a sidecar keeps unready cannot show.
func lost(node *corev1.Node) bool {
	return node != nil && slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status != corev1.ConditionTrue
	})
}

func optionalContainers(pod *corev1.Pod) []string {
	if names := pod.Annotations[render.AnnotationOptional]; names != "" {
		return strings.Split(names, ",")
	}
	return nil
}

func (p *pod) isOptional(container string) bool {
	return slices.Contains(p.optional, container)
}

// isHealthy counts a container that admission added as essential.
func (p *pod) isHealthy() bool {
	if !p.live() {
		return false
	}
	for _, container := range render.LongRunning(&p.Spec) {
		if !p.isOptional(container.Name) && (!p.status(container.Name).Ready || p.stopping(container.Name)) {
			return false
		}
	}
	return true
}

func (p *pod) live() bool {
	return p != nil && p.DeletionTimestamp == nil && !p.ended()
}

func (p *pod) ended() bool {
	return render.Ended(p.Pod)
}

// started does not go by the name main, which an adopted pod does not have.
func (p *pod) started() bool {
	return slices.ContainsFunc(p.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool { return s.ContainerID != "" && !p.isOptional(s.Name) })
}

// ready is Kubernetes' own view.
func (p *pod) ready() bool {
	return p.condition(corev1.PodReady).Status == corev1.ConditionTrue
}

func (p *pod) sidecarUnready() bool {
	return slices.ContainsFunc(p.optional, func(name string) bool { return !p.status(name).Ready })
}

// gated is false of a pod that was made by something else, and adopted. Closing its gate leaves it ready.
func (p *pod) gated() bool {
	return slices.Contains(p.Spec.ReadinessGates, corev1.PodReadinessGate{ConditionType: v1alpha1.ReadinessGate})
}

func (p *pod) gatesOpen() bool {
	return !p.draining() && !slices.ContainsFunc(p.Spec.ReadinessGates, func(gate corev1.PodReadinessGate) bool {
		return p.condition(gate.ConditionType).Status != corev1.ConditionTrue
	})
}

// draining is true once the gate has been closed. A new pod's gate has no condition yet.
func (p *pod) draining() bool {
	return p.condition(v1alpha1.ReadinessGate).Status == corev1.ConditionFalse
}

func (p *pod) servingSince() time.Time {
	if p.ready() {
		return p.condition(corev1.PodReady).LastTransitionTime.Time
	}
	return later(p.condition(v1alpha1.ReadinessGate).LastTransitionTime.Time, p.runningSince(v1alpha1.MainContainer))
}

// unreadySince is when a pod that is not ready last was, or was made.
func (p *pod) unreadySince() time.Time {
	if !p.started() {
		return p.CreationTimestamp.Time
	}
	return later(p.CreationTimestamp.Time, p.condition(corev1.PodReady).LastTransitionTime.Time)
}

// outOfReach is true of a pod whose node is lost, or has let the time to stop it go by. Nothing that waits for it would go on.
func (p *planner) outOfReach(pod *pod) bool {
	return pod != nil && (lost(p.Nodes[pod.Spec.NodeName]) || pod.DeletionTimestamp != nil && p.waited(pod.DeletionTimestamp.Time, restartPatience))
}

func (p *pod) condition(kind corev1.PodConditionType) corev1.PodCondition {
	for _, condition := range p.Status.Conditions {
		if condition.Type == kind {
			return condition
		}
	}
	return corev1.PodCondition{}
}

var noStatus corev1.ContainerStatus

func (p *pod) status(container string) *corev1.ContainerStatus {
	for _, statuses := range [][]corev1.ContainerStatus{p.Status.ContainerStatuses, p.Status.InitContainerStatuses} {
		for i := range statuses {
			if statuses[i].Name == container {
				return &statuses[i]
			}
		}
	}
	return &noStatus
}

func (p *pod) running(container string) bool {
	return p.status(container).State.Running != nil
}

// runningSince is zero if the container is not running.
func (p *pod) runningSince(container string) time.Time {
	if running := p.status(container).State.Running; running != nil {
		return running.StartedAt.Time
	}
	return time.Time{}
}

// outlived is true while the container that a restart was meant to end still runs.
func (p *pod) outlived(container string) bool {
	restart, planned := p.record.Restarts[container]
	return planned && p.running(container) && p.status(container).ContainerID == restart.Container
}

// stopping is true from asking for a restart until the node has stopped the old container.
func (p *pod) stopping(container string) bool {
	return p.outlived(container) && !p.restartUndone(container)
}

// restartUndone is true if admission gave the container its old image back, so that no restart will come.
func (p *pod) restartUndone(container string) bool {
	spec := render.FindContainer(&p.Spec, container)
	return p.outlived(container) && (spec == nil || spec.Image == p.record.Restarts[container].Image)
}

// crashed reports whether the container's last end was not one that was asked for. While
// a restart is on its way the record no longer says, as it is about the next end.
func (p *pod) crashed(container string) bool {
	if p.stopping(container) {
		return false
	}
	status := p.status(container)
	end := status.State.Terminated
	if end == nil {
		end = status.LastTerminationState.Terminated
	}
	return end != nil && end.ContainerID != p.record.Restarts[container].Container
}

// failing is true of a long-running container that cannot start, or has lately crashed.
func (p *planner) failing(pod *pod, container string) bool {
	if pod.record.Restarts[container].StandIn {
		return true
	}
	if pod.running(container) {
		return pod.crashed(container) && !p.reached(pod.runningSince(container).Add(crashMemory))
	}
	return pod.crashed(container) || stuck(pod.status(container))
}

// retrying is true from when a container gets a new image until its status is about that one.
func (p *planner) retrying(pod *pod, container string) bool {
	restart, planned := pod.record.Restarts[container]
	status, spec := pod.status(container), render.FindContainer(&pod.Spec, container)
	if !planned || restart.StandIn || status.ContainerID != restart.Container || spec == nil {
		return false
	}
	tried := stuck(status) && strings.Contains(status.State.Waiting.Message, strconv.Quote(spec.Image))
	return !tried && !p.reached(restart.At.Add(retryTime))
}

func stuck(status *corev1.ContainerStatus) bool {
	waiting := status.State.Waiting
	return waiting != nil && !slices.Contains([]string{"", "ContainerCreating", "PodInitializing"}, waiting.Reason)
}

// steady is true of a container that runs, with no end in sight and no crash behind it.
func (p *planner) steady(pod *pod, container string) bool {
	return pod.running(container) && !pod.stopping(container) && !p.failing(pod, container)
}

// settled is true of a steady container that gives a rollout no reason to wait.
func (p *planner) settled(pod *pod, container *corev1.Container) bool {
	if container.ReadinessProbe != nil || container.StartupProbe != nil {
		return true
	}
	return p.reached(pod.runningSince(container.Name).Add(timestampGrain + max(settleTime, p.policy.minReady)))
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
