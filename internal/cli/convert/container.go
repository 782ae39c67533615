package convert

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	coredefaults "k8s.io/kubernetes/pkg/apis/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
)

// placeholderMemory is requested for a container that says nothing of its memory. It is no limit.
var placeholderMemory = resource.MustParse("64Mi")

// container takes all but the probes, and what hardening cannot express of the security context.
func (c *converter) container(from *corev1.Container, at string, sharesProcesses bool) v1alpha1.NamedContainer {
	coredefaults.SetDefaults_Container(from)
	takeIf(&from.TerminationMessagePath, corev1.TerminationMessagePathDefault)
	takeIf(&from.TerminationMessagePolicy, corev1.TerminationMessageReadFile)
	takeIf(&from.ImagePullPolicy, corev1.PullIfNotPresent)
	if slices.ContainsFunc(take(&from.ResizePolicy), func(p corev1.ContainerResizePolicy) bool { return !resizesAsItRuns(p) }) {
		c.spec.Rollout.InPlace = new(false)
		c.lose(c.source, at+".resizePolicy", "rollout.inPlace is false, so a change of the Workload still restarts %s; a resize of the pod by others will not", from.Name)
	}

	to := v1alpha1.NamedContainer{Name: take(&from.Name), Container: v1alpha1.Container{
		Image:           v1alpha1.Image(take(&from.Image)),
		ImagePullPolicy: take(&from.ImagePullPolicy),
		Command:         take(&from.Command),
		Args:            take(&from.Args),
		WorkingDir:      v1alpha1.AbsolutePath(take(&from.WorkingDir)),
		Env:             c.distinctVariables(take(&from.Env), at),
		EnvFrom:         take(&from.EnvFrom),
		Lifecycle:       unlessEmpty(take(&from.Lifecycle)),
		VolumeMounts:    take(&from.VolumeMounts),
	}}
	hardening := c.hardening(from, at)
	if sharesProcesses {
		allow(hardening, v1alpha1.AllowSharedUser, "the original's containers share their processes, and may signal each other")
	}
	if limited := c.resources(&to, take(&from.Resources), at); !limited {
		allow(hardening, v1alpha1.AllowUnlimitedMemory, "the original has no memory limit")
	}
	to.Hardening = unlessEmpty(hardening)
	c.ports(&to.Container, from, at)
	return to
}

func resizesAsItRuns(policy corev1.ContainerResizePolicy) bool {
	return policy.RestartPolicy == corev1.NotRequired
}

func probes(from *corev1.Container) *v1alpha1.Probes {
	return unlessEmpty(&v1alpha1.Probes{Readiness: take(&from.ReadinessProbe), Liveness: take(&from.LivenessProbe), Startup: take(&from.StartupProbe)})
}

// distinctVariables keeps the last of each name, which is the one that the process sees.
func (c *converter) distinctVariables(all []corev1.EnvVar, at string) (kept []corev1.EnvVar) {
	last := map[string]int{}
	for i, variable := range all {
		last[variable.Name] = i
	}
	for i, variable := range all {
		switch field := fmt.Sprintf("%s.env[%d]", at, i); {
		case last[variable.Name] == i:
			kept = append(kept, variable)
		case slices.ContainsFunc(all[i+1:last[variable.Name]+1], func(v corev1.EnvVar) bool { return strings.Contains(v.Value, "$("+variable.Name+")") }):
			c.lose(c.source, field, "%s is set twice, and another value refers to the first; give that a name of its own", variable.Name)
		default:
			c.note(c.source, field, "%s is set twice; the last is kept", variable.Name)
		}
	}
	return kept
}

// resources keeps every request and limit as it is, and reports whether memory has a limit.
func (c *converter) resources(to *v1alpha1.NamedContainer, from corev1.ResourceRequirements, at string) (limited bool) {
	limit, limited := from.Limits[corev1.ResourceMemory]
	request, requested := from.Requests[corev1.ResourceMemory]
	switch {
	case limited:
		to.Memory = limit
	case requested:
		to.Memory = request
	default:
		to.Memory = placeholderMemory
		c.addNote(c.source, at+".resources", "%s asks for no memory; it now requests %s, with no limit. Set memory to what it uses", to.Name, &placeholderMemory)
		c.explain(c.source, at+".resources.requests[memory]")
	}
	delete(from.Limits, corev1.ResourceMemory)
	if request.Equal(to.Memory) {
		delete(from.Requests, corev1.ResourceMemory)
	}

	// Kubernetes takes the limit for a missing request.
	if to.CPU, requested = from.Requests[corev1.ResourceCPU]; !requested {
		if to.CPU = *from.Limits.Cpu(); to.CPU.IsZero() {
			c.note(c.source, at+".resources.requests[cpu]", "%s asks for no cpu; it now requests 0, so a LimitRange gives it no default", to.Name)
		}
	}
	delete(from.Requests, corev1.ResourceCPU)
	if len(from.Requests)+len(from.Limits)+len(from.Claims) > 0 {
		to.Resources = &from
	}
	return limited
}
