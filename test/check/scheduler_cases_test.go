package check_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
)

// generator writes random YAML. Values come from short lists that straddle each other, so that many
// cases turn on one rule, and on one unit of it.
type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// maybe is one of the choices so many times in a hundred, and otherwise nothing.
func (g generator) maybe(percent int, choices ...string) string {
	if g.IntN(100) >= percent {
		return ""
	}
	return g.pick(choices...)
}

// joined leaves out the items that are empty.
func joined(items ...string) string {
	var present []string
	for _, item := range items {
		if item != "" {
			present = append(present, item)
		}
	}
	return strings.Join(present, ", ")
}

func decodeFlow[T any](t *testing.T, fields string) *T {
	t.Helper()
	into := new(T)
	if err := yaml.UnmarshalStrict([]byte("{"+fields+"}"), into); err != nil {
		t.Fatalf("%s: %v", fields, err)
	}
	return into
}

// probeLabel holds a node's name. It lets a pod be offered one node, whatever else it asks for.
const probeLabel = "test.podstead.dev/probe"

const sandboxClass = `metadata: {name: sandbox}, handler: sandbox, overhead: {podFixed: {memory: 64Mi}},
	scheduling: {nodeSelector: {sandbox: "true"}, tolerations: [{key: dedicated, operator: Exists}]}`

func (g generator) node(t *testing.T, name string) *corev1.Node {
	labels := joined(probeLabel+": "+name, "kubernetes.io/hostname: "+name,
		"kubernetes.io/os: "+g.pick("linux", "linux", "linux", "linux", "linux", "linux", "linux", "illumos"),
		"kubernetes.io/arch: "+g.pick("amd64", "arm64"),
		g.maybe(80, "topology.kubernetes.io/zone: home", "topology.kubernetes.io/zone: home", "topology.kubernetes.io/zone: shed"),
		g.maybe(80, "disk.podstead.dev/ssd: '19'", "disk.podstead.dev/ssd: '20'", "disk.podstead.dev/ssd: '21'"),
		g.maybe(40, "disk.podstead.dev/nvme: '20'", "disk.podstead.dev/nvme: '500'", "disk.podstead.dev/nvme: 500Gi"),
		g.maybe(70, "gpu.podstead.dev/class: ml", "gpu.podstead.dev/class: transcode"),
		g.maybe(80, "gpu.podstead.dev/memory-mib: '4095'", "gpu.podstead.dev/memory-mib: '4096'"),
		g.maybe(70, "capability.podstead.dev/ups: 'true'", "capability.podstead.dev/ups: 'true'", "capability.podstead.dev/ups: 'false'"),
		g.maybe(70, "rack: '1'", "rack: '2'", "rack: '3'"),
		g.maybe(80, "sandbox: 'true'"))
	taints := joined(
		g.maybe(15, "{key: dedicated, value: data, effect: NoSchedule}", "{key: dedicated, value: web, effect: NoExecute}"),
		g.maybe(10, "{key: busy, effect: PreferNoSchedule}"))
	amounts := joined(
		"memory: "+g.pick("1Gi", "1087Mi", "1088Mi", "1152Mi", "1216Mi", "1280Mi", "1140850687", "2G", "8Gi", "8Gi"),
		"cpu: "+g.pick("500m", "509m", "510m", "1", "4", "4", "4"),
		"pods: "+g.pick("1", "110", "110", "110"),
		g.maybe(80, "ephemeral-storage: 1Gi", "ephemeral-storage: 1G"),
		g.maybe(80, "hugepages-2Mi: 2Mi", "hugepages-2Mi: 4Mi"),
		g.maybe(80, "example.com/fpga: 1", "example.com/fpga: 2"))
	return decodeFlow[corev1.Node](t, fmt.Sprintf(`metadata: {name: %s, labels: {%s}}, spec: {%s},
		status: {%s: {%s}, conditions: [{type: Ready, status: "True"}]}`,
		name, labels, joined("taints: ["+taints+"]", g.maybe(8, "unschedulable: true")), g.pick("allocatable", "capacity"), amounts))
}

func (g generator) workload(t *testing.T, name string, nodeNames []string) *v1alpha1.Workload {
	placement := joined(
		g.maybe(3, "os: illumos"),
		g.maybe(15, "arch: [arm64]", "arch: [amd64, riscv64]"),
		g.maybe(12, "site: home"),
		g.maybe(25, "disk: {media: [ssd]}", "disk: {media: [nvme, ssd]}"),
		g.maybe(20, "gpu: {class: ml}", "gpu: {memory: 4Gi}", "gpu: {memory: 4294M}"),
		g.maybe(12, "capabilities: [ups]"))
	requirement := func() string {
		return "{key: rack, operator: " + g.pick("In, values: ['1', '2']", "NotIn, values: ['1']", "Exists", "DoesNotExist", "Gt, values: ['1']", "Lt, values: ['3']") + "}"
	}
	term := func() string {
		return g.pick("{}", "{matchExpressions: ["+requirement()+"]}", "{matchExpressions: ["+requirement()+", "+requirement()+"]}",
			"{matchFields: [{key: metadata.name, operator: "+g.pick("In", "NotIn")+", values: ["+g.pick(nodeNames...)+"]}]}")
	}
	// Each pod selects only itself, so that the pods offered to different nodes do not bear on each other.
	itself := "topologyKey: rack, labelSelector: {matchLabels: {podstead.dev/workload: " + name + "}}, matchLabelKeys: [podstead.dev/instance]"
	affinity := joined(
		g.maybe(25, "nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: ["+joined(term(), g.maybe(60, term()))+"]}}"),
		g.maybe(10, "podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{"+itself+"}]}"),
		g.maybe(10, "podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{"+itself+"}]}"))
	pod := joined("affinity: {"+affinity+"}",
		g.maybe(10, "nodeSelector: {rack: '2'}"),
		g.maybe(10, "runtimeClassName: sandbox"),
		g.maybe(10, "hostNetwork: true"),
		g.maybe(20, "topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: "+g.pick("DoNotSchedule", "ScheduleAnyway")+", "+itself+"}]"),
		g.maybe(40, "tolerations: [{"+g.pick("operator: Exists", "key: dedicated, operator: Exists", "key: dedicated, value: data",
			"operator: Exists, effect: NoExecute", "key: node.kubernetes.io/unschedulable, operator: Exists")+"}]"),
		g.maybe(30, "resources: {"+g.pick("limits: {example.com/fpga: 2}", "limits: {ephemeral-storage: 1Gi}", "limits: {hugepages-2Mi: 4Mi}",
			"requests: {memory: 128Mi}", "limits: {cpu: 8}")+"}"))
	sidecars := joined(
		g.maybe(40, "{name: exporter, image: app, memory: 64Mi, cpu: 10m}"),
		g.maybe(30, "{name: proxy, image: app, memory: 64Mi, cpu: 10m, essential: true}"))
	spec := joined("image: app, replicas: 1, provides: {db: 5432}", "sidecars: ["+sidecars+"]", "placement: {"+placement+"}", "pod: {"+pod+"}",
		"memory: "+g.pick("1Gi", "1Gi", "1G", "256Mi"),
		"cpu: "+g.pick("100m", "500m"),
		g.maybe(40, "hostPorts: {db: 5432}"),
		g.maybe(30, "initContainers: [{name: setup, image: app, "+g.pick("memory: 1152Mi, cpu: 10m", "memory: 32Mi, cpu: 1", "memory: 512Mi, cpu: 100m")+"}]"),
		g.maybe(80, "volumes: [{name: data, size: 20Gi}]", "volumes: [{name: data, size: 19Gi}, {name: log, size: 1025Mi}]", "volumes: [{name: data, size: 20G}]"))
	return decodeFlow[v1alpha1.Workload](t, "metadata: {name: "+name+"}, spec: {"+spec+"}")
}

// existingPod is somebody else's pod, already on a node.
func (g generator) existingPod(t *testing.T, nodeName string) *corev1.Pod {
	return decodeFlow[corev1.Pod](t, fmt.Sprintf(`metadata: {name: existing-%s}, spec: {nodeName: %[1]s, tolerations: [{operator: Exists}],
		containers: [{name: main, image: app, %s}]}`, nodeName, joined(
		"resources: {limits: {"+g.pick("", "", "memory: 64Mi", "memory: 1Gi", "cpu: 10m", "cpu: 500m")+"}}",
		g.maybe(70, "ports: [{containerPort: 5432, hostPort: 5432, protocol: "+g.pick("TCP", "TCP", "UDP")+"}]"))))
}
