package simulation

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

type restoreTracker struct {
	// met is set once this Workload's status has said that the restore is done, and succeeded for as long as it does.
	met, succeeded bool
	// used are the claims that an instance has had, and owed the names of those that were restored and have yet to be.
	used sets.Set[types.UID]
	owed sets.Set[string]
	// robbed are the Jobs whose claim the user has deleted. A pod mounts by name, so it may get whatever comes next.
	robbed sets.Set[string]
	// led is set once an instance has led with the restored data.
	led bool
}

// restoring is true while restoreFrom is unmet.
func (c *checker) restoring() bool {
	return c.workload().Spec.RestoreFrom != "" && !c.backups.met
}

func (c *checker) watchRestoredData(change model.Change) {
	t := c.backups
	switch object := change.Object().(type) {
	case *v1alpha1.Workload:
		succeeded := change.After != nil && object.Status.Backup.Restore.Phase == v1alpha1.JobSucceeded
		if succeeded && !t.succeeded {
			c.checkRestored(object)
		}
		t.succeeded, t.met = succeeded, change.After != nil && (t.met || succeeded)
		// Without restoreFrom, a new Workload is one that may start empty.
		if change.Before == nil && object.Spec.RestoreFrom == "" {
			t.owed.Clear()
		}
	case *corev1.Pod:
		if object.Labels[v1alpha1.LabelRole] == string(v1alpha1.RoleLeader) && c.holdsRestored(object) {
			t.led = true
		}
		if change.After != nil && !model.RunsOnce(object) {
			c.checkClaimsOf(object, change.Before == nil)
		}
	case *corev1.PersistentVolumeClaim:
		going := change.Before != nil && change.Before.GetDeletionTimestamp() == nil && (change.After == nil || object.DeletionTimestamp != nil)
		if going && c.actor == byOperator && forJob(object) && t.used.Has(object.UID) {
			c.fail(keepsClaims, "%s was deleted as a Job's, and an instance has used it", object.Name)
		}
		if going && c.actor == byUser {
			t.robbed.Insert(object.Annotations[annotationForJob])
		}
		// The user has given it up, if only through whenScaled.
		if going && (c.actor == byUser || c.actor == byOperator && !forJob(object)) {
			t.owed.Delete(object.Name)
		}
	}
}

func (c *checker) holdsRestored(pod *corev1.Pod) bool {
	return slices.ContainsFunc(c.ClaimsOf(pod), func(claim *corev1.PersistentVolumeClaim) bool { return c.tool.disks[claim.UID].Filling == model.Whole })
}

// checkRestored holds the status to its word. That is written on condition that the spec is the one that the operator saw.
func (c *checker) checkRestored(workload *v1alpha1.Workload) {
	spec, status := &workload.Spec, &workload.Status.Backup.Restore
	if status.Job == "" {
		c.reached[restoredBefore] = true
		return
	}
	c.reached[restoredAll], c.backups.led = true, false
	c.note(restoredOnRetry, status.Number > 1)
	c.backups.owed.Clear()
	// With a leader, any one will do.
	whole := 0
	for _, instance := range instances {
		var names []string
		for _, volume := range spec.Volumes {
			if claim := c.Get("PersistentVolumeClaim", namespace, string(volume.Name)+"-"+instance); claim != nil &&
				c.tool.disks[claim.GetUID()] == (model.Data{Filling: model.Whole, From: spec.RestoreFrom}) {
				names = append(names, claim.GetName())
			}
		}
		if len(names) == len(spec.Volumes) {
			whole++
			c.backups.owed.Insert(names...)
		}
	}
	// The user has given up one that was deleted while the status was on its way.
	for _, claim := range c.Objects["PersistentVolumeClaim"] {
		if claim.GetDeletionTimestamp() != nil && c.backups.robbed.Has(claim.GetAnnotations()[annotationForJob]) {
			c.backups.owed.Delete(claim.GetName())
		}
	}
	if whole == 0 || whole < int(*spec.Replicas) && !hasLeader(spec) {
		c.fail(startsOnWholeData, "the restore counts as a success, and only %v hold all of %q", sets.List(c.backups.owed), spec.RestoreFrom)
	}
}

func hasLeader(spec *v1alpha1.WorkloadSpec) bool {
	return spec.Replication != nil && spec.Replication.Leader != nil
}

// checkClaimsOf looks at an instance's pod when it is made, and whenever it runs.
func (c *checker) checkClaimsOf(pod *corev1.Pod, isNew bool) {
	t, current := c.backups, metav1.IsControlledBy(pod, c.workload())
	if !isNew && mainRun(pod) == "" {
		return
	}
	asks := current && (t.succeeded || !c.inSomeSpec(func(spec *v1alpha1.WorkloadSpec) bool { return spec.RestoreFrom == "" }))
	for _, claim := range c.ClaimsOf(pod) {
		switch filling := c.tool.disks[claim.UID].Filling; {
		case filling == model.HalfFilled || filling == model.Spoiled:
			c.fail(startsOnWholeData, "%s starts on %s, which is %s", pod.Name, claim.Name, filling)
		case filling == model.Whole || t.used.Has(claim.UID) || !asks:
		case c.restoring():
			c.fail(startsOnWholeData, "%s starts on %s, which is empty, before the restore has succeeded", pod.Name, claim.Name)
		case t.owed.Has(claim.Name):
			c.fail(startsOnWholeData, "%s starts on an empty %s, in place of the one that was restored", pod.Name, claim.Name)
		case hasLeader(c.spec()) && !t.led && !c.holdsRestored(pod):
			c.fail(startsOnWholeData, "%s starts empty before any instance has led with the restored data", pod.Name)
		default:
			c.note(copiedFromLeader, hasLeader(c.spec()))
		}
		t.used.Insert(claim.UID)
		t.owed.Delete(claim.Name)
	}
}

func (c *checker) checkRestoreRun(r *run) {
	for _, claim := range r.claims {
		// Nothing can keep somebody from having a Job start over. Its claims must then count for nothing.
		again := slices.ContainsFunc(c.tool.runs, func(other *run) bool { return other.job == r.job })
		switch {
		case c.theirs[claim.UID] && c.backups.robbed.Has(string(r.job)):
		case claim.Annotations[annotationForJob] != string(r.job) || c.theirs[claim.UID] || c.backups.used.Has(claim.UID):
			c.fail(restoresOnce, "%s writes to %s, which was not made for its Job", r.pod.Name, claim.Name)
		case c.tool.disks[claim.UID].Filling != model.Empty && (!again || !c.reached[jobSuspended]):
			c.fail(restoresOnce, "%s writes to %s, which is %s", r.pod.Name, claim.Name, c.tool.disks[claim.UID].Filling)
		}
	}
	job := model.Find[batchv1.Job](c.Objects, namespace, r.pod.Labels[batchv1.JobNameLabel])
	if r.kind != v1alpha1.JobRestore || job == nil || !metav1.IsControlledBy(job, c.workload()) {
		return
	}
	inUse := slices.ContainsFunc(model.All[corev1.PersistentVolumeClaim](c.Objects), func(claim *corev1.PersistentVolumeClaim) bool {
		return c.backups.used.Has(claim.UID) && claim.DeletionTimestamp == nil && (len(claim.OwnerReferences) == 0 || metav1.IsControlledBy(claim, c.workload()))
	})
	if c.backups.succeeded || inUse {
		c.fail(restoresOnce, "%s restores a Workload that has data", r.pod.Name)
	}
}
