package podfit

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/component-helpers/node/util/sysctl"

	"github.com/podstead/podstead/api/v1alpha1"
)

// safeSysctls are those that Kubernetes lets any pod set. The kubelet's own list is in a
// package that builds for too few systems.
var safeSysctls = []string{
	"kernel.shm_rmid_forced",
	"net.ipv4.ip_local_port_range", "net.ipv4.ip_local_reserved_ports", "net.ipv4.ip_unprivileged_port_start",
	"net.ipv4.ping_group_range", "net.ipv4.tcp_fin_timeout", "net.ipv4.tcp_keepalive_intvl",
	"net.ipv4.tcp_keepalive_probes", "net.ipv4.tcp_keepalive_time", "net.ipv4.tcp_notsent_lowat", "net.ipv4.tcp_rmem",
	"net.ipv4.tcp_slow_start_after_idle", "net.ipv4.tcp_syncookies", "net.ipv4.tcp_wmem",
}

func (r *validator) checkSysctl(name string, path *field.Path) {
	name = sysctl.NormalizeName(name)
	allows := func(pattern string) bool {
		prefix, wild := strings.CutSuffix(sysctl.NormalizeName(pattern), "*")
		return name == prefix || wild && strings.HasPrefix(name, prefix)
	}
	namespace, _, _ := sysctl.GetNamespace(name)
	switch confined := namespace == sysctl.NetNamespace && !r.pod.Spec.HostNetwork || namespace == sysctl.IPCNamespace && !r.pod.Spec.HostIPC; {
	case !confined:
		r.refuseAs(v1alpha1.PodReasonSysctlForbidden, path, name+" is not confined to the pod's namespaces: set it on the host")
	case !slices.Contains(safeSysctls, name) && !slices.ContainsFunc(r.runtime.UnsafeSysctls, allows):
		r.refuseAs(v1alpha1.PodReasonSysctlForbidden, path, name+" is not a safe sysctl: start the node with --allowed-unsafe-sysctls="+name)
	}
}
