package overview

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/rollout"
	f "github.com/podstead/podstead/test/framework/fixture"
)

// described is a Workload that the operator has seen, as the CLI sees it: with no probe's answer.
func described(t *testing.T, spec string, given ...f.Step) Report {
	s := f.Snapshot(t, spec, given)
	s.Answers, s.Workload = nil, s.Workload.DeepCopy()
	s.Workload.Status.ObservedGeneration = s.Workload.Generation
	return Report{Workloads: []Workload{Describe(s)}}
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), part) {
			t.Errorf("it lacks %q:\n%s", part, text)
		}
	}
}

func asJSON(t *testing.T, value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestRolesAndMembersAreShown(t *testing.T) {
	const spec = `replication: {leader: {exec: {command: [leads]}}, caughtUp: {exec: {command: [follows]}}, switchover: [move], join: [add], leave: [remove]},`
	report := described(t, spec, f.Leads("w-0"), f.Label("w-1", v1alpha1.LabelCaughtUp, ""),
		f.Edit(f.NewImage+"replicas: 4"),
		f.Status(`members: [{name: w-0, phase: Joined}, {name: w-1, phase: Joined}, {name: w-2, phase: Joined}, {name: w-3, phase: Joining}, {name: w-10, phase: Leaving}]`))
	wantAll(t, report.Tree(f.Start, Style{}),
		"w-0 Serving leader, on node-0, age 10m, old revision │ │ next: switchover │ │ next: restart main (image)",
		"w-1 Serving follower, lagging, on node-1, age 10m, old revision │ │ is not caught up with w-0",
		"w-2 Serving follower, on node-2", "w-3 Pending joining", "└─ w-10 Stopping leaving")
	wantAll(t, asJSON(t, report), `"leader":"w-0"`, `"replicationRole":"leader","roleSince":"2029-12-31T23:50:00Z","member":"Joined"`, `"lagging":true`)
}

func TestAReadyWorkloadSaysWhatWaitsForAWindow(t *testing.T) {
	report := described(t, "", f.Status(`conditions: [{type: Ready, status: "True"}, {type: Reconciling, status: "False", reason: WaitingForWindow, message: w-2 waits}]`))
	wantAll(t, report.Tree(f.Start, Style{}), "pw/w Ready", "WaitingForWindow: w-2 waits")
	wantAll(t, asJSON(t, report), `"held":{"reason":"WaitingForWindow","message":"w-2 waits"}`)
}

func TestTwoLeadersAreNotTakenForAPause(t *testing.T) {
	report := described(t, f.Replicated, f.Status(`conditions: [{type: Ready, status: "False", reason: MultipleLeaders, message: both}]`))
	wantAll(t, report.Tree(f.Start, Style{}), "pw/w NotReady", "MultipleLeaders: both")
}

func TestADiffNumbersItsSteps(t *testing.T) {
	change := WorkloadChange{Name: "db", Forecast: rollout.Forecast{
		Steps: []rollout.Step{
			{Action: rollout.ActionPrepare, Container: "main", Grant: "g", Uncertain: true},
			{Action: rollout.ActionSwitchover, Instance: "db-0", To: "db-1"}, {Action: rollout.ActionLeave, Instance: "db-0"},
		},
		Instances: []rollout.InstanceForecast{{Name: "db-1", Held: []rollout.Effect{{Action: rollout.ActionReplace, HeldBy: "rollout.windows", Until: f.Start}}}},
	}}
	diff := Diff{Workloads: []WorkloadDiff{change.Describe()}}
	wantAll(t, diff.Tree("", Style{}), "1. run rotation.prepare of grant g of main, if its key gets another value │ 2. switchover from db-0 to db-1 │ 3. run replication.leave for db-0",
		"held by rollout.windows until 2030-01-01T00:00:00Z: replace")
	wantAll(t, asJSON(t, diff), `"until":"2030-01-01T00:00:00Z"`,
		`"steps":[{"action":"prepare","container":"main","grant":"g","uncertain":true},{"action":"switchover","instance":"db-0","to":"db-1"},`)
	if !diff.Changes() {
		t.Error("a command may run, and it counts as no change")
	}
}
