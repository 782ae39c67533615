package workload

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/render"
	"github.com/podstead/podstead/internal/workload/rollout"
)

// decidePromotion is nil unless a new leader is to be labelled. That waits neither for the cache nor for a read of anything
// but the pods and the leader's budget. If it has failed, it is left to the usual way, which backs off and reports it.
func (r *Reconciler) decidePromotion(ctx context.Context, cached *observe.Snapshot, memory *memory) *decision {
	unlabelledClaimant := func(pod *corev1.Pod) bool {
		answer := cached.Answers[(&observe.Pod{Pod: pod}).ProbeID(plan.AskLeader)]
		return answer.Result == plan.Yes && pod.Labels[v1alpha1.LabelRole] != string(v1alpha1.RoleLeader)
	}
	if len(cached.Answers) == 0 || memory.failing || len(memory.backoff) > 0 || !slices.ContainsFunc(cached.Pods, unlabelledClaimant) || promotionIn(cached) == nil {
		return nil
	}
	snapshot, began := *cached, r.clock.Now()
	if r.readForPromotion(ctx, &snapshot) != nil {
		return nil
	}
	snapshot.Answers, snapshot.Now = r.prober.Answers(client.ObjectKeyFromObject(cached.Workload)), r.clock.Now()
	promotion := promotionIn(&snapshot)
	if promotion == nil {
		return nil
	}
	return &decision{Plan: promotion, snapshot: &snapshot, freshAt: began, promotesOnly: true}
}

// readForPromotion reads both at once. By a cached budget that has been lowered since, the new leader would join the old one there, and a drain could take either.
func (r *Reconciler) readForPromotion(ctx context.Context, s *observe.Snapshot) error {
	var pods corev1.PodList
	reads := []func() error{func() error {
		return r.live.List(ctx, &pods, client.InNamespace(s.Workload.Namespace), client.MatchingLabels{v1alpha1.LabelWorkload: s.Workload.Name})
	}}
	if i := slices.IndexFunc(s.Budgets, func(b *policyv1.PodDisruptionBudget) bool { return b.Name == render.LeaderName(s.Workload.Name) }); i >= 0 {
		name, budget := client.ObjectKeyFromObject(s.Budgets[i]), &policyv1.PodDisruptionBudget{}
		s.Budgets = slices.Clone(s.Budgets)
		s.Budgets[i] = budget
		reads = append(reads, func() error { return r.live.Get(ctx, name, budget) })
	}
	err := r.readTogether(ctx, reads)
	s.Pods, s.Memo = observe.Pointers(pods.Items), nil
	return err
}

// promotionIn is a plan with that one task, or nil.
func promotionIn(snapshot *observe.Snapshot) *rollout.Plan {
	whole := rollout.Decide(snapshot)
	whole.Prerequisites, whole.Tasks = nil, slices.DeleteFunc(whole.Tasks, func(task plan.Task) bool { return !task.Promotes })
	if len(whole.Tasks) == 0 || whole.Premature {
		return nil
	}
	return whole
}
