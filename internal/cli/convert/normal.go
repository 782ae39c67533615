package convert

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	coredefaults "k8s.io/kubernetes/pkg/apis/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

// The normal form of an object has its defaults filled in, one spelling for all that mean the same, and
// none of what the operator adds to every Workload's. Whatever it leaves out can never be reported.

func normalMeta(meta metav1.ObjectMeta) metav1.ObjectMeta {
	meta = *meta.DeepCopy()
	clearBookkeeping(&meta)
	operators := func(key, _ string) bool { return strings.HasPrefix(key, v1alpha1.Prefix) }
	maps.DeleteFunc(meta.Labels, operators)
	maps.DeleteFunc(meta.Annotations, operators)
	return meta
}

func normalPod(pod *corev1.Pod) corev1.PodTemplateSpec {
	pod = pod.DeepCopy()
	spec := &pod.Spec
	spec.ServiceAccountName = accountOf(spec)
	coredefaults.SetObjectDefaults_Pod(pod)
	// The token's holders are compared by themselves.
	spec.AutomountServiceAccountToken, spec.DeprecatedServiceAccount = nil, ""
	spec.ReadinessGates = slices.DeleteFunc(spec.ReadinessGates, func(gate corev1.PodReadinessGate) bool { return gate.ConditionType == v1alpha1.ReadinessGate })
	spec.Affinity = unlessEmpty(spec.Affinity)
	takeIfSet(&spec.HostUsers, true)
	takeIfSet(&spec.SetHostnameAsFQDN, false)
	takeIfSet(&spec.RuntimeClassName, "")
	takeIfSet(&spec.OS, corev1.PodOS{Name: corev1.Linux})
	spec.OS = unlessEmpty(spec.OS)
	if spec.SecurityContext.FSGroup != nil {
		spec.SecurityContext.FSGroupChangePolicy = cmp.Or(spec.SecurityContext.FSGroupChangePolicy, new(corev1.FSGroupChangeAlways))
	}
	for _, containers := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range containers {
			normalizeContainer(&containers[i], spec.SecurityContext)
		}
	}
	return corev1.PodTemplateSpec{ObjectMeta: normalMeta(pod.ObjectMeta), Spec: *spec}
}

func normalizeContainer(container *corev1.Container, shared *corev1.PodSecurityContext) {
	container.Lifecycle = unlessEmpty(container.Lifecycle)
	container.ResizePolicy = slices.DeleteFunc(container.ResizePolicy, resizesAsItRuns)
	roundBytes(container.Resources.Requests, corev1.ResourceMemory)
	roundBytes(container.Resources.Limits, corev1.ResourceMemory)
	// Only the last variable of a name counts, so no earlier one may pair up with ours.
	last := map[string]*corev1.EnvVar{}
	for i := range container.Env {
		variable := &container.Env[i]
		if earlier := last[variable.Name]; earlier != nil {
			earlier.Name = ""
		}
		last[variable.Name] = variable
	}

	own := cmp.Or(container.SecurityContext, &corev1.SecurityContext{})
	container.SecurityContext = own
	own.RunAsUser, own.RunAsGroup = cmp.Or(own.RunAsUser, shared.RunAsUser), cmp.Or(own.RunAsGroup, shared.RunAsGroup)
	own.RunAsNonRoot = new(ptr.Deref(cmp.Or(own.RunAsNonRoot, shared.RunAsNonRoot), false) || ptr.Deref(own.RunAsUser, 0) != 0)
	own.SeccompProfile = cmp.Or(own.SeccompProfile, shared.SeccompProfile)
	own.AllowPrivilegeEscalation = cmp.Or(own.AllowPrivilegeEscalation, new(true))
	takeIfSet(&own.ReadOnlyRootFilesystem, false)
	takeIfSet(&own.Privileged, false)
	takeIfSet(&own.ProcMount, corev1.DefaultProcMount)
	asked := ptr.Deref(own.Capabilities, corev1.Capabilities{})
	own.Capabilities = &corev1.Capabilities{Add: normalCapabilities(asked.Add), Drop: normalCapabilities(asked.Drop)}
	if slices.Contains(own.Capabilities.Drop, "ALL") {
		own.Capabilities.Drop = []corev1.Capability{"ALL"}
	}
	// A runtime confines a privileged container by none of these.
	if own.Privileged != nil {
		own.Capabilities, own.SeccompProfile, own.AllowPrivilegeEscalation = nil, nil, nil
	}
}

func normalCapabilities(names []corev1.Capability) (normal []corev1.Capability) {
	for _, name := range names {
		normal = append(normal, corev1.Capability(plainCapability(name)))
	}
	slices.Sort(normal)
	return slices.Compact(normal)
}

func roundBytes(amounts corev1.ResourceList, name corev1.ResourceName) {
	if amount, set := amounts[name]; set {
		amount.RoundUp(0)
		amounts[name] = amount
	}
}

func normalClaim(claim *corev1.PersistentVolumeClaim) corev1.PersistentVolumeClaim {
	claim = claim.DeepCopy()
	coredefaults.SetObjectDefaults_PersistentVolumeClaim(claim)
	render.ProtectFromPruning(claim)
	roundBytes(claim.Spec.Resources.Requests, corev1.ResourceStorage)
	claim.Spec.AccessModes = slices.Compact(slices.Sorted(slices.Values(claim.Spec.AccessModes)))
	return corev1.PersistentVolumeClaim{ObjectMeta: normalMeta(claim.ObjectMeta), Spec: claim.Spec}
}

// normalService has no selector, and targets the pod's ports by number.
func normalService(service *corev1.Service, pod *corev1.Pod) corev1.Service {
	service = service.DeepCopy()
	coredefaults.SetObjectDefaults_Service(service)
	spec := &service.Spec
	spec.Selector = nil
	// The cluster fills these in with the address.
	if slices.Equal(spec.ClusterIPs, []string{spec.ClusterIP}) {
		spec.ClusterIPs, spec.IPFamilies = nil, nil
	}
	takeIfSet(&spec.IPFamilyPolicy, corev1.IPFamilyPolicySingleStack)
	takeIfSet(&spec.AllocateLoadBalancerNodePorts, true)
	takeIf(&spec.ExternalTrafficPolicy, corev1.ServiceExternalTrafficPolicyCluster)
	for i := range spec.Ports {
		exposed := &spec.Ports[i]
		for _, container := range render.LongRunning(&pod.Spec) {
			if at := slices.IndexFunc(container.Ports, func(port corev1.ContainerPort) bool { return leadsTo(*exposed, port) }); at >= 0 {
				exposed.TargetPort = intstr.FromInt32(container.Ports[at].ContainerPort)
			}
		}
	}
	return corev1.Service{ObjectMeta: normalMeta(service.ObjectMeta), Spec: *spec}
}

// normalBudget has no selector.
func normalBudget(budget *policyv1.PodDisruptionBudget) policyv1.PodDisruptionBudget {
	spec := budget.Spec
	spec.Selector = nil
	spec.UnhealthyPodEvictionPolicy = cmp.Or(spec.UnhealthyPodEvictionPolicy, new(policyv1.IfHealthyBudget))
	return policyv1.PodDisruptionBudget{ObjectMeta: normalMeta(budget.ObjectMeta), Spec: spec}
}
