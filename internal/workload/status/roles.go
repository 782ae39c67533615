package status

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diagnose"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
)

// probeGrace is how long a probe may go unanswered, or a database without a leader, before that is a fault.
const probeGrace = 10 * time.Second

// findRoles takes Ready away while clients have no leader to write to.
func (r *Report) findRoles(s *observe.State) {
	roles := &s.Replication
	if roles.Leader == nil {
		return
	}
	if leader := roles.Leading; leader != nil && leader.Role.Labelled == v1alpha1.RoleLeader {
		r.status.Leader, r.status.LeaderSince = leader.Name, new(s.LeaderSince(leader))
	} else {
		r.status.LastLeader, r.status.LeaderSince = s.LastLeader(), s.LastLeaderSince()
	}

	switch lasting := func(answer plan.Answer) bool {
		return answer.Result != plan.NotAsked && s.Clock.Reached(answer.Since.Add(probeGrace))
	}; {
	case len(roles.Claimants) > 0:
		const format = "%s and %s both say that they lead, so neither is labelled, and nothing is disturbed; stop the one that should not, or correct replication.leader"
		for _, severity := range []plan.Severity{plan.Degraded, plan.Waiting, plan.Stale} {
			r.first[severity] = plan.Notef(v1alpha1.ReasonMultipleLeaders, format, roles.Claimants[0].Name, roles.Claimants[1].Name)
		}
	case r.status.Leader == "" && len(s.Wanted) > 0:
		note := plan.Notef(v1alpha1.ReasonNoLeader, "no instance says that it leads; if that lasts, see the database's logs, and check replication.leader")
		if r.status.LastLeader != "" && !slices.ContainsFunc(roles.Probed, func(pod *observe.Pod) bool { return !lasting(pod.Role.Leads) }) {
			r.noLeader = note
		} else if r.status.LastLeader != "" && roles.Leading != nil {
			note = plan.Notef(v1alpha1.ReasonSwitchingOver, "%s has taken over, and is about to be labelled", roles.Leading.Name)
		} else if from := roles.HandingOver; from != nil {
			note = plan.Notef(v1alpha1.ReasonSwitchingOver, "%s has stepped down for %s", from.Name, from.Role.Record.Switchover.Candidate)
		}
		r.first[plan.Stale], r.first[plan.Working] = cmp.Or(r.first[plan.Stale], note), cmp.Or(r.first[plan.Working], note)
	case r.status.Leader != "" && !roles.Leading.Serving && roles.Leading.Role.Leads.Result == plan.Unknown && lasting(roles.Leading.Role.Leads):
		r.noLeader = plan.Notef(v1alpha1.ReasonNoLeader, "%s led, but is not ready and no longer answers, and no other instance says that it leads; see the database's logs", r.status.Leader)
	}
	r.first[plan.Degraded] = cmp.Or(r.noLeader, r.first[plan.Degraded])
	r.findProbesWithoutContainer(s)
	r.findFailingProbes(s)
}

// findProbesWithoutContainer adds to NoLeader, which it may well be the cause of, and to a failed command, whose next attempt it may hold up.
func (r *Report) findProbesWithoutContainer(s *observe.State) {
	i := slices.IndexFunc(s.Replication.Probed, func(pod *observe.Pod) bool {
		answer := pod.Role.Leads
		return pod.Serving && s.CannotRunCommands(pod) && answer.Result == plan.Unknown && s.Clock.Reached(answer.Since.Add(probeGrace))
	})
	if i < 0 || s.Replication.Leader.Exec == nil {
		return
	}
	pod := s.Replication.Probed[i]
	message := fmt.Sprintf("in %s, replication.leader gets no answer, as %s; correct that, and if the rollout still waits, delete pod %[1]s",
		pod.Name, diagnose.Container(pod.Container(s.Replication.Container)))
	for _, severity := range []plan.Severity{plan.Degraded, plan.Waiting} {
		if found := r.first[severity]; found != nil && (found.Reason == v1alpha1.ReasonNoLeader || found.Reason == v1alpha1.ReasonCommandFailing) {
			r.first[severity] = plan.Notef(found.Reason, "%s. Also, %s", found.Message, message)
		}
		r.note(severity, v1alpha1.ReasonProbeFailing, "%s", message)
	}
}

func (r *Report) findFailingProbes(s *observe.State) {
	for _, pod := range s.Replication.Probed {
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
