package workload

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/operator/metrics"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/render"
)

// maxEventBytes is the API server's limit.
const maxEventBytes = 1024

// record names the related object, without which events of one reason would be merged into the first.
// It logs the event too, as the cluster keeps those for only an hour.
func (r *Reconciler) record(ctx context.Context, workload *v1alpha1.Workload, related runtime.Object, severity string, note plan.Note) {
	log.FromContext(ctx).Info(note.Message, "reason", note.Reason, "type", severity)
	message := strings.ToValidUTF8(note.Message[:min(len(note.Message), maxEventBytes)], "")
	r.events.Eventf(workload, related, severity, note.Reason, note.Reason, "%s", message)
}

// recordStep tells of a step that is done.
func (r *Reconciler) recordStep(ctx context.Context, workload *v1alpha1.Workload, written runtime.Object, step plan.Step) {
	if step.Event != nil {
		r.record(ctx, workload, written, corev1.EventTypeNormal, *step.Event)
	}
	if step.Failure != nil {
		r.record(ctx, workload, written, corev1.EventTypeWarning, *step.Failure)
	}
	for _, rotation := range step.Rotations {
		r.counters.Rotated(metrics.Of(workload), rotation)
	}
}

// recordStarts tells of all the pods that the tasks which are done have made.
func (r *Reconciler) recordStarts(ctx context.Context, workload *v1alpha1.Workload, tasks []plan.Task, errs []error) {
	var names []string
	var pod runtime.Object
	for i, task := range tasks {
		if errs[i] == nil && task.Starts {
			names, pod = append(names, task.Instance), task.Steps[len(task.Steps)-1].Object
		}
	}
	const mostNamed = 5
	message := "Created " + strings.Join(names[:min(len(names), mostNamed)], ", ")
	if len(names) > mostNamed {
		message += fmt.Sprintf(" and %d more", len(names)-mostNamed)
	}
	if len(names) > 0 {
		r.record(ctx, workload, pod, corev1.EventTypeNormal, plan.Note{Reason: "Created", Message: message})
	}
}

// recordJobs tells of the Jobs whose result has just entered the status.
func (r *Reconciler) recordJobs(ctx context.Context, workload *v1alpha1.Workload, before *v1alpha1.BackupStatus) {
	for _, kind := range render.JobKinds {
		was, is := before.Of(kind), workload.Status.Backup.Of(kind)
		if is.Job == "" || is.Number == was.Number && is.Phase == was.Phase {
			continue
		}
		job := &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: workload.Namespace, Name: is.Job}}
		switch is.Phase {
		case v1alpha1.JobSucceeded:
			r.record(ctx, workload, job, corev1.EventTypeNormal, plan.Note{Reason: "JobSucceeded", Message: "Job " + is.Job + " succeeded"})
		case v1alpha1.JobFailed:
			r.record(ctx, workload, job, corev1.EventTypeWarning, plan.Note{Reason: "JobFailed", Message: is.Message})
		case v1alpha1.JobRunning:
		}
	}
}

func (r *Reconciler) countEvictions(d *decision) {
	workload := d.snapshot.Workload
	r.counters.Release(metrics.Of(workload), func(pod string) bool {
		_, due := d.Evictions[pod]
		return !due && !d.snapshot.Parked.Has(pod)
	})
	for pod, eviction := range d.Evictions {
		if eviction.BlockedByBudget {
			r.counters.Blocked(metrics.Of(workload), pod)
		}
	}
}

// logStep names the object and never shows it, since it may be a Secret.
func logStep(ctx context.Context, step plan.Step, written client.Object, err error) {
	if logger := log.FromContext(ctx).V(1); logger.Enabled() {
		if written != nil && err == nil {
			logger = logger.WithValues("resourceVersion", written.GetResourceVersion())
		}
		logger.Info("Tried a step", "verb", string(step.Verb), "object", subjectOf(step), "dryRun", step.DryRun, "err", err)
	}
}

func subjectOf(step plan.Step) string {
	return reflect.TypeOf(step.Object).Elem().Name() + " " + step.Object.GetName()
}
