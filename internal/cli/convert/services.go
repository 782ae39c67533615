package convert

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

const (
	// drainSeconds is what a Workload with a main Service has by default.
	drainSeconds              = 2
	annotationTolerateUnready = "service.alpha.kubernetes.io/tolerate-unready-endpoints"
)

// selectingServices are copies of the Services that select every pod.
func (c *converter) selectingServices() (found []*corev1.Service) {
	for i := range c.related.Services {
		service := &c.related.Services[i]
		if len(service.Spec.Selector) > 0 && labels.SelectorFromSet(service.Spec.Selector).Matches(labels.Set(c.spec.Pod.Labels)) {
			found = append(found, service.DeepCopy())
		}
	}
	return found
}

// services takes the two that a Workload has. headless is empty if the original does not name one.
func (c *converter) services(selecting []*corev1.Service, headless string) {
	name := c.Workload.Name
	for _, service := range selecting {
		if service.Spec.ClusterIP == corev1.ClusterIPNone && (service.Name == name || service.Name == name+"-headless") {
			headless = cmp.Or(headless, service.Name)
		}
	}
	if headless = cmp.Or(headless, name+"-headless"); headless != name+"-headless" {
		c.spec.Service.HeadlessName = headless
	}

	for _, service := range selecting {
		source, isHeadless := Source{KindService, service.Name}, service.Spec.ClusterIP == corev1.ClusterIPNone
		switch {
		case service.Name != headless && (service.Name != name || isHeadless):
			c.Kept = append(c.Kept, service.Name)
			c.addNote(source, "", "keep it: a Workload makes no Service of this name, and the pods keep the labels that it selects")
			continue
		case service.Name == headless:
			c.headless(source, service)
		default:
			c.mainService(source, service)
		}
		c.Replaced = append(c.Replaced, source)
		clearServiceDefaults(service)
		c.reportRest(source, service)
	}

	for _, derived := range render.Services(c.Workload, nil) {
		source := Source{KindService, derived.Name}
		switch {
		case slices.Contains(c.Replaced, source):
		case slices.ContainsFunc(c.related.Services, func(s corev1.Service) bool { return s.Name == derived.Name }):
			c.lose(source, "metadata.name", "the Workload needs this name for a Service that is not like this one; rename one of them")
		default:
			c.addNote(source, "", "the Workload adds this Service")
		}
	}
	if len(c.Kept) > 0 && !render.HasMainService(c.Workload) {
		c.spec.Rollout.DrainSeconds = new(int32(drainSeconds))
	}
}

func clearServiceDefaults(service *corev1.Service) {
	service.TypeMeta, service.Status, service.Spec.Selector = metav1.TypeMeta{}, corev1.ServiceStatus{}, nil
	clearBookkeeping(&service.ObjectMeta)
	spec := &service.Spec
	takeIf(&spec.Type, corev1.ServiceTypeClusterIP)
	takeIf(&spec.SessionAffinity, corev1.ServiceAffinityNone)
	takeIfSet(&spec.InternalTrafficPolicy, corev1.ServiceInternalTrafficPolicyCluster)
	takeIfSet(&spec.AllocateLoadBalancerNodePorts, true)
	takeIfSet(&spec.IPFamilyPolicy, corev1.IPFamilyPolicySingleStack)
	if len(spec.ClusterIPs) == 1 {
		spec.ClusterIPs, spec.IPFamilies = nil, nil
	}
}

func (c *converter) headless(source Source, service *corev1.Service) {
	if take(&service.Spec.ClusterIP) != corev1.ClusterIPNone {
		c.lose(source, "spec.clusterIP", "the Service that names the pods becomes headless, and has no address of its own; give its clients another Service first")
	}
	clearBookkeeping(&service.ObjectMeta)
	if _, set := service.Annotations[annotationTolerateUnready]; set {
		delete(service.Annotations, annotationTolerateUnready)
		c.note(source, "metadata.annotations["+annotationTolerateUnready+"]", "it is left out, since Kubernetes ignores it; publishNotReadyAddresses does its job")
	}
	to := &v1alpha1.HeadlessService{Metadata: v1alpha1.Metadata{Labels: take(&service.Labels), Annotations: take(&service.Annotations)}, PortNames: map[string]string{}}
	if !take(&service.Spec.PublishNotReadyAddresses) {
		to.PublishNotReadyAddresses = new(false)
	}
	named := map[string]bool{}
	for i := range service.Spec.Ports {
		exposed := &service.Spec.Ports[i]
		provided, ok := c.provided(source, i, exposed)
		// What is left of a second port with the same target is reported.
		if !ok || named[provided.Name] {
			continue
		}
		named[provided.Name] = true
		if name := take(&exposed.Name); name != "" && name != provided.Name {
			to.PortNames[provided.Name] = name
		}
		if port := take(&exposed.Port); port != provided.ContainerPort {
			c.note(source, fmt.Sprintf("spec.ports[%d].port", i), "it becomes %d, since a headless Service's clients reach the pods' own port", provided.ContainerPort)
		}
	}
	if len(to.Labels)+len(to.Annotations)+len(to.PortNames) > 0 || to.PublishNotReadyAddresses != nil {
		c.spec.Service.Headless = to
	}
}

func (c *converter) mainService(source Source, service *corev1.Service) {
	spec, to := &service.Spec, c.spec.Service
	// The address of an object that was read from a cluster is most likely the cluster's choice.
	if address := take(&spec.ClusterIP); service.UID == "" {
		to.ClusterIP = address
	} else if address != "" {
		c.note(source, "spec.clusterIP", "if the Service is made again, it gets another address; set service.clusterIP to keep %s", address)
	}
	clearBookkeeping(&service.ObjectMeta)
	takeIf(&spec.Type, corev1.ServiceTypeClusterIP)
	takeIf(&spec.ExternalTrafficPolicy, corev1.ServiceExternalTrafficPolicyCluster)
	to.Labels, to.Annotations = take(&service.Labels), take(&service.Annotations)
	to.Type, to.PublishNotReadyAddresses = take(&spec.Type), take(&spec.PublishNotReadyAddresses)
	if to.Type != "" {
		to.ExternalTrafficPolicy = take(&spec.ExternalTrafficPolicy)
	}

	plain := true
	for i := range spec.Ports {
		exposed := &spec.Ports[i]
		provided, ok := c.provided(source, i, exposed)
		if !ok {
			continue
		}
		takeIf(&exposed.Port, provided.ContainerPort)
		port := v1alpha1.ServicePort{Name: provided.Name, As: new(take(&exposed.Name)), Port: take(&exposed.Port), NodePort: take(&exposed.NodePort)}
		takeIfSet(&port.As, port.Name)
		if slices.ContainsFunc(to.Ports, func(p v1alpha1.ServicePort) bool { return p.Name == port.Name }) {
			c.lose(source, fmt.Sprintf("spec.ports[%d]", i), "an earlier port leads to %s too, and a Workload's Service has each once", port.Name)
			continue
		}
		to.Ports, plain = append(to.Ports, port), plain && port == v1alpha1.ServicePort{Name: port.Name}
	}
	if plain && len(to.Ports) == len(render.ProvidedPorts(c.spec)) {
		to.Ports = nil
	}
}

// provided takes the target of a Service's port.
func (c *converter) provided(source Source, index int, exposed *corev1.ServicePort) (corev1.ContainerPort, bool) {
	for _, port := range render.ProvidedPorts(c.spec) {
		if leadsTo(*exposed, port) {
			take(&exposed.TargetPort)
			take(&exposed.Protocol)
			return port, true
		}
	}
	target := targetOf(take(exposed))
	c.lose(source, fmt.Sprintf("spec.ports[%d]", index), "no container has the port %s", &target)
	return corev1.ContainerPort{}, false
}
