package check_test

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/cli/check"
	"github.com/podstead/podstead/internal/cli/check/placement"
	"github.com/podstead/podstead/internal/workload/input"
)

// fleet is copies of the PostgreSQL example, each with its own memory and password, and 500 nodes, each with its own memory.
func fleet(b *testing.B, workloads int) (files, nodes string) {
	example, err := os.ReadFile("../../../examples/postgres.yaml")
	if err != nil {
		b.Fatal(err)
	}
	var text, inventory strings.Builder
	for i := range workloads {
		text.WriteString(strings.NewReplacer("name: postgres\n", fmt.Sprintf("name: db%d\n", i), "secret: postgres-admin", fmt.Sprintf("secret: s%d", rand.Uint64()),
			"memory: 2Gi", fmt.Sprintf("memory: %dMi", 1024+i)).Replace(string(example)))
		fmt.Fprintf(&text, "  placement: {arch: [%s]}\n---\n", []string{"amd64", "arm64"}[i%2])
	}
	for i := range 500 {
		fmt.Fprintf(&inventory, `---
{apiVersion: v1, kind: Node, metadata: {name: node-%d, labels: {kubernetes.io/os: linux, kubernetes.io/arch: %s}},
 status: {allocatable: {cpu: "8", memory: %dMi, pods: "110"}}}
`, i, []string{"amd64", "arm64"}[i%2], 1024+30*i)
	}
	return text.String(), inventory.String()
}

// BenchmarkCheck goes from text to text. The time for each Workload should not grow with their number.
func BenchmarkCheck(b *testing.B) {
	defer debug.SetGCPercent(debug.SetGCPercent(check.GCPercent))
	input.Prepare()
	for _, workloads := range []int{1000, 4000} {
		for format, write := range map[string]func(check.Report) error{
			"text": func(r check.Report) error { return r.WriteText(io.Discard) },
			"json": func(r check.Report) error { return json.NewEncoder(io.Discard).Encode(r) },
		} {
			b.Run(fmt.Sprintf("%s/%d", format, workloads), func(b *testing.B) {
				for b.Loop() {
					// Afresh, since what has passed once is remembered.
					files, nodes := fleet(b, workloads)
					report := run(b, files, check.Request{Inventory: inventoryOf(b, nodes)})
					if err := write(report); err != nil || report.Failed() || len(report.Placements) != workloads {
						b.Fatalf("%d placements, findings %v, error %v", len(report.Placements), report.Findings, err)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*workloads), "µs/workload")
			})
		}
	}
}

func read(t testing.TB, text string) []input.Document {
	t.Helper()
	documents, err := input.Read([]string{"-"}, strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return documents
}

func inventoryOf(t testing.TB, text string) *placement.Inventory {
	t.Helper()
	nodes, err := input.DecodeAll[corev1.Node](read(t, text), "", "Node")
	if err != nil {
		t.Fatal(err)
	}
	inventory, err := placement.NewInventory(placement.Cluster{Nodes: nodes})
	if err != nil {
		t.Fatal(err)
	}
	return inventory
}

func run(t testing.TB, text string, request check.Request) check.Report {
	t.Helper()
	request.Documents, request.Namespace = read(t, text), "default"
	report, err := check.Run(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return report
}
