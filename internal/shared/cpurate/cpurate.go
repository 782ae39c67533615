// Package cpurate turns readings of a CPU counter, taken whenever someone asks, into a rate.
package cpurate

import "time"

const (
	// ShortestWindow spans ten periods of a CPU limit, within each of which a container runs in a burst.
	ShortestWindow = time.Second
	// step keeps frequent readers from shortening the window for everyone.
	step = 10 * time.Second
	// young is the age up to which a container's start serves as its first reading.
	young = 15 * time.Second
)

// Reading is the CPU time that had been used at a moment.
type Reading struct {
	At   time.Time
	Used time.Duration
}

// Rate is the average use over the window that ends at the latest reading. The zero Rate means that there is none yet.
type Rate struct {
	NanoCores uint64
	Window    time.Duration
}

// History is what is kept of one counter. The zero History is empty.
type History struct{ older, newer Reading }

// Add takes a reading of a counter that was zero at started. The rate's window is no longer than longest.
func (h History) Add(now Reading, started time.Time, longest time.Duration) (History, Rate) {
	// The clock may have been set back, or the counter reset.
	within := func(earlier Reading, limit time.Duration) bool {
		age := now.At.Sub(earlier.At)
		return age >= 0 && age <= limit && earlier.Used <= now.Used
	}
	switch start := (Reading{At: started}); {
	case !within(h.newer, longest) && within(start, young):
		h = History{start, now}
	case !within(h.newer, longest):
		h = History{now, now}
	case now.At.Sub(h.newer.At) >= step:
		h = History{h.newer, now}
	case !within(h.older, longest):
		h.older = h.newer
	}
	window := now.At.Sub(h.older.At)
	if window < ShortestWindow {
		return h, Rate{}
	}
	return h, Rate{NanoCores: uint64(float64(now.Used-h.older.Used) / window.Seconds()), Window: window}
}
