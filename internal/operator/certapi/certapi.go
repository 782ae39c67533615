// Package certapi reaches PodCertificateRequests and ClusterTrustBundles in whichever version a cluster
// serves. It may serve none, and an upgrade can change that while the operator runs.
package certapi

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	certificatesv1 "k8s.io/api/certificates/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// Resource is one of the two.
type Resource string

// The resources.
const (
	Requests Resource = "podcertificaterequests"
	Bundles  Resource = "clustertrustbundles"
)

// versions are in order of preference. They differ only in which fields they have, so one Go type reads them all.
var versions = []string{"v1", "v1beta1", "v1alpha1"}

// Discover lists what a cluster serves in a group and version.
type Discover func(ctx context.Context, groupVersion string) (*metav1.APIResourceList, error)

// API knows which versions a cluster serves.
type API struct {
	client   dynamic.Interface
	discover Discover

	mu sync.Mutex
	// served is nil until the cluster has answered, and empty unless it has both resources.
	served map[Resource]schema.GroupVersionResource
}

// New asks nothing of the cluster yet.
func New(client dynamic.Interface, discover Discover) *API {
	return &API{client: client, discover: discover}
}

// For is New for a manager's cluster.
func For(mgr manager.Manager) (*API, error) {
	client, err := dynamic.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	discoverer, err := discovery.NewDiscoveryClientForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	return New(client, discoverer.ServerResourcesForGroupVersionWithContext), nil
}

// ErrNotServed says that the cluster has no pod certificates.
var ErrNotServed = errors.New("the cluster does not serve both PodCertificateRequests and ClusterTrustBundles")

// Client is for one resource, in the version that the cluster served when it was last asked.
type Client struct {
	dynamic.NamespaceableResourceInterface
	APIVersion string
}

// Client fails with ErrNotServed on an older cluster, and on any if the API is nil.
func (a *API) Client(ctx context.Context, resource Resource) (Client, error) {
	if a == nil {
		return Client{}, ErrNotServed
	}
	return a.clientFor(ctx, resource, false)
}

func (a *API) clientFor(ctx context.Context, resource Resource, askAgain bool) (Client, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.served == nil || askAgain {
		served, err := a.ask(ctx)
		if err != nil {
			return Client{}, fmt.Errorf("asking which versions of %s the cluster serves: %w", certificatesv1.GroupName, err)
		}
		a.served = served
	}
	found, served := a.served[resource]
	if !served {
		return Client{}, ErrNotServed
	}
	return Client{a.client.Resource(found), found.GroupVersion().String()}, nil
}

func (a *API) ask(ctx context.Context) (map[Resource]schema.GroupVersionResource, error) {
	served, both := map[Resource]schema.GroupVersionResource{}, []Resource{Requests, Bundles}
	for _, version := range versions {
		in := schema.GroupVersion{Group: certificatesv1.GroupName, Version: version}
		list, err := a.discover(ctx, in.String())
		if apierrors.IsNotFound(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		for _, each := range list.APIResources {
			if resource := Resource(each.Name); slices.Contains(both, resource) && served[resource].Empty() {
				served[resource] = in.WithResource(each.Name)
			}
		}
		if len(served) == len(both) {
			return served, nil
		}
	}
	clear(served)
	return served, nil
}

// Read gets an object as a T, which is nil if there is none.
func Read[T any](ctx context.Context, from dynamic.ResourceInterface, name string) (*T, error) {
	raw, err := from.Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	typed := new(T)
	return typed, runtime.DefaultUnstructuredConverter.FromUnstructured(raw.Object, typed)
}

// Encode turns an object into one of the client's version.
func (c Client) Encode(kind string, object runtime.Object) (*unstructured.Unstructured, error) {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	if err != nil {
		return nil, err
	}
	raw := &unstructured.Unstructured{Object: fields}
	raw.SetAPIVersion(c.APIVersion)
	raw.SetKind(kind)
	return raw, nil
}
