package observe

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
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

func indexServices(s *State) {
	s.Service = make(map[string]*corev1.Service, len(s.Services))
	for _, service := range s.Services {
		if s.MayUse(service) {
			s.Service[service.Name] = service
		}
	}
}

// index leaves out what is not the Workload's. If that holds a wanted name, creating it fails and says so.
func index(s *State, memo *Memo) {
	s.Secret = make(map[string]*corev1.Secret, len(s.Secrets))
	for _, secret := range s.Secrets {
		if meta := memo.secrets.get(&secret.ObjectMeta, func() metadata { return metadataOf(s, secret) }); meta.ownership.usable() && record.JobOf(secret) == "" {
			s.Secret[secret.Name] = secret
			s.noteRestored(secret, meta.fromVelero)
		}
	}

	s.PodOf, s.Placeholder = make(map[string]*Pod, len(s.Pods)), map[string]*corev1.Pod{}
	pods := make([]Pod, len(s.Pods))
	for i, live := range s.Pods {
		if parsed := memo.pods.get(&live.ObjectMeta, func() parsedPod { return parsePod(s, live) }); parsed.ofInstance {
			pods[i] = parsed.Pod
			s.PodOf[live.Name] = observePod(s, &pods[i], live, parsed)
		} else if IsPlaceholder(live) {
			s.Placeholder[live.Name] = live
		}
	}

	s.ClaimsOf = make(map[string][]Claim, len(s.Pods))
	for _, claim := range s.Claims {
		found := *memo.claims.get(&claim.ObjectMeta, func() Claim { return parseClaim(s, claim) })
		if found.PersistentVolumeClaim = claim; found.ofInstance {
			s.ClaimsOf[found.Instance.Name] = append(s.ClaimsOf[found.Instance.Name], found)
		}
		s.noteRestored(claim, found.fromVelero)
	}
	for _, claims := range s.ClaimsOf {
		slices.SortFunc(claims, func(a, b Claim) int { return cmp.Compare(a.Name, b.Name) })
	}
	indexManualEndpoints(s)
}

func indexManualEndpoints(s *State) {
	s.ManualEndpointOf, s.FollowerEndpointOf = map[string]*discoveryv1.EndpointSlice{}, map[string]*discoveryv1.EndpointSlice{}
	for _, slice := range s.Slices {
		pod, owner := s.PodOf[slice.Labels[v1alpha1.LabelInstance]], metav1.GetControllerOfNoCopy(slice)
		switch {
		case pod == nil || owner == nil || owner.UID != pod.UID || slice.Labels[discoveryv1.LabelManagedBy] != ManualEndpointManager:
		case slice.Labels[discoveryv1.LabelServiceName] == render.FollowersName(s.Workload.Name):
			s.FollowerEndpointOf[pod.Name] = slice
		default:
			s.ManualEndpointOf[pod.Name] = slice
		}
	}
}
