package podevent

import (
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/record"
)

const (
	// settleTime spans the gap between two steps of a start, and the status write after the last.
	settleTime = 50 * time.Millisecond
	// longestWait bounds how late an event is written. It keeps the time at which it happened.
	longestWait = 2 * time.Second
)

// Sink lets starting pods go ahead of events. A container's start makes three, and together they
// cost the API server and etcd more than the status that clients are waiting for.
type Sink struct {
	record.EventSink

	mu       sync.Mutex
	starting int
	endedAt  time.Time
}

// Yield holds new events back until done is called.
func (s *Sink) Yield() (done func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.starting++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.starting--
		s.endedAt = time.Now()
	}
}

// Create implements record.EventSink.
func (s *Sink) Create(event *corev1.Event) (*corev1.Event, error) {
	for {
		pause := min(s.unsettled(), longestWait-time.Since(event.LastTimestamp.Time))
		if pause <= 0 {
			return s.EventSink.Create(event)
		}
		time.Sleep(pause)
	}
}

// unsettled is the least time that it will take until no pod has just been starting.
func (s *Sink) unsettled() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.starting > 0 {
		return settleTime
	}
	return settleTime - time.Since(s.endedAt)
}
