package podfit

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

func smallNode(t *testing.T) *corev1.Node {
	node := new(corev1.Node)
	if err := yaml.UnmarshalStrict([]byte(`
metadata: {name: small, labels: {disk: ssd}}
spec: {taints: [{key: cordoned, effect: NoSchedule}]}
status: {allocatable: {cpu: 1, memory: 1Gi, ephemeral-storage: 1Gi, pods: 2, a.example/b: 1}}`), node); err != nil {
		t.Fatal(err)
	}
	return node
}

func reason(refusal *Refusal) string {
	if refusal == nil {
		return ""
	}
	return refusal.Reason
}

func TestFitGivesTheKubeletsReasons(t *testing.T) {
	resident := UsageOf(podWith(t, `containers: [{
		resources: {requests: {cpu: 600m, memory: 512Mi}}, ports: [{hostPort: 80, protocol: TCP, hostIP: 127.0.0.1}]}]`))
	for spec, want := range map[string]string{
		`containers: [{resources: {requests: {cpu: 400m, memory: 512Mi, a.example/b: 1}}}]`:                                   "",
		`containers: [{resources: {requests: {cpu: 401m}}}]`:                                                                  "OutOfcpu",
		`containers: [{resources: {requests: {cpu: 400m}}}], overhead: {cpu: 1m}`:                                             "OutOfcpu",
		`initContainers: [{resources: {requests: {cpu: 300m}}}], containers: [{resources: {requests: {cpu: 300m}}}]`:          "",
		`initContainers: [{restartPolicy: Always, resources: {requests: {cpu: 300m}}}, {resources: {requests: {cpu: 300m}}}]`: "OutOfcpu",
		`resources: {requests: {memory: 513Mi}}`:                                                                              "OutOfmemory",
		`containers: [{resources: {requests: {ephemeral-storage: 2Gi}}}]`:                                                     "OutOfephemeral-storage",
		`containers: [{resources: {requests: {a.example/absent: 1}}}]`:                                                        "OutOfa.example/absent",
		`nodeSelector: {disk: ssd}`: "",
		`nodeSelector: {disk: hdd}`: "NodeAffinity",
		`affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: disk, operator: DoesNotExist}]}]}}}`: "NodeAffinity",
		`containers: [{ports: [{hostPort: 80, protocol: UDP}, {hostPort: 80, protocol: TCP, hostIP: 127.0.0.2}]}]`:                                                     "",
		`containers: [{ports: [{hostPort: 80, protocol: TCP}]}]`:                                                                                                       "NodePorts",
		`initContainers: [{ports: [{hostPort: 80, protocol: TCP}]}]`:                                                                                                   "",
		`initContainers: [{restartPolicy: Always, ports: [{hostPort: 80, protocol: TCP, hostIP: 127.0.0.1}]}]`:                                                         "NodePorts",
	} {
		if got := reason(Fit(podWith(t, spec), smallNode(t), []Usage{resident})); got != want {
			t.Errorf("%s: got %q, want %q", spec, got, want)
		}
	}
	if got := reason(Fit(podWith(t, ""), smallNode(t), []Usage{resident, resident})); got != "OutOfpods" {
		t.Errorf("a third pod got %q", got)
	}
	draining := smallNode(t)
	draining.Spec.Taints[0].Effect = corev1.TaintEffectNoExecute
	for spec, want := range map[string]string{"": "TaintToleration", "tolerations: [{operator: Exists}]": ""} {
		if got := reason(Fit(podWith(t, spec), draining, nil)); got != want {
			t.Errorf("%q under NoExecute: got %q, want %q", spec, got, want)
		}
	}
}

func TestOnlyWhatGrowsHasToFit(t *testing.T) {
	usage := func(requests string) Usage { return UsageOf(podWith(t, "resources: {requests: {"+requests+"}}")) }
	// The node is over-full of memory, as after its reserve was raised.
	held, others := usage("cpu: 100m, memory: 800Mi"), []Usage{usage("cpu: 500m, memory: 800Mi")}
	for asked, want := range map[string]string{
		"cpu: 500m, memory: 700Mi": "",
		"cpu: 501m, memory: 700Mi": corev1.PodReasonDeferred,
		"cpu: 100m, memory: 801Mi": corev1.PodReasonDeferred,
		"cpu: 501m, memory: 2Gi":   corev1.PodReasonInfeasible,
	} {
		if got := reason(Resize(held, usage(asked), smallNode(t), others)); got != want {
			t.Errorf("%s: got %q, want %q", asked, got, want)
		}
	}
}
