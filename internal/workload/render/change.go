package render

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
)

// Change is the least that takes a pod from one template to another.
// If it has nothing but Fields, patching the pod's metadata is enough.
type Change struct {
	// Fields are the paths, below spec, of what differs.
	Fields []string
	// Replace is set if the pod cannot be changed in place, or if that would leave a container with something stale.
	Replace bool
	// Images are the new images, by container.
	Images map[string]string
	// Resize is set if memory or cpu differ.
	Resize bool
}

// Compare renders both templates afresh and never looks at a live pod. So neither what admission
// did to the pod, nor what an earlier release rendered differently, reads as a change.
func Compare(workload *v1alpha1.Workload, from, to *Template) Change {
	change := Change{Fields: changedFields(from, to), Images: map[string]string{}}

	// A volume's size is in the node affinity, but growing it is no reason to move the pod.
	grown := *from
	grown.Volumes = slices.Clone(from.Volumes)
	for i := range grown.Volumes {
		if volume, kept := to.Volume(grown.Volumes[i].Name); kept {
			grown.Volumes[i].Size = volume.Size
		}
	}
	before, after := Pod(workload, &grown, instance.Instance{Template: from.Name}), Pod(workload, to, instance.Instance{Template: to.Name})
	started := startupInputsOf(before)

	for _, wanted := range LongRunning(&after.Spec) {
		current := FindContainer(&before.Spec, wanted.Name)
		if current == nil {
			continue
		}
		if current.Image != wanted.Image {
			change.Images[wanted.Name], current.Image = wanted.Image, wanted.Image
		}
		change.Resize = Resize(current, wanted) || change.Resize
	}
	if !Equal(&before.Spec, &after.Spec) || to.OnIllumos() && (change.Resize || len(change.Images) > 0) ||
		!patchable(from.Pod.Labels, to.Pod.Labels) || !patchable(from.Pod.Annotations, to.Pod.Annotations) ||
		started.stale(startupInputsOf(after), change.Images) {
		return Change{Fields: change.Fields, Replace: true}
	}
	return change
}

// Resize gives a container the wanted memory and cpu, and reports whether that changed it.
// Kubernetes cannot take a request or limit away, so neither does this.
func Resize(container, wanted *corev1.Container) bool {
	before := container.Resources
	container.Resources.Requests = union(container.Resources.Requests, resizable(wanted.Resources.Requests))
	container.Resources.Limits = union(container.Resources.Limits, resizable(wanted.Resources.Limits))
	return !maps.EqualFunc(before.Requests, container.Resources.Requests, resource.Quantity.Equal) ||
		!maps.EqualFunc(before.Limits, container.Resources.Limits, resource.Quantity.Equal)
}

// Equal is Kubernetes' semantic equality. It is several times quicker for values that are identical, as most are.
func Equal[T any](a, b *T) bool {
	return reflect.DeepEqual(a, b) || equality.Semantic.DeepEqual(a, b)
}

func resizable(resources corev1.ResourceList) corev1.ResourceList {
	kept := corev1.ResourceList{}
	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
		if amount, ok := resources[name]; ok {
			kept[name] = amount
		}
	}
	return kept
}

// changedFields leaves out a path if it lists one above it.
func changedFields(from, to *Template) []string {
	before, after := flatten(from), flatten(to)
	for path, value := range after {
		if before[path] == value {
			delete(before, path)
		} else {
			before[path] = value
		}
	}
	// Only the paths that differ are left.
	var fields []string
	for _, path := range sortedKeys(before) {
		if last := len(fields) - 1; last < 0 || !strings.HasPrefix(path, fields[last]+".") {
			fields = append(fields, path)
		}
	}
	return fields
}
