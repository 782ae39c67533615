package observe

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// requirement is an object, and the keys in it, without which a node writes none of a projected volume's files.
type requirement struct {
	volume string
	grant.SourceRef
	keys []corev1.KeyToPath
}

// requirements are those of the volumes that hold something which expires.
func requirements(template *render.Template) (all []requirement) {
	expires := func(source corev1.VolumeProjection) bool {
		return source.PodCertificate != nil || source.ServiceAccountToken != nil
	}
	for i := range template.Pod.ExtraVolumes {
		volume := &template.Pod.ExtraVolumes[i]
		if volume.Projected == nil || !slices.ContainsFunc(volume.Projected.Sources, expires) {
			continue
		}
		require := func(kind grant.SourceKind, name string, optional *bool, keys []corev1.KeyToPath) {
			if !ptr.Deref(optional, false) {
				all = append(all, requirement{volume.Name, grant.SourceRef{Kind: kind, Name: name}, keys})
			}
		}
		for _, source := range volume.Projected.Sources {
			switch secret, configMap, bundle := source.Secret, source.ConfigMap, source.ClusterTrustBundle; {
			case secret != nil:
				require(grant.SourceSecret, secret.Name, secret.Optional, secret.Items)
			case configMap != nil:
				require(grant.SourceConfigMap, configMap.Name, configMap.Optional, configMap.Items)
			case bundle != nil && bundle.SignerName != nil:
				if class, ours := render.ClassOfSigner(*bundle.SignerName); ours {
					require(grant.SourceClass, class, bundle.Optional, nil)
				}
			}
		}
	}
	return all
}

// ProjectedSources are what the renewal of the certificates and tokens in pod.extraVolumes depends on.
func (c Catalog) ProjectedSources() (refs []grant.SourceRef) {
	for _, template := range c.ByRevision {
		for _, needed := range requirements(template) {
			refs = append(refs, needed.SourceRef)
		}
		for i := range template.Pod.ExtraVolumes {
			for _, source := range ptr.Deref(template.Pod.ExtraVolumes[i].Projected, corev1.ProjectedVolumeSource{}).Sources {
				if class, ours := render.ClassOfSigner(ptr.Deref(source.PodCertificate, corev1.PodCertificateProjection{}).SignerName); ours {
					refs = append(refs, grant.SourceRef{Kind: grant.SourceClass, Name: class})
				}
			}
		}
	}
	return refs
}

// FrozenVolume names one of a pod's whose certificate or token its node cannot renew, and says what is missing. Both are empty if there is none.
func (s *State) FrozenVolume(pod *Pod) (volume, missing string) {
	if pod.Template == nil || len(pod.Template.Pod.ExtraVolumes) == 0 || !pod.Started() {
		return "", ""
	}
	for _, needed := range requirements(pod.Template) {
		if !s.Has(needed.SourceRef) {
			return needed.volume, needed.String()
		}
		for _, item := range needed.keys {
			if _, has := s.Sources[needed.SourceRef].Data[item.Key]; !has {
				return needed.volume, fmt.Sprintf("the key %s of %s", item.Key, needed.SourceRef)
			}
		}
	}
	return "", ""
}

// UnnamedService is one of the Workload's that counts, and whose name a pod's certificate from a SecretClass lacks. It is empty if there is none.
func (s *State) UnnamedService(pod *Pod, certificate record.PodCertificate, counts func(service string) bool) string {
	if _, ours := render.ClassOfSigner(certificate.Signer); !ours {
		return ""
	}
	for _, service := range render.ServicesOf(render.PodCertificateHosts(s.Workload, pod.Spec.Subdomain, pod.Instance)) {
		if !slices.Contains(certificate.Services, service) && counts(service) {
			return service
		}
	}
	return ""
}
