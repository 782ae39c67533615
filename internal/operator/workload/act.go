package workload

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/operator/pace"
	"github.com/podstead/podstead/internal/workload/plan"
)

// maxFailures ends a pass's tasks of one kind early: what refuses one instance usually refuses thousands.
const maxFailures = 32

var (
	errSkipped     = errors.New("too many tasks of its kind have failed")
	errPlanExpired = errors.New("the plan is too old to act on")
	errPoolFull    = errors.New("too many commands are running")
)

// outcome is how a plan went.
type outcome struct {
	failures []plan.StepFailure
	// raced is set if something changed between observing and acting.
	raced bool
	// retry is how soon what was not done is to be tried again, or zero.
	retry time.Duration
	err   error
}

func (o *outcome) retryAfter(wait time.Duration) {
	o.retry = min(cmp.Or(o.retry, wait), cmp.Or(wait, o.retry))
}

func (o *outcome) note(err error) {
	var failure *stepError
	switch {
	case err == nil, errors.Is(err, errSkipped):
	case errors.Is(err, errPoolFull):
		o.retryAfter(raceRetry)
	case errors.As(err, &failure):
		o.failures = append(o.failures, failure.StepFailure)
		o.retryAfter(failureRetry)
	case lostRace(err):
		o.raced = true
		o.retryAfter(raceRetry)
	default:
		o.err = cmp.Or(o.err, err)
		o.failures = append(o.failures, plan.StepFailure{Note: plan.Note{Reason: v1alpha1.ReasonRetrying, Message: err.Error()}})
	}
}

func (o *outcome) recheck(planned time.Duration) time.Duration {
	o.retryAfter(planned)
	return min(o.retry, pace.MaxWait)
}

// stages are run one after another, for as long as all tasks of one are done.
func stages(d *decision) [][]plan.Task {
	if len(d.Prerequisites) == 0 {
		return [][]plan.Task{d.Tasks}
	}
	return [][]plan.Task{{{Steps: d.Prerequisites}}, d.Tasks}
}

func (r *Reconciler) act(ctx context.Context, d *decision) outcome {
	snapshot := d.snapshot
	memory := r.memories.get(snapshot.Workload)
	var planned, tried []plan.Task
	var errs []error
	for _, stage := range stages(d) {
		due := memory.backoff.due(stage, snapshot.Now)
		planned, tried = append(planned, stage...), append(tried, due...)
		errs = append(errs, r.runAll(ctx, snapshot.Workload, due, d.freshAt.Add(memory.planLifetime))...)
		if len(tried) < len(planned) || cmp.Or(errs...) != nil {
			break
		}
	}
	r.recordStarts(ctx, snapshot.Workload, tried, errs)
	memory.backoff = memory.backoff.after(planned, tried, errs, snapshot.Now, r.clock.Now())
	memory.planLifetime = nextPlanLifetime(memory.planLifetime, tried, errs)

	result := outcome{failures: memory.backoff.failures(), retry: memory.backoff.retryAfter(r.clock.Now())}
	if d.partial {
		result.note(errPlanExpired)
	}
	for _, err := range errs {
		if finalFailure(err) == nil {
			result.note(err)
		}
	}
	return result
}

func nextPlanLifetime(last time.Duration, tasks []plan.Task, errs []error) time.Duration {
	next := last
	for i, task := range tasks {
		if errors.Is(errs[i], errPlanExpired) {
			next = min(2*last, maxPlanLifetime)
		} else if task.NeedsFreshRead && !errors.Is(errs[i], errSkipped) {
			return minPlanLifetime
		}
	}
	return next
}

// runAll returns the error of each task.
func (r *Reconciler) runAll(ctx context.Context, workload *v1alpha1.Workload, tasks []plan.Task, expiry time.Time) []error {
	errs := slices.Repeat([]error{errSkipped}, len(tasks))
	var mu sync.Mutex
	failures := map[taskKind]int{}
	count := func(kind taskKind, more int) int {
		mu.Lock()
		defer mu.Unlock()
		failures[kind] += more
		return failures[kind]
	}
	r.together(ctx, len(tasks), func(i int) {
		task := tasks[i]
		kind, _ := identify(task)
		if count(kind, 0) >= maxFailures {
			return
		}
		errs[i] = r.run(ctx, workload, task, expiry)
		if failure, ok := errors.AsType[*stepError](errs[i]); ok {
			failure.ForJob = task.ForJob
		}
		if errs[i] == nil || lostRace(errs[i]) || errors.Is(errs[i], errPoolFull) || ctx.Err() != nil {
			return
		}
		count(kind, 1)
		if task.Undo != nil {
			// If this fails too, a later pass runs into the same error and tries again.
			_ = r.run(ctx, workload, *task.Undo, expiry)
			r.record(ctx, workload, task.Steps[0].Object, corev1.EventTypeWarning, plan.Note{Reason: "DrainCalledOff", Message: errs[i].Error()})
		}
	})
	return errs
}

// run sends no step of a task that needs a fresh read after the expiry.
func (r *Reconciler) run(ctx context.Context, workload *v1alpha1.Workload, task plan.Task, expiry time.Time) error {
	var last client.Object
	fsGroupRefused := false
	for _, step := range task.Steps {
		if task.NeedsFreshRead && r.clock.Now().After(expiry) {
			return errPlanExpired
		}
		if step.Verb == plan.Exec {
			if !r.commands.Start(ctx, client.ObjectKeyFromObject(workload), step.Object, step.Command) {
				return errPoolFull
			}
			logStep(ctx, step, nil, nil)
			continue
		}
		// A Job is accepted whatever its pod is, so it goes by the dry run of that pod.
		if step.DefaultFSGroup && fsGroupRefused {
			step = withoutFSGroup(step)
		}
		written, err := r.write(ctx, step)
		if step.DefaultFSGroup && refused(step, err) && strings.Contains(err.Error(), "fsGroup") {
			fsGroupRefused = true
			written, err = r.write(ctx, withoutFSGroup(step))
			step.Event = &plan.Note{Reason: "FSGroupRefused", Message: "Left the fsGroup of " + step.Object.GetName() + " to the cluster, which refuses the default one"}
		}
		logStep(ctx, step, written, err)
		if !step.DryRun {
			r.written.add(workload, step.Verb, written, err, r.clock.Now())
		}
		if step.IfRefused != nil && refused(step, err) && ctx.Err() == nil {
			if step.Warning != nil {
				r.record(ctx, workload, step.Object, corev1.EventTypeWarning, plan.Note{Reason: step.Warning.Reason, Message: fmt.Sprint(step.Warning.Message, ": ", err)})
			}
			return r.run(ctx, workload, plan.Task{Steps: []plan.Step{*step.IfRefused}}, expiry)
		}
		if step.DryRun && (err == nil || expectedInDryRun(step, err)) {
			continue
		}
		if err != nil {
			return r.explain(ctx, workload, step, err)
		}
		if last = step.Object; written != nil {
			last = written
		}
		r.recordStep(ctx, workload, last, step)
	}
	if task.Event != nil {
		r.record(ctx, workload, last, corev1.EventTypeNormal, *task.Event)
	}
	return nil
}
