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
func (j *judge) deletedClaimOf(pod *corev1.Pod) *corev1.PersistentVolumeClaim {
	for _, claim := range model.All[corev1.PersistentVolumeClaim](j.Objects) {
		if _, deleted := j.mistakes[claim.UID]; deleted && pod.Spec.NodeName != "" && pod.DeletionTimestamp == nil && model.Mounts(pod, claim) {
			return claim
		}
	}
	return nil
}

func (j *judge) watchDeletedClaims(change model.Change) {
	if claim, ok := change.After.(*corev1.PersistentVolumeClaim); ok && j.actor == byUser && claim.DeletionTimestamp != nil && change.Before.GetDeletionTimestamp() == nil {
		j.mistakes[claim.UID] = j.now
	}
	pod, isPod := change.Before.(*corev1.Pod)
	if !isPod || j.actor != byOperator && j.actor != byEvictor {
		return
	}
	claim := j.deletedClaimOf(pod)
	if claim == nil || !j.mistakes[claim.UID].Before(j.operator.began) || j.claims.forfeit[claim.UID] {
		return
	}
	if removedPod(change) != nil {
		j.fail(keepsDeletedClaims, "the operator removed %s, the last to use %s, which is being deleted", pod.Name, claim.Name)
		return
	}
	for i, container := range model.Containers(change.After.(*corev1.Pod)) {
		if container.Image != model.Containers(pod)[i].Image && j.Running(pod, container.Name) != nil {
			j.fail(keepsDeletedClaims, "the operator stopped %s of %s, which cannot start again while %s is being deleted", container.Name, pod.Name, claim.Name)
		}
	}
}

// giveUpDeletedClaims deletes the pods that keep them, once the status has had time to name them.
func (s *scenario) giveUpDeletedClaims() {
	j := s.judge
	keeps := func(pod *corev1.Pod) bool { return j.deletedClaimOf(pod) != nil }
	for _, pod := range s.plainPods() {
		if keeps(pod) {
			s.delete(pod)
		}
	}
	if !slices.ContainsFunc(s.pods(), keeps) {
		return
	}
	s.lull()
	for _, pod := range s.pods() {
		claim := j.deletedClaimOf(pod)
		if claim == nil {
			continue
		}
		if !j.claims.forfeit[claim.UID] && !j.statusSays(claim.Name) {
			j.fail(keepsDeletedClaims, "%s is being deleted, and the status says %s", claim.Name, describe(s.workload()))
		}
		s.note(deletedClaimHeld, model.StatusOf(pod, v1alpha1.MainContainer).Ready && j.unmetIn(pod) != "")
		s.delete(pod)
	}
}
