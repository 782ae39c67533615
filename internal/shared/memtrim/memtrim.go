// Package memtrim gives the host back the memory that a process needed only while it was busy.
//
// Go keeps room for twice the live heap however little is allocated. A lower GOGC would hold less,
// but would collect more often exactly when pods are waiting to start.
package memtrim

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	interval = 5 * time.Second
	// A process that allocates less than idleAllocation in an interval is idle.
	idleAllocation = 8 << 20
	// A trim costs two whole collections, so it waits until the memory held has grown by an eighth, and
	// by minGrowth. That keeps the cost in proportion to what was allocated, as the collector's own is.
	growthDivisor = 8
	minGrowth     = 4 << 20
)

// startingPercent stands in for GOGC's default of 100 while a process starts.
const startingPercent = 35

// WhileStarting collects more often until done is called. What a start leaves behind stays for good, and is never
// moved: the less garbage lies between it, the fewer pages it pins. A GOGC that the user has set is left alone.
func WhileStarting() (done func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	usual := debug.SetGCPercent(startingPercent)
	return func() { debug.SetGCPercent(usual) }
}

// usage is in bytes: all that was ever allocated, and what is held from the host now.
type usage struct{ allocated, held uint64 }

// WhenIdle trims the process whenever it has come to rest, until ctx ends.
func WhenIdle(ctx context.Context) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for t := (trimmer{last: read()}); ; t.look() {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

type trimmer struct {
	last usage
	// floor is the least that has been held since the last trim.
	floor uint64
}

func (t *trimmer) look() {
	if t.due(read()) {
		// What a sync.Pool holds outlives one collection.
		runtime.GC()
		debug.FreeOSMemory()
		t.floor = read().held
	}
}

func (t *trimmer) due(now usage) bool {
	idle := now.allocated-t.last.allocated < idleAllocation
	t.last, t.floor = now, min(t.floor, now.held)
	return idle && now.held-t.floor > max(t.floor/growthDivisor, minGrowth)
}

func read() usage {
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return usage{allocated: samples[0].Value.Uint64(), held: samples[1].Value.Uint64() - samples[2].Value.Uint64()}
}
