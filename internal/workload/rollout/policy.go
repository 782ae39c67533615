package rollout

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

// policy is spec.rollout with its defaults.
type policy struct {
	maxUnavailable, partition int
	minReady, drain, canary   time.Duration
	// deadline allows for the canary, in which nothing is meant to progress.
	deadline                         time.Duration
	paused, manual, inPlace, ordered bool
}

const (
	defaultDrainSeconds    = 2
	defaultDeadlineSeconds = 600
	defaultCanarySeconds   = 30
)

func policyOf(workload *v1alpha1.Workload) policy {
	rollout := ptr.Deref(workload.Spec.Rollout, v1alpha1.Rollout{})
	// The schema has checked the percentage.
	maxUnavailable, _ := intstr.GetScaledValueFromIntOrPercent(rollout.MaxUnavailable, int(ptr.Deref(workload.Spec.Replicas, 1)), false)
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
	return policy{
		maxUnavailable: max(maxUnavailable, 1),
		partition:      int(rollout.Partition),
		minReady:       time.Duration(rollout.MinReadySeconds) * time.Second,
		deadline:       seconds(rollout.ProgressDeadlineSeconds, defaultDeadlineSeconds) + seconds(rollout.CanarySeconds, canary),
		drain:          seconds(rollout.DrainSeconds, drain),
		canary:         seconds(rollout.CanarySeconds, canary),
		paused:         rollout.Paused,
		manual:         rollout.Manual,
		inPlace:        ptr.Deref(rollout.InPlace, true),
		ordered:        rollout.StartOrder == v1alpha1.Ordered,
	}
}

func keepsData(spec *v1alpha1.WorkloadSpec) bool {
	return len(spec.Volumes) > 0 || slices.ContainsFunc(spec.Instances, func(t v1alpha1.InstanceTemplate) bool { return len(t.Volumes) > 0 })
}
