package diagnose

import (
	"fmt"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/internal/workload/observe"
)

// AwaitsBackup is the message for an instance whose disruption would interrupt one.
func AwaitsBackup(s *observe.State, name string, job *observe.Job, why string) string {
	return fmt.Sprintf("%s waits until Job %s has backed up %s, or until %s (backup.holdSeconds): %s",
		name, job.Name, job.Record.Instance, job.Record.Began.Add(s.Backups.Hold()).UTC().Format(time.RFC3339), why)
}

// JobNotStarted says what keeps a Job's pod from starting, or is empty. The pod may be nil, and claims are those made for it.
func JobNotStarted(pod *corev1.Pod, claims []*corev1.PersistentVolumeClaim) string {
	if pod == nil {
		return ""
	}
	if observe.Unschedulable(pod) {
		message := Join("its pod is not scheduled", SchedulerMessage(pod))
		for _, claim := range claims {
			if claim.Status.Phase == corev1.ClaimPending && strings.Contains(message, "PersistentVolumeClaims") {
				message += fmt.Sprintf("; claim %s of storage class %q is Pending", claim.Name, ptr.Deref(claim.Spec.StorageClassName, ""))
			}
		}
		return message
	}
	for _, status := range observe.ContainerStatuses(pod) {
		if observe.Stuck(&status) {
			return Container(&status)
		}
	}
	return ""
}

// JobFailure says how the pod of a Job failed, and where to look. It leaves out the container's own words, which could hold a secret.
func JobFailure(job *batchv1.Job, pod *corev1.Pod) string {
	for _, status := range observe.ContainerStatuses(pod) {
		end := status.State.Terminated
		switch {
		case end == nil || end.ExitCode == 0:
		case end.Reason == "OOMKilled":
			return Container(&status) + "; raise backup.memory"
		case end.Reason == "StartError":
			return Container(&status) + "; check that the image has the command"
		default:
			return fmt.Sprintf("%s; see `kubectl -n %s logs job/%s -c %s`", Container(&status), job.Namespace, job.Name, status.Name)
		}
	}
	return Join("its pod has ended", pod.Status.Reason, pod.Status.Message)
}
