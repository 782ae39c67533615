//go:build linux

package runc

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/shared/quantity"
)

// limits are a cgroup's settings. Zero means unlimited.
type limits struct {
	CPUShares uint64 `json:"cpuShares"`
	CPUQuota  int64  `json:"cpuQuota,omitempty"`
	Memory    int64  `json:"memory,omitempty"`
	Pids      int64  `json:"pids,omitempty"`
}

func newLimits(requests, caps corev1.ResourceList) (limits, error) {
	request, err := quantity.Milli(requests[corev1.ResourceCPU])
	if err != nil {
		return limits{}, fmt.Errorf("resources.requests.cpu %w", err)
	}
	cpu, err := quantity.Milli(caps[corev1.ResourceCPU])
	if err != nil {
		return limits{}, fmt.Errorf("resources.limits.cpu %w", err)
	}
	memory, err := quantity.Bytes(caps[corev1.ResourceMemory])
	if err != nil {
		return limits{}, fmt.Errorf("resources.limits.memory %w", err)
	}
	return limits{CPUShares: quantity.CPUShares(request), CPUQuota: quantity.CPUQuota(cpu), Memory: memory}, nil
}

func podLimits(pod *corev1.Pod, pids int64) (limits, error) {
	l, err := newLimits(quantity.PodRequests(pod), quantity.PodLimits(pod))
	l.Pids = pids
	return l, err
}

func containerLimits(pod *corev1.Pod, c *corev1.Container) (limits, error) {
	caps := corev1.ResourceList{}
	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
		caps[name] = quantity.ContainerLimit(pod.Spec.Resources, c.Resources, name)
	}
	if _, requested := c.Resources.Requests[corev1.ResourceCPU]; !requested {
		return newLimits(caps, caps)
	}
	return newLimits(c.Resources.Requests, caps)
}

// covering returns the tightest limits that allow all that l or other does.
func (l limits) covering(other limits) limits {
	looser := func(a, b int64) int64 {
		if a == 0 || b == 0 {
			return 0
		}
		return max(a, b)
	}
	return limits{
		CPUShares: max(l.CPUShares, other.CPUShares), CPUQuota: looser(l.CPUQuota, other.CPUQuota),
		Memory: looser(l.Memory, other.Memory), Pids: looser(l.Pids, other.Pids),
	}
}

// Resize implements runtime.Runtime.
func (r *Runtime) Resize(_ context.Context, pod *corev1.Pod) error {
	target, err := podLimits(pod, r.config.PodPidsLimit)
	if err != nil {
		return err
	}
	return r.withSandbox(pod.UID, exclusive, func(s *sandbox) error {
		if !r.isReady(s) {
			return fmt.Errorf("sandbox %s: %w", s.uid, runtime.ErrNotRunning)
		}
		setPod := func(l limits) error {
			if err := r.cgroups.pod(s.uid).resize(l); err != nil {
				return fmt.Errorf("resizing the pod: %w", err)
			}
			if l == s.Limits {
				return nil
			}
			record := s.sandboxRecord
			record.Limits = l
			return r.saveSandbox(s, record)
		}
		if err := setPod(s.Limits.covering(target)); err != nil {
			return err
		}
		// Giving memory up can fail, so no container gains any until that is done.
		for _, growing := range []bool{false, true} {
			for _, c := range r.containersOf(s) {
				if err := r.resizeContainer(c, pod, growing); err != nil {
					return fmt.Errorf("resizing container %s: %w", c.Name, err)
				}
			}
		}
		return setPod(target)
	})
}

// resizeContainer acts on either a container whose memory limit is growing, or one whose is not.
func (r *Runtime) resizeContainer(c *container, pod *corev1.Pod, growing bool) (err error) {
	c.changing.Lock()
	defer c.changing.Unlock()
	specs := slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers)
	i := slices.IndexFunc(specs, func(spec corev1.Container) bool { return spec.Name == c.Name })
	if i < 0 || c.hasExited() {
		return nil
	}
	spec, record := &specs[i], c.containerRecord
	record.Resources = *spec.Resources.DeepCopy()
	if record.Limits, err = containerLimits(pod, spec); err != nil {
		return err
	}
	if grows := c.Limits.covering(record.Limits).Memory != c.Limits.Memory; grows != growing {
		return nil
	}
	if err := c.cgroup.resize(record.Limits); err != nil {
		return err
	}
	if err := writeRecord(c.recordPath(), record); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	c.Resources, c.Limits = record.Resources, record.Limits
	return nil
}
