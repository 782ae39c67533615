// Package scale measures the operator, as a process of its own, against the stock API server.
// `make bench-scale` gives each benchmark an empty cluster.
package scale

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/test/framework/cluster"
)

func TestMain(m *testing.M) { cluster.Main(m) }

var size = flag.Int("size", 1000, "how many Workloads, instances and tens of Secrets the benchmarks make")

const (
	mebibyte    = 1 << 20
	metricsPort = 9100
	// patience is for the whole of a large job.
	patience = 20 * time.Minute
)

// rig is an API server, the operator, and a stand-in for all that would start pods.
type rig struct {
	*cluster.Cluster
	b        *testing.B
	operator *cluster.Process
	stopNode func()
}

func newRig(b *testing.B) *rig {
	cluster.Patience = patience
	r := &rig{Cluster: cluster.StartAPIServer(b), b: b}
	r.operator = r.StartOperator(b, fmt.Sprint("--metrics-address=127.0.0.1:", metricsPort))
	r.stopNode = r.playNode()
	r.awaitIdle()
	return r
}

// namespace makes one in which pods are admitted, and that has the Secret s.
func (r *rig) namespace(name string) string {
	r.check(r.Client.Create(r.b.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}))
	r.check(r.Client.Create(r.b.Context(), &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: name, Name: "default"}}))
	r.check(r.Client.Create(r.b.Context(), &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: name, Name: "s"}, StringData: map[string]string{"password": strings.Repeat("p", 32)},
	}))
	return name
}

func (r *rig) restartOperator(meanwhile func()) {
	process := r.process()
	command, err := process.CmdLine()
	r.check(err)
	r.operator.Signal(r.b, syscall.SIGTERM)
	meanwhile()
	r.operator = r.Start(r.b, exec.Command(command[0], command[1:]...))
	r.awaitIdle()
}

// awaitIdle waits until the operator has started its workers, and has hardly run for two seconds.
func (r *rig) awaitIdle() {
	r.Eventually(r.b, "the operator to rest", func(ctx context.Context) error {
		before := r.cpu()
		time.Sleep(2 * time.Second)
		if spent := r.cpu() - before; spent > 0.02 {
			return fmt.Errorf("it ran for %.2f s", spent)
		}
		metrics, err := r.scrape(ctx)
		if err == nil && (metrics.sum("controller_runtime_max_concurrent_reconciles", `"workload"`) == 0 || metrics.sum("workqueue_depth", "")+metrics.sum("controller_runtime_active_workers", "") > 0 || metrics.sum("workqueue_adds_total", "") < metrics.sum("podstead_workload_condition", `"Ready"`)) {
			return errors.New("it has not started, or has work queued")
		}
		return err
	})
}

// page is what a scrape returns.
type page string

func (r *rig) scrape(ctx context.Context) (page, error) {
	text, err := cluster.Fetch(ctx, "127.0.0.1", metricsPort, "/metrics")
	return page(text), err
}

// sum adds up the series of a metric that have this text in their labels.
func (p page) sum(metric, labels string) (sum float64) {
	for line := range strings.Lines(string(p)) {
		if strings.HasPrefix(line, metric) && strings.Contains(line, labels) {
			value, _ := strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndex(line, " "):]), 64)
			sum += value
		}
	}
	return sum
}

// writes counts every request of the operator's but a GET.
func (r *rig) writes() float64 {
	metrics, err := r.scrape(r.b.Context())
	r.check(err)
	const requests = "rest_client_requests_total"
	if metrics.sum(requests, "") == 0 {
		r.b.Fatal("the operator does not count its requests")
	}
	return metrics.sum(requests, "") - metrics.sum(requests, `method="GET"`)
}

func (r *rig) process() procfs.Proc {
	process, err := procfs.NewProc(r.operator.PID())
	r.check(err)
	return process
}

// cpu is in seconds.
func (r *rig) cpu() float64 {
	stat, err := r.process().Stat()
	r.check(err)
	return stat.CPUTime()
}

// bytesRead counts all that the operator has read, which is nearly all from the API server, watches included.
func (r *rig) bytesRead() float64 {
	counters, err := r.process().IO()
	r.check(err)
	return float64(counters.RChar)
}

// memory is the resident size now and at its highest, in MiB.
func (r *rig) memory() (now, peak float64) {
	status, err := r.process().NewStatus()
	r.check(err)
	return float64(status.VmRSS) / mebibyte, float64(status.VmHWM) / mebibyte
}

func (r *rig) check(err error) {
	r.b.Helper()
	if err != nil {
		r.b.Fatal(err)
	}
}
