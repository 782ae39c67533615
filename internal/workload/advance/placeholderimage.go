package advance

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// placeholderImageTimeout is how long a node gets to start one.
const placeholderImageTimeout = time.Minute

// PlaceholderImage ends the Pending phase of a pod whose sidecar cannot be pulled, and so brings it under its disruption budget. It runs
// the sidecar once from an image that the node has, and then gives it its own back. A pod whose every container has run is not Pending again.
func PlaceholderImage(s *observe.State, op *Operation) (plan.Output, bool) {
	pod := op.Instance.Pod
	if len(pod.Record.Restarts) == 0 && !s.Unprotected(pod) || !op.idle() || pod.Template == nil || pod.Template.OnIllumos() {
		return skip()
	}
	// A kubelet would stop the sidecar, and start neither image.
	if len(pod.DeletedClaims) > 0 {
		return skip()
	}
	for _, container := range pod.Template.Containers() {
		reported, last := pod.Container(container.Name), pod.Record.Restarts[container.Name]
		var image, why string
		switch {
		case last.PlaceholderImage && (reported.ContainerID != "" || s.Clock.Waited(last.At.Time, placeholderImageTimeout)):
			image, why = string(container.Image), "it gets its own image back"
		case !last.PlaceholderImage && container.Kind == render.KindOptional && s.Unprotected(pod) && reported.ContainerID == "" &&
			observe.Unpullable(reported) && !s.Retrying(pod, container.Name) && !pod.Refused(record.StepPlaceholderImage):
			image, why = harmlessImage(s, pod, container), "its image cannot be pulled, so another runs once to bring the pod under its disruption budget"
		}
		// The last image is the placeholder itself once that has been tried in vain.
		if image == "" || !last.PlaceholderImage && image == last.Image {
			continue
		}
		changed := pod.DeepCopy()
		restartWith(changed, pod, container.Name, image, record.Restart{At: metav1.NewTime(s.Now), PlaceholderImage: !last.PlaceholderImage})
		step := plan.Step{Verb: plan.Patch, Base: pod.Pod, Object: changed, Event: plan.Notef("Restarting", "Restarting %s in %s: %s", container.Name, pod.Name, why)}
		if last.PlaceholderImage {
			return ifAny(step)
		}
		return ifAny(orWithout(s, pod, record.StepPlaceholderImage, step)...)
	}
	return skip()
}

// harmlessImage is the node's pause image, which does nothing whatever its arguments. Failing that it is
// main's image, but only if the sidecar has no credentials and no volume that a second main could spoil.
func harmlessImage(s *observe.State, pod *observe.Pod, sidecar render.Container) string {
	if pause := observe.PauseImage(s.Nodes[pod.Spec.NodeName]); pause != "" {
		return pause
	}
	main := observe.ImageByDigest(pod.Container(v1alpha1.MainContainer))
	writes := slices.ContainsFunc(sidecar.VolumeMounts, func(m corev1.VolumeMount) bool { return !m.ReadOnly })
	if writes || len(sidecar.Grants) > 0 || !strings.Contains(main, "@") {
		return ""
	}
	return main
}
