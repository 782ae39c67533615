package server

import (
	"context"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	statsapi "k8s.io/kubelet/pkg/apis/stats/v1alpha1"
)

// scrape gathers the samples of one request.
type scrape []prometheus.Metric

// exposition serves what fill adds, and nothing of the process: under `up` that is the whole control plane.
func exposition(fill func(context.Context, *scrape)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var samples scrape
		fill(r.Context(), &samples)
		registry := prometheus.NewRegistry()
		registry.MustRegister(samples)
		// Compression would cost more memory than all the rest.
		promhttp.HandlerFor(registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError, DisableCompression: true}).ServeHTTP(w, r)
	})
}

// Describe implements prometheus.Collector. With no descriptions, registering cannot fail.
func (scrape) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (s scrape) Collect(out chan<- prometheus.Metric) {
	for _, sample := range s {
		out <- sample
	}
}

// add gives the sample no timestamp if at is zero.
func (s *scrape) add(name, help string, kind prometheus.ValueType, labels prometheus.Labels, value float64, at time.Time) {
	desc := prometheus.NewDesc(name, help, nil, labels)
	sample, err := prometheus.NewConstMetric(desc, kind, value)
	if err != nil {
		sample = prometheus.NewInvalidMetric(desc, err)
	} else if !at.IsZero() {
		sample = prometheus.NewMetricWithTimestamp(at, sample)
	}
	*s = append(*s, sample)
}

func (s *scrape) gauge(name, help string, labels prometheus.Labels, value float64) {
	s.add(name, help, prometheus.GaugeValue, labels, value, time.Time{})
}

// usage adds the two series of a node, a pod or a container.
func (s *scrape) usage(of string, labels prometheus.Labels, cpu *statsapi.CPUStats, memory *statsapi.MemoryStats) {
	if cpu == nil || memory == nil {
		return
	}
	s.add(of+"_cpu_usage_seconds_total", "CPU time that the "+of+" has used, in core-seconds.",
		prometheus.CounterValue, labels, float64(*cpu.UsageCoreNanoSeconds)/1e9, cpu.Time.Time)
	s.add(of+"_memory_working_set_bytes", "Memory that the "+of+" uses, without inactive page cache.",
		prometheus.GaugeValue, labels, float64(*memory.WorkingSetBytes), memory.Time.Time)
}

func (s *Server) resourceMetrics(ctx context.Context, out *scrape) {
	summary, complete := s.config.Stats.CPUAndMemory(ctx)
	out.usage("node", nil, summary.Node.CPU, summary.Node.Memory)
	for _, pod := range summary.Pods {
		out.usage("pod", prometheus.Labels{"namespace": pod.PodRef.Namespace, "pod": pod.PodRef.Name}, pod.CPU, pod.Memory)
		for _, c := range pod.Containers {
			labels := prometheus.Labels{"namespace": pod.PodRef.Namespace, "pod": pod.PodRef.Name, "container": c.Name}
			out.usage("container", labels, c.CPU, c.Memory)
			out.gauge("container_start_time_seconds", "When the container started, in seconds since 1970.", labels, float64(c.StartTime.UnixNano())/1e9)
		}
	}
	var failed float64
	if !complete {
		failed = 1
	}
	out.gauge("resource_scrape_error", "1 if something could not be measured, and otherwise 0.", nil, failed)
}

func (s *Server) nodeMetrics(ctx context.Context, out *scrape) {
	for claim, disk := range s.config.Stats.Claims(ctx) {
		add := func(name, help string, value *uint64) {
			out.gauge("kubelet_volume_stats_"+name, help, prometheus.Labels{"namespace": claim.Namespace, "persistentvolumeclaim": claim.Name}, float64(*value))
		}
		add("capacity_bytes", "Size of the volume's filesystem.", disk.CapacityBytes)
		add("available_bytes", "Bytes that can still be written to the volume.", disk.AvailableBytes)
		add("used_bytes", "Bytes that the volume holds.", disk.UsedBytes)
		add("inodes", "Inodes of the volume's filesystem.", disk.Inodes)
		add("inodes_free", "Inodes that the volume can still use.", disk.InodesFree)
		add("inodes_used", "Inodes that the volume holds.", disk.InodesUsed)
	}
	var pods, running, exited float64
	for _, sandbox := range s.config.Runtime.Sandboxes() {
		if sandbox.Ready {
			pods++
		}
		for _, run := range sandbox.Containers {
			if run.Running() {
				running++
			} else {
				exited++
			}
		}
	}
	out.gauge("kubelet_node_name", "Always 1. Its label names the node.", prometheus.Labels{"node": s.config.NodeName}, 1)
	out.gauge("kubelet_running_pods", "Pods whose sandbox is ready.", nil, pods)
	for state, count := range map[string]float64{"running": running, "exited": exited} {
		out.gauge("kubelet_running_containers", "Containers that the runtime knows, by state.", prometheus.Labels{"container_state": state}, count)
	}
}
