package metrics

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
)

func TestLeadersAndFailingCommandsAreReadOffTheStatus(t *testing.T) {
	const led, failure = `spec: {replication: {leader: {exec: {command: [leads]}}}}, `, `failure: {count: 1}`
	type values map[string]float64
	both := func(leaders, failing float64) values {
		return values{"podstead_workload_leaders": leaders, "podstead_workload_command_failing": failing}
	}
	for text, want := range map[string]values{
		`status: {conditions: [{reason: RotationFailing}]}`:                         {},
		led + `status: {leader: w-0}`:                                               both(1, 0),
		led + `status: {lastLeader: w-0}`:                                           both(0, 0),
		led + `status: {conditions: [{reason: MultipleLeaders}]}`:                   both(2, 0),
		led + `status: {leader: w-0, conditions: [{reason: CommandFailing}]}`:       both(1, 1),
		led + `status: {leader: w-0, members: [{phase: Leaving, ` + failure + `}]}`: both(1, 1),
		led + `status: {leader: w-0, members: [{phase: Added, ` + failure + `}]}`:   both(1, 0),
		`spec: {replicas: 0, replication: {leader: {}}}`:                            {"podstead_workload_command_failing": 0},

		`spec: {sidecars: [{grants: [{rotation: {prepare: {}}}]}]}, status: {conditions: [{reason: RotationFailing}]}`: {"podstead_workload_command_failing": 1},
	} {
		var workload v1alpha1.Workload
		if err := yaml.UnmarshalStrict([]byte("{"+text+"}"), &workload); err != nil {
			t.Fatal(err)
		}
		registry := prometheus.NewRegistry()
		registry.MustRegister(prometheus.CollectorFunc(func(samples chan<- prometheus.Metric) { series{samples, Of(&workload)}.replication(&workload) }))
		families, err := registry.Gather()
		got := values{}
		for _, family := range families {
			got[family.GetName()] = family.Metric[0].GetGauge().GetValue()
		}
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v %s", text, err, diff)
		}
	}
}
