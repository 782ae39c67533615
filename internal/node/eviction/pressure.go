package eviction

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
)

const (
	// transitionPeriod is how long a condition outlasts its cause, so that an evicted pod's successor
	// does not start at once. The kubelet's five minutes would keep every pod off the only node.
	transitionPeriod = 30 * time.Second

	// The bounds on the time between two readings.
	longestPause, steadyPause, shortestPause = 10 * time.Second, time.Second, 50 * time.Millisecond
)

// Pressure is what the readings of one signal have shown so far.
type Pressure struct {
	Signal               Signal
	Available, Threshold int64
	// At is the time of the last reading, and MetAt that of the last below the threshold.
	At, MetAt time.Time
	// EvictBelow is lower than Threshold while a shortage lasts that the node found on starting.
	EvictBelow int64
	// Falling is by how much Available fell in a second.
	Falling float64
}

// After adds a reading.
func (p Pressure) After(available, threshold int64, now time.Time) Pressure {
	next := p
	next.Available, next.Threshold, next.At = available, threshold, now
	switch {
	case available >= threshold:
		next.EvictBelow = threshold
	case p.At.IsZero():
		// The pods have lived with this, so a restart or an upgrade evicts only if it gets worse, or nothing is left.
		next.EvictBelow = max(available/2, threshold/32)
	}
	if available < threshold {
		next.MetAt = now
	}
	if elapsed := now.Sub(p.At); !p.At.IsZero() && elapsed > 0 {
		next.Falling = float64(p.Available-available) / elapsed.Seconds()
	}
	return next
}

// Met reports whether the last reading was below the threshold.
func (p Pressure) Met() bool { return p.Available < p.Threshold }

// Evicts reports whether pods may be evicted.
func (p Pressure) Evicts() bool { return p.Met() && p.Available < p.EvictBelow }

func (p Pressure) holds() bool { return !p.MetAt.IsZero() && p.At.Sub(p.MetAt) < transitionPeriod }

// Pause is how long the next reading can wait: less as the threshold nears, and less still while that is quick.
func (p Pressure) Pause() time.Duration {
	if p.Threshold == 0 {
		return longestPause
	}
	left := float64(p.Available - p.Threshold)
	seconds := max(left/float64(signals[p.Signal].fastest), steadyPause.Seconds())
	if p.Falling > 0 {
		seconds = min(seconds, max(left, float64(p.Threshold)/8)/p.Falling/4)
	}
	return max(time.Duration(min(seconds, longestPause.Seconds())*float64(time.Second)), shortestPause)
}

// conditionTexts has the kubelet's reasons for conditions and events, when the condition is false and when it is true.
var conditionTexts = []struct {
	kind           corev1.NodeConditionType
	calm, pressed  string
	subject, cured string
}{
	{corev1.NodeMemoryPressure, "HasSufficientMemory", "HasInsufficientMemory", "memory", "stop something on the host, or give it more memory"},
	{corev1.NodeDiskPressure, "HasNoDiskPressure", "HasDiskPressure", "disk space", "free some on the filesystem of the data directory"},
	{corev1.NodePIDPressure, "HasSufficientPID", "HasInsufficientPID", "process IDs", "end some processes, or raise kernel.pid_max and kernel.threads-max"},
}

// Conditions returns the Node's, without their times. There is none for what has never been measured.
// A message holds no reading, so that it is written only when the condition changes.
func Conditions(pressures map[Signal]Pressure) (conditions []corev1.NodeCondition) {
	for _, text := range conditionTexts {
		var condition corev1.NodeCondition
		for _, signal := range []Signal{Memory, Inodes, Disk, PIDs} {
			switch p, measured := pressures[signal]; {
			case !measured || signals[signal].condition != text.kind:
			case p.holds():
				condition = corev1.NodeCondition{
					Type: text.kind, Status: corev1.ConditionTrue, Reason: "Kubelet" + text.pressed,
					Message: fmt.Sprintf("%s fell below %s; if that lasts, %s", signal, show(signal, p.Threshold), text.cured),
				}
			case condition.Type == "":
				condition = corev1.NodeCondition{Type: text.kind, Status: corev1.ConditionFalse, Reason: "Kubelet" + text.calm, Message: "the node has enough " + text.subject}
			}
		}
		if condition.Type != "" {
			conditions = append(conditions, condition)
		}
	}
	return conditions
}
