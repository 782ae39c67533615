package main

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func TestTheCollectorFollowsTheHeap(t *testing.T) {
	awaitPercent := func(holds func(percent uint64) bool) {
		t.Helper()
		percent := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		for end := time.Now().Add(time.Minute); ; {
			runtime.GC()
			if metrics.Read(percent); holds(percent[0].Value.Uint64()) {
				return
			} else if time.Now().After(end) {
				t.Fatalf("it stays at %d%%", percent[0].Value.Uint64())
			}
		}
	}
	paceGC(time.Now().Add(-startTime))
	cache := make([]byte, 100<<20)
	awaitPercent(func(percent uint64) bool { return percent == leastGCPercent })
	runtime.KeepAlive(cache)
	awaitPercent(func(percent uint64) bool { return percent > 2*leastGCPercent })
}
