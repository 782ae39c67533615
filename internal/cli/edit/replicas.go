package edit

import (
	"fmt"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
)

// TemplateNames leaves out the default template, whose name is empty.
func TemplateNames(workload *v1alpha1.Workload) (names []string) {
	for _, template := range workload.Spec.Instances {
		names = append(names, template.Name)
	}
	return names
}

// Scale sets the total, so that the default template makes up the difference. Given a template,
// it sets that one's replicas instead, and moves the total so that no other's change.
func Scale(workload *v1alpha1.Workload, template string, replicas int32) error {
	spec := &workload.Spec
	if replicas < 0 || replicas > instance.MaxReplicas {
		return fmt.Errorf("replicas must be from 0 to %d", instance.MaxReplicas)
	}
	if template != "" {
		found := templateOf(spec, template)
		if found == nil {
			return unknown(workload, "template", template, TemplateNames(workload))
		}
		addReplicas(spec, template, replicas-ptr.Deref(found.Replicas, 1))
	} else {
		var inTemplates int32
		for _, each := range spec.Instances {
			inTemplates += ptr.Deref(each.Replicas, 1)
		}
		if replicas < inTemplates {
			return fmt.Errorf("the templates alone have %d replicas; scale one of them with --template: %s", inTemplates, List(TemplateNames(workload)))
		}
		spec.Replicas = &replicas
	}
	_, err := Instances(workload)
	return err
}

func addReplicas(spec *v1alpha1.WorkloadSpec, template string, more int32) {
	spec.Replicas = new(ptr.Deref(spec.Replicas, 1) + more)
	if found := templateOf(spec, template); found != nil {
		found.Replicas = new(ptr.Deref(found.Replicas, 1) + more)
	}
}

// Offline stops instances. It lowers their templates' replicas, unless others are to replace them.
func Offline(workload *v1alpha1.Workload, names []string, replace bool) error {
	set, err := Instances(workload)
	if err != nil {
		return err
	}
	spec := &workload.Spec
	for _, name := range names {
		if slices.Contains(spec.OfflineInstances, name) {
			continue
		}
		found, ok := named(set.Wanted, name)
		if !ok {
			return unknown(workload, "instance", name, Names(set.Wanted))
		}
		if spec.OfflineInstances = append(spec.OfflineInstances, name); !replace {
			addReplicas(spec, found.Template, -1)
		}
	}
	_, err = Instances(workload)
	return err
}

// Online lets instances run again. It raises their templates' replicas, unless they are to replace others.
func Online(workload *v1alpha1.Workload, names []string, replace bool) error {
	// The spec may be unusable for the very reason that too many instances are offline.
	set, err := Instances(workload)
	if err != nil {
		set = instance.FromStatus(workload).Set
	}
	spec := &workload.Spec
	offline := slices.Clone(spec.OfflineInstances)
	for _, name := range names {
		if _, running := named(set.Wanted, name); !running && !slices.Contains(offline, name) {
			return unknown(workload, "offline instance", name, offline)
		}
		if !slices.Contains(spec.OfflineInstances, name) {
			continue
		}
		spec.OfflineInstances = slices.DeleteFunc(spec.OfflineInstances, func(listed string) bool { return listed == name })
		// A name that never was an instance took no replica with it.
		if found, was := named(set.Offline, name); was && !replace {
			addReplicas(spec, found.Template, 1)
		}
	}
	_, err = Instances(workload)
	return err
}
