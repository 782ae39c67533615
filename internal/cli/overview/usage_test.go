package overview

import (
	"encoding/json"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	statsapi "k8s.io/kubelet/pkg/apis/stats/v1alpha1"
	"sigs.k8s.io/yaml"
)

func TestUsageIsShownAgainstTheLimitsInForce(t *testing.T) {
	var given struct {
		Pod   corev1.Pod
		Stats statsapi.PodStats
	}
	if err := yaml.UnmarshalStrict([]byte(`
pod:
  metadata: {name: w-0, uid: p}
  spec: {containers: [{name: main, resources: {limits: {memory: 2Gi}}}]}
  status: {containerStatuses: [{name: main, resources: {limits: {memory: 1Gi}}}]}
stats:
  containers: [{name: main, memory: {workingSetBytes: 1572864}}, {name: side, memory: {workingSetBytes: 1}}, {name: unmeasured}]
  volume:
  - {name: wal, pvcRef: {name: wal-w-0}, time: "2030-01-01T00:00:00Z", usedBytes: 1024, availableBytes: 0, capacityBytes: 1000000}
  - {name: data, pvcRef: {name: data-w-0}, time: "2030-01-01T01:00:00Z", usedBytes: 268435456, availableBytes: 805306368, capacityBytes: 1073741824}
  - {name: tmp, usedBytes: 1, availableBytes: 1, capacityBytes: 2}
  - {name: unmeasured, pvcRef: {name: other}}`), &given); err != nil {
		t.Fatal(err)
	}
	bare := troubled(t)
	report := Report{Workloads: []Workload{bare.Workloads[0].WithUsage([]*corev1.Pod{&given.Pod}, Usage{"p": UsageInSummary(&given.Stats)})}}
	text, err := json.Marshal(report)
	if err != nil {
		t.Fatal(err)
	}
	shown := strings.Join(strings.Fields(report.Tree(now, Style{})), " ") + string(text)
	for _, want := range []string{
		"1 restart, memory 1.5Mi of 1Gi, db:1", "side Failing side:1",
		"├─ volume data 25% 256Mi of 1Gi │ └─ volume wal 100% 1Ki of 1Ki, measured 60m ago ├─ w-1",
		`"memory":{"usedBytes":1572864,"limitBytes":1073741824}`,
		`"volumes":[{"name":"data","claim":"data-w-0","usedBytes":268435456,"availableBytes":805306368,"capacityBytes":1073741824,"measuredAt":"2030-01-01T01:00:00Z"},`,
	} {
		if !strings.Contains(shown, want) {
			t.Errorf("%q is not in %s", want, shown)
		}
	}
	if tree := bare.Tree(now, Style{}); strings.Contains(tree, "memory") || strings.Contains(tree, "volume") {
		t.Errorf("the original has changed:\n%s", tree)
	}
}
