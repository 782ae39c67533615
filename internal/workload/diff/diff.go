// Package diff is the second stage of a decision. It finds what each instance lacks, whether or not it may have that yet.
package diff

import (
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/render"
)

// Detector returns the change so far, with what one cause adds to it.
type Detector func(s *observe.State, sofar Change) Change

// Fallback returns a part of a change that could go ahead alone, or one of kind None. It may run the detectors again.
type Fallback func(s *observe.State, whole Change, updates []Detector) Change

// Detectors are all that Diff looks for.
type Detectors struct {
	// Lifecycle detectors see every instance, and the first that finds something decides.
	Lifecycle []Detector
	// Updates see the live pods of wanted instances. What they find is done together.
	Updates   []Detector
	Fallbacks []Fallback
}

// Diff has at most one change for each instance.
func Diff(s *observe.State, detectors Detectors) (changes []Change) {
	for each := range s.Instances {
		if change := detectors.changeOf(s, each); change.Kind != None {
			changes = append(changes, change)
		}
	}
	return changes
}

func (d Detectors) changeOf(s *observe.State, of *observe.InstanceState) Change {
	if of.Target == nil || !of.Pod.Live() {
		for _, detect := range d.Lifecycle {
			if change := detect(s, Change{Instance: of, Target: of.Target}); change.Kind != None {
				return change
			}
		}
		return Change{}
	}
	whole := Update(s, of, of.Target, d.Updates...)
	if whole.Kind == None || of.Pod.Template == nil {
		return whole
	}
	var parts []Change
	for _, fallback := range d.Fallbacks {
		if part := fallback(s, whole, d.Updates); part.Kind != None {
			parts = append(parts, part)
		}
	}
	whole.Fallbacks = parts
	return whole
}

// Update is what some detectors find of a live pod, if it is to run this template. It is either a replacement or steps in place.
func Update(s *observe.State, of *observe.InstanceState, target *render.Template, detectors ...Detector) Change {
	c := Change{Instance: of, Target: target}
	for _, detect := range detectors {
		c = detect(s, c)
	}
	// A pod that has not started has nothing to lose, and may be stuck on what it was made from.
	if c.Kind > Patch && c.Updates() && (!s.Policy.InPlace || !of.Pod.Started()) {
		c.Kind = Replace
	}
	if c.Kind == Replace {
		c.Images, c.Resizes, c.Rotations = nil, false, nil
	}
	return c
}
