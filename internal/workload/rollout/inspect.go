package rollout

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

// Sighting is an instance as the operator sees it.
type Sighting struct {
	instance.Instance
	// Pod is nil if there is none, and Template if there is none or its history is lost.
	Pod      *corev1.Pod
	Template *render.Template

	Wanted, Offline bool
	// Updated is set if the pod is on the spec's revision.
	Updated bool
	// Serving is set if it is in its Services, Available if for minReadySeconds, and Draining if it is leaving them.
	Serving, Available, Draining bool
	// Trouble says why a wanted instance is not available, as the rest of a sentence that starts with its name.
	Trouble string

	// Restarting are the containers that the node has yet to stop for a planned restart.
	Restarting []string
	// Failing says what is wrong with each container that cannot start or has lately crashed.
	Failing map[string]string
	Grants  []SeenGrant
}

// SeenGrant is the content that one container has. A time is zero if there is none.
type SeenGrant struct {
	Container, Name      string
	Source               SourceRef
	Tolerates            v1alpha1.Tolerance
	ExpiresAt, RotatedAt time.Time
	// Rotating is set while newer content is on its way.
	Rotating bool
}

// Inspect lists the wanted, leaving and offline instances in order. The snapshot needs no Secrets, sources or classes.
func Inspect(s *Snapshot) []Sighting {
	p := newPlanner(s)
	seen := map[string]*Sighting{}
	for name, pod := range p.pods {
		seen[name] = p.sight(pod)
	}
	of := func(each instance.Instance) *Sighting {
		if seen[each.Name] == nil {
			seen[each.Name] = &Sighting{Instance: each}
		}
		return seen[each.Name]
	}
	for _, m := range p.members {
		sighting := of(m.Instance)
		sighting.Wanted = true
		sighting.Updated = m.pod.live() && m.pod.template != nil && m.pod.template == p.Catalog.Current[m.Template]
		if !sighting.Available {
			sighting.Trouble = p.trouble(m.pod)
		}
	}
	for _, each := range p.offline {
		of(each).Offline = true
	}

	all := make([]Sighting, 0, len(seen))
	for _, sighting := range seen {
		all = append(all, *sighting)
	}
	slices.SortFunc(all, func(a, b Sighting) int { return instance.Compare(a.Instance, b.Instance) })
	return all
}

func (p *planner) sight(pod *pod) *Sighting {
	seen := &Sighting{
		Instance: pod.instance, Pod: pod.Pod, Template: pod.template,
		Serving: pod.serving, Available: pod.available, Draining: pod.draining(), Failing: map[string]string{},
	}
	for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		status := pod.status(container.Name)
		oneOff := render.FindContainer(&pod.Spec, container.Name) == nil
		switch {
		case pod.stopping(container.Name):
			seen.Restarting = append(seen.Restarting, container.Name)
		case !pod.live(), oneOff && status.State.Terminated != nil && status.State.Terminated.ExitCode == 0:
		case p.failing(pod, container.Name):
			seen.Failing[container.Name] = containerTrouble(status)
		}
	}
	for _, h := range p.holdings(pod, pod.template) {
		seen.Grants = append(seen.Grants, SeenGrant{
			Container: h.Container, Name: h.Name, Source: sourceOf(h.Granted), Tolerates: h.Tolerates(),
			ExpiresAt: h.held.Has.ExpiresAt.Time, RotatedAt: h.held.RotatedAt.Time, Rotating: h.held.Delivery != nil,
		})
	}
	return seen
}
