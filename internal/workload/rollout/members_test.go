package rollout

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	f "github.com/podstead/podstead/test/framework/fixture"
)

func inPhases(phases ...string) f.Step {
	list := ""
	for i, phase := range phases {
		list += fmt.Sprintf("{name: w-%d, phase: %s},", i, phase)
	}
	return f.Status(`members: [` + list + `]`)
}

func annotated(claim, annotation, value string) f.Step {
	return f.Patch(f.Claim, claim, fmt.Sprintf(`metadata: {annotations: {%s: %q}}`, annotation, value))
}

func TestWhatAStalledDatabaseAsksFor(t *testing.T) {
	left := f.Given{f.Remove(f.Pod, "w-0"), annotated("data-w-0", record.MemberLeft, "true")}
	for name, c := range map[string]struct {
		given        f.Given
		reason, text string
	}{
		"a surplus instance that the others may need": {
			f.Given{f.Leads("w-2"), threeMembers, f.Edit(`replicas: 1`), f.Remove(f.Pod, "w-1"), f.Remove(f.Pod, "w-2")}, v1alpha1.ReasonNoLeader, "may need w-1",
		},
		"one whose pod is broken": {
			f.Given{f.Leads("w-2"), threeMembers, f.Edit(`replicas: 2`), f.Crash("w-2", "main"), f.After(2 * time.Minute)}, v1alpha1.ReasonNoLeader, "may need w-2",
		},
		"that before a rebuild, which needs a leader": {
			append(f.Given{f.Leads("w-2"), threeMembers, f.Edit(`replicas: 1`), f.Remove(f.Pod, "w-1"), f.Remove(f.Pod, "w-2")}, left...), v1alpha1.ReasonNoLeader, "raise replicas",
		},
		"a lost node beside a rebuild": {
			append(f.Given{f.Leads("w-2"), threeMembers, f.OnNode("w-1", ``), f.LoseNode("w-1")}, left...), v1alpha1.ReasonNeedsRebuild, "Also, w-1 is on node node-of-w-1",
		},
	} {
		stalled := meta.FindStatusCondition(Decide(f.Snapshot(t, withMembers, c.given)).Status(nil).Conditions, v1alpha1.ConditionStalled)
		if stalled.Reason != c.reason || !strings.Contains(stalled.Message, c.text) {
			t.Errorf("%s: the condition is %+v", name, stalled)
		}
	}
}

func TestALearnerThatIsLeftAloneAsksForTheLastMember(t *testing.T) {
	given := f.Given{
		f.Edit(`replicas: 1`), f.Remove(f.Pod, "w-1"), f.Remove(f.Pod, "w-2"),
		f.Status(`members: [{name: w-0, phase: Added}, {name: w-1, phase: Joined}]`),
	}
	const spec = `replication: {join: [add], joined: [promote], leave: [remove]},`
	stalled := meta.FindStatusCondition(Decide(f.Snapshot(t, spec, given)).Status(nil).Conditions, v1alpha1.ConditionStalled)
	if stalled == nil || !strings.Contains(stalled.Message, "may need w-1") {
		t.Errorf("the condition is %+v", stalled)
	}
}

func TestALeavingMemberMakesWayForOneWithNoPod(t *testing.T) {
	const justNow, longAgo = "2029-12-31T23:59:30Z", "2029-12-31T23:58:00Z"
	rebuild := func(name string) string { return `{at: "2030-01-01T00:00:01Z", instance: ` + name + `}` }
	for name, c := range map[string]struct {
		edit, since string
		want        v1alpha1.MemberPhase
	}{
		"it has only just begun":        {`replicas: 2, rebuilds: [` + rebuild("w-1") + `]`, justNow, v1alpha1.MemberLeaving},
		"it is rebuilt":                 {`replicas: 2, rebuilds: [` + rebuild("w-1") + `]`, longAgo, v1alpha1.MemberJoining},
		"both are":                      {`rebuilds: [` + rebuild("w-1") + `, ` + rebuild("w-2") + `]`, longAgo, v1alpha1.MemberJoining},
		"the other is":                  {`replicas: 2, offlineInstances: [w-1], rebuilds: [` + rebuild("w-2") + `]`, longAgo, v1alpha1.MemberJoined},
		"neither is, and it is offline": {`replicas: 1, offlineInstances: [w-1]`, longAgo, v1alpha1.MemberJoined},
		"both are scaled away":          {`replicas: 1`, longAgo, v1alpha1.MemberJoined},
		"both have only just been":      {`replicas: 1`, justNow, v1alpha1.MemberLeaving},
	} {
		given := f.Given{
			f.Edit(c.edit), f.Remove(f.Pod, "w-2"), f.After(time.Second), f.Leads("w-0"),
			f.Status(`members: [{name: w-0, phase: Joined}, {name: w-1, phase: Leaving, since: "` + c.since + `"}, {name: w-2, phase: Joined}]`),
		}
		if got := Decide(f.Snapshot(t, withMembers+f.Budget, given)).Status(nil).Members[1].Phase; got != c.want {
			t.Errorf("%s: it is %s", name, got)
		}
	}
}

func TestALostMemberLeavesOnceAScaledAwayOneHasMadeWay(t *testing.T) {
	given := f.Given{
		f.Edit(`replicas: 1`), f.Remove(f.Pod, "w-2"), f.After(time.Second), f.Leads("w-0"),
		f.Status(`members: [{name: w-0, phase: Joined}, {name: w-1, phase: Leaving, since: "2029-12-31T23:58:00Z", failure: {count: 3, at: "2029-12-31T23:58:30Z"}}, {name: w-2, phase: Joined}]`),
	}
	var members []v1alpha1.Member
	for range 3 {
		members = Decide(f.Snapshot(t, withMembers+f.Budget, given)).Status(nil).Members
		list, err := json.Marshal(members)
		if err != nil {
			t.Fatal(err)
		}
		given = append(given, f.Status(`members: `+string(list)), f.After(time.Second), f.Leads("w-0"))
	}
	if members[1].Phase != v1alpha1.MemberJoined || members[1].Failure == nil || members[2].Phase != v1alpha1.MemberLeaving {
		t.Errorf("the members are %+v", members)
	}
}

func TestAMemberThatMadeWayAfterAFailedLeaveJoinsIfItIsWantedAgain(t *testing.T) {
	const others = `{name: w-0, phase: Joined}, {name: w-2, phase: Joined}`
	const failure = `since: "2029-12-31T23:58:00Z", failure: {count: 3, at: "2029-12-31T23:58:30Z"}`
	const offline = `replicas: 2, offlineInstances: [w-1], rebuilds: [{at: "2030-01-01T00:00:01Z", instance: w-2}]`
	for name, c := range map[string]struct {
		edit, phase string
		want        v1alpha1.MemberPhase
		failed      bool
	}{
		"it makes way":       {offline, "Leaving", v1alpha1.MemberJoined, true},
		"it waits":           {offline, "Joined", v1alpha1.MemberJoined, true},
		"it is wanted again": {`replicas: 3`, "Joined", v1alpha1.MemberJoining, false},
	} {
		given := f.Given{
			f.Edit(c.edit), f.Remove(f.Pod, "w-2"), f.After(time.Second), f.Leads("w-0"),
			f.Status(`members: [` + others + `, {name: w-1, phase: ` + c.phase + `, ` + failure + `}]`),
		}
		members := Decide(f.Snapshot(t, withMembers+f.Budget, given)).Status(nil).Members
		got := members[slices.IndexFunc(members, func(m v1alpha1.Member) bool { return m.Name == "w-1" })]
		if got.Phase != c.want || (got.Failure != nil) != c.failed {
			t.Errorf("%s: it is %+v", name, got)
		}
	}
}

func TestAMemberThatMakesWayHasAMinuteForEachPhase(t *testing.T) {
	for _, phase := range []string{"Joining", "Added"} {
		for since, leaves := range map[string]bool{"2029-12-31T23:59:30Z": false, "2029-12-31T23:58:00Z": true} {
			given := f.Given{
				f.Edit(`replicas: 2, rebuilds: [{at: "2030-01-01T00:00:01Z", instance: w-1}]`), f.Remove(f.Pod, "w-2"), f.After(time.Second), f.Leads("w-0"),
				f.Status(`members: [{name: w-0, phase: Joined}, {name: w-1, phase: ` + phase + `, since: "` + since + `"}, {name: w-2, phase: Joined}]`),
			}
			if got := Decide(f.Snapshot(t, withMembers, given)).Status(nil).Members[1].Phase; (got == v1alpha1.MemberLeaving) != leaves {
				t.Errorf("after %s since %s, it is %s", phase, since, got)
			}
		}
	}
}

func TestARebuildDeletesNoClaimWhileTheMembersAreUnknown(t *testing.T) {
	for members, deleted := range map[string]bool{`null`: false, `[{name: w-0, phase: Joined}, {name: w-1, phase: Joined}]`: true} {
		given := f.Given{
			f.Edit(`rebuilds: [{at: "2030-01-01T00:00:01Z", instance: w-2}]`), f.Remove(f.Pod, "w-2"), f.After(time.Second), f.Leads("w-0"), f.Status(`members: ` + members),
		}
		if got := written(Decide(f.Snapshot(t, withMembers, given)), plan.Delete, "data-w-2") != nil; got != deleted {
			t.Errorf("with the members %s, deleted is %t", members, got)
		}
	}
}

func TestTheBudgetCountsMembersThatHaveYetToLeave(t *testing.T) {
	for _, c := range []struct {
		budget, replicas, last string
		needed                 int
	}{
		{"maxUnavailable: 1", "1", "Joined", 2}, {"maxUnavailable: 0", "2", "Joined", 2}, {"minAvailable: 1", "2", "Joined", 1}, {`minAvailable: "51%"`, "1", "Joined", 2},
		{"maxUnavailable: 1", "2", "Added", 2}, {"minAvailable: 1", "2", "Left", 2},
	} {
		s := f.State(t, f.Members+`pod: {disruptionBudget: {`+c.budget+`}},`, f.Given{inPhases("Joined", "Joined", c.last), f.Edit(`replicas: ` + c.replicas)})
		if got := s.WantedBudget.Spec; got.MaxUnavailable != nil || got.MinAvailable.IntValue() != c.needed {
			t.Errorf("%s, from 3 replicas to %s with the last %s, gives %v", c.budget, c.replicas, c.last, got)
		}
	}
}

func TestAMembersNextPhase(t *testing.T) {
	surplus := f.Given{threeMembers, f.Edit(`replicas: 2`), annotated("data-w-2", v1alpha1.Prefix+"idle", "retained")}
	then := func(more ...f.Step) f.Given { return append(surplus[:3:3], more...) }
	for name, c := range map[string]struct {
		spec  string
		given f.Given
		want  v1alpha1.MemberPhase
	}{
		"a learner whose status is lost":         {withMembers, f.Given{annotated("data-w-2", record.MemberAdded, "true")}, v1alpha1.MemberAdded},
		"a voter whose status is lost":           {withMembers, nil, v1alpha1.MemberJoined},
		"one that is not wanted, and has no pod": {withMembers, f.Given{f.Edit(`replicas: 2`), f.Remove(f.Pod, "w-2")}, v1alpha1.MemberJoined},
		"one that has left, and still has a pod": {withMembers, f.Given{annotated("data-w-2", record.MemberLeft, "true")}, v1alpha1.MemberLeft},
		"a leave that seemed to fail, and was taken back": {withMembers, f.Given{f.Leads("w-0"), f.Status(`members: [{name: w-0, phase: Joined}, {name: w-1, phase: Joined},
			{name: w-2, phase: Leaving, failure: {count: 1, at: "2029-01-01T00:00:00Z"}}]`)}, v1alpha1.MemberJoining},

		"leave can run": {f.Members, surplus, v1alpha1.MemberLeaving},
		"it cannot":     {f.Members, then(f.Unready("w-0"), f.Unready("w-1"), f.Unready("w-2")), v1alpha1.MemberJoined},
		"not in the second in which it joined": {f.Members, then(f.Status(`members: [{name: w-0, phase: Joined}, {name: w-1, phase: Joined},
			{name: w-2, phase: Joined, since: "2030-01-01T00:00:00Z"}]`)), v1alpha1.MemberJoined},
		"no pod, and no leader":         {withMembers, then(f.Remove(f.Pod, "w-2")), v1alpha1.MemberJoined},
		"elected as it leaves":          {withMembers, then(inPhases("Joined", "Joined", "Leaving"), f.Leads("w-2")), v1alpha1.MemberLeaving},
		"with no follower to take over": {withMembers, then(inPhases("Joined", "Joined", "Leaving"), f.Leads("w-2"), f.Unready("w-0"), f.Unready("w-1")), v1alpha1.MemberJoined},
	} {
		if members := Decide(f.Snapshot(t, c.spec, c.given)).Status(nil).Members; len(members) != 3 || members[2].Phase != c.want {
			t.Errorf("%s: the members are %v", name, members)
		}
	}
}

func TestALearnersClaimIsAnnotated(t *testing.T) {
	for name, c := range map[string]struct {
		given f.Given
		verb  plan.Verb
	}{
		"one that it has":  {f.Given{inPhases("Joined", "Joined", "Added")}, plan.Patch},
		"before it joins":  {f.Given{inPhases("Joined", "Joined", "Joining")}, plan.Patch},
		"one that is made": {f.Given{inPhases("Joined", "Joined", "Added"), f.Remove(f.Pod, "w-2"), f.Remove(f.Claim, "data-w-2")}, plan.Create},
	} {
		if claim := written(Decide(f.Snapshot(t, withMembers, append(c.given, f.Leads("w-0")))), c.verb, "data-w-2"); claim == nil || claim.GetAnnotations()[record.MemberAdded] == "" {
			t.Errorf("%s is not", name)
		}
	}
}

func TestASuccessorJoinsThroughTheMemberThatItReplaces(t *testing.T) {
	given := f.Given{inPhases("Joined", "Joining"), f.Edit(`offlineInstances: [w-0]`)}
	if written(Decide(f.Snapshot(t, f.Members+`replicas: 1,`, given)), plan.Exec, "w-0") == nil {
		t.Error("join does not run")
	}
}
