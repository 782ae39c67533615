package simulation

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

// deleteClaim is a user's mistake.
func (s *scenario) deleteClaim() {
	claims := slices.DeleteFunc(model.All[corev1.PersistentVolumeClaim](s.Objects), func(c *corev1.PersistentVolumeClaim) bool { return s.theirs[c.UID] })
	if len(claims) > 0 {
		s.delete(pick(s.world, claims...))
	}
}

// deletedClaimOf is the one that the user has deleted and the pod keeps in being, or nil.
func (c *checker) deletedClaimOf(pod *corev1.Pod) *corev1.PersistentVolumeClaim {
	for _, claim := range model.All[corev1.PersistentVolumeClaim](c.Objects) {
		if _, deleted := c.mistakes[claim.UID]; deleted && pod.Spec.NodeName != "" && pod.DeletionTimestamp == nil && model.Mounts(pod, claim) {
			return claim
		}
	}
	return nil
}

func (c *checker) watchDeletedClaims(change model.Change) {
	if claim, ok := change.After.(*corev1.PersistentVolumeClaim); ok && claim.DeletionTimestamp != nil && change.Before.GetDeletionTimestamp() == nil {
		// A scale-down is a mistake too if it is taken back while a pod that has ended keeps the claim.
		// So is deleting a Workload that has adopted a claim, and not yet its pod.
		pod := c.pod(instanceOf(claim))
		if c.actor == byUser || pod != nil && (c.claims.deletable[claim.UID] && pod.Status.Phase == corev1.PodFailed || c.actor == byKubernetes && !c.awaitsCollection(pod)) {
			c.mistakes[claim.UID] = c.now
		}
	}
	pod, isPod := change.Before.(*corev1.Pod)
	if !isPod || c.actor != byOperator && c.actor != byEvictor {
		return
	}
	claim := c.deletedClaimOf(pod)
	if claim == nil || !c.mistakes[claim.UID].Before(c.operator.began) || c.claims.deletable[claim.UID] {
		return
	}
	if removedPod(change) != nil {
		c.fail(keepsDeletedClaims, "the operator removed %s, the last to use %s, which is being deleted", pod.Name, claim.Name)
		return
	}
	for i, container := range model.Containers(change.After.(*corev1.Pod)) {
		if container.Image != model.Containers(pod)[i].Image && c.Running(pod, container.Name) != nil {
			c.fail(keepsDeletedClaims, "the operator stopped %s of %s, which cannot start again while %s is being deleted", container.Name, pod.Name, claim.Name)
		}
	}
}

// giveUpDeletedClaims deletes the pods that keep them, once the status has had time to name them.
func (s *scenario) giveUpDeletedClaims() {
	c := s.checker
	keeps := func(pod *corev1.Pod) bool { return c.deletedClaimOf(pod) != nil }
	for _, pod := range s.plainPods() {
		if keeps(pod) {
			s.delete(pod)
		}
	}
	// An operator that is down may have yet to delete the claim of a pod that has ended.
	mayKeep := func(pod *corev1.Pod) bool {
		return keeps(pod) || s.operator.crashed && pod.Status.Phase == corev1.PodFailed
	}
	if !slices.ContainsFunc(s.pods(), mayKeep) {
		return
	}
	s.runWithoutFaults()
	for _, pod := range s.pods() {
		claim := c.deletedClaimOf(pod)
		if claim == nil {
			continue
		}
		if !c.claims.deletable[claim.UID] && !c.statusSays(claim.Name) {
			c.fail(keepsDeletedClaims, "%s is being deleted, and the status says %s", claim.Name, describe(s.workload()))
		}
		s.note(deletedClaimHeld, model.StatusOf(pod, v1alpha1.MainContainer).Ready && c.unmetIn(pod) != "")
		s.delete(pod)
	}
}
