package podfit

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/quantity"
)

// checkValue refuses those values of honoured fields that the node cannot honour.
func (r *validator) checkValue(value any, path *field.Path) {
	switch v := value.(type) {
	case corev1.PodSpec:
		r.checkPod(v, path)
	case corev1.ResourceRequirements:
		r.checkResources(v.Requests, path.Child("requests"))
		r.checkResources(v.Limits, path.Child("limits"))
	case resource.Quantity:
		if _, err := quantity.Bytes(v); err != nil {
			r.refuse(path, "the amount "+err.Error())
		}
	case corev1.ContainerPort:
		ip, err := netip.ParseAddr(v.HostIP)
		if v.HostPort != 0 && v.HostIP != "" && !r.pod.Spec.HostNetwork && (err != nil || !ip.Is4() && !ip.IsUnspecified()) {
			r.refuse(path.Child("hostIP"), "this node publishes ports on IPv4 addresses only")
		}
	case corev1.EmptyDirVolumeSource:
		if v.Medium != corev1.StorageMediumDefault && v.Medium != corev1.StorageMediumMemory {
			r.refuse(path.Child("medium"), "this node has only the default medium and Memory")
		}
	case corev1.HTTPGetAction:
		if ptr.Deref(v.Protocol, corev1.HTTPProtocolHTTP1) != corev1.HTTPProtocolHTTP1 {
			r.refuse(path.Child("protocol"), "this node does not speak HTTP/2 without TLS: remove it")
		}
	case corev1.GRPCAction:
		if ptr.Deref(v.Mode, corev1.GRPCProbeModePlaintext) != corev1.GRPCProbeModePlaintext {
			r.refuse(path.Child("mode"), "this node probes gRPC without TLS only: use an exec or tcpSocket probe")
		}
	case corev1.AppArmorProfile:
		if v.Type == corev1.AppArmorProfileTypeRuntimeDefault && !r.runtime.Zone {
			r.refuse(path.Child("type"), "this node has no default AppArmor profile: name a Localhost one, or remove it")
		}
	case corev1.Capabilities:
		if r.runtime.Lacks["Capabilities.add"] != "" {
			break
		}
		for i, name := range v.Add {
			if name := "CAP_" + strings.TrimPrefix(strings.ToUpper(string(name)), "CAP_"); name != "CAP_ALL" && !slices.Contains(r.runtime.Capabilities, name) {
				r.refuse(path.Child("add").Index(i), "this node has no "+name+" to give")
			}
		}
	case corev1.Sysctl:
		r.checkSysctl(v.Name, path.Child("name"))
	}
}

func (r *validator) checkPod(spec corev1.PodSpec, path *field.Path) {
	if spec.OS != nil && spec.OS.Name != r.runtime.OS {
		r.refuseAs(v1alpha1.PodReasonOSNotSupported, path.Child("os", "name"), fmt.Sprintf("this node runs %s: select another with the label %s", r.runtime.OS, corev1.LabelOSStable))
	}
	if !ptr.Deref(spec.HostUsers, true) {
		r.refuse(path.Child("hostUsers"), "this node gives pods no user namespaces: remove it")
	}
	if name := spec.RuntimeClassName; name != nil && !slices.Contains(r.runtime.Classes, *name) {
		r.refuse(path.Child("runtimeClassName"), fmt.Sprintf("the handler of %q is not this node's runtime", *name))
	}
	r.checkResources(spec.Overhead, path.Child("overhead"))
}

func (r *validator) checkResources(list corev1.ResourceList, path *field.Path) {
	for _, name := range slices.Sorted(maps.Keys(list)) {
		amount := list[name]
		err := inRange(name, amount)
		r.outOfRange = r.outOfRange || err != nil
		if strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix) && !amount.IsZero() {
			r.refuse(path.Key(string(name)), "this node has no huge pages for pods: remove it")
		} else if err != nil {
			r.refuse(path.Key(string(name)), "the amount "+err.Error())
		}
	}
}

func (r *validator) checkTotals() {
	for _, total := range []struct {
		kind string
		list corev1.ResourceList
	}{{"requests", quantity.PodRequests(r.pod)}, {"limits", quantity.PodLimits(r.pod)}} {
		for _, name := range slices.Sorted(maps.Keys(total.list)) {
			if err := inRange(name, total.list[name]); err != nil {
				r.outOfRange = true
				r.refuse(field.NewPath("spec", "containers").Key("*").Child("resources", total.kind).Key(string(name)), "the pod's total "+err.Error())
			}
		}
	}
}

func inRange(name corev1.ResourceName, amount resource.Quantity) error {
	convert := quantity.Bytes
	if name == corev1.ResourceCPU {
		convert = quantity.Milli
	}
	_, err := convert(amount)
	return err
}

// checkAppArmorAnnotations covers the old way to name a profile, which a kubelet still reads.
func (r *validator) checkAppArmorAnnotations() {
	for c := range podutil.ContainerIter(&r.pod.Spec, podutil.InitContainers|podutil.Containers) {
		key := corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix + c.Name
		profile := r.pod.Annotations[key]
		if profile == "" || profile == corev1.DeprecatedAppArmorBetaProfileNameUnconfined || c.SecurityContext != nil && c.SecurityContext.AppArmorProfile != nil {
			continue
		}
		r.refuse(field.NewPath("metadata", "annotations").Key(key), "set the container's securityContext.appArmorProfile instead")
	}
}
