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

// serviceLedger holds what nobody could have known when they took a pod. No other excuse counts.
type serviceLedger struct {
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

func (j *judge) serving() (uids []types.UID) {
	for _, pod := range j.pods() {
		if j.serves(pod) {
			uids = append(uids, pod.UID)
		}
	}
	return uids
}

func (j *judge) beginPass() {
	j.service.servedAtStart, j.service.lostInPass, j.service.uncountedInPass = j.serving(), 0, j.service.uncounted
}

func (j *judge) budgetsCounted() {
	j.service.uncounted = backlog{spec: len(j.specs) - 1}
}

func (j *judge) watchService(change model.Change) {
	before, _ := change.Before.(*corev1.Pod)
	after, _ := change.After.(*corev1.Pod)
	if after != nil && after.Name == j.service.renewing && j.serves(after) {
		j.service.renewing = ""
	}
	if before == nil || !j.serves(before) || after != nil && j.serves(after) {
		return
	}
	left, ledger := len(j.serving()), &j.service
	if j.actor == byOperator {
		// A pod that came up while the operator was deciding was not counted on.
		if slices.Contains(ledger.servedAtStart, before.UID) {
			j.judgeTaking(before, left)
		}
		return
	}

	ledger.lostInPass++
	budgets := j.Covering(before)
	if j.actor != byDrain || len(budgets) == 0 || !model.Ready(before) {
		ledger.uncounted.losses++
		ledger.uncountedInPass.losses++
	} else if desired := int(budgets[0].Status.DesiredHealthy); left+ledger.uncounted.losses < desired {
		j.fail(keepsToBudget, "a drain took %s and left %d serving, of the %d that the budget asks for: it counted a pod that the operator had taken", before.Name, left, desired)
	}
}

func (j *judge) judgeTaking(pod *corev1.Pod, left int) {
	ledger, overdue := &j.service, j.pastMark(pod)
	if least := j.lowest(j.passBegan, leftByRollout); left+ledger.lostInPass < least && overdue >= 0 {
		j.judgeRenewal(pod)
	} else if left+ledger.lostInPass < least {
		j.fail(keepsToBudget, "the operator took %s and left %d serving; rollout.maxUnavailable asks for %d", pod.Name, left, least)
	} else if left == least && least > 0 {
		j.reached[atRolloutLimit] = true
	}
	if least := j.lowest(ledger.uncountedInPass.spec, j.leftByBudget); left+ledger.uncountedInPass.losses < least && overdue < markToExpiry {
		j.fail(keepsToBudget, "the operator took %s and left %d serving; the disruption budget asks for %d", pod.Name, left, least)
	} else if left == least && least > 0 {
		j.reached[atBudgetLimit] = true
	}
}

// markToExpiry is the least time that any scenario's credential has left at its mark.
const markToExpiry = 5 * time.Minute

// pastMark is how long ago the pod's earliest mark passed. It is negative if none has.
func (j *judge) pastMark(pod *corev1.Pod) time.Duration {
	longest := -time.Second
	for key, value := range pod.Annotations {
		if strings.HasPrefix(key, v1alpha1.AnnotationExpiresAtPrefix) && key != changeMark {
			longest = max(longest, j.Since(must(time.Parse(time.RFC3339, value))))
		}
	}
	return longest
}

// judgeRenewal lets overdue instances go one at a time. One that stays down is waited for until the shortest deadline.
func (j *judge) judgeRenewal(pod *corev1.Pod) {
	ledger := &j.service
	last := model.Find[corev1.Pod](j.Objects, namespace, ledger.renewing)
	if last != nil && last.Name != pod.Name && j.Since(ledger.renewingSince) < 10*time.Second && j.specs[j.passBegan] == j.specs[ledger.renewingUnder] {
		j.fail(keepsToBudget, "the operator took %s for a renewal while %s was still out for its own", pod.Name, last.Name)
	}
	ledger.renewing, ledger.renewingSince, ledger.renewingUnder = pod.Name, j.now, j.passBegan
}

// lowest is the least that any spec since this one asks for. Under one that is refused, an older one's instances are kept.
func (j *judge) lowest(since int, asks func(*v1alpha1.WorkloadSpec) int) int {
	if slices.ContainsFunc(j.specs[since:], func(spec *v1alpha1.WorkloadSpec) bool { return spec.Memory.IsZero() }) {
		since = 0
	}
	least := maxReplicas
	for _, spec := range j.specs[since:] {
		least = min(least, asks(spec))
	}
	return least
}

func leftByRollout(spec *v1alpha1.WorkloadSpec) int {
	return int(*spec.Replicas) - max(must(intstr.GetScaledValueFromIntOrPercent(spec.Rollout.MaxUnavailable, int(*spec.Replicas), false)), 1)
}

// leftByBudget is never more than the replicas, since a budget does not block scaling down.
func (j *judge) leftByBudget(spec *v1alpha1.WorkloadSpec) int {
	replicas := int(*spec.Replicas)
	if theirs := model.Find[policyv1.PodDisruptionBudget](j.Objects, namespace, "theirs"); theirs != nil {
		return model.Desired(theirs.Spec.MinAvailable, theirs.Spec.MaxUnavailable, replicas)
	}
	if budget := spec.Pod.DisruptionBudget; budget != nil {
		return min(model.Desired(budget.MinAvailable, budget.MaxUnavailable, replicas), replicas)
	}
	return 0
}
