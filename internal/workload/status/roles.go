package status

import (
	"slices"
	"strings"
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
)

// probeGrace is how long a probe may go unanswered, or a database without a leader, before that is a fault.
const probeGrace = 10 * time.Second

// findRoles takes Ready away while clients have no leader to write to.
func (r *Report) findRoles(s *observe.State) {
	roles, old := &s.Replication, &s.Workload.Status
	if roles.Leader == nil {
		return
	}
	if leader := roles.Leading; leader != nil && leader.Role.Labelled == v1alpha1.RoleLeader {
		r.status.Leader, r.status.LeaderSince = leader.Name, new(s.LeaderSince(leader))
	} else {
		r.status.LastLeader, r.status.LeaderSince = s.LastLeader(), old.LeaderSince
	}

	for _, pod := range roles.Probed {
		for _, probe := range []struct {
			field  plan.Question
			answer plan.Answer
		}{{plan.AskLeader, pod.Role.Leads}, {plan.AskCaughtUp, pod.Role.CaughtUp}} {
			if pod.Serving && probe.answer.Result == plan.Unknown && s.Clock.Reached(probe.answer.Since.Add(probeGrace)) {
				const format = "in %s, replication.%s %s, so the labels stay as they are and rollouts wait; check the probe, and that no NetworkPolicy keeps the operator out"
				r.note(plan.Degraded, v1alpha1.ReasonProbeFailing, format, pod.Name, probe.field, probe.answer.Detail)
				r.note(plan.Waiting, v1alpha1.ReasonProbeFailing, format, pod.Name, probe.field, probe.answer.Detail)
			}
		}
	}
	switch {
	case len(roles.Claimants) > 0:
		const format = "%s and %s both say that they lead, so neither is labelled, and nothing is disturbed; stop the one that should not"
		for _, severity := range []plan.Severity{plan.Degraded, plan.Waiting, plan.Stale} {
			r.first[severity] = plan.Notef(v1alpha1.ReasonMultipleLeaders, format, roles.Claimants[0].Name, roles.Claimants[1].Name)
		}
	case r.status.Leader == "" && len(s.Wanted) > 0:
		const message = "no instance says that it leads; if that lasts, see the database's logs, and check replication.leader"
		r.note(plan.Stale, v1alpha1.ReasonNoLeader, message)
		r.note(plan.Working, v1alpha1.ReasonNoLeader, message)
		if !slices.ContainsFunc(roles.Probed, func(pod *observe.Pod) bool {
			return pod.Role.Leads.Result != plan.No || !s.Clock.Reached(pod.Role.Leads.Since.Add(probeGrace))
		}) && r.status.LastLeader != "" {
			r.note(plan.Degraded, v1alpha1.ReasonNoLeader, message)
		}
	}
}

// members applies a plan's changes to the list, which is sorted by name.
func members(old, changes []v1alpha1.Member) []v1alpha1.Member {
	all := slices.Clone(old)
	for _, change := range changes {
		if all = slices.DeleteFunc(all, func(m v1alpha1.Member) bool { return m.Name == change.Name }); change.Phase != "" {
			all = append(all, change)
		}
	}
	slices.SortFunc(all, func(a, b v1alpha1.Member) int { return strings.Compare(a.Name, b.Name) })
	return all
}
