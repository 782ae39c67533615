package simulation

import (
	"slices"
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

// operatorFaultsOnly has the operator crash and its requests fail, while nothing else goes wrong.
func (s *scenario) operatorFaultsOnly() {
	s.inChaos, s.focus = s.chance(80), func() {}
}

func (s *scenario) runUntil(limit time.Duration, done func() bool) bool {
	for end := s.now.Add(limit); s.now.Before(end) && s.checker.violation == nil && !done(); {
		s.runFor(time.Second)
	}
	return done()
}

func (s *scenario) budgetAllowsNothing() bool {
	spec := &s.workload().Spec
	return s.checker.leftByBudget(spec) >= int(*spec.Replicas)
}

func (s *scenario) rollOutUndisturbed() {
	if s.budgetAllowsNothing() {
		return
	}
	s.operatorFaultsOnly()
	// Neither a switchover that fails nor a follower that lags is a reason for a second change.
	if s.database.faults = pick(s.world, 0, 70, 70); s.chance(40) {
		for _, pod := range s.pods() {
			s.lagBehind(pod.Name)
		}
	}
	c, before, drained := s.checker, s.database.elections, false
	s.watchers = append(s.watchers, func(model.Change) { drained = drained || s.actor == byDrain })
	if len(s.workload().Spec.Grants) > 0 && s.chance(50) {
		s.setSource(v1alpha1.MainContainer, "")
	} else {
		s.edit(pick(s.world,
			func(spec *v1alpha1.WorkloadSpec) { spec.Image = "app:2" },
			func(spec *v1alpha1.WorkloadSpec) { spec.Args = []string{"new"} },
			func(spec *v1alpha1.WorkloadSpec) { spec.Restarts = []v1alpha1.Restart{{At: s.nextSecond()}} }))
	}
	s.runFor(2 * time.Second)
	done := s.runUntil(10*time.Minute, func() bool { return c.unmet() == "" })
	switch changes := s.database.elections - before; {
	case !done:
		c.fail(converges, "a rollout does not end: %s", c.unmet())
	case changes != 1 && !drained:
		c.fail(handsOverOnce, "a rollout changed the leader %d times", changes)
	default:
		s.reached[rolledOutOnce] = true
	}
}

// drainLeader at times leaves the leader alone first, which nothing may then hold.
func (s *scenario) drainLeader() {
	if s.chance(25) {
		s.edit(func(spec *v1alpha1.WorkloadSpec) { spec.Replicas, spec.Pod.DisruptionBudget = new(int32(1)), nil })
		s.runUntil(2*time.Minute, func() bool { return s.checker.unmet() == "" })
	}
	leader := s.database.Leader()
	if leader == nil || s.budgetAllowsNothing() {
		return
	}
	s.operatorFaultsOnly()
	s.database.faults = pick(s.world, 0, 70)
	s.drainNode(leader.Spec.NodeName)
	if s.reached[leaderDrained] = true; !s.runUntil(5*time.Minute, func() bool { return len(s.PodsOn(leader.Spec.NodeName)) == 0 }) {
		s.checker.fail(drainsEnd, "%s is still on %s, and the status says %s", leader.Name, leader.Spec.NodeName, describe(s.workload()))
	}
}

// splitBrain first cuts the operator off, which must change no label, and then has two instances claim the lead during a rollout.
func (s *scenario) splitBrain() {
	c, d, leader := s.checker, s.database, s.database.Leader()
	if leader == nil {
		return
	}
	for _, pod := range s.pods() {
		d.partitioned[pod.Name] = s.now.Add(20 * time.Second)
	}
	if s.runFor(20 * time.Second); !slices.Equal(s.labelledLeaders(), []string{leader.Name}) {
		c.fail(labelsOneLeader, "%s leads, and %v are labelled so after probes that got no answer", leader.Name, s.labelledLeaders())
	}
	s.runFor(probeTimeout)
	s.claimToo(pick(s.world, slices.DeleteFunc(s.pods(), d.Claims)...), 100*time.Second)
	if s.runFor(15 * time.Second); len(s.labelledLeaders()) > 0 || !c.statusSays("both say that they lead") {
		c.fail(labelsOneLeader, "two say that they lead, %v are labelled so, and the status says %s", s.labelledLeaders(), describe(s.workload()))
	}
	up := d.Up()
	s.edit(func(spec *v1alpha1.WorkloadSpec) { spec.Image = "app:2" })
	s.runFor(80 * time.Second)
	for _, pod := range up {
		if live := s.pod(pod.Name); live == nil || live.UID != pod.UID || live.Generation != pod.Generation || !model.Serving(live) {
			c.fail(sparesLeader, "%s was disturbed while two said that they lead", pod.Name)
		}
	}
	s.reached[twoClaimants] = true
}

// loseLeadersClaim is the leader's disk failing, with an election that takes its time.
func (s *scenario) loseLeadersClaim() {
	c, leader := s.checker, s.database.Leader()
	if leader == nil {
		return
	}
	s.database.electAfter(longestElection)
	s.as(byDisaster, func() {
		s.Purge(s.Get("PersistentVolumeClaim", namespace, "data-"+leader.Name))
		s.Purge(leader)
	})
	if s.runFor(19 * time.Second); s.Get("PersistentVolumeClaim", namespace, "data-"+leader.Name) != nil {
		c.fail(keepsData, "%s led and lost its claim, and has a new one before another instance leads", leader.Name)
	}
	s.reached[emptyLeaderHeld] = true
	s.runFor(10 * time.Second)
	s.followAdvice()
}

// rollOutBesideLag changes the image while the last answer of a follower that is cut off, and lags, may still be that it is caught up.
func (s *scenario) rollOutBesideLag() {
	follower := slices.DeleteFunc(s.pods(), s.database.Claims)[0].Name
	s.lagBehind(follower)
	s.database.partitioned[follower] = s.now.Add(10 * time.Second)
	s.runFor(answerAge + s.upTo(time.Second))
	s.edit(func(spec *v1alpha1.WorkloadSpec) { spec.Image = "app:2" })
	s.runFor(5 * time.Second)
	s.reached[editedBesideLag] = true
}
