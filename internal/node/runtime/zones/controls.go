package zones

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/shared/quantity"
)

const (
	// millicoresPerUnit is one unit of zone.cpu-cap: a hundredth of a CPU.
	millicoresPerUnit = 10
	maxShares         = 65535
)

// controls are a zone's resource controls. Zero means unlimited.
type controls struct {
	CPUCap    int64 `json:"cpuCap,omitempty"`
	CPUShares int64 `json:"cpuShares"`
	Memory    int64 `json:"memory,omitempty"`
	Threads   int64 `json:"threads,omitempty"`
}

// controlsFor refuses what it could only round. Admission has done so first, with the field's path.
func controlsFor(pod *corev1.Pod, threads int64) (controls, error) {
	limits := quantity.PodLimits(pod)
	request, err := quantity.Milli(quantity.PodRequests(pod)[corev1.ResourceCPU])
	if err != nil {
		return controls{}, fmt.Errorf("resources.requests.cpu %w", err)
	}
	limit, err := quantity.Milli(limits[corev1.ResourceCPU])
	if err != nil {
		return controls{}, fmt.Errorf("resources.limits.cpu %w", err)
	}
	c := controls{CPUCap: limit / millicoresPerUnit, CPUShares: int64(quantity.CPUShares(request)), Threads: max(threads, 0)}
	if c.Memory, err = quantity.Bytes(limits[corev1.ResourceMemory]); err != nil {
		return controls{}, fmt.Errorf("resources.limits.memory %w", err)
	}
	if limit%millicoresPerUnit != 0 {
		return controls{}, fmt.Errorf("resources.limits.cpu comes to %dm: use a multiple of %dm", limit, millicoresPerUnit)
	}
	if c.CPUShares > maxShares {
		return controls{}, fmt.Errorf("resources.requests.cpu comes to %dm: ask for less than 64 CPUs", request)
	}
	return c, nil
}
