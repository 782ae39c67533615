package rollout

import (
	"bytes"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

// ContentChange is a grant of one instance whose source has, or would have, other content than its container.
type ContentChange struct {
	Instance, Container, Grant string
	Source                     SourceRef
	// Keys are those that differ, of the ones that the container uses.
	Keys []string
	// Method is what the new content takes. Manual is set if rollout.manual leaves that to a person.
	Method v1alpha1.Tolerance
	Manual bool
	// Missing says why the source has nothing for the container, which then keeps what it has.
	Missing string
}

// PendingRotations are those that the operator has yet to finish, whether or not it has seen that they are needed.
// The snapshot needs the instances' Secrets. A grant whose source it lacks counts only once its Secret has been rewritten.
func PendingRotations(s *Snapshot) (pending []ContentChange) {
	p := newPlanner(s)
	for _, m := range p.members {
		if !m.pod.live() {
			continue
		}
		for _, h := range p.holdings(m.pod, m.pod.template) {
			if h.pending() {
				pending = append(pending, p.contentChange(m, &h))
			}
		}
	}
	return pending
}

// Contents are sources and classes, as a Snapshot holds them.
type Contents struct {
	Sources map[SourceRef]Source
	Classes map[string]Class
}

// SourceEdits say how sources change together with a Workload.
type SourceEdits struct {
	// Before and After hold the same sources, but for those that do not exist yet.
	Before, After Contents
	// Unknown are sources that may change, with content that cannot be read.
	Unknown sets.Set[SourceRef]
}

// Concern reports whether any grant draws on a source that is edited.
func (e SourceEdits) Concern(catalog Catalog) bool {
	return slices.ContainsFunc(catalog.Sources().UnsortedList(), func(ref SourceRef) bool { return e.After.has(ref) || e.Unknown.Has(ref) })
}

// PreviewEdits is Preview, with what new content in the sources would do. If the snapshot lacks an
// instance's Secret, its container is taken to have what the source has now.
func PreviewEdits(s *Snapshot, live *v1alpha1.Workload, edits SourceEdits) (Forecast, []ContentChange) {
	before, after := *s, *s
	before.Sources, before.Classes = edits.Before.Sources, edits.Before.Classes
	after.Sources, after.Classes = edits.After.Sources, edits.After.Classes
	e := editor{was: newPlanner(&before), will: newPlanner(&after)}
	after.Secrets = e.secrets()

	forecast := Preview(&after, live, edits.Unknown)
	if forecast.Refusal != "" {
		return forecast, nil
	}
	var changes []ContentChange
	p := newPlanner(&after)
	for _, m := range p.members {
		if !m.pod.live() {
			continue
		}
		template := m.target
		if p.policy.manual {
			template = m.pod.template
		}
		for _, h := range p.holdings(m.pod, template) {
			if (h.stale || h.offer.missing != "") && e.changes(m.pod, template, h.Granted) {
				changes = append(changes, p.contentChange(m, &h))
			}
		}
	}
	return forecast, changes
}

func (c Contents) has(ref SourceRef) bool {
	if ref.Kind == SourceClass {
		_, has := c.Classes[ref.Name]
		return has
	}
	_, has := c.Sources[ref]
	return has
}

// editor sees one Workload before and after its sources are edited.
type editor struct{ was, will *planner }

func (e editor) changes(pod *pod, template *render.Template, grant render.Granted) bool {
	before, after := e.was.offerFor(template, grant, pod.instance, pod.Spec.NodeName), e.will.offerFor(template, grant, pod.instance, pod.Spec.NodeName)
	return before.exists() != after.exists() || len(ChangedKeys(before.data, after.data)) > 0
}

// secrets are the instances' Secrets for the grants that are offered something else, with no delivery under way.
func (e editor) secrets() (secrets []corev1.Secret) {
	for _, pod := range e.was.pods {
		for _, h := range e.was.holdings(pod, pod.template) {
			if !e.changes(pod, pod.template, h.Granted) {
				continue
			}
			secret := render.GrantSecret(e.was.Workload, h.Granted, pod.instance)
			if secret.Data = h.offer.data; h.secret != nil {
				secret.Data = h.secret.Data
			}
			h.held.Has.stamp(secret)
			secrets = append(secrets, *secret)
		}
	}
	return secrets
}

func (p *planner) contentChange(m *member, h *holding) ContentChange {
	change := ContentChange{Instance: m.Name, Container: h.Container, Grant: h.Name, Source: sourceOf(h.Granted), Missing: h.offer.missing}
	if h.stale {
		change.Keys = ChangedKeys(h.secret.Data, h.offer.data)
	}
	if change.Method = v1alpha1.ToleratesIgnore; h.pending() {
		change.Method = h.method(m.pod)
		change.Manual = p.policy.manual && change.Method != v1alpha1.ToleratesReload
	}
	return change
}

// ChangedKeys are those that come, go or get another value, sorted.
func ChangedKeys(before, after map[string][]byte) []string {
	return slices.DeleteFunc(sets.List(sets.KeySet(before).Union(sets.KeySet(after))), func(key string) bool {
		old, had := before[key]
		value, has := after[key]
		return had == has && bytes.Equal(old, value)
	})
}
