//go:build linux

package runc

import (
	"errors"
	"os"
	"strconv"

	"github.com/opencontainers/cgroups"
	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/kubernetes/pkg/kubelet/qos"

	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/node/runtime/launch"
	"github.com/podstead/podstead/internal/shared/podfit"
	"github.com/podstead/podstead/internal/shared/quantity"
)

const (
	pidsLimitFile = "pids.max"
	// mostPIDs is the highest limit that the kernel takes.
	mostPIDs = 1 << 22
	// guaranteedOOMScore is the kubelet's for a Guaranteed pod.
	guaranteedOOMScore = -997
	bestEffortOOMScore = 1000
)

func memoryLimitFile() string {
	if cgroups.IsCgroup2UnifiedMode() {
		return "memory.max"
	}
	return "memory.limit_in_bytes"
}

// LimitPods implements runtime.Runtime.
func (r *Runtime) LimitPods(together, each runtime.Ceilings) error {
	r.mu.Lock()
	r.firstCeilings = each
	r.mu.Unlock()
	return r.cgroups.pods().limit(limits{}, together)
}

// LimitPod implements runtime.Runtime.
func (r *Runtime) LimitPod(pod types.UID, ceilings runtime.Ceilings) error {
	return r.whileReady(pod, func(s *sandbox, g cgroup) error {
		// A resize or a stop sets these limits too.
		if !s.changing.TryRLock() {
			return runtime.ErrBusy
		}
		defer s.changing.RUnlock()
		return g.limit(s.Limits, ceilings)
	})
}

func (r *Runtime) makePodCgroup(pod *corev1.Pod, own limits) error {
	r.mu.Lock()
	ceilings := r.firstCeilings
	r.mu.Unlock()
	if requests := quantity.PodRequests(pod); ceilings.Memory > 0 {
		ceilings.Memory = max(ceilings.Memory, requests.Memory().Value())
	}
	g := r.cgroups.pod(pod.UID)
	if err := g.create(own); err != nil {
		return err
	}
	return g.limit(own, ceilings)
}

// limit applies the lower of a cgroup's own limits and the ceilings. It leaves swap as it is.
func (g cgroup) limit(own limits, ceilings runtime.Ceilings) error {
	write := func(controller, file, none string, a, b int64) error {
		value := none
		if a > 0 && b > 0 {
			value = strconv.FormatInt(min(a, b), 10)
		} else if a+b > 0 {
			value = strconv.FormatInt(a+b, 10)
		}
		return cgroups.WriteFile(g.dir(controller), file, value)
	}
	none := "-1"
	if g.unified() {
		none = "max"
	}
	err := write("memory", memoryLimitFile(), none, own.Memory, ceilings.Memory)
	// v1 keeps the old limit if use has outgrown the new one meanwhile.
	if errors.Is(err, unix.EBUSY) {
		err = nil
	}
	return errors.Join(err, write("pids", pidsLimitFile, "max", own.Pids, min(ceilings.PIDs, mostPIDs)))
}

// oomScoreAdjust is the kubelet's, except that a stateful pod's container that cannot exceed its request
// for memory ranks as Guaranteed whatever its CPU. It is never the one that took more than its share.
func oomScoreAdjust(pod *corev1.Pod, c *corev1.Container, capacity int64) int {
	// A debug container has no limit of its own. If it fills the pod's, it must die and not its target.
	if launch.Ephemeral(pod, c.Name) != nil {
		return bestEffortOOMScore
	}
	if limit := c.Resources.Limits.Memory(); podfit.Stateful(pod) && limit.Sign() > 0 && limit.Equal(*c.Resources.Requests.Memory()) {
		return guaranteedOOMScore
	}
	return qos.GetContainerOOMScoreAdjust(pod, c, capacity)
}

// avoidOOMKiller gives this process the kubelet's score. Without CAP_SYS_RESOURCE it keeps
// its own, and no container gets a lower one.
func avoidOOMKiller() {
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte(strconv.Itoa(qos.KubeletOOMScoreAdj)), 0)
}
