package runtime

import (
	"time"

	"k8s.io/apimachinery/pkg/types"
)

// NodeStats are the figures of the whole node. Memory is in bytes, and PIDs count threads too.
type NodeStats struct{ Memory, PIDs Supply }

// Supply is the state of one resource. It is the zero value if the runtime does not measure it.
type Supply struct {
	// Capacity is what this process and the pods have between them.
	Capacity int64
	// Available is what is left for anyone, on the host and in any enclosing cgroup.
	Available int64
	// Own is what this process uses, and OwnPeak the most that it is known to have used.
	Own, OwnPeak int64
	// Pods is the usage of all pods together.
	Pods Usage
}

// PodStats are the figures of one pod.
type PodStats struct{ Memory, PIDs Usage }

// Usage is how much of a resource is held.
type Usage struct {
	// Used leaves out the caches that the kernel can drop. It includes files in memory.
	Used int64
	// Limit is the one in force. Zero means none.
	Limit int64
}

// Ceilings are limits that the node sets, on top of any in a pod's spec. Zero means none.
type Ceilings struct{ Memory, PIDs int64 }

// Meter reads the counters that a kubelet reports. A runtime that has none returns errors.ErrUnsupported.
type Meter interface {
	NodeCounters() (NodeCounters, error)
	// PodCounters returns what it could read, even with an error. It is empty unless the pod is ready.
	PodCounters(pod types.UID) (PodCounters, error)
}

// NodeCounters are those of the whole host.
type NodeCounters struct {
	Counters
	BootedAt   time.Time
	Interfaces []Interface
	// Pods are the counters of all pods together.
	Pods Counters
}

// PodCounters are those of one pod.
type PodCounters struct {
	Counters
	Processes  int64
	Interfaces []Interface
	// Containers holds the running ones, by ID.
	Containers map[string]Counters
}

// Counters are one reading of CPU and memory, the latter in bytes. At is zero if there is no reading.
type Counters struct {
	At  time.Time
	CPU time.Duration
	// Memory includes all page cache, WorkingSet that which is active, and RSS none.
	Memory, WorkingSet, RSS int64
	// MemoryLimit is zero if there is none.
	MemoryLimit                 int64
	PageFaults, MajorPageFaults int64
}

// Interface is the traffic of a network interface since it was made.
type Interface struct {
	Name                                 string
	RxBytes, RxErrors, TxBytes, TxErrors int64
}
