package workload

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
)

// lister gives a snapshot the objects that carry its Workload's label. It reads the pods last.
type lister func(ctx context.Context, s *observe.Snapshot) error

func listByLabel(from client.Reader) lister {
	return func(ctx context.Context, s *observe.Snapshot) error {
		var (
			pods     corev1.PodList
			claims   corev1.PersistentVolumeClaimList
			services corev1.ServiceList
			slices   discoveryv1.EndpointSliceList
			secrets  corev1.SecretList
			history  appsv1.ControllerRevisionList
			jobs     batchv1.JobList
		)
		for _, list := range []client.ObjectList{&history, &services, &slices, &secrets, &claims, &jobs, &pods} {
			err := from.List(ctx, list, client.InNamespace(s.Workload.Namespace), client.MatchingLabels{v1alpha1.LabelWorkload: s.Workload.Name}, client.UnsafeDisableDeepCopy)
			if err != nil {
				return err
			}
		}
		s.History, s.Services, s.Slices = observe.Pointers(history.Items), observe.Pointers(services.Items), observe.Pointers(slices.Items)
		s.Secrets, s.Claims, s.Pods = observe.Pointers(secrets.Items), observe.Pointers(claims.Items), observe.Pointers(pods.Items)
		s.Jobs = observe.Pointers(jobs.Items)
		return nil
	}
}
