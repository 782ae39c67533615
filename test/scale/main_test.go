// Package scale measures the operator, as a process of its own, against the stock API server.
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
	mebibyte = 1 << 20
	// timeout is for the whole of a large job.
	timeout = 20 * time.Minute
)

// fixture is an API server, the operator, and a fake of all that would start pods.
type fixture struct {
	*cluster.Cluster
	b        *testing.B
	operator *cluster.Process
	// metricsPort is that operator's.
	metricsPort int
	stopNode    func()
}

func newFixture(b *testing.B) *fixture {
	cluster.Timeout = timeout
	f := &fixture{Cluster: cluster.StartAPIServer(b), b: b, metricsPort: 9100}
	f.operator = f.StartOperator(b, f.metricsFlag())
	// For up to this long after a CRD is established, the API server delays each create by two seconds.
	settled := time.After(5 * time.Second)
	f.stopNode = f.playNode()
	f.awaitIdle()
	<-settled
	return f
}

// namespace makes one in which pods are admitted, and that has the Secret s.
func (f *fixture) namespace(name string) string {
	f.check(f.Client.Create(f.b.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}))
	f.check(f.Client.Create(f.b.Context(), &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: name, Name: "default"}}))
	f.check(f.Client.Create(f.b.Context(), &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: name, Name: "s"}, StringData: map[string]string{"password": strings.Repeat("p", 32)},
	}))
	return name
}

func (f *fixture) metricsFlag() string {
	return fmt.Sprint("--metrics-address=127.0.0.1:", f.metricsPort)
}

func (f *fixture) restartOperator() {
	f.operator.Signal(f.b, syscall.SIGTERM)
	f.operator = f.StartAgain(f.b, f.operator)
	f.awaitIdle()
}

// withAnotherOperator starts one beside the first, which is harmless while neither has anything to do.
func (f fixture) withAnotherOperator() *fixture {
	command, err := f.process().CmdLine()
	f.check(err)
	f.metricsPort++
	f.operator = f.Start(f.b, exec.Command(command[0], append(command[1:], f.metricsFlag())...))
	f.awaitIdle()
	return &f
}

// awaitIdle waits until the operator has started its workers, and has hardly run for two seconds.
func (f *fixture) awaitIdle() {
	f.Eventually(f.b, "the operator to rest", func(ctx context.Context) error {
		before := f.cpu()
		time.Sleep(2 * time.Second)
		if spent := f.cpu() - before; spent > 0.02 {
			return fmt.Errorf("it ran for %.2f s", spent)
		}
		metrics, err := f.scrape(ctx)
		if err == nil && (metrics.sum("controller_runtime_max_concurrent_reconciles", `"workload"`) == 0 || metrics.sum("workqueue_depth", "")+metrics.sum("controller_runtime_active_workers", "") > 0 || metrics.sum("workqueue_adds_total", "") < metrics.sum("podstead_workload_condition", `"Ready"`)) {
			return errors.New("it has not started, or has work queued")
		}
		return err
	})
}

// page is what a scrape returns.
type page string

func (f *fixture) scrape(ctx context.Context) (page, error) {
	text, err := cluster.Fetch(ctx, "127.0.0.1", f.metricsPort, "/metrics")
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

// requests counts all of the operator's.
func (f *fixture) requests() float64 {
	metrics, err := f.scrape(f.b.Context())
	f.check(err)
	return metrics.sum("rest_client_requests_total", "")
}

// writes counts every request of the operator's but a GET.
func (f *fixture) writes() float64 {
	metrics, err := f.scrape(f.b.Context())
	f.check(err)
	const requests = "rest_client_requests_total"
	if metrics.sum(requests, "") == 0 {
		f.b.Fatal("the operator does not count its requests")
	}
	return metrics.sum(requests, "") - metrics.sum(requests, `method="GET"`)
}

func (f *fixture) process() procfs.Proc {
	process, err := procfs.NewProc(f.operator.PID())
	f.check(err)
	return process
}

// cpu is the operator's, in seconds.
func (f *fixture) cpu() float64 { return f.cpuOf(f.process()) }

func (f *fixture) cpuOf(process procfs.Proc) float64 {
	stat, err := process.Stat()
	f.check(err)
	return stat.CPUTime()
}

// traffic counts all that the operator has read and written. But for its log, that is from and to the API server, watches included.
func (f *fixture) traffic() float64 {
	counters, err := f.process().IO()
	f.check(err)
	return float64(counters.RChar + counters.WChar)
}

// memory is the resident size now and at its highest, in MiB.
func (f *fixture) memory() (now, peak float64) {
	status, err := f.process().NewStatus()
	f.check(err)
	return float64(status.VmRSS) / mebibyte, float64(status.VmHWM) / mebibyte
}

func (f *fixture) check(err error) {
	f.b.Helper()
	if err != nil {
		f.b.Fatal(err)
	}
}
