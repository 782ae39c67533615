package probe

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/shared/moment"
)

// The least time between early attempts. A command costs far more than a connection.
const (
	earlyDialGap = 10 * time.Millisecond
	earlyExecGap = 100 * time.Millisecond
	// The gap grows to this fraction of the time spent waiting, which bounds both the
	// delay in noticing a pass and the number of attempts.
	earlyGapDivisor = 8
)

// schedule decides when a probe runs and what its results add up to.
type schedule struct {
	spec *corev1.Probe
	// begin is when the first attempt may be made.
	begin time.Time
	// due is when the next attempt that counts is to be made.
	due time.Time
	// next is when the next attempt of any kind is to be made.
	next time.Time
	// early is true until the first pass, for a probe that something waits on.
	early bool

	passed bool
	streak int32
}

func newSchedule(spec *corev1.Probe, startedAt, now time.Time, early bool) schedule {
	s := schedule{spec: spec, early: early}
	if startedAt.After(now) { // The clock has been set back.
		startedAt = now
	}
	s.begin = moment.Later(now, startedAt.Add(time.Duration(spec.InitialDelaySeconds)*time.Second))
	s.due = s.begin
	if spec.InitialDelaySeconds == 0 {
		// No process can answer the moment that it starts, and on the kubelet it need not.
		s.due = moment.Later(now, startedAt.Add(s.period()))
	}
	s.next = s.due
	if early {
		s.next = s.begin
	}
	return s
}

func (s *schedule) period() time.Duration {
	return time.Duration(max(s.spec.PeriodSeconds, 1)) * time.Second
}

// counts reports whether a failure of an attempt begun at t counts.
func (s *schedule) counts(t time.Time) bool { return !t.Before(s.due) }

// record takes the result of an attempt, and reports whether a threshold is met.
func (s *schedule) record(passed bool, began, now time.Time) (settled bool) {
	if passed || s.counts(began) {
		if passed != s.passed {
			s.passed, s.streak = passed, 0
		}
		threshold := s.spec.FailureThreshold
		if passed {
			threshold = s.spec.SuccessThreshold
			s.early = false
			// The next success is a whole period away, however early this one was.
			s.due = began
		}
		s.streak = min(s.streak+1, threshold)
		settled = s.streak == threshold
	}
	s.advance(began, now)
	return settled
}

// advance sets the time of the next attempt.
func (s *schedule) advance(began, now time.Time) {
	if s.counts(began) {
		s.due = began.Add(s.period())
	}
	s.next = s.due
	if !s.early {
		return
	}
	gap := earlyDialGap
	if s.spec.Exec != nil {
		gap = earlyExecGap
	}
	if soon := now.Add(max(gap, now.Sub(s.begin)/earlyGapDivisor)); soon.Before(s.due) {
		s.next = soon
	}
}
