package convert

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/internal/workload/input"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

func budgetOf(spec string) string {
	return "---\n{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: db}, spec: {selector: {}, " + spec + "}}\n"
}

func annotated(annotations, text string) string {
	return strings.Replace(text, "labels: {app: db}", "labels: {app: db}, annotations: {"+annotations+"}", 1)
}

func TestWhatBehavesDifferentlyIsSaid(t *testing.T) {
	const twoPorts = "ports: [{name: gossip, containerPort: 1}, {name: debug, containerPort: 2}]"
	for want, text := range map[string]string{
		`note: Service/peers spec.ports: the Workload adds {"name":"debug"`:                                                              set("", twoPorts) + service("peers", "clusterIP: None, ports: [{name: gossip, port: 1}]"),
		"lost: PodDisruptionBudget/db spec.maxUnavailable: a StatefulSet's rollouts ignore this budget, but it will block every rollout": set("", "") + budgetOf("maxUnavailable: 0"),
		"lost: PodDisruptionBudget/db spec.minAvailable":                                                                                 set("", "") + budgetOf("minAvailable: 1"),
		"annotations: a change of owner, settings is patched":                                                                            annotated("checksum/config: a, owner: a, read: a, settings: a", set("", `env: [{name: A, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['read']"}}}]`)),
		"a change of memory or cpu resizes running pods":                                                                                 set("", "resources: {limits: {memory: 1Gi}}"),
		"resizePolicy: rollout.inPlace is false":                                                                                         set("", "resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]"),
		"containers: the order becomes main-later, db":                                                                                   annotated(annotationDefaultContainer+": main-later", set("", `}, {name: main-later, image: "s:1"`)),
		"labels[controller-revision-hash]: the pod refers to":                                                                            set("topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, matchLabelKeys: [controller-revision-hash]}],", ""),
		"Service/db spec.selector: it ignores part, so it may":                                                                           strings.Replace(set("", ""), "serviceName:", "selector: {matchLabels: {app: db, part: a}}, serviceName:", 1) + service("db", "ports: [{port: 1}]"),
		"main must read its token again within the hour":                                                                                 set("serviceAccountName: db,", ""),
		"containers[0].securityContext.runAsNonRoot: it becomes":                                                                         set("securityContext: {runAsNonRoot: false},", "securityContext: {runAsNonRoot: true}"),
	} {
		if got := fmt.Sprint(convertText(t, text).Results[0].Notes); !strings.Contains(got, want) {
			t.Errorf("want %q, got %s", want, got)
		}
	}
}

func TestWhatAWorkloadCanKeepIsKept(t *testing.T) {
	pod := func(text string) corev1.PodSpec {
		result := convertText(t, text).Results[0]
		if got := lost(result); len(got) > 0 {
			t.Errorf("lost %q of %s", got, text)
		}
		return render.Pod(result.Workload, render.Templates(&result.Workload.Spec)[""], instance.Instance{}).Spec
	}
	if got := pod(set("securityContext: {fsGroup: 9},", "")).SecurityContext.FSGroupChangePolicy; *got != corev1.FSGroupChangeAlways {
		t.Errorf("the policy for fsGroup becomes %s", *got)
	}
	if got := pod(set("", "")).SecurityContext.FSGroup; got != nil {
		t.Errorf("it gains the fsGroup %d", *got)
	}
	if got := pod(strings.Replace(set("", ""), "db:1", "db:latest@sha256:"+strings.Repeat("0", 64), 1)).Containers[0].ImagePullPolicy; got != corev1.PullAlways {
		t.Errorf("the pull policy becomes %s", got)
	}
	own := set("serviceAccountName: db, volumes: [{name: own, emptyDir: {}}],", "volumeMounts: [{name: own, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}]")
	if got := pod(own).Containers[0].VolumeMounts; len(got) != 1 {
		t.Errorf("with a token of its own, it mounts %v", got)
	}
	pod(set("", "resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]"))
}

func TestAConversionIsValidOnlyIfCheckPassesIt(t *testing.T) {
	for text, want := range map[string]string{
		set("automountServiceAccountToken: true,", ""):                                               "",
		set("volumes: [{name: v, projected: {sources: [{serviceAccountToken: {path: t}}]}}],", ""):   "",
		set("", "") + "---" + strings.Replace(set("", ""), "{name: db}", "{name: other}", 1):         "spec.service.headlessName: the Service peers would clash",
		set("tolerations: [{key: a, operator: Is}],", ""):                                            "spec.pod.tolerations[0].operator",
		strings.Replace(set("", ""), "{name: db}", "{name: "+strings.Repeat("a", 60)+"}", 1):         "metadata.name",
		"{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {serviceName: peers}}": "spec.image",
	} {
		documents, err := input.Read([]string{"-"}, strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		conversion, err := Documents(documents)
		if err != nil {
			t.Fatal(err)
		}
		if err := conversion.Validate(t.Context()); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q, of %s", err, want, text)
		}
	}
}

// This stands for any mistake of the converter's, and any new default of the operator's.
func TestADifferenceThatNoRuleKnowsOfIsReported(t *testing.T) {
	original := &appsv1.StatefulSet{}
	if err := yaml.UnmarshalStrict([]byte(set("nodeSelector: {disk: ssd},", `env: [{name: A, value: a}, {name: B, value: $(A)}]}, {name: s, image: "s:1"`)), original); err != nil {
		t.Fatal(err)
	}
	const pod = " StatefulSet/db spec.template.spec."
	for mistake, want := range map[string]string{
		`{pod: {nodeSelector: null}}`:                          "lost:" + pod + "nodeSelector[disk]: the Workload leaves this out",
		`{sidecars: [{image: "s:2"}]}`:                         "lost:" + pod + `containers[1].image: it becomes "s:2"`,
		`{hardening: {group: 5}}`:                              "note:" + pod + "containers[0].securityContext.runAsGroup: the Workload adds 5",
		`{env: [{name: B, value: $(A)}, {name: A, value: a}]}`: "note:" + pod + "containers[0].env: the order becomes B, A",
	} {
		c := begin(KindStatefulSet, original.ObjectMeta.DeepCopy(), RelatedObjects{})
		c.spec.Pod.StatefulSetLabels = true
		c.podAndRelated(original.Spec.Template.DeepCopy(), "peers")
		if err := yaml.UnmarshalStrict([]byte(mistake), c.spec); err != nil {
			t.Fatal(err)
		}
		known := len(c.Notes)
		c.compare(controller{template: &original.Spec.Template, set: &original.Spec})
		if got := c.Notes[known:]; !slices.EqualFunc(got, []string{want}, func(n Note, text string) bool { return n.String() == text }) {
			t.Errorf("%s: got %q, want %q", mistake, got, want)
		}
	}
}

func TestAQuantityThatWouldTakeHoursIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		set("", `resources: {requests: {memory: "1e999999999"}, limits: {memory: 1Gi}}`):                 "containers[0].resources.requests.memory",
		set(`volumes: [{name: v, emptyDir: {sizeLimit: "1e-999999999"}}],`, ""):                          "volumes[0].emptyDir.sizeLimit",
		annotated(`checksum.limits.a: "1e999999999"`, set("", `env: [{name: A, value: "1e999999999"}]`)): "",
	} {
		documents, err := input.Read([]string{"-"}, strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Documents(documents); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
