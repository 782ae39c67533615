package grant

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
	"github.com/podstead/podstead/internal/shared/moment"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// Resolver knows the sources of one Workload.
type Resolver struct {
	Contents
	Workload *v1alpha1.Workload
	Clock    *plan.Clock
	// ClusterDomain ends the names in certificates, which are only those of Services that the Workload owns.
	ClusterDomain string
	OwnsService   func(name string) bool
	// Prepared holds what takes a source's place for the grants with rotation.prepare.
	Prepared map[PreparedFor]Source
}

// PreparedFor is a grant's ID, and its source in the current revision.
type PreparedFor struct {
	Grant  string
	Source SourceRef
}

// DesiredContent is what a grant's source has for one container now.
type DesiredContent struct {
	// Missing says why there is nothing.
	Missing string
	// NeedsNode is set if there is nothing until the pod is bound.
	NeedsNode bool

	// The content is either data to copy, or something to issue.
	Data  map[string][]byte
	Issue *plan.Issue
	// Changed is when the data last did.
	Changed time.Time
	// Version lacks only the time of writing.
	Version record.ContentVersion
}

// Exists reports whether there is any.
func (c *DesiredContent) Exists() bool {
	return c.Missing == "" && !c.NeedsNode
}

// Desired is given no node for a pod that is not bound, or not made yet.
func (r *Resolver) Desired(template *render.Template, grant render.Granted, of instance.Instance, node string) DesiredContent {
	ref := SourceOf(grant)
	source, exists := r.Sources[ref]
	class, isClass := r.Classes[ref.Name]
	switch {
	case ref.Kind == SourceClass && !isClass, ref.Kind != SourceClass && !exists:
		return lacking(grant, "needs %s; create it", ref)
	case ref.Kind == SourceServiceAccount:
		return r.token(grant, source)
	case ref.Kind != SourceClass:
		content := copyOf(grant, source, ref.String())
		if prepared, held := r.Prepared[PreparedFor{grant.ID(), ref}]; held && content.Exists() {
			content = copyOf(grant, prepared, "the content that rotation.prepare has been run for")
		}
		content.Version.Source = ref.String()
		return content
	case class.Unusable != "":
		return lacking(grant, "gets nothing from SecretClass %s: %s", ref.Name, class.Unusable)
	case class.Trust != nil:
		return r.certificate(template, grant, class, of, node)
	default:
		return r.bestMatch(grant, class, of, node)
	}
}

// copyOf takes only the keys that the container uses, so that no other key's change counts.
func copyOf(grant render.Granted, source Source, name string) DesiredContent {
	content := DesiredContent{Data: map[string][]byte{}}
	for _, key := range grant.NamedKeys() {
		value, exists := source.Data[string(key)]
		if !exists {
			return lacking(grant, "needs the key %s, which %s lacks", key, name)
		}
		content.Data[string(key)] = value
	}
	if grant.UsesEveryKey() {
		content.Data = source.Data
	}
	for key, changed := range source.Changed {
		if grant.Uses(key) {
			content.Changed = moment.Later(content.Changed, changed)
		}
	}
	return content
}

// bestMatch finds the most specific Secret: a pod's own beats a node's, which beats a Workload's, then a namespace's.
func (r *Resolver) bestMatch(grant render.Granted, class Class, of instance.Instance, node string) DesiredContent {
	if grant.Lifetime != nil || grant.Format != "" {
		return lacking(grant, "sets lifetime or format, but SecretClass %s issues nothing; remove them", grant.SecretClass)
	}
	if grant.HasScope(v1alpha1.ScopeNode) && node == "" {
		return DesiredContent{NeedsNode: true}
	}
	terms := []struct {
		label, value string
		inScope      bool
	}{
		{v1alpha1.LabelScopeNamespace, r.Workload.Namespace, true},
		{v1alpha1.LabelScopeService, r.Workload.Name, grant.HasScope(v1alpha1.ScopeService)},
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
		return copyOf(grant, best[0].Source, "Secret "+best[0].Name)
	default:
		return lacking(grant, "finds that Secrets %s and %s match %s equally well; remove one, or make it more specific", best[0].Name, best[1].Name, of.Name)
	}
}

// Supersedes reports whether an instance's Secret should be rewritten with the content.
func (r *Resolver) Supersedes(content *DesiredContent, stored *corev1.Secret, has record.ContentVersion) bool {
	if !content.Exists() {
		return false
	}
	if content.Issue == nil {
		return has.Expires() || has.Bundle != content.Version.Bundle || !maps.EqualFunc(content.Data, stored.Data, bytes.Equal)
	}
	if has.BoundTo != "" && has.BoundTo != stored.UID {
		return true
	}
	// Near the end of its authority a new certificate would last no longer, and ever faster renewals would not help.
	return has.Request != content.Version.Request || len(stored.Data) == 0 || r.Clock.Reached(has.RenewAt()) && content.Version.ExpiresAt.After(has.ExpiresAt.Time)
}

// StillFits reports whether an instance's copy will do for a new pod while its source is missing.
func StillFits(grant render.Granted, stored *corev1.Secret) bool {
	return stored != nil && record.VersionOf(stored).Source == SourceOf(grant).String() && HasKeys(grant, stored)
}

// HasKeys reports whether an instance's copy has all the keys that the grant names.
func HasKeys(grant render.Granted, stored *corev1.Secret) bool {
	return copyOf(grant, Source{Data: stored.Data}, "").Missing == ""
}

// unknownKey says that a grant names a key which its source never has, or is empty.
func unknownKey(grant render.Granted, keys ...string) string {
	for _, key := range grant.NamedKeys() {
		if !slices.Contains(keys, string(key)) {
			return lacking(grant, "names the key %s, but its keys are %s", key, strings.Join(keys, ", ")).Missing
		}
	}
	return ""
}

func lacking(grant render.Granted, format string, args ...any) DesiredContent {
	return DesiredContent{Missing: fmt.Sprintf("grant %s of container %s ", grant.Name, grant.Container) + fmt.Sprintf(format, args...)}
}
