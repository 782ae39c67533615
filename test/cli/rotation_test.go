package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/cli/overview"
	"github.com/podstead/podstead/test/framework/cluster"
)

func secret(content string) string {
	return "---\n{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {" + content + "}}\n"
}

// allow makes the user "limited", and waits until it may read w.
func (f *fixture) allow(rules string) {
	f.t.Helper()
	f.Apply(`---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: limited}, rules: [%s]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: limited},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: limited}, subjects: [{kind: User, name: limited}]}`, rules)
	f.Eventually("the role to hold", func(ctx context.Context) error {
		_, err := cluster.Output(f.Cluster.Command(ctx, cluster.Binary(f.t), "kubectl", "get", "pw", "w", "-n", f.Name, "--as", "limited"))
		return err
	})
}

// searchClass makes a class that hands out the namespace's own Secrets, and returns a manifest of one of them.
func (f *fixture) searchClass() func(content string) string {
	f.Apply(`---
{apiVersion: podstead.dev/v1alpha1, kind: SecretClass, metadata: {name: %s}, spec: {allowedNamespaces: {}, k8sSearch: {}}}`, f.Name)
	return func(content string) string {
		return fmt.Sprintf("---\n{apiVersion: v1, kind: Secret, metadata: {name: found, labels: {podstead.dev/class: %s}}, stringData: {%s}}\n", f.Name, content)
	}
}

func TestRolloutStatusWaitsForARotation(t *testing.T) {
	for name, flags := range map[string]string{"as admin": "", "with no right but to read the Workload": "--as limited"} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.Apply("%s", secret("k: first"))
			f.start(`{grants: [{name: key, secret: key, env: {KEY: k}}]}`)
			f.allow(`{apiGroups: [podstead.dev], resources: [workloads], verbs: [get]}`)
			before := f.pods()
			f.Apply("%s", secret("k: second"))
			f.want(0, "rollout status w "+flags, "instances are serving")
			if diff := cmp.Diff(map[string]string{"w-0": "restart main", "w-1": "restart main"}, f.since(before)); diff != "" {
				t.Fatal(diff)
			}
			if got := f.Exec("w-0", "main", "sh", "-c", "echo -n $KEY"); got != "second" {
				t.Errorf("the container has %q", got)
			}
		})
	}
}

// The cluster refuses every write of the operator's in the namespace, so the status stays as it would while that is down.
func TestRolloutStatusDoesNotTrustAnOperatorThatHasSeenNothing(t *testing.T) {
	f := newFixture(t)
	found := f.searchClass()
	config := func(content string) string {
		return "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: config}, data: {" + content + "}}\n"
	}
	f.Apply("%s", secret("k: first, unused: first")+config("k: first")+found("k: first"))
	f.start(`{replicas: 1, grants: [{name: key, secret: key, env: {KEY: k}}, {name: class, secretClass: ` + f.Name + `, env: {CLASS: k}},
		{name: config, configMap: config, mountPath: /config, rotation: {tolerates: reload}}]}`)
	f.Apply(`---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: %[1]s}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}
    resourceRules: [{apiGroups: ["", podstead.dev], apiVersions: ["*"], operations: [UPDATE], resources: [workloads/status, secrets, pods]}]
  validations: [{expression: "object.kind == 'Secret' && !object.metadata.name.startsWith('w-0')"}]
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: %[1]s}, spec: {policyName: %[1]s, validationActions: [Deny]}}`, f.Name)
	f.Eventually("the policy to hold", func(context.Context) error {
		if out, _ := f.try("", "kubectl", "label", "pod", "w-0", "a=b", "--dry-run=server"); !strings.Contains(out, "denied") {
			return fmt.Errorf("kubectl says: %s", out)
		}
		return nil
	})

	for source, manifest := range map[string]func(string) string{"Secret key": secret, "ConfigMap config": config, "SecretClass " + f.Name: found} {
		f.Apply("%s", manifest("k: second"))
		f.want(1, "rollout status w --watch=false", "in w-0 has yet to get the new content of "+source)
		f.Apply("%s", manifest("k: first"))
		f.want(0, "rollout status w --watch=false")
	}
}

func TestRolloutStatusDoesNotWaitForWhatWillNotCome(t *testing.T) {
	for spec, says := range map[string]string{
		`{grants: [{name: key, secret: key, env: {KEY: k}, rotation: {tolerates: ignore}}]}`: "instances are serving",
		`{grants: [{name: key, secret: key, env: {KEY: k}}], rollout: {manual: true}}`:       "rollout.manual is set",
		`{grants: [{name: key, secret: key, env: {KEY: other}}]}`:                            "instances are serving",
	} {
		t.Run(says, func(t *testing.T) {
			f := newFixture(t)
			f.Apply("%s", secret("k: first, other: first"))
			f.start(spec, `{replicas: 1}`)
			f.allow(`{apiGroups: [podstead.dev], resources: [workloads], verbs: [get]}`)
			before := f.pods()
			f.Apply("%s", secret("k: second, other: first"))
			f.want(0, "rollout status w", says)
			f.want(0, "rollout status w --as limited", "Cannot compare", says)
			if done := f.since(before)["w-0"]; done != "nothing" {
				t.Errorf("w-0 has had: %s", done)
			}
		})
	}
}

func TestDiffAndRolloutStatusHonourRestartOnChange(t *testing.T) {
	f := newFixture(t)
	f.Apply("%s", secret("k: first"))
	f.start(`{replicas: 1, pod: {extraEnv: [{name: KEY, valueFrom: {secretKeyRef: {name: key, key: k}}}], labels: {podstead.dev/restart-on-change: "true"}}}`)
	f.AwaitPod("w-0", func(pod *corev1.Pod) error {
		if pod.Annotations["podstead.dev/consumed"] == "" {
			return errors.New("the operator has yet to note what it started with")
		}
		return nil
	})
	before := f.pods()
	f.wantWith(secret("k: second"), 1, "diff -f -", "are evicted if they read a changed key without a grant: w-0")
	f.Apply("%s", secret("k: second"))
	f.wantDone(before, map[string]string{"w-0": "replace"})
}

func TestDiffPredictsWhatASecretRestarts(t *testing.T) {
	f := newFixture(t)
	f.wantWith(secret("not/a/key: hush1"), 2, "diff -f -", "secret/key refused")
	f.wantWith(secret("a: hush1, b: hush1, c: hush1, d: hush1"), 1, "diff -f -", "secret/key new a, b, c, d", "No grant of any Workload")
	f.wantWith(secret("a: hush1, b: hush1, c: hush1, d: hush1"), 0, "kubectl apply -f -")
	f.start(`{replicas: 1, grants: [{name: files, secret: key, keys: [a], mountPath: /a, rotation: {tolerates: reload}},
		{name: whole, secret: key, env: {C: c}, rotation: {tolerates: replace}}],
		sidecars: [{name: side, image: IMAGE1, command: IDLE, memory: 32Mi, cpu: 1m, hardening: {user: 1000}, grants: [{name: login, secret: key, env: {B: b}}]}]}`)
	diff := func(manifest string, code int, flags string, words ...string) string {
		t.Helper()
		out := f.wantWith(manifest, code, "diff -f - "+flags, words...)
		if strings.Contains(out, "hush") || strings.Contains(out, "aHVzaD") || strings.Contains(out, "31337") {
			t.Errorf("a value is printed:\n%s", out)
		}
		return out
	}

	for _, step := range []struct{ content, says, done string }{
		{"a: hush1, b: hush1, c: hush1, d: hush2", "secret/key changed d No grant of any Workload", "nothing"},
		{"a: hush2", "w-0 reload main grant files of main follows the change to a in Secret key", "nothing"},
		{"a: hush3, b: hush2", "w-0 restart side and reload main", "restart side"},
		{"c: hush2", "w-0 replace grant whole of main changed", "replace"},
	} {
		before := f.pods()
		diff(secret(step.content), 1, "", step.says)
		f.wantWith(secret(step.content), 0, "kubectl apply -f -")
		f.want(0, "rollout status w")
		if done := f.since(before)["w-0"]; done != step.done {
			t.Errorf("after %s, w-0 has had: %s", step.content, done)
		}
		diff(secret(step.content), 0, "", "secret/key unchanged")
	}
	if got := f.Exec("w-0", "main", "cat", "/a/a"); got != "hush3" {
		t.Errorf("main has %q", got)
	}

	var report overview.Diff
	other := strings.Replace(f.manifest(), "name: w}", "name: other}", 1)
	f.check(json.Unmarshal([]byte(diff(secret("b: hush3")+"---\n"+other, 1, "-o json")), &report))
	if all := report.Workloads; len(all) != 2 || all[0].State != overview.New || all[1].InFile || !slices.Equal(all[1].Instances[0].Containers, []string{"side"}) {
		t.Errorf("beside another Workload, it says %+v", all)
	}

	diff("---\n{apiVersion: v1, kind: Secret, metadata: {name: key}, data: {b: null}}", 1, "", "grant login of container side needs the key b")
	diff(secret("b: 31337"), 2, "", "secret/key refused", "must be a string")
	diff(strings.Replace(secret("b: hush3"), "stringData", "stringDate", 1), 2, "", "secret/key refused")
	diff(strings.Replace(secret("b: hush3"), "stringData", "stringDate", 1), 2, "--server-side", "secret/key refused")
	f.want(0, `kubectl patch secret key -p {"immutable":true}`)
	diff(secret("b: hush3"), 2, "", "secret/key refused", "immutable")
}

func TestDiffFollowsAConfigMapAndAClass(t *testing.T) {
	f := newFixture(t)
	found := f.searchClass()
	const config = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: config}, data: {k: %s}}\n"
	f.Apply("%s", found("k: first")+fmt.Sprintf(config, "first"))
	f.start(`{replicas: 1, grants: [{name: class, secretClass: ` + f.Name + `, env: {CLASS: k}}, {name: config, configMap: config, mountPath: /config}]}`)
	f.wantWith(found("k: second"), 1, "diff -f -", "w-0 restart main", "follows the change to k in SecretClass")
	f.wantWith(found("k: first, unused: first"), 1, "diff -f -", "No grant of any Workload")

	f.allow(`{apiGroups: ["", apps, policy, podstead.dev], verbs: [get, list],
		resources: [workloads, configmaps, pods, persistentvolumeclaims, services, controllerrevisions, poddisruptionbudgets]}`)
	f.wantWith(fmt.Sprintf(config, "first"), 0, "diff -f - --as limited", "configmap/config unchanged")
	f.wantWith(fmt.Sprintf(config, "second"), 1, "diff -f - --as limited", "w-0 restart main", "follows the change to k in ConfigMap config")
	f.wantWith(found("k: first"), 1, "diff -f - --as limited", "secret/found unknown", "if grant class gets other content")
}

func TestDiffFollowsAClassIntoOtherNamespaces(t *testing.T) {
	f := newFixture(t)
	shared := &fixture{f.Cluster.Namespace(t), t}
	f.Apply(`---
{apiVersion: podstead.dev/v1alpha1, kind: SecretClass, metadata: {name: %s}, spec: {allowedNamespaces: {}, k8sSearch: {namespace: %s}}}`, f.Name, shared.Name)
	found := "---\n{apiVersion: v1, kind: Secret, metadata: {name: found, labels: {podstead.dev/class: " + f.Name + "}}, stringData: {k: %s}}\n"
	shared.Apply(found, "first")
	f.start(`{replicas: 1, grants: [{name: class, secretClass: ` + f.Name + `, env: {CLASS: k}}]}`)
	shared.wantWith(fmt.Sprintf(found, "second"), 1, "diff -f -", "pw/w in "+f.Name, "w-0 restart main")
}
