package cpurate

import (
	"testing"
	"time"
)

func TestTheWindow(t *testing.T) {
	started := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	// All are in seconds. A window of 0 is no rate.
	type reading struct{ at, used, cores, window float64 }
	for name, readings := range map[string][]reading{
		"an old container needs two readings": {{100, 50, 0, 0}, {100.5, 50, 0, 0}, {102, 51, 0.5, 2}},
		"a young one counts from its start":   {{0.5, 0.5, 0, 0}, {4, 1, 0.25, 4}},
		"an autoscaler gets its own period":   {{2, 2, 1, 2}, {17, 2, 0, 15}, {32, 32, 2, 15}},
		"frequent readers do not shorten it":  {{100, 0, 0, 0}, {110, 10, 1, 10}, {111, 11, 1, 11}, {119, 19, 1, 19}, {120, 30, 2, 10}},
		"an old reading is not used":          {{100, 0, 0, 0}, {200, 90, 0, 0}, {201, 90, 0, 1}},
		"nor is the older of two":             {{100, 0, 0, 0}, {160, 60, 1, 60}, {165, 60, 0, 5}},
		"a clock that is set back":            {{100, 5, 0, 0}, {50, 6, 0, 0}, {52, 8, 1, 2}},
		"a counter that is reset":             {{100, 5, 0, 0}, {110, 1, 0, 0}, {112, 3, 1, 2}},
	} {
		seconds := func(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }
		var history History
		for _, r := range readings {
			var got Rate
			history, got = history.Add(Reading{started.Add(seconds(r.at)), seconds(r.used)}, started, time.Minute)
			if want := (Rate{uint64(r.cores * 1e9), seconds(r.window)}); got != want {
				t.Errorf("%s: at %v s, got %+v, want %+v", name, r.at, got, want)
			}
		}
	}
}
