package simulation

import (
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

// answerAge is how much older than its pass an answer may be that the operator acts on.
const answerAge = 3 * time.Second

// replicationTracker remembers enough of the database's past to excuse what no probe could have shown yet.
type replicationTracker struct {
	// leads, spare and outOfService are by instance: it is the only claimant and is ready; it could take over; it does not serve.
	leads, claims, spare, lags, outOfService history
	// behind is of a follower that runs and is not caught up, and broken of an instance whose main is not ready.
	behind, broken history
	switchovers    switchoverTracker
	voters         voterTracker
	// left holds the claims of members that have left, and prepared every password that the database has had.
	left     sets.Set[types.UID]
	prepared sets.Set[string]
	// The Workload's budget follows the spec and the leader only through the operator. It last had done so
	// under specs[budgetSpec], and lostLeaders have gone from the leader's budget since.
	budgetSpec, lostLeaders int
}

// history holds when something last changed for each instance, and whether it now holds.
type history map[string]period

type period struct {
	holds bool
	since time.Time
}

func (h history) set(name string, holds bool, now time.Time) {
	if h[name].holds != holds {
		h[name] = period{holds, now}
	}
}

// always and ever are about the time from then until now.
func (h history) always(name string, then time.Time) bool {
	return h[name].holds && h[name].since.Before(then)
}

func (h history) ever(name string, then time.Time) bool {
	return h[name].holds || !h[name].since.Before(then)
}

var instances = []string{"w-0", "w-1", "w-2", "w-3", "w-4"}

func (c *checker) followReplication() {
	c.replication = &replicationTracker{
		leads: history{}, claims: history{}, spare: history{}, lags: history{}, outOfService: history{}, behind: history{}, broken: history{},
		left: sets.New[types.UID](), prepared: sets.New(c.database.Password),
	}
	c.database.changed, c.database.running = c.reviewDatabase, c.checkCommand
	c.database.began, c.database.exited = c.checkSwitchover, c.switchoverExited
	// The checks look at the past, so they come before the database hears of a change.
	c.watchers = slices.Insert(c.watchers, 1, c.watchReplication)
}

func (c *checker) reviewDatabase() {
	t, d, r := c.replication, c.database, c.workload().Spec.Replication
	claimants := slices.DeleteFunc(d.Up(), func(pod *corev1.Pod) bool { return !d.Claims(pod) })
	for _, name := range instances {
		pod := c.pod(name)
		serves := pod != nil && model.Serving(pod) && d.RunOf(pod) != ""
		healthy := d.RunOf(pod) != "" && pod.DeletionTimestamp == nil && model.StatusOf(pod, v1alpha1.MainContainer).Ready
		t.leads.set(name, healthy && len(claimants) == 1 && d.Leader() == pod, c.now)
		t.claims.set(name, d.Claims(pod), c.now)
		t.spare.set(name, serves && !d.Claims(pod) && (r.CaughtUp == nil || d.CaughtUp(pod)), c.now)
		t.outOfService.set(name, pod == nil || !model.Serving(pod), c.now)
		t.behind.set(name, r.CaughtUp != nil && d.RunOf(pod) != "" && !d.CaughtUp(pod) && !d.Claims(pod), c.now)
		t.broken.set(name, pod == nil || !model.StatusOf(pod, v1alpha1.MainContainer).Ready, c.now)
		t.lags.set(name, r.Leader != nil && pod != nil && pod.Labels[v1alpha1.LabelCaughtUp] == "" && !t.leads[name].holds || r.CaughtUp != nil && !d.CaughtUp(pod) && !d.Claims(pod), c.now)
	}
}

// news is the time before which the operator must know of what has happened.
func (c *checker) news() time.Time {
	return c.operator.began.Add(-answerAge)
}

func (c *checker) others(name string, holds func(other string) bool) bool {
	return slices.ContainsFunc(instances, func(other string) bool { return other != name && holds(other) })
}

func (c *checker) anotherHasLed(name string, since time.Time) bool {
	return c.others(name, func(other string) bool { return c.replication.claims.ever(other, since) })
}

// inSomeSpec looks at those that the pass may have seen.
func (c *checker) inSomeSpec(holds func(*v1alpha1.WorkloadSpec) bool) bool {
	return slices.ContainsFunc(c.specs[c.passBegan:], holds)
}

// mayGo is true if an instance is not wanted, or the spec does not say.
func (c *checker) mayGo(name string) bool {
	return c.inSomeSpec(func(spec *v1alpha1.WorkloadSpec) bool {
		return c.claims.shuffled || spec.Memory.IsZero() || slices.Index(instances, name) >= int(*spec.Replicas)
	})
}

// mustGo is false at zero replicas, where the database is only stopped.
func (c *checker) mustGo(name string) bool {
	return !c.inSomeSpec(func(spec *v1alpha1.WorkloadSpec) bool {
		return spec.Memory.IsZero() || *spec.Replicas == 0 || !slices.Contains(spec.OfflineInstances, name) && (c.claims.shuffled || slices.Index(instances, name) < int(*spec.Replicas))
	})
}

// toRebuild is true of a pod or claim that is older than a request for its instance.
func (c *checker) toRebuild(instance string, object model.Object) bool {
	return c.inSomeSpec(func(spec *v1alpha1.WorkloadSpec) bool {
		return slices.ContainsFunc(spec.Rebuilds, func(r v1alpha1.Rebuild) bool {
			return r.Instance == instance && object.GetCreationTimestamp().Time.Before(r.At.Time)
		})
	})
}

func underLeaderBudget(pod model.Object) bool {
	return pod.GetLabels()[v1alpha1.LabelBudgeted] == "leader"
}

func (c *checker) watchReplication(change model.Change) {
	if c.workload() == nil || len(c.specs) == 0 || ofJob(change) {
		return
	}
	c.watchLeaderSince(change)
	c.watchVoters(change)
	switch object := change.Object().(type) {
	case *corev1.Pod:
		if labelled := c.labelledLeaders(); len(labelled) > 1 {
			c.fail(labelsOneLeader, "%v are all labelled as the leader", labelled)
		}
		if len(c.Covering(object)) > 1 {
			c.fail(keepsToBudget, "two budgets select %s", object.Name)
		}
		if before, ok := change.Before.(*corev1.Pod); ok {
			after, _ := change.After.(*corev1.Pod)
			c.watchReplicatedPod(before, after)
		} else {
			c.checkNewPod(object)
		}
	case *corev1.PersistentVolumeClaim:
		if c.actor == byOperator && change.Before != nil && change.Before.GetDeletionTimestamp() == nil && (change.After == nil || object.DeletionTimestamp != nil) {
			c.checkDeletedClaim(object)
		}
	case *corev1.Secret:
		if value := string(object.Data[sourceKey]); change.After != nil && object.Labels[v1alpha1.LabelInstance] != "" && !c.replication.prepared.Has(value) {
			c.fail(preparesFirst, "%s has %q, of which the database has not been told", object.Name, value)
		}
	}
}

func (c *checker) watchReplicatedPod(before, after *corev1.Pod) {
	t := c.replication
	removed := before.DeletionTimestamp == nil && (after == nil || after.DeletionTimestamp != nil)
	taken := c.serves(before) && (after == nil || !c.serves(after))
	if c.actor != byOperator {
		if taken && c.actor == byDrain {
			c.checkDrain(before)
			c.checkDrainOfVoter(before)
		}
		if removed && c.actor == byDrain {
			c.checkDrainInElection(before)
		}
		if taken && underLeaderBudget(before) {
			t.lostLeaders++
		}
		return
	}
	c.noteRelease(before, after)
	if removed || taken || after != nil && after.Spec.Containers[0].Image != before.Spec.Containers[0].Image {
		c.checkStop(before)
		c.checkStopInElection(before)
	}
	if removed {
		c.checkRemovalOfLastLeader(before)
	}
	if removed && c.mustGo(before.Name) && c.database.Members[before.Name] != "" && before.Status.Phase != corev1.PodFailed {
		c.fail(changesMembers, "the operator removed %s, which is still a member", before.Name)
	}
	if taken && c.database.Lists(before.Name) && !c.mayGo(before.Name) && !c.toRebuild(before.Name, before) && t.outOfService[before.Name].since.Before(c.news()) && !t.lags.ever(before.Name, c.news()) {
		c.checkWindow(before)
		c.checkZone(before)
		c.checkLag(before)
		c.checkUpdateOfVoter(before)
	}
}

func (c *checker) checkStop(pod *corev1.Pod) {
	t, r := c.replication, c.spec().Replication
	alone := c.inSomeSpec(func(spec *v1alpha1.WorkloadSpec) bool { return *spec.Replicas <= 1 || spec.Memory.IsZero() }) && !c.mustGo(pod.Name)
	switch {
	case r.Leader == nil || alone || !t.leads.always(pod.Name, c.news()):
	case len(r.Switchover) > 0:
		c.fail(sparesLeader, "the operator took %s, which leads, with no switchover", pod.Name)
	case !c.others(pod.Name, func(other string) bool { return t.spare.ever(other, c.news()) }):
		c.fail(sparesLeader, "the operator took %s, which leads, while no follower is caught up", pod.Name)
	default:
		c.reached[stoppedBesideFollower] = true
	}
}

// checkLag counts followers that lag against rollout.maxUnavailable, which takes answers that are fresh.
func (c *checker) checkLag(pod *corev1.Pod) {
	t := c.replication
	behind := slices.DeleteFunc(slices.Clone(instances), func(name string) bool { return c.mayGo(name) || !t.behind.always(name, c.news()) })
	led := slices.ContainsFunc(instances, func(name string) bool { return t.leads.always(name, c.news()) })
	if led && !c.inSomeSpec(func(spec *v1alpha1.WorkloadSpec) bool { return len(behind) < mayBeUnavailable(spec) }) {
		c.fail(keepsToBudget, "the operator took %s while %v lag, which uses up rollout.maxUnavailable", pod.Name, behind)
	}
}

func mayBeUnavailable(spec *v1alpha1.WorkloadSpec) int {
	return int(*spec.Replicas) - leftByRollout(spec)
}

// checkDrain holds the two budgets together to the user's.
func (c *checker) checkDrain(pod *corev1.Pod) {
	t, left := c.replication, len(c.serving())
	if len(c.Covering(pod)) == 0 || !model.Ready(pod) {
		return
	}
	if underLeaderBudget(pod) && pod.Labels[v1alpha1.LabelRole] == string(v1alpha1.RoleLeader) {
		c.fail(keepsToBudget, "a drain took %s, which is under the leader's budget", pod.Name)
	}
	if least := c.lowest(t.budgetSpec, c.leftByBudget); left+c.service.uncounted.losses+t.lostLeaders < least {
		c.fail(keepsToBudget, "a drain took %s and left %d serving; the user's budget asks for %d", pod.Name, left, least)
	}
}

func (c *checker) settleBudgets() {
	if t := c.replication; t != nil {
		t.budgetSpec, t.lostLeaders = len(c.specs)-1, 0
	}
}

func (c *checker) checkZone(pod *corev1.Pod) {
	for _, other := range c.pods() {
		if !c.spec().Rollout.ByZone || other.Name == pod.Name || c.mayGo(other.Name) || model.Serving(other) {
			continue
		}
		drained := slices.ContainsFunc(other.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == v1alpha1.ReadinessGate && c.Reason == "Draining" })
		if zones[other.Spec.NodeName] == zones[pod.Spec.NodeName] {
			c.reached[tookWholeZone] = true
		} else if drained && !c.toRebuild(other.Name, other) || c.replication.outOfService.always(other.Name, c.news()) {
			c.fail(keepsToZones, "the operator took %s while %s, in another zone, does not serve", pod.Name, other.Name)
		}
	}
}

// checkCommand sees each before the database does.
func (c *checker) checkCommand(args []string, stdin []byte) {
	switch verb, last := args[0], args[len(args)-1]; verb {
	case "set-password":
		c.replication.prepared.Insert(string(stdin))
		c.reached[passwordPrepared] = true
	case "step-down":
		c.noteStepDown(c.pod(args[1]))
		c.checkHoldOfSwitchover(c.pod(args[1]), last)
	case "add", "add-learner":
		c.checkJoin(last)
	case "remove":
		c.checkLeave(last)
	}
}

// unmetReplication is the part of unmet that the database has.
func (c *checker) unmetReplication() string {
	if c.replication == nil {
		return ""
	}
	d, spec, leader := c.database, c.spec(), c.database.Leader()
	if leader == nil {
		return "the database has no leader"
	}
	c.note(failedOver, d.elections > 1 && !c.reached[switchedOver])
	var names []string
	for _, pod := range c.pods() {
		role, caughtUp := pod.Labels[v1alpha1.LabelRole], pod.Labels[v1alpha1.LabelCaughtUp]
		switch names = append(names, pod.Name); {
		case !d.Votes(pod.Name):
			return fmt.Sprintf("%s is not a full member of %v", pod.Name, d.Members)
		case spec.Replication.Leader == nil:
		case pod == leader && (role != "leader" || c.workload().Status.Leader != pod.Name), pod != leader && (role != "follower" || caughtUp != "true"):
			return fmt.Sprintf("%s leads, and %s is labelled %v", leader.Name, pod.Name, pod.Labels)
		case underLeaderBudget(pod) != (pod == leader && len(spec.Replication.Switchover) > 0 && *spec.Replicas > 1):
			return pod.Name + " is under the wrong budget"
		case c.rebuildPending(pod):
			return pod.Name + " has not been rebuilt"
		}
	}
	if d.Members != nil && !slices.Equal(slices.Sorted(maps.Keys(d.Members)), names) {
		return fmt.Sprintf("the members are %v, and the pods %v", d.Members, names)
	}
	if d.Password != c.latest[v1alpha1.MainContainer] {
		return fmt.Sprintf("the database's password is %q, not %q", d.Password, c.latest[v1alpha1.MainContainer])
	}
	allowed := 0
	for _, budget := range model.All[policyv1.PodDisruptionBudget](c.Objects) {
		allowed += int(budget.Status.DisruptionsAllowed)
	}
	if spare := len(names) - c.leftByBudget(spec); spec.Pod.DisruptionBudget != nil && (allowed > spare || allowed < min(spare, len(names)-1)) {
		return fmt.Sprintf("the budgets allow %d disruptions, and the user's %d", allowed, spare)
	}
	return c.unmetRequest(leader)
}

func (c *checker) rebuildPending(pod *corev1.Pod) bool {
	claim := c.Get("PersistentVolumeClaim", namespace, "data-"+pod.Name)
	return claim != nil && c.toRebuild(pod.Name, claim)
}
