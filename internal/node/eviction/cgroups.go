package eviction

import (
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/internal/node/runtime"
)

// Pods grow most as they start, and often start together. Each one's growth leaves the others'
// ceilings too high until the next reading, so for a while those come quickly if little is left.
const startingPeriod, startingPause = 10 * time.Second, 100 * time.Millisecond

// cgroupWatch looks after memory and PIDs.
type cgroupWatch struct {
	*Manager
	woken     chan struct{}
	resources map[Signal]*cgroupResource
	evicting  evictions
	// deferred is set while further evictions wait for one to show in the readings.
	deferred bool
	// visitedAt is when all pods last got their ceilings.
	visitedAt time.Time
	// wokenAt is when a pod was last about to start.
	wokenAt time.Time
}

type cgroupResource struct {
	supply   runtime.Supply
	pressure Pressure
	// requested and ceiling are those of all pods together.
	requested, ceiling int64
	history            history
	// visited is pressure as it was when the pods were last measured.
	visited Pressure
}

// moved reports whether the pods' ceilings are out of date, or a victim may have appeared.
func (r *cgroupResource) moved() bool {
	change := r.pressure.Available - r.visited.Available
	return r.pressure.Threshold > 0 && max(change, -change) > r.pressure.Threshold/8 || r.pressure.Evicts() != r.visited.Evicts()
}

func (r *cgroupResource) hostUsed() int64 {
	return r.supply.Capacity - r.supply.Available - r.supply.Pods.Used
}

func (r *cgroupResource) host(now time.Time) Host {
	// It has no part in a shortage at the pods' own ceiling.
	if r.pressure.Available < r.supply.Available {
		return Host{}
	}
	return Host{HoldsMost: r.hostUsed() > r.supply.Pods.Used, Gained: r.history.gained(hostUID, r.hostUsed(), now)}
}

func (w *cgroupWatch) read() error {
	node, err := w.config.Stats.Node()
	if err != nil {
		return err
	}
	w.resources[Memory].supply, w.resources[PIDs].supply = node.Memory, node.PIDs
	for signal, r := range w.resources {
		if r.supply.Capacity == 0 {
			continue
		}
		threshold := w.config.Thresholds.For(signal, r.supply.Capacity)
		r.ceiling = TotalCeiling(signal, r.supply, threshold, r.requested)
		r.pressure = w.record(signal, availableToPods(r.supply, r.ceiling), threshold)
	}
	return nil
}

func (w *cgroupWatch) check(ctx context.Context, woken bool) (time.Duration, error) {
	memory, pids := w.resources[Memory], w.resources[PIDs]
	if woken {
		w.wokenAt = time.Now()
	}
	awaited := w.evicting.awaited()
	due := woken || awaited || w.deferred || time.Since(w.visitedAt) >= revisitInterval
	if due {
		memory.requested = 0
		for _, pod := range w.config.Pods() {
			memory.requested += request(pod, Memory)
		}
	}
	err := w.read()
	if err != nil {
		return steadyPause, err
	}
	if due || memory.moved() || pids.moved() {
		w.deferred = awaited
		err = w.visitPods(ctx)
	}
	if w.deferred {
		return shortestPause, err
	}
	pause := min(memory.pressure.Pause(), pids.pressure.Pause())
	if time.Since(w.wokenAt) < startingPeriod && pause <= 2*steadyPause {
		pause = min(pause, startingPause)
	}
	return pause, err
}

// podUsage holds the figures of each pod.
type podUsage map[Signal]map[types.UID]runtime.Usage

// measure returns the pods that have cgroups and are not being evicted.
func (w *cgroupWatch) measure() (pods []*corev1.Pod, usage podUsage, err error) {
	usage = podUsage{Memory: {}, PIDs: {}}
	for _, pod := range slices.DeleteFunc(w.config.Pods(), w.evicting.has) {
		measured, failure := w.config.Stats.Pod(pod.UID)
		if err = errors.Join(err, failure); failure == nil && measured != (runtime.PodStats{}) {
			pods = append(pods, pod)
			usage[Memory][pod.UID], usage[PIDs][pod.UID] = measured.Memory, measured.PIDs
		}
	}
	return pods, usage, err
}

// visitPods measures each pod, evicts one if it must and may, and renews the others' ceilings.
func (w *cgroupWatch) visitPods(ctx context.Context) error {
	w.visitedAt = time.Now()
	pods, usage, err := w.measure()

	// The kernel may have killed the cause meanwhile, and then a neighbour would be blamed.
	if w.resources[Memory].pressure.Evicts() || w.resources[PIDs].pressure.Evicts() {
		if err := w.read(); err != nil {
			return err
		}
	}

	for _, signal := range []Signal{Memory, PIDs} {
		r := w.resources[signal]
		latest := sample{at: w.visitedAt, used: map[types.UID]int64{hostUID: r.hostUsed()}}
		var holdings []Holding
		for _, pod := range pods {
			used := usage[signal][pod.UID].Used
			latest.used[pod.UID] = used
			holdings = append(holdings, Holding{Pod: pod, Used: used, Gained: r.history.gained(pod.UID, used, latest.at)})
		}
		victim, message := Victim(r.pressure, holdings, r.host(latest.at))
		r.history, r.visited = r.history.with(latest), r.pressure
		if victim != nil && !w.deferred {
			w.announceReclaim(signal)
			w.evicting[victim.UID], w.deferred = w.evict(ctx, victim, message), true
		}
	}
	return errors.Join(err, w.limit(pods, usage))
}

func (w *cgroupWatch) limit(pods []*corev1.Pod, usage podUsage) error {
	memory, pids := w.resources[Memory], w.resources[PIDs]
	ceilings := func(pod types.UID, requested int64) runtime.Ceilings {
		return runtime.Ceilings{Memory: PodCeiling(memory.pressure, usage[Memory][pod], requested), PIDs: PodCeiling(pids.pressure, usage[PIDs][pod], 0)}
	}
	err := w.config.Limiter.LimitPods(runtime.Ceilings{Memory: memory.ceiling, PIDs: pids.ceiling}, ceilings("", 0))
	for _, pod := range slices.DeleteFunc(pods, w.evicting.has) {
		if failure := w.config.Limiter.LimitPod(pod.UID, ceilings(pod.UID, request(pod, Memory))); errors.Is(failure, runtime.ErrBusy) {
			w.visitedAt = time.Time{}
		} else {
			err = errors.Join(err, failure)
		}
	}
	return err
}

// leave sets the ceilings that hold while the node is stopped. Nobody will raise them when the
// host frees what it uses now, so they take no account of that.
func (w *cgroupWatch) leave() error {
	pods, usage, err := w.measure()
	if err := w.read(); err != nil {
		return err
	}
	for _, r := range w.resources {
		r.pressure.Available = max(r.ceiling-r.supply.Pods.Used, 0)
	}
	return errors.Join(err, w.limit(pods, usage))
}
