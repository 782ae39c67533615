package store_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"
)

// BenchmarkConcurrentWrites shows what the gate costs on a disk with room. Give it -benchtime 20000x to cross several segments.
func BenchmarkConcurrentWrites(b *testing.B) {
	const writers = 64
	client, _ := open(b, b.TempDir(), 2<<30)
	took := make([]time.Duration, b.N)
	b.ResetTimer()
	var all sync.WaitGroup
	for writer := range writers {
		all.Go(func() {
			for i := writer; i < b.N; i += writers {
				start := time.Now()
				if _, err := client.Put(b.Context(), fmt.Sprint("/registry/pods/", i%1000), value[:2<<10]); err != nil {
					b.Error(err)
					return
				}
				took[i] = time.Since(start)
			}
		})
	}
	all.Wait()
	b.StopTimer()
	slices.Sort(took)
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "writes/s")
	b.ReportMetric(took[b.N*99/100].Seconds()*1000, "p99-ms")
	b.ReportMetric(took[b.N-1].Seconds()*1000, "max-ms")
}
