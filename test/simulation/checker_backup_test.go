package simulation

import (
	"fmt"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

const (
	keptJobs = 3
	// mostJobsAMinute is of one kind and one instance. Edits and deletions can each call for another.
	mostJobsAMinute = 12
)

type backupTracker struct {
	restoreTracker
	// made has every Job, oldest first.
	made map[v1alpha1.JobKind][]madeJob
	// lastSuccess is when the last backup began that the status has counted, under specs[successSpec]. It is lost with the status.
	lastSuccess time.Time
	successSpec int
	// asked is set once the user has asked this Workload for a backup, or for its schedules.
	asked bool
	// cutOff are the pods that have been on a lost node, and cordoned the nodes that have been so.
	cutOff   sets.Set[types.UID]
	cordoned sets.Set[string]
}

type madeJob struct {
	*batchv1.Job
	at   time.Time
	spec int
}

func (c *checker) followBackups() {
	c.backups = &backupTracker{
		restoreTracker: restoreTracker{used: sets.New[types.UID](), owed: sets.New[string](), robbed: sets.New[string]()},
		made:           map[v1alpha1.JobKind][]madeJob{}, cutOff: sets.New[types.UID](), cordoned: sets.New[string](),
	}
	c.tool.beginning = c.checkRun
	c.watchers = append(c.watchers, c.watchBackups, c.watchRestoredData, c.watchHold)
}

func (c *checker) watchBackups(change model.Change) {
	switch after := change.After.(type) {
	case *batchv1.Job:
		if failed := model.JobCondition(after, batchv1.JobFailed); change.Before == nil {
			c.checkNewJob(after)
		} else if failed != nil {
			c.note(jobTimedOut, failed.Reason == batchv1.JobReasonDeadlineExceeded)
		}
	case *corev1.Node:
		if after.Spec.Unschedulable {
			c.backups.cordoned.Insert(after.Name)
		}
		for _, pod := range c.PodsOn(after.Name) {
			if c.Lost(after.Name) {
				c.backups.cutOff.Insert(pod.UID)
			}
		}
	case *v1alpha1.Workload:
		t, status := c.backups, &after.Status.Backup
		// Jobs that were orphaned pass the permission on, with the instances that they have read.
		inherits := slices.ContainsFunc(c.Objects["Job"], func(job model.Object) bool {
			return kindOfJob(job) == v1alpha1.JobBackup && len(job.GetOwnerReferences()) == 0
		})
		t.asked = t.asked && (change.Before != nil || inherits) || !ptr.Deref(backupOf(&after.Spec).Suspend, true) || !lastRequest(&after.Spec).Before(after.CreationTimestamp.Time)
		if status.LastSuccess == nil {
			t.lastSuccess = time.Time{}
		}
		if before, ok := change.Before.(*v1alpha1.Workload); ok && c.actor == byOperator {
			c.checkResults(&before.Status.Backup, status)
			c.note(heldForBackup, meta.FindStatusCondition(after.Status.Conditions, v1alpha1.ConditionReconciling).Reason == v1alpha1.ReasonWaitingForBackup)
			c.note(restoredSuspended, t.succeeded && !t.asked && status.Backups.Blocked != "")
		}
	}
}

func backupOf(spec *v1alpha1.WorkloadSpec) v1alpha1.Backup {
	return ptr.Deref(spec.Backup, v1alpha1.Backup{})
}

func lastRequest(spec *v1alpha1.WorkloadSpec) (last time.Time) {
	for _, request := range spec.Backups {
		last = later(last, request.At.Time)
	}
	return last
}

// checkResults goes by the time at which the Job began, since its name may have been used again.
func (c *checker) checkResults(before, after *v1alpha1.BackupStatus) {
	for kind, reached := range map[v1alpha1.JobKind]state{v1alpha1.JobBackup: backupCounted, v1alpha1.JobVerify: verified} {
		was, is := before.Of(kind), after.Of(kind)
		if is.Phase != v1alpha1.JobSucceeded || was.Phase == is.Phase && was.Number == is.Number {
			continue
		}
		jobs := c.backups.made[kind]
		i := slices.IndexFunc(jobs, func(job madeJob) bool {
			return job.Name == is.Job && !job.at.Before(is.StartTime.Time) &&
				slices.ContainsFunc(c.tool.runs, func(r *run) bool { return r.job == job.UID && r.step == kind && r.sound })
		})
		if i < 0 {
			c.fail(countsOnlyWhole, "%s did not do all its work, and counts as a success", is.Job)
		} else if c.reached[reached] = true; kind == v1alpha1.JobBackup {
			c.backups.lastSuccess, c.backups.successSpec = is.StartTime.Time, max(jobs[i].spec-1, 0)
		}
	}
}

func (c *checker) checkNewJob(job *batchv1.Job) {
	t, kind := c.backups, kindOfJob(job)
	t.made[kind] = append(t.made[kind], madeJob{job, c.now, c.passBegan})
	recent := 0
	for _, other := range t.made[kind] {
		if c.Since(other.at) < time.Minute && (kind != v1alpha1.JobRestore || subjectOf(other.Job) == subjectOf(job)) {
			recent++
		}
	}
	if recent > mostJobsAMinute {
		c.fail(backsOff, "%s is one of %d in a minute", job.Name, recent)
	}
	// A pass that began under a Workload that has gone makes only garbage.
	if kind != v1alpha1.JobBackup || !metav1.IsControlledBy(job, c.workload()) {
		return
	}
	switch {
	case c.restoring():
		c.fail(sparesOrigin, "%s comes before the restore has succeeded", job.Name)
	case (t.succeeded || c.spec().RestoreFrom != "") && !t.asked:
		c.fail(sparesOrigin, "%s backs up a restored Workload, and nobody has asked for that", job.Name)
	case !t.lastSuccess.IsZero() && !slices.ContainsFunc(c.specs[t.successSpec:], c.backupIsDue):
		c.fail(keepsToSchedule, "%s is not due: the one of %s has succeeded", job.Name, t.lastSuccess.Format(time.TimeOnly))
	case !c.inSomeSpec(func(spec *v1alpha1.WorkloadSpec) bool {
		return !ptr.Deref(backupOf(spec).Suspend, false) || lastRequest(spec).After(t.lastSuccess)
	}):
		c.fail(keepsToSchedule, "%s comes while the schedules are suspended", job.Name)
	}
}

func (c *checker) backupIsDue(spec *v1alpha1.WorkloadSpec) bool {
	last, period := c.backups.lastSuccess, periods[backupOf(spec).Schedule]
	switch {
	case lastRequest(spec).After(last):
		return true
	case period == 0:
		return false
	case spec.Backup.Schedule[0] == '@':
		// An interval runs from when it was set, or from the last scheduled success.
		return c.Since(last) >= period || spec != c.spec() || len(spec.Backups) > 0
	}
	return c.now.Truncate(period).After(last)
}

// subjectOf is the instance that a Job reads or fills.
func subjectOf(job *batchv1.Job) string {
	return model.Variable(&corev1.Pod{Spec: job.Spec.Template.Spec}, "PODSTEAD_INSTANCE")
}

// checkRun sees each as it begins. One that no node answers for cannot be waited for.
func (c *checker) checkRun(r *run) {
	if r.step == v1alpha1.JobRestore {
		c.checkRestoreRun(r)
	}
	for _, other := range c.tool.running() {
		if r.kind == v1alpha1.JobBackup && other.kind == r.kind && other.job != r.job && !c.backups.cutOff.Has(other.pod.UID) {
			c.fail(backsUpInTurn, "%s begins while %s runs", r.pod.Name, other.pod.Name)
		}
	}
}

// unmetBackups says what has yet to succeed since the faults ended.
func (c *checker) unmetBackups(since time.Time) string {
	workload, t := c.workload(), c.backups
	backup, status := workload.Spec.Backup, &workload.Status.Backup
	began := func(jobs *v1alpha1.JobStatus) time.Time {
		return ptr.Deref(jobs.LastSuccessStartTime, metav1.Time{}).Time
	}
	scheduled := !ptr.Deref(backup.Suspend, (t.succeeded || workload.Spec.RestoreFrom != "") && status.LastSuccess == nil)
	// A verification is given up after a few attempts.
	verifies := backup.Verify != nil && status.LastSuccess != nil && status.Verifications.Failures < 3
	switch asked := lastRequest(&workload.Spec); {
	case c.restoring():
		return "the restore has not succeeded"
	case scheduled && backup.Schedule != "" && began(&status.Backups).Before(since):
		return "no scheduled backup has succeeded"
	case scheduled && verifies && backup.Verify.Schedule != "" && began(&status.Verifications).Before(since):
		return "no scheduled verification has succeeded"
	case asked.Before(workload.CreationTimestamp.Time):
	case began(&status.Backups).Before(asked):
		return "the backup that was asked for has not succeeded"
	case verifies && workload.Spec.Backups[0].Verify && began(&status.Verifications).Before(asked):
		return "the verification that was asked for has not succeeded"
	}
	return ""
}

// leftByJobs names what must not outlast them.
func (c *checker) leftByJobs() string {
	count := map[v1alpha1.JobKind]int{}
	for _, object := range c.Every() {
		amiss := forJob(object)
		switch object := object.(type) {
		case *batchv1.Job:
			count[kindOfJob(object)]++
			amiss = !model.Finished(object) || count[kindOfJob(object)] > keptJobs
		case *corev1.Pod:
			amiss = model.RunsOnce(object) && (len(object.OwnerReferences) == 0 || object.DeletionTimestamp != nil)
		}
		if amiss {
			return fmt.Sprintf("%s is left: %s", title(object), describe(object))
		}
	}
	for _, kind := range jobKinds {
		if c.workload().Status.Backup.Of(kind).Phase == v1alpha1.JobRunning {
			return "the status says " + describe(c.workload())
		}
	}
	return ""
}
