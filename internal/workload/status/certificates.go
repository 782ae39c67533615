package status

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
)

// findCertificates reports the podCertificate and clusterTrustBundle projections that a pod lacks, or that have expired.
func (r *Report) findCertificates(s *observe.State) {
	for _, each := range s.Dirty {
		pod := each.Pod
		if !pod.Live() {
			continue
		}
		if volume, kind := droppedProjection(pod); kind != "" {
			message := fmt.Sprintf("the cluster dropped the %s projection from volume %s of %s, so its files are missing; "+
				"use a grant instead, or upgrade to Kubernetes 1.37 and then delete the pod", kind, volume, each.Name)
			r.note(plan.Stale, v1alpha1.ReasonUnsupportedPodSpec, "%s", message)
			if pod.Template == each.Target {
				r.note(plan.Stalled, v1alpha1.ReasonUnsupportedPodSpec, "%s", message)
			}
		}
		for _, certificate := range record.PodCertificates(pod.Pod) {
			report := func(severity plan.Severity, state string) {
				r.note(severity, v1alpha1.ReasonRenewalOverdue, "in %s, the pod certificate from %s %s at %s, and its renewal is overdue; see `kubectl -n %s events --for pod/%[1]s`",
					each.Name, certificate.Signer, state, expiry.Format(certificate.NotAfter), pod.Namespace)
			}
			if s.Clock.Reached(certificate.NotAfter) {
				report(plan.Stale, "expired")
				report(plan.Degraded, "expired")
			} else if s.Clock.Reached(certificate.OverdueAt()) {
				report(plan.Degraded, "expires")
			}
		}
	}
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
