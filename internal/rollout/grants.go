package rollout

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/render"
)

// SourceKind is the kind of object that a grant copies.
type SourceKind string

// The kinds of source.
const (
	SourceSecret    SourceKind = "Secret"
	SourceConfigMap SourceKind = "ConfigMap"
)

// SourceRef names a source in the Workload's namespace.
type SourceRef struct {
	Kind SourceKind
	Name string
}

// Source is the content of a Secret or ConfigMap.
type Source struct {
	Data map[string][]byte
}

func sourceOf(grant render.Granted) SourceRef {
	if grant.ConfigMap != "" {
		return SourceRef{SourceConfigMap, string(grant.ConfigMap)}
	}
	return SourceRef{SourceSecret, string(grant.Secret)}
}

// Sources are what the grants of the catalog's templates copy.
func (c Catalog) Sources() sets.Set[SourceRef] {
	refs := sets.New[SourceRef]()
	for _, template := range c.ByRevision {
		for _, grant := range template.Grants() {
			refs.Insert(sourceOf(grant))
		}
	}
	return refs
}

// content is the part of its source that a grant's container gets, or else why there is none.
func (p *planner) content(grant render.Granted) (data map[string][]byte, missing string) {
	ref := sourceOf(grant)
	source, exists := p.Sources[ref]
	if !exists {
		return nil, fmt.Sprintf("grant %s of container %s needs %s %s; create it", grant.Name, grant.Container, ref.Kind, ref.Name)
	}
	data = map[string][]byte{}
	for _, key := range grant.NamedKeys() {
		if data[string(key)], exists = source.Data[string(key)]; !exists {
			return nil, fmt.Sprintf("grant %s of container %s needs the key %s; add it to %s %s", grant.Name, grant.Container, key, ref.Kind, ref.Name)
		}
	}
	if grant.UsesEveryKey() {
		return source.Data, ""
	}
	return data, ""
}

// missingContent says why a pod of this template could not start, or is empty.
func (p *planner) missingContent(template *render.Template) string {
	for _, grant := range template.Grants() {
		if _, missing := p.content(grant); missing != "" {
			return missing
		}
	}
	return ""
}

// provision brings an instance's Secrets up to date for a pod that is about to be made.
func (p *planner) provision(m *member, _ *corev1.Pod) Task {
	var task Task
	for _, grant := range m.target.Grants() {
		data, _ := p.content(grant)
		live := p.secrets[grant.SecretName(m.Instance)]
		if live == nil {
			task.Steps = append(task.Steps, Step{Verb: Create, Object: render.GrantSecret(p.Workload, grant, m.Instance, maps.Clone(data))})
			continue
		}
		updated := live.DeepCopy()
		updated.Data = maps.Clone(data)
		if p.adopt(updated) || !maps.EqualFunc(live.Data, data, bytes.Equal) {
			// Were the pod there after all, this would change its content under it.
			task.Steps, task.Risky = append(task.Steps, Step{Verb: Patch, Base: live, Object: updated}), true
		}
	}
	return task
}

// restoreDependencies makes again any claim or Secret that was deleted from under a pod.
func (p *planner) restoreDependencies(m *member) {
	template := m.pod.template
	if template == nil {
		return
	}
	for _, volume := range template.Volumes {
		if _, exists := p.claimOf(m.Name, volume.Name); !exists && m.pod.Spec.NodeName == "" {
			p.do(Step{Verb: Create, Object: render.Claim(p.Workload, volume, m.pod.instance)})
		}
	}
	for _, grant := range template.Grants() {
		live := p.secrets[grant.SecretName(m.Instance)]
		if live != nil && !p.owns(live) {
			adopted := live.DeepCopy()
			p.add(Task{Steps: []Step{{Verb: Patch, Base: live, Object: adopted}}, Risky: p.adopt(adopted)})
		} else if data, missing := p.content(grant); live == nil && missing == "" {
			p.do(Step{Verb: Create, Object: render.GrantSecret(p.Workload, grant, m.Instance, maps.Clone(data))})
		}
	}
}

// dropUnusedSecrets deletes the copies that no pod has, and none is about to have.
func (p *planner) dropUnusedSecrets() {
	if p.frozen || len(p.secrets) == 0 {
		return
	}
	used, unknown := sets.New[string](), sets.New[string]()
	for _, m := range p.members {
		for _, grant := range m.target.Grants() {
			used.Insert(grant.SecretName(m.Instance))
		}
	}
	for _, pod := range p.pods {
		if pod.template == nil {
			unknown.Insert(pod.Name)
			continue
		}
		for _, grant := range pod.template.Grants() {
			used.Insert(grant.SecretName(pod.instance))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.secrets)) {
		if secret := p.secrets[name]; p.owns(secret) && !used.Has(name) && !unknown.Has(secret.Labels[v1alpha1.LabelInstance]) {
			p.add(Task{Steps: []Step{{Verb: Delete, Object: secret}}, Risky: true})
		}
	}
}
