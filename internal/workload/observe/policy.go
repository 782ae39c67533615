package observe

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

// Policy is spec.rollout with its defaults.
type Policy struct {
	MaxUnavailable, Partition int
	MinReady, Drain, Canary   time.Duration
	// Deadline allows for the canary, in which nothing is meant to progress.
	Deadline                                 time.Duration
	Paused, Manual, InPlace, Ordered, ByZone bool
	Windows                                  []v1alpha1.Window
}

const (
	defaultDrainSeconds    = 2
	defaultDeadlineSeconds = 600
	defaultCanarySeconds   = 30
)

func policyOf(workload *v1alpha1.Workload) Policy {
	written := ptr.Deref(workload.Spec.Rollout, v1alpha1.Rollout{})
	// The schema has checked the percentage.
	maxUnavailable, _ := intstr.GetScaledValueFromIntOrPercent(written.MaxUnavailable, int(ptr.Deref(workload.Spec.Replicas, 1)), false)
	var drain int32
	if render.HasMainService(workload) {
		drain = defaultDrainSeconds
	}
	var canary int32
	if keepsData(&workload.Spec) {
		canary = defaultCanarySeconds
	}
	seconds := func(set *int32, absent int32) time.Duration {
		return time.Duration(ptr.Deref(set, absent)) * time.Second
	}
	return Policy{
		MaxUnavailable: max(maxUnavailable, 1),
		Partition:      int(written.Partition),
		MinReady:       time.Duration(written.MinReadySeconds) * time.Second,
		Deadline:       seconds(written.ProgressDeadlineSeconds, defaultDeadlineSeconds) + seconds(written.CanarySeconds, canary),
		Drain:          seconds(written.DrainSeconds, drain),
		Canary:         seconds(written.CanarySeconds, canary),
		Paused:         written.Paused,
		ByZone:         written.ByZone,
		Windows:        written.Windows,
		Manual:         written.Manual,
		InPlace:        ptr.Deref(written.InPlace, true),
		Ordered:        written.StartOrder == v1alpha1.Ordered,
	}
}

func keepsData(spec *v1alpha1.WorkloadSpec) bool {
	return len(spec.Volumes) > 0 || slices.ContainsFunc(spec.Instances, func(t v1alpha1.InstanceTemplate) bool { return len(t.Volumes) > 0 })
}
