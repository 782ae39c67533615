// Package render turns a Workload into Kubernetes objects. It does no I/O.
package render

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
)

// Template is all that the user wrote about the pods and claims of one template, with its
// overrides applied. The JSON names go into revisions, so they never change.
type Template struct {
	Name               string `json:"template"`
	v1alpha1.Container `json:",inline"`
	Probes             v1alpha1.Probes           `json:"probes"`
	Sidecars           []v1alpha1.Sidecar        `json:"sidecars"`
	InitContainers     []v1alpha1.NamedContainer `json:"initContainers"`
	Volumes            []v1alpha1.Volume         `json:"volumes"`
	Placement          v1alpha1.Placement        `json:"placement"`
	Pod                v1alpha1.Pod              `json:"pod"`
	HeadlessName       string                    `json:"headlessName"`

	// Revision is the hash of the fields above.
	Revision string `json:"-"`
}

// Templates resolves every template of a spec, by name. The default one has the empty name.
// They share memory with the spec and with each other, and are not to be changed.
func Templates(spec *v1alpha1.WorkloadSpec) map[string]*Template {
	templates := withoutRevisions(spec)
	for _, template := range templates {
		template.Revision = revisionOf(template)
	}
	return templates
}

func withoutRevisions(spec *v1alpha1.WorkloadSpec) map[string]*Template {
	base := Template{
		Container:      spec.Container,
		Probes:         orZero(spec.Probes),
		Sidecars:       spec.Sidecars,
		InitContainers: spec.InitContainers,
		Volumes:        spec.Volumes,
		Placement:      orZero(spec.Placement),
		Pod:            orZero(spec.Pod),
		HeadlessName:   orZero(spec.Service).HeadlessName,
	}
	base.Pod.DisruptionBudget = nil

	templates := map[string]*Template{"": base.overriddenBy(&v1alpha1.InstanceTemplate{})}
	for i := range spec.Instances {
		templates[spec.Instances[i].Name] = base.overriddenBy(&spec.Instances[i])
	}
	return templates
}

func (t Template) overriddenBy(over *v1alpha1.InstanceTemplate) *Template {
	t.Name = over.Name
	t.Image = cmp.Or(over.Image, t.Image)
	t.Memory = ptr.Deref(over.Memory, t.Memory)
	t.CPU = ptr.Deref(over.CPU, t.CPU)
	t.Env = mergeEnv(t.Env, over.Env)
	t.Volumes = mergeVolumes(t.Volumes, over.Volumes)
	t.Placement = *overlay(t.Placement.DeepCopy(), over.Placement)
	t.Pod.Labels = union(t.Pod.Labels, over.Labels)
	t.Pod.Annotations = union(t.Pod.Annotations, over.Annotations)
	return &t
}

func mergeEnv(base, overrides []corev1.EnvVar) []corev1.EnvVar {
	merged := slices.Clone(base)
	for _, over := range overrides {
		if i := slices.IndexFunc(merged, func(v corev1.EnvVar) bool { return v.Name == over.Name }); i >= 0 {
			merged[i] = over
		} else {
			merged = append(merged, over)
		}
	}
	return merged
}

func mergeVolumes(base []v1alpha1.Volume, overrides []v1alpha1.VolumeOverride) []v1alpha1.Volume {
	merged := slices.Clone(base)
	for _, over := range overrides {
		i := slices.IndexFunc(merged, func(v v1alpha1.Volume) bool { return v.Name == over.Name })
		if i < 0 {
			i, merged = len(merged), append(merged, v1alpha1.Volume{Name: over.Name})
		}
		merged[i].Size = ptr.Deref(over.Size, merged[i].Size)
		merged[i].VolumeOptions = *overlay(merged[i].VolumeOptions.DeepCopy(), &over.VolumeOptions)
	}
	return merged
}

// ContainerKind is a container's part in its pod.
type ContainerKind int

// The kinds.
const (
	KindMain ContainerKind = iota
	// KindOptional is a sidecar that is not essential.
	KindOptional
	KindEssential
	KindInit
)

// Container is a container of a template.
type Container struct {
	v1alpha1.NamedContainer
	Kind   ContainerKind
	Probes v1alpha1.Probes
}

// Containers lists the main container, the sidecars and the init containers, in that order.
func (t *Template) Containers() []Container {
	return slices.AppendSeq(make([]Container, 0, 1+len(t.Sidecars)+len(t.InitContainers)), t.eachContainer)
}

// eachContainer spares making the list for each instance in each pass.
func (t *Template) eachContainer(yield func(Container) bool) {
	if !yield(Container{NamedContainer: v1alpha1.NamedContainer{Name: v1alpha1.MainContainer, Container: t.Container, Resources: t.Pod.Resources}, Probes: t.Probes}) {
		return
	}
	for _, sidecar := range t.Sidecars {
		kind := KindOptional
		if sidecar.Essential {
			kind = KindEssential
		}
		if !yield(Container{sidecar.NamedContainer, kind, orZero(sidecar.Probes)}) {
			return
		}
	}
	for _, container := range t.InitContainers {
		if !yield(Container{NamedContainer: container, Kind: KindInit}) {
			return
		}
	}
}

// Volume finds a volume by name.
func (t *Template) Volume(name v1alpha1.VolumeName) (v1alpha1.Volume, bool) {
	for _, volume := range t.Volumes {
		if volume.Name == name {
			return volume, true
		}
	}
	return v1alpha1.Volume{}, false
}

// overlay changes base: objects merge key by key, and lists and plain values are replaced.
func overlay[T any](base, over *T) *T {
	if over != nil {
		encoded, err := json.Marshal(over)
		utilruntime.Must(err)
		utilruntime.Must(json.Unmarshal(encoded, base))
	}
	return base
}

// union is a new map, in which later entries win. It is nil if empty.
func union[M ~map[K]V, K comparable, V any](all ...M) M {
	merged := M{}
	for _, entries := range all {
		maps.Copy(merged, entries)
	}
	if len(merged) == 0 {
		return nil
	}
	return merged
}

func orZero[T any](pointer *T) (value T) {
	return ptr.Deref(pointer, value)
}

func sortedKeys[K cmp.Ordered, V any](entries map[K]V) []K {
	return slices.Sorted(maps.Keys(entries))
}
