package simulation

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

type invariant string

const (
	keepsToBudget invariant = "budget"
	keepsClaims   invariant = "claims"
	leavesOthers  invariant = "ownership"
	partsGrants   invariant = "grants"
	converges     invariant = "convergence"

	keepsDeletedClaims invariant = "deleted-claims"
	restoresWhole      invariant = "restore"
	containsFaults     invariant = "spread"
	awaitsLostNodes    invariant = "nodes"
	renewsInTime       invariant = "renewal"
	evictsInTurn       invariant = "eviction"
	keepsTrust         invariant = "trust"
	outlivesCommands   invariant = "commands"
)

type violation struct {
	invariant invariant
	message   string
}

// judge sees each change as it is made, and who makes it. It goes by the cluster's own
// state and by what the user wrote, and asks the operator's code nothing.
type judge struct {
	*scenario
	violation *violation
	// specs are all that there have been. The operator's pass began under specs[passBegan].
	specs     []*v1alpha1.WorkloadSpec
	passBegan int

	service serviceLedger
	claims  claimLedger
	expiry  expiryLedger
	trust   trustLedger
	// mistakes holds the claims that the user has deleted, and when.
	mistakes map[types.UID]time.Time
	// toCome is what a restore has yet to bring back.
	toCome []model.Object
}

func newJudge(s *scenario) *judge {
	j := &judge{scenario: s, claims: newClaimLedger(), mistakes: map[types.UID]time.Time{}, expiry: newExpiryLedger(), trust: newTrustLedger()}
	s.watchers, s.counted = append(s.watchers, j.watch), j.budgetsCounted
	s.operator.beginning = func() {
		j.passBegan = len(j.specs) - 1
		j.beginPass()
	}
	s.operator.commands.piledUp = func(pod, container string) {
		j.fail(outlivesCommands, "%s of %s runs a second copy of a command that has not ended", container, pod)
	}
	return j
}

func (j *judge) fail(broken invariant, format string, args ...any) {
	if j.violation == nil && (*only == "" || *only == string(broken)) {
		j.violation = &violation{broken, fmt.Sprintf(format, args...)}
		j.say("BREAKS %s: %s", broken, j.violation.message)
	}
}

func (j *judge) spec() *v1alpha1.WorkloadSpec {
	return j.specs[len(j.specs)-1]
}

func (j *judge) watch(change model.Change) {
	if workload, ok := change.After.(*v1alpha1.Workload); ok && (change.Before == nil || workload.Generation != change.Before.GetGeneration()) {
		j.specs = append(j.specs, &workload.Spec)
		j.reviewClaims()
	}
	j.watchOwnership(change)
	j.watchDeletedClaims(change)
	j.watchRestore(change)
	j.watchExpiry(change)
	j.watchTrust(change)
	if j.theirs[change.Object().GetUID()] || j.actor == byNeighbour || j.actor == byDisaster {
		return
	}
	j.watchLostNodes(change)
	switch object := change.Object().(type) {
	case *corev1.Pod:
		j.watchService(change)
		if change.After != nil {
			j.watchGrants(object)
		}
	case *corev1.PersistentVolumeClaim:
		j.watchClaim(change)
	}
	j.noteStates(change)
}

func (j *judge) watchOwnership(change model.Change) {
	switch before, after := change.Before, change.After; {
	case j.actor == byMarker && before != nil:
		j.judgeAnnotations(before, after)
	case j.actor != byOperator:
	case before == nil:
		pod, isPod := after.(*corev1.Pod)
		for _, squatter := range j.squatters {
			if claim, isClaim := squatter.(*corev1.PersistentVolumeClaim); isPod && isClaim && j.stormy && model.Mounts(pod, claim) {
				j.fail(leavesOthers, "%s mounts %s, which is another's", pod.Name, title(claim))
			}
		}
	case j.theirs[before.GetUID()]:
		// Another's budget is drawn on as an eviction would.
		if budget, ok := after.(*policyv1.PodDisruptionBudget); !ok || budget.Generation != before.GetGeneration() ||
			!equality.Semantic.DeepEqual(budget.OwnerReferences, before.GetOwnerReferences()) {
			j.fail(leavesOthers, "%s is another's, and was changed or deleted", title(before))
		}
	case after != nil:
		j.judgeAnnotations(before, after)
	}
}

func (j *judge) judgeAnnotations(before, after model.Object) {
	if after.GetAnnotations()[annotationTheirs] != before.GetAnnotations()[annotationTheirs] {
		j.fail(leavesOthers, "%s lost what another wrote on it", title(before))
	}
}

// removedPod is the pod whose end the change brings about, or nil.
func removedPod(change model.Change) *corev1.Pod {
	if pod, ok := change.Before.(*corev1.Pod); ok && pod.DeletionTimestamp == nil && (change.After == nil || change.After.GetDeletionTimestamp() != nil) {
		return pod
	}
	return nil
}

// statusSays looks in the message of the Ready condition.
func (j *judge) statusSays(text string) bool {
	ready := meta.FindStatusCondition(j.workload().Status.Conditions, v1alpha1.ConditionReady)
	return ready != nil && ready.Status == metav1.ConditionFalse && strings.Contains(ready.Message, text)
}

// settled is true when nothing is under way, and the operator has had every chance to act on the spec.
func (j *judge) settled() bool {
	return j.operator.content && len(j.toCome) == 0 && j.operator.cache.behind == 0 && !j.spec().Memory.IsZero() &&
		(j.operator.due.IsZero() || j.operator.due.Sub(j.now) > maxWakeDelay) &&
		!slices.ContainsFunc(j.agenda, func(a appointment) bool { return a.key != timeoutKey })
}
