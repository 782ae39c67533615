// Package noqueuemetrics leaves client-go's work queues without metrics. Each that has them wakes twice
// a second, and the control plane's hundred would be half of all that an idle standalone does.
// The operator's queues are controller-runtime's own, and keep theirs.
//
// The first provider to be set wins. Of the packages that import workqueue, Go initialises this one
// first: it needs no other, and its path sorts before theirs.
package noqueuemetrics

import (
	_ "unsafe" // for go:linkname

	"k8s.io/client-go/util/workqueue"
)

// A queue recognises only the default provider as none, and its type is not exported.
//
//go:linkname none k8s.io/client-go/util/workqueue.globalMetricsProvider
var none workqueue.MetricsProvider

func init() { workqueue.SetProvider(none) }
