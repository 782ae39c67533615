package convert

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

// compare renders the Workload, and reports each difference from the original's objects that no note explains yet.
// So neither a mistake here nor a new default of the operator's can change a user's objects unnoticed.
func (c *converter) compare(original controller) {
	template, first := render.Templates(&c.Workload.Spec)[""], instance.New(c.Workload, "", 0)
	theirs, ours := original.pod(first), render.Pod(c.Workload, template, first)
	c.compareServices(original, theirs, ours)
	c.compareBudget(original)
	for i, volume := range template.Volumes {
		report(c, c.source, fmt.Sprintf("spec.volumeClaimTemplates[%d]", i), normalClaim(original.claim(i)), normalClaim(render.Claim(c.Workload, volume, first)))
	}
	if len(theirs.Spec.Containers) > 0 {
		c.noteUpdates(ours)
		c.comparePods(theirs, ours)
	}
}

func report[T any](c *converter, source Source, path string, original, ours T) {
	for _, found := range differences(path, reflect.ValueOf(original), reflect.ValueOf(ours)) {
		list, reordered := strings.CutSuffix(found.field, orderSuffix)
		switch {
		case c.explains(source, found.field):
		case reordered:
			c.addNote(source, list, "the order becomes %s", found.ours)
		case found.original == "":
			c.addNote(source, found.field, "the Workload adds %s", found.ours)
		case found.ours == "":
			c.lose(source, found.field, "the Workload leaves this out")
		default:
			c.lose(source, found.field, "it becomes %s", found.ours)
		}
	}
}

// comparePods changes both.
func (c *converter) comparePods(theirs, ours *corev1.Pod) {
	ours.Spec.Containers[0].Name = c.mainName
	for _, reference := range resourceReferences(&ours.Spec) {
		if reference.ContainerName == v1alpha1.MainContainer {
			reference.ContainerName = c.mainName
		}
	}
	report(c, c.source, podPath+".automountServiceAccountToken", strings.Join(c.automounted(theirs), ", "), takeToken(&ours.Spec, &theirs.Spec))
	report(c, c.source, "spec.template", normalPod(theirs), normalPod(ours))
}

// automounted names the containers to which admission gives a token.
func (c *converter) automounted(pod *corev1.Pod) (names []string) {
	if !ptr.Deref(c.automounts(&pod.Spec), true) {
		return nil
	}
	for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		if !slices.ContainsFunc(container.VolumeMounts, atTokenPath) {
			names = append(names, container.Name)
		}
	}
	return names
}

// takeToken removes the volume that stands in for an automounted one, and names the container that had it.
func takeToken(ours, theirs *corev1.PodSpec) string {
	main := &ours.Containers[0]
	i := slices.IndexFunc(main.VolumeMounts, atTokenPath)
	if i < 0 {
		return ""
	}
	mounted := func(volume corev1.Volume) bool { return volume.Name == main.VolumeMounts[i].Name }
	if slices.ContainsFunc(theirs.Volumes, mounted) {
		return ""
	}
	ours.Volumes = slices.DeleteFunc(ours.Volumes, mounted)
	main.VolumeMounts = slices.Delete(main.VolumeMounts, i, i+1)
	return main.Name
}

func (c *converter) compareServices(original controller, theirs, ours *corev1.Pod) {
	rendered := render.Services(c.Workload, nil)
	for i := range c.related.Services {
		service := &c.related.Services[i]
		source := Source{KindService, service.Name}
		if !slices.Contains(c.Replaced, source) {
			continue
		}
		c.compareSelector(source, service.Spec.Selector, original)
		if at := slices.IndexFunc(rendered, func(s *corev1.Service) bool { return s.Name == service.Name }); at >= 0 {
			report(c, source, "", normalService(service, theirs), normalService(rendered[at], ours))
		} else {
			c.addNote(source, "spec.ports", "no container has a port, so the Workload makes no such Service")
		}
	}
}

func (c *converter) compareBudget(original controller) {
	for i := range c.related.Budgets {
		budget := &c.related.Budgets[i]
		if source := (Source{KindBudget, budget.Name}); slices.Contains(c.Replaced, source) {
			c.compareSelector(source, budget.Spec.Selector.MatchLabels, original)
			report(c, source, "", normalBudget(budget), normalBudget(cmp.Or(render.Budget(c.Workload), &policyv1.PodDisruptionBudget{})))
		}
	}
}

// compareSelector notes one that is wider than the original's own, for pods that need not be in the input.
func (c *converter) compareSelector(source Source, selector map[string]string, original controller) {
	ignored := slices.DeleteFunc(slices.Sorted(maps.Keys(ptr.Deref(original.selector, metav1.LabelSelector{}).MatchLabels)), func(key string) bool {
		_, asked := selector[key]
		return asked
	})
	if len(ignored) > 0 {
		c.addNote(source, "spec.selector", "it ignores %s, so it may select other pods too; the Workload's selects its own alone", strings.Join(ignored, ", "))
	}
}

// noteUpdates names the changes that made the original's pods again, and will not restart the Workload's.
func (c *converter) noteUpdates(pod *corev1.Pod) {
	rollout := ptr.Deref(c.Workload.Spec.Rollout, v1alpha1.Rollout{})
	if rollout.Manual {
		return
	}
	inert := func(key string) bool {
		return key == annotationDefaultContainer || strings.HasPrefix(key, v1alpha1.Prefix)
	}
	if keys := slices.DeleteFunc(render.PatchedAnnotations(pod), inert); len(keys) > 0 {
		c.addNote(c.source, "spec.template.metadata.annotations", "a change of %s is patched onto running pods; if it must restart them, put checksum in the key", strings.Join(keys, ", "))
	}
	limited := func(container *corev1.Container) bool { return len(container.Resources.Limits) > 0 }
	if ptr.Deref(rollout.InPlace, true) && slices.ContainsFunc(render.LongRunning(&pod.Spec), limited) {
		c.addNote(c.source, "", "a change of memory or cpu resizes running pods; set rollout.inPlace to false if a program reads its cgroup only at its start, as a JVM does")
	}
}
