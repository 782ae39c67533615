package instance

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podstead/podstead/api/v1alpha1"
)

// Past is what is known of the instances that a Workload has had, the strongest evidence first.
// Any of it may be missing.
type Past struct {
	// Offline instances would have run, had they not been taken offline.
	Offline []Instance
	// Assigned instances were wanted when the status was last written.
	Assigned []Instance
	// Running instances have a pod.
	Running []Instance
	// Stored instances have a claim that was in use when last seen.
	Stored []Instance
	// Retired instances were scaled away, and left a claim behind.
	Retired []Instance
}

// Set is the answer that everything else follows. Both lists are in the order of Compare.
type Set struct {
	Wanted  []Instance
	Offline []Instance
}

// Assign chooses each template's instances. One that returns from being offline comes first, then
// those that exist, so that nothing is renamed, and then the lowest free ordinals.
func Assign(workload *v1alpha1.Workload, past Past) (Set, *field.Error) {
	all, err := shares(&workload.Spec)
	if err != nil {
		return Set{}, err
	}
	size := 0
	for i := range all {
		size = min(size+max(int(all[i].replicas), 0), MaxReplicas)
	}
	choice := chooser{
		workload: workload,
		shares:   map[string]*share{},
		offline:  sets.New(workload.Spec.OfflineInstances...),
		names:    make(map[string]nameUse, size),
		set:      Set{Wanted: slices.Grow([]Instance(nil), size)},
	}
	for i := range all {
		choice.shares[all[i].template] = &all[i]
	}

	for _, known := range [][]Instance{past.Offline, past.Assigned, past.Running, past.Stored} {
		for _, instance := range choice.unknown(known) {
			if choice.remember(instance) {
				choice.consider(instance)
			}
		}
	}
	for _, instance := range past.Retired {
		choice.remember(instance)
	}
	for i := range all {
		if err := choice.fill(&all[i]); err != nil {
			return Set{}, err
		}
	}
	slices.SortFunc(choice.set.Wanted, Compare)
	slices.SortFunc(choice.set.Offline, Compare)
	return choice.set, nil
}

// chooser counts each share's replicas down as it hands out instances.
type chooser struct {
	workload *v1alpha1.Workload
	shares   map[string]*share
	offline  sets.Set[string]
	names    map[string]nameUse
	set      Set
}

type nameUse struct {
	// template is the one whose data the name stands for. Another passes that name over.
	template string
	decided  bool
}

// unknown sorts only the instances that stronger evidence has not named, which are usually none.
func (c *chooser) unknown(all []Instance) (instances []Instance) {
	if len(c.names) == 0 {
		instances = make([]Instance, 0, len(all))
	}
	for _, instance := range all {
		if _, known := c.names[instance.Name]; !known {
			instances = append(instances, instance)
		}
	}
	slices.SortFunc(instances, Compare)
	return instances
}

// remember reports whether the instance can still belong to the template that it had.
func (c *chooser) remember(instance Instance) bool {
	share, exists := c.shares[instance.Template]
	if _, known := c.names[instance.Name]; known || !exists || !share.allowed.has(instance.Ordinal) {
		return false
	}
	c.names[instance.Name] = nameUse{template: instance.Template}
	return true
}

func (c *chooser) consider(instance Instance) {
	share := c.shares[instance.Template]
	switch {
	case c.names[instance.Name].decided:
		return
	case c.offline.Has(instance.Name):
		c.set.Offline = append(c.set.Offline, instance)
	case share.replicas > 0:
		share.replicas--
		c.set.Wanted = append(c.set.Wanted, instance)
	default:
		return
	}
	c.names[instance.Name] = nameUse{template: instance.Template, decided: true}
}

func (c *chooser) fill(share *share) *field.Error {
	for ordinal := range share.allowed.ascending() {
		if share.replicas == 0 {
			break
		}
		instance := New(c.workload, share.template, ordinal)
		if use, known := c.names[instance.Name]; !known || use.template == share.template {
			c.consider(instance)
		}
	}
	if share.replicas > 0 {
		return field.Forbidden(share.path.Child("ordinals"), fmt.Sprintf(
			"%d too few for the replicas, leaving out offline instances; add ordinals or lower replicas", share.replicas))
	}
	return nil
}
