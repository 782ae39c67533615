package charts_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/hack/ociimage"
	"github.com/podstead/podstead/internal/shared/manifests"
)

const (
	keep       = "helm.sh/resource-policy"
	argoSync   = "argocd.argoproj.io/sync-options"
	fluxPrune  = "kustomize.toolkit.fluxcd.io/prune"
	monitoring = "metrics: {serviceMonitor: {enabled: true, labels: {release: a}}, alerts: {enabled: true, disabled: [PodsteadWorkloadDegraded]}}\n"
	small      = "{image: a, memory: 1Mi, cpu: 1m}"
)

func TestHelmLintPasses(t *testing.T) {
	t.Parallel()
	for _, values := range []string{"", monitoring + "workloads: [{name: a, spec: " + small + "}]"} {
		_, err := helm(t, values, "lint", "--strict", "podstead")
		check(t, err)
	}
}

func TestManifestsAreTheChartsDefaults(t *testing.T) {
	t.Parallel()
	// The namespace and the digest would be numbers if they lost their quotes.
	digest := "sha256:" + strings.Repeat("0", 64)
	for _, c := range []struct{ namespace, image, values string }{
		{manifests.DefaultNamespace, manifests.Image(""), ""},
		{"123", "[::1]:5000/operator@" + digest, `image: {repository: "[::1]:5000/operator", tag: a, digest: "` + digest + `"}`},
	} {
		want := render(t, c.values, "--namespace="+c.namespace, "--set=crds.install=true")
		for _, crd := range manifests.CRDs() {
			rendered := want["CustomResourceDefinition/"+crd.Name]
			if rendered.GetAnnotations()[keep] != "keep" {
				t.Errorf("Helm would delete %s", crd.Name)
			}
			unstructured.RemoveNestedField(rendered.Object, "metadata", "annotations", keep)
		}
		printed, err := manifests.Install(c.namespace, c.image)
		check(t, err)
		got := parse(t, printed)
		if got["Namespace/"+c.namespace] == nil {
			t.Fatalf("the namespace %s is not made", c.namespace)
		}
		if annotations := got["Namespace/"+c.namespace].GetAnnotations(); annotations[argoSync] != "Prune=false,Delete=false" || annotations[fluxPrune] != "disabled" {
			t.Errorf("the namespace, which holds the authorities, has %v", annotations)
		}
		delete(got, "Namespace/"+c.namespace)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("run `make generate` (-chart +manifests):\n%s", diff)
		}
	}
	if got := manifests.Image(""); !strings.HasPrefix(got, ociimage.Repository+":") {
		t.Errorf("the chart runs %s, but images are built for %s", got, ociimage.Repository)
	}
}

func TestOperatorHasTheGeneratedRulesWithLeasesInItsNamespaceOnly(t *testing.T) {
	t.Parallel()
	rendered := render(t, "")
	var everywhere, atHome []rbacv1.PolicyRule
	for _, rule := range manifests.OperatorRole().Rules {
		if slices.Contains(rule.APIGroups, "coordination.k8s.io") {
			atHome = append(atHome, rule)
		} else {
			everywhere = append(everywhere, rule)
		}
	}
	if diff := cmp.Diff(everywhere, typed[rbacv1.ClusterRole](t, rendered, "ClusterRole/podstead-operator").Rules); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(atHome, typed[rbacv1.Role](t, rendered, "Role/podstead-operator").Rules); diff != "" {
		t.Error(diff)
	}
}

func TestSettingsReachTheOperator(t *testing.T) {
	t.Parallel()
	rendered := render(t, `{replicas: 1, clusterDomain: example.org, log: {format: text, verbosity: 2}, health: {port: 9001}, metrics: {port: 9000},
		image: {repository: a/b, tag: "1.10", pullPolicy: Never}, rbac: {aggregate: false}}`)
	deployment := typed[appsv1.Deployment](t, rendered, "Deployment/podstead-operator").Spec
	operator := deployment.Template.Spec.Containers[0]
	want := []string{"--namespace=$(PODSTEAD_NAMESPACE)", "--leader-elect", "--cluster-domain=example.org",
		"--metrics-address=:9000", "--health-address=:9001", "--log-format=text", "-v=2"}
	if diff := cmp.Diff(want, operator.Args); diff != "" {
		t.Error(diff)
	}
	if operator.Image != "a/b:1.10" || operator.ImagePullPolicy != "Never" || operator.Ports[0].ContainerPort != 9000 || operator.Ports[1].ContainerPort != 9001 {
		t.Errorf("the container is %+v", operator)
	}
	if *deployment.Replicas != 1 || deployment.Strategy.RollingUpdate.MaxUnavailable.IntValue() != 0 {
		t.Errorf("%d replicas are replaced with %v", *deployment.Replicas, deployment.Strategy)
	}
	for _, role := range []string{"ClusterRole/podstead-view", "ClusterRole/podstead-edit"} {
		if labels := rendered[role].GetLabels(); len(labels) != 1 {
			t.Errorf("%s has the labels %v", role, labels)
		}
	}
}

func TestMonitoringIsOptional(t *testing.T) {
	t.Parallel()
	if rendered := render(t, ""); rendered["ServiceMonitor/podstead-operator"] != nil || rendered["PrometheusRule/podstead-operator"] != nil {
		t.Error("the defaults need the Prometheus Operator")
	}
	rendered := render(t, monitoring)
	monitor := rendered["ServiceMonitor/podstead-operator"]
	selector, _, err := unstructured.NestedStringMap(monitor.Object, "spec", "selector", "matchLabels")
	check(t, err)
	if diff := cmp.Diff(rendered["Service/podstead-operator"].GetLabels(), selector); diff != "" || monitor.GetLabels()["release"] != "a" {
		t.Errorf("the monitor is %v", monitor)
	}

	type rule struct {
		Alert, Expr, For    string
		Labels, Annotations map[string]string
	}
	var want, got struct{ Groups []struct{ Rules []rule } }
	file, err := os.ReadFile("podstead/files/alerts.yaml")
	check(t, err)
	check(t, yaml.Unmarshal(file, &want))
	want.Groups[0].Rules = slices.DeleteFunc(want.Groups[0].Rules, func(r rule) bool { return r.Alert == "PodsteadWorkloadDegraded" })
	spec, err := json.Marshal(rendered["PrometheusRule/podstead-operator"].Object["spec"])
	check(t, err)
	check(t, json.Unmarshal(spec, &got))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestWorkloadsPassThroughUnchanged(t *testing.T) {
	t.Parallel()
	texts := []string{"{{ .Release.Name }}", "<no value>", "a\n---\nkind: Secret\n", "trailing\n\n", " #", "yes", "1e3", "007", "", "é😀\t\"'\\"}
	want := map[string]v1alpha1.Workload{}
	var listed []map[string]any
	for _, example := range []string{"postgres", "queue"} {
		file, err := os.ReadFile("../examples/" + example + ".yaml")
		check(t, err)
		var workload v1alpha1.Workload
		check(t, yaml.UnmarshalStrict(file, &workload))
		workload.Spec.Args, workload.Spec.Hardening = texts, &v1alpha1.Hardening{User: new(int64(1000660000))}
		workload.Labels, workload.Annotations = map[string]string{"on": "true"}, map[string]string{"note": strings.Join(texts, "")}
		want[example] = workload
		listed = append(listed, map[string]any{"name": example, "labels": workload.Labels, "annotations": workload.Annotations, "spec": workload.Spec})
	}
	listed[0]["namespace"] = "123"
	values, err := json.Marshal(map[string]any{"workloads": listed})
	check(t, err)
	rendered := render(t, string(values), "--set=crds.install=true")
	for name, namespace := range map[string]string{"postgres": "123", "queue": "ops"} {
		workload := want[name]
		// It is no hook either, which a tool that applies `helm template` might delete.
		workload.Namespace, workload.Annotations[keep] = namespace, "keep"
		workload.Annotations[argoSync], workload.Annotations[fluxPrune] = "Prune=false,Delete=false", "disabled"
		if diff := cmp.Diff(&workload, typed[v1alpha1.Workload](t, rendered, "Workload/"+name), cmpopts.EquateEmpty()); diff != "" {
			t.Error(diff)
		}
	}
}

func TestWhatHoldsDataIsNotPruned(t *testing.T) {
	t.Parallel()
	rendered := render(t, strings.NewReplacer("SMALL", small, "ARGO", argoSync, "FLUX", fluxPrune).Replace(`workloads: [{name: plain, spec: SMALL},
		{name: other, annotations: {ARGO: "PruneLast=true, Prune=False", FLUX: "false"}, spec: SMALL},
		{name: asked, annotations: {ARGO: "Validate=false, Prune=confirm", FLUX: enabled}, spec: SMALL}]`), "--set=crds.install=true")
	protected := [2]string{"Prune=false,Delete=false", "disabled"}
	for name, want := range map[string][2]string{
		"CustomResourceDefinition/workloads.podstead.dev":     protected,
		"CustomResourceDefinition/secretclasses.podstead.dev": protected,
		"Workload/plain": protected,
		"Workload/other": {"Prune=false,Delete=false,PruneLast=true, Prune=False", "disabled"},
		"Workload/asked": {"Delete=false,Validate=false, Prune=confirm", "enabled"},
	} {
		if got := rendered[name].GetAnnotations(); [2]string{got[argoSync], got[fluxPrune]} != want {
			t.Errorf("%s has %v, want %q", name, got, want)
		}
	}
}

func TestControlCharactersStayText(t *testing.T) {
	t.Parallel()
	rendered := render(t, strings.ReplaceAll(`{pod: {annotations: {a: TEXT}, extraEnv: [{name: A, value: TEXT}]},
		workloads: [{name: a, annotations: {a: TEXT}, spec: {image: a, memory: 1Mi, cpu: 1m, args: [TEXT]}}]}`, "TEXT", `"a\u0085b\u007f\u009f"`))
	workload, pod := typed[v1alpha1.Workload](t, rendered, "Workload/a"), typed[appsv1.Deployment](t, rendered, "Deployment/podstead-operator").Spec.Template
	got := []string{workload.Annotations["a"], workload.Spec.Args[0], pod.Annotations["a"], pod.Spec.Containers[0].Env[1].Value}
	if diff := cmp.Diff(slices.Repeat([]string{"a\u0085b\u007f\u009f"}, len(got)), got); diff != "" {
		t.Error(diff)
	}
}

func TestBadValuesAreRefusedByName(t *testing.T) {
	t.Parallel()
	for values, want := range map[string]string{
		"replicaCount: 2":                                                                     "replicaCount",
		"image: {repository: 'a/b:1'}":                                                        "/image/repository",
		"image: {tag: 1.10}":                                                                  "/image/tag",
		"clusterDomain: \"a\\n- b\"":                                                          "/clusterDomain",
		"health: {port: 8080}":                                                                "health.port",
		"metrics: {alerts: {disabled: [Nope]}}":                                               "/metrics/alerts/disabled/0",
		"pod: {tolerations: [{kee: a}]}":                                                      "kee",
		"pod: {labels: {app.kubernetes.io/name: a}}":                                          "selects the operator's pods",
		"pod: {annotations: {podstead.dev/expires-at.a: b}}":                                  "pod.annotations: podstead.dev/expires-at.a",
		"pod: {disruptionBudget: {}}":                                                         "exactly one",
		"pod: {disruptionBudget: {minAvailable: 1, maxUnavailable: 1}}":                       "exactly one",
		"workloads: [{name: a, spec: {image: a, memory: 1Mi, cpu: 1m, replica: 2}}]":          "'replica'",
		"workloads: [{name: a, spec: {image: a, cpu: 1m}}]":                                   "memory",
		"workloads: [{name: a, spec: SMALL}, {name: a, namespace: ops, spec: SMALL}]":         "ops/a is listed twice",
		"workloads: [{name: a, annotations: {helm.sh/resource-policy: delete}, spec: SMALL}]": "could have Helm delete it",
	} {
		expectRefusal(t, strings.ReplaceAll(values, "SMALL", small), want)
	}
}

func expectRefusal(t *testing.T, values, want string) {
	t.Helper()
	_, err := helm(t, values, "template", "podstead", "--namespace=ops", "--set=crds.install=false")
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got %v, want an error with %q", values, err, want)
	}
}
