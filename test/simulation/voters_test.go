package simulation

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

type voterTracker struct {
	// changed is when the spec last did, or the status was lost. The Workload's budget follows only through the operator.
	changed time.Time
	// down are the voters that did not serve when the pass began, and stale is set if its cache was behind.
	down  []string
	stale bool
}

// scaleDownSlowly has members that cannot leave for a time, and meanwhile a rollout or drains. At times, one of them is down.
func (s *scenario) scaleDownSlowly() {
	const period = 20 * time.Second
	replicas := max(*s.workload().Spec.Replicas-pick[int32](s.world, 1, 2, 2), 1)
	s.database.keepsMembers = s.now.Add(s.upTo(period))
	if s.chance(60) {
		broken := s.pods()[replicas]
		s.stopNode(broken, period)
		s.as(byNode, func() { s.Crash(broken, v1alpha1.MainContainer) })
		s.runFor(5 * time.Second)
	}
	rollsOut := s.chance(50)
	s.edit(func(spec *v1alpha1.WorkloadSpec) {
		if spec.Replicas = &replicas; rollsOut {
			spec.Image = "app:2"
		}
	})
	for _, pod := range s.pods() {
		if !rollsOut {
			s.schedule("", byDrain, s.upTo(5*time.Second), func() { s.drain(pod, 1) })
		}
	}
	s.runFor(period)
}

// voters are the database's own, and none if it keeps no list.
func (c *checker) voters() (all, down []string) {
	for _, name := range instances {
		if c.database.Members[name] != model.Voter {
			continue
		}
		if all = append(all, name); c.pod(name) == nil || !c.serves(c.pod(name)) {
			down = append(down, name)
		}
	}
	return all, down
}

func (c *checker) votersAtPass() {
	if t := c.replication; t != nil {
		_, t.voters.down = c.voters()
		t.voters.stale = c.operator.cache.behind > 0
	}
}

func (c *checker) watchVoters(change model.Change) {
	after, ok := change.After.(*v1alpha1.Workload)
	if !ok {
		return
	}
	if c.actor != byOperator {
		c.replication.voters.changed = c.now
		return
	}
	c.checkListed(after.Status.Members)
	before := change.Before.(*v1alpha1.Workload).Status.Members
	for _, m := range after.Status.Members {
		if m.Phase == v1alpha1.MemberJoining {
			c.excuseFailedLeave(m.Name, before)
		}
		if m.Phase == v1alpha1.MemberLeaving && slices.ContainsFunc(before, func(was v1alpha1.Member) bool { return was.Name == m.Name && was.Phase == v1alpha1.MemberJoined }) {
			c.checkOrderOfLeaving(m.Name)
		}
	}
}

// checkOrderOfLeaving has broken voters go first, since each healthy one that leaves makes them a larger share.
func (c *checker) checkOrderOfLeaving(name string) {
	t := c.replication
	if _, down := c.voters(); t.voters.stale || slices.Contains(t.voters.down, name) || slices.Contains(down, name) {
		return
	}
	for _, other := range t.voters.down {
		if c.mustGo(other) && t.broken.always(other, c.operator.began) && !t.claims.ever(other, c.news()) && !slices.Contains(c.labelledLeaders(), other) {
			c.fail(keepsVoters, "%s is to leave before %s, which is broken", name, other)
		}
	}
}

func (c *checker) checkUpdateOfVoter(pod *corev1.Pod) {
	all, down := c.voters()
	if !slices.Contains(all, pod.Name) || len(all) <= int(*c.spec().Replicas) {
		return
	}
	known := slices.DeleteFunc(down, func(name string) bool { return !slices.Contains(c.replication.voters.down, name) })
	if c.reached[takenInScaleDown] = true; !c.inSomeSpec(func(spec *v1alpha1.WorkloadSpec) bool { return len(known) < mayBeUnavailable(spec) }) {
		c.fail(keepsVoters, "the operator took %s while %v of the voters %v are down, which uses up rollout.maxUnavailable", pod.Name, known, all)
	}
}

// checkDrainOfVoter holds the user's budget to the voters that there still are. It must let one go, or none could leave.
func (c *checker) checkDrainOfVoter(pod *corev1.Pod) {
	t, spec := c.replication, c.spec()
	all, down := c.voters()
	budget := spec.Pod.DisruptionBudget
	if budget == nil || spec.Memory.IsZero() || !c.operator.idleSince.After(t.voters.changed) || len(c.Covering(pod)) == 0 || !model.Ready(pod) ||
		!slices.Contains(all, pod.Name) || len(all) <= int(*spec.Replicas) || *spec.Replicas == 0 {
		return
	}
	left, least := len(all)-len(down), min(model.Desired(budget.MinAvailable, budget.MaxUnavailable, len(all)), len(all)-1)
	if c.reached[takenInScaleDown] = true; left+c.service.uncounted.losses+t.lostLeaders < least {
		c.fail(keepsVoters, "a drain took %s and left %d of the voters %v serving; the user's budget asks for %d", pod.Name, left, all, least)
	}
}
