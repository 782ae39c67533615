package rollout

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/record"
	f "github.com/podstead/podstead/test/framework/fixture"
)

// forecastOf looks ahead as the CLI does, with no probe's answer.
func forecastOf(t *testing.T, spec string, given f.Given) Forecast {
	s := f.Snapshot(t, spec, given)
	s.Answers = nil
	return Preview(s, nil, nil)
}

func TestAPreviewOrdersTheDisruptionsAndCommands(t *testing.T) {
	const (
		commands = `replication: {leader: {exec: {command: [leads]}}, caughtUp: {exec: {command: [follows]}}, switchover: [move], join: [add], leave: [remove]},`
		due      = `at: "2029-12-31T23:59:00Z"`
	)
	joined := f.Status(`members: [{name: w-0, phase: Joined}, {name: w-1, phase: Joined}, {name: w-2, phase: Joined}]`)
	with := func(leader string, edits ...string) f.Given {
		given := f.Given{f.Leads(leader), joined}
		for _, edit := range edits {
			given = append(given, f.Edit(edit))
		}
		return given
	}
	led := func(edits ...string) f.Given { return with("w-2", edits...) }
	for name, c := range map[string]struct {
		spec  string
		given f.Given
		want  string
	}{
		"no replication":        {"", f.Given{f.Edit(f.NewImage)}, ""},
		"at rest":               {commands, led(), ""},
		"the leader goes last":  {f.Replicated, led(f.NewImage), "restart w-1, restart w-0, switchover w-2 w-0, restart w-2"},
		"one that lags first":   {f.Replicated, append(led(f.NewArgs), f.Label("w-0", v1alpha1.LabelCaughtUp, "")), "replace w-0, replace w-1, switchover w-2 w-0, replace w-2"},
		"not onto a cordon":     {f.Replicated, append(led(f.NewImage), f.OnNode("w-0", "spec: {unschedulable: true}")), "restart w-1, restart w-0, switchover w-2 w-1, restart w-2"},
		"a sidecar needs none":  {f.Replicated, led(f.NewSidecarImage), ""},
		"nor does what is held": {f.Replicated, led(f.NewImage + "rollout: {manual: true}"), ""},
		"with no command":       {"replication: {leader: {exec: {command: [leads]}}}", led(f.NewImage), "restart w-1, restart w-0, failover w-2, restart w-2"},
		"a request first":       {f.Replicated, led(f.NewImage + "switchovers: [{" + due + ", to: w-1}]"), "switchover w-2 w-1, restart w-2, restart w-0, switchover w-1 w-0, restart w-1"},
		"the leader's zone last": {
			f.Replicated, append(led(f.NewImage+"rollout: {byZone: true}"), f.InZone("w-0", "b"), f.InZone("w-1", "a"), f.InZone("w-2", "a")),
			"restart w-0, restart w-1, switchover w-2 w-0, restart w-2",
		},
		"scaling up":      {commands, led("replicas: 5"), "join w-3, create w-3, join w-4, create w-4"},
		"scaling down":    {commands, led("replicas: 1"), "leave w-1, remove w-1, switchover w-2 w-0, leave w-2, remove w-2"},
		"scaling to zero": {commands, led("replicas: 0"), "remove w-1, remove w-0, remove w-2"},
		"a lost pod":      {commands, append(led(), f.Remove("Pod", "w-1")), "create w-1"},
		"a rebuild":       {commands, led("rebuilds: [{" + due + ", instance: w-1}]"), "leave w-1, rebuild w-1, join w-1"},
	} {
		t.Run(name, func(t *testing.T) {
			var said []string
			for _, step := range forecastOf(t, c.spec, c.given).Steps {
				said = append(said, strings.TrimSpace(fmt.Sprint(step.Action, " ", step.Instance, " ", step.To)))
			}
			if got := strings.Join(said, ", "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAPreviewSaysWhatWaitsAndForWhat(t *testing.T) {
	const (
		closed  = `rollout: {windows: [{from: "02:00", to: "04:00"}]},`
		restart = `restarts: [{at: "2029-12-31T23:59:00Z"}],`
	)
	left := f.Patch("PersistentVolumeClaim", "data-w-2", `metadata: {annotations: {`+record.MemberLeft+`: "true"}}`)
	for name, c := range map[string]struct {
		spec  string
		given f.Given
		want  string
	}{
		"a closed window":      {closed, f.Given{f.Edit(f.NewImage)}, "nothing, rollout.windows restart main image until 02:00"},
		"an open one":          {`rollout: {windows: [{from: "23:00", to: "04:00"}]}`, f.Given{f.Edit(f.NewImage)}, "restart main image"},
		"a resize":             {closed, f.Given{f.Edit(f.MoreMemory)}, "resize memory"},
		"a request goes ahead": {closed, f.Given{f.Edit(f.NewArgs + restart)}, "restart main side, rollout.windows replace args[0] until 02:00"},
		"a later rebuild":      {f.Replicated, f.Given{f.Edit(`rebuilds: [{at: "2031-01-01T00:00:00Z", instance: w-2}]`)}, "nothing, rebuilds[].at rebuild"},
		"data that has left":   {f.Members, f.Given{f.Remove("Pod", "w-2"), left}, "nothing, its claims create"},
	} {
		t.Run(name, func(t *testing.T) {
			of := forecastOf(t, c.spec, c.given).Instances[2]
			got := brief(of.Effect)
			for _, held := range of.Held {
				if got += ", " + brief(held); !held.Until.IsZero() {
					got += held.Until.Format(" until 15:04")
				}
			}
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAPreviewTellsOfPrepareOnlyForItsKey(t *testing.T) {
	w := grantedWorld(t, "restart, prepare: {key: key, command: [alter]}", `{}`)
	unread := SourceEdits{Unknown: sets.New(grant.SourceRef{Kind: grant.SourceSecret, Name: "a"})}
	for want, edits := range map[string]SourceEdits{
		"[{prepare    main g false}]": w.editOfA(map[string][]byte{"key": []byte("2")}),
		"[{prepare    main g true}]":  unread,
		"[]":                          w.editOfA(map[string][]byte{"key": []byte("1"), "other": []byte("2")}),
	} {
		if forecast, _ := PreviewEdits(w.snapshot(), w.workload, edits); fmt.Sprint(forecast.Steps) != want {
			t.Errorf("got %v, want %s", forecast.Steps, want)
		}
	}
}
