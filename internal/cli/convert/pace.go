package convert

import (
	"math"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
)

func (c *converter) statefulSetRollout(spec *appsv1.StatefulSetSpec) {
	rollout := c.spec.Rollout
	rollout.MinReadySeconds = take(&spec.MinReadySeconds)
	c.history(take(&spec.RevisionHistoryLimit))
	if spec.PodManagementPolicy != appsv1.ParallelPodManagement {
		rollout.StartOrder = v1alpha1.Ordered
	}
	takeIf(&spec.PodManagementPolicy, appsv1.ParallelPodManagement)
	takeIf(&spec.PodManagementPolicy, appsv1.OrderedReadyPodManagement)

	strategy := &spec.UpdateStrategy
	rollout.Manual = strategy.Type == appsv1.OnDeleteStatefulSetStrategyType
	takeIf(&strategy.Type, appsv1.OnDeleteStatefulSetStrategyType)
	takeIf(&strategy.Type, appsv1.RollingUpdateStatefulSetStrategyType)
	if rolling := strategy.RollingUpdate; rolling != nil {
		takeIfSet(&rolling.MaxUnavailable, intstr.FromInt32(1))
		rollout.Partition, rollout.MaxUnavailable = ptr.Deref(take(&rolling.Partition), 0), take(&rolling.MaxUnavailable)
	}
	if spec.Ordinals != nil && spec.Ordinals.Start > 0 {
		c.spec.Ordinals = &v1alpha1.Ordinals{Ranges: []v1alpha1.OrdinalRange{{Start: take(&spec.Ordinals.Start), End: math.MaxInt32}}}
	}
}

func (c *converter) deploymentRollout(spec *appsv1.DeploymentSpec) {
	rollout := c.spec.Rollout
	takeIfSet(&spec.ProgressDeadlineSeconds, 600)
	rollout.MinReadySeconds, rollout.Paused = take(&spec.MinReadySeconds), take(&spec.Paused)
	rollout.ProgressDeadlineSeconds = take(&spec.ProgressDeadlineSeconds)
	c.history(take(&spec.RevisionHistoryLimit))

	if spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType {
		take(&spec.Strategy.Type)
		if ptr.Deref(c.spec.Replicas, 1) > 1 {
			c.lose(c.source, "spec.strategy.type", "instances are updated in turn, so old and new ones run together")
		}
		return
	}
	takeIf(&spec.Strategy.Type, appsv1.RollingUpdateDeploymentStrategyType)
	c.note(c.source, "spec.strategy.rollingUpdate.maxSurge", "an instance stops before its successor starts; run two or more to serve throughout")
	if rolling := spec.Strategy.RollingUpdate; rolling != nil {
		rolling.MaxSurge = nil
		if most := take(&rolling.MaxUnavailable); most != nil && (most.String() == "0" || most.String() == "0%") {
			c.lose(c.source, "spec.strategy.rollingUpdate.maxUnavailable", "with no surge, one instance is unavailable during an update")
		} else {
			rollout.MaxUnavailable = most
		}
	}
}

func (c *converter) history(limit *int32) {
	if ptr.Deref(limit, 10) != 10 {
		c.note(c.source, "spec.revisionHistoryLimit", "a Workload's history has a fixed length")
	}
}
