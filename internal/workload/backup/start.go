package backup

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
	"github.com/podstead/podstead/internal/workload/rotate"
)

// firstRetry is the wait after a failure. It doubles with each that follows.
const firstRetry = 10 * time.Second

const earlierPod = "the pod of an earlier Job has yet to stop"

// retries bound the attempts that follow a failure while nothing changes.
type retries struct {
	longestWait time.Duration
	// attempts is 0 for no limit. Each restore makes new volumes, which a storage class may retain.
	attempts int32
}

var retriesOf = map[v1alpha1.JobKind]retries{
	v1alpha1.JobBackup:  {longestWait: time.Hour},
	v1alpha1.JobVerify:  {longestWait: time.Hour, attempts: 3},
	v1alpha1.JobRestore: {longestWait: 10 * time.Minute, attempts: 10},
}

func exhausted(kind v1alpha1.JobKind, status *v1alpha1.JobStatus) bool {
	return retriesOf[kind].attempts > 0 && status.Failures >= retriesOf[kind].attempts
}

// mayRetry is true at once if the spec or a source has changed since the failure began, as that may be the fix.
func (p *planner) mayRetry(kind v1alpha1.JobKind) bool {
	status := p.Status.Of(kind)
	changed := func(g observe.GrantState) bool {
		return g.Desired.Changed.Truncate(plan.TimestampPrecision).After(status.StartTime.Time)
	}
	grants := p.s.GrantsOfJob(p.s.Catalog.Current[""], instance.Instance{Name: status.Instance}, nil)
	if status.ObservedGeneration != p.s.Workload.Generation || slices.ContainsFunc(grants, changed) {
		return true
	}
	wait := min(firstRetry<<min(max(status.Failures-1, 0), 16), retriesOf[kind].longestWait)
	return !exhausted(kind, status) && p.s.Clock.Reached(status.EndTime.Add(wait))
}

// missingContent says which grant a Job would lack, or is empty.
func (p *planner) missingContent(job render.JobFor) string {
	for _, g := range p.s.GrantsOfJob(job.Template, job.Instance, nil) {
		if g.Desired.Missing != "" {
			return g.Desired.Missing
		}
	}
	return ""
}

// jobFor is what a Job would be rendered from now. It fails if the instance is no longer there.
func (p *planner) jobFor(job *observe.Job) (render.JobFor, bool) {
	again := render.JobFor{Kind: job.Kind, Number: job.Record.Number}
	if pod := p.s.PodOf[job.Record.Instance]; job.Kind == v1alpha1.JobBackup && pod != nil {
		again.Instance, again.Template = pod.Instance, p.templateOf(pod)
	} else if of := p.s.WantedInstance(job.Record.Instance); of != nil {
		again.Instance, again.Template = of.Instance, of.Target
	}
	return again, again.Template != nil
}

// create tries the pod first, since only events would tell of its refusal once the Job exists.
func (p *planner) create(job render.JobFor, held record.Job) {
	workload, defaulted := p.s.Workload, job.Template.HasDefaultFSGroup()
	held.Number, held.Instance, held.Revision = job.Number, job.Instance.Name, job.Revision(workload)
	held.Began, held.Generation = metav1.NewTime(p.s.Now).Rfc3339Copy(), workload.Generation
	object := job.Job(workload)
	record.SetJob(object, held)
	p.add(job.Kind, nil,
		plan.Step{Verb: plan.Create, Object: job.Pod(workload), DryRun: true, DefaultFSGroup: defaulted},
		plan.Step{Verb: plan.Create, Object: object, DefaultFSGroup: defaulted})
}

// resume lets a Job run once each of its claims and Secrets is one that was made for it. It returns what keeps it from that.
func (p *planner) resume(job *observe.Job) (missing string) {
	wanted, ok := p.jobFor(job)
	if job.Record.Resumed || !ok {
		return ""
	}
	if job.Kind == v1alpha1.JobRestore && slices.ContainsFunc(p.s.JobPods, p.strays) {
		return earlierPod
	}
	var steps []plan.Step
	for _, g := range p.s.GrantsOfJob(wanted.Template, wanted.Instance, job) {
		if g.Desired.Missing != "" {
			return g.Desired.Missing
		} else if g.Secret == nil || g.Stale {
			steps = append(steps, rotate.StoreForJob(p.s, &g, job))
		}
	}
	for _, claim := range wanted.Claims(p.s.Workload) {
		made := func(found *corev1.PersistentVolumeClaim) bool {
			return found.Name == claim.Name && record.JobOf(found) == job.UID
		}
		// If any other has the name, this fails, and the Job stays suspended.
		if record.SetJobOf(&claim.ObjectMeta, job.UID); !slices.ContainsFunc(p.s.Backups.Claims, made) {
			steps = append(steps, plan.Step{Verb: plan.Create, Object: claim})
		}
	}
	resumed, held := job.DeepCopy(), job.Record
	resumed.Spec.Suspend, held.Resumed, held.ResumedAs = new(false), true, job.Generation+1
	record.SetJob(resumed, held)
	p.add(job.Kind, plan.Notef("JobStarted", "Started Job %s", job.Name), append(steps, plan.Step{Verb: plan.Patch, Base: job.Job, Object: resumed})...)
	return ""
}

// strays is true of a restore's pod that has outlasted its Job and has yet to be scheduled. It would take any new claim of the right name.
func (p *planner) strays(pod *corev1.Pod) bool {
	return pod.Labels[v1alpha1.LabelJob] == string(v1alpha1.JobRestore) && pod.Spec.NodeName == "" && pod.DeletionTimestamp == nil && !render.Ended(pod) &&
		!slices.ContainsFunc(p.s.Backups.Jobs, func(job *observe.Job) bool { return metav1.IsControlledBy(pod, job) })
}

// add is for steps that must rest on a fresh read of all the Workload's objects, as every step here must.
func (p *planner) add(kind v1alpha1.JobKind, event *plan.Note, steps ...plan.Step) {
	if kind == v1alpha1.JobRestore {
		kind = ""
	}
	p.Add(&plan.Task{Steps: steps, NeedsFreshRead: true, ForJob: kind, Event: event})
}
