package placement

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
)

func TestPostgresNeedsRoomForItsExporterToo(t *testing.T) {
	data, err := os.ReadFile("../../../../examples/postgres.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var postgres v1alpha1.Workload
	if err := yaml.UnmarshalStrict(data, &postgres); err != nil {
		t.Fatal(err)
	}
	verdict := newInventory(t, Cluster{Nodes: []corev1.Node{
		newNode(t, "tower", allocating("memory: 30Gi"), "spec: {taints: [{key: dedicated, value: data, effect: NoSchedule}]}"),
		newNode(t, "pi-small", allocating("memory: 2100Mi")),
		newNode(t, "pi", allocating("memory: 2112Mi")),
	}}).Place(&postgres)[0]

	got := []string{verdict.Memory.String(), verdict.CPU.String(), strings.Join(verdict.Eligible, ","), lines(verdict.Rejections())}
	want := []string{"2112Mi", "510m", "pi", "pi-small: memory: short by 12Mi: needs 2112Mi, has 2100Mi\n" +
		"tower: taint: pod.tolerations has nothing for dedicated=data:NoSchedule"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if verdict.Free != nil || verdict.FullNodes() != nil {
		t.Error("what is free cannot be known from nodes alone")
	}
}

func TestContainersAddUpAsInKubernetes(t *testing.T) {
	for spec, want := range map[string]string{
		"sidecars: [{name: s, memory: 512Mi}]":                                                            "1536Mi",
		"initContainers: [{name: i, memory: 512Mi}]":                                                      "1Gi",
		"initContainers: [{name: i, memory: 2Gi}], sidecars: [{name: s, memory: 512Mi}]":                  "2Gi",
		"initContainers: [{name: i, memory: 2Gi}], sidecars: [{name: s, memory: 512Mi, essential: true}]": "2560Mi",
		"pod: {resources: {requests: {memory: 256Mi}}}":                                                   "256Mi",
	} {
		if got := newInventory(t, Cluster{}).Place(newWorkload(t, "db", spec))[0].Memory.String(); got != want {
			t.Errorf("%s needs %s, want %s", spec, got, want)
		}
	}
}

func TestRejectionsNameTheTermAndTheGap(t *testing.T) {
	const (
		disks    = "placement: {disk: {media: [nvme, ssd]}}, volumes: [{name: a, size: 15Gi}, {name: b, size: 4500Mi}]"
		cordoned = "spec: {unschedulable: true, taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule}]}"
	)
	affinity := func(terms string) string {
		return "pod: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" + terms + "]}}}}"
	}
	for _, test := range []struct{ spec, node, want string }{
		{"cpu: 4500m", "", "cpu: short by 500m: needs 4500m, has 4"},
		{"memory: 4Gi", allocating("memory: 3884096Ki"), "memory: short by 302.9Mi: needs 4Gi, has 3793.1Mi"},
		{"memory: '4294967297'", "", "memory: short by 1 bytes: needs 4096.0Mi, has 4Gi"},
		{"", allocating("pods: '0'"), "pods: short by 1: needs 1, has 0"},
		{"", "status: {allocatable: null, capacity: {cpu: 1, memory: 1Gi, pods: 1}}", ""},
		{"pod: {resources: {limits: {example.com/fpga: 2}}}", allocating("example.com/fpga: 1"), "example.com/fpga: short by 1: needs 2, has 1"},
		{"pod: {resources: {limits: {ephemeral-storage: 1Gi}}}", "", "ephemeral-storage: needs 1Gi, and the node's status.allocatable lists none"},
		{"placement: {os: illumos}", "", `placement.os: needs kubernetes.io/os=illumos (has "linux")`},
		{"placement: {arch: [amd64, riscv64], site: home}", labelled("kubernetes.io/arch: arm64"),
			`placement.arch: needs kubernetes.io/arch=amd64 or riscv64 (has "arm64"); placement.site: needs topology.kubernetes.io/zone=home (no such label)`},
		{disks, labelled("disk.podstead.dev/ssd: '20'"), ""},
		{disks, labelled("disk.podstead.dev/ssd: '19'"),
			"placement.disk: needs 20Gi of disk.podstead.dev/nvme (no such label), or disk.podstead.dev/ssd is short by 1Gi: needs 20Gi, has 19Gi"},
		{"placement: {gpu: {memory: 6Gi}}", labelled("gpu.podstead.dev/memory-mib: '4096'"),
			"placement.gpu.memory: gpu.podstead.dev/memory-mib is short by 2Gi: needs 6Gi, has 4Gi"},
		{"placement: {gpu: {memory: 6Gi}}", labelled("gpu.podstead.dev/memory-mib: 8Gi"),
			`placement.gpu.memory: gpu.podstead.dev/memory-mib is "8Gi", but must be a bare number that counts Mi`},
		{"placement: {gpu: {class: ml}, capabilities: [ups]}", "",
			"placement.gpu.class: needs gpu.podstead.dev/class=ml (no such label); placement.capabilities: needs capability.podstead.dev/ups=true (no such label)"},
		{"pod: {nodeSelector: {rack: a}}", labelled("rack: b"), `pod.nodeSelector: needs rack=a (has "b")`},
		{affinity("{matchExpressions: [{key: rack, operator: DoesNotExist}]}, {matchFields: [{key: metadata.name, operator: NotIn, values: [one]}]}"),
			labelled("rack: b"), `pod.affinity.nodeAffinity: needs no rack (has "b"), or needs metadata.name other than one`},
		{affinity("{}"), "", "pod.affinity.nodeAffinity: an empty term matches no node"},
		{affinity(""), "", "pod.affinity.nodeAffinity: an empty term matches no node"},
		{"", cordoned, "unschedulable: the node is cordoned"},
		{"pod: {tolerations: [{operator: Exists}]}", cordoned, ""},
		{"", "spec: {taints: [{key: busy, effect: PreferNoSchedule}, {key: node.kubernetes.io/unreachable, effect: NoExecute}]}", ""},
		{spreadOverZones("db"), "", "pod.topologySpreadConstraints: needs the label zone, its topologyKey"},
		{podTerm("podAffinity", "db", "rack", ""), "", "pod.affinity.podAffinity: needs the label rack, its topologyKey"},
	} {
		verdict := newInventory(t, Cluster{Nodes: []corev1.Node{newNode(t, "one", test.node)}}).Place(newWorkload(t, "db", test.spec))[0]
		got := strings.TrimPrefix(lines(verdict.Rejections()), "one: ")
		if got != test.want || (len(verdict.Eligible) == 1) != (test.want == "") {
			t.Errorf("{%s} on {%s}: eligible %v\n got %s\nwant %s", test.spec, test.node, verdict.Eligible, got, test.want)
		}
	}
}

func TestARequestPastSixtyThreeBitsFitsNowhere(t *testing.T) {
	inventory := newInventory(t, Cluster{Nodes: []corev1.Node{newNode(t, "one")}})
	for _, spec := range []string{"memory: 10E", "cpu: 10P", "memory: 7Ei, sidecars: [{name: s, memory: 7Ei}]"} {
		if got := inventory.Place(newWorkload(t, "db", spec))[0].Eligible; len(got) > 0 {
			t.Errorf("%s fits %v", spec, got)
		}
	}
}

func TestARuntimeClassAddsOverheadAndScheduling(t *testing.T) {
	var class nodev1.RuntimeClass
	overlay(t, &class, `metadata: {name: vm}, overhead: {podFixed: {memory: 128Mi}},
		scheduling: {nodeSelector: {vm: kata}, tolerations: [{key: vm, operator: Exists}]}`)
	verdict := newInventory(t, Cluster{RuntimeClasses: []nodev1.RuntimeClass{class}, Nodes: []corev1.Node{
		newNode(t, "plain"), newNode(t, "kata", labelled("vm: kata"), "spec: {taints: [{key: vm, effect: NoSchedule}]}"),
	}}).Place(newWorkload(t, "db", "pod: {runtimeClassName: vm}"))[0]
	if verdict.Memory.String() != "1152Mi" || !cmp.Equal(verdict.Eligible, []string{"kata"}) {
		t.Errorf("needs %s and fits %v", &verdict.Memory, verdict.Eligible)
	}
}

func TestOnlyTemplatesWithInstancesAreJudged(t *testing.T) {
	inventory := newInventory(t, Cluster{Nodes: []corev1.Node{newNode(t, "one")}})
	type judged struct{ Instances, Eligible int }
	for spec, want := range map[string]map[string]judged{
		"replicas: 3, instances: [{name: big, replicas: 1, memory: 8Gi}, {name: idle, replicas: 0}]": {"": {2, 1}, "big": {1, 0}},
		"memory: 8Gi, instances: [{name: small, replicas: 1, memory: 1Gi}]":                          {"small": {1, 1}},
		"replicas: 0": {"": {0, 1}},
	} {
		got := map[string]judged{}
		for _, verdict := range inventory.Place(newWorkload(t, "db", spec)) {
			got[verdict.Template] = judged{verdict.Instances, len(verdict.Eligible)}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", spec, diff)
		}
	}
}

func TestFreeRoomLeavesOutTheWorkloadsOwnPods(t *testing.T) {
	const port = "provides: {db: 5432}, hostPorts: {db: 5432}"
	db := newWorkload(t, "db", "memory: 3Gi", port)
	namesake := newWorkload(t, "db", "memory: 1536Mi")
	namesake.Namespace = "elsewhere"
	ended := runningOn("ended", newWorkload(t, "job", "memory: 4Gi"), 0)
	ended.Status.Phase = corev1.PodSucceeded
	verdict := newInventory(t, Cluster{
		Live: true,
		Nodes: []corev1.Node{
			newNode(t, "own"), newNode(t, "busy"), newNode(t, "ended"), newNode(t, "port"), newNode(t, "full", allocating("pods: 1")),
		},
		Pods: []corev1.Pod{
			runningOn("own", db, 0), runningOn("own", newWorkload(t, "web"), 0), runningOn("full", newWorkload(t, "web"), 1),
			runningOn("busy", namesake, 0), ended, runningOn("port", newWorkload(t, "proxy", port), 0),
			runningOn("", db, 1), runningOn("gone", db, 2),
		},
	}).Place(db)[0]

	if diff := cmp.Diff([]string{"ended", "own"}, verdict.Free); diff != "" {
		t.Error(diff)
	}
	want := "busy: memory: short by 512Mi: needs 3Gi, has 2560Mi free of 4Gi\n" +
		"full: pods: short by 1: needs 1, has 0 free of 1\n" +
		"port: hostPorts: 5432/TCP is taken"
	if diff := cmp.Diff(want, lines(verdict.FullNodes())); diff != "" {
		t.Error(diff)
	}
}

func TestSummaryCountsByTermAndNamesTheNearestNode(t *testing.T) {
	got := newInventory(t, Cluster{Nodes: []corev1.Node{
		newNode(t, "a"), newNode(t, "b", allocating("memory: 7Gi")), newNode(t, "c", allocating("memory: 7Gi"), "spec: {unschedulable: true}"),
	}}).Place(newWorkload(t, "db", "memory: 8Gi"))[0].Summary()
	if want := "of 3 nodes, memory rules out 3, unschedulable 1; the nearest is b (memory: short by 1Gi: needs 8Gi, has 7Gi)"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestNodesMustHaveNamesOfTheirOwn(t *testing.T) {
	for want, nodes := range map[string][]corev1.Node{
		"node 2 of 2 has no name":   {newNode(t, "one"), {}},
		`two nodes are named "one"`: {newNode(t, "one"), newNode(t, "one")},
	} {
		if _, err := NewInventory(Cluster{Nodes: nodes}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
