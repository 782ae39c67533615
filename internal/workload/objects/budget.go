package objects

import (
	"strconv"
	"time"

	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/render"
)

// Kubernetes evaluates a budget only when it changes, or a pod that it selects does. These
// annotations keep its count true where that is too late, or would be never.
const (
	annotationRetried = v1alpha1.Prefix + "retried-at"
	evaluationRetry   = 5 * time.Second
	// annotationRecounted holds the Workload's generation for which the budget was last touched.
	annotationRecounted = v1alpha1.Prefix + "recounted-for"
)

// Budget makes, updates or deletes the Workload's PodDisruptionBudget.
func Budget(s *observe.State) (out plan.Output) {
	if out = keepBudget(s, s.WantedBudget, s.Budget, "pod.disruptionBudget"); !s.SpecInvalid() && s.WantedBudget != nil && !s.BudgetPending {
		out.Add(reevaluate(s, s.Budget))
	}
	return out
}

// LeaderBudget does so for the one that has a drain wait for a switchover.
func LeaderBudget(s *observe.State) plan.Output {
	return keepBudget(s, wantedLeaderBudget(s), s.LeaderBudget, "replication.switchover")
}

func keepBudget(s *observe.State, wanted, found *policyv1.PodDisruptionBudget, field string) (out plan.Output) {
	switch {
	case s.SpecInvalid():
	case wanted == nil && found != nil && s.Owns(found):
		event := plan.Notef("DeletedBudget", "Deleted PodDisruptionBudget %s: the spec has no %s", found.Name, field)
		out.Add(&plan.Task{Steps: []plan.Step{{Verb: plan.Delete, Object: found}}, NeedsFreshRead: true, Event: event})
	case wanted == nil:
	case found == nil:
		out.Do(plan.Step{Verb: plan.Create, Object: wanted})
	case !s.BudgetMatches(found, wanted):
		updated := found.DeepCopy()
		updated.Spec = wanted.Spec
		if delete(updated.Annotations, render.AnnotationWithout); wanted.Annotations[render.AnnotationWithout] != "" {
			metav1.SetMetaDataAnnotation(&updated.ObjectMeta, render.AnnotationWithout, wanted.Annotations[render.AnnotationWithout])
		}
		out.Add(&plan.Task{Steps: []plan.Step{{Verb: plan.Patch, Base: found, Object: updated}}, NeedsFreshRead: s.Adopt(updated)})
	}
	return out
}

// wantedLeaderBudget needs every pod that it selects, or is about to. In a switchover, those are the old leader and the new.
func wantedLeaderBudget(s *observe.State) *policyv1.PodDisruptionBudget {
	// One place is kept while none leads: the next leader is labelled at once, by a cache that may not show a lower number yet.
	budget, needed := render.LeaderBudget(s.Workload), s.InLeaderBudget()+1
	if s.Replication.Leading != nil && s.Replication.Candidate() != "" {
		needed++
	}
	if budget != nil {
		budget.Spec.MinAvailable = new(intstr.FromInt(needed))
	}
	return budget
}

// reevaluate touches a budget that Kubernetes must evaluate again.
func reevaluate(s *observe.State, found *policyv1.PodDisruptionBudget) *plan.Task {
	key, value := annotationRecounted, strconv.FormatInt(s.Workload.Generation, 10)
	if evaluationFailed(s, found) {
		key, value = annotationRetried, s.Now.UTC().Format(time.RFC3339)
	} else if !sizedForOtherReplicas(s, found) || found.Annotations[key] == value {
		return nil
	}
	touched := found.DeepCopy()
	metav1.SetMetaDataAnnotation(&touched.ObjectMeta, key, value)
	return plan.Do(plan.Step{Verb: plan.Patch, Base: found, Object: touched})
}

// evaluationFailed is true now and then of a budget that Kubernetes could not evaluate, as for half a
// minute after the CRD is installed. It then allows no disruption.
func evaluationFailed(s *observe.State, found *policyv1.PodDisruptionBudget) bool {
	allowed := meta.FindStatusCondition(found.Status.Conditions, policyv1.DisruptionAllowedCondition)
	last, _ := time.Parse(time.RFC3339, found.Annotations[annotationRetried]) // absent is long ago
	return allowed != nil && allowed.Reason == policyv1.SyncFailedReason && s.Clock.Reached(last.Add(evaluationRetry))
}

// sizedForOtherReplicas is true after a change of replicas that no selected pod has followed, as when
// the instance that left was broken or had no pod. It waits a pass, in which one usually does.
func sizedForOtherReplicas(s *observe.State, found *policyv1.PodDisruptionBudget) bool {
	least, expected := found.Spec.MinAvailable, int(found.Status.ExpectedPods)
	return (least == nil || least.Type == intstr.String) && expected > 0 && expected != s.Replicas() && len(s.Recorded.Wanted) == len(s.Wanted)
}
