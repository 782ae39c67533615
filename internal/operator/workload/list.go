package workload

import (
	"context"
	"errors"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/types"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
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

// listFromInformers hands out the cached objects themselves. A client's List copies each, which costs more than the rest of a pass.
func listFromInformers(ctx context.Context, informers cache.Informers) (lister, error) {
	var (
		pods     index[corev1.Pod, *corev1.Pod]
		claims   index[corev1.PersistentVolumeClaim, *corev1.PersistentVolumeClaim]
		services index[corev1.Service, *corev1.Service]
		slices   index[discoveryv1.EndpointSlice, *discoveryv1.EndpointSlice]
		secrets  index[corev1.Secret, *corev1.Secret]
		history  index[appsv1.ControllerRevision, *appsv1.ControllerRevision]
		jobs     index[batchv1.Job, *batchv1.Job]
	)
	err := errors.Join(history.add(ctx, informers), services.add(ctx, informers), slices.add(ctx, informers),
		secrets.add(ctx, informers), claims.add(ctx, informers), jobs.add(ctx, informers), pods.add(ctx, informers))
	return func(_ context.Context, s *observe.Snapshot) error {
		of := client.ObjectKeyFromObject(s.Workload)
		return errors.Join(history.find(of, &s.History), services.find(of, &s.Services), slices.find(of, &s.Slices),
			secrets.find(of, &s.Secrets), claims.find(of, &s.Claims), jobs.find(of, &s.Jobs), pods.find(of, &s.Pods))
	}, err
}

// index finds the cached objects of one kind by their Workload label.
type index[T any, P interface {
	*T
	client.Object
}] struct{ indexer toolscache.Indexer }

func (i *index[T, P]) add(ctx context.Context, informers cache.Informers) error {
	informer, err := informers.GetInformer(ctx, P(new(T)))
	if err != nil {
		return err
	}
	shared, ok := informer.(toolscache.SharedIndexInformer)
	if !ok {
		return fmt.Errorf("the informer of %T has no indexer", P(nil))
	}
	i.indexer = shared.GetIndexer()
	return shared.AddIndexers(toolscache.Indexers{workloadIndex: func(item any) ([]string, error) {
		object := item.(P)
		if name := object.GetLabels()[v1alpha1.LabelWorkload]; name != "" {
			return []string{types.NamespacedName{Namespace: object.GetNamespace(), Name: name}.String()}, nil
		}
		return nil, nil
	}})
}

func (i *index[T, P]) find(workload types.NamespacedName, into *[]P) error {
	items, err := i.indexer.ByIndex(workloadIndex, workload.String())
	*into = make([]P, len(items))
	for n, item := range items {
		(*into)[n] = item.(P)
	}
	return err
}
