// Package command runs commands in containers in the background, so that no pass waits for one.
package command

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"

	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
)

const (
	// perWorkload is how many commands of one Workload run at once, until they time out.
	perWorkload = 16
	// overall is how many commands are within startTime of their start. What loads the API server and the
	// nodes is starting them, and commands that hang must not keep other Workloads' waiting.
	overall   = 64
	startTime = 2 * time.Second
	// resultLifetime is ample for the pass that a result wakes. After it, the command is run again.
	resultLifetime = time.Minute
)

// Pool starts commands, and keeps their results.
type Pool struct {
	Executor Executor
	Clock    clock.PassiveClock
	// Go runs a function in the background, and Wake asks for a pass over a Workload.
	Go   func(run func())
	Wake func(workload types.NamespacedName)

	mu        sync.Mutex
	workloads map[types.NamespacedName]*runs
	starting  []*run
}

// runs are those of one Workload. Only the active ones count against its limit.
type runs struct {
	byPod  map[types.UID][]*run
	active []*run
}

func (r *runs) cancel() {
	for _, ofPod := range r.byPod {
		for _, each := range ofPod {
			each.cancel()
		}
	}
}

type run struct {
	plan.CommandRun
	container string
	// exclusive is how long it keeps other exclusive commands waiting, or zero.
	exclusive time.Duration
	cancel    context.CancelFunc
}

func (r *run) runsWithin(period time.Duration, now time.Time) bool {
	return r.State == plan.CommandRunning && now.Sub(r.Started) < period
}

// locate corrects which run of its container a command is in. It is started by name, and the cache may not have shown a restart just before.
func (r *run) locate(pod *corev1.Pod) {
	if r.State != plan.CommandRunning {
		return
	}
	reported := (&observe.Pod{Pod: pod}).Container(r.container)
	if running := reported.State.Running; running != nil && !running.StartedAt.After(r.Started) {
		r.ContainerID = reported.ContainerID
	}
}

// Start returns false if the pool is full. It does nothing while the container runs the same command line.
func (p *Pool) Start(ctx context.Context, workload types.NamespacedName, pod metav1.Object, command *plan.Command) bool {
	// The connection is kept past the timeout, as it alone can tell when the process has ended.
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	started := &run{CommandRun: plan.CommandRun{CommandID: command.CommandID, Attempt: command.Attempt, Started: p.Clock.Now()}, container: command.Container, cancel: cancel}
	if command.Exclusive {
		started.exclusive = command.Limit()
	}
	added, full := p.add(workload, started)
	if !added {
		cancel()
		return !full
	}
	p.Go(func() {
		defer cancel()
		state, detail := execute(ctx, p.Executor, pod, command)
		p.mu.Lock()
		started.State, started.Detail, started.Ended = state, detail, p.Clock.Now()
		p.mu.Unlock()
		p.Wake(workload)
	})
	return true
}

func (p *Pool) add(workload types.NamespacedName, next *run) (added, full bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.workloads == nil {
		p.workloads = map[types.NamespacedName]*runs{}
	}
	if p.workloads[workload] == nil {
		p.workloads[workload] = &runs{byPod: map[types.UID][]*run{}}
	}
	own, now := p.workloads[workload], next.Started
	if slices.ContainsFunc(own.byPod[next.Pod], func(r *run) bool { return r.Process == next.Process && r.State == plan.CommandRunning }) {
		return false, false
	}
	p.starting = slices.DeleteFunc(p.starting, func(r *run) bool { return !r.runsWithin(startTime, now) })
	own.active = slices.DeleteFunc(own.active, func(r *run) bool { return !r.runsWithin(cmp.Or(r.exclusive, plan.CommandTimeout), now) })
	excluded := next.exclusive > 0 && slices.ContainsFunc(own.active, func(r *run) bool { return r.exclusive > 0 })
	if len(p.starting) >= overall || len(own.active) >= perWorkload || excluded {
		return false, true
	}
	p.starting, own.active = append(p.starting, next), append(own.active, next)
	own.byPod[next.Pod] = append(slices.DeleteFunc(own.byPod[next.Pod], func(r *run) bool { return r.CommandID == next.CommandID }), next)
	return true, false
}

// Runs returns a Workload's commands by pod. It gives up those of pods that are not among the given ones.
func (p *Pool) Runs(workload types.NamespacedName, pods []*corev1.Pod) map[types.UID][]plan.CommandRun {
	p.mu.Lock()
	defer p.mu.Unlock()
	own, now := p.workloads[workload], p.Clock.Now()
	if own == nil {
		return nil
	}
	kept, seen := map[types.UID][]*run{}, map[types.UID][]plan.CommandRun{}
	for i := range pods {
		for _, r := range own.byPod[pods[i].UID] {
			r.locate(pods[i])
			if r.State == plan.CommandRunning || now.Sub(r.Ended) < resultLifetime {
				kept[r.Pod], seen[r.Pod] = append(kept[r.Pod], r), append(seen[r.Pod], r.CommandRun)
			}
		}
		delete(own.byPod, pods[i].UID)
	}
	own.cancel()
	if own.byPod = kept; len(kept) == 0 {
		delete(p.workloads, workload)
	}
	return seen
}

// Stop gives up all commands.
func (p *Pool) Stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, own := range p.workloads {
		own.cancel()
	}
}
