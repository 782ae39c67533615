package observe

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// PreparedGrants are those with rotation.prepare. All templates have the same grants.
func (s *State) PreparedGrants() []render.Granted {
	return slices.DeleteFunc(s.Catalog.Current[""].Grants(), func(g render.Granted) bool { return g.Prepare() == nil })
}

// findPrepared takes an instance's copy for what the database has, until there is a Secret that says. With neither, the source will do.
func findPrepared(s *State) map[grant.PreparedFor]grant.Source {
	if s.AssumePrepared {
		return nil
	}
	prepared := map[grant.PreparedFor]grant.Source{}
	for _, granted := range s.PreparedGrants() {
		var best *corev1.Secret
		for _, secret := range s.Secrets {
			if secret.Name == granted.PreparedName(s.Workload.Name) && s.MayUse(secret) {
				best = secret
				break
			}
			isCopy := secret.Name == granted.SecretName(instance.Instance{Name: secret.Labels[v1alpha1.LabelInstance]})
			if isCopy && s.MayUse(secret) && (best == nil || secret.Name < best.Name) {
				best = secret
			}
		}
		if best == nil {
			continue
		}
		source := grant.Source{Data: best.Data, Changed: map[string]time.Time{}}
		for key := range best.Data {
			source.Changed[key] = record.VersionOf(best).Written.Time
		}
		prepared[grant.PreparedFor{Grant: granted.ID(), Source: grant.SourceOf(granted)}] = source
	}
	return prepared
}
