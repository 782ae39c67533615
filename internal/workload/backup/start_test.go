package backup_test

import (
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
	"github.com/podstead/podstead/internal/workload/rollout"
	f "github.com/podstead/podstead/test/framework/fixture"
)

// The operator deletes such a pod at once, so the simulation's seeds seldom get this far.
func TestARestoreMakesNoClaimThatAnEarlierPodCouldMount(t *testing.T) {
	for node, resumed := range map[string]bool{"": false, "node-a": true} {
		s := f.Snapshot(t, f.Backup+`restoreFrom: latest, replicas: 1,`, f.Given{f.Remove(f.Pod, "w-0"), f.Remove(f.Claim, "data-w-0")})
		wanted := render.JobFor{Kind: v1alpha1.JobRestore, Number: 2, Instance: instance.New(s.Workload, "", 0), Template: s.Catalog.Current[""]}
		job := wanted.Job(s.Workload)
		job.UID = "job"
		record.SetJob(job, record.Job{Number: 2, Began: metav1.NewTime(s.Now), Instance: "w-0", From: "latest", Generation: s.Workload.Generation, Revision: wanted.Revision(s.Workload)})
		wanted.Number = 1
		earlier := wanted.Pod(s.Workload)
		earlier.Spec.NodeName = node
		s.Jobs, s.JobPods = []*batchv1.Job{job}, []*corev1.Pod{earlier}
		if got := describe(rollout.Decide(s)); strings.Contains(got, "update "+job.Name) != resumed {
			t.Errorf("with the earlier pod on node %q, the plan is %q", node, got)
		}
	}
}
