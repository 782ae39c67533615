package podcert

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/render"
)

// conditionCertified has, as its message, the UID of the Workload whose names a pod was given. It lets an
// instance renew while it is on its way out. Unlike with metadata, a pod's author cannot write it.
const conditionCertified corev1.PodConditionType = v1alpha1.Prefix + "certified"

// servicePatience is how long a Workload's pod waits for a Service, which the operator makes at the same time.
const servicePatience = 30 * time.Second

// identity is the names that are a pod's own.
type identity struct {
	pki.Request
	// workload is set for an instance.
	workload types.UID
	// lacks is a Service whose name the pod may be able to have later.
	lacks string
}

// claimsInstance is true of a pod that a Workload of the name in its label would take for one of its own.
func claimsInstance(pod *corev1.Pod) bool {
	controller := metav1.GetControllerOfNoCopy(pod)
	return pod.Labels[v1alpha1.LabelWorkload] != "" && pod.Labels[v1alpha1.LabelInstance] == pod.Name &&
		(controller == nil || controller.Kind == v1alpha1.WorkloadKind.Kind && controller.APIVersion == v1alpha1.GroupVersion.String())
}

// hostsOf are those that a pod could have, if their Services agree. workload may be nil.
func hostsOf(pod *corev1.Pod, workload *v1alpha1.Workload) []render.Host {
	switch {
	case workload != nil && claimsInstance(pod):
		headless := cmp.Or(pod.Spec.Subdomain, render.Templates(&workload.Spec)[""].Headless(workload))
		return render.PodCertificateHosts(workload, headless, instance.Instance{Name: pod.Name})
	case pod.Spec.Subdomain != "" && pod.Spec.Hostname == pod.Name:
		// Any number of pods can have one hostname, but only one can have it as its name.
		return []render.Host{{Hostname: pod.Name, Service: pod.Spec.Subdomain}}
	}
	return nil
}

// identify gives a pod's names, or says why it must wait for them.
func identify(s *snapshot) (own identity, why string) {
	pod := s.pod
	var agrees func(*corev1.Service) bool
	limit := patience
	if claimsInstance(pod) {
		// A plain pod's certificate would have an instance that is about to be adopted run without its names.
		of, why := instanceOf(pod, s.workload)
		if why != "" {
			return identity{}, why
		}
		own, limit = identity{Request: grant.InstanceRequest(s.workload, of, s.clusterDomain, ""), workload: s.workload.UID}, servicePatience
		agrees = func(service *corev1.Service) bool { return observe.OwnershipOf(s.workload, service) == observe.Owned }
	} else {
		own.Request = grant.PeerRequest(fmt.Sprintf("pod %.60s", pod.Name), s.clusterDomain, pod.Namespace, "/sa/"+pod.Spec.ServiceAccountName)
		agrees = func(service *corev1.Service) bool { return namesPlainPod(service, pod) }
	}

	for _, host := range hostsOf(pod, s.workload) {
		if service := s.services[host.Service]; service != nil && agrees(service) {
			own.DNSNames = append(own.DNSNames, host.DNSNames(pod.Namespace, s.clusterDomain)...)
		} else {
			own.lacks = host.Service
		}
	}
	if own.lacks != "" && s.age() < limit && !s.renews() {
		return identity{}, "Service " + own.lacks + " is not yet one that names the pod"
	}
	return own, ""
}

// instanceOf does not go by labels and owners alone, which anybody can copy. The Workload's status must
// list the instance, and there is only one pod of that name.
func instanceOf(pod *corev1.Pod, workload *v1alpha1.Workload) (of instance.Instance, why string) {
	name := pod.Labels[v1alpha1.LabelWorkload]
	if workload == nil || observe.OwnershipOf(workload, pod) != observe.Owned {
		return of, fmt.Sprintf("the pod has the labels of an instance, but no Workload %s controls it; create that, or remove the labels", name)
	}
	of, labelled := instance.FromLabels(workload, pod.Labels)
	if !labelled || certifiedFor(pod) != workload.UID && !slices.Contains(instance.FromStatus(workload).Wanted, of) {
		return of, fmt.Sprintf("the status of Workload %s does not list the pod as one of its instances", name)
	}
	return of, ""
}

func certifiedFor(pod *corev1.Pod) types.UID {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == conditionCertified {
			return types.UID(condition.Message)
		}
	}
	return ""
}

// namesPlainPod is true of a headless Service that selects the pod, as a StatefulSet's does, unless it is a Workload's.
func namesPlainPod(service *corev1.Service, pod *corev1.Pod) bool {
	return service.Spec.ClusterIP == corev1.ClusterIPNone && service.Labels[v1alpha1.LabelWorkload] == "" &&
		len(service.Spec.Selector) > 0 && labels.SelectorFromSet(service.Spec.Selector).Matches(labels.Set(pod.Labels))
}
