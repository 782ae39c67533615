package runtime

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
