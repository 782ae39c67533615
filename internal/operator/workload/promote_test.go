package workload

import (
	"context"
	"testing"

	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/render"
	f "github.com/podstead/podstead/test/framework/fixture"
	"github.com/podstead/podstead/test/framework/model"
)

type viewWithBudget struct {
	*view
	budget *policyv1.PodDisruptionBudget
}

func (v viewWithBudget) Get(_ context.Context, _ client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	v.budget.DeepCopyInto(into.(*policyv1.PodDisruptionBudget))
	return nil
}

type answering struct {
	Prober
	answers map[plan.ProbeID]plan.Answer
}

func (a answering) Answers(types.NamespacedName) map[plan.ProbeID]plan.Answer { return a.answers }

func TestANewLeaderJoinsTheOldOneOnlyInABudgetThatStillNeedsBoth(t *testing.T) {
	for needed, joins := range map[int32]bool{1: false, 2: true} {
		cached := f.Snapshot(t, f.Replicated, f.Given{
			f.Leads("w-0"), f.Label("w-0", v1alpha1.LabelBudgeted, render.BudgetedAsLeader), f.Label("w-0", v1alpha1.LabelRole, "follower"),
			f.Add(func(s *observe.State) model.Object { return render.LeaderBudget(s.Workload) }), f.Patch(f.PDB, "w-leader", `spec: {minAvailable: 2}`),
			f.Says("w-0", plan.AskLeader, plan.No, 0), f.Says("w-1", plan.AskLeader, plan.Yes, 0),
		})
		live := viewWithBudget{&view{}, render.LeaderBudget(cached.Workload)}
		live.budget.Spec.MinAvailable = new(intstr.FromInt32(needed))
		for _, pod := range cached.Pods {
			live.pods = append(live.pods, *pod)
		}
		r, clock := newReconciler(live.view, live.view)
		r.live, r.prober = live, answering{answers: cached.Answers}
		clock.SetTime(cached.Now)
		labels := r.decidePromotion(t.Context(), cached, &memory{}).Tasks[0].Steps[0].Object.GetLabels()
		if got := labels[v1alpha1.LabelBudgeted] == render.BudgetedAsLeader; got != joins {
			t.Errorf("if the budget needs %d, the new leader gets the labels %v", needed, labels)
		}
	}
}
