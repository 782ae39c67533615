// Package operator tests what the operator shows of itself: metrics, events, conditions, health and logs.
package operator

import (
	"context"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/podstead/podstead/test/framework/cluster"
)

func TestMain(m *testing.M) { cluster.Main(m, cluster.Operator) }

// The private host has every port free.
const (
	loopback    = "127.0.0.1"
	metricsPort = 9100
)

func address(port int) string { return fmt.Sprint(loopback, ":", port) }

var shared struct {
	sync.Once
	cluster *cluster.Cluster
}

// standalone serves metrics.
func standalone(t *testing.T) *cluster.Cluster {
	t.Helper()
	shared.Do(func() {
		s := cluster.NewStandalone(t)
		s.Up(t, "--metrics-address="+address(metricsPort))
		shared.cluster = s.Cluster
	})
	if shared.cluster == nil {
		t.Fatal("the standalone did not start")
	}
	return shared.cluster
}

// applyWorkload applies an idle Workload, w, with further fields.
func applyWorkload(t *testing.T, ns *cluster.Namespace, fields string) {
	t.Helper()
	ns.Apply(`{apiVersion: podstead.dev/v1alpha1, kind: Workload, metadata: {name: w},
		spec: {image: %s, command: %s, memory: 32Mi, cpu: 1m, hardening: {user: 1000}, %s}}`, ns.Cluster.Busybox(t, "1"), cluster.Idle, fields)
}

// samples are by series, written as it is served but without podstead_, quotes and the namespace.
type samples map[string]float64

// scrape returns Podstead's series that have this namespace or, if that is empty, all of them.
func scrape(ctx context.Context, port int, namespace string) (samples, error) {
	page, err := cluster.Fetch(ctx, loopback, port, "/metrics")
	if err != nil {
		return nil, err
	}
	found := samples{}
	for line := range strings.Lines(strings.ReplaceAll(page, `"`, "")) {
		line, ours := strings.CutPrefix(strings.TrimSpace(line), "podstead_")
		if label := "namespace=" + namespace + ","; ours && (namespace == "" || strings.Contains(line, label)) {
			series, value, _ := strings.Cut(strings.Replace(line, label, "", 1), " ")
			if found[series], err = strconv.ParseFloat(value, 64); err != nil {
				return nil, err
			}
		}
	}
	return found, nil
}

// awaitSamples waits until the namespace's series that start with prefix are exactly these.
func awaitSamples(t *testing.T, ns *cluster.Namespace, prefix string, want samples) {
	t.Helper()
	ns.Eventually("the series "+prefix+"*", func(ctx context.Context) error {
		got, err := scrape(ctx, metricsPort, ns.Name)
		maps.DeleteFunc(got, func(series string, _ float64) bool { return !strings.HasPrefix(series, prefix) })
		if diff := cmp.Diff(want, got); err == nil && diff != "" {
			return fmt.Errorf("they differ (-want +got):\n%s", diff)
		}
		return err
	})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
