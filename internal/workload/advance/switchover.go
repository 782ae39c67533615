package advance

import (
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/replication"
)

// handsOver is true of a leader that must not be disturbed before another has taken over.
func handsOver(s *observe.State, op *Operation) bool {
	pod := op.Instance.Pod
	if !s.Leads(pod) || !op.NeedsDrain() && op.Kind != diff.Remove || len(s.Replication.Switchover) == 0 || s.Alone(pod) {
		return false
	}
	// With a credential that has expired, it is tried only once.
	under := pod.Role.Record.Switchover
	return !op.Expired || len(s.Candidates()) > 0 && s.Replication.Confirmed && (under == nil || under.Failure == nil)
}

// AwaitSwitchover keeps a leader in all its Services until it no longer leads, and is back under the Workload's budget.
func AwaitSwitchover(s *observe.State, op *Operation) (plan.Output, bool) {
	return plan.Output{}, !handsOver(s, op) && (!op.NeedsDrain() || !op.Instance.Pod.BudgetedAsLeader || op.Expired)
}

// Switchover has the leader hand over for a change of its own, a drain of its node or a request.
func Switchover(s *observe.State, op *Operation) (plan.Output, bool) {
	pod := op.Instance.Pod
	if !s.Leads(pod) || !pod.Live() {
		return skip()
	}
	request := replication.Asked(s)
	// The rebuild of the instance that a request names may be waiting for the leader's change.
	to := s.WantedInstance(request.To)
	if (request.Why == "" || to != nil && to.Rebuild && op.Allowed()) && handsOver(s, op) {
		request = replication.Request{Why: op.Why(), Waits: !op.Allowed()}
	}
	out := replication.Switchover(s, request)
	return out, len(out.Tasks) == 0
}

// Leave takes a member out of the database before its pod goes.
func Leave(s *observe.State, op *Operation) (plan.Output, bool) {
	if op.Kind != diff.Remove {
		return skip()
	}
	return replication.Leave(s, op.Instance.Name)
}
