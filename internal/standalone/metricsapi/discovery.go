package metricsapi

import (
	"encoding/json"
	"net/http"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/endpoints/handlers/negotiation"
	"k8s.io/apiserver/pkg/endpoints/handlers/responsewriters"
	"k8s.io/apiserver/pkg/util/responsewriter"
	apiregistrationv1 "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"
	"k8s.io/metrics/pkg/apis/metrics"
)

// replaced reports whether another server has any version of the group. To keep the others would have
// kubectl and the autoscaler read from different servers.
func (a *api) replaced() bool {
	all, _ := a.apiServices.List(labels.Everything()) // a cache's List cannot fail
	return slices.ContainsFunc(all, func(s *apiregistrationv1.APIService) bool { return s.Spec.Group == metrics.GroupName })
}

// updateDiscovery adds the group to aggregated discovery or removes it, and reports whether it is now there.
func (a *api) updateDiscovery() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch replaced := a.replaced(); {
	case replaced && a.listed:
		a.discovery.RemoveGroup(metrics.GroupName)
		a.listed = false
	case !replaced && !a.listed:
		for _, version := range a.versions {
			a.discovery.AddGroupVersion(metrics.GroupName, version)
		}
		a.listed = true
	}
	return a.listed
}

// addedToGroupList serves the older form of discovery, which the aggregator makes from APIServices alone.
func (a *api) addedToGroupList(others http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		plain, answer := r.Clone(r.Context()), responsewriter.NewInMemoryResponseWriter()
		plain.Header.Set("Accept", runtime.ContentTypeJSON)
		plain.Header.Del("Accept-Encoding")
		others.ServeHTTP(answer, plain)
		var list metav1.APIGroupList
		if answer.RespCode() != http.StatusOK || json.Unmarshal(answer.Data(), &list) != nil {
			others.ServeHTTP(w, r)
			return
		}
		if !slices.ContainsFunc(list.Groups, func(g metav1.APIGroup) bool { return g.Name == metrics.GroupName }) {
			list.Groups = append(list.Groups, a.group)
		}
		responsewriters.WriteObjectNegotiated(a.codecs, negotiation.DefaultEndpointRestrictions, schema.GroupVersion{}, w, r, http.StatusOK, &list, false)
	})
}
