package advance

import (
	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/render"
	"github.com/podstead/podstead/internal/workload/rotate"
)

// dryRun tries out the steps that come after a drain.
func dryRun(s *observe.State, op *Operation) []plan.Step {
	pod := op.Instance.Pod
	eviction := plan.Step{Verb: plan.Evict, Object: pod.Pod, DryRun: true}
	switch {
	case op.Kind == diff.Remove:
		return []plan.Step{eviction}
	case op.Kind == diff.Replace && beyondEviction(s, op):
		return dryRunCreation(s, op)
	case op.Kind == diff.Replace:
		return append(dryRunCreation(s, op), eviction)
	}
	var steps []plan.Step
	if rewrite := rotate.Rewrite(s, pod, op.Rotations); rewrite != nil {
		steps = plan.AsDryRun(rewrite.Steps)
	}
	return append(append(steps, dryRunResize(s, op)...), orReplace(op.Instance.Pod, op.Target, plan.Step{Verb: plan.Patch, Base: pod.Pod, Object: changedPod(s, op), DryRun: true}))
}

// dryRunCreation keeps a pod from being given up for one that the cluster would refuse.
func dryRunCreation(s *observe.State, op *Operation) []plan.Step {
	steps := missingClaims(s, op)
	for _, granted := range op.Target.Grants() {
		if s.Secret[granted.SecretName(op.Instance.Instance)] == nil {
			steps = append(steps, plan.Step{Verb: plan.Create, Object: render.GrantSecret(s.Workload, granted, op.Instance.Instance)})
		}
	}
	create := createPod(s, op.Instance, op.Target)
	create.WithinQuota = !asksMore(create.Object.(*corev1.Pod), op.Instance.Pod.Pod)
	return plan.AsDryRun(append(steps, create))
}

func asksMore(pod, than *corev1.Pod) bool {
	for _, sum := range []func(*corev1.Pod, resourcehelper.PodResourcesOptions) corev1.ResourceList{resourcehelper.PodRequests, resourcehelper.PodLimits} {
		before := sum(than, resourcehelper.PodResourcesOptions{})
		for name, amount := range sum(pod, resourcehelper.PodResourcesOptions{}) {
			if amount.Cmp(before[name]) > 0 {
				return true
			}
		}
	}
	return false
}

func dryRunResize(s *observe.State, op *Operation) []plan.Step {
	if !op.Resizes {
		return nil
	}
	resized, _ := op.Instance.Pod.WithResourcesOf(s.Workload, op.Target)
	return []plan.Step{orReplace(op.Instance.Pod, op.Target, plan.Step{Verb: plan.Resize, Base: op.Instance.Pod.Pod, Object: resized, DryRun: true})}
}
