package quantity

// CPUPeriod is the span, in microseconds, to which a CPUQuota applies.
const CPUPeriod = 100_000

// What the Linux scheduler accepts.
const (
	minShares, maxShares = 2, 1 << 18
	minQuota, maxQuota   = 1000, 1<<44 - 1
)

// CPUShares returns the cgroup v1 shares for a request in millicores.
func CPUShares(milli int64) uint64 {
	return uint64(min(max(min(milli, maxShares)*1024/1000, minShares), maxShares))
}

// CPUWeight maps a pod's shares onto cgroup v2's range, linearly as the kubelet does.
func CPUWeight(shares uint64) uint64 {
	return 1 + (shares-minShares)*9999/(maxShares-minShares)
}

// CPUQuota returns the microseconds in each CPUPeriod for a limit in millicores.
// Zero means no limit, in and out.
func CPUQuota(milli int64) int64 {
	if milli == 0 {
		return 0
	}
	return min(max(min(milli, maxQuota)*(CPUPeriod/1000), minQuota), maxQuota)
}
