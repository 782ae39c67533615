package status

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/message"
	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// findCertificates reports the podCertificate and clusterTrustBundle projections that a pod lacks, and those that are stale or about to be.
func (r *Report) findCertificates(s *observe.State) {
	for _, each := range s.Wanted {
		pod := each.Pod
		if !pod.Live() {
			continue
		}
		if volume, kind := droppedProjection(pod); kind != "" {
			text := fmt.Sprintf("the cluster dropped the %s projection from volume %s of %s, so its files are missing; "+
				"use a grant instead, or upgrade to Kubernetes 1.37 and then delete the pod", kind, volume, each.Name)
			r.note(plan.Stale, v1alpha1.ReasonUnsupportedPodSpec, "%s", text)
			if pod.Template == each.Target {
				r.note(plan.Stalled, v1alpha1.ReasonUnsupportedPodSpec, "%s", text)
			}
		}
		if volume, missing := s.FrozenVolume(pod); volume != "" {
			// Nothing shows whether a renewal has been held up already.
			text := fmt.Sprintf("the node cannot renew the certificate or token in volume %s of %s, which also needs %s; create that", volume, each.Name, missing)
			r.note(plan.Stale, v1alpha1.ReasonVolumeUnavailable, "%s", text)
			r.note(plan.Degraded, v1alpha1.ReasonVolumeUnavailable, "%s", text)
		}
		for _, certificate := range record.PodCertificates(pod.Pod) {
			r.findCertificate(s, pod, certificate)
		}
	}
}

func (r *Report) findCertificate(s *observe.State, pod *observe.Pod, certificate record.PodCertificate) {
	subject := fmt.Sprintf("in %s, the pod certificate from %s", pod.Name, certificate.Signer)
	fault := signerFault(s, certificate.Signer)
	overdue := func(severity plan.Severity, state string) {
		events := fmt.Sprintf("see `kubectl -n %s events --for pod/%s`", pod.Namespace, pod.Name)
		if mayHaveMissedRenewal(s, certificate) {
			r.note(severity, v1alpha1.ReasonRenewalUnknown, "%s that was last seen %s at %s, and the operator may have missed a renewal while it was not running; "+
				"%s, and if the signer works, wait for the next renewal or delete the pod", subject, state, expiry.Format(certificate.NotAfter), events)
			return
		}
		r.note(severity, v1alpha1.ReasonRenewalOverdue, "%s %s at %s, and its renewal is overdue; %s", subject, state, expiry.Format(certificate.NotAfter), cmp.Or(fault, events))
	}
	switch {
	case s.Clock.Reached(certificate.NotAfter):
		overdue(plan.Stale, "expired")
		overdue(plan.Degraded, "expired")
	case s.Clock.Reached(certificate.OverdueAt()):
		overdue(plan.Degraded, "expires")
	case fault != "":
		r.note(plan.Degraded, v1alpha1.ReasonCertificateUnavailable, "%s expires at %s, and cannot be renewed: %s", subject, expiry.Format(certificate.NotAfter), fault)
	}
	if service := s.UnnamedService(pod, certificate, s.Resolver.OwnsService); service != "" {
		r.note(plan.Stale, v1alpha1.ReasonCertificateIncomplete, "%s lacks the name of Service %s until the pod is replaced, or the certificate is renewed soon after %s",
			subject, service, expiry.Format(certificate.RefreshAt))
	}
}

// requestLifetime is how long Kubernetes keeps a PodCertificateRequest, which is the only record of a renewal.
const requestLifetime = 15 * time.Minute

// mayHaveMissedRenewal does not go by when that was due, as a kubelet also asks again when it starts.
func mayHaveMissedRenewal(s *observe.State, certificate record.PodCertificate) bool {
	_, ours := render.ClassOfSigner(certificate.Signer)
	return !ours && s.Since.After(certificate.NotBefore.Add(requestLifetime))
}

// signerFault says why a SecretClass signs nothing for the Workload. It is empty if it does, and for another signer.
func signerFault(s *observe.State, signer string) string {
	name, ours := render.ClassOfSigner(signer)
	switch class, exists := s.Classes[name]; {
	case !ours:
	case !exists && !slices.Contains(s.Catalog.ProjectedSources(), grant.SourceRef{Kind: grant.SourceClass, Name: name}):
		// No template names it, as when a webhook has added the projection, so it was not read.
	case !exists:
		return fmt.Sprintf(message.ClassMissing, name)
	case class.Unusable != "":
		return fmt.Sprintf("SecretClass %s cannot be used: %s", name, class.Unusable)
	case class.Trust == nil:
		return fmt.Sprintf(message.ClassNotAutoTLS, name)
	case class.MaxLifetime < record.ShortestPodCertificate:
		return fmt.Sprintf(message.ClassLifetimeShort, name)
	}
	return ""
}

// droppedProjection finds one that the template requires, and that an older API server has emptied without an error.
func droppedProjection(pod *observe.Pod) (volume, kind string) {
	if pod.Template == nil {
		return "", ""
	}
	for _, has := range pod.Spec.Volumes {
		if !observe.HasEmptyProjection(has) {
			continue
		}
		i := slices.IndexFunc(pod.Template.Pod.ExtraVolumes, func(v corev1.Volume) bool { return v.Name == has.Name && v.Projected != nil })
		if i < 0 {
			continue
		}
		for j, wanted := range pod.Template.Pod.ExtraVolumes[i].Projected.Sources {
			switch {
			case j >= len(has.Projected.Sources) || has.Projected.Sources[j] != corev1.VolumeProjection{}:
			case wanted.PodCertificate != nil:
				return has.Name, "podCertificate"
			case wanted.ClusterTrustBundle != nil && !ptr.Deref(wanted.ClusterTrustBundle.Optional, false):
				return has.Name, "clusterTrustBundle"
			}
		}
	}
	return "", ""
}
