package edit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/render"
)

// History is the Workload's own among the ControllerRevisions, oldest first.
func History(workload *v1alpha1.Workload, found []appsv1.ControllerRevision) []appsv1.ControllerRevision {
	own := slices.DeleteFunc(slices.Clone(found), func(entry appsv1.ControllerRevision) bool {
		return observe.OwnershipOf(workload, &entry) != observe.Owned
	})
	slices.SortFunc(own, func(a, b appsv1.ControllerRevision) int { return cmp.Compare(a.Revision, b.Revision) })
	return own
}

// Revision finds an entry of the History by number. Zero is the latest one that the spec does not match.
func Revision(workload *v1alpha1.Workload, history []appsv1.ControllerRevision, number int64) (*appsv1.ControllerRevision, error) {
	current := render.HistoryName(workload, render.Templates(&workload.Spec))
	var numbers []string
	for i, entry := range slices.Backward(history) {
		if entry.Revision == number || number == 0 && entry.Name != current {
			return &history[i], nil
		}
		numbers = append(numbers, strconv.FormatInt(entry.Revision, 10))
	}
	if number == 0 {
		return nil, fmt.Errorf("%s has no earlier revision", workload.Name)
	}
	return nil, unknown(workload, "revision", strconv.FormatInt(number, 10), numbers)
}

// Undo gives the templates what a revision had. It adds and removes no instance, shrinks no volume,
// and keeps all that is not in a revision. If that leaves the pods as they are, it changes nothing.
func Undo(workload *v1alpha1.Workload, revision *appsv1.ControllerRevision) error {
	past, err := render.SpecIn(revision)
	if err != nil {
		return err
	}
	today := workload.Spec.DeepCopy()
	past.Replicas, past.Ordinals, past.OfflineInstances = today.Replicas, today.Ordinals, today.OfflineInstances
	past.Rollout, past.VolumeRetention = today.Rollout, today.VolumeRetention
	past.Replication, past.Switchovers, past.Rebuilds = today.Replication, today.Switchovers, today.Rebuilds
	past.Backup, past.Backups, past.RestoreFrom = today.Backup, today.Backups, today.RestoreFrom
	past.Restarts = slices.DeleteFunc(today.Restarts, func(request v1alpha1.Restart) bool {
		return request.Container != "" && !slices.Contains(Containers(past), request.Container)
	})

	// The headless Service's name is in every pod, and so belongs to the revision.
	service := ptr.Deref(today.Service, v1alpha1.Service{})
	service.HeadlessName = ptr.Deref(past.Service, v1alpha1.Service{}).HeadlessName
	provided := render.ProvidedPorts(past)
	service.Ports = slices.DeleteFunc(service.Ports, func(listed v1alpha1.ServicePort) bool {
		return !slices.ContainsFunc(provided, func(port corev1.ContainerPort) bool { return port.Name == listed.Name })
	})
	if len(service.Ports) == 0 && len(ptr.Deref(workload.Spec.Service, service).Ports) > 0 {
		// An empty list would put every port on the Service.
		return fmt.Errorf("revision %d provides none of spec.service.ports; change that list first", revision.Revision)
	}
	past.Service = unlessEmpty(service)
	pod := ptr.Deref(past.Pod, v1alpha1.Pod{})
	pod.DisruptionBudget = ptr.Deref(today.Pod, v1alpha1.Pod{}).DisruptionBudget
	past.Pod = unlessEmpty(pod)

	keepInstances(past, today)
	keepSizes(past, today)
	same := func(a, b *render.Template) bool { return a.Revision == b.Revision }
	if maps.EqualFunc(render.Templates(past), render.Templates(today), same) {
		return nil
	}
	hadService := render.HasMainService(workload)
	workload.Spec = *past
	if hadService && !render.HasMainService(workload) {
		return fmt.Errorf("revision %d would delete Service %s, and its address with it; if you mean that, edit the spec", revision.Revision, workload.Name)
	}
	if err := usable(workload); err != nil {
		return fmt.Errorf("revision %d does not go with the rest of today's spec: %w", revision.Revision, err)
	}
	return nil
}

func unlessEmpty[T any](value T) *T {
	if equality.Semantic.DeepEqual(value, *new(T)) {
		return nil
	}
	return &value
}

// keepInstances leaves a template that is new since as it is, and brings back with no replicas one that has gone.
func keepInstances(past, today *v1alpha1.WorkloadSpec) {
	templates := slices.Clone(today.Instances)
	for i, now := range templates {
		if then := templateOf(past, now.Name); then != nil {
			templates[i] = *then
			templates[i].Replicas, templates[i].Ordinals = now.Replicas, now.Ordinals
		}
	}
	for _, then := range past.Instances {
		if templateOf(today, then.Name) == nil {
			then.Replicas = new(int32(0))
			templates = append(templates, then)
		}
	}
	past.Instances = templates
}

func keepSizes(past, today *v1alpha1.WorkloadSpec) {
	current := render.Templates(today)
	for i, then := range past.Volumes {
		if now, kept := current[""].Volume(then.Name); kept && now.Size.Cmp(then.Size) > 0 {
			past.Volumes[i].Size = now.Size
		}
	}
	restored := render.Templates(past)
	for _, each := range today.Instances {
		template := templateOf(past, each.Name)
		for _, then := range restored[each.Name].Volumes {
			now, kept := current[each.Name].Volume(then.Name)
			if !kept || now.Size.Cmp(then.Size) <= 0 {
				continue
			}
			// The list may be today's own.
			template.Volumes = slices.Clone(template.Volumes)
			if i := slices.IndexFunc(template.Volumes, func(v v1alpha1.VolumeOverride) bool { return v.Name == then.Name }); i >= 0 {
				template.Volumes[i].Size = &now.Size
			} else {
				template.Volumes = append(template.Volumes, v1alpha1.VolumeOverride{Name: then.Name, Size: &now.Size})
			}
		}
	}
}
