package observe

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
)

const (
	// ManualEndpointManager marks the EndpointSlices that the operator writes itself.
	ManualEndpointManager = "operator.podstead.dev"
	// LabelPlaceholderFor names the Workload of a placeholder: a pod that asks the scheduler, and any autoscaler, for the
	// room that a successor needs, and never runs. It has no other label, so that no Service, budget or affinity selects it.
	LabelPlaceholderFor = v1alpha1.Prefix + "placeholder-for"
)

// IsPlaceholder tells one from a pod of an instance.
func IsPlaceholder(pod metav1.Object) bool {
	return pod.GetLabels()[LabelPlaceholderFor] != "" && pod.GetLabels()[v1alpha1.LabelWorkload] == ""
}

// PlaceholderOwner is the pod to be replaced. It is zero in a placeholder that was restored from a backup.
func PlaceholderOwner(placeholder *corev1.Pod) metav1.OwnerReference {
	return ptr.Deref(metav1.GetControllerOfNoCopy(placeholder), metav1.OwnerReference{})
}

// index leaves out what is not the Workload's. If that holds a wanted name, creating it fails and says so.
func index(s *State) {
	s.Service, s.Secret = usable(s, s.Services), usable(s, s.Secrets)
	s.Memo.begin(s)

	s.PodOf, s.Placeholder = make(map[string]*Pod, len(s.Pods)), map[string]*corev1.Pod{}
	for _, pod := range s.Pods {
		if of, ok := instance.FromLabels(s.Workload, pod.Labels); ok && of.Name == pod.Name && s.MayUse(pod) {
			s.PodOf[of.Name] = observePod(s, pod, of)
		} else if IsPlaceholder(pod) {
			s.Placeholder[pod.Name] = pod
		}
	}

	s.ClaimsOf = make(map[string][]Claim, len(s.Pods))
	for _, claim := range s.Claims {
		if found, ok := recognise(s, claim); ok {
			s.ClaimsOf[found.Instance.Name] = append(s.ClaimsOf[found.Instance.Name], found)
		}
	}
	for _, claims := range s.ClaimsOf {
		slices.SortFunc(claims, func(a, b Claim) int { return cmp.Compare(a.Name, b.Name) })
	}

	s.ManualEndpointOf = map[string]*discoveryv1.EndpointSlice{}
	for _, slice := range s.Slices {
		pod, owner := s.PodOf[slice.Labels[v1alpha1.LabelInstance]], metav1.GetControllerOfNoCopy(slice)
		if pod != nil && owner != nil && owner.UID == pod.UID && slice.Labels[discoveryv1.LabelManagedBy] == ManualEndpointManager {
			s.ManualEndpointOf[pod.Name] = slice
		}
	}
}

func usable[T metav1.Object](s *State, all []T) map[string]T {
	byName := make(map[string]T, len(all))
	for _, object := range all {
		if s.MayUse(object) {
			byName[object.GetName()] = object
		}
	}
	return byName
}
