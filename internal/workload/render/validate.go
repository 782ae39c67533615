package render

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/instance"
)

// maxQuantity keeps every sum of quantities, even in thousandths, within 64 bits.
var maxQuantity = resource.MustParse("4Pi")

// Validate finds what the CRD's rules cannot. What only a cluster can judge, such as the
// inside of an affinity, is found by a dry run before any pod is given up.
func Validate(workload *v1alpha1.Workload, templates map[string]*Template) field.ErrorList {
	root := field.NewPath("spec")
	problems := slices.Concat(validatePorts(templates[""], root), validateService(&workload.Spec, root.Child("service")))
	problems = slices.Concat(problems, validateTemplate(templates[""], root), validateReplication(workload, templates[""], root.Child("replication")),
		validateRequests(workload, root),
		validateWindows(orZero(workload.Spec.Rollout).Windows, root.Child("rollout", "windows")))
	// Each template would repeat the faults that it inherits.
	if len(problems) > 0 {
		return problems
	}
	for i, template := range workload.Spec.Instances {
		problems = append(problems, validateTemplate(templates[template.Name], root.Child("instances").Index(i))...)
	}
	if len(problems) > 0 {
		return problems
	}
	return ValidateBackup(workload, templates)
}

// containerPath is where the container at this index of Containers was written.
func containerPath(template *Template, root *field.Path, index int) *field.Path {
	switch {
	case index == 0:
		return root
	case index <= len(template.Sidecars):
		return root.Child("sidecars").Index(index - 1)
	default:
		return root.Child("initContainers").Index(index - 1 - len(template.Sidecars))
	}
}

func validateTemplate(template *Template, root *field.Path) field.ErrorList {
	metadataPath := root
	if template.Name == "" {
		metadataPath = root.Child("pod")
	}
	problems := validateMetadata(template.Pod.Metadata, metadataPath)

	for _, key := range sortedKeys(template.Pod.Annotations) {
		if expiry.IsAnnotation(key) {
			problems = append(problems, field.Forbidden(metadataPath.Child("annotations").Key(key), "every new pod would expire too; use spec.restarts"))
		}
	}

	volumes := sets.New[string]()
	declare := func(name string, at *field.Path) {
		if strings.HasPrefix(name, reservedVolumePrefix) {
			problems = append(problems, field.Invalid(at, name, "names that start with "+reservedVolumePrefix+" are the operator's; choose another"))
		} else if volumes.Has(name) {
			problems = append(problems, field.Invalid(at, name, "volumes has this name too; rename one"))
		}
		volumes.Insert(name)
	}
	for _, volume := range template.Volumes {
		at := root.Child("volumes").Key(string(volume.Name))
		declare(string(volume.Name), at.Child("name"))
		problems = append(problems, validateSize(volume.Size, at.Child("size"))...)
		problems = append(problems, validateMetadata(volume.Metadata, at)...)
	}
	for i, volume := range template.Pod.ExtraVolumes {
		at := root.Child("pod", "extraVolumes").Index(i)
		declare(volume.Name, at.Child("name"))
		for j, source := range orZero(volume.Projected).Sources {
			if asksClass(source) && len(source.PodCertificate.UserAnnotations) > 0 {
				problems = append(problems, field.Forbidden(at.Child("projected", "sources").Index(j).Child("podCertificate", "userAnnotations"),
					"a SecretClass denies a request that has any; remove them"))
			}
		}
	}
	if memory := orZero(template.Placement.GPU).Memory; memory != nil {
		problems = append(problems, validateSize(*memory, root.Child("placement", "gpu", "memory"))...)
	}

	for i, container := range template.Containers() {
		at := containerPath(template, root, i)
		problems = slices.Concat(problems, validateResources(container, at), validateMounts(template, container, volumes, at), validateVariables(container, at))
		for j, grant := range container.Grants {
			if prepare := orZero(grant.Rotation).Prepare; prepare != nil {
				problems = append(problems, validateCommand(prepare.Command, at.Child("grants").Index(j).Child("rotation", "prepare", "command"))...)
			}
		}
		if container.Kind == KindInit && container.Lifecycle != nil {
			problems = append(problems, field.Forbidden(at.Child("lifecycle"), "an init container has no hooks; remove them, or make it an essential sidecar"))
		}
	}
	return slices.Concat(problems, validateIsolation(template, root), validateZone(template))
}

func validateMetadata(metadata v1alpha1.Metadata, at *field.Path) field.ErrorList {
	problems := append(metav1validation.ValidateLabels(metadata.Labels, at.Child("labels")),
		apivalidation.ValidateAnnotations(metadata.Annotations, at.Child("annotations"))...)
	// They come in map order, and a message that varies would rewrite the status for ever.
	slices.SortFunc(problems, func(a, b *field.Error) int { return strings.Compare(a.Error(), b.Error()) })
	return problems
}

func validateSize(size resource.Quantity, at *field.Path) field.ErrorList {
	if size.CmpInt64(1) < 0 || size.Cmp(maxQuantity) > 0 {
		return field.ErrorList{field.Invalid(at, size.String(), "give a size from one byte to "+maxQuantity.String()+", such as 512Mi")}
	}
	return nil
}

func validateResources(container Container, at *field.Path) field.ErrorList {
	problems := validateSize(container.Memory, at.Child("memory"))
	if container.CPU.Cmp(maxQuantity) > 0 {
		problems = append(problems, field.Invalid(at.Child("cpu"), container.CPU.String(), "give a number of cores, such as 2 or 500m"))
	}
	if container.Kind == KindMain {
		at = at.Child("pod")
	}
	wanted := resources(container)
	for _, name := range sortedKeys(wanted.Limits) {
		if limit, request := wanted.Limits[name], wanted.Requests[name]; request.Cmp(limit) > 0 {
			problems = append(problems, field.Invalid(at.Child("resources", "limits").Key(string(name)), limit.String(),
				fmt.Sprintf("is below the request of %s; raise the limit or lower the request", request.String())))
		}
	}
	return problems
}

func validateMounts(template *Template, container Container, volumes sets.Set[string], at *field.Path) field.ErrorList {
	var problems field.ErrorList
	mounts := sharedMounts(template, container)
	for _, mount := range mounts {
		if !volumes.Has(mount.Name) {
			problems = append(problems, field.Invalid(at.Child("volumeMounts"), mount.Name, "no such volume; declare it in volumes or pod.extraVolumes"))
		}
	}
	for _, private := range privateMounts(template, container, instance.Instance{}) {
		mounts = append(mounts, private.mount)
	}
	used := sets.New[string]()
	for _, mount := range mounts {
		target := path.Clean(mount.MountPath)
		if used.Has(target) {
			problems = append(problems, field.Invalid(at.Child("volumeMounts"), mount.MountPath,
				"two of the container's volumes, grants and writablePaths are mounted here; move one"))
		}
		used.Insert(target)
	}
	return problems
}

func validateVariables(container Container, at *field.Path) field.ErrorList {
	var problems field.ErrorList
	used := sets.New[string]()
	for _, variable := range container.Env {
		used.Insert(variable.Name)
	}
	for i, grant := range container.Grants {
		for _, name := range sortedKeys(grant.Env) {
			if used.Has(name) {
				problems = append(problems, field.Invalid(at.Child("grants").Index(i).Child("env"), name, "env or another grant sets this variable too; keep one"))
			}
			used.Insert(name)
		}
	}
	return problems
}

// validateIsolation keeps containers from reading each other's grants through /proc.
func validateIsolation(template *Template, root *field.Path) field.ErrorList {
	if !orZero(template.Pod.ShareProcessNamespace) || len(template.Sidecars) == 0 {
		return nil
	}
	containers := slices.DeleteFunc(template.Containers(), func(c Container) bool { return c.Kind == KindInit })
	userOf := func(container Container) *int64 {
		return cmp.Or(securityContext(template, container).RunAsUser, orZero(template.Pod.SecurityContext).RunAsUser)
	}
	for i, container := range containers {
		user := userOf(container)
		for _, other := range containers[:i] {
			if container.allows(v1alpha1.AllowSharedUser) && other.allows(v1alpha1.AllowSharedUser) {
				continue
			}
			blamed := container.Name
			if theirs := userOf(other); theirs == nil {
				blamed = other.Name
			} else if user != nil && *user != *theirs {
				continue
			}
			return field.ErrorList{field.Forbidden(root.Child("pod", "shareProcessNamespace"), fmt.Sprintf(
				"containers of one user could read each other's credentials; give %s a hardening.user that no other container has, "+
					"or give both %s and %s the exception sharedUser", blamed, other.Name, container.Name))}
		}
	}
	return nil
}

type portAndProtocol struct {
	number   int32
	protocol corev1.Protocol
}

func validatePorts(template *Template, root *field.Path) field.ErrorList {
	var problems field.ErrorList
	names, numbers, hostNumbers := sets.New[string](), sets.New[portAndProtocol](), sets.New[portAndProtocol]()
	for i, container := range template.Containers() {
		for _, port := range containerPorts(&container.Container) {
			at := containerPath(template, root, i)
			written := container.Provides[port.Name]
			number, hostNumber := portAndProtocol{port.ContainerPort, port.Protocol}, portAndProtocol{port.HostPort, port.Protocol}
			switch {
			case port.ContainerPort == 0:
				problems = append(problems, field.Invalid(at.Child("provides").Key(port.Name), written.String(), "give a port from 1 to 65535, as 5432 or 53/UDP"))
			case names.Has(port.Name):
				problems = append(problems, field.Invalid(at.Child("provides"), port.Name, "another container provides this name; rename one"))
			case numbers.Has(number):
				problems = append(problems, field.Invalid(at.Child("provides").Key(port.Name), written.String(), "this port is provided twice, and containers share one address; change one"))
			case port.HostPort != 0 && hostNumbers.Has(hostNumber):
				problems = append(problems, field.Invalid(at.Child("hostPorts").Key(port.Name), port.HostPort, "this port of the node is used twice; change one"))
			}
			names.Insert(port.Name)
			numbers.Insert(number)
			hostNumbers.Insert(hostNumber)
		}
	}
	return problems
}

func validateHeadless(spec *v1alpha1.WorkloadSpec, settings v1alpha1.HeadlessService, at *field.Path) field.ErrorList {
	problems := validateMetadata(settings.Metadata, at)
	provided, uses := sets.New[string](), map[string]int{}
	for _, port := range ProvidedPorts(spec) {
		provided.Insert(port.Name)
		uses[cmp.Or(settings.PortNames[port.Name], port.Name)]++
	}
	for _, port := range sortedKeys(settings.PortNames) {
		switch name, at := settings.PortNames[port], at.Child("portNames").Key(port); {
		case !provided.Has(port):
			problems = append(problems, field.Invalid(at, port, "neither the main container nor a sidecar has this name in provides; add it there"))
		case len(validation.IsDNS1123Label(name)) > 0 || uses[name] > 1:
			problems = append(problems, field.Invalid(at, name, "give a name of at most 63 of a-z, 0-9 and inner dashes, which no other port has"))
		}
	}
	return problems
}

func validateService(spec *v1alpha1.WorkloadSpec, at *field.Path) field.ErrorList {
	settings := orZero(spec.Service)
	problems := validateMetadata(v1alpha1.Metadata{Labels: settings.Labels, Annotations: settings.Annotations}, at)
	problems = append(problems, validateHeadless(spec, orZero(settings.Headless), at.Child("headless"))...)
	ports := servicePorts(spec, settings.Ports)
	for i, listed := range settings.Ports {
		if !slices.ContainsFunc(ports, func(p corev1.ServicePort) bool { return p.TargetPort.StrVal == listed.Name }) {
			problems = append(problems, field.Invalid(at.Child("ports").Index(i).Child("name"), listed.Name, "neither the main container nor a sidecar has this name in provides; add it there"))
		}
	}
	names, numbers := sets.New[string](), sets.New[portAndProtocol]()
	for _, port := range ports {
		if len(settings.Ports) > 1 && (port.Name == "" || names.Has(port.Name)) {
			problems = append(problems, field.Invalid(at.Child("ports").Key(port.TargetPort.StrVal).Child("as"), port.Name, "each of several ports needs a name of its own; change this one"))
		}
		names.Insert(port.Name)
		number := portAndProtocol{port.Port, port.Protocol}
		if numbers.Has(number) && len(settings.Ports) > 0 {
			problems = append(problems, field.Invalid(at.Child("ports").Key(port.TargetPort.StrVal).Child("port"), port.Port, "the Service has this port twice; change one"))
		}
		numbers.Insert(number)
	}
	return problems
}
