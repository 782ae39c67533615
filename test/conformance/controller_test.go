package conformance

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// jobEnds creates a Job, and waits for its last condition and its counts.
func (f *fixture) jobEnds(spec, want string) {
	f.t.Helper()
	job := &batchv1.Job{ObjectMeta: f.meta("j"), Spec: decode[batchv1.JobSpec](f, spec)}
	f.complete(&job.Spec.Template.Spec)
	f.check(f.Client().Create(f.t.Context(), job))
	f.Eventually("the Job to end", func(ctx context.Context) error {
		err := f.Get(ctx, "j", job)
		var last batchv1.JobCondition
		if n := len(job.Status.Conditions); n > 0 {
			last = job.Status.Conditions[n-1]
		}
		return cmp.Or(err, is(fmt.Sprintf("%s %s: %d succeeded, %d failed", last.Type, last.Reason, job.Status.Succeeded, job.Status.Failed), want))
	})
}

func TestAnIndexedJobRunsEachIndexOnce(t *testing.T) {
	f := newFixture(t)
	f.jobEnds(`
completionMode: Indexed
completions: 3
parallelism: 3
template: {spec: {restartPolicy: Never, containers: [{name: main, args: ["note $JOB_COMPLETION_INDEX@$(hostname)"]}]}}`,
		"Complete CompletionsReached: 3 succeeded, 0 failed")
	f.equal("the runs", fmt.Sprint(slices.Sorted(strings.FieldsSeq(f.read("journal")))), "[0@j-0 1@j-1 2@j-2]")
}

func TestAJobCountsRestartsAgainstItsLimit(t *testing.T) {
	newFixture(t).jobEnds(`
backoffLimit: 1
template: {spec: {restartPolicy: OnFailure, containers: [{name: main, args: [exit 1]}]}}`,
		"Failed BackoffLimitExceeded: 0 succeeded, 1 failed")
}

func TestAJobsFailurePolicySeesTheExitCode(t *testing.T) {
	newFixture(t).jobEnds(`
podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]}
template: {spec: {restartPolicy: Never, containers: [{name: main, args: [exit 42]}]}}`,
		"Failed PodFailurePolicy: 0 succeeded, 1 failed")
}

func TestAJobWithASidecarCompletes(t *testing.T) {
	f := newFixture(t)
	f.jobEnds(`
template:
  spec:
    restartPolicy: Never
    initContainers: [{name: side, restartPolicy: Always, args: [exec serve side]}]
    containers: [{name: main, args: ["until grep side /host/journal; do sleep 0.1; done; note work"]}]`,
		"Complete CompletionsReached: 1 succeeded, 0 failed")
	f.journal("side work side-stop")
}

// deploy creates a Deployment whose pods note their image's version, and are ready once they have.
func (f *fixture) deploy(strategy string) *appsv1.Deployment {
	f.t.Helper()
	d := &appsv1.Deployment{ObjectMeta: f.meta("d"), Spec: decode[appsv1.DeploymentSpec](f, `
strategy: `+strategy+`
template:
  spec:
    containers:
    - name: main
      args: ["exec serve v$(cat /version) 1"]
      readinessProbe: {exec: {command: [sh, -c, "grep v$(cat /version) /host/journal"]}, `+often+`}`)}
	d.Spec.Selector, d.Spec.Template.Labels = &metav1.LabelSelector{MatchLabels: d.Labels}, d.Labels
	f.complete(&d.Spec.Template.Spec)
	f.check(f.Client().Create(f.t.Context(), d))
	f.rolledOut(d)
	return d
}

func (f *fixture) rolledOut(d *appsv1.Deployment) {
	f.t.Helper()
	f.Eventually("the rollout", func(ctx context.Context) error {
		err := f.Get(ctx, d.Name, d)
		got := fmt.Sprintf("generation %d: %d in all, %d updated, %d available", d.Status.ObservedGeneration, d.Status.Replicas, d.Status.UpdatedReplicas, d.Status.AvailableReplicas)
		return cmp.Or(err, is(got, fmt.Sprintf("generation %d: 1 in all, 1 updated, 1 available", d.Generation)))
	})
}

func (f *fixture) upgrade(d *appsv1.Deployment) {
	f.t.Helper()
	patch := `[{"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": "` + f.shell("2") + `"}]`
	f.check(f.Client().Patch(f.t.Context(), d, client.RawPatch(types.JSONPatchType, []byte(patch))))
	f.rolledOut(d)
}

func TestARollingUpdateStartsTheNewPodFirst(t *testing.T) {
	f := newFixture(t)
	f.upgrade(f.deploy("{type: RollingUpdate}"))
	f.journal("v1 v2 v1-stop")
}

func TestRecreateStopsTheOldPodFirst(t *testing.T) {
	f := newFixture(t)
	f.upgrade(f.deploy("{type: Recreate}"))
	f.journal("v1 v1-stop v2")
}

func TestADeploymentReplacesADeletedPod(t *testing.T) {
	f := newFixture(t)
	d := f.deploy("{}")
	var pods corev1.PodList
	f.check(f.Client().List(t.Context(), &pods))
	f.Delete(pods.Items[0].Name, &corev1.Pod{})
	f.rolledOut(d)
	f.equal("the starts and stops", fmt.Sprint(slices.Sorted(strings.FieldsSeq(f.read("journal")))), "[v1 v1 v1-stop]")
}
