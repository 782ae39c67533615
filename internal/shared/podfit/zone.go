package podfit

import (
	"fmt"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/internal/shared/quantity"
)

const (
	// zoneCapStep is one unit of zone.cpu-cap, in millicores.
	zoneCapStep = 10
	// maxZoneRequest is the most millicores that fit in 65535 shares, at 1024 to a CPU.
	maxZoneRequest = 63_999
	// ZoneHelperMemory bounds the swap that each of the node's processes in a zone reserves
	// against the pod's limit. Nearly all of it is tables that any Go program maps and leaves untouched.
	ZoneHelperMemory = 96 << 20
	// maxZonePath leaves room for the zone's own path in the 1024 bytes that illumos allows.
	maxZonePath = 700
)

// zonesOwnMounts are those of the zone's brand and of the runtime.
var zonesOwnMounts = []string{"/dev", "/proc", "/system", "/etc/dfs/sharetab", "/etc/mnttab", "/etc/svc/volatile", "/.podstead"}

// checkZoneValue is checkValue for what only a zone cannot honour.
func (r *validator) checkZoneValue(value any, at *field.Path) {
	refuseIf := func(applies bool, name, why string) {
		if applies {
			r.refuse(at.Child(name), why)
		}
	}
	switch v := value.(type) {
	case corev1.SecurityContext:
		refuseIf(ptr.Deref(v.Privileged, false), "privileged", "a zone is never given the host's privileges: remove it")
		refuseIf(ptr.Deref(v.ProcMount, corev1.DefaultProcMount) != corev1.DefaultProcMount, "procMount", "a zone has only its own /proc: remove it")
		refuseIf(ptr.Deref(v.ReadOnlyRootFilesystem, false), "readOnlyRootFilesystem", "a zone's root is writable: remove it, or run the pod on Linux")
		refuseIf(!ptr.Deref(v.AllowPrivilegeEscalation, true), "allowPrivilegeEscalation", "set-user-ID programs work in a zone: remove it, or run the pod on Linux")
	case corev1.SeccompProfile:
		refuseIf(v.Type != corev1.SeccompProfileTypeUnconfined, "type", "illumos has no seccomp: remove the profile, or run the pod on Linux")
	case corev1.AppArmorProfile:
		refuseIf(v.Type != corev1.AppArmorProfileTypeUnconfined, "type", "illumos has no AppArmor: remove the profile, or run the pod on Linux")
	case corev1.EmptyDirVolumeSource:
		refuseIf(v.Medium == corev1.StorageMediumMemory, "medium", "this memory would not count against the zone's limit: remove it")
	case corev1.HostPathVolumeSource:
		kind := ptr.Deref(v.Type, corev1.HostPathUnset)
		refuseIf(kind == corev1.HostPathCharDev || kind == corev1.HostPathBlockDev, "type", "a zone is given no devices: mount a directory or a file")
		r.checkZonePath(v.Path, at.Child("path"))
	case corev1.VolumeMount:
		refuseIf(ptr.Deref(v.MountPropagation, corev1.MountPropagationNone) != corev1.MountPropagationNone, "mountPropagation", "a zone's mounts are fixed when it boots: remove it")
		refuseIf(ptr.Deref(v.RecursiveReadOnly, "") == corev1.RecursiveReadOnlyEnabled, "recursiveReadOnly", "this node cannot promise it of a zone: use IfPossible")
		target := path.Join("/", v.MountPath)
		if i := slices.IndexFunc(zonesOwnMounts, func(own string) bool { return Within(target, own) || Within(own, target) }); i >= 0 {
			r.refuse(at.Child("mountPath"), "a zone has its own mount at "+zonesOwnMounts[i]+": choose another path, neither above nor below it")
		}
		r.checkZonePath(target, at.Child("mountPath"))
	case corev1.ResourceRequirements:
		r.checkZoneResources(v, at)
	}
}

// Within reports whether a clean, absolute path is dir or below it. Nothing is within "".
func Within(name, dir string) bool {
	return dir == "/" || dir != "" && strings.HasPrefix(name+"/", dir+"/")
}

func (r *validator) checkZonePath(name string, at *field.Path) {
	if strings.Contains(name, `"`) || strings.ContainsFunc(name, unicode.IsControl) {
		r.refuse(at, "zonecfg cannot take a double quote or a control character: choose another path")
	} else if len(name) > maxZonePath {
		r.refuse(at, fmt.Sprintf("a zone takes paths of at most %d bytes: choose a shorter path", maxZonePath))
	}
}

func (r *validator) checkZoneResources(resources corev1.ResourceRequirements, at *field.Path) {
	// Whatever is not cpu, memory or ephemeral-storage has a limit, as the API server sees to.
	for _, name := range slices.Sorted(maps.Keys(resources.Limits)) {
		switch limit, at := resources.Limits[name], at.Child("limits").Key(string(name)); {
		case limit.IsZero(), name == corev1.ResourceMemory, strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix):
		case name == corev1.ResourceCPU:
			r.checkZoneCap(limit, at)
		case name == corev1.ResourceEphemeralStorage:
			r.refuse(at, "this node does not measure what is written to a zone's root: remove it, or use an emptyDir with a sizeLimit")
		default:
			r.refuse(at, "a zone is given no extended resources: remove it")
		}
	}
}

func (r *validator) checkZoneCap(limit resource.Quantity, at *field.Path) {
	if milli, err := quantity.Milli(limit); err == nil && milli%zoneCapStep != 0 {
		r.refuse(at, fmt.Sprintf("a zone's cpu is capped in steps of %dm: use a multiple, such as %dm", zoneCapStep, milli-milli%zoneCapStep+zoneCapStep))
	}
}

// containers yields the pod's containers and then its init containers, each with its path.
func (r *validator) containers() iter.Seq2[*corev1.Container, *field.Path] {
	return func(yield func(*corev1.Container, *field.Path) bool) {
		each := func(name string, list []corev1.Container) bool {
			for i := range list {
				if !yield(&list[i], field.NewPath("spec", name).Index(i)) {
					return false
				}
			}
			return true
		}
		_ = each("containers", r.pod.Spec.Containers) && each("initContainers", r.pod.Spec.InitContainers)
	}
}

// runningTogether counts the containers and the sidecars.
func (r *validator) runningTogether() int {
	together := len(r.pod.Spec.Containers)
	for i := range r.pod.Spec.InitContainers {
		if podutil.IsRestartableInitContainer(&r.pod.Spec.InitContainers[i]) {
			together++
		}
	}
	return together
}

// checkOneZone refuses what would set the containers apart: they share a root, a mount table and their processes.
func (r *validator) checkOneZone() {
	var first *corev1.Container
	for c, at := range r.containers() {
		if first == nil {
			first = c
		} else if c.Image != first.Image {
			r.refuse(at.Child("image"), fmt.Sprintf("a zone has one root: use %s, the image of %s", first.Image, first.Name))
		}
	}
	if !ptr.Deref(r.pod.Spec.ShareProcessNamespace, false) && r.runningTogether() > 1 {
		r.refuse(field.NewPath("spec", "shareProcessNamespace"), "the containers of a zone see each other's processes: set it to true, or run one container")
	}
	r.checkOneMountTable()
}

func (r *validator) checkOneMountTable() {
	type mount struct {
		volume, path string
		readOnly     bool
	}
	mountOf := func(m corev1.VolumeMount) mount { return mount{m.Name, path.Join("/", m.MountPath), m.ReadOnly} }
	users, containers := map[mount]int{}, 0
	for c := range r.containers() {
		containers++
		own := map[mount]bool{}
		for _, m := range c.VolumeMounts {
			own[mountOf(m)] = true
		}
		for m := range own {
			users[m]++
		}
	}
	for c, at := range r.containers() {
		for i, m := range c.VolumeMounts {
			if users[mountOf(m)] < containers {
				r.refuse(at.Child("volumeMounts").Index(i), fmt.Sprintf(
					"all containers of a zone see what is mounted at %s: mount the same volume there in each, with the same readOnly, or in none", m.MountPath))
			}
		}
	}
}

// checkZoneTotals looks at the zone's controls, which hold for the pod as a whole.
func (r *validator) checkZoneTotals() {
	requests, limits := quantity.PodRequests(r.pod), quantity.PodLimits(r.pod)
	if requests.Cpu().MilliValue() > maxZoneRequest {
		r.refuse(r.sourceOf("requests", corev1.ResourceCPU), fmt.Sprintf("the pod requests %s in all, more than a zone has shares for: ask for at most %dm", requests.Cpu(), maxZoneRequest))
	}
	// Beside each container's launcher there are the zone's init, and an exec's launcher with its fork.
	least := int64(r.runningTogether()+3) * ZoneHelperMemory
	if memory := limits.Memory(); !memory.IsZero() && memory.Value() < least {
		r.refuse(r.sourceOf("limits", corev1.ResourceMemory), fmt.Sprintf("the pod's limit is %s in all, too little for what a zone's own processes reserve: give it at least %dMi", memory, least>>20))
	}
	if !limits.Cpu().IsZero() {
		r.checkZoneCap(*r.pod.Spec.Overhead.Cpu(), field.NewPath("spec", "overhead").Key("cpu"))
	}
}

// sourceOf is the field that contributes most to one of the pod's totals.
func (r *validator) sourceOf(kind string, name corev1.ResourceName) *field.Path {
	source := field.NewPath("spec", "overhead").Key(string(name))
	var most resource.Quantity
	consider := func(resources corev1.ResourceRequirements, at *field.Path) {
		list := resources.Requests
		if kind == "limits" {
			list = resources.Limits
		}
		if amount := list[name]; amount.Cmp(most) > 0 {
			most, source = amount, at.Child("resources", kind).Key(string(name))
		}
	}
	consider(ptr.Deref(r.pod.Spec.Resources, corev1.ResourceRequirements{}), field.NewPath("spec"))
	for c, at := range r.containers() {
		consider(c.Resources, at)
	}
	return source
}
