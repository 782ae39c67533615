package simulation

import (
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

// state is something that the seeds must keep reaching, or their passing would prove little.
type state string

const (
	staleCache       state = "a pass on a stale cache"
	conflict         state = "a conflict"
	crashBeforeWrite state = "a crash before a write"
	crashAfterWrite  state = "a crash after a write"
	lostRequest      state = "a lost request"
	lostReply        state = "a lost reply"
	interference     state = "a change just before a write"
	longOutage       state = "a long outage"
	atRolloutLimit   state = "maxUnavailable is used up"
	atBudgetLimit    state = "the disruption budget is used up"
	drainRefused     state = "a drain is refused"
	drainCalledOff   state = "a drained pod serves again untouched"
	restartedInPlace state = "a restart in place"
	resizedInPlace   state = "a resize"
	evicted          state = "an eviction by the operator"
	manualEndpoint   state = "a pod gets a manual endpoint"
	rotated          state = "a copy of a source is rewritten"
	renewed          state = "a certificate or token is renewed"
	claimRetained    state = "a claim is retained"
	claimDeleted     state = "a claim is rightly deleted"
	claimTaken       state = "a claim is taken over"
	nameConflict     state = "a name is another's"
	recreated        state = "the Workload is made again"
	adopted          state = "a pod is adopted"
	pastDeadline     state = "a rollout is past its deadline"
	refusedSpec      state = "a spec is refused"

	deletedClaimHeld   state = "a pod that is due to go keeps a deleted claim"
	lostNodeNamed      state = "the status names a lost node"
	stoppingOnLostNode state = "the operator evicts a pod on a lost node"
	lateRevision       state = "a revision crashes late"
	lateContent        state = "content crashes late"
	lostBesideCanary   state = "a pod is made again beside one that crashes late"
	renewedBesideDown  state = "credentials are outlasted while an instance is down"
	claimAfterWorkload state = "a claim is restored after its Workload"
	restoredOverdue    state = "a pod is restored past its expiry annotation"
	slowRestore        state = "a volume is still being filled a minute after the last object came"
	endpointRestored   state = "a manual endpoint is restored"

	plainEvicted       state = "a plain pod is evicted for its expiry annotation"
	plainHeld          state = "a plain pod past its expiry annotation waits for another"
	annotatedForChange state = "a pod gets an expiry annotation for a changed Secret"
	authorityReplaced  state = "an authority is replaced in all its steps"
	commandTimedOut    state = "a command hangs past its time"
	madeBesideHang     state = "a pod is made while a command hangs"

	parkedAtRest     state = "a plan leaves out parked instances"
	parkedInARollout state = "such a plan disturbs another"
	parkedNeeded     state = "a plan turns out to need the parked instances"

	switchedOver          state = "a leader hands over"
	commandRefused        state = "a switchover is refused"
	refusedWithZero       state = "a switchover is refused, and exits with 0"
	slowCommand           state = "a switchover is slow"
	hungCommand           state = "a switchover hangs"
	slowElection          state = "the election after a switchover is slow"
	reelected             state = "a leader that has stepped down is elected again"
	triedAgain            state = "a switchover that exited with 0 is tried again"
	editedBesideLag       state = "a rollout begins just after a follower has begun to lag"
	surplusLeaderLost     state = "a leader is lost as it is scaled away"
	scaledToZero          state = "a database is scaled to zero and back"
	takenInScaleDown      state = "a voter is taken while others have yet to leave"
	learnerForgotten      state = "the status is lost while there is a learner"
	passwordAfterWindow   state = "a pod is taken for a prepared password after a window has closed"
	failedOver            state = "the database elects another leader by itself"
	twoClaimants          state = "two instances say that they lead"
	leaderDrained         state = "the leader's node is drained"
	rolledOutOnce         state = "a rollout changes the leader once"
	stoppedBesideFollower state = "a leader with no switchover command is stopped"
	memberJoined          state = "a member joins"
	memberLeft            state = "a member leaves"
	leftClaimHeld         state = "a claim that has left is wanted again"
	rebuilt               state = "a claim is deleted for a rebuild"
	emptyLeaderHeld       state = "a leader loses its claim"
	passwordPrepared      state = "the database is told of a password"
	heldForWindow         state = "a pod is taken as a window opens"
	tookWholeZone         state = "two pods of one zone are out at once"
)

var states = []state{
	staleCache, conflict, crashBeforeWrite, crashAfterWrite, lostRequest, lostReply, interference, longOutage,
	atRolloutLimit, atBudgetLimit, drainRefused, drainCalledOff, restartedInPlace, resizedInPlace, evicted, manualEndpoint, rotated, renewed,
	claimRetained, claimDeleted, claimTaken, nameConflict, recreated, adopted, pastDeadline, refusedSpec,
	deletedClaimHeld, lostNodeNamed, stoppingOnLostNode, lateRevision, lateContent, lostBesideCanary, renewedBesideDown,
	claimAfterWorkload, restoredOverdue, slowRestore, endpointRestored,
	plainEvicted, plainHeld, annotatedForChange, authorityReplaced, commandTimedOut, madeBesideHang,
}

var stalls = map[string]state{
	v1alpha1.ReasonNameConflict: nameConflict, v1alpha1.ReasonProgressDeadlineExceeded: pastDeadline, v1alpha1.ReasonInvalidSpec: refusedSpec,
}

func (w *world) note(reached state, is bool) {
	w.reached[reached] = w.reached[reached] || is
}

// noteStates notes those that show in what the operator writes.
func (c *checker) noteStates(change model.Change) {
	note := c.note
	if c.actor != byOperator {
		return
	}
	switch after := change.After.(type) {
	case *discoveryv1.EndpointSlice:
		note(manualEndpoint, true)
	case *corev1.Secret:
		if before, ok := change.Before.(*corev1.Secret); ok && len(before.Data) > 0 {
			note(rotated, string(before.Data[sourceKey]) != string(after.Data[sourceKey]))
			note(renewed, after.Data[sourceKey] == nil && len(before.OwnerReferences) > 0)
		}
	case *v1alpha1.Workload:
		note(stalls[meta.FindStatusCondition(after.Status.Conditions, v1alpha1.ConditionStalled).Reason], true)
	case *corev1.Pod:
		if before, ok := change.Before.(*corev1.Pod); ok {
			was, is := &before.Spec.Containers[0], &after.Spec.Containers[0]
			note(restartedInPlace, was.Image != is.Image)
			note(resizedInPlace, !was.Resources.Limits.Memory().Equal(*is.Resources.Limits.Memory()))
			note(evicted, after.DeletionTimestamp != nil)
			note(adopted, len(before.OwnerReferences) < len(after.OwnerReferences))
			note(drainCalledOff, !model.Serving(before) && model.Serving(after) && before.Generation == 1 && len(before.Status.Conditions) > 1)
		}
	}
}
