package backup

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diagnose"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// podLag is how far the watch of pods may be behind that of Jobs.
const podLag = 10 * time.Second

// result is how a Job stands.
type result struct {
	phase v1alpha1.JobPhase
	// message says how it failed, or what keeps it from starting.
	message string
}

var running = result{phase: v1alpha1.JobRunning}

func failed(job string, format string, args ...any) result {
	return result{v1alpha1.JobFailed, "Job " + job + " " + fmt.Sprintf(format, args...)}
}

// judge takes only a pod that ran to its end undisturbed for a success, as a tool that is told to stop may exit with 0.
func (p *planner) judge(job *observe.Job) result {
	var pod *corev1.Pod
	if len(job.Pods) > 0 {
		pod = job.Pods[0]
	}
	failure, completion := job.Condition(batchv1.JobFailed, batchv1.JobFailureTarget), job.Condition(batchv1.JobComplete)
	switch {
	case job.DeletionTimestamp != nil:
		return failed(job.Name, "was deleted")
	case failure.Reason == batchv1.JobReasonDeadlineExceeded, pod != nil && p.pastDeadline(job) && disrupted(pod):
		// Kubernetes deletes the pod before it says why.
		return failed(job.Name, "did not end within %s; raise backup.timeoutSeconds if it needs longer", time.Duration(ptr.Deref(job.Spec.ActiveDeadlineSeconds, 0))*time.Second)
	case job.Record.Resumed && ptr.Deref(job.Spec.Suspend, false):
		return failed(job.Name, "was interrupted, as somebody suspended it")
	case !job.Record.Resumed && !ptr.Deref(job.Spec.Suspend, false), job.Record.Resumed && job.Generation > job.Record.ResumedAs && job.Kind != v1alpha1.JobBackup:
		// One that is suspended and resumed gets a second pod, and no trace of the first is left.
		return failed(job.Name, "may have run twice or too soon, as somebody changed its spec")
	case len(job.Pods) > 1 || pod != nil && disrupted(pod) || pod == nil && failure.Type != "":
		return failed(job.Name, "was interrupted, as its pod was deleted or evicted")
	case pod != nil && slices.ContainsFunc(observe.ContainerStatuses(pod), func(status corev1.ContainerStatus) bool { return status.RestartCount > 0 }):
		return failed(job.Name, "was interrupted, as its node started the command again")
	case pod != nil && pod.Status.Phase == corev1.PodFailed:
		return failed(job.Name, "failed: %s", diagnose.JobFailure(job.Job, pod))
	case job.Kind == v1alpha1.JobBackup && !p.sourceRuns(job):
		return failed(job.Name, "was interrupted, as %s stopped while it was being read", job.Record.Instance)
	case completion.Type != "" && pod != nil && pod.Status.Phase == corev1.PodSucceeded:
		return result{phase: v1alpha1.JobSucceeded}
	case completion.Type != "" && pod == nil && p.s.Clock.Waited(completion.LastTransitionTime.Time, podLag):
		return failed(job.Name, "may have been interrupted, as its pod is gone")
	case job.Finished():
		return running
	case !p.s.Owns(job):
		return failed(job.Name, "was left by an earlier Workload")
	case pod != nil && observe.NodeLost(p.s.Nodes[pod.Spec.NodeName]):
		return failed(job.Name, "was interrupted, as node %s was lost", pod.Spec.NodeName)
	case pod != nil && started(pod):
		return running
	}
	return p.judgeStart(job, pod)
}

// judgeStart is for a Job that has done nothing yet. The pod may be nil.
func (p *planner) judgeStart(job *observe.Job, pod *corev1.Pod) result {
	if again, wanted := p.jobFor(job); !wanted || again.Revision(p.s.Workload) != job.Record.Revision {
		return failed(job.Name, "was stopped before it started, as the spec has changed")
	}
	if pod != nil {
		for _, status := range observe.ContainerStatuses(pod) {
			if advice := diagnose.RootAdvice(&status); advice != "" {
				return failed(job.Name, "cannot start: %s", advice)
			}
		}
	}
	cause := diagnose.JobNotStarted(pod, slices.DeleteFunc(slices.Clone(p.s.Backups.Claims), func(claim *corev1.PersistentVolumeClaim) bool { return record.JobOf(claim) != job.UID }))
	switch {
	case job.Record.Resumed && p.s.Clock.Waited(job.Record.Began.Time, p.s.Policy.Deadline), !job.Record.Resumed && p.s.Clock.Waited(job.Record.Began.Time, 2*p.s.Policy.Deadline):
		return failed(job.Name, "did not start within rollout.progressDeadlineSeconds: %s", cmp.Or(cause, "see the events"))
	case cause != "":
		return result{v1alpha1.JobRunning, "Job " + job.Name + " has yet to start: " + cause}
	}
	return running
}

func (p *planner) pastDeadline(job *observe.Job) bool {
	limit, start := job.Spec.ActiveDeadlineSeconds, job.Status.StartTime
	return limit != nil && start != nil && !p.s.Now.Before(start.Add(time.Duration(*limit)*time.Second))
}

func disrupted(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp != nil || (&observe.Pod{Pod: pod}).Condition(corev1.DisruptionTarget).Status == corev1.ConditionTrue
}

func started(pod *corev1.Pod) bool {
	return slices.ContainsFunc(observe.ContainerStatuses(pod), func(status corev1.ContainerStatus) bool {
		return status.State.Running != nil || status.State.Terminated != nil
	})
}

// sourceRuns guards against a tool that takes the end of its input for the end of the data.
func (p *planner) sourceRuns(job *observe.Job) bool {
	source := p.s.PodOf[job.Record.Instance]
	return source.Live() && source.Running(v1alpha1.MainContainer) && !observe.NodeLost(p.s.Nodes[source.Spec.NodeName]) &&
		source.Container(v1alpha1.MainContainer).ContainerID == job.Record.SourceContainer
}

// note makes a Job the one that the status describes. A failure is counted once for each number.
func (p *planner) note(status *v1alpha1.JobStatus, job *observe.Job, r result) {
	if job.Record.Number > status.Number {
		status.Number, status.Phase, status.EndTime = job.Record.Number, v1alpha1.JobRunning, nil
		status.StartTime, status.ObservedGeneration = new(job.Record.Began), job.Record.Generation
	}
	status.Job = job.Name
	if job.Kind != v1alpha1.JobVerify {
		status.Instance = job.Record.Instance
	}
	p.end(status, r)
}

func (p *planner) end(status *v1alpha1.JobStatus, r result) {
	if r.phase != v1alpha1.JobRunning && status.Phase == v1alpha1.JobRunning {
		status.EndTime = new(metav1.NewTime(p.s.Now).Rfc3339Copy())
		if r.phase == v1alpha1.JobSucceeded {
			status.Failures, status.LastSuccessStartTime = 0, status.StartTime
		} else {
			status.Failures++
		}
	}
	status.Phase, status.Message = r.phase, r.message
}

// busy is true while a Job of this kind could still be at work. A pod that no node answers for must not stop them for ever.
func (p *planner) busy(kind v1alpha1.JobKind) bool {
	return slices.ContainsFunc(p.s.Backups.Of(kind), (*observe.Job).Active) ||
		slices.ContainsFunc(p.s.JobPods, func(pod *corev1.Pod) bool {
			return pod.Labels[v1alpha1.LabelJob] == string(kind) && !render.Ended(pod) && !p.s.Unreachable(&observe.Pod{Pod: pod})
		})
}
