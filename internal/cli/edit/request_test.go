package edit

import (
	"fmt"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/test/framework/fixture"
)

// requestCase gives requests as "TIME INSTANCE", from a Workload whose pods, claims and roles date from 23:50:00. It is midnight.
type requestCase struct {
	spec, leader, name string
	// behind is how far the user's clock is.
	behind        time.Duration
	want, refusal string
}

func (c requestCase) run(t *testing.T, ask func(*v1alpha1.Workload, *observe.State, string, time.Time) (time.Time, error)) {
	given := fixture.Given{fixture.Edit(c.spec)}
	if c.leader != "" {
		given = append(given, fixture.Leads(c.leader))
	}
	snapshot := fixture.Snapshot(t, "", given)
	snapshot.Answers = nil
	workload := snapshot.Workload.DeepCopy()
	_, err := ask(workload, observe.Observe(snapshot), c.name, fixture.Start.Add(-c.behind))
	if c.refusal != "" {
		if err == nil || !strings.Contains(err.Error(), c.refusal) {
			t.Fatalf("got error %v, want %q", err, c.refusal)
		}
		return
	}
	check(t, err)
	var requests []string
	add := func(at metav1.Time, name string) {
		requests = append(requests, strings.TrimSpace(at.UTC().Format(time.TimeOnly)+" "+name))
	}
	for _, each := range workload.Spec.Switchovers {
		add(each.At, each.To)
	}
	for _, each := range workload.Spec.Rebuilds {
		add(each.At, each.Instance)
	}
	if got := strings.Join(requests, ", "); got != c.want {
		t.Errorf("the requests are %q, want %q", got, c.want)
	}
}

const (
	replicated = fixture.Replicated
	met        = `at: "2029-12-31T23:00:00Z"`
	unmet      = `at: "2029-12-31T23:55:00Z"`
	scheduled  = `at: "2030-01-01T03:00:00Z"`
)

func TestSwitchover(t *testing.T) {
	old := replicated + fmt.Sprintf("switchovers: [{%s}, {%s, to: w-2}, {%s}]", met, unmet, scheduled)
	for name, c := range map[string]requestCase{
		"to any":                      {spec: replicated, leader: "w-0", want: "00:00:01"},
		"it supersedes":               {spec: old, leader: "w-0", name: "w-1", want: "03:00:00, 00:00:01 w-1"},
		"naming the leader withdraws": {spec: old, leader: "w-0", name: "w-0", want: "03:00:00"},
		"with a slow clock":           {spec: replicated, leader: "w-0", behind: time.Hour, want: "23:50:01"},
		"with no command":             {spec: "replication: {leader: {exec: {command: [leads]}}}", leader: "w-0", refusal: "set spec.replication.leader and spec.replication.switchover"},
		"with no leader":              {spec: replicated, refusal: "no instance of w leads"},
		"alone":                       {spec: replicated + "replicas: 1", leader: "w-0", refusal: "podstead scale"},
		"to a stranger":               {spec: replicated, leader: "w-0", name: "w-7", refusal: "it has w-0, w-1, w-2"},
		"to one that is offline":      {spec: replicated + "offlineInstances: [w-1]", leader: "w-0", name: "w-1", refusal: "podstead online w w-1"},
		"with a full list":            {spec: replicated + "switchovers: [" + strings.Repeat("{"+scheduled+"},", maxRequests) + "]", leader: "w-0", refusal: "remove one"},
	} {
		t.Run(name, func(t *testing.T) { c.run(t, Switchover) })
	}
}

func TestRebuild(t *testing.T) {
	asked := func(at, instance string) string {
		return replicated + "rebuilds: [{" + at + ", instance: " + instance + "}],"
	}
	for name, c := range map[string]requestCase{
		"a follower":                  {spec: replicated, leader: "w-0", name: "w-1", want: "00:00:01 w-1"},
		"one that is met goes":        {spec: asked(met, "w-2"), leader: "w-0", name: "w-1", want: "00:00:01 w-1"},
		"one that is not stays":       {spec: asked(unmet, "w-2"), leader: "w-0", name: "w-1", want: "23:55:00 w-2, 00:00:01 w-1"},
		"also for a retained claim":   {spec: asked(unmet, "w-2") + "replicas: 2", leader: "w-0", name: "w-1", want: "23:55:00 w-2, 00:00:01 w-1"},
		"one that is scheduled stays": {spec: asked(scheduled, "w-1"), leader: "w-0", name: "w-1", want: "03:00:00 w-1, 00:00:01 w-1"},
		"it supersedes":               {spec: asked(unmet, "w-1"), leader: "w-0", name: "w-1", want: "00:00:01 w-1"},
		"with a slow clock":           {spec: replicated, leader: "w-0", name: "w-1", behind: time.Hour, want: "23:50:01 w-1"},
		"the leader":                  {spec: replicated, leader: "w-0", name: "w-0", refusal: "podstead switchover w"},
		"with no leader":              {spec: replicated, name: "w-1", refusal: "the only good copy"},
		"with no probe":               {name: "w-1", refusal: "set spec.replication.leader"},
		"an unset variable":           {spec: replicated, leader: "w-0", refusal: `no instance ""`},
	} {
		t.Run(name, func(t *testing.T) { c.run(t, Rebuild) })
	}
}
