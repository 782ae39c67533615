package convert

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
)

// rootCapabilities are those of a runtime's defaults that root needs to prepare files and become another user.
var rootCapabilities = []string{"CHOWN", "DAC_OVERRIDE", "FOWNER", "SETGID", "SETUID"}

func allow(hardening *v1alpha1.Hardening, allowance v1alpha1.Allowance, reason string) {
	if !slices.ContainsFunc(hardening.Exceptions, func(e v1alpha1.Exception) bool { return e.Allow == allowance }) {
		hardening.Exceptions = append(hardening.Exceptions, v1alpha1.Exception{Allow: allowance, Reason: reason})
	}
}

// hardening allows what the container asks for, and what it cannot be known to do without. What it
// has merely by default, and few programs use, is taken away and reported.
func (c *converter) hardening(from *corev1.Container, at string) *v1alpha1.Hardening {
	own := cmp.Or(from.SecurityContext, &corev1.SecurityContext{})
	shared := ptr.Deref(c.spec.Pod.SecurityContext, corev1.PodSecurityContext{})
	takeIfSet(&own.Privileged, false)
	takeIfSet(&own.ProcMount, corev1.DefaultProcMount)
	hardening := &v1alpha1.Hardening{User: take(&own.RunAsUser), Group: take(&own.RunAsGroup)}

	user, nonRoot := cmp.Or(hardening.User, shared.RunAsUser), ptr.Deref(cmp.Or(take(&own.RunAsNonRoot), shared.RunAsNonRoot), false)
	root := user == nil && !nonRoot || user != nil && *user == 0
	if root && user != nil {
		allow(hardening, v1alpha1.AllowRunAsRoot, "the original runs as user 0")
	} else if root {
		allow(hardening, v1alpha1.AllowRunAsRoot, "the original runs as its image's user, which may be root")
	}
	if !ptr.Deref(take(&own.ReadOnlyRootFilesystem), false) {
		allow(hardening, v1alpha1.AllowWritableRootFilesystem, "the original may write anywhere; writablePaths can replace this")
	}

	var tightened []string
	tighten := func(field, how string) {
		if own.Privileged == nil {
			tightened = append(tightened, how)
			c.explain(c.source, at+".securityContext."+field)
		}
	}
	if !capabilities(hardening, ptr.Deref(take(&own.Capabilities), corev1.Capabilities{}), root, from.Ports) {
		tighten("capabilities", "no capability beyond its exceptions")
	}
	// The API server refuses SYS_ADMIN without it.
	admin := slices.ContainsFunc(hardening.Exceptions, func(e v1alpha1.Exception) bool { return e.Allow == v1alpha1.AllowCapabilityPrefix+"SYS_ADMIN" })
	if escalates := take(&own.AllowPrivilegeEscalation); ptr.Deref(escalates, admin) {
		allow(hardening, v1alpha1.AllowPrivilegeEscalation, "the original allows it")
	} else if escalates == nil {
		tighten("allowPrivilegeEscalation", "no privilege escalation")
	}
	switch profile := cmp.Or(own.SeccompProfile, shared.SeccompProfile); {
	case profile == nil:
		tighten("seccompProfile", "the runtime's seccomp profile")
	case profile.Type == corev1.SeccompProfileTypeUnconfined:
		allow(hardening, v1alpha1.AllowSeccompUnconfined, "the original runs unconfined")
		own.SeccompProfile = nil
	case profile.Type == corev1.SeccompProfileTypeRuntimeDefault && (shared.SeccompProfile == nil || shared.SeccompProfile.Type == profile.Type):
		own.SeccompProfile = nil
	}
	if len(tightened) > 0 {
		c.addNote(c.source, at+".securityContext", "the container now has %s; add an exception if it needs more", strings.Join(tightened, ", "))
	}
	return hardening
}

// capabilities reports whether the container has no others than it is now allowed.
func capabilities(hardening *v1alpha1.Hardening, asked corev1.Capabilities, root bool, ports []corev1.ContainerPort) (exact bool) {
	dropped := func(name string) bool {
		return slices.ContainsFunc(asked.Drop, func(each corev1.Capability) bool {
			return plainCapability(each) == name || plainCapability(each) == "ALL"
		})
	}
	grant := func(name, reason string) {
		allow(hardening, v1alpha1.AllowCapabilityPrefix+v1alpha1.Allowance(name), reason)
	}
	for _, name := range asked.Add {
		grant(plainCapability(name), "the original adds it")
	}
	if !dropped("NET_BIND_SERVICE") && slices.ContainsFunc(ports, func(p corev1.ContainerPort) bool { return p.ContainerPort < 1024 }) {
		grant("NET_BIND_SERVICE", "it listens on a port below 1024")
	}
	for _, name := range rootCapabilities {
		if root && !dropped(name) {
			grant(name, "root needs it to prepare files and change user")
		}
	}
	return dropped("ALL")
}

func plainCapability(name corev1.Capability) string {
	return strings.TrimPrefix(strings.ToUpper(string(name)), "CAP_")
}
