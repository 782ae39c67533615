// Package podfit decides whether a node takes a pod. It does no I/O and imports nothing
// that is particular to one system, so its answers can be had without the node.
package podfit

import (
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podstead/podstead/api/v1alpha1"
)

// Runtime describes a container runtime on one host.
type Runtime struct {
	OS corev1.OSName
	// Zone is set if each pod is one zone, whose containers share a root, mounts, processes and limits.
	Zone bool
	// Lacks gives the reason for each field that the node knows and this runtime cannot
	// honour. A key is a struct of k8s.io/api/core/v1 and a JSON name: "PodSpec.hostPID".
	Lacks map[string]string
	// Capabilities are those that a container may add, such as "CAP_NET_ADMIN".
	Capabilities []string
	// UnsafeSysctls are the names, or prefixes with a final *, allowed beyond the safe set.
	UnsafeSysctls []string
	// Classes are the names of the RuntimeClasses that have this runtime as their handler.
	Classes []string
}

// Unsupported lists all that a pod asks for and the node cannot honour on this runtime. The
// pod must be one that the API server accepts. Ephemeral containers are left out: see Ephemeral.
func Unsupported(pod *corev1.Pod, runtime Runtime) field.ErrorList {
	r := validator{pod: pod, runtime: runtime}
	spec := pod.Spec
	spec.EphemeralContainers = nil
	r.walk(reflect.ValueOf(spec), field.NewPath("spec"))
	r.checkAppArmorAnnotations()
	if runtime.Zone {
		r.checkOneZone()
	}
	// Adding up is safe only once each term is known to be in range.
	if !r.outOfRange {
		r.checkTotals()
	}
	if runtime.Zone && !r.outOfRange {
		r.checkZoneTotals()
	}
	return r.refused
}

// Reason is what the status of a pod with these refusals says: the kubelet's word, if it would refuse the pod too.
func Reason(refused field.ErrorList) string {
	for _, refusal := range refused {
		if refusal.Origin != "" {
			return refusal.Origin
		}
	}
	return v1alpha1.ReasonUnsupportedPodSpec
}

// Ephemeral is Unsupported for the named ephemeral container, which must not cost a running
// pod its life. It is empty for any other container.
func Ephemeral(pod *corev1.Pod, name string, runtime Runtime) field.ErrorList {
	r := validator{pod: pod, runtime: runtime}
	for i, c := range pod.Spec.EphemeralContainers {
		if c.Name != name {
			continue
		}
		path := field.NewPath("spec", "ephemeralContainers").Index(i)
		if why := runtime.Lacks["PodSpec.ephemeralContainers"]; why != "" {
			r.refuse(path, why)
		} else {
			r.walk(reflect.ValueOf(c), path)
		}
	}
	return r.refused
}

// Amounts is the part of Unsupported that a resize can change.
func Amounts(pod *corev1.Pod, runtime Runtime) field.ErrorList {
	if runtime.Zone {
		return field.ErrorList{field.Forbidden(field.NewPath("spec", "containers").Key("*").Child("resources"), "a zone keeps the controls that it booted with: replace the pod")}
	}
	resourcesOf := func(containers []corev1.Container) (bare []corev1.Container) {
		for _, c := range containers {
			bare = append(bare, corev1.Container{RestartPolicy: c.RestartPolicy, Resources: c.Resources})
		}
		return bare
	}
	return Unsupported(&corev1.Pod{Spec: corev1.PodSpec{
		InitContainers: resourcesOf(pod.Spec.InitContainers), Containers: resourcesOf(pod.Spec.Containers),
		Resources: pod.Spec.Resources, Overhead: pod.Spec.Overhead,
	}}, Runtime{})
}

// validator collects the refusals of one pod.
type validator struct {
	pod     *corev1.Pod
	runtime Runtime
	refused field.ErrorList
	// outOfRange is set once an amount of some resource is too large to work with.
	outOfRange bool
}

func (r *validator) refuse(path *field.Path, why string) {
	r.refused = append(r.refused, field.Forbidden(path, why))
}

// refuseAs is refuse, for what a kubelet refuses with a reason of its own.
func (r *validator) refuseAs(reason string, path *field.Path, why string) {
	r.refused = append(r.refused, field.Forbidden(path, why).WithOrigin(reason))
}

// walk visits all that is set in and below v.
func (r *validator) walk(v reflect.Value, path *field.Path) {
	switch v.Kind() {
	case reflect.Pointer:
		r.walk(v.Elem(), path)
	case reflect.Slice:
		for i := range v.Len() {
			r.walk(v.Index(i), path.Index(i))
		}
	case reflect.Struct:
		r.checkValue(v.Interface(), path)
		if r.runtime.Zone {
			r.checkZoneValue(v.Interface(), path)
		}
		if isCoreType(v.Type()) {
			r.walkFields(v, path)
		}
	}
}

func (r *validator) walkFields(v reflect.Value, path *field.Path) {
	for member, value := range v.Fields() {
		if value.IsZero() || value.Kind() == reflect.Slice && value.Len() == 0 {
			continue
		}
		if member.Anonymous {
			r.walk(value, path)
			continue
		}
		name := jsonName(member)
		key := v.Type().Name() + "." + name
		switch class, known := classes[key]; {
		case !known:
			r.refuse(path.Child(name), "this node does not know the field: remove it")
		case class.refusal != "":
			r.refuse(path.Child(name), class.refusal)
		case r.runtime.Lacks[key] != "":
			r.refuse(path.Child(name), r.runtime.Lacks[key])
		case class.honoured:
			r.walk(value, path.Child(name))
		}
	}
}

// isCoreType is false of structs that stand for one value, such as a Quantity.
func isCoreType(t reflect.Type) bool { return t.PkgPath() == reflect.TypeFor[corev1.Pod]().PkgPath() }

func jsonName(member reflect.StructField) string {
	name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
	return name
}

type class struct {
	honoured bool
	refusal  string
}

// classes is podFields, keyed as Runtime.Lacks is.
var classes = func() map[string]class {
	all := map[string]class{}
	for structName, f := range podFields {
		add := func(names string, c class) {
			for name := range strings.FieldsSeq(names) {
				all[structName+"."+name] = c
			}
		}
		add(f.honoured, class{honoured: true})
		add(f.elsewhere+" "+f.ignored, class{})
		for names, why := range f.refused {
			add(names, class{refusal: why})
		}
	}
	return all
}()
