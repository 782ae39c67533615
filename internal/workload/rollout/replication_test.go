package rollout

import (
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
	"github.com/podstead/podstead/internal/workload/replication"
	f "github.com/podstead/podstead/test/framework/fixture"
	"github.com/podstead/podstead/test/framework/model"
)

const withMembers = `replication: {leader: {exec: {command: [leads]}}, switchover: [move], join: [add], joined: [promote], leave: [remove]},`

var threeMembers = f.Status(`members: [{name: w-0, phase: Joined}, {name: w-1, phase: Joined}, {name: w-2, phase: Joined}]`)

// written returns what a plan does with one verb to the named object, or nil.
func written(p *Plan, verb plan.Verb, name string) plan.Object {
	for _, task := range p.Tasks {
		if i := slices.IndexFunc(task.Steps, func(step plan.Step) bool { return step.Verb == verb && step.Object.GetName() == name }); i >= 0 {
			return task.Steps[i].Object
		}
	}
	return nil
}

func TestAScaledAwayClaimGoesOnlyOnceItsDataIsElsewhere(t *testing.T) {
	const deleting = `volumeRetention: {whenScaled: Delete},`
	gone := f.Given{f.Remove(f.Pod, "w-2"), f.Patch(f.Claim, "data-w-2", `metadata: {annotations: {podstead.dev/idle: doomed}}`)}
	for name, c := range map[string]struct {
		spec    string
		given   f.Given
		deleted bool
	}{
		"another leads":             {f.Replicated, f.Given{f.Leads("w-0"), f.Edit(`replicas: 2`)}, true},
		"nobody does":               {f.Replicated, f.Given{f.Leads("w-2"), f.Edit(`replicas: 2`)}, false},
		"scaled to zero":            {f.Members, f.Given{f.Edit(`replicas: 0`)}, false},
		"a member is wanted again":  {f.Members, f.Given{threeMembers}, false},
		"the members are not known": {f.Members, f.Given{f.Edit(`replicas: 2`)}, false},
		"no replication":            {``, f.Given{f.Edit(`replicas: 0`)}, true},
	} {
		if got := written(Decide(f.Snapshot(t, deleting+c.spec, slices.Concat(c.given, gone))), plan.Delete, "data-w-2") != nil; got != c.deleted {
			t.Errorf("%s: deleted is %t", name, got)
		}
	}
}

func TestASwitchoverStaysOnRecordUntilAnotherLeads(t *testing.T) {
	begun := f.Given{f.Leads("w-0"), f.Label("w-0", v1alpha1.LabelBudgeted, render.BudgetedAsLeader), f.HandsOver("w-0", "w-1"), f.Says("w-0", plan.AskLeader, plan.No, 0)}
	down := append(slices.Clone(begun), f.Label("w-0", v1alpha1.LabelRole, "follower"), f.Label("w-0", v1alpha1.LabelCaughtUp, "true"))
	if pod := written(Decide(f.Snapshot(t, f.Replicated, down)), plan.Patch, "w-0"); pod != nil {
		t.Errorf("with no leader, the old one gets the labels %v", pod.GetLabels())
	}
	for name, c := range map[string]struct {
		given f.Given
		kept  bool
	}{
		"it has stepped down": {begun, true},
		"it leads again":      {append(slices.Clone(down), f.Says("w-0", plan.AskLeader, plan.Yes, 0)), true},
		"another leads":       {append(slices.Clone(down), f.Says("w-1", plan.AskLeader, plan.Yes, 0)), false},
	} {
		pod := written(Decide(f.Snapshot(t, f.Replicated, c.given)), plan.Patch, "w-0").(*corev1.Pod)
		if got := record.RoleOf(pod).Switchover; got.Attempting() != c.kept {
			t.Errorf("%s: the record has %+v", name, got)
		}
	}
}

func TestAnUnreadyLeaderKeepsItsBudgetOnlyInASwitchover(t *testing.T) {
	unready := f.Given{f.Leads("w-0"), f.Label("w-0", v1alpha1.LabelBudgeted, render.BudgetedAsLeader), f.Unready("w-0")}
	for name, c := range map[string]struct {
		given f.Given
		moved bool
	}{"at rest": {unready, true}, "in a switchover": {append(slices.Clone(unready), f.HandsOver("w-0", "w-1")), false}} {
		pod := written(Decide(f.Snapshot(t, f.Replicated, c.given)), plan.Patch, "w-0")
		if got := pod != nil && pod.GetLabels()[v1alpha1.LabelBudgeted] != render.BudgetedAsLeader; got != c.moved {
			t.Errorf("%s: moved is %t", name, got)
		}
	}
}

func TestAnOldLeaderJoinsOnlyABudgetThatCountsIt(t *testing.T) {
	invalid := f.Given{f.Leads("w-1"), f.Label("w-0", v1alpha1.LabelBudgeted, render.BudgetedAsLeader), f.Edit(`memory: "0"`)}
	for without, moved := range map[string]bool{"": true, "w-0": false} {
		given := append(slices.Clone(invalid), f.Patch(f.PDB, "w", `metadata: {annotations: {podstead.dev/without: "`+without+`"}}`))
		pod := written(Decide(f.Snapshot(t, f.Replicated+f.Budget, given)), plan.Patch, "w-0")
		if got := pod != nil && pod.GetLabels()[v1alpha1.LabelBudgeted] == "true"; got != moved {
			t.Errorf("with a budget that leaves out %q, moved is %t", without, got)
		}
	}
}

func TestARequestForAnInstanceThatIsRebuiltDoesNotHoldUpARollout(t *testing.T) {
	const at = `at: "2029-12-31T23:59:00Z"`
	for name, c := range map[string]struct {
		given  f.Given
		begins bool
	}{"the leader is to be updated": {f.Given{f.Edit(f.NewImage), f.Recreate("w-2"), f.After(time.Minute)}, true}, "it is not": {nil, false}} {
		given := slices.Concat(c.given, f.Given{f.Leads("w-0"), f.Edit(`rebuilds: [{` + at + `, instance: w-1}], switchovers: [{` + at + `, to: w-1}]`)})
		pod, _ := written(Decide(f.Snapshot(t, f.Replicated, given)), plan.Patch, "w-0").(*corev1.Pod)
		if got := pod != nil && record.RoleOf(pod).Switchover.Attempting(); got != c.begins {
			t.Errorf("%s: begins is %t", name, got)
		}
	}
}

func TestARequestIsNotMetByALeaderThatGetsItsLabelBack(t *testing.T) {
	given := f.Given{f.Leads("w-0"), f.Edit(`switchovers: [{at: "2029-12-31T23:00:00Z"}]`)}
	if request := replication.Asked(f.State(t, f.Replicated, given)); request.Why != "" {
		t.Errorf("a leader that took over after the request must hand over, as %s", request.Why)
	}
	if replication.Asked(f.State(t, f.Replicated, append(given, f.Status(`leaderSince: "2029-12-31T22:00:00.000000Z"`)))).Why == "" {
		t.Error("one that led before it need not")
	}
}

func TestASurplusLeaderThatIsUnreadyHandsOver(t *testing.T) {
	given := f.Given{f.Edit(`replicas: 2`), threeMembers, f.Unready("w-2"), f.After(2 * time.Minute), f.Leads("w-2"), f.Patch(f.Claim, "data-w-2", `metadata: {annotations: {podstead.dev/idle: retained}}`)}
	pod, _ := written(Decide(f.Snapshot(t, withMembers, given)), plan.Patch, "w-2").(*corev1.Pod)
	if pod == nil || !record.RoleOf(pod).Switchover.Attempting() {
		t.Error("no switchover begins")
	}
}

func TestALeaderIsNotHeldByAnOperatorThatCannotSeeADrain(t *testing.T) {
	for _, seesNodes := range []bool{true, false} {
		snapshot := f.Snapshot(t, f.Replicated, f.Given{f.Leads("w-0")})
		snapshot.Budgets, snapshot.MissesCordons = append(snapshot.Budgets, render.LeaderBudget(snapshot.Workload)), !seesNodes
		if s := observe.Observe(snapshot); s.ProtectsAsLeader(s.PodOf["w-0"]) != seesNodes {
			t.Errorf("if seeing nodes is %t, the leader's budget does the opposite", seesNodes)
		}
	}
}

func TestWhenAPlanIsPremature(t *testing.T) {
	says := func(pod string, result plan.Result) f.Step { return f.Says(pod, plan.AskLeader, result, 0) }
	unlabelled := f.Given{says("w-0", plan.No), says("w-1", plan.Yes), f.Label("w-0", v1alpha1.LabelRole, "follower")}
	for name, c := range map[string]struct {
		given        f.Given
		listed, want bool
	}{
		"at rest":                              {nil, true, false},
		"a new operator":                       {f.Given{says("w-2", plan.NotAsked)}, true, true},
		"the candidate has just taken over":    {f.Given{f.HandsOver("w-0", "w-1"), says("w-1", plan.Yes)}, true, true},
		"and the leader takes its time":        {f.Given{f.HandsOver("w-0", "w-1"), says("w-1", plan.Yes), f.After(time.Second)}, true, false},
		"both sides have answered":             {f.Given{f.HandsOver("w-0", "w-1"), says("w-0", plan.No), says("w-1", plan.Yes)}, true, false},
		"the Service still has the old leader": {unlabelled, true, true},
		"and has had it for too long to wait":  {append(slices.Clone(unlabelled), f.After(time.Second)), true, false},
		"the Service has lost the old leader":  {unlabelled, false, false},
	} {
		snapshot := f.Snapshot(t, f.Replicated, append(f.Given{f.Leads("w-0")}, c.given...))
		if slice := (&discoveryv1.EndpointSlice{Endpoints: make([]discoveryv1.Endpoint, 1)}); c.listed {
			slice.Labels = map[string]string{discoveryv1.LabelServiceName: "w-leader"}
			snapshot.Slices = append(snapshot.Slices, slice)
		}
		if got := Decide(snapshot).Premature; got != c.want {
			t.Errorf("%s: it is %t", name, got)
		}
	}
}

func TestADatabaseWithNoLeaderSaysSoFirst(t *testing.T) {
	says := func(pod string, result plan.Result, age time.Duration) f.Step {
		return f.Says(pod, plan.AskLeader, result, age)
	}
	unlabelled := f.Label("w-0", v1alpha1.LabelRole, "follower")
	for name, c := range map[string]struct {
		given           f.Given
		ready, degraded string
	}{
		"the leader hangs":             {f.Given{f.Unready("w-0"), says("w-0", plan.Unknown, time.Minute)}, v1alpha1.ReasonNoLeader, v1alpha1.ReasonNoLeader},
		"it is back, but hangs":        {f.Given{f.Unready("w-0"), unlabelled, says("w-0", plan.Unknown, time.Minute)}, v1alpha1.ReasonNoLeader, v1alpha1.ReasonNoLeader},
		"only the operator is cut off": {f.Given{says("w-0", plan.Unknown, time.Minute)}, v1alpha1.ReasonServing, v1alpha1.ReasonProbeFailing},
		"it has just stepped down":     {f.Given{f.HandsOver("w-0", "w-1"), says("w-0", plan.No, 0)}, v1alpha1.ReasonSwitchingOver, v1alpha1.ReasonAsExpected},
	} {
		wasReady := f.Status(`conditions: [{type: Ready, status: "True", observedGeneration: 1}]`)
		conditions := Decide(f.Snapshot(t, f.Replicated, append(f.Given{f.Leads("w-0"), wasReady}, c.given...))).Status(nil).Conditions
		ready, degraded := meta.FindStatusCondition(conditions, v1alpha1.ConditionReady), meta.FindStatusCondition(conditions, v1alpha1.ConditionDegraded)
		if ready.Reason != c.ready || degraded.Reason != c.degraded {
			t.Errorf("%s: the conditions are %v and %v", name, ready, degraded)
		}
	}
}

func TestAChangeToTheSpecGivesAFailedCommandAnotherTry(t *testing.T) {
	for generation, edited := range map[string]bool{"1": true, "2": false} {
		p := Decide(f.Snapshot(t, withMembers, f.Given{f.Leads("w-0"), f.Edit(`replicas: 4`), f.Status(`members: [{name: w-0, phase: Joined}, {name: w-1, phase: Joined},
			{name: w-2, phase: Joined}, {name: w-3, phase: Joining, failure: {count: 9, at: "2030-01-01T00:00:00Z", observedGeneration: ` + generation + `}}]`)}))
		if stalled, runs := meta.IsStatusConditionTrue(p.Status(nil).Conditions, v1alpha1.ConditionStalled), written(p, plan.Exec, "w-0") != nil; stalled == edited || runs != edited {
			t.Errorf("with edited %t, stalled is %t and runs is %t", edited, stalled, runs)
		}
	}
}

func TestALeaderThatTheStatusMissedIsStillTheLast(t *testing.T) {
	const labelled = "2029-12-31T23:50:00Z"
	for name, c := range map[string]struct {
		status, want, since string
	}{
		"the status has none":          {`leader: ""`, "w-0", labelled},
		"it has the one before":        {`leader: w-1, leaderSince: "2029-12-31T22:00:00.000000Z"`, "w-0", labelled},
		"it has this one, from before": {`leaderSince: "2029-12-31T22:00:00.000000Z"`, "w-0", "2029-12-31T22:00:00Z"},
		"the label is the older":       {`leader: w-1, leaderSince: "2029-12-31T23:55:00.000000Z"`, "w-1", "2029-12-31T23:55:00Z"},
	} {
		status := Decide(f.Snapshot(t, f.Replicated, f.Given{f.Leads("w-0"), f.Status(c.status), f.Crash("w-0", v1alpha1.MainContainer)})).Status(nil)
		if status.LastLeader != c.want || status.LeaderSince == nil || status.LeaderSince.UTC().Format(time.RFC3339) != c.since {
			t.Errorf("%s: the last leader is %q, since %v", name, status.LastLeader, status.LeaderSince)
		}
	}
}

func TestALeaderThatIsBeingDrainedStepsDownOnceItsBudgetHoldsIt(t *testing.T) {
	cordon, raise := f.OnNode("w-0", `spec: {unschedulable: true}`), f.Patch(f.PDB, "w-leader", `spec: {minAvailable: 2}`)
	for name, c := range map[string]struct {
		given f.Given
		runs  bool
	}{
		"the budget has yet to be raised": {f.Given{cordon}, false},
		"or to be evaluated":              {f.Given{cordon, f.BudgetsLag, raise}, false},
		"it has been":                     {f.Given{cordon, raise}, true},
		"that takes too long":             {f.Given{cordon, f.BudgetsLag, raise, f.After(5 * time.Second)}, true},
		"there is no drain":               {f.Given{f.Edit(`switchovers: [{at: "2030-01-01T00:00:00Z"}]`)}, true},
	} {
		given := append(f.Given{
			f.Leads("w-0"), f.Label("w-0", v1alpha1.LabelBudgeted, render.BudgetedAsLeader), f.HandsOver("w-0", "w-1"),
			f.Add(func(s *observe.State) model.Object { return render.LeaderBudget(s.Workload) }),
		}, c.given...)
		given = append(given, f.Says("w-0", plan.AskLeader, plan.Yes, time.Hour), f.Says("w-1", plan.AskLeader, plan.No, time.Hour), f.Says("w-1", plan.AskCaughtUp, plan.Yes, time.Hour))
		if got := written(Decide(f.Snapshot(t, f.Replicated, given)), plan.Exec, "w-0") != nil; got != c.runs {
			t.Errorf("%s: runs is %t", name, got)
		}
	}
}

func TestAnOnlyMemberWhoseCommandsCannotRunComesBackWithTheCure(t *testing.T) {
	const spec = `replicas: 1, replication: {container: side, leader: {exec: {command: [leads]}}, join: [add], leave: [remove]},` + f.Canary
	for name, c := range map[string]struct {
		given f.Given
		cured bool
	}{
		"its container is down": {f.Given{f.Crash("w-0", "side")}, true},
		"it runs":               {nil, false},
		"there is another":      {f.Given{f.Crash("w-0", "side"), f.Status(`members: [{name: w-0, phase: Joined}, {name: w-1, phase: Joined}]`)}, false},
	} {
		snapshot := f.Snapshot(t, spec, append(f.Given{
			f.Leads("w-0"), f.Label("w-0", v1alpha1.LabelRole, ""), f.Says("w-0", plan.AskLeader, plan.Unknown, time.Minute),
			f.Edit(`replicas: 2,` + f.NewArgs + f.NewSidecarImage), f.Status(`members: [{name: w-0, phase: Joined}, {name: w-1, phase: Joining}]`),
		}, c.given...))
		reported := snapshot.Workload.DeepCopy()
		reported.Status = Decide(snapshot).Status(nil)
		if got := instance.FromStatus(reported).Revisions["w-0"] == snapshot.Catalog.Current[""].Revision; got != c.cured {
			t.Errorf("%s: that its next pod gets the new revision is %t", name, got)
		}
		degraded := meta.FindStatusCondition(reported.Status.Conditions, v1alpha1.ConditionDegraded)
		if strings.HasSuffix(degraded.Message, "delete pod w-0") != (c.given != nil) {
			t.Errorf("%s: the status says %q", name, degraded.Message)
		}
	}
}

func TestAFailedCommandDoesNotHideAPodWhoseCommandsCannotRun(t *testing.T) {
	const spec = `replication: {container: side, leader: {exec: {command: [leads]}}, join: [add], leave: [remove]},`
	given := f.Given{
		f.Crash("w-1", "side"), f.Edit(`replicas: 4`), f.Leads("w-0"), f.Says("w-1", plan.AskLeader, plan.Unknown, time.Minute),
		f.Status(`members: [{name: w-0, phase: Joined}, {name: w-1, phase: Joined}, {name: w-2, phase: Joined},
			{name: w-3, phase: Joining, failure: {count: 1, observedGeneration: 2, message: it failed}}]`),
	}
	degraded := meta.FindStatusCondition(Decide(f.Snapshot(t, spec, given)).Status(nil).Conditions, v1alpha1.ConditionDegraded)
	if !strings.HasPrefix(degraded.Message, "it failed") || !strings.HasSuffix(degraded.Message, "delete pod w-1") {
		t.Errorf("the status says %q", degraded.Message)
	}
}
