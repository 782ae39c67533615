package overview

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	statsapi "k8s.io/kubelet/pkg/apis/stats/v1alpha1"
	metricsv1beta1 "k8s.io/metrics/pkg/apis/metrics/v1beta1"

	"github.com/podstead/podstead/internal/workload/observe"
)

const (
	// nearlyFull is the percentage from which a volume stands out.
	nearlyFull = 90
	// oldMeasurement is beyond the minute or two for which a kubelet keeps one.
	oldMeasurement = 5 * time.Minute
)

// Memory is a container's working set, as in `kubectl top`. LimitBytes is zero if there is no limit.
type Memory struct {
	UsedBytes  int64 `json:"usedBytes"`
	LimitBytes int64 `json:"limitBytes,omitempty"`
}

// Volume is the use of a claim. If it shares a filesystem, CapacityBytes and AvailableBytes are that filesystem's.
type Volume struct {
	Name           string    `json:"name"`
	Claim          string    `json:"claim"`
	UsedBytes      uint64    `json:"usedBytes"`
	AvailableBytes uint64    `json:"availableBytes"`
	CapacityBytes  uint64    `json:"capacityBytes"`
	MeasuredAt     time.Time `json:"measuredAt"`
}

// Usage is what a cluster reports, by the pod's UID.
type Usage map[types.UID]PodUsage

// PodUsage is the memory of each container, by name, and the claims.
type PodUsage struct {
	memory  map[string]int64
	volumes []Volume
}

// UsageInSummary reads a pod's part of its node's summary, in which any figure may be missing.
func UsageInSummary(pod *statsapi.PodStats) PodUsage {
	usage := PodUsage{memory: map[string]int64{}}
	for _, c := range pod.Containers {
		if c.Memory != nil && c.Memory.WorkingSetBytes != nil {
			usage.memory[c.Name] = int64(*c.Memory.WorkingSetBytes)
		}
	}
	for _, v := range pod.VolumeStats {
		if v.PVCRef != nil && v.UsedBytes != nil && v.AvailableBytes != nil && v.CapacityBytes != nil {
			usage.volumes = append(usage.volumes, Volume{v.Name, v.PVCRef.Name, *v.UsedBytes, *v.AvailableBytes, *v.CapacityBytes, v.Time.UTC()})
		}
	}
	slices.SortFunc(usage.volumes, func(a, b Volume) int { return strings.Compare(a.Name, b.Name) })
	return usage
}

// UsageInMetrics reads the metrics API's account, which has no disks.
func UsageInMetrics(pod *metricsv1beta1.PodMetrics) PodUsage {
	usage := PodUsage{memory: map[string]int64{}}
	for _, c := range pod.Containers {
		if used, reported := c.Usage[corev1.ResourceMemory]; reported {
			usage.memory[c.Name] = used.Value()
		}
	}
	return usage
}

// WithUsage returns a copy of the description of a snapshot with these pods.
func (w *Workload) WithUsage(pods []*corev1.Pod, usage Usage) Workload {
	named := map[string]*corev1.Pod{}
	for _, pod := range pods {
		named[pod.Name] = pod
	}
	copied := *w
	copied.Instances = slices.Clone(w.Instances)
	for i := range copied.Instances {
		each := &copied.Instances[i]
		pod := named[each.Name]
		if pod == nil {
			continue
		}
		each.Volumes, each.Containers = usage[pod.UID].volumes, slices.Clone(each.Containers)
		for j := range each.Containers {
			c := &each.Containers[j]
			// A node goes on reporting a container for a while after it has exited.
			if used, reported := usage[pod.UID].memory[c.Name]; reported && !c.StartedAt.IsZero() {
				c.Memory = &Memory{UsedBytes: used, LimitBytes: memoryLimit(pod, c.Name)}
			}
		}
	}
	return copied
}

// memoryLimit prefers the limit in force to one that a resize has yet to bring.
func memoryLimit(pod *corev1.Pod, container string) int64 {
	for _, status := range observe.ContainerStatuses(pod) {
		if status.Name == container && status.Resources != nil {
			return status.Resources.Limits.Memory().Value()
		}
	}
	for _, spec := range slices.Concat(pod.Spec.Containers, pod.Spec.InitContainers) {
		if spec.Name == container {
			return spec.Resources.Limits.Memory().Value()
		}
	}
	return 0
}

func (m *Memory) detail() string {
	if m == nil {
		return ""
	}
	return "memory " + Size(uint64(m.UsedBytes)) + when(m.LimitBytes > 0, " of "+Size(uint64(m.LimitBytes)))
}

// volumeNode counts as df does: against what the volume can come to hold, with others' use of a shared disk left out.
func volumeNode(v Volume, now time.Time) node {
	room := v.UsedBytes + v.AvailableBytes
	percent := uint64(100)
	if room > 0 {
		percent = uint64(100 * float64(v.UsedBytes) / float64(room))
	}
	n := node{label: "volume " + v.Name, state: fmt.Sprintf("%d%%", percent)}
	if percent >= nearlyFull {
		n.colour = red
	}
	n.detail = join(", ", Size(v.UsedBytes)+" of "+Size(room), when(now.Sub(v.MeasuredAt) > oldMeasurement, "measured "+span(v.MeasuredAt, now)+" ago"))
	return n
}

// Size rounds to two or three digits, in Kubernetes' binary units.
func Size(bytes uint64) string {
	amount, units := float64(bytes), []string{"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"}
	for amount >= 1023.5 {
		amount, units = amount/1024, units[1:]
	}
	if amount < 10 {
		return strings.TrimSuffix(fmt.Sprintf("%.1f", amount), ".0") + units[0]
	}
	return fmt.Sprintf("%.0f%s", amount, units[0])
}
