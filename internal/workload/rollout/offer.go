package rollout

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

// offer is what a grant's source has for one container now.
type offer struct {
	// missing says why there is nothing.
	missing string
	// needsNode is set if there is nothing until the pod is bound.
	needsNode bool

	// The content is either data to copy, or something to issue.
	data  map[string][]byte
	issue *Issue
	// changed is when the data last did.
	changed time.Time
	// provenance lacks only the time of writing.
	provenance provenance
}

func (o *offer) exists() bool {
	return o.missing == "" && !o.needsNode
}

func lacking(grant render.Granted, format string, args ...any) offer {
	return offer{missing: fmt.Sprintf("grant %s of container %s ", grant.Name, grant.Container) + fmt.Sprintf(format, args...)}
}

// offerFor is given no node for a pod that is not bound, or not made yet.
func (p *planner) offerFor(template *render.Template, grant render.Granted, of instance.Instance, node string) offer {
	ref := sourceOf(grant)
	source, exists := p.Sources[ref]
	class, isClass := p.Classes[ref.Name]
	switch {
	case ref.Kind == SourceClass && !isClass, ref.Kind != SourceClass && !exists:
		return lacking(grant, "needs %s; create it", ref)
	case ref.Kind == SourceServiceAccount:
		return p.offerToken(grant, source)
	case ref.Kind != SourceClass:
		o := offerCopy(grant, source, ref.String())
		o.provenance.Source = ref.String()
		return o
	case class.Unusable != "":
		return lacking(grant, "gets nothing from SecretClass %s: %s", ref.Name, class.Unusable)
	case class.Trust != nil:
		return p.offerCertificate(template, grant, class, of, node)
	default:
		return p.offerMatch(grant, class, of, node)
	}
}

// offerCopy takes only the keys that the container uses, so that no other key's change counts.
func offerCopy(grant render.Granted, source Source, name string) offer {
	o := offer{data: map[string][]byte{}}
	for _, key := range grant.NamedKeys() {
		value, exists := source.Data[string(key)]
		if !exists {
			return lacking(grant, "needs the key %s, which %s lacks", key, name)
		}
		o.data[string(key)] = value
	}
	if grant.UsesEveryKey() {
		o.data = source.Data
	}
	for key, changed := range source.Changed {
		if grant.Uses(key) {
			o.changed = later(o.changed, changed)
		}
	}
	return o
}

// offerMatch finds the most specific Secret: a pod's own beats a node's, which beats a Workload's, then a namespace's.
func (p *planner) offerMatch(grant render.Granted, class Class, of instance.Instance, node string) offer {
	if grant.Lifetime != nil || grant.Format != "" {
		return lacking(grant, "sets lifetime or format, but SecretClass %s issues nothing; remove them", grant.SecretClass)
	}
	if grant.HasScope(v1alpha1.ScopeNode) && node == "" {
		return offer{needsNode: true}
	}
	terms := []struct {
		label, value string
		inScope      bool
	}{
		{v1alpha1.LabelScopeNamespace, p.Workload.Namespace, true},
		{v1alpha1.LabelScopeService, p.Workload.Name, grant.HasScope(v1alpha1.ScopeService)},
		{v1alpha1.LabelScopeNode, node, grant.HasScope(v1alpha1.ScopeNode)},
		{v1alpha1.LabelScopePod, of.Name, grant.HasScope(v1alpha1.ScopePod)},
	}
	var best []*Candidate
	bestRank := 0
candidates:
	for i := range class.Candidates {
		rank := 0
		for weight, term := range terms {
			if value, particular := class.Candidates[i].Labels[term.label]; particular && (!term.inScope || value != term.value) {
				continue candidates
			} else if particular {
				rank += 1 << weight
			}
		}
		if rank > bestRank {
			best, bestRank = nil, rank
		}
		if rank == bestRank {
			best = append(best, &class.Candidates[i])
		}
	}
	slices.SortFunc(best, func(a, b *Candidate) int { return cmp.Compare(a.Name, b.Name) })
	switch len(best) {
	case 0:
		return lacking(grant, "finds no Secret for %s; label one %s=%s", of.Name, v1alpha1.LabelClass, grant.SecretClass)
	case 1:
		return offerCopy(grant, best[0].Source, "Secret "+best[0].Name)
	default:
		return lacking(grant, "finds that Secrets %s and %s match %s equally well; remove one, or make it more specific", best[0].Name, best[1].Name, of.Name)
	}
}

// supersedes reports whether an instance's Secret should be rewritten from the offer.
func (p *planner) supersedes(o *offer, stored *corev1.Secret) bool {
	if !o.exists() {
		return false
	}
	has := provenanceOf(stored)
	if o.issue == nil {
		return has.expires() || has.Bundle != o.provenance.Bundle || !maps.EqualFunc(o.data, stored.Data, bytes.Equal)
	}
	if has.BoundTo != "" && has.BoundTo != stored.UID {
		return true
	}
	// Near the end of its authority a new certificate would last no longer, and ever faster renewals would not help.
	return has.Request != o.provenance.Request || len(stored.Data) == 0 || p.reached(has.renewAt()) && o.provenance.ExpiresAt.After(has.ExpiresAt.Time)
}

// missingContent says why a new pod for the member would lack something, or is empty.
// With essentialOnly, it leaves out what would only keep a sidecar from starting.
func (p *planner) missingContent(m *member, essentialOnly bool) string {
	node := ""
	if m.pod != nil {
		node = m.pod.Spec.NodeName
	}
	for _, grant := range m.target.Grants() {
		// A missing volume holds up the whole pod, but a missing variable only its container.
		if essentialOnly && grant.Kind == render.KindOptional && grant.MountPath == "" {
			continue
		}
		if o := p.offerFor(m.target, grant, m.Instance, node); o.missing != "" && !stillFits(grant, p.secrets[grant.SecretName(m.Instance)]) {
			return o.missing
		}
	}
	return ""
}

// stillFits reports whether an instance's copy will do for a new pod while its source is missing.
func stillFits(grant render.Granted, stored *corev1.Secret) bool {
	return stored != nil && provenanceOf(stored).Source == sourceOf(grant).String() && offerCopy(grant, Source{Data: stored.Data}, "").missing == ""
}

// unknownKey says that a grant names a key which its source never has, or is empty.
func unknownKey(grant render.Granted, keys ...string) string {
	for _, key := range grant.NamedKeys() {
		if !slices.Contains(keys, string(key)) {
			return lacking(grant, "names the key %s, but its keys are %s", key, strings.Join(keys, ", ")).missing
		}
	}
	return ""
}
