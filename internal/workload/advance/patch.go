package advance

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// recording is a step that changes nothing but the record.
func recording(pod *observe.Pod, edit func(*record.Pod)) plan.Step {
	changed := pod.DeepCopy()
	record.Edit(changed, edit)
	return plan.Step{Verb: plan.Patch, Base: pod.Pod, Object: changed}
}

func relabel(pod *observe.Pod, label string, value bool) plan.Step {
	relabelled := pod.DeepCopy()
	relabelled.Labels[label] = strconv.FormatBool(value)
	return plan.Step{Verb: plan.Patch, Base: pod.Pod, Object: relabelled}
}

func setGate(s *observe.State, pod *observe.Pod, to corev1.ConditionStatus, reason, message string) plan.Step {
	gated := pod.DeepCopy()
	gated.Status.Conditions = append(
		slices.DeleteFunc(gated.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == v1alpha1.ReadinessGate }),
		corev1.PodCondition{Type: v1alpha1.ReadinessGate, Status: to, Reason: reason, Message: message, LastTransitionTime: metav1.NewTime(s.Now)},
	)
	return plan.Step{Verb: plan.PatchStatus, Base: pod.Pod, Object: gated}
}

// restartWith gives a container of a copy of the pod another image, and records it.
func restartWith(changed *corev1.Pod, seen *observe.Pod, container, image string, restart record.Restart) {
	spec := render.FindContainer(&changed.Spec, container)
	if spec == nil {
		return
	}
	restart.Container, restart.Image, spec.Image = seen.Container(container).ContainerID, spec.Image, image
	record.Edit(changed, func(r *record.Pod) {
		if r.Restarts == nil {
			r.Restarts = map[string]record.Restart{}
		}
		r.Restarts[container] = restart
	})
}

// stayAvailable lets an available pod stay so through a sidecar's restart.
func stayAvailable(changed *corev1.Pod, seen *observe.Pod) {
	if seen.Available {
		record.Edit(changed, func(r *record.Pod) { r.AvailableAs = seen.Container(v1alpha1.MainContainer).ContainerID })
	}
}
