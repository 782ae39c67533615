package placement

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
)

func fleet(b *testing.B) []corev1.Node {
	nodes := make([]corev1.Node, 500)
	for i := range nodes {
		nodes[i] = newNode(b, fmt.Sprint("node-", i), allocating("cpu: 32, memory: 128Gi"),
			labelled(fmt.Sprintf("kubernetes.io/arch: amd64, zone: z%d, disk.podstead.dev/ssd: '%d'", i%3, 10+i%50*10)))
	}
	return nodes
}

func many(b *testing.B, count int, spec func(name string) []string) []*v1alpha1.Workload {
	workloads := make([]*v1alpha1.Workload, count)
	for i := range workloads {
		name := fmt.Sprint("w", i+1)
		workloads[i] = newWorkload(b, name, spec(name)...)
	}
	return workloads
}

// BenchmarkPlace includes preparing the 500 nodes, and the summary of each Workload that fits none.
func BenchmarkPlace(b *testing.B) {
	nodes := fleet(b)
	// No node has the second size of disk. With the third, no two Workloads ask for the same.
	for _, disk := range []string{"20Gi", "1Ti", "N0Gi"} {
		for _, count := range []int{250, 1000} {
			workloads := many(b, count, func(name string) []string {
				disk := strings.ReplaceAll(disk, "N", name[1:])
				return []string{"replicas: 3, placement: {arch: [amd64], disk: {media: [nvme, ssd]}}, volumes: [{name: data, size: " + disk + "}]"}
			})
			b.Run(fmt.Sprintf("disk=%s/workloads=%d", disk, count), func(b *testing.B) {
				for b.Loop() {
					inventory := newInventory(b, Cluster{Nodes: nodes})
					for _, workload := range workloads {
						if verdict := inventory.Place(workload)[0]; len(verdict.Eligible) == 0 && verdict.Summary() == "" {
							b.Fatal("no reason is given")
						}
					}
				}
			})
		}
	}
}

func BenchmarkTogether(b *testing.B) {
	inventory := newInventory(b, Cluster{Nodes: fleet(b)})
	for rule, spec := range map[string]func(string) string{"none": func(string) string { return "" }, "apart": apartFrom, "spread": spreadOverZones} {
		for _, count := range []int{250, 1000} {
			workloads := many(b, count, func(name string) []string { return []string{"replicas: 3", spec(name)} })
			b.Run(fmt.Sprintf("rule=%s/instances=%d", rule, 3*count), func(b *testing.B) {
				for b.Loop() {
					if plan, err := inventory.Together(b.Context(), workloads); err != nil || len(plan.Placed) != 3*count {
						b.Fatal(plan.Unplaced, err)
					}
				}
			})
		}
	}
}
