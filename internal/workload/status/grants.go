package status

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/admit"
	"github.com/podstead/podstead/internal/workload/diagnose"
	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/rotate"
)

// sumGrants sums up each grant over the instances.
func sumGrants(s *observe.State) (sums []v1alpha1.GrantStatus) {
	for _, each := range s.Wanted {
		if each.Pod == nil {
			continue
		}
		for i := range each.Pod.Grants {
			g := &each.Pod.Grants[i]
			at := slices.IndexFunc(sums, func(sum v1alpha1.GrantStatus) bool { return sum.Name == g.Name && sum.Container == g.Container })
			if at < 0 {
				at, sums = len(sums), append(sums, v1alpha1.GrantStatus{Container: g.Container, Name: g.Name})
				sums[at].Pending = int32(s.Parked.Tally().Pending[observe.GrantName{Container: g.Container, Name: g.Name}])
			}
			addTo(&sums[at], g)
		}
	}
	slices.SortFunc(sums, func(a, b v1alpha1.GrantStatus) int {
		return cmp.Compare(a.Container+"."+a.Name, b.Container+"."+b.Name)
	})
	return sums
}

// findRotations reports those that are under way, or cannot be.
func (r *Report) findRotations(s *observe.State, decisions chosen) {
	for _, each := range s.Wanted {
		if !each.Pod.Live() {
			continue
		}
		for i := range each.Pod.Grants {
			g := &each.Pod.Grants[i]
			held := s.Policy.Manual || decisions[each] != nil && decisions[each].Outcome == admit.Hold
			if r.unfinished == nil && g.Pending() && (!held || g.Method(each.Pod) == v1alpha1.ToleratesReload) {
				r.unfinished = plan.Notef(v1alpha1.ReasonRotating, "in %s, %s", each.Name, g.Cause())
			}
			r.findGrantFailure(s, each.Pod, g)
			r.findOverdue(s, each, g)
		}
	}
}

func addTo(sum *v1alpha1.GrantStatus, g *observe.GrantState) {
	if has := &g.Record.Has; has.Expires() && (sum.ExpiresAt == nil || has.ExpiresAt.Before(sum.ExpiresAt)) {
		sum.ExpiresAt = &has.ExpiresAt
	}
	if at := &g.Record.RotatedAt; !at.IsZero() && (sum.LastRotationTime == nil || sum.LastRotationTime.Before(at)) {
		sum.LastRotationTime, sum.LastRotationProof = at, g.Record.Proof
	}
	if g.Pending() {
		sum.Pending++
	}
}

func (r *Report) findGrantFailure(s *observe.State, pod *observe.Pod, g *observe.GrantState) {
	switch d := g.Delivery(); {
	case g.Secret != nil && g.Tolerates() == v1alpha1.ToleratesIgnore && !g.Record.Has.Expires():
	case g.Desired.Missing != "":
		r.note(plan.Degraded, v1alpha1.ReasonGrantUnavailable, "%s", g.Desired.Missing)
	case g.Pending() && rotate.Hangs(s, pod, g):
		r.note(plan.Degraded, v1alpha1.ReasonRotationFailing, "in %s, rotation.command of grant %s of %s has not ended within %s, and is not run again until it has; end it, or restart the container",
			pod.Name, g.Name, g.Container, plan.CommandTimeout)
	case d.Stage == record.StageArrived && d.Failures > 0:
		r.note(plan.Degraded, v1alpha1.ReasonRotationFailing, "in %s, rotation.command of grant %s of %s keeps failing; the events say how", pod.Name, g.Name, g.Container)
	case g.Stored.Expires() && !g.Stale && s.Clock.Reached(g.Stored.RenewAt()):
		r.note(plan.Degraded, v1alpha1.ReasonGrantUnavailable, "grant %s of container %s cannot be renewed past %s, when the authority of SecretClass %s expires",
			g.Name, g.Container, expiry.Format(g.Stored.ExpiresAt.Time), g.SecretClass)
	}
}

// findOverdue reports content that should have been renewed by now.
func (r *Report) findOverdue(s *observe.State, of *observe.InstanceState, g *observe.GrantState) {
	has := &g.Record.Has
	if !has.Expires() || !of.Pod.Running(g.Container) || g.Stage() == record.StageRestarted {
		return
	}
	state := "expires"
	if s.Clock.Reached(has.ExpiresAt.Time) {
		state = "expired"
		r.note(plan.Stale, v1alpha1.ReasonRenewalOverdue, "%s", r.overdueMessage(s, of, g, state))
	}
	// A renewal that merely waits its turn is no news.
	overdue := slices.MinFunc([]time.Time{has.EvictAt(), has.RenewAt().Add(s.Policy.Deadline)}, time.Time.Compare)
	if degraded := &r.first[plan.Degraded]; g.Pending() && s.Clock.Reached(overdue) && (*degraded == nil || (*degraded).Reason == v1alpha1.ReasonSidecarFailing) {
		*degraded = &plan.Note{Reason: v1alpha1.ReasonRenewalOverdue, Message: r.overdueMessage(s, of, g, state)}
	}
}

func (r *Report) overdueMessage(s *observe.State, of *observe.InstanceState, g *observe.GrantState, state string) string {
	cause := g.Desired.Missing
	if other := cmp.Or(r.first[plan.Stalled], r.first[plan.Waiting], r.first[plan.Held]); cause == "" && other != nil {
		cause = other.Message
	} else if down := s.FirstUnavailable; cause == "" && down != nil && down != of {
		cause = down.Name + " " + diagnose.Pod(s, down.Pod)
	}
	return diagnose.Join(fmt.Sprintf("in %s, grant %s of %s %s at %s, and its renewal is overdue", of.Name, g.Name, g.Container, state, expiry.Format(g.Record.Has.ExpiresAt.Time)), cause)
}
