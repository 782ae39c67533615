package workload

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/workload/plan"
)

// A refused task is tried again after failureRetry, and then after twice as long each time, up to these.
const (
	maxRefusalWait = time.Minute
	// maxGrowthWait is longer since no pod waits for it, and storage that cannot grow seldom learns to.
	maxGrowthWait = 5 * time.Minute
)

// taskKind groups the tasks that one policy or quota would refuse alike.
type taskKind struct {
	verb   plan.Verb
	object reflect.Type
}

// taskKey has the object's version, since any change to it may be the cure.
type taskKey struct{ name, version string }

func identify(task plan.Task) (taskKind, taskKey) {
	last := task.Steps[len(task.Steps)-1]
	return taskKind{last.Verb, reflect.TypeOf(last.Object)}, taskKey{last.Object.GetName(), last.Object.GetResourceVersion()}
}

func (k taskKind) wait(round int) time.Duration {
	longest := maxRefusalWait
	if k == (taskKind{plan.Patch, reflect.TypeFor[*corev1.PersistentVolumeClaim]()}) {
		longest = maxGrowthWait
	}
	return min(failureRetry<<min(round-1, 10), longest)
}

// backoff holds back the tasks of one generation of a Workload that the cluster has refused.
type backoff map[taskKind]*refusals

type refusals struct {
	rounds  int
	retryAt time.Time
	failure plan.StepFailure
	// tasks has the round in which each was last refused, or zero for one that has yet to have its turn.
	tasks map[taskKey]int
}

func (b backoff) round(task plan.Task) int {
	if kind, key := identify(task); b[kind] != nil {
		return b[kind].tasks[key]
	}
	return 0
}

func (b backoff) holds(task plan.Task, now time.Time) bool {
	kind, key := identify(task)
	if b[kind] == nil || !now.Before(b[kind].retryAt) {
		return false
	}
	_, known := b[kind].tasks[key]
	return known
}

// due puts those that were refused longest ago first, so that a few that always are cannot keep out the rest.
func (b backoff) due(tasks []plan.Task, now time.Time) []plan.Task {
	if len(b) == 0 {
		return tasks
	}
	due := slices.DeleteFunc(slices.Clone(tasks), func(task plan.Task) bool { return b.holds(task, now) })
	slices.SortStableFunc(due, func(x, y plan.Task) int { return cmp.Compare(b.round(x), b.round(y)) })
	return due
}

// after is the backoff once the tasks that were due have been tried, each with its error. It forgets what is no longer planned.
func (b backoff) after(planned, tried []plan.Task, errs []error, began, now time.Time) backoff {
	next := backoff{}
	of := func(kind taskKind) *refusals {
		if next[kind] == nil {
			next[kind] = new(*cmp.Or(b[kind], &refusals{}))
			next[kind].tasks = map[taskKey]int{}
		}
		return next[kind]
	}
	for i, task := range tried {
		if failure := finalFailure(errs[i]); failure != nil {
			kind, key := identify(task)
			refused := of(kind)
			if !began.Before(refused.retryAt) {
				refused.rounds++
				refused.retryAt, refused.failure = now.Add(kind.wait(refused.rounds)), *failure
			}
			refused.tasks[key] = refused.rounds
		}
	}
	for i, task := range tried {
		if kind, key := identify(task); errors.Is(errs[i], errSkipped) && next[kind] != nil {
			next[kind].tasks[key] = b.round(task)
		}
	}
	for _, task := range planned {
		if kind, key := identify(task); b.holds(task, began) {
			of(kind).tasks[key] = b.round(task)
		}
	}
	return next
}

// failures are in an order that does not change from pass to pass, as the status has only the first.
func (b backoff) failures() (all []plan.StepFailure) {
	for _, refused := range b {
		all = append(all, refused.failure)
	}
	slices.SortFunc(all, func(x, y plan.StepFailure) int { return cmp.Compare(x.Message, y.Message) })
	return all
}

// retryAfter is zero if nothing is held back.
func (b backoff) retryAfter(now time.Time) (soonest time.Duration) {
	for _, refused := range b {
		wait := max(refused.retryAt.Sub(now), time.Millisecond)
		soonest = min(wait, cmp.Or(soonest, wait))
	}
	return soonest
}
