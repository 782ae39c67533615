package rollout

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

// standInPatience is how long a node gets to start a stand-in.
const standInPatience = time.Minute

var pauseImage = regexp.MustCompile(`[/-]pause:[^/]+$`)

// unprotected is true of a serving pod that a sidecar keeps Pending. The Eviction API asks no budget about those.
func (p *planner) unprotected(pod *pod) bool {
	return pod.serving && pod.Status.Phase == corev1.PodPending && len(p.budget.covering(pod)) > 0
}

// standIn ends that phase by running the sidecar once from an image that the node has, and then
// giving it its own image back. A pod whose every container has run is not Pending again.
func (p *planner) standIn(pod *pod) []Step {
	if pod.template == nil || pod.template.OnIllumos() || len(pod.record.Restarts) == 0 && !p.unprotected(pod) {
		return nil
	}
	for _, member := range pod.template.Containers() {
		status, last := pod.status(member.Name), pod.record.Restarts[member.Name]
		var image, why string
		switch {
		case last.StandIn && (status.ContainerID != "" || p.waited(last.At.Time, standInPatience)):
			image, why = string(member.Image), "it gets its own image back"
		case !last.StandIn && member.Kind == render.KindOptional && p.unprotected(pod) && status.ContainerID == "" &&
			unpullable(status) && !p.retrying(pod, member.Name) && !pod.refused(stepStandIn):
			image, why = p.harmlessImage(pod, member), "its image cannot be pulled, so another runs once to bring the pod under its disruption budget"
		}
		// The last image is the stand-in itself once that has been tried in vain.
		if image == "" || !last.StandIn && image == last.Image {
			continue
		}
		changed := pod.DeepCopy()
		restartWith(changed, pod, member.Name, image, plannedRestart{At: metav1.NewTime(p.Now), StandIn: !last.StandIn})
		event := &Note{"Restarting", fmt.Sprintf("Restarting %s in %s: %s", member.Name, pod.Name, why)}
		step := Step{Verb: Patch, Base: pod.Pod, Object: changed, Event: event}
		if last.StandIn {
			return []Step{step}
		}
		return p.orWithout(pod, stepStandIn, step)
	}
	return nil
}

// harmlessImage is the node's pause image, which does nothing whatever its arguments. Failing that it is
// main's image, but only if the sidecar has no credentials and no volume that a second main could spoil.
func (p *planner) harmlessImage(pod *pod, sidecar render.Container) string {
	if node := p.Nodes[pod.Spec.NodeName]; node != nil {
		for _, image := range node.Status.Images {
			if i := slices.IndexFunc(image.Names, pauseImage.MatchString); i >= 0 {
				return image.Names[i]
			}
		}
	}
	main := imageByDigest(pod.status(v1alpha1.MainContainer))
	writes := slices.ContainsFunc(sidecar.VolumeMounts, func(m corev1.VolumeMount) bool { return !m.ReadOnly })
	if writes || len(sidecar.Grants) > 0 || !strings.Contains(main, "@") {
		return ""
	}
	return main
}
