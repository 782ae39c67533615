package advance

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// LabelRole has the labels follow the probes. The old leader's goes first, and the new one's comes in a later pass.
func LabelRole(s *observe.State, op *Operation) (plan.Output, bool) {
	pod, leader := op.Instance.Pod, s.Replication.Leading
	if pod.Role == nil && s.SpecInvalid() {
		return skip()
	}
	promoting := leader != nil && leader.Role.Labelled != v1alpha1.RoleLeader
	switch {
	case promoting && pod == leader:
		var steps []plan.Step
		for each := range s.Instances {
			if each.Pod != nil && each.Pod != leader && labelledLeader(each.Pod) {
				steps = append(steps, withRole(s, each.Pod)...)
			}
		}
		// A cache that is behind could hide a label that another operator has set.
		task := &plan.Task{Steps: steps, NeedsFreshRead: true, Promotes: true}
		if len(steps) == 0 {
			task.Steps, task.Event = withRole(s, pod), plan.Notef("LeaderChanged", "%s leads", pod.Name)
		}
		return only(task)
	case promoting && labelledLeader(pod):
		return only(nil)
	}
	return ifAny(withRole(s, pod)...)
}

func labelledLeader(pod *observe.Pod) bool {
	return pod.Labels[v1alpha1.LabelRole] == string(v1alpha1.RoleLeader)
}

func withRole(s *observe.State, pod *observe.Pod) []plan.Step {
	role := ptr.Deref(pod.Role, observe.PodRole{})
	caughtUp := ""
	if role.Follows {
		caughtUp = "true"
	}
	// A switchover is on record until another leads, so that one which ends with the same leader counts as failed.
	kept := record.Role{Since: role.Record.Since}
	if s.Leads(pod) || s.Replication.Leading == nil && slices.Contains(s.Replication.Probed, pod) {
		kept.Switchover = role.Record.Switchover
	}
	if role.Labelled == role.Wanted && kept.Switchover == role.Record.Switchover && pod.Labels[v1alpha1.LabelRole] == string(role.Wanted) && pod.Labels[v1alpha1.LabelCaughtUp] == caughtUp {
		return nil
	}
	changed := pod.DeepCopy()
	for key, value := range map[string]string{v1alpha1.LabelRole: string(role.Wanted), v1alpha1.LabelCaughtUp: caughtUp} {
		if changed.Labels[key] = value; value == "" {
			delete(changed.Labels, key)
		}
	}
	if kept.Container = pod.Container(v1alpha1.MainContainer).ContainerID; role.Wanted == "" && kept.Switchover == nil {
		kept = record.Role{}
	} else if role.Wanted != role.Labelled {
		kept.Since = metav1.NewMicroTime(s.Now)
	}
	record.SetRole(changed, kept)
	if s.EntersLeaderBudget(pod) {
		changed.Labels[v1alpha1.LabelBudgeted] = render.BudgetedAsLeader
	}
	return []plan.Step{{Verb: plan.Patch, Base: pod.Pod, Object: changed}}
}

// LabelLeaderForBudget moves a pod between the two budgets, in the order in which they never allow more than the user's would.
func LabelLeaderForBudget(s *observe.State, op *Operation) (plan.Output, bool) {
	pod := op.Instance.Pod
	switch protected := s.ProtectsAsLeader(pod); {
	case protected == pod.BudgetedAsLeader || !pod.Live() || pod == s.Replication.HandingOver || protected && !s.EntersLeaderBudget(pod):
	case protected:
		moved := pod.DeepCopy()
		moved.Labels[v1alpha1.LabelBudgeted] = render.BudgetedAsLeader
		return ifAny(append(release(s, pod), plan.Step{Verb: plan.Patch, Base: pod.Pod, Object: moved})...)
	case s.Leads(pod) && pod.Role.Record.Switchover.Attempting():
		// Stepping down may make it unready before the probe shows that it has.
	case !pod.Serving:
		return ifAny(relabel(pod, v1alpha1.LabelBudgeted, false))
	case s.SpecInvalid() && s.Budget != nil && s.Budget.Annotations[render.AnnotationWithout] != "":
		// The Workload's budget cannot follow, and would allow one eviction too many.
	case !s.BudgetPending && (s.Budget == nil || s.Budget.Status.ObservedGeneration >= s.Budget.Generation):
		return ifAny(relabel(pod, v1alpha1.LabelBudgeted, true))
	}
	return skip()
}
