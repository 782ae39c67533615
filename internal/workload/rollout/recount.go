package rollout

import (
	"maps"
	"strconv"
	"time"

	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/podstead/podstead/api/v1alpha1"
)

// Kubernetes evaluates a budget only when it changes, or a pod that it selects does. This file
// keeps its count true where that is too late, or would be never.
const (
	annotationRetried = v1alpha1.Prefix + "retried-at"
	evaluationRetry   = 5 * time.Second
	// annotationRecounted holds the Workload's generation for which the budget was last touched.
	annotationRecounted = v1alpha1.Prefix + "recounted-for"
	// maxStruckOff is well below the 2,000 disrupted pods at which the Eviction API refuses all.
	maxStruckOff = 1000
)

// recount touches a budget that Kubernetes must evaluate again.
func (p *planner) recount(found *policyv1.PodDisruptionBudget) {
	key, value := annotationRecounted, strconv.FormatInt(p.Workload.Generation, 10)
	if p.evaluationFailed(found) {
		key, value = annotationRetried, p.Now.UTC().Format(time.RFC3339)
	} else if !p.sizedForOtherReplicas(found) || found.Annotations[key] == value {
		return
	}
	touched := found.DeepCopy()
	metav1.SetMetaDataAnnotation(&touched.ObjectMeta, key, value)
	p.do(Step{Verb: Patch, Base: found, Object: touched})
}

// evaluationFailed is true now and then of a budget that Kubernetes could not evaluate, as for half a
// minute after the CRD is installed. It then allows no disruption.
func (p *planner) evaluationFailed(found *policyv1.PodDisruptionBudget) bool {
	allowed := meta.FindStatusCondition(found.Status.Conditions, policyv1.DisruptionAllowedCondition)
	last, _ := time.Parse(time.RFC3339, found.Annotations[annotationRetried]) // absent is long ago
	return allowed != nil && allowed.Reason == policyv1.SyncFailedReason && p.reached(last.Add(evaluationRetry))
}

// sizedForOtherReplicas is true after a change of replicas that no selected pod has followed, as when
// the instance that left was broken or had no pod. It waits a pass, in which one usually does.
func (p *planner) sizedForOtherReplicas(found *policyv1.PodDisruptionBudget) bool {
	least, expected := found.Spec.MinAvailable, int(found.Status.ExpectedPods)
	return (least == nil || least.Type == intstr.String) && expected > 0 && expected != len(p.members) && len(p.recorded.Wanted) == len(p.members)
}

// struckOff reports whether no budget counts on a pod that is to go without asking one. Until the node
// and the disruption controller had both seen it go, a drain could otherwise take others in its place.
func (p *planner) struckOff(pod *pod, covering []*coveringBudget) bool {
	if len(covering) != 1 || !pod.budgeted() {
		return true
	}
	found := covering[0]
	_, held := found.Status.DisruptedPods[pod.Name]
	if !held && len(found.Status.DisruptedPods)+len(found.striking) < maxStruckOff {
		found.striking = append(found.striking, pod.Name)
	}
	return held
}

// strikeOff makes one write for all the pods that struckOff has held back.
func (p *planner) strikeOff() {
	for _, found := range p.budget.budgets {
		if len(found.striking) == 0 || found.spent {
			continue
		}
		struck := found.DeepCopy()
		struck.Status.DisruptionsAllowed = max(found.Status.DisruptionsAllowed-int32(len(found.striking)), 0)
		struck.Status.DisruptedPods = map[string]metav1.Time{}
		maps.Copy(struck.Status.DisruptedPods, found.Status.DisruptedPods)
		for _, name := range found.striking {
			struck.Status.DisruptedPods[name] = metav1.NewTime(p.Now)
		}
		p.add(Task{Steps: []Step{{Verb: PatchStatus, Base: found.PodDisruptionBudget, Object: struck}}, Risky: true})
	}
}
