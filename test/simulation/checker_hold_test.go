package simulation

import (
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

// heldBy is the backup that reads an instance, could still succeed, and is within holdSeconds. It is nil if there is none.
func (c *checker) heldBy(pod *corev1.Pod) *batchv1.Job {
	for _, made := range c.backups.made[v1alpha1.JobBackup] {
		job, status := model.Find[batchv1.Job](c.Objects, namespace, made.Name), c.workload().Status.Backup.Backups
		switch {
		case job == nil || job.UID != made.UID || subjectOf(job) != pod.Name || !metav1.IsControlledBy(job, c.workload()):
		case len(job.Status.Conditions) > 0 || status.Job == job.Name && status.Phase != v1alpha1.JobRunning:
		case pod.CreationTimestamp.After(made.at) || model.StatusOf(pod, v1alpha1.MainContainer).State.Running.StartedAt.After(made.at):
		case c.inSomeSpec(func(spec *v1alpha1.WorkloadSpec) bool {
			// The Job's record has whole seconds, and is as old as its plan.
			return spec.Backup == nil || c.Since(made.at)+5*time.Second >= time.Duration(ptr.Deref(spec.Backup.HoldSeconds, 3600))*time.Second
		}):
		case !slices.ContainsFunc(c.tool.runs, func(r *run) bool { return r.job == job.UID && (r.over || r.toldToStop) }):
			return job
		}
	}
	return nil
}

// watchHold sees a disruption begin. Repairs, rebuilds and expiry are not planned.
func (c *checker) watchHold(change model.Change) {
	before, isPod := change.Before.(*corev1.Pod)
	after, _ := change.After.(*corev1.Pod)
	if !isPod || c.actor != byOperator || model.RunsOnce(before) || !c.serves(before) || after != nil && c.serves(after) {
		return
	}
	r := c.spec().Replication
	lags := r != nil && r.Leader != nil && before.Labels[v1alpha1.LabelRole] != string(v1alpha1.RoleLeader) && before.Labels[v1alpha1.LabelCaughtUp] != "true"
	if job := c.heldBy(before); job != nil && !lags && c.database.Votes(before.Name) && !c.expiring && !c.toRebuild(before.Name, before) {
		c.fail(holdsForBackup, "the operator took %s, which %s reads", before.Name, job.Name)
	}
}

// checkHoldOfSwitchover lets the drain of the leader's node go first.
func (c *checker) checkHoldOfSwitchover(leader *corev1.Pod, candidate string) {
	if c.backups == nil || c.backups.cordoned.Has(leader.Spec.NodeName) {
		return
	}
	for _, pod := range []*corev1.Pod{leader, c.pod(candidate)} {
		if pod == nil || !model.Serving(pod) || c.toRebuild(leader.Name, leader) {
			continue
		}
		if job := c.heldBy(pod); job != nil {
			c.fail(holdsForBackup, "%s hands over to %s, while %s reads %s", leader.Name, candidate, job.Name, pod.Name)
		}
	}
}
