package observe

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

const (
	// answerLifetime is how old an answer may be for a disruption to rest on it.
	answerLifetime = 3 * time.Second
	// answerRecheck is for while a newer answer is awaited. One that says the same wakes nobody.
	answerRecheck = 100 * time.Millisecond
	// ElectionTimeout is how long a database gets to find a leader, and a leader to become ready again, before a change may be the cure.
	ElectionTimeout = time.Minute
)

// Replication is spec.replication, and who leads.
type Replication struct {
	v1alpha1.Replication
	// Leading is the pod that is to have the leader's label, or nil. Confirmed is set if it says that it leads, and no other does.
	Leading   *Pod
	Confirmed bool
	// HandingOver is a pod that has stepped down in a switchover, while no other has taken over. It may yet have to lead again.
	HandingOver *Pod
	// Claimants are the pods that went on saying so once each had begun to, if there are several.
	Claimants []*Pod
	// Probed are the pods whose main container runs, even if they are stopping, lowest first.
	Probed []*Pod

	// last is the instance that is labelled as the leader or last was, and lastSince when it took over. That may be nil.
	last      string
	lastSince *metav1.MicroTime
}

// PodRole is a pod's part in replication.
type PodRole struct {
	// Labelled is void once main has restarted.
	Labelled v1alpha1.Role
	Record   record.Role
	// Leads and CaughtUp are the answers of the two probes.
	Leads, CaughtUp plan.Answer

	// Wanted is the label that it should have, and Follows is set if that is of a follower that is caught up.
	Wanted  v1alpha1.Role
	Follows bool
	// Lagging is set if another pod leads, and this one is not caught up with it. It is then not available.
	Lagging bool
}

// ProbeID names a question to the pod as it now runs.
func (p *Pod) ProbeID(question plan.Question) plan.ProbeID {
	return plan.ProbeID{Pod: p.UID, ContainerID: p.Container(v1alpha1.MainContainer).ContainerID, Question: question}
}

func findRoles(s *State) {
	r, status := &s.Replication, &s.Workload.Status
	if r.last, r.lastSince = cmp.Or(status.Leader, status.LastLeader), status.LeaderSince; r.Leader == nil {
		return
	}
	findUnrecordedLeader(s)
	for _, pod := range s.PodOf {
		role := &PodRole{Record: record.RoleOf(pod.Pod)}
		if pod.Role = role; !pod.Running(v1alpha1.MainContainer) || render.Ended(pod.Pod) {
			continue
		}
		if role.Record.Container == pod.Container(v1alpha1.MainContainer).ContainerID {
			role.Labelled = v1alpha1.Role(pod.Labels[v1alpha1.LabelRole])
		} else {
			role.Record = record.Role{}
		}
		role.Leads, role.CaughtUp = s.Answers[pod.ProbeID(plan.AskLeader)], s.Answers[pod.ProbeID(plan.AskCaughtUp)]
		r.Probed = append(r.Probed, pod)
	}
	slices.SortFunc(r.Probed, func(a, b *Pod) int { return instance.Compare(a.Instance, b.Instance) })
	findLeader(s)

	for _, pod := range r.Probed {
		role := pod.Role
		if under := role.Record.Switchover; r.Leading == nil && under.Attempting() && !s.Clock.Reached(under.Since.Add(r.Timeout()+ElectionTimeout)) {
			r.HandingOver = pod
		}
		switch {
		case pod == r.Leading:
			role.Wanted = v1alpha1.RoleLeader
		case role.Leads.Result == plan.No, role.Leads.Result != plan.Yes && role.Labelled == v1alpha1.RoleFollower:
			role.Wanted = v1alpha1.RoleFollower
			stays := role.CaughtUp.Result != plan.No && role.Labelled == v1alpha1.RoleFollower && pod.Labels[v1alpha1.LabelCaughtUp] == "true"
			role.Follows = r.CaughtUp == nil || role.CaughtUp.Result == plan.Yes || stays
		}
		// With no leader there is nothing to catch up with, and the change that would bring one must not wait for that.
		if role.Lagging = r.Leading != nil && pod != r.Leading && !role.Follows; role.Lagging {
			pod.Available = false
		}
	}
}

// findUnrecordedLeader goes by a label that the status has not caught up with, even if main has stopped since.
func findUnrecordedLeader(s *State) {
	r := &s.Replication
	var latest *Pod
	var since metav1.MicroTime
	for _, pod := range s.PodOf {
		if pod.Labels[v1alpha1.LabelRole] != string(v1alpha1.RoleLeader) {
			continue
		}
		if labelled := record.RoleOf(pod.Pod).Since; labelled.After(since.Time) {
			latest, since = pod, labelled
		}
	}
	if latest != nil && latest.Name != r.last && (r.lastSince == nil || r.lastSince.Before(&since)) {
		r.last, r.lastSince = latest.Name, &since
	}
}

// findLeader moves the label only on an answer. A probe that gets none changes nothing, so that it can cause no outage.
func findLeader(s *State) {
	r := &s.Replication
	those := func(holds func(*PodRole) bool) []*Pod {
		return slices.DeleteFunc(slices.Clone(r.Probed), func(pod *Pod) bool { return !holds(pod.Role) })
	}
	silent := func(role *PodRole) bool {
		return role.Leads.Slow && slices.ContainsFunc(r.Probed, func(other *Pod) bool {
			return other.Role.Leads.Result == plan.Yes && !other.Role.Leads.Slow && other.Role.Leads.AskedAt.After(role.Leads.At)
		})
	}
	claimants := those(func(role *PodRole) bool { return role.Leads.Result == plan.Yes && !silent(role) })

	var incumbent *Pod
	if labelled := those(func(role *PodRole) bool { return role.Labelled == v1alpha1.RoleLeader }); len(labelled) == 1 {
		incumbent = labelled[0]
		if answer := incumbent.Role.Leads; answer.Result == plan.No || answer.Result != plan.Yes && NodeLost(s.Nodes[incumbent.Spec.NodeName]) {
			incumbent = nil
		}
	}
	r.Leading = incumbent
	switch len(claimants) {
	case 0:
	case 1:
		// The first to answer a new operator may be one of two that say yes.
		unasked := those(func(role *PodRole) bool { return role.Leads.Result == plan.NotAsked && !role.Leads.Slow })
		sole := claimants[0]
		fresh := !sole.Role.Leads.Slow || incumbent == nil && s.Now.Sub(sole.Role.Leads.At) < answerLifetime
		if sole == incumbent || len(unasked) == 0 && fresh {
			r.Leading, r.Confirmed = sole, true
		}
	default:
		// One of the answers may be from before a handover.
		latest := slices.MaxFunc(claimants, func(a, b *Pod) int { return a.Role.Leads.Since.Compare(b.Role.Leads.Since) }).Role.Leads.Since
		if slices.ContainsFunc(claimants, func(pod *Pod) bool { return !pod.Role.Leads.AskedAt.After(latest) }) {
			s.Clock.RecheckAfter(answerRecheck)
		} else {
			r.Leading, r.Claimants = nil, claimants
		}
	}
}

// Lagging is false of any pod of a Workload with no replication.leader.
func (p *Pod) Lagging() bool {
	return p != nil && p.Role != nil && p.Role.Lagging
}

// OnlyLags is true of a pod that would be available if it were caught up.
func (p *Pod) OnlyLags() bool {
	return p.Lagging() && p.Serving
}

// Candidate is the instance that a switchover is being attempted to, or empty.
func (r *Replication) Candidate() string {
	if from := cmp.Or(r.Leading, r.HandingOver); from != nil && from.Role.Record.Switchover.Attempting() {
		return from.Role.Record.Switchover.Candidate
	}
	return ""
}

// Timeout is how long a command may take.
func (r *Replication) Timeout() time.Duration {
	return cmp.Or(time.Duration(ptr.Deref(r.TimeoutSeconds, 0))*time.Second, plan.CommandTimeout)
}

// LastLeader is the instance that is labelled as the leader, or last was.
func (s *State) LastLeader() string {
	return s.Replication.last
}

// LastLeaderSince is when that took over from another instance, or nil.
func (s *State) LastLeaderSince() *metav1.MicroTime {
	return s.Replication.lastSince
}

// LeaderSince is when a pod that is labelled so took over from another instance. Losing the label and getting it back does not count.
func (s *State) LeaderSince(leader *Pod) metav1.MicroTime {
	if since := s.LastLeaderSince(); since != nil && leader.Name == s.LastLeader() {
		return *since
	}
	return leader.Role.Record.Since
}

// Leads is true of the pod that is to have the leader's label.
func (s *State) Leads(pod *Pod) bool {
	return pod != nil && pod == s.Replication.Leading
}

// current is true of an answer that is recent, and was asked for under the present leader.
func (s *State) current(answer plan.Answer) bool {
	leader := s.Replication.Leading.Role.Leads
	if s.Now.Sub(answer.At) < answerLifetime && (answer == leader || answer.AskedAt.After(leader.Since)) {
		return true
	}
	s.Clock.RecheckAfter(answerRecheck)
	return false
}

// CurrentLeader is the one that has only just said so, or nil.
func (s *State) CurrentLeader() *Pod {
	if r := &s.Replication; r.Confirmed && r.Leading.Role.Labelled == v1alpha1.RoleLeader && s.current(r.Leading.Role.Leads) {
		return r.Leading
	}
	return nil
}

// Answered is true of a follower that has only just said how it stands. There must be a leader.
func (s *State) Answered(pod *Pod) bool {
	role := pod.Role
	return role.Leads.Result == plan.No && s.current(role.Leads) &&
		(s.Replication.CaughtUp == nil || (role.CaughtUp.Result == plan.Yes || role.CaughtUp.Result == plan.No) && s.current(role.CaughtUp))
}

// Candidates are the instances that could take over, best first: those that will not be disturbed again soon, and that no backup reads.
func (s *State) Candidates() (candidates []*InstanceState) {
	for _, each := range s.Wanted {
		if each.Available() && each.Pod.Role.Follows && !s.LeavingNode(each.Pod) && !each.Rebuild && s.IsFullMember(each.Name) {
			candidates = append(candidates, each)
		}
	}
	rank := func(each *InstanceState) (worse int) {
		if !each.onTarget() || slices.ContainsFunc(each.Pod.Grants, func(g GrantState) bool { return g.Pending() }) {
			worse = 2
		}
		if s.ReadBy(each.Name) != nil {
			worse++
		}
		return worse
	}
	slices.SortStableFunc(candidates, func(a, b *InstanceState) int { return rank(a) - rank(b) })
	return candidates
}

// Alone is true if there is no instance to hand over to, nor will be.
func (s *State) Alone(pod *Pod) bool {
	return len(s.Wanted) == 0 || len(s.Wanted) == 1 && s.Wanted[0].Pod == pod
}
