package check

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/input"
)

// linuxCapabilities are listed here because the libraries that know them build for Linux alone.
var linuxCapabilities = strings.Fields(`
	AUDIT_CONTROL AUDIT_READ AUDIT_WRITE BLOCK_SUSPEND BPF CHECKPOINT_RESTORE CHOWN DAC_OVERRIDE DAC_READ_SEARCH
	FOWNER FSETID IPC_LOCK IPC_OWNER KILL LEASE LINUX_IMMUTABLE MAC_ADMIN MAC_OVERRIDE MKNOD NET_ADMIN NET_BIND_SERVICE
	NET_BROADCAST NET_RAW PERFMON SETFCAP SETGID SETPCAP SETUID SYSLOG SYS_ADMIN SYS_BOOT SYS_CHROOT SYS_MODULE SYS_NICE
	SYS_PACCT SYS_PTRACE SYS_RAWIO SYS_RESOURCE SYS_TIME SYS_TTY_CONFIG WAKE_ALARM`)

// checkCapability finds a mistyped name, which the API server lets through to the node.
func (s *subject) checkCapability(allowance v1alpha1.Allowance, path string) {
	name, ok := strings.CutPrefix(string(allowance), string(v1alpha1.AllowCapabilityPrefix))
	if ok && name != "ALL" && !slices.Contains(linuxCapabilities, name) {
		s.report(CodeUnknownCapability, path, "Linux has no capability %s; %s", name, input.Suggest(name, linuxCapabilities))
	}
}

// capabilityName is as exceptions spell it.
func capabilityName(capability corev1.Capability) string {
	return strings.TrimPrefix(strings.ToUpper(string(capability)), "CAP_")
}

func hasCapability(list []corev1.Capability, names ...string) bool {
	return slices.ContainsFunc(list, func(c corev1.Capability) bool { return slices.Contains(names, capabilityName(c)) })
}
