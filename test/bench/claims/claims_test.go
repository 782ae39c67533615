// Package claims measures what it costs a database that its claim has a size. See docs/internals/performance.md.
package claims

import (
	"context"
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/podstead/podstead/internal/node/storage"
	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/images"
)

var (
	rounds  = flag.Int("rounds", 7, "how many times each database is measured with each number of clients")
	seconds = flag.Int("seconds", 10, "how long each measurement takes")
)

// target is the least ratio of a claim's transactions to a plain directory's.
const target = 0.85

var throughput = regexp.MustCompile(`tps = ([0-9.]+)`)

func TestMain(m *testing.M) { cluster.Main(m) }

// A database runs pgbench with some arguments, and returns what it printed.
type database func(args ...string) string

func startDatabase(b *testing.B, ns *cluster.Namespace, class string) database {
	ns.Apply(`{apiVersion: podstead.dev/v1alpha1, kind: Workload, metadata: {name: %s}, spec: {image: %q, memory: 1Gi, cpu: 100m,
  env: [{name: PGDATA, value: /data/pg}, {name: POSTGRES_PASSWORD, value: bench}], hardening: {user: 999, writablePaths: [/tmp, /run/postgresql]},
  volumes: [{name: data, size: 2Gi, storageClassName: %[1]s, mountPath: /data}]}}`, class, ns.Cluster.Image(b, "postgres:debian", images.Postgres))
	address := "postgresql://postgres:bench@" + ns.AwaitPod(class+"-0", cluster.Ready).Status.PodIP + "/postgres?sslmode=disable"
	pgbench := filepath.Join(images.PostgresPrograms(b), "pgbench")
	ns.Eventually("the tables", func(ctx context.Context) error {
		_, err := cluster.Output(ns.Cluster.Command(ctx, pgbench, "--initialize", "--scale=20", address))
		return err
	})
	return func(args ...string) string { return ns.Cluster.Run(b, pgbench, append(args, address)...) }
}

func (d database) transactionsPerSecond(b *testing.B, clients int) float64 {
	said := d("--no-vacuum", fmt.Sprint("--client=", clients), fmt.Sprint("--time=", *seconds))
	found := throughput.FindStringSubmatch(said)
	if found == nil {
		b.Fatalf("pgbench said: %s", said)
	}
	rate, err := strconv.ParseFloat(found[1], 64)
	if err != nil {
		b.Fatal(err)
	}
	return rate
}

// summary gives the median and the range.
func summary(format string, values []float64) string {
	return fmt.Sprintf(format+" ("+format+" to "+format+")", median(values), slices.Min(values), slices.Max(values))
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func BenchmarkPgbench(b *testing.B) {
	ns := cluster.Shared(b).Namespace(b)
	databases := []database{startDatabase(b, ns, storage.ClassName), startDatabase(b, ns, storage.DirectoryClassName)}
	fmt.Print("\n| Clients | `local` | `local-directory` | Ratio |\n|---|---|---|---|\n")
	for _, clients := range []int{1, 8} {
		var rates [2][]float64
		var ratios []float64
		for round := range *rounds {
			// Each goes first in turn, so that a drift in the machine's speed favours neither.
			for _, i := range []int{round % 2, 1 - round%2} {
				rates[i] = append(rates[i], databases[i].transactionsPerSecond(b, clients))
			}
			ratios = append(ratios, rates[0][round]/rates[1][round])
		}
		fmt.Printf("| %d | %s | %s | %s |\n", clients, summary("%.0f", rates[0]), summary("%.0f", rates[1]), summary("%.2f", ratios))
		if median(ratios) < target {
			b.Errorf("with %d clients the ratio is below %.2f", clients, target)
		}
	}
}
