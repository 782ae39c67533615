package simulation

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
)

// loseSurplusLeader scales the leader away just as it crashes or loses its pod, with an election that takes its time.
func (s *scenario) loseSurplusLeader() {
	d, last := s.database, instances[*s.workload().Spec.Replicas-1]
	d.successor = last
	d.Elect(nil)
	d.wake()
	s.runFor(5 * time.Second)
	leader := s.pod(last)
	d.electAfter(longestElection)
	if s.chance(50) {
		s.stopNode(leader, longestElection)
		s.as(byNode, func() { s.Crash(leader, v1alpha1.MainContainer) })
	} else {
		s.delete(leader)
	}
	s.edit(func(spec *v1alpha1.WorkloadSpec) {
		spec.Replicas, spec.VolumeRetention.WhenScaled = new(*spec.Replicas-1), v1alpha1.Delete
	})
	s.runFor(longestElection)
	s.reached[surplusLeaderLost] = true
}

// scaleToZero stops the database under whenScaled: Delete, and starts it again.
func (s *scenario) scaleToZero() {
	replicas := s.workload().Spec.Replicas
	s.operatorFaultsOnly()
	s.edit(func(spec *v1alpha1.WorkloadSpec) {
		spec.Replicas, spec.VolumeRetention.WhenScaled = new(int32(0)), v1alpha1.Delete
	})
	s.reached[scaledToZero] = s.runUntil(time.Minute, func() bool { return len(s.pods()) == 0 })
	s.runFor(5 * time.Second)
	s.edit(func(spec *v1alpha1.WorkloadSpec) { spec.Replicas = replicas })
	s.runFor(10 * time.Second)
}

// checkRemovalOfLastLeader goes by the status, since an instance may have led too briefly for any probe to show it.
func (c *checker) checkRemovalOfLastLeader(pod *corev1.Pod) {
	if c.workload().Status.LastLeader == pod.Name && c.mustGo(pod.Name) && pod.Status.Phase != corev1.PodFailed &&
		!c.anotherHasLed(pod.Name, c.news()) && len(c.labelledLeaders()) == 0 {
		c.fail(keepsData, "the operator removed %s, which led last, before another leads", pod.Name)
	}
}

func (c *checker) checkDeletedClaim(claim *corev1.PersistentVolumeClaim) {
	name := instanceOf(claim)
	c.note(rebuilt, c.toRebuild(name, claim) && !c.mayGo(name))
	if !c.inSomeSpec(func(spec *v1alpha1.WorkloadSpec) bool { return *spec.Replicas > 0 }) {
		c.fail(keepsData, "%s was deleted at zero replicas", claim.Name)
	}
	if c.database.Members[name] != "" {
		c.fail(changesMembers, "%s was deleted while %s is a member", claim.Name, name)
	}
	if c.spec().Replication.Leader != nil && !c.anotherHasLed(name, c.news()) {
		c.fail(keepsData, "%s was deleted while no other instance leads", claim.Name)
	}
}
