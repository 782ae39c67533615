package placement

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

// overlay decodes the fields of a YAML flow mapping, given without its braces, over what into holds.
func overlay(t testing.TB, into any, fields ...string) {
	t.Helper()
	for _, some := range fields {
		if err := yaml.UnmarshalStrict([]byte("{"+some+"}"), into); err != nil {
			t.Fatalf("%s: %v", some, err)
		}
	}
}

// newNode is a Linux node with 4 cpus and 4Gi, unless fields say otherwise.
func newNode(t testing.TB, name string, fields ...string) corev1.Node {
	t.Helper()
	var n corev1.Node
	overlay(t, &n, fmt.Sprintf(`metadata: {name: %s, labels: {kubernetes.io/hostname: %[1]s, kubernetes.io/os: linux}},
		status: {allocatable: {cpu: "4", memory: 4Gi, pods: "110"}}`, name))
	overlay(t, &n, fields...)
	return n
}

func labelled(labels string) string    { return "metadata: {labels: {" + labels + "}}" }
func allocating(amounts string) string { return "status: {allocatable: {" + amounts + "}}" }

// newWorkload is one instance of 1Gi and 100m, unless spec says otherwise.
func newWorkload(t testing.TB, name string, spec ...string) *v1alpha1.Workload {
	t.Helper()
	workload := &v1alpha1.Workload{}
	workload.Namespace, workload.Name = "default", name
	overlay(t, &workload.Spec, "image: app, replicas: 1, memory: 1Gi, cpu: 100m")
	overlay(t, &workload.Spec, spec...)
	return workload
}

func runningOn(nodeName string, workload *v1alpha1.Workload, ordinal int32) corev1.Pod {
	pod := render.Pod(workload, render.Templates(&workload.Spec)[""], instance.New(workload, "", ordinal))
	pod.Spec.NodeName = nodeName
	return *pod
}

func newInventory(t testing.TB, cluster Cluster) *Inventory {
	t.Helper()
	inventory, err := NewInventory(cluster)
	if err != nil {
		t.Fatal(err)
	}
	return inventory
}

func lines(rejections []Rejection) string {
	var texts []string
	for _, rejection := range rejections {
		texts = append(texts, rejection.Node+": "+rejection.String())
	}
	return strings.Join(texts, "\n")
}

// podTerm is a required pod affinity or anti-affinity to the pods of a Workload.
func podTerm(kind, workload, topologyKey, more string) string {
	return fmt.Sprintf(`pod: {affinity: {%s: {requiredDuringSchedulingIgnoredDuringExecution: [
		{labelSelector: {matchLabels: {podstead.dev/workload: %s}}, topologyKey: %s, %s}]}}}`, kind, workload, topologyKey, more)
}

func apartFrom(workload string) string {
	return podTerm("podAntiAffinity", workload, corev1.LabelHostname, "")
}

func spreadOverZones(workload string) string {
	return fmt.Sprintf(`pod: {topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule,
		labelSelector: {matchLabels: {podstead.dev/workload: %s}}}]}`, workload)
}
