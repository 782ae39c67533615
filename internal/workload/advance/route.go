package advance

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
)

// Kubernetes takes a pod out of its Services when any container is unready. To keep one in whose sidecar is not
// essential, it gets a manual endpoint: it is listed in an EndpointSlice of ours, and labelled out of the Service's
// selector so that no other slice contradicts ours. That is undone as soon as it is safe, because only then do the
// pod's endpoints follow it without the operator.
const (
	// keptAfterRestart and keptAfterCrash are how long a sidecar must run before that.
	keptAfterRestart = 5 * time.Second
	keptAfterCrash   = time.Minute
	// nodeRecheck is how often the node of an unready pod with a manual endpoint is looked at.
	nodeRecheck = 10 * time.Second
)

// Route keeps a pod in the main Service, or out of it, where its readiness alone would not.
func Route(s *observe.State, op *Operation) (plan.Output, bool) {
	pod := op.Instance.Pod
	slice, routed := s.ManualEndpointOf[pod.Name], pod.Routed
	serving := mayHaveManualEndpoint(s, pod)
	if pod.Healthy && pod.SidecarUnready() {
		s.Clock.RecheckAfter(nodeRecheck)
	}
	switch {
	case serving && slices.ContainsFunc(pod.Optional, func(name string) bool { return unsteady(s, pod, name) }):
		steps := manualEndpoint(s, pod, nil)
		if routed {
			unselect := relabel(pod, v1alpha1.LabelRouted, false)
			stayAvailable(unselect.Object.(*corev1.Pod), pod)
			steps = append(steps, unselect)
		}
		return ifAny(steps...)
	case slice != nil && (!serving || routed && listedByKubernetes(s, pod)):
		return ifAny(plan.Step{Verb: plan.Delete, Object: slice})
	case pod.Draining() && drainsByLabel(s, pod):
		if unrouted(pod) || !pod.Live() {
			return skip()
		}
		unselect := relabel(pod, v1alpha1.LabelRouted, false)
		record.Edit(unselect.Object.(*corev1.Pod), func(r *record.Pod) { r.UnroutedAt = new(metav1.NewTime(s.Now)) })
		return ifAny(unselect)
	case !routed && pod.Live() && (pod.Serving || !pod.Ready()):
		return ifAny(relabel(pod, v1alpha1.LabelRouted, true))
	}
	return skip()
}

func mayHaveManualEndpoint(s *observe.State, pod *observe.Pod) bool {
	return pod.Serving && s.MainService() != nil && !pod.Refused(record.StepManualEndpoint)
}

// drainsByLabel reports whether closing the pod's gate would leave it in the main Service.
func drainsByLabel(s *observe.State, pod *observe.Pod) bool {
	service := s.MainService()
	return !pod.Gated() || service != nil && service.Spec.PublishNotReadyAddresses
}

// unrouted is true once the pod has been labelled out of the main Service for the present drain.
func unrouted(pod *observe.Pod) bool {
	closed := pod.Condition(v1alpha1.ReadinessGate).LastTransitionTime
	return pod.Labels[v1alpha1.LabelRouted] == "false" && pod.Record.UnroutedAt != nil && !pod.Record.UnroutedAt.Time.Before(closed.Truncate(plan.TimestampPrecision))
}

func unsteady(s *observe.State, pod *observe.Pod, sidecar string) bool {
	if !pod.Container(sidecar).Ready || pod.Stopping(sidecar) {
		return true
	}
	if pod.Crashed(sidecar) {
		return !s.Clock.Reached(pod.RunningSince(sidecar).Add(keptAfterCrash))
	}
	_, restarted := pod.Record.Restarts[sidecar]
	return restarted && !s.Clock.Reached(pod.RunningSince(sidecar).Add(keptAfterRestart))
}

func listedByKubernetes(s *observe.State, pod *observe.Pod) bool {
	for _, slice := range s.Slices {
		if slice.Labels[discoveryv1.LabelServiceName] != s.Workload.Name || slice.Labels[discoveryv1.LabelManagedBy] == observe.ManualEndpointManager {
			continue
		}
		for _, endpoint := range slice.Endpoints {
			if endpoint.TargetRef != nil && endpoint.TargetRef.UID == pod.UID && ptr.Deref(endpoint.Conditions.Ready, true) {
				return true
			}
		}
	}
	return false
}
