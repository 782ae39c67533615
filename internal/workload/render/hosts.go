package render

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
)

// Host is a name in the cluster's DNS that a certificate can have: a Service's or, with Hostname, that of one of its pods.
type Host struct{ Hostname, Service string }

// DNSNames all hold the namespace, because a short name means something else in each.
func (h Host) DNSNames(namespace, clusterDomain string) []string {
	relative := h.Service + "." + namespace + ".svc"
	if h.Hostname != "" {
		relative = h.Hostname + "." + relative
	}
	return []string{relative + "." + clusterDomain, relative}
}

// InstanceHosts lead to one instance.
func InstanceHosts(workload *v1alpha1.Workload, headless string, of instance.Instance) []Host {
	hosts := []Host{{Hostname: of.Name, Service: headless}}
	if HasInstanceServices(workload) {
		hosts = append(hosts, Host{Service: of.Name})
	}
	return hosts
}

// SharedHosts may lead to any instance.
func SharedHosts(workload *v1alpha1.Workload, headless string) (hosts []Host) {
	if HasMainService(workload) {
		hosts = append(hosts, Host{Service: workload.Name})
	}
	hosts = append(hosts, Host{Service: headless})
	if HasRoleServices(workload) {
		hosts = append(hosts, Host{Service: LeaderName(workload.Name)}, Host{Service: FollowersName(workload.Name)})
	}
	return hosts
}

// PodCertificateHosts are those of the certificate that a SecretClass signs for an instance's pod.
func PodCertificateHosts(workload *v1alpha1.Workload, headless string, of instance.Instance) []Host {
	return slices.Concat(InstanceHosts(workload, headless, of), SharedHosts(workload, headless))
}

// ServicesOf names each Service once.
func ServicesOf(hosts []Host) (services []string) {
	for _, host := range hosts {
		services = append(services, host.Service)
	}
	slices.Sort(services)
	return slices.Compact(services)
}

// SignerName is that under which a class signs pod certificates. Any name of a class gives a valid one.
func SignerName(class string) string { return v1alpha1.Prefix + class }

// ClassOfSigner is false for somebody else's signer.
func ClassOfSigner(signerName string) (string, bool) {
	return strings.CutPrefix(signerName, v1alpha1.Prefix)
}

// ProjectsCertificate reports whether a volume asks a SecretClass for a pod certificate.
func ProjectsCertificate(volume corev1.Volume) bool {
	return slices.ContainsFunc(orZero(volume.Projected).Sources, asksClass)
}

func asksClass(source corev1.VolumeProjection) bool {
	_, ours := ClassOfSigner(orZero(source.PodCertificate).SignerName)
	return ours
}
