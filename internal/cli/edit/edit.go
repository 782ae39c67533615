// Package edit makes the day-two changes to a Workload's spec. It does no I/O.
// Each edit changes the Workload that it is given, which is to be thrown away after an error.
package edit

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

const maxNamesShown = 12

// Instances are those that the spec stands for, even if the operator has yet to see it.
func Instances(workload *v1alpha1.Workload) (instance.Set, error) {
	recorded := instance.FromStatus(workload)
	set, problem := instance.Assign(workload, instance.Past{Offline: recorded.Offline, Assigned: recorded.Wanted})
	if problem != nil {
		return instance.Set{}, problem
	}
	return set, nil
}

// Names lists the names of instances.
func Names(instances []instance.Instance) []string {
	names := make([]string, len(instances))
	for i, each := range instances {
		names[i] = each.Name
	}
	return names
}

// List joins names for a message, and counts those that are too many to show.
func List(names []string) string {
	switch {
	case len(names) == 0:
		return "none"
	case len(names) > maxNamesShown:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxNamesShown], ", "), len(names)-maxNamesShown)
	}
	return strings.Join(names, ", ")
}

func unknown(workload *v1alpha1.Workload, kind, name string, valid []string) error {
	return fmt.Errorf("%s has no %s %q; it has %s", workload.Name, kind, name, List(valid))
}

func named(instances []instance.Instance, name string) (instance.Instance, bool) {
	if i := slices.IndexFunc(instances, func(each instance.Instance) bool { return each.Name == name }); i >= 0 {
		return instances[i], true
	}
	return instance.Instance{}, false
}

// templateOf is nil for the default template.
func templateOf(spec *v1alpha1.WorkloadSpec, name string) *v1alpha1.InstanceTemplate {
	if i := slices.IndexFunc(spec.Instances, func(t v1alpha1.InstanceTemplate) bool { return t.Name == name }); i >= 0 {
		return &spec.Instances[i]
	}
	return nil
}

// usable refuses a result that the operator would.
func usable(workload *v1alpha1.Workload) error {
	if problems := render.Validate(workload, render.Templates(&workload.Spec)); len(problems) > 0 {
		return problems.ToAggregate()
	}
	_, err := Instances(workload)
	return err
}

// Pause sets or clears rollout.paused.
func Pause(workload *v1alpha1.Workload, paused bool) {
	policy := ptr.Deref(workload.Spec.Rollout, v1alpha1.Rollout{})
	if policy.Paused == paused {
		return
	}
	policy.Paused = paused
	workload.Spec.Rollout = unlessEmpty(policy)
}
