package simulation

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

const (
	// longestLifetime is that of a token.
	longestLifetime = time.Hour
	// renewalTimeout is how long a container may go on with a credential that has expired. A disruption budget
	// holds its renewal back until then, and the instances take turns.
	renewalTimeout = 3 * time.Minute
	// renewalTurn is added for each of a large Workload's further instances.
	renewalTurn = 30 * time.Second
)

// outlastCredentials keeps one instance down until every certificate and token of the others would have expired.
func (s *scenario) outlastCredentials() {
	s.awaitServing()
	s.focus = func() {}
	if s.chance(50) {
		s.loseNode(untilTheEnd)
	} else {
		s.edit(func(spec *v1alpha1.WorkloadSpec) { spec.Image = "app:unready" })
	}
	for end := s.now.Add(longestLifetime + renewalTimeout + s.renewalLimit()); s.now.Before(end) && s.checker.violation == nil; {
		s.runFor(time.Minute)
		s.checker.checkCredentials()
	}
	s.note(renewedBesideDown, s.reached[renewed] && len(s.checker.serving()) < int(*s.workload().Spec.Replicas))
}

func (s *scenario) renewalLimit() time.Duration {
	return renewalTimeout + time.Duration(s.moreReplicas)*renewalTurn
}

func (c *checker) checkCredentials() {
	pods := c.pods()
	for i, pod := range pods {
		// Under startOrder: Ordered a pod is kept while a lower one is down, if only a new pod would renew it.
		if c.Lost(pod.Spec.NodeName) || c.spec().Rollout.StartOrder == v1alpha1.Ordered && c.renewsByEviction() &&
			slices.ContainsFunc(pods, func(other *corev1.Pod) bool { return other != pods[i] && !c.serves(other) }) {
			continue
		}
		for _, container := range model.Containers(pod) {
			running := c.Running(pod, container.Name)
			if running == nil {
				continue
			}
			for _, held := range credentialsIn(running.Files) {
				if !held.expires.IsZero() && c.Since(held.expires) > c.renewalLimit() {
					c.fail(renewsInTime, "%s of %s runs with a credential that expired %s ago", container.Name, pod.Name, c.Since(held.expires))
				}
			}
		}
	}
}

func (c *checker) renewsByEviction() bool {
	return !*c.spec().Rollout.InPlace || slices.ContainsFunc(slices.Concat(c.spec().Grants, c.spec().Sidecars[0].Grants), func(grant v1alpha1.Grant) bool {
		return grant.Rotation != nil && grant.Rotation.Tolerates == v1alpha1.ToleratesReplace
	})
}
