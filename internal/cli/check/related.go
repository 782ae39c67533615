package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

// relatedObjects are what the Workloads have to live beside: the cluster's objects, and other kinds in the input.
type relatedObjects struct {
	workloads map[types.NamespacedName]*v1alpha1.Workload
	claims    map[types.NamespacedName]*corev1.PersistentVolumeClaim
	// claimsOf has the claims by the Workload that their label names.
	claimsOf map[types.NamespacedName][]*corev1.PersistentVolumeClaim
	// taken holds the names of the objects.
	taken     map[name]holder
	selectors selectorIndex
}

func newRelatedObjects(request Request) (relatedObjects, error) {
	n := relatedObjects{
		workloads: map[types.NamespacedName]*v1alpha1.Workload{},
		claims:    map[types.NamespacedName]*corev1.PersistentVolumeClaim{},
		claimsOf:  map[types.NamespacedName][]*corev1.PersistentVolumeClaim{},
		taken:     map[name]holder{},
	}
	for i, workload := range request.Existing.Workloads {
		n.workloads[types.NamespacedName{Namespace: workload.Namespace, Name: workload.Name}] = &request.Existing.Workloads[i]
	}
	take := func(wanted name, by metav1.Object, where string) {
		n.taken[wanted] = holder{
			workload:    types.NamespacedName{Namespace: by.GetNamespace(), Name: by.GetLabels()[v1alpha1.LabelWorkload]},
			description: where,
		}
	}
	services := map[name]*corev1.Service{}
	addService := func(service *corev1.Service, where string) {
		key := name{kindService, service.Namespace, service.Name}
		services[key] = service
		take(key, service, "one "+where)
		described := fmt.Sprintf("that of Service %s/%s %s", service.Namespace, service.Name, where)
		take(name{kind: kindAddress, name: service.Spec.ClusterIP}, service, described)
		for _, port := range service.Spec.Ports {
			if port.NodePort != 0 {
				take(nodePortName(port.NodePort), service, described)
			}
		}
	}

	for i := range request.Existing.Services {
		addService(&request.Existing.Services[i], "in the cluster")
	}
	exists := func(kind string, object metav1.Object) {
		take(name{kind, object.GetNamespace(), object.GetName()}, object, "one in the cluster")
	}
	for i := range request.Existing.Pods {
		exists(kindPod, &request.Existing.Pods[i])
	}
	for i := range request.Existing.Claims {
		claim := &request.Existing.Claims[i]
		exists(kindClaim, claim)
		n.claims[types.NamespacedName{Namespace: claim.Namespace, Name: claim.Name}] = claim
		owner := types.NamespacedName{Namespace: claim.Namespace, Name: claim.Labels[v1alpha1.LabelWorkload]}
		n.claimsOf[owner] = append(n.claimsOf[owner], claim)
	}
	for i := range request.Existing.Budgets {
		exists(kindBudget, &request.Existing.Budgets[i])
	}
	for _, document := range request.Documents {
		meta := metav1.ObjectMeta{Namespace: cmp.Or(document.Object.GetNamespace(), request.Namespace), Labels: document.Object.GetLabels()}
		switch {
		case document.Is("", kindService):
			var service corev1.Service
			if err := document.Decode(&service); err != nil {
				return relatedObjects{}, err
			}
			service.Namespace = meta.Namespace
			addService(&service, "in "+document.File)
		case document.Is("", kindPod), document.Is("", kindClaim), document.Is("policy", kindBudget):
			take(name{document.Object.GetKind(), meta.Namespace, document.Object.GetName()}, &meta, "one in "+document.File)
		}
	}
	n.selectors = indexSelectors(slices.Collect(maps.Values(services)))
	return n, nil
}

type label struct{ namespace, key, value string }

// selectorIndex files each Service that drops unready pods under the rarest label that it selects,
// so that a pod is compared with few of them.
type selectorIndex map[label][]*corev1.Service

func indexSelectors(services []*corev1.Service) selectorIndex {
	services = slices.DeleteFunc(services, func(s *corev1.Service) bool {
		return len(s.Spec.Selector) == 0 || s.Spec.PublishNotReadyAddresses || s.Spec.Type == corev1.ServiceTypeExternalName
	})
	uses := map[label]int{}
	for _, service := range services {
		for key, value := range service.Spec.Selector {
			uses[label{service.Namespace, key, value}]++
		}
	}
	index := selectorIndex{}
	for _, service := range services {
		var rarest label
		for key, value := range service.Spec.Selector {
			if next := (label{service.Namespace, key, value}); uses[rarest] == 0 || uses[next] < uses[rarest] {
				rarest = next
			}
		}
		index[rarest] = append(index[rarest], service)
	}
	return index
}

// checkServices finds the Services in which the operator cannot keep a pod whose optional sidecar fails.
func (s *subject) checkServices(index selectorIndex) {
	var optional []string
	for _, sidecar := range s.workload.Spec.Sidecars {
		if !sidecar.Essential {
			optional = append(optional, sidecar.Name)
		}
	}
	if len(optional) == 0 || len(index) == 0 {
		return
	}
	selecting := map[string]bool{}
	for _, of := range s.workload.Instances.Wanted {
		carried := labels.Set(render.PodLabels(s.workload.Workload, s.workload.Templates[of.Template], of))
		for key, value := range carried {
			for _, service := range index[label{s.workload.Namespace, key, value}] {
				if labels.ValidatedSetSelector(service.Spec.Selector).Matches(carried) {
					selecting[service.Name] = true
				}
			}
		}
	}
	// One that has the main Service's name is the Workload's own, or else a conflict of names.
	if render.HasMainService(s.workload.Workload) {
		delete(selecting, s.workload.Name)
	}
	for service := range selecting {
		s.report(CodeForeignService, "spec.sidecars["+optional[0]+"]",
			"Service %s selects these pods, and would be emptied if %s broke, as only the Workload's own Services keep such a pod; "+
				"send its clients to those, set its publishNotReadyAddresses, or accept this with essential: true",
			service, strings.Join(optional, " or "))
	}
}
