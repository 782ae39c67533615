package simulation

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

// loseStatusOfMembers spares it while it is the only record of a member: one that has no claim, or whose command may have run.
func (s *scenario) loseStatusOfMembers() {
	if !slices.ContainsFunc(s.workload().Status.Members, func(m v1alpha1.Member) bool {
		claim := s.Get("PersistentVolumeClaim", namespace, "data-"+m.Name)
		return m.Phase == v1alpha1.MemberJoining || m.Phase == v1alpha1.MemberLeaving || claim == nil || claim.GetDeletionTimestamp() != nil
	}) {
		s.note(learnerForgotten, slices.ContainsFunc(instances, func(name string) bool { return s.database.Members[name] == model.Learner }))
		// Without it, the operator may keep a surplus pod in place of a missing one.
		s.checker.claims.shuffled = s.checker.claims.shuffled || slices.ContainsFunc(s.pods(), func(pod *corev1.Pod) bool { return s.checker.mayGo(pod.Name) })
		s.loseStatus()
	}
}

// loseStatusInJoin does so while a new member copies the data, and at times as soon as that has a claim.
func (s *scenario) loseStatusInJoin() {
	joiner := instances[*s.workload().Spec.Replicas]
	s.database.lagging[joiner] = s.now.Add(15 * time.Second)
	s.watchers = append(s.watchers, func(change model.Change) {
		if change.Before == nil && change.After.GetName() == "data-"+joiner {
			s.schedule("", byUser, s.upTo(pick(s.world, 20*time.Millisecond, 5*time.Second)), s.loseStatusOfMembers)
		}
	})
	s.edit(func(spec *v1alpha1.WorkloadSpec) { spec.Replicas = new(*spec.Replicas + 1) })
	s.runFor(15 * time.Second)
}

func (c *checker) checkListed(members []v1alpha1.Member) {
	if leaving := slices.DeleteFunc(slices.Clone(members), func(m v1alpha1.Member) bool { return m.Phase != v1alpha1.MemberLeaving }); len(leaving) > 1 {
		c.fail(changesMembers, "%s and %s are both leaving", leaving[0].Name, leaving[1].Name)
	}
	for _, m := range members {
		if m.Phase == v1alpha1.MemberJoined && c.database.Members[m.Name] == model.Learner {
			c.fail(changesMembers, "the status has %s, which is a learner, as a full member", m.Name)
		}
	}
}

func (c *checker) checkNewPod(pod *corev1.Pod) {
	members, claim := c.database.Members, c.Get("PersistentVolumeClaim", namespace, "data-"+pod.Name)
	switch {
	case members == nil && (len(c.spec().Replication.Join) == 0 || model.Variable(pod, "PODSTEAD_FOUNDER") == "true"):
	case claim != nil && c.replication.left.Has(claim.GetUID()):
		c.fail(changesMembers, "%s has a new pod on the claim with which it left", pod.Name)
	case members[pod.Name] == "":
		c.fail(changesMembers, "%s has a pod before it has joined", pod.Name)
	case model.Variable(pod, "PODSTEAD_FOUNDER") == "true" && c.now.Sub(epoch) > 20*time.Second:
		c.fail(changesMembers, "%s is told to found a database that exists", pod.Name)
	}
}

// anotherLearns leaves out a learner with no pod, which may be one whose join the operator took for failed.
func (c *checker) anotherLearns(name string) bool {
	return c.others(name, func(other string) bool { return c.database.Members[other] == model.Learner && c.pod(other) != nil })
}

func (c *checker) checkJoin(name string) {
	if c.reached[memberJoined] = true; c.database.Members[name] == "" && c.anotherLearns(name) {
		c.fail(changesMembers, "%s joins while another has yet to, among %v", name, c.database.Members)
	}
}

func (c *checker) checkLeave(name string) {
	members := c.database.Members
	if c.reached[memberLeft] = true; members[name] == model.Voter && c.anotherLearns(name) {
		c.fail(changesMembers, "%s leaves while another has yet to join, among %v", name, members)
	}
	if members[name] == model.Voter && !c.others(name, c.database.Votes) {
		c.fail(changesMembers, "%s leaves, and is the last of %v that can lead", name, members)
	}
	if claim := c.Get("PersistentVolumeClaim", namespace, "data-"+name); claim != nil && members[name] != "" {
		c.replication.left.Insert(claim.GetUID())
	}
}

// excuseFailedLeave is for a member that joins again. The operator cannot know that a command worked if it ended in failure.
func (c *checker) excuseFailedLeave(name string, before []v1alpha1.Member) {
	failed := func(m v1alpha1.Member) bool {
		return m.Name == name && m.Phase == v1alpha1.MemberLeaving && m.Failure != nil
	}
	if claim := c.Get("PersistentVolumeClaim", namespace, "data-"+name); claim != nil && slices.ContainsFunc(before, failed) {
		c.replication.left.Delete(claim.GetUID())
	}
}
