package request

import (
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/overview"
)

var (
	at      = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	earlier = at.Add(-time.Minute)
	asked   = &v1alpha1.WorkloadSpec{
		Switchovers: []v1alpha1.Switchover{{At: metav1.NewTime(at)}},
		Rebuilds:    []v1alpha1.Rebuild{{At: metav1.NewTime(at), Instance: "w-1"}},
	}
)

func ledBy(name string, since time.Time) *overview.Workload {
	return &overview.Workload{Name: "w", State: overview.Ready, Leader: name, Instances: []overview.Instance{{Name: name, ReplicationRole: v1alpha1.RoleLeader, RoleSince: since}}}
}

func expect(t *testing.T, want string) func(Progress, error) {
	return func(progress Progress, err error) {
		t.Helper()
		got := "wait: " + progress.Line
		if err != nil {
			got = "fail: " + err.Error()
		} else if progress.Done {
			got = "done: " + progress.Line
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestASwitchoverEndsWithTheNextLeader(t *testing.T) {
	for _, c := range []struct {
		to   string
		seen *overview.Workload
		want string
	}{
		{"", ledBy("w-0", earlier), "wait: w-0 still leads"},
		{"", &overview.Workload{}, "wait: waiting for a new leader"},
		{"", ledBy("w-1", at), "done: w-1 leads"},
		{"", ledBy("w-0", at), "fail: the database made w-0 the leader again"},
		// After a failover just ahead of the request, the operator still carries that out.
		{"", ledBy("w-1", earlier), "wait: w-1 still leads"},
		{"w-1", ledBy("w-1", earlier), "done: w-1 leads"},
		{"w-2", ledBy("w-1", at), "fail: the database made w-1 the leader, not w-2"},
	} {
		expect(t, c.want)((&Switchover{At: at, From: "w-0", To: c.to}).Check(asked, c.seen))
	}
	expect(t, "fail: the request was removed")((&Switchover{At: at, From: "w-0"}).Check(&v1alpha1.WorkloadSpec{}, ledBy("w-0", earlier)))
}

func TestARebuildEndsOnceTheNewPodHasCaughtUp(t *testing.T) {
	check := func(spec *v1alpha1.WorkloadSpec, change func(*overview.Instance)) (Progress, error) {
		of := overview.Instance{Name: "w-1", Wanted: true, State: overview.Serving, CreatedAt: at, ReplicationRole: v1alpha1.RoleFollower}
		change(&of)
		return (&Rebuild{At: at, Instance: "w-1"}).Check(spec, &overview.Workload{Name: "w", Leader: "w-0", Instances: []overview.Instance{of}})
	}
	old := func(of *overview.Instance) { of.CreatedAt = earlier }
	for _, c := range []struct {
		change func(*overview.Instance)
		want   string
	}{
		{old, "wait: w-1 still has its old pod"},
		{func(of *overview.Instance) { of.Member = v1alpha1.MemberLeaving }, "wait: w-1 is leaving"},
		{func(of *overview.Instance) { of.Rebuilding = true }, "wait: w-1 still has its old claims"},
		{func(of *overview.Instance) { of.Member = v1alpha1.MemberJoining }, "wait: w-1 is joining"},
		{func(of *overview.Instance) { of.State = overview.Pending }, "wait: w-1 is starting"},
		{func(of *overview.Instance) { of.Message = "w-1 is not caught up" }, "wait: w-1 is catching up"},
		{func(of *overview.Instance) { of.Member = v1alpha1.MemberAdded }, "wait: w-1 is catching up"},
		{func(of *overview.Instance) { of.Wanted = false }, "fail: w-1 is no longer one of the wanted"},
		{func(*overview.Instance) {}, "done: w-1 is rebuilt"},
	} {
		expect(t, c.want)(check(asked, c.change))
	}
	expect(t, "fail: the request was removed")(check(&v1alpha1.WorkloadSpec{}, old))
	// Another rebuild drops a request whose claims are gone.
	expect(t, "done")(check(&v1alpha1.WorkloadSpec{}, func(*overview.Instance) {}))
}

func TestAStallEndsTheWaitButAnOldOneOnlyInTime(t *testing.T) {
	seen := ledBy("w-0", earlier)
	seen.State, seen.Reason, seen.Message = overview.Stalled, "CommandFailing", "exit code 1"
	const failure = "fail: w is stalled: CommandFailing: exit code 1\nThe request stays in spec.switchovers. To withdraw it, run `podstead switchover w --to w-0`."
	expect(t, failure)((&Follower{Request: &Switchover{At: at}}).Next(asked, seen, at))

	follower := &Follower{Request: &Switchover{At: at}, WasStalled: true}
	expect(t, "wait: w-0 still leads; CommandFailing: exit code 1")(follower.Next(asked, seen, at))
	expect(t, "wait")(follower.Next(asked, seen, at.Add(oldStallGrace-time.Second)))
	expect(t, failure)(follower.Next(asked, seen, at.Add(oldStallGrace)))
}

func TestTwoLeadersEndTheWaitOnlyIfTheyLast(t *testing.T) {
	degraded := func(reason string) *overview.Workload {
		return &overview.Workload{Name: "w", State: overview.Reconciling, Reason: v1alpha1.ReasonSwitchingOver, Conditions: []metav1.Condition{
			{Type: v1alpha1.ConditionDegraded, Status: metav1.ConditionTrue, Reason: reason, Message: "why"},
		}}
	}
	two, none := degraded(v1alpha1.ReasonMultipleLeaders), degraded(v1alpha1.ReasonNoLeader)
	unobserved := *two
	unobserved.State = overview.Unobserved

	follower := &Follower{Request: &Switchover{At: at, From: "w-0"}}
	for _, step := range []struct {
		second int
		seen   *overview.Workload
		want   string
	}{
		{0, two, "wait"}, {9, two, "wait"},
		{10, none, "wait"}, {30, none, "wait"},
		{31, &unobserved, "wait"}, {50, &unobserved, "wait"},
		{51, two, "wait"}, {61, two, "fail: w has several leaders: MultipleLeaders: why\nThe request stays"},
	} {
		expect(t, step.want)(follower.Next(asked, step.seen, at.Add(time.Duration(step.second)*time.Second)))
	}
}
