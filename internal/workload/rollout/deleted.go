package rollout

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

// A deleted claim lasts as long as a pod that is bound to a node has it, even one that has ended. So that pod is not
// removed. Nor is a container of it restarted: a kubelet starts none in a pod whose claim is being deleted.

// findDeletedClaims gives each pod those that it keeps alive.
func (p *planner) findDeletedClaims() {
	deleted := map[string]bool{}
	for i := range p.Claims {
		if p.Claims[i].DeletionTimestamp != nil {
			deleted[p.Claims[i].Name] = true
		}
	}
	if len(deleted) == 0 {
		return
	}
	for _, pod := range p.pods {
		if pod.DeletionTimestamp == nil && pod.Spec.NodeName != "" {
			pod.deletedClaims = slices.DeleteFunc(p.claimsOf(pod), func(name string) bool { return !deleted[name] })
		}
	}
	// Here the spec asks for the data to go.
	for _, pod := range p.surplus {
		if !p.frozen && p.retention().WhenScaled == v1alpha1.Delete && !slices.Contains(p.Workload.Spec.OfflineInstances, pod.Name) {
			pod.deletedClaims = slices.DeleteFunc(pod.deletedClaims, func(name string) bool {
				return slices.ContainsFunc(p.claims[pod.Name], func(c claim) bool { return c.Name == name })
			})
		}
	}
}

// claimsOf goes by the template, since a cached pod has no volumes. With none, any claim of the instance may be mounted.
func (p *planner) claimsOf(pod *pod) (names []string) {
	template := pod.template
	if template == nil {
		for _, found := range p.claims[pod.Name] {
			names = append(names, found.Name)
		}
		return append(names, extraClaims(p.Catalog.Current[pod.instance.Template])...)
	}
	for _, volume := range template.Volumes {
		names = append(names, render.ClaimName(volume.Name, pod.instance))
	}
	return append(names, extraClaims(template)...)
}

func extraClaims(template *render.Template) (names []string) {
	if template == nil {
		return nil
	}
	for _, volume := range template.Pod.ExtraVolumes {
		if volume.PersistentVolumeClaim != nil {
			names = append(names, volume.PersistentVolumeClaim.ClaimName)
		}
	}
	return names
}

// ExtraClaims are those that pod.extraVolumes name. They do not carry the Workload's label.
func (c Catalog) ExtraClaims() (names []string) {
	for _, template := range c.ByRevision {
		names = append(names, extraClaims(template)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// deletedClaimsWarning is empty if there are none.
func (p *planner) deletedClaimsWarning() string {
	var held []string
	for _, pod := range p.pods {
		for _, name := range pod.deletedClaims {
			held = append(held, fmt.Sprintf("%s (%s)", name, pod.Name))
		}
	}
	if len(held) == 0 {
		return ""
	}
	if slices.Sort(held); len(held) > maxProblemsShown {
		held = append(held[:maxProblemsShown], fmt.Sprintf("and %d more", len(held)-maxProblemsShown))
	}
	return fmt.Sprintf("these claims were deleted, and their data lasts only as long as their pods, which are therefore neither restarted nor removed: %s; "+
		"to save the data, first set persistentVolumeReclaimPolicy: Retain on each volume (see \"A claim deleted by mistake\" in docs/guides/volumes.md); to give it up, delete the pod",
		strings.Join(held, ", "))
}

func (p *planner) reportDeletedClaims() {
	if warning := p.deletedClaimsWarning(); warning != "" {
		p.stall(v1alpha1.ReasonClaimBeingDeleted, "%s", warning)
		note(&p.plan.report.degraded, v1alpha1.ReasonClaimBeingDeleted, "%s", warning)
	}
}
