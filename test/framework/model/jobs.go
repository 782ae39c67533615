package model

import (
	"reflect"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
)

// SyncJobs is the Job controller, for Jobs of one completion. A pod keeps a finalizer until it has been counted.
func (c *Cluster) SyncJobs() {
	for _, job := range All[batchv1.Job](c.Objects) {
		if !Finished(job) {
			c.syncJob(job)
		}
	}
	for _, pod := range All[corev1.Pod](c.Objects) {
		if owner := metav1.GetControllerOfNoCopy(pod); tracked(pod) && (owner == nil || c.owner(pod, *owner) == nil) {
			c.untrack(pod)
		}
	}
}

func (c *Cluster) syncJob(live *batchv1.Job) {
	job := live.DeepCopy()
	status, suspended := &job.Status, ptr.Deref(job.Spec.Suspend, false)
	if suspended {
		status.StartTime = nil
	} else if status.StartTime == nil {
		status.StartTime = new(c.stamp())
	}
	active := c.count(job)
	switch {
	case JobCondition(job, batchv1.JobFailureTarget) != nil:
	case status.Failed > ptr.Deref(job.Spec.BackoffLimit, 6):
		c.addCondition(job, batchv1.JobFailureTarget, batchv1.JobReasonBackoffLimitExceeded)
	case !Deadline(job).IsZero() && !c.now().Before(Deadline(job)):
		c.addCondition(job, batchv1.JobFailureTarget, batchv1.JobReasonDeadlineExceeded)
	}

	switch target := JobCondition(job, batchv1.JobFailureTarget); {
	case target != nil:
		for _, pod := range active {
			c.delete(pod)
		}
		// Failed waits for the pods to stop.
		if active = nil; !slices.ContainsFunc(c.PodsOf(job), func(pod *corev1.Pod) bool { return tracked(pod) || !ended(pod) }) {
			c.addCondition(job, batchv1.JobFailed, target.Reason)
		}
	case status.Succeeded > 0 && len(active) == 0:
		c.addCondition(job, batchv1.JobSuccessCriteriaMet, batchv1.JobReasonCompletionsReached)
		c.addCondition(job, batchv1.JobComplete, batchv1.JobReasonCompletionsReached)
		status.CompletionTime = new(c.stamp())
	case suspended:
		// These count as no failure, so a Job that is resumed starts over, whatever its backoffLimit.
		for _, pod := range active {
			c.delete(c.untrack(pod))
		}
		active = nil
	case len(active) == 0:
		active = append(active, c.createPodOf(job))
	}
	if status.Active = int32(len(active)); !reflect.DeepEqual(status, &live.Status) {
		c.Put(job)
	}
}

// count adds to the status the pods that are done, and returns the rest. One that is being deleted has failed, unless it has succeeded by now.
func (c *Cluster) count(job *batchv1.Job) (active []*corev1.Pod) {
	for _, pod := range c.PodsOf(job) {
		switch {
		case !ended(pod) && pod.DeletionTimestamp == nil:
			active = append(active, pod)
		case !tracked(pod):
		case pod.Status.Phase == corev1.PodSucceeded:
			job.Status.Succeeded++
			c.untrack(pod)
		default:
			job.Status.Failed++
			c.untrack(pod)
		}
	}
	return active
}

func (c *Cluster) createPodOf(job *batchv1.Job) *corev1.Pod {
	template := job.Spec.Template.DeepCopy()
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Namespace, pod.Name, pod.Finalizers = job.Namespace, job.Name+"-"+c.next(), []string{batchv1.JobTrackingFinalizer}
	pod.Labels = labels.Merge(pod.Labels, labels.Set{batchv1.JobNameLabel: job.Name, batchv1.ControllerUidLabel: string(job.UID)})
	pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(job, batchv1.SchemeGroupVersion.WithKind("Job"))}
	c.setDefaults(pod)
	c.Put(pod)
	return pod
}

func tracked(pod *corev1.Pod) bool {
	return slices.Contains(pod.Finalizers, batchv1.JobTrackingFinalizer)
}

func (c *Cluster) untrack(live *corev1.Pod) *corev1.Pod {
	pod := *live
	pod.Finalizers = nil
	if c.Put(&pod); pod.DeletionTimestamp != nil {
		c.delete(&pod)
	}
	return &pod
}

func (c *Cluster) addCondition(job *batchv1.Job, kind batchv1.JobConditionType, reason string) {
	job.Status.Conditions = append(job.Status.Conditions, batchv1.JobCondition{Type: kind, Status: corev1.ConditionTrue, Reason: reason, LastTransitionTime: c.stamp()})
}

// PodsOf leaves out those that were orphaned.
func (c *Cluster) PodsOf(job *batchv1.Job) []*corev1.Pod {
	return slices.DeleteFunc(All[corev1.Pod](c.Objects), func(pod *corev1.Pod) bool { return !metav1.IsControlledBy(pod, job) })
}

// JobCondition is nil if the Job lacks it.
func JobCondition(job *batchv1.Job, kind batchv1.JobConditionType) *batchv1.JobCondition {
	if i := slices.IndexFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool { return c.Type == kind }); i >= 0 {
		return &job.Status.Conditions[i]
	}
	return nil
}

// Finished is true once the controller has no more to do with a Job.
func Finished(job *batchv1.Job) bool {
	return JobCondition(job, batchv1.JobComplete) != nil || JobCondition(job, batchv1.JobFailed) != nil
}

// Deadline is zero for a Job that has none, or is suspended.
func Deadline(job *batchv1.Job) time.Time {
	if job.Spec.ActiveDeadlineSeconds == nil || job.Status.StartTime == nil {
		return time.Time{}
	}
	return job.Status.StartTime.Add(time.Duration(*job.Spec.ActiveDeadlineSeconds) * time.Second)
}
