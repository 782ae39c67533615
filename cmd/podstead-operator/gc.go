package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// leastGCPercent trades CPU for memory in a large cluster, where most of the heap is the cache, which stays.
	leastGCPercent = 20
	// leastHeadroom is for a small one. So little as a fifth of its heap would be used up by a few dozen writes.
	leastHeadroom = 8 << 20
	// startingGCPercent makes up for the lists that are buffered while a large cache fills, which takes less than startTime.
	startingGCPercent = 8
	startTime         = time.Minute
)

func gcPercent(live uint64, age time.Duration) int {
	switch percent := int(100 * leastHeadroom / max(live, leastHeadroom/2)); {
	case percent > leastGCPercent:
		return percent
	case age < startTime:
		return startingGCPercent
	}
	return leastGCPercent
}

// paceGC sets the collector's percentage now, and after each of its cycles.
func paceGC(started time.Time) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(gcPercent(live[0].Value.Uint64(), time.Since(started)))
	// Unlike a smaller object, one with a pointer shares its memory with no other, and so is freed by the next cycle.
	runtime.AddCleanup(new(*byte), paceGC, started)
}
