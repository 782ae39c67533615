// Package metricsapi serves metrics.k8s.io from inside the API server, so that `kubectl top` and
// HorizontalPodAutoscalers need no metrics-server.
//
// It has no APIService, listener or goroutine, and stores nothing. Discovery therefore cannot find it
// unavailable, and the APIService's name stays free for an installer, as Helm insists. While the
// group has any APIService, this package stands aside.
package metricsapi

import (
	"fmt"
	"net/http"
	"strings"
	"sync"

	apidiscoveryv2 "k8s.io/api/apidiscovery/v2"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apiserver/pkg/endpoints"
	"k8s.io/apiserver/pkg/endpoints/discovery"
	"k8s.io/apiserver/pkg/endpoints/discovery/aggregated"
	"k8s.io/apiserver/pkg/registry/rest"
	genericapiserver "k8s.io/apiserver/pkg/server"
	aggregator "k8s.io/kube-aggregator/pkg/apiserver"
	apiservicelisters "k8s.io/kube-aggregator/pkg/client/listers/apiregistration/v1"
	apiserver "k8s.io/kubernetes/cmd/kube-apiserver/app"
	"k8s.io/metrics/pkg/apis/metrics"
	"k8s.io/metrics/pkg/apis/metrics/install"
)

const groupPath = genericapiserver.APIGroupPrefix + "/" + metrics.GroupName

// ReaderRole lets the roles view, edit and admin read usage. Its name is not that of metrics-server's, which an installer would refuse to take over.
func ReaderRole() *rbacv1.ClusterRole {
	const aggregateTo = "rbac.authorization.k8s.io/aggregate-to-"
	return &rbacv1.ClusterRole{
		ObjectMeta: metav1.ObjectMeta{
			Name:   "podstead-metrics-reader",
			Labels: map[string]string{aggregateTo + "view": "true", aggregateTo + "edit": "true", aggregateTo + "admin": "true"},
		},
		Rules: []rbacv1.PolicyRule{{APIGroups: []string{metrics.GroupName}, Resources: []string{"pods", "nodes"}, Verbs: []string{"get", "list"}}},
	}
}

// api is the group's handler, and its part in discovery.
type api struct {
	codecs   serializer.CodecFactory
	handler  http.Handler
	group    metav1.APIGroup
	versions []apidiscoveryv2.APIVersionDiscovery

	apiServices apiservicelisters.APIServiceLister
	discovery   aggregated.ResourceManager

	mu     sync.Mutex
	listed bool
}

// NewServer returns Kubernetes' API server, with the group added behind its authentication and authorisation.
func NewServer(config *apiserver.Config) (*aggregator.APIAggregator, error) {
	// The API server runs both informers anyway, for its Node authoriser and NodeRestriction.
	core := config.KubeAPIs.ControlPlane.VersionedInformers.Core().V1()
	nodes := core.Nodes().Lister()
	usage := newCollector(nodes, newScraper(nodes, config.KubeAPIs.KubeletClientConfig).scrape)
	a, err := newAPI(map[string]rest.Storage{"nodes": &nodeStorage{nodes, usage}, "pods": &podStorage{core.Pods().Lister(), usage}})
	if err != nil {
		return nil, fmt.Errorf("setting up %s: %w", metrics.GroupName, err)
	}
	protect := config.Aggregator.GenericConfig.BuildHandlerChainFunc
	config.Aggregator.GenericConfig.BuildHandlerChainFunc = func(others http.Handler, c *genericapiserver.Config) http.Handler {
		return protect(a.before(others), c)
	}
	completed, err := config.Complete()
	if err != nil {
		return nil, err
	}
	server, err := apiserver.CreateServerChain(completed)
	if err != nil {
		return nil, err
	}
	a.apiServices = server.APIRegistrationInformers.Apiregistration().V1().APIServices().Lister()
	a.discovery = server.GenericAPIServer.AggregatedDiscoveryGroupManager.WithSource(aggregated.BuiltinSource)
	return server, nil
}

func newAPI(storage map[string]rest.Storage) (*api, error) {
	scheme, unversioned := runtime.NewScheme(), schema.GroupVersion{Version: "v1"}
	install.Install(scheme)
	metav1.AddToGroupVersion(scheme, unversioned)
	a := &api{codecs: serializer.NewCodecFactory(scheme), group: metav1.APIGroup{Name: metrics.GroupName}}
	routes := genericapiserver.NewAPIServerHandler(metrics.GroupName, a.codecs, func(h http.Handler) http.Handler { return h }, nil)
	for _, version := range scheme.PrioritizedVersionsForGroup(metrics.GroupName) {
		installer := endpoints.APIGroupVersion{
			Root: genericapiserver.APIGroupPrefix, GroupVersion: version, OptionsExternalVersion: &unversioned, Storage: storage,
			Serializer: a.codecs, ParameterCodec: metav1.ParameterCodec, Namer: meta.NewAccessor(),
			Typer: scheme, Creater: scheme, Defaulter: scheme, Convertor: scheme, UnsafeConvertor: scheme, ConvertabilityChecker: scheme, //nolint:misspell // Kubernetes names the field.
			// Nothing is written, so no OpenAPI models are needed.
			TypeConverter:              managedfields.NewDeducedTypeConverter(),
			EquivalentResourceRegistry: runtime.NewEquivalentResourceRegistry(),
		}
		resources, _, err := installer.InstallREST(routes.GoRestfulContainer)
		if err != nil {
			return nil, err
		}
		a.versions = append(a.versions, apidiscoveryv2.APIVersionDiscovery{Version: version.Version, Resources: resources, Freshness: apidiscoveryv2.DiscoveryFreshnessCurrent})
		a.group.Versions = append(a.group.Versions, metav1.GroupVersionForDiscovery{GroupVersion: version.String(), Version: version.Version})
	}
	a.group.PreferredVersion = a.group.Versions[0]
	routes.GoRestfulContainer.Add(discovery.NewAPIGroupHandler(a.codecs, a.group).WebService())
	a.handler = routes
	return a, nil
}

// before takes the group's requests, and passes on all others.
func (a *api) before(others http.Handler) http.Handler {
	groups := aggregated.WrapAggregatedDiscoveryToHandler(a.addedToGroupList(others), others, nil)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch path := strings.TrimSuffix(r.URL.Path, "/"); {
		case path == genericapiserver.APIGroupPrefix && a.updateDiscovery():
			groups.ServeHTTP(w, r)
		case (path == groupPath || strings.HasPrefix(path, groupPath+"/")) && !a.replaced():
			a.handler.ServeHTTP(w, r)
		default:
			others.ServeHTTP(w, r)
		}
	})
}
