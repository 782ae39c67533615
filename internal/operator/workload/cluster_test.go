package workload

import (
	"sync"
	"sync/atomic"
	"testing"
)

func TestAWorkloadThatHoldsEveryHelperStopsNoOther(t *testing.T) {
	together, release := withHelpers(), make(chan struct{})
	var started, slow sync.WaitGroup
	var ran atomic.Int32
	started.Add(helpers + 1)
	slow.Go(func() {
		together(t.Context(), 100, func(task int) {
			if ran.Add(1); task <= helpers {
				started.Done()
			}
			<-release
		})
	})
	started.Wait()

	others := 0
	together(t.Context(), 5, func(int) { others++ })
	if atOnce := ran.Load(); others != 5 || atOnce != helpers+1 {
		t.Errorf("%d of 5 other tasks ran, beside %d slow ones", others, atOnce)
	}
	close(release)
	if slow.Wait(); ran.Load() != 100 {
		t.Errorf("%d of 100 tasks ran", ran.Load())
	}
}
