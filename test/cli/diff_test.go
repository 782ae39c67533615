package cli

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/podstead/podstead/internal/cli/overview"
	"github.com/podstead/podstead/internal/workload/rollout"
	"github.com/podstead/podstead/test/framework/cluster"
)

var instanceLine = regexp.MustCompile(`(?m)^[├└]─ (w-\S+) +(.*?)(?:  |$)`)

// diffThenApply holds diff to what the operator then does.
func (f *fixture) diffThenApply(manifest string, words ...string) {
	f.t.Helper()
	before, forecast := f.pods(), map[string]string{}
	for _, match := range instanceLine.FindAllStringSubmatch(f.wantWith(manifest, 1, "diff -f -", words...), -1) {
		forecast[match[1]] = match[2]
	}
	f.wantWith(manifest, 0, "kubectl apply -f -")
	f.AwaitWorkload("w")
	if diff := cmp.Diff(forecast, f.since(before)); diff != "" {
		f.t.Fatalf("-forecast +done:\n%s", diff)
	}
}

func TestDiffPredictsChangesInPlace(t *testing.T) {
	f := newFixture(t)
	const one, labelled, larger = `{replicas: 1}`, `{pod: {labels: {a: b}}}`, `{memory: 48Mi}`
	f.diffThenApply(f.manifest(one, sidecar("IMAGE1")), "pw/w new", "w-0 create", "service/w-headless create")
	f.wantWith(f.manifest(one, sidecar("IMAGE1"), `{cpu: 1m}`), 0, "diff -f -", "pw/w unchanged", "w-0 nothing")
	f.diffThenApply(f.manifest(one, sidecar("IMAGE1"), labelled), `w-0 patch pod.labels["a"]`)
	f.diffThenApply(f.manifest(one, sidecar("IMAGE1"), labelled, larger), "w-0 resize memory")
	// The label goes by being left out.
	f.diffThenApply(f.manifest(one, sidecar("IMAGE2"), larger), `w-0 restart side pod.labels["a"], sidecars[0].image`)
	f.diffThenApply(f.manifest(one, sidecar("IMAGE2"), `{image: IMAGE2, memory: 64Mi}`), "w-0 restart main and resize image, memory")
}

func TestDiffPredictsWhichPodsComeAndGo(t *testing.T) {
	f := newFixture(t)
	const changed = `{image: IMAGE2, env: [{name: A, value: b}]}`
	f.diffThenApply(f.manifest())
	f.diffThenApply(f.manifest(changed, `{replicas: 3, rollout: {partition: 1}}`),
		"w-0 nothing │ held by rollout.partition: replace (env[0]) ├─ w-1 replace env[0] └─ w-2 create replicas")
	f.diffThenApply(f.manifest(changed, `{offlineInstances: [w-1], rollout: {partition: 1}}`), "w-1 remove offlineInstances")
}

func TestDiffNeedsNoSecretsAndTellsOfRefusals(t *testing.T) {
	f := newFixture(t)
	const secret = "{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {k: v}}\n---\n"
	const spec = `{replicas: 1, volumes: [{name: data, size: 16Mi}], grants: [{name: key, secret: key, mountPath: /key}]}`
	f.Apply("%s", "---\n"+secret+`
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reviewer}
rules:
  - {apiGroups: [podstead.dev], resources: [workloads], verbs: [get, patch]}
  - {apiGroups: ["", apps, policy], resources: [pods, persistentvolumeclaims, services, controllerrevisions, poddisruptionbudgets], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reviewer}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reviewer}
subjects: [{kind: User, name: reviewer}]`)
	f.start(spec, `{workingDir: /tmp}`)
	generation := f.AwaitWorkload("w").Generation
	f.Eventually("the role to hold", func(ctx context.Context) error {
		_, err := cluster.Output(f.Cluster.Command(ctx, cluster.Binary(t), "status", "w", "-n", f.Name, "--as", "reviewer"))
		return err
	})

	same := f.manifest(spec, `{workingDir: /tmp}`)
	f.wantWith("---\n"+secret+same, 0, "diff -f -", "w-0 nothing")
	f.wantWith("---\n"+secret+same, 1, "diff -f - --as reviewer", "if grant key gets other content from Secret key: restart main", "not in the file may be left out")
	// It was applied server-side, so a field that is left out goes only if that is done again.
	f.wantWith(f.manifest(spec), 1, "diff -f - --as reviewer", "w-0 replace workingDir")
	f.wantWith(f.manifest(spec), 0, "diff -f - --server-side=false", "w-0 nothing")

	f.wantWith(f.manifest(`{volumes: [{name: data, size: 8Mi}]}`), 2, "diff -f -", "pw/w refused", "cannot shrink")
	f.wantWith(f.manifest(`{ordinals: {discrete: [0]}}`), 2, "diff -f -", "pw/w refused", "spec.ordinals")
	f.wantWith(f.manifest(`{replica: 2}`), 2, "diff -f -", "pw/w refused", "<stdin>:4", "replicas")
	f.wantWith(f.manifest(`{replica: 2}`), 2, "diff -f - --server-side=false", "pw/w refused", "<stdin>:4", "replicas")
	f.wantWith("---\n{apiVersion: v1, kind: Service, metadata: {name: w}}", 2, "diff -f -", "holds no Workload, Secret or ConfigMap")
	f.wantWith("---\n"+secret, 2, "diff -f - --as reviewer", `cannot list resource "workloads"`)
	if now := f.AwaitWorkload("w").Generation; now != generation {
		t.Errorf("diff took the Workload from generation %d to %d", generation, now)
	}
}

func TestDiffWarnsOfAClaimThatIsBeingDeleted(t *testing.T) {
	f := newFixture(t)
	const spec, changed = `{replicas: 1, volumes: [{name: data, size: 16Mi}]}`, `{workingDir: /tmp}`
	f.start(spec)
	f.want(0, "kubectl delete pvc data-w-0 --wait=false")
	f.wantWith(f.manifest(spec), 0, "diff -f -", "Warning: ", "data-w-0")
	f.wantWith(f.manifest(spec, changed), 1, "diff -f -", "Warning: ", "w-0 nothing held by the deletion of claim data-w-0: replace (workingDir)")

	var report overview.Diff
	f.check(json.Unmarshal([]byte(f.wantWith(f.manifest(spec, changed), 1, "diff -f - -o json")), &report))
	if w := report.Workloads[0]; len(w.Warnings) != 1 || !strings.Contains(w.Warnings[0], "data-w-0") || w.Instances[0].Held[0].Action != rollout.ActionReplace {
		t.Errorf("it says %+v", w)
	}
}

func TestStatusAndDiffWarnOfAnExtraVolumeWhoseClaimIsBeingDeleted(t *testing.T) {
	f := newFixture(t)
	const spec = `{replicas: 1, pod: {extraVolumes: [{name: shared, persistentVolumeClaim: {claimName: shared}}], extraVolumeMounts: [{name: shared, mountPath: /shared}]}}`
	f.wantWith(f.manifest(spec), 1, "diff -f -", "pw/w new")
	f.Apply("---\n{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: shared}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 16Mi}}}}")
	f.start(spec)
	if out := f.want(0, "status w"); strings.Contains(out, "shared (w-0)") {
		t.Errorf("before the claim is deleted, it says:\n%s", out)
	}
	f.want(0, "kubectl delete pvc shared --wait=false")
	f.want(0, "status w", "shared (w-0)")
	f.wantWith(f.manifest(spec, `{workingDir: /tmp}`), 1, "diff -f -", "shared (w-0)", "w-0 nothing held by the deletion of claim shared: replace (workingDir)")

	f.allow(`{apiGroups: [podstead.dev], resources: [workloads], verbs: [get]}, {apiGroups: ["", apps], resources: [pods, persistentvolumeclaims, controllerrevisions], verbs: [list]}`)
	f.want(0, "status w --as limited", "w-0 Serving")
}
