package stats

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"

	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/shared/cpurate"
)

const (
	// sampleReuse bounds the cost of any number of scrapes. It is below cpurate.ShortestWindow, so
	// that two readings which are that far apart differ.
	sampleReuse = 500 * time.Millisecond
	// longestWindow gives even a rare scrape a rate of CPU use.
	longestWindow = 10 * time.Minute

	// The other keys of a sample's rates are pods' UIDs and containers' IDs.
	hostKey    = "/"
	allPodsKey = "/pods"
)

// sample is one reading of all counters. It does not change once it is taken.
type sample struct {
	at   time.Time
	node runtime.NodeCounters
	pods []podSample
	// incomplete is set if something could not be read.
	incomplete bool
	rates      map[string]cpurate.Rate
	histories  map[string]cpurate.History
}

type podSample struct {
	*corev1.Pod
	sandbox  runtime.Sandbox
	counters runtime.PodCounters
}

// recent returns the last sample, or a new one if that is old.
func (s *Summarizer) recent(ctx context.Context) *sample {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.last.at) < sampleReuse {
		return s.last
	}
	next := &sample{rates: map[string]cpurate.Rate{}, histories: map[string]cpurate.History{}}
	note := func(err error, what string) {
		if err != nil && !errors.Is(err, errors.ErrUnsupported) {
			// A fault that lasts is logged once, however often it is scraped.
			if next.incomplete = true; !s.last.incomplete {
				klog.FromContext(ctx).Error(err, "Could not measure usage", "of", what)
			}
		}
	}
	rate := func(key string, c runtime.Counters, started time.Time) {
		if !c.At.IsZero() {
			next.histories[key], next.rates[key] = s.last.histories[key].Add(cpurate.Reading{At: c.At, Used: c.CPU}, started, longestWindow)
		}
	}
	var err error
	next.node, err = s.config.Runtime.NodeCounters()
	note(err, "the node")
	rate(hostKey, next.node.Counters, time.Time{})
	rate(allPodsKey, next.node.Pods, time.Time{})
	for _, pod := range s.config.Pods() {
		sandbox, _ := s.config.Runtime.Sandbox(pod.UID)
		if !sandbox.Ready {
			continue
		}
		counters, err := s.config.Runtime.PodCounters(pod.UID)
		note(err, "pod "+pod.Namespace+"/"+pod.Name)
		next.pods = append(next.pods, podSample{pod, sandbox, counters})
		rate(string(pod.UID), counters.Counters, sandbox.CreatedAt)
		for _, run := range sandbox.Containers {
			rate(run.ID, counters.Containers[run.ID], run.StartedAt)
		}
	}
	next.at = time.Now()
	s.last = next
	return next
}
