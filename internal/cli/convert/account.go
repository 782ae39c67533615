package convert

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

func (c *converter) account(spec *corev1.PodSpec) {
	wanted := c.automounts(spec)
	take(&spec.AutomountServiceAccountToken)
	name := cmp.Or(take(&spec.ServiceAccountName), take(&spec.DeprecatedServiceAccount))
	automounted := ptr.Deref(wanted, name != "")
	// Kubernetes leaves a container alone that has a volume of its own there.
	mounted := automounted && (len(spec.Containers) == 0 || !slices.ContainsFunc(spec.Containers[c.mainIndex(spec)].VolumeMounts, atTokenPath))
	c.spec.Pod.ServiceAccountName = v1alpha1.ObjectName(name)
	if mounted != (name != "") {
		c.spec.Pod.AutomountServiceAccountToken = &mounted
	}
	const field = podPath + ".automountServiceAccountToken"
	switch {
	case wanted == nil && name == "":
		c.note(c.source, field, "no container gets the default account's token; set pod.automountServiceAccountToken if it is used")
	case automounted && len(spec.Containers)+len(spec.InitContainers) > 1:
		c.lose(c.source, field, "only main gets the API token; give any other container that uses it a serviceAccount grant")
	}
	if mounted {
		c.addNote(c.source, field, "main must read its token again within the hour, as client libraries do; Kubernetes may let an automounted one last a year")
	}
}

// automounts is what the pod says or else its account, and nil if neither does.
func (c *converter) automounts(spec *corev1.PodSpec) *bool {
	if i := slices.IndexFunc(c.related.Accounts, func(a corev1.ServiceAccount) bool { return a.Name == accountOf(spec) }); i >= 0 {
		return cmp.Or(spec.AutomountServiceAccountToken, c.related.Accounts[i].AutomountServiceAccountToken)
	}
	return spec.AutomountServiceAccountToken
}

func accountOf(spec *corev1.PodSpec) string {
	return cmp.Or(spec.ServiceAccountName, spec.DeprecatedServiceAccount, "default")
}

func atTokenPath(mount corev1.VolumeMount) bool {
	return mount.MountPath == render.ServiceAccountPath
}
