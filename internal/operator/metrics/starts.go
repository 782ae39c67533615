package metrics

import (
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/clock"

	"github.com/podstead/podstead/api/v1alpha1"
)

// startTimer times Workloads' pods from when the watch first shows them. Their own timestamps are
// whole seconds, from two clocks. An informer calls its methods one at a time.
type startTimer struct {
	clock     clock.PassiveClock
	durations prometheus.Histogram
	starting  map[cache.ObjectName]time.Time
}

func newStartTimer(clock clock.PassiveClock) *startTimer {
	return &startTimer{clock: clock, starting: map[cache.ObjectName]time.Time{}, durations: prometheus.NewHistogram(prometheus.HistogramOpts{
		Name:    "podstead_pod_start_duration_seconds",
		Help:    "The time from the creation of a Workload's pod until it is first ready.",
		Buckets: []float64{0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 600},
	})}
}

// OnAdd leaves out a pod whose creation was not seen.
func (s *startTimer) OnAdd(object any, initial bool) {
	pod := object.(*corev1.Pod)
	if !initial && pod.Labels[v1alpha1.LabelWorkload] != "" && pod.Status.StartTime == nil {
		s.starting[cache.MetaObjectToName(pod)] = s.clock.Now()
	}
}

func (s *startTimer) OnUpdate(before, after any) {
	pod := after.(*corev1.Pod)
	// A watch that was broken shows a pod's successor as a change to it.
	if before.(*corev1.Pod).UID != pod.UID {
		s.OnDelete(before)
		s.OnAdd(after, false)
	}
	since, starting := s.starting[cache.MetaObjectToName(pod)]
	if starting && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue }) {
		s.durations.Observe(s.clock.Since(since).Seconds())
		s.OnDelete(pod)
	}
}

func (s *startTimer) OnDelete(object any) {
	if name, err := cache.DeletionHandlingObjectToName(object); err == nil {
		delete(s.starting, name)
	}
}
