package metrics

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
)

func TestBackupsAreReadOffTheStatus(t *testing.T) {
	const times = `lastSuccess: "1970-01-01T00:01:00Z", lastVerified: "1970-01-01T00:02:00Z"`
	type values map[string]float64
	for text, want := range map[string]values{
		`status: {backup: {` + times + `, backups: {failures: 1}}}`: {},
		`spec: {backup: {}}`: {"failed backup": 0, "overdue backup": 0},
		`spec: {backup: {}}, status: {backup: {` + times + `, backups: {phase: Running, failures: 2}}}`: {
			"last_success_timestamp_seconds": 60, "failed backup": 1, "overdue backup": 0,
		},
		`spec: {backup: {verify: {}}}, status: {backup: {` + times + `, backups: {overdue: true}, verifications: {failures: 1}}}`: {
			"last_success_timestamp_seconds": 60, "last_verified_timestamp_seconds": 120, "failed backup": 0, "overdue backup": 1, "failed verify": 1, "overdue verify": 0,
		},
		`spec: {backup: {}, restoreFrom: latest}, status: {backup: {restore: {failures: 1}}}`: {"failed backup": 0, "overdue backup": 0, "failed restore": 1},
	} {
		var workload v1alpha1.Workload
		if err := yaml.UnmarshalStrict([]byte("{"+text+"}"), &workload); err != nil {
			t.Fatal(err)
		}
		registry := prometheus.NewRegistry()
		registry.MustRegister(prometheus.CollectorFunc(func(samples chan<- prometheus.Metric) { series{samples, Of(&workload)}.backup(&workload) }))
		families, err := registry.Gather()
		got := values{}
		for _, family := range families {
			for _, metric := range family.Metric {
				name := strings.TrimPrefix(family.GetName(), "podstead_backup_")
				if first := metric.Label[0]; first.GetName() == "kind" {
					name += " " + first.GetValue()
				}
				got[name] = metric.GetGauge().GetValue()
			}
		}
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v %s", text, err, diff)
		}
	}
}
