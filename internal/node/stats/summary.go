package stats

import (
	"context"
	"path/filepath"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	statsapi "k8s.io/kubelet/pkg/apis/stats/v1alpha1"

	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/node/volume"
	"github.com/podstead/podstead/internal/shared/cpurate"
)

// SummaryConfig is what a Summarizer measures.
type SummaryConfig struct {
	NodeName string
	// Dir is as for a Collector.
	Dir     string
	Runtime interface {
		runtime.Meter
		Sandbox(pod types.UID) (runtime.Sandbox, bool)
		NodeStats() (runtime.NodeStats, error)
	}
	Volumes interface {
		Locations(pod *corev1.Pod) []volume.Location
	}
	// Pods lists those that have not ended.
	Pods func() []*corev1.Pod
}

// Summarizer reports usage in the kubelet's types. It leaves out whatever it cannot measure.
type Summarizer struct {
	config SummaryConfig
	disks  *disks

	mu   sync.Mutex
	last *sample
}

// NewSummarizer measures nothing yet.
func NewSummarizer(config SummaryConfig) *Summarizer {
	return &Summarizer{config: config, disks: newDisks(), last: &sample{}}
}

// CPUAndMemory touches no disk. It also reports whether everything could be read.
func (s *Summarizer) CPUAndMemory(ctx context.Context) (_ *statsapi.Summary, complete bool) {
	taken := s.recent(ctx)
	return taken.summary(s.config.NodeName), !taken.incomplete
}

// Summary adds disks, the network and processes.
func (s *Summarizer) Summary(ctx context.Context) *statsapi.Summary {
	taken := s.recent(ctx)
	var dirs []string
	locations := make([][]volume.Location, len(taken.pods))
	for i, pod := range taken.pods {
		locations[i] = s.config.Volumes.Locations(pod.Pod)
		for _, v := range locations[i] {
			dirs = append(dirs, v.Dir)
		}
		for _, run := range pod.running() {
			if dirs = append(dirs, filepath.Dir(run.LogPath)); run.WritableDir != "" {
				dirs = append(dirs, run.WritableDir)
			}
			if run.KeptDir != "" {
				dirs = append(dirs, run.KeptDir)
			}
		}
	}
	measured := s.disks.usage(ctx, time.Now(), dirs)

	summary := taken.summary(s.config.NodeName)
	s.addNodeDetail(&summary.Node, taken)
	for i, pod := range taken.pods {
		addPodDetail(&summary.Pods[i], pod, locations[i], measured)
	}
	return summary
}

// Claims measures only the PersistentVolumeClaims that pods use, each once.
func (s *Summarizer) Claims(ctx context.Context) map[statsapi.PVCReference]*statsapi.FsStats {
	var dirs []string
	dirOf := map[statsapi.PVCReference]string{}
	for _, pod := range s.config.Pods() {
		if sandbox, _ := s.config.Runtime.Sandbox(pod.UID); !sandbox.Ready {
			continue
		}
		for _, v := range s.config.Volumes.Locations(pod) {
			if v.Claim != "" {
				dirs, dirOf[statsapi.PVCReference{Namespace: pod.Namespace, Name: v.Claim}] = append(dirs, v.Dir), v.Dir
			}
		}
	}
	measured, claims := s.disks.usage(ctx, time.Now(), dirs), map[statsapi.PVCReference]*statsapi.FsStats{}
	for claim, dir := range dirOf {
		if usage, known := measured[dir]; known {
			claims[claim] = usage.stats()
		}
	}
	return claims
}

func (p podSample) running() (runs []runtime.Container) {
	for _, run := range p.sandbox.Containers {
		if run.Running() {
			runs = append(runs, run)
		}
	}
	return runs
}

// summary lists the sample's pods, and each one's running containers, in order.
func (s *sample) summary(nodeName string) *statsapi.Summary {
	booted := metav1.NewTime(s.node.BootedAt)
	summary := &statsapi.Summary{
		Node: statsapi.NodeStats{NodeName: nodeName, StartTime: booted, CPU: cpuStats(s.node.Counters, s.rates[hostKey]), Memory: memoryStats(s.node.Counters)},
		Pods: []statsapi.PodStats{},
	}
	if all := s.node.Pods; !all.At.IsZero() {
		summary.Node.SystemContainers = []statsapi.ContainerStats{
			{Name: statsapi.SystemContainerPods, StartTime: booted, CPU: cpuStats(all, s.rates[allPodsKey]), Memory: memoryStats(all)},
		}
	}
	for _, pod := range s.pods {
		stats := statsapi.PodStats{
			PodRef:    statsapi.PodReference{Namespace: pod.Namespace, Name: pod.Name, UID: string(pod.UID)},
			StartTime: metav1.NewTime(pod.sandbox.CreatedAt), Containers: []statsapi.ContainerStats{},
			CPU: cpuStats(pod.counters.Counters, s.rates[string(pod.UID)]), Memory: memoryStats(pod.counters.Counters),
		}
		for _, run := range pod.running() {
			counters := pod.counters.Containers[run.ID]
			stats.Containers = append(stats.Containers, statsapi.ContainerStats{
				Name: run.Name, StartTime: metav1.NewTime(run.StartedAt), CPU: cpuStats(counters, s.rates[run.ID]), Memory: memoryStats(counters),
			})
		}
		summary.Pods = append(summary.Pods, stats)
	}
	return summary
}

func (s *Summarizer) addNodeDetail(node *statsapi.NodeStats, taken *sample) {
	now := time.Now()
	node.Network = networkStats(taken.node.Interfaces, taken.at)
	if disk, err := statFilesystem(s.config.Dir); err == nil {
		node.Fs = wholeFilesystem(disk, now).stats()
		// To say how much of it the images take would mean to walk them all.
		images := *node.Fs
		images.UsedBytes, images.InodesUsed = nil, nil
		node.Runtime = &statsapi.RuntimeStats{ImageFs: &images, ContainerFs: &images}
	}
	if supply, err := s.config.Runtime.NodeStats(); err == nil && supply.PIDs.Capacity > 0 {
		node.Rlimit = &statsapi.RlimitStats{
			Time: metav1.NewTime(now), MaxPID: &supply.PIDs.Capacity, NumOfRunningProcesses: new(supply.PIDs.Capacity - supply.PIDs.Available),
		}
	}
}

func addPodDetail(stats *statsapi.PodStats, pod podSample, volumes []volume.Location, measured map[string]dirUsage) {
	if at := pod.counters.At; !at.IsZero() {
		stats.Network = networkStats(pod.counters.Interfaces, at)
		stats.ProcessStats = &statsapi.ProcessStats{ProcessCount: unsigned(pod.counters.Processes)}
	}
	var total dirUsage
	of := func(dir string, scratch bool) *statsapi.FsStats {
		usage, known := measured[dir]
		if !known {
			return nil
		}
		if scratch {
			total = dirUsage{usage.Filesystem, usage.at, total.usedBytes + usage.usedBytes, total.usedInodes + usage.usedInodes}
		}
		return usage.stats()
	}
	for i, run := range pod.running() {
		stats.Containers[i].Rootfs, stats.Containers[i].Logs = of(run.WritableDir, true), of(filepath.Dir(run.LogPath), true)
		of(run.KeptDir, true) // It counts for the pod, as an emptyDir does.
	}
	for _, v := range volumes {
		if usage := of(v.Dir, v.Scratch); usage != nil {
			each := statsapi.VolumeStats{Name: v.Name, FsStats: *usage}
			if v.Claim != "" {
				each.PVCRef = &statsapi.PVCReference{Namespace: pod.Namespace, Name: v.Claim}
			}
			stats.VolumeStats = append(stats.VolumeStats, each)
		}
	}
	if !total.at.IsZero() {
		stats.EphemeralStorage = total.stats()
	}
}

func cpuStats(c runtime.Counters, rate cpurate.Rate) *statsapi.CPUStats {
	if c.At.IsZero() {
		return nil
	}
	stats := &statsapi.CPUStats{Time: metav1.NewTime(c.At), UsageCoreNanoSeconds: unsigned(c.CPU.Nanoseconds())}
	if rate.Window > 0 {
		stats.UsageNanoCores = &rate.NanoCores
	}
	return stats
}

func memoryStats(c runtime.Counters) *statsapi.MemoryStats {
	if c.At.IsZero() {
		return nil
	}
	stats := &statsapi.MemoryStats{
		Time: metav1.NewTime(c.At), UsageBytes: unsigned(c.Memory), WorkingSetBytes: unsigned(c.WorkingSet), RSSBytes: unsigned(c.RSS),
		PageFaults: unsigned(c.PageFaults), MajorPageFaults: unsigned(c.MajorPageFaults),
	}
	if c.MemoryLimit > 0 {
		stats.AvailableBytes = unsigned(c.MemoryLimit - c.WorkingSet)
	}
	return stats
}

func networkStats(interfaces []runtime.Interface, at time.Time) *statsapi.NetworkStats {
	if len(interfaces) == 0 {
		return nil
	}
	stats := &statsapi.NetworkStats{Time: metav1.NewTime(at)}
	for _, i := range interfaces {
		each := statsapi.InterfaceStats{Name: i.Name, RxBytes: unsigned(i.RxBytes), RxErrors: unsigned(i.RxErrors), TxBytes: unsigned(i.TxBytes), TxErrors: unsigned(i.TxErrors)}
		// The kubelet's default interface has this name, on hosts too.
		if stats.Interfaces = append(stats.Interfaces, each); i.Name == "eth0" {
			stats.InterfaceStats = each
		}
	}
	return stats
}

func (u dirUsage) stats() *statsapi.FsStats {
	return &statsapi.FsStats{
		Time: metav1.NewTime(u.at), CapacityBytes: unsigned(u.Bytes), AvailableBytes: unsigned(u.AvailableBytes), UsedBytes: unsigned(u.usedBytes),
		Inodes: unsigned(u.Inodes), InodesFree: unsigned(u.FreeInodes), InodesUsed: unsigned(u.usedInodes),
	}
}

func unsigned(n int64) *uint64 { return new(uint64(max(n, 0))) }
