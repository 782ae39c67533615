package certapi

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic/fake"
	clienttesting "k8s.io/client-go/testing"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

const group = "certificates.k8s.io"

var errAbsent = apierrors.NewNotFound(schema.GroupResource{}, "")

// serving lists resources by version.
type serving map[string][]Resource

func (s serving) discover(_ context.Context, groupVersion string) (*metav1.APIResourceList, error) {
	resources, served := s[groupVersion[len(group)+1:]]
	if !served {
		return nil, errAbsent
	}
	list := &metav1.APIResourceList{}
	for _, resource := range resources {
		list.APIResources = append(list.APIResources, metav1.APIResource{Name: string(resource)})
	}
	return list, nil
}

func TestEachResourceIsUsedInItsNewestVersion(t *testing.T) {
	for _, c := range []struct {
		serving           serving
		requests, bundles string
	}{
		{serving{"v1": {"certificatesigningrequests"}}, "", ""},
		{serving{"v1beta1": {Bundles}}, "", ""},
		{serving{"v1alpha1": {Requests, Bundles}, "v1beta1": {Bundles}}, "v1alpha1", "v1beta1"},
		{serving{"v1": {Requests, Bundles}, "v1beta1": {Requests, Bundles}}, "v1", "v1"},
	} {
		api := New(fake.NewSimpleDynamicClient(runtime.NewScheme()), c.serving.discover)
		for resource, want := range map[Resource]string{Requests: c.requests, Bundles: c.bundles} {
			got, err := api.Client(t.Context(), resource)
			if want == "" && !errors.Is(err, ErrNotServed) || want != "" && got.APIVersion != group+"/"+want {
				t.Errorf("of %v, %s are in %q (%v)", c.serving, resource, got.APIVersion, err)
			}
		}
	}
}

func TestAWatchFollowsUpgradesOfTheCluster(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var objects []runtime.Object
		for _, version := range versions {
			objects = append(objects, &unstructured.Unstructured{Object: map[string]any{
				"apiVersion": group + "/" + version, "kind": "PodCertificateRequest", "metadata": map[string]any{"namespace": "a", "name": version},
			}})
		}
		var current atomic.Value
		current.Store("none")
		cluster, stream := fake.NewSimpleDynamicClient(runtime.NewScheme(), objects...), make(chan watch.Interface, 100)
		cluster.PrependReactor("list", "*", func(action clienttesting.Action) (bool, runtime.Object, error) {
			return action.GetResource().Version != current.Load(), nil, errAbsent
		})
		cluster.PrependWatchReactor("*", func(action clienttesting.Action) (bool, watch.Interface, error) {
			if action.GetResource().Version != current.Load() {
				return true, nil, errAbsent
			}
			opened := watch.NewFake()
			stream <- opened
			return true, opened, nil
		})
		api := New(cluster, func(ctx context.Context, groupVersion string) (*metav1.APIResourceList, error) {
			return serving{current.Load().(string): {Requests, Bundles}}.discover(ctx, groupVersion)
		})
		queue := workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[reconcile.Request]())
		defer queue.ShutDown()
		itself := func(raw *unstructured.Unstructured) types.NamespacedName { return client.ObjectKeyFromObject(raw) }
		if err := api.Watch(Requests, "", itself).Start(t.Context(), queue); err != nil {
			t.Fatal(err)
		}

		if time.Sleep(time.Hour); len(cluster.Actions()) > 0 {
			t.Errorf("an older cluster was asked for %v", cluster.Actions())
		}
		for _, version := range []string{"v1beta1", "v1"} {
			current.Store(version)
			for len(stream) > 0 {
				(<-stream).Stop()
			}
			if time.Sleep(2 * time.Minute); queue.Len() != 1 {
				t.Fatalf("%d requests were noticed in %s", queue.Len(), version)
			}
			if got, _ := queue.Get(); got.Name != version {
				t.Errorf("%s was noticed in %s", got, version)
			}
		}
	})
}
