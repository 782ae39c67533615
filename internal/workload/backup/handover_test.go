package backup_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
	"github.com/podstead/podstead/internal/workload/rollout"
	f "github.com/podstead/podstead/test/framework/fixture"
)

const restoredInstances = 5

// halfHandedOver has no status of the restore. Every Job has succeeded, and only w-0 has been given its claim.
func halfHandedOver(t *testing.T) *observe.Snapshot {
	given := f.Given{f.Patch(f.Claim, "data-w-0", `metadata: {annotations: {`+record.RestoredFrom+`: latest}}`)}
	for i := range restoredInstances {
		if given = append(given, f.Remove(f.Pod, fmt.Sprint("w-", i))); i > 0 {
			given = append(given, f.Patch(f.Claim, fmt.Sprint("data-w-", i), fmt.Sprintf(`metadata: {annotations: {podstead.dev/for-job: job-%d}}`, i)))
		}
	}
	s := f.Snapshot(t, f.Backup+fmt.Sprintf(`restoreFrom: latest, replicas: %d,`, restoredInstances), given)
	for i := range int32(restoredInstances) {
		wanted := render.JobFor{Kind: v1alpha1.JobRestore, Number: 1, Instance: instance.New(s.Workload, "", i), Template: s.Catalog.Current[""]}
		job, pod := wanted.Job(s.Workload), wanted.Pod(s.Workload)
		job.UID, job.Spec.Suspend = types.UID(fmt.Sprint("job-", i)), new(false)
		job.Status.Conditions = []batchv1.JobCondition{{Type: batchv1.JobComplete, Status: corev1.ConditionTrue}}
		record.SetJob(job, record.Job{Number: 1, Began: metav1.NewTime(s.Now), Instance: wanted.Instance.Name, From: "latest", Resumed: true})
		pod.OwnerReferences, pod.Status.Phase = []metav1.OwnerReference{*metav1.NewControllerRef(job, batchv1.SchemeGroupVersion.WithKind("Job"))}, corev1.PodSucceeded
		s.Jobs, s.JobPods = append(s.Jobs, job), append(s.JobPods, pod)
	}
	return s
}

func TestAHandOverGoesOnAfterTheStatusIsLost(t *testing.T) {
	s := halfHandedOver(t)
	s.Workload = s.Workload.DeepCopy()
	if s.Workload.Status = rollout.Decide(s).Status(nil); s.Workload.Status.Backup.Restore.Phase != v1alpha1.JobSucceeded {
		t.Fatalf("got %+v", s.Workload.Status)
	}
	var handedOver int
	for _, task := range rollout.Decide(s).Tasks {
		for _, step := range task.Steps {
			if step.Verb == plan.Delete {
				t.Errorf("%s is deleted before the last claim is handed over", step.Object.GetName())
			} else if step.Verb == plan.Patch && record.JobOf(step.Base) != "" && step.Object.GetAnnotations()[record.RestoredFrom] == "latest" {
				handedOver++
			}
		}
	}
	if handedOver != restoredInstances-1 {
		t.Errorf("%d claims are handed over", handedOver)
	}
}

func TestNoClaimIsHandedOverWithoutItsJobsSuccess(t *testing.T) {
	for name, spoil := range map[string]func(*observe.Snapshot){
		"a Job is gone":     func(s *observe.Snapshot) { s.Jobs = slices.Delete(s.Jobs, 2, 3) },
		"the first is gone": func(s *observe.Snapshot) { s.Jobs = s.Jobs[1:] },
		"a pod failed":      func(s *observe.Snapshot) { s.JobPods[3].Status.Phase = corev1.PodFailed },
		"a claim is gone": func(s *observe.Snapshot) {
			s.Claims = slices.DeleteFunc(slices.Clone(s.Claims), func(claim *corev1.PersistentVolumeClaim) bool { return claim.Name == "data-w-4" })
		},
	} {
		s := halfHandedOver(t)
		spoil(s)
		status := rollout.Decide(s).Status(nil)
		if stalled := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionStalled).Message; status.Backup.Restore.Phase != "" || !strings.Contains(stalled, "no Job shows that the restore finished") {
			t.Errorf("%s: the restore is %+v, and Stalled says %q", name, status.Backup.Restore, stalled)
		}
	}
}
