package podcert

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/cert"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// needsNoNote is true if the cache can tell that an answer is not for an instance, or has been noted.
func (r *reconciler) needsNoNote(ctx context.Context, answered *request) bool {
	cached, err := get[corev1.Pod](ctx, r.client, answered.Namespace, answered.Spec.PodName)
	if err != nil || cached == nil || cached.UID != answered.Spec.PodUID {
		return false
	}
	_, due := expiryCondition(answered, cached)
	return !due
}

// noteExpiry tells a Workload when its pod's certificate expires. It follows the answer, as it may fail, or the operator stop.
func (r *reconciler) noteExpiry(ctx context.Context, answered *request) error {
	pod, err := get[corev1.Pod](ctx, r.live, answered.Namespace, answered.Spec.PodName)
	if err != nil {
		return err
	}
	condition, due := expiryCondition(answered, pod)
	if !due {
		return nil
	}
	// With the version among the differences, the patch cannot undo that of a later request.
	noted := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name, ResourceVersion: pod.ResourceVersion}}
	noted.Status.Conditions = []corev1.PodCondition{condition}
	return r.client.Status().Patch(ctx, noted, client.StrategicMergeFrom(&corev1.Pod{}))
}

// expiryCondition is due for an instance that has yet to show this certificate, or a later one. pod may be nil.
func expiryCondition(answered *request, pod *corev1.Pod) (condition corev1.PodCondition, due bool) {
	spec, status := &answered.Spec, &answered.Status
	if status.NotBefore == nil || status.BeginRefreshAt == nil || status.NotAfter == nil || pod == nil || pod.UID != spec.PodUID || !claimsInstance(pod) {
		return condition, false
	}
	issued := record.PodCertificate{Signer: spec.SignerName, NotBefore: status.NotBefore.Time, RefreshAt: status.BeginRefreshAt.Time, NotAfter: status.NotAfter.Time}
	if _, ours := render.ClassOfSigner(spec.SignerName); ours {
		issued.Services = servicesIn(status.CertificateChain, pod.Namespace)
	}
	condition = issued.Condition(ptr.Deref(spec.MaxExpirationSeconds, defaultExpirationSeconds))
	return condition, !slices.ContainsFunc(pod.Status.Conditions, func(has corev1.PodCondition) bool {
		return has.Type == condition.Type && !has.LastTransitionTime.Before(&condition.LastTransitionTime)
	})
}

// servicesIn undoes render.Host.DNSNames. The API server has checked that the chain can be read.
func servicesIn(chain, namespace string) []string {
	services := sets.New[string]()
	if parsed, err := cert.ParseCertsPEM([]byte(chain)); err == nil {
		for _, name := range parsed[0].DNSNames {
			if host, relative := strings.CutSuffix(name, "."+namespace+".svc"); relative {
				services.Insert(host[strings.LastIndex(host, ".")+1:])
			}
		}
	}
	return sets.List(services)
}
