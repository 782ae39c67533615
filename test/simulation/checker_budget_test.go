package simulation

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

// serviceTracker holds what nobody could have known when they took a pod. No other excuse counts.
type serviceTracker struct {
	// servedAtStart holds the pods that served when the pass began, and lostInPass counts those that others have taken since.
	servedAtStart []types.UID
	lostInPass    int
	// uncounted is what Kubernetes has yet to count in the budgets, and uncountedInPass what it had not at some time in the pass.
	uncounted, uncountedInPass backlog
	// renewing is the instance that was last taken past rollout.maxUnavailable, until it serves again.
	renewing      string
	renewingSince time.Time
	renewingUnder int
}

type backlog struct {
	// losses are of pods that went without asking a budget.
	losses int
	// spec is the oldest whose replicas the budget may still go by.
	spec int
}

func (c *checker) serving() (uids []types.UID) {
	for _, pod := range c.pods() {
		if c.serves(pod) {
			uids = append(uids, pod.UID)
		}
	}
	return uids
}

func (c *checker) beginPass() {
	c.service.servedAtStart, c.service.lostInPass, c.service.uncountedInPass = c.serving(), 0, c.service.uncounted
}

func (c *checker) budgetsCounted() {
	c.service.uncounted = backlog{spec: len(c.specs) - 1}
}

func (c *checker) watchService(change model.Change) {
	before, _ := change.Before.(*corev1.Pod)
	after, _ := change.After.(*corev1.Pod)
	if after != nil && after.Name == c.service.renewing && c.serves(after) {
		c.service.renewing = ""
	}
	if before == nil || !c.serves(before) || after != nil && c.serves(after) {
		return
	}
	left, tracker := len(c.serving()), &c.service
	if c.actor == byOperator {
		// A pod that came up while the operator was deciding was not counted on. Nor is one that has left the database.
		if slices.Contains(tracker.servedAtStart, before.UID) && (c.database.Members == nil || c.database.Members[before.Name] != "") {
			c.checkDisruption(before, left)
		}
		// The Eviction API takes nothing for a pod that a sidecar has made unready, even in the moment before.
		if !model.Ready(before) && removedPod(change) != nil && c.Get("PodDisruptionBudget", namespace, "theirs") != nil {
			tracker.uncounted.losses++
		}
		return
	}

	tracker.lostInPass++
	budgets := c.Covering(before)
	if c.actor != byDrain || len(budgets) == 0 || !model.Ready(before) {
		tracker.uncounted.losses++
		tracker.uncountedInPass.losses++
	} else if desired := int(budgets[0].Status.DesiredHealthy); left+tracker.uncounted.losses < desired {
		c.fail(keepsToBudget, "a drain took %s and left %d serving, of the %d that the budget asks for: it counted a pod that the operator had taken", before.Name, left, desired)
	}
}

func (c *checker) checkDisruption(pod *corev1.Pod, left int) {
	tracker, overdue := &c.service, c.overdueBy(pod)
	if least := c.lowest(c.passBegan, leftByRollout); left+tracker.lostInPass < least && overdue >= 0 {
		c.checkRenewal(pod)
	} else if left+tracker.lostInPass < least {
		c.fail(keepsToBudget, "the operator took %s and left %d serving; rollout.maxUnavailable asks for %d", pod.Name, left, least)
	} else if left == least && least > 0 {
		c.reached[atRolloutLimit] = true
	}
	if least := c.lowest(tracker.uncountedInPass.spec, c.leftByBudget); left+tracker.uncountedInPass.losses < least && overdue < overdueToExpired {
		c.fail(keepsToBudget, "the operator took %s and left %d serving; the disruption budget asks for %d", pod.Name, left, least)
	} else if left == least && least > 0 {
		c.reached[atBudgetLimit] = true
	}
}

// overdueToExpired is the least time that any scenario's credential has left at its expiry annotation.
const overdueToExpired = 5 * time.Minute

// overdueBy is how long ago the pod's earliest expiry annotation passed. It is negative if none has.
func (c *checker) overdueBy(pod *corev1.Pod) time.Duration {
	longest := -time.Second
	for key, value := range pod.Annotations {
		if strings.HasPrefix(key, v1alpha1.AnnotationExpiresAtPrefix) && key != changeExpiry {
			longest = max(longest, c.Since(must(time.Parse(time.RFC3339, value))))
		}
	}
	return longest
}

// checkRenewal lets overdue instances go one at a time. One that stays down is waited for until the shortest deadline.
func (c *checker) checkRenewal(pod *corev1.Pod) {
	tracker := &c.service
	last := model.Find[corev1.Pod](c.Objects, namespace, tracker.renewing)
	if last != nil && last.Name != pod.Name && c.Since(tracker.renewingSince) < 10*time.Second && c.specs[c.passBegan] == c.specs[tracker.renewingUnder] {
		c.fail(keepsToBudget, "the operator took %s for a renewal while %s was still out for its own", pod.Name, last.Name)
	}
	tracker.renewing, tracker.renewingSince, tracker.renewingUnder = pod.Name, c.now, c.passBegan
}

// lowest is the least that any spec since this one asks for. Under one that is refused, an older one's instances are kept.
func (c *checker) lowest(since int, asks func(*v1alpha1.WorkloadSpec) int) int {
	if slices.ContainsFunc(c.specs[since:], func(spec *v1alpha1.WorkloadSpec) bool { return spec.Memory.IsZero() }) {
		since = 0
	}
	least := maxReplicas + int(c.moreReplicas)
	for _, spec := range c.specs[since:] {
		least = min(least, asks(spec))
	}
	return least
}

func leftByRollout(spec *v1alpha1.WorkloadSpec) int {
	return int(*spec.Replicas) - max(must(intstr.GetScaledValueFromIntOrPercent(spec.Rollout.MaxUnavailable, int(*spec.Replicas), false)), 1)
}

// leftByBudget is never more than the replicas, since a budget does not block scaling down.
func (c *checker) leftByBudget(spec *v1alpha1.WorkloadSpec) int {
	replicas := int(*spec.Replicas)
	if theirs := model.Find[policyv1.PodDisruptionBudget](c.Objects, namespace, "theirs"); theirs != nil {
		return model.Desired(theirs.Spec.MinAvailable, theirs.Spec.MaxUnavailable, replicas)
	}
	if budget := spec.Pod.DisruptionBudget; budget != nil {
		return min(model.Desired(budget.MinAvailable, budget.MaxUnavailable, replicas), replicas)
	}
	return 0
}
