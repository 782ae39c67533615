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
	parksRightly       invariant = "parking"

	labelsOneLeader invariant = "labels"
	sparesLeader    invariant = "leader"
	handsOverOnce   invariant = "one-switchover"
	retriesInTime   invariant = "switchovers"
	keepsVoters     invariant = "voters"
	drainsEnd       invariant = "drains"
	changesMembers  invariant = "members"
	keepsData       invariant = "data"
	preparesFirst   invariant = "prepare"
	keepsToWindows  invariant = "windows"
	keepsToZones    invariant = "zones"

	startsOnWholeData invariant = "restored-data"
	restoresOnce      invariant = "restore-once"
	backsUpInTurn     invariant = "one-backup"
	countsOnlyWhole   invariant = "results"
	holdsForBackup    invariant = "hold"
	keepsToSchedule   invariant = "schedule"
	sparesOrigin      invariant = "origin"
	backsOff          invariant = "retries"
)

type violation struct {
	invariant invariant
	message   string
}

// checker sees each change as it is made, and who makes it. It goes by the cluster's own
// state and by what the user wrote, and asks the operator's code nothing.
type checker struct {
	*scenario
	violation *violation
	// specs are all that there have been. The operator's pass began under specs[passBegan].
	specs     []*v1alpha1.WorkloadSpec
	passBegan int

	check   cacheCheck
	service serviceTracker
	claims  claimTracker
	expiry  expiryTracker
	trust   trustTracker
	// replication is nil for a Workload that has none.
	replication *replicationTracker
	// backups is nil for a Workload that has none.
	backups *backupTracker
	// mistakes holds the claims that the user has deleted, and when.
	mistakes map[types.UID]time.Time
	// toCome is what a restore has yet to bring back.
	toCome []model.Object
}

func newChecker(s *scenario) *checker {
	c := &checker{scenario: s, claims: newClaimTracker(), mistakes: map[types.UID]time.Time{}, expiry: newExpiryTracker(), trust: newTrustTracker()}
	s.watchers, s.counted = append(s.watchers, c.watch), c.budgetsCounted
	s.operator.beginning = func() {
		if c.continuesCheck() {
			return
		}
		c.passBegan = len(c.specs) - 1
		c.beginPass()
		c.votersAtPass()
	}
	s.operator.commands.piledUp = func(pod, container string) {
		c.fail(outlivesCommands, "%s of %s runs a second copy of a command that has not ended", container, pod)
	}
	return c
}

func (c *checker) fail(broken invariant, format string, args ...any) {
	if c.violation == nil && (*only == "" || *only == string(broken)) {
		c.violation = &violation{broken, fmt.Sprintf(format, args...)}
		c.say("BREAKS %s: %s", broken, c.violation.message)
	}
}

func (c *checker) spec() *v1alpha1.WorkloadSpec {
	return c.specs[len(c.specs)-1]
}

func (c *checker) watch(change model.Change) {
	if workload, ok := change.After.(*v1alpha1.Workload); ok && (change.Before == nil || workload.Generation != change.Before.GetGeneration()) {
		c.specs = append(c.specs, &workload.Spec)
		c.reviewClaims()
	}
	c.watchCacheCheck(change)
	if c.watchOwnership(change); ofJob(change) {
		return
	}
	c.watchDeletedClaims(change)
	c.watchRestore(change)
	c.watchExpiry(change)
	c.watchTrust(change)
	if c.theirs[change.Object().GetUID()] || c.actor == byNeighbour || c.actor == byDisaster {
		return
	}
	c.watchLostNodes(change)
	switch object := change.Object().(type) {
	case *corev1.Pod:
		c.watchService(change)
		if change.After != nil {
			c.watchGrants(object)
		}
	case *corev1.PersistentVolumeClaim:
		c.watchClaim(change)
	}
	c.noteStates(change)
}

func (c *checker) watchOwnership(change model.Change) {
	switch before, after := change.Before, change.After; {
	case c.actor == byAnnotator && before != nil:
		c.checkAnnotations(before, after)
	case c.actor != byOperator:
	case before == nil:
		pod, isPod := after.(*corev1.Pod)
		for _, conflicting := range c.nameConflicts {
			if claim, isClaim := conflicting.(*corev1.PersistentVolumeClaim); isPod && isClaim && c.inChaos && model.Mounts(pod, claim) {
				c.fail(leavesOthers, "%s mounts %s, which is another's", pod.Name, title(claim))
			}
		}
	case c.theirs[before.GetUID()]:
		// Another's budget is drawn on as an eviction would.
		if budget, ok := after.(*policyv1.PodDisruptionBudget); !ok || budget.Generation != before.GetGeneration() ||
			!equality.Semantic.DeepEqual(budget.OwnerReferences, before.GetOwnerReferences()) {
			c.fail(leavesOthers, "%s is another's, and was changed or deleted", title(before))
		}
	case after != nil:
		c.checkAnnotations(before, after)
	}
}

func (c *checker) checkAnnotations(before, after model.Object) {
	if after.GetAnnotations()[annotationTheirs] != before.GetAnnotations()[annotationTheirs] {
		c.fail(leavesOthers, "%s lost what another wrote on it", title(before))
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
func (c *checker) statusSays(text string) bool {
	ready := meta.FindStatusCondition(c.workload().Status.Conditions, v1alpha1.ConditionReady)
	return ready != nil && ready.Status == metav1.ConditionFalse && strings.Contains(ready.Message, text)
}

// settled is true when nothing is under way, and the operator has had every chance to act on the spec.
func (c *checker) settled() bool {
	return c.operator.content && len(c.toCome) == 0 && c.operator.cache.behind == 0 && !c.spec().Memory.IsZero() &&
		(c.operator.due.IsZero() || c.operator.due.Sub(c.now) > maxWakeDelay) &&
		!slices.ContainsFunc(c.timers, func(a timer) bool { return a.key != timeoutKey && a.by != byProber && a.by != byDeadline })
}
