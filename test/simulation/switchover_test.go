package simulation

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

const (
	// proofTimeout is how long a leader gets to step down once its command has exited with 0.
	proofTimeout = 10 * time.Second
	// retryTimeout is how long the operator may take over a second attempt, after that or a slow election.
	retryTimeout = longestElection + 15*time.Second
)

type switchoverTracker struct {
	// exited is the last command that did so with 0.
	exited struct {
		process int
		run     string
		at      time.Time
	}
	// asked is set if the operator still wanted the last step-down when it came, and held if the leader's budget had the pod.
	asked, held bool
	steppedDown time.Time
	// leader is the instance that was last labelled so, and since is when it took the label from another.
	leader string
	since  time.Time
}

// failSwitchover has the first go wrong, with no other fault to blame for a delay.
func (s *scenario) failSwitchover() {
	d, old := s.database, s.database.Leader()
	if old == nil || s.budgetAllowsNothing() {
		return
	}
	switch s.random.IntN(3) {
	case 0:
		d.nextSwitchover = pick(s.world, refusedWithZero, reelected, slowElection, slowElection)
		s.drainNode(old.Spec.NodeName)
	case 1:
		d.nextSwitchover = slowElection
		s.edit(func(spec *v1alpha1.WorkloadSpec) { spec.Image = "app:2" })
	default:
		d.nextSwitchover = pick(s.world, refusedWithZero, reelected, reelected)
		s.edit(func(spec *v1alpha1.WorkloadSpec) { spec.Switchovers = []v1alpha1.Switchover{{At: s.nextSecond()}} })
	}
	if !s.runUntil(2*time.Minute, func() bool { return d.nextSwitchover == "" }) {
		s.checker.fail(retriesInTime, "no switchover begins, and the status says %s", describe(s.workload()))
	} else if !s.runUntil(retryTimeout, func() bool { return d.Leader() != nil && d.Leader().Name != old.Name }) {
		s.checker.fail(retriesInTime, "no other instance has taken over from %s after %s, and the status says %s", old.Name, retryTimeout, describe(s.workload()))
	}
}

func (c *checker) switchoverExited(process int, in *corev1.Pod) {
	exited := &c.replication.switchovers.exited
	exited.process, exited.run, exited.at = process, c.runsOfSwitchover(in), c.now
}

// runsOfSwitchover has those of main and of the command's container. The operator keeps a result only for as long as the latter.
func (c *checker) runsOfSwitchover(in *corev1.Pod) string {
	if in == nil {
		return ""
	}
	return c.database.RunOf(in) + model.StatusOf(in, c.spec().Replication.Container).ContainerID
}

// checkSwitchover lets a new operator repeat one at once, as it cannot know that the command has run.
func (c *checker) checkSwitchover(process int, leader *corev1.Pod) {
	if last := c.replication.switchovers.exited; last.process == process && last.run == c.runsOfSwitchover(leader) && !c.anotherHasLed(leader.Name, last.at.Add(-answerAge)) {
		if c.reached[triedAgain] = true; c.Since(last.at) < proofTimeout {
			c.fail(retriesInTime, "%s is asked to hand over again after only %s", leader.Name, c.Since(last.at))
		}
	}
}

func (c *checker) noteStepDown(leader *corev1.Pod) {
	if t := &c.replication.switchovers; c.database.Leader() == leader {
		t.asked, t.held = strings.Contains(leader.Annotations[v1alpha1.Prefix+"role-record"], "switchover"), underLeaderBudget(leader)
		t.steppedDown = c.now
	}
}

// noteRelease excuses letting go of an unready leader that went on saying that it leads, so that its switchover counted as failed.
func (c *checker) noteRelease(before, after *corev1.Pod) {
	t := &c.replication.switchovers
	if after != nil && underLeaderBudget(before) && !underLeaderBudget(after) && !model.Serving(after) &&
		c.replication.claims.ever(after.Name, c.news()) && c.Since(t.steppedDown) >= proofTimeout {
		t.held = false
	}
}

// awaitsElection is true of a leader that has stepped down for the operator, while no other says that it leads.
func (c *checker) awaitsElection(pod *corev1.Pod) bool {
	d := c.database
	return d.steppedDown != "" && d.steppedDown == model.StatusOf(pod, v1alpha1.MainContainer).ContainerID && d.RunOf(c.pod(pod.Name)) != "" &&
		c.replication.switchovers.asked && !c.anotherHasLed(pod.Name, c.replication.claims[pod.Name].since.Add(-answerAge))
}

func (c *checker) checkStopInElection(pod *corev1.Pod) {
	if c.awaitsElection(pod) {
		c.fail(sparesLeader, "the operator took %s, which has stepped down, before another leads", pod.Name)
	}
}

func (c *checker) checkDrainInElection(pod *corev1.Pod) {
	budget := model.Find[policyv1.PodDisruptionBudget](c.Objects, namespace, name+"-leader")
	if budget == nil || !c.awaitsElection(pod) || !c.replication.switchovers.held {
		return
	}
	// The Eviction API lets an unready pod go by a status that is out of date.
	if model.Ready(pod) || budget.Status.ObservedGeneration == budget.Generation {
		c.fail(sparesLeader, "a drain took %s, which has stepped down, before another leads", pod.Name)
	}
}

// watchLeaderSince starts anew when the status is lost or never named the leader, as it alone records who led before.
func (c *checker) watchLeaderSince(change model.Change) {
	t := &c.replication.switchovers
	switch after := change.After.(type) {
	case *v1alpha1.Workload:
		if after.Status.ObservedGeneration == 0 {
			t.leader, t.since = "", c.now
		}
	case *corev1.Pod:
		labelled := func(pod model.Object) bool {
			return pod != nil && pod.GetLabels()[v1alpha1.LabelRole] == string(v1alpha1.RoleLeader)
		}
		status := &c.workload().Status
		unrecorded := !labelled(change.Before) && cmp.Or(status.Leader, status.LastLeader) != after.Name
		if labelled(after) && (after.Name != t.leader || unrecorded) {
			t.leader, t.since = after.Name, c.now
		}
	}
}

func (c *checker) unmetRequest(leader *corev1.Pod) string {
	for _, request := range c.spec().Switchovers {
		if *c.spec().Replicas > 1 && request.To != leader.Name && c.replication.switchovers.since.Before(request.At.Time) {
			return fmt.Sprintf("%s has led since before a switchover was asked for", leader.Name)
		}
	}
	return ""
}
