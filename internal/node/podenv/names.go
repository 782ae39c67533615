package podenv

import (
	"cmp"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"
)

// maxKernelHostname is the size of the kernel's nodename field.
const maxKernelHostname = 64

// names returns the pod's short name, and its fully qualified one if it has a subdomain.
func names(pod *corev1.Pod, clusterDomain string) (short, full string) {
	override := ptr.Deref(pod.Spec.HostnameOverride, "")
	short = cmp.Or(override, pod.Spec.Hostname, pod.Name)
	if len(short) > validation.DNS1123LabelMaxLength {
		short = strings.TrimRight(short[:validation.DNS1123LabelMaxLength], "-.")
	}
	if override == "" && pod.Spec.Subdomain != "" {
		full = fmt.Sprintf("%s.%s.%s.svc.%s", short, pod.Spec.Subdomain, pod.Namespace, clusterDomain)
	}
	return short, full
}

// Hostname returns the name that the kernel gives inside the pod.
func Hostname(pod *corev1.Pod, clusterDomain string) (string, error) {
	short, full := names(pod, clusterDomain)
	if full == "" || !ptr.Deref(pod.Spec.SetHostnameAsFQDN, false) {
		return short, nil
	}
	if len(full) > maxKernelHostname {
		return "", fmt.Errorf("spec.setHostnameAsFQDN: %s is longer than %d characters; shorten the hostname or subdomain", full, maxKernelHostname)
	}
	return full, nil
}

// Hosts returns the pod's /etc/hosts. nodeHosts is the node's own file, which only a
// pod on the host's network is given.
func Hosts(pod *corev1.Pod, podIP, clusterDomain, nodeHosts string) string {
	lines := []string{"# Kubernetes-managed hosts file (host network).", strings.TrimSuffix(nodeHosts, "\n")}
	if !pod.Spec.HostNetwork {
		short, full := names(pod, clusterDomain)
		lines = []string{
			"# Kubernetes-managed hosts file.",
			"127.0.0.1\tlocalhost",
			"::1\tlocalhost ip6-localhost ip6-loopback",
			"fe00::0\tip6-localnet",
			"fe00::0\tip6-mcastprefix",
			"fe00::1\tip6-allnodes",
			"fe00::2\tip6-allrouters",
			podIP + "\t" + strings.TrimPrefix(full+"\t"+short, "\t"),
		}
	}
	if len(pod.Spec.HostAliases) > 0 {
		lines = append(lines, "", "# Entries added by HostAliases.")
	}
	for _, alias := range pod.Spec.HostAliases {
		lines = append(lines, alias.IP+"\t"+strings.Join(alias.Hostnames, "\t"))
	}
	return strings.Join(lines, "\n") + "\n"
}
