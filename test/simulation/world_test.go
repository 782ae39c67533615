package simulation

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

const (
	namespace         = "ns"
	name              = "w"
	operatorNamespace = "podstead-system"
)

var epoch = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// actor is whoever changes an object.
type actor string

const (
	// byOperator is its controller of Workloads, and the next three are its others.
	byOperator  actor = "operator"
	byEvictor   actor = "evictor"
	byAnnotator actor = "annotator"
	byClasses   actor = "classes"

	byUser       actor = "user"
	byNeighbour  actor = "neighbour"
	byDrain      actor = "drain"
	byNode       actor = "node"
	byKubernetes actor = "kubernetes"
	byDisaster   actor = "disaster"
	byVelero     actor = "velero"
	byDatabase   actor = "database"
	byProber     actor = "prober"
	byDeadline   actor = "deadline"
)

// world is a cluster in which everybody reacts to a change after a delay of their own. Only
// one thing runs at a time, and all chance comes from random, so a seed always has the same trace.
type world struct {
	*model.Cluster
	now      time.Time
	random   *rand.Rand
	timers   []timer
	actor    actor
	operator *operator
	database *database
	tool     *tool
	// inChaos is set while delays can be long and requests can fail.
	inChaos bool

	// watchers are told of each change, and counted of each turn of the disruption controller.
	watchers []func(model.Change)
	counted  func()

	// trace is kept only if tracing is set.
	tracing bool
	trace   []string
	reached map[state]bool
}

type timer struct {
	at time.Time
	// key, if set, keeps a second timer for the same thing from being made.
	key string
	by  actor
	do  func()
}

func newWorld(seed uint64, now time.Time) *world {
	w := &world{now: now, random: rand.New(rand.NewPCG(seed, 0)), actor: byUser, counted: func() {}, reached: map[state]bool{}}
	w.Cluster = model.New(w.Now)
	w.operator, w.database, w.tool = newOperator(w), newDatabase(w), newTool(w)
	w.watchers = append(w.watchers, w.narrate, w.operator.cache.watch, w.wakeKubernetes, w.operator.commands.watch, w.database.watch, w.tool.watch)
	w.Changed = func(change model.Change) {
		for _, watch := range w.watchers {
			watch(change)
		}
	}
	return w
}

func (w *world) Now() time.Time                  { return w.now }
func (w *world) Since(t time.Time) time.Duration { return w.now.Sub(t) }

func (w *world) chance(percent int) bool { return w.random.IntN(100) < percent }

func (w *world) upTo(limit time.Duration) time.Duration {
	return time.Duration(1+w.random.Int64N(limit.Milliseconds())) * time.Millisecond
}

func pick[T any](w *world, choices ...T) T { return choices[w.random.IntN(len(choices))] }

// lag is up to the usual and, now and then during chaos, far more.
func (w *world) lag(usual time.Duration) time.Duration {
	if w.inChaos && w.chance(10) {
		return w.upTo(pick(w, time.Second, 3*time.Second, 15*time.Second))
	}
	return w.upTo(usual)
}

func (w *world) schedule(key string, by actor, after time.Duration, do func()) {
	if key != "" && slices.ContainsFunc(w.timers, func(a timer) bool { return a.key == key }) {
		return
	}
	at := w.now.Add(after)
	i := slices.IndexFunc(w.timers, func(a timer) bool { return a.at.After(at) })
	if i < 0 {
		i = len(w.timers)
	}
	w.timers = slices.Insert(w.timers, i, timer{at, key, by, do})
}

func (w *world) as(by actor, do func()) {
	was := w.actor
	w.actor = by
	do()
	w.actor = was
}

// pass lets time go by for all but the operator, which may be in the middle of a request.
func (w *world) pass(period time.Duration) {
	end := w.now.Add(period)
	for len(w.timers) > 0 && !w.timers[0].at.After(end) {
		next := w.timers[0]
		w.timers, w.now = w.timers[1:], next.at
		w.as(next.by, next.do)
	}
	w.now = end
}

// step moves on to whatever happens next, but not past the limit.
func (w *world) step(limit time.Time) {
	if len(w.timers) > 0 && w.timers[0].at.Before(limit) {
		limit = w.timers[0].at
	}
	next := func() {}
	if due := w.operator.due; !due.IsZero() && due.Before(limit) {
		limit, next = due, w.operator.reconcile
	}
	if queue := w.operator.others.queue; len(queue) > 0 && queue[0].at.Before(limit) {
		limit, next = queue[0].at, w.operator.others.reconcile
	}
	w.pass(max(limit.Sub(w.now), 0))
	next()
}

func (w *world) run(period time.Duration) {
	for end := w.now.Add(period); w.now.Before(end); {
		w.step(end)
	}
}

// wakeKubernetes wakes those that the real change would.
func (w *world) wakeKubernetes(change model.Change) {
	endpoints := func() { w.schedule("endpoints", byKubernetes, w.lag(50*time.Millisecond), w.SyncEndpoints) }
	switch object := change.Object().(type) {
	case *corev1.Pod:
		if w.wakeNode(object); model.RunsOnce(object) {
			w.wakeJobs()
			break
		}
		endpoints()
		// The disruption controller does not notice a pod that leaves its selector.
		if len(w.Covering(object)) > 0 {
			w.wakeBudgets()
		}
	case *corev1.Node:
		for _, pod := range w.PodsOn(object.Name) {
			w.wakeNode(pod)
		}
		// The scheduler tries again.
		for _, pod := range w.PodsOn("") {
			if model.RunsOnce(pod) {
				w.wakeNode(pod)
			}
		}
	case *batchv1.Job:
		w.wakeJobs()
	case *corev1.Service:
		endpoints()
	case *policyv1.PodDisruptionBudget:
		w.wakeBudgets()
	case *corev1.Secret, *corev1.PersistentVolumeClaim:
		for _, pod := range model.All[corev1.Pod](w.Objects) {
			if !model.Ready(pod) {
				w.wakeNode(pod)
			}
		}
	}
	if change.After == nil || change.Before == nil || len(change.Before.GetOwnerReferences()) != len(change.After.GetOwnerReferences()) {
		w.schedule("garbage", byKubernetes, w.lag(500*time.Millisecond), w.CollectGarbage)
	}
}

func (w *world) wakeNode(pod *corev1.Pod) {
	w.onNode(string(pod.UID), pod, w.lag(400*time.Millisecond), w.SyncPod)
}

// onNode has something happen to a pod as it is by then, unless it has gone.
func (w *world) onNode(key string, pod *corev1.Pod, after time.Duration, do func(*corev1.Pod)) {
	w.schedule(key, byNode, after, func() {
		if live := w.Current(pod); live != nil && live.GetUID() == pod.UID {
			do(live.(*corev1.Pod))
		}
	})
}

func (w *world) wakeJobs() {
	w.schedule("jobs", byKubernetes, w.lag(time.Second), func() {
		w.SyncJobs()
		for _, job := range model.All[batchv1.Job](w.Objects) {
			if left := model.Deadline(job).Sub(w.now); left > 0 && !model.Finished(job) {
				w.schedule("deadline "+string(job.UID), byDeadline, min(left, 10*time.Minute), w.wakeJobs)
			}
		}
	})
}

func (w *world) wakeBudgets() {
	w.schedule("budgets", byKubernetes, w.lag(50*time.Millisecond), func() {
		w.SyncBudgets()
		w.counted()
		for _, budget := range model.All[policyv1.PodDisruptionBudget](w.Objects) {
			if len(budget.Status.DisruptedPods) > 0 {
				w.schedule(timeoutKey, byKubernetes, model.DisruptionTimeout/4, w.wakeBudgets)
			}
		}
	})
}

// timeoutKey is that of the look for disruptions that never came.
const timeoutKey = "disruptions"

func (w *world) workload() *v1alpha1.Workload {
	return model.Find[v1alpha1.Workload](w.Objects, namespace, name)
}

// instancePods leaves out those of Jobs.
func (w *world) instancePods() []*corev1.Pod {
	return slices.DeleteFunc(model.All[corev1.Pod](w.Objects), model.RunsOnce)
}

func (w *world) say(format string, args ...any) {
	if w.tracing {
		w.trace = append(w.trace, fmt.Sprintf("%9.3f %-10s ", w.now.Sub(epoch).Seconds(), w.actor)+fmt.Sprintf(format, args...))
	}
}

// must is for writes that nothing can get in the way of.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
