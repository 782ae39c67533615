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
	choice := chooser{
		workload: workload,
		shares:   map[string]*share{},
		offline:  sets.New(workload.Spec.OfflineInstances...),
		owner:    map[string]string{},
		decided:  sets.New[string](),
	}
	for i := range all {
		choice.shares[all[i].template] = &all[i]
	}

	for _, known := range [][]Instance{past.Offline, past.Assigned, past.Running, past.Stored} {
		for _, instance := range slices.SortedFunc(slices.Values(known), Compare) {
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
	// owner is the template whose data a name stands for. Another template passes that name over.
	owner   map[string]string
	decided sets.Set[string]
	set     Set
}

// remember reports whether the instance can still belong to the template that it had.
func (c *chooser) remember(instance Instance) bool {
	share, exists := c.shares[instance.Template]
	if _, known := c.owner[instance.Name]; known || !exists || !share.allowed.has(instance.Ordinal) {
		return false
	}
	c.owner[instance.Name] = instance.Template
	return true
}

func (c *chooser) consider(instance Instance) {
	share := c.shares[instance.Template]
	switch {
	case c.decided.Has(instance.Name):
		return
	case c.offline.Has(instance.Name):
		c.set.Offline = append(c.set.Offline, instance)
	case share.replicas > 0:
		share.replicas--
		c.set.Wanted = append(c.set.Wanted, instance)
	default:
		return
	}
	c.decided.Insert(instance.Name)
}

func (c *chooser) fill(share *share) *field.Error {
	for ordinal := range share.allowed.ascending() {
		if share.replicas == 0 {
			break
		}
		instance := New(c.workload, share.template, ordinal)
		if owner, known := c.owner[instance.Name]; !known || owner == share.template {
			c.consider(instance)
		}
	}
	if share.replicas > 0 {
		return field.Forbidden(share.path.Child("ordinals"), fmt.Sprintf(
			"%d too few for the replicas, leaving out offline instances; add ordinals or lower replicas", share.replicas))
	}
	return nil
}
