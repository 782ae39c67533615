package simulation

import (
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/podstead/podstead/internal/operator/source"
	"github.com/podstead/podstead/internal/operator/workload"
	"github.com/podstead/podstead/test/framework/model"
)

var unlogged = log.IntoContext(context.Background(), logr.Discard())

// operator runs the real reconciler as a manager would: when its cache changes, or it asked to be run again.
type operator struct {
	w          *world
	cache      *cache
	reconciler *workload.Reconciler
	cluster    workload.Cluster
	others     controllers
	commands   commands
	prober     *prober
	audit      audit
	// process counts its starts.
	process int
	// due is when the next pass is, or zero if nothing calls for one.
	due      time.Time
	failures int
	// crashed is set from a crash until the next pass, which is no sooner than back.
	crashed bool
	back    time.Time
	// yield, if set, lets the plan's other tasks have a turn.
	yield func(struct{}) bool

	// faultRate is the chance, in percent, that something happens to a write during chaos.
	faultRate int
	// beginning is called before each pass, and interfere just before a write that the chance has chosen.
	beginning func()
	interfere func(target model.Object)

	// inTurn has a plan's tasks run one after another, as they do while every helper is busy.
	inTurn        bool
	fullReadRatio int
	// freshReads counts the snapshots that were taken past the cache.
	freshReads int

	// passes counts those over the Workload, and began is when the last of any controller did.
	passes    int
	began     time.Time
	lastWrite time.Time
	// content is true if the last pass saw all that there was, ran into nothing, and was in no hurry for the next.
	content bool
	// idleSince is when the last pass began that saw all that there was, and had nothing to write.
	idleSince time.Time
}

func newOperator(w *world) *operator {
	o := &operator{w: w, crashed: true, beginning: func() {}}
	o.cache, o.others, o.commands = newCache(w, o.notice), controllers{o: o}, commands{w: w}
	o.audit.o = o
	return o
}

// start begins with no memory. The cache stays as far behind as it was, as that of a standby replica may be.
func (o *operator) start() {
	o.crashed, o.failures = false, 0
	o.process++
	o.prober = &prober{o: o, process: o.process}
	cluster := workload.Cluster{
		Client:    writer{o: o, reader: reader{objects: o.cache.objects}},
		Live:      reader{objects: o.w.Objects, request: o.read, snapshots: &o.freshReads},
		Names:     source.Names{Cache: names{reader: reader{objects: o.cache.names}}},
		Inventory: &o.cache.inventory,
		Decide:    o.audit.decide,
		Pods:      pods{o, o.process},
		Prober:    o.prober,
		Events:    o,
		Clock:     o.w,
		Together:  o.together,
		Go:        o.commands.start,
		Wake:      func(types.NamespacedName) { o.wake() },
		// At zero, the cache is checked however few pods there are.
		FullReadRatio: o.fullReadRatio,
		Namespace:     operatorNamespace,
		Domain:        "cluster.local",
	}
	if o.cache.watchesNodes {
		cluster.Nodes = o.cache.nodes
	}
	o.cluster, o.reconciler = cluster, workload.New(cluster)
	o.others.start(cluster)
}

func (o *operator) crash(outage time.Duration) {
	o.w.say("the operator crashes, for %s", outage)
	o.crashed, o.content, o.back = true, false, o.w.now.Add(outage)
	o.due, o.others.queue = o.back, nil
}

// maxWakeDelay is how long a change may wait for a free worker.
const maxWakeDelay = 150 * time.Millisecond

// notice is told of each change as it reaches the cache.
func (o *operator) notice(changed model.Object) {
	o.wake()
	o.others.notice(changed)
}

func (o *operator) wake() {
	o.wakeAfter(o.w.upTo(maxWakeDelay))
}

func (o *operator) wakeAfter(delay time.Duration) {
	if at := o.w.now.Add(delay); o.due.IsZero() || !o.crashed && at.Before(o.due) {
		o.due = at
	}
}

func (o *operator) reconcile() {
	if o.crashed {
		o.start()
	}
	o.passes, o.began = o.passes+1, o.w.now
	o.due, o.content = time.Time{}, o.cache.behind == 0
	if !o.content {
		o.w.reached[staleCache] = true
	}
	o.beginning()
	o.audit.begin()
	o.w.actor = byOperator
	result, err := o.reconciler.Reconcile(unlogged, reconcile.Request{NamespacedName: types.NamespacedName{Namespace: namespace, Name: name}})
	o.w.actor = byUser
	if o.content = o.content && o.prober.allAnswered(); o.content && err == nil {
		o.idleSince = o.began
	}

	switch {
	case o.crashed:
	case err != nil:
		o.content = false
		o.wakeAfter(backoff(o.failures))
		o.failures++
	case result.RequeueAfter > 0:
		o.content = o.content && result.RequeueAfter > time.Second
		o.wakeAfter(result.RequeueAfter)
		fallthrough
	default:
		o.failures = 0
	}
}

// rivalPass is that of a new leader, while a request of the old one is on its way. It shares the cache, and meets no faults.
func (o *operator) rivalPass() {
	yield, inTurn, faultRate := o.yield, o.inTurn, o.faultRate
	o.yield, o.inTurn, o.faultRate = nil, true, 0
	o.w.say("%s", secondOperator)
	_, err := workload.New(o.cluster).Reconcile(unlogged, reconcile.Request{NamespacedName: types.NamespacedName{Namespace: namespace, Name: name}})
	o.w.say("its pass ends, with %v", err)
	o.w.reached[secondOperator] = true
	o.yield, o.inTurn, o.faultRate = yield, inTurn, faultRate
}

func backoff(failures int) time.Duration {
	return min(20*time.Millisecond<<min(failures, 12), time.Minute)
}

// together has the tasks take turns by chance, a request at a time.
func (o *operator) together(_ context.Context, tasks int, run func(task int)) {
	if tasks == 1 || o.inTurn {
		for task := range tasks {
			run(task)
		}
		return
	}
	var unfinished []func() (struct{}, bool)
	for task := range tasks {
		resume, stop := iter.Pull(func(yield func(struct{}) bool) {
			o.yield = yield
			run(task)
		})
		defer stop()
		unfinished = append(unfinished, resume)
	}
	for len(unfinished) > 0 {
		i := o.w.random.IntN(len(unfinished))
		if _, more := unfinished[i](); !more {
			unfinished = slices.Delete(unfinished, i, i+1)
		}
	}
	o.yield = nil
}

var (
	errCrashed     = errors.New("the operator is no more")
	errUnavailable = apierrors.NewServiceUnavailable("the API server is busy")
	errNoReply     = apierrors.NewTimeoutError("no reply came", 0)
)

// travel is the time that a request takes to arrive, in which the world goes on.
func (o *operator) travel() {
	if yield := o.yield; yield != nil {
		yield(struct{}{})
		o.yield = yield
	}
	if o.w.inChaos && o.w.chance(2) {
		o.w.pass(o.w.upTo(2 * time.Second))
	} else {
		o.w.pass(o.w.upTo(8 * time.Millisecond))
	}
}

func (o *operator) read() error {
	if o.travel(); o.crashed {
		return errCrashed
	}
	if o.w.inChaos && o.w.random.IntN(2000) < o.faultRate {
		o.w.say("a read fails")
		return errUnavailable
	}
	return nil
}

// write is where a request meets its fate.
func (o *operator) write(verb string, target model.Object, do func() error) error {
	if o.travel(); o.crashed {
		return errCrashed
	}
	w := o.w
	o.lastWrite, o.content = w.now, false
	var fault state
	if w.inChaos && w.chance(o.faultRate) {
		fault = pick(w, crashBeforeWrite, crashAfterWrite, lostRequest, lostReply, interference, interference, interference)
		w.reached[fault] = true
		w.say("%s: %s %s", fault, verb, title(target))
	}

	switch fault {
	case crashBeforeWrite:
		o.crash(w.lag(time.Second))
		return errCrashed
	case lostRequest:
		return errUnavailable
	case interference:
		o.interfere(target)
	}
	err := do()
	if err != nil {
		w.say("cannot %s %s: %v", verb, title(target), err)
		w.reached[conflict] = w.reached[conflict] || apierrors.IsConflict(err)
	}
	switch fault {
	case crashAfterWrite:
		o.crash(w.lag(time.Second))
		return errCrashed
	case lostReply:
		return errNoReply
	}
	return err
}

// Eventf has the operator give its reasons in the trace.
func (o *operator) Eventf(_, _ runtime.Object, _, reason, _, note string, args ...any) {
	if !o.crashed {
		o.w.say("event "+reason+": "+note, args...)
	}
}
