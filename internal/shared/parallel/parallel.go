// Package parallel spreads computation over the processors.
package parallel

import (
	"context"
	"runtime"

	"k8s.io/client-go/util/workqueue"
)

// Map returns the result for each item, in the items' order.
func Map[T, R any](items []T, compute func(T) R) []R {
	results := make([]R, len(items))
	workqueue.ParallelizeUntil(context.Background(), runtime.GOMAXPROCS(0), len(items), func(i int) { results[i] = compute(items[i]) })
	return results
}
