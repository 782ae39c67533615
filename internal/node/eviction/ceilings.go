package eviction

import "github.com/podstead/podstead/internal/node/runtime"

// A pod can take memory or PIDs faster than any reading, so the kernel has to stop it. One limit on all
// pods saves the node, but not the neighbours: at that limit the kernel kills the largest process,
// which is a database if the memory went into files or many small processes. So each pod also has a
// ceiling of its own, which it reaches first.

// besideOwn is what the node needs beyond its own process: for conmon, runc and the kernel.
var besideOwn = map[Signal]int64{Memory: 128 << 20, PIDs: 512}

// TotalCeiling is the limit of all pods together, given the sum of their requests. Zero means none.
func TotalCeiling(signal Signal, supply runtime.Supply, threshold, requested int64) int64 {
	if threshold == 0 {
		return 0
	}
	// A peak far above its present use is over, and must not cost the pods until the next restart.
	needed := min(supply.OwnPeak, 2*supply.Own) + besideOwn[signal]
	// On a small host the node makes do with less, so that pods get what they were promised.
	want := max(supply.Capacity-needed, supply.Capacity/2, min(requested+2*threshold, supply.Capacity-needed/2))
	return approach(want, supply.Pods, 2*threshold)
}

// availableToPods is what they can yet take, under a limit on them all.
func availableToPods(supply runtime.Supply, ceiling int64) int64 {
	if ceiling == 0 {
		return supply.Available
	}
	return max(min(supply.Available, ceiling-supply.Pods.Used), 0)
}

// PodCeiling lets a pod take what is available but for half the threshold. That is enough to get it
// evicted, and leaves the others room until then. Zero means none.
func PodCeiling(p Pressure, usage runtime.Usage, requested int64) int64 {
	if p.Threshold == 0 {
		return 0
	}
	want := usage.Used + max(p.Available-p.Threshold/2, p.Threshold/4)
	return max(approach(want, usage, p.Threshold), requested)
}

// approach lowers a limit only as far as leaves headroom above what is in use.
func approach(want int64, now runtime.Usage, headroom int64) int64 {
	least := now.Used + headroom
	if now.Limit > 0 {
		least = min(least, now.Limit)
	}
	return max(want, least)
}
