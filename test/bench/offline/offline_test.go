// Package offline times the commands that need no cluster.
package offline

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/podstead/podstead/test/framework/cluster"
)

// BenchmarkOfflineCommands runs the built binary. Beside the mean, it gives the medians of the time taken and of the CPU time.
func BenchmarkOfflineCommands(b *testing.B) {
	binary, source := cluster.Binary(b), cluster.SourceDir(b)
	for _, line := range []string{
		"help", "version", "completion bash", "manifests",
		"render -f examples/postgres.yaml", "check -f examples/postgres.yaml --nodes examples/nodes.yaml",
	} {
		args := strings.Fields(line)
		b.Run(args[0], func(b *testing.B) {
			var taken, cpu []time.Duration
			for b.Loop() {
				command, began := exec.Command(binary, args...), time.Now()
				command.Dir = source
				if output, err := command.CombinedOutput(); err != nil {
					b.Fatalf("%v: %s", err, output)
				}
				taken, cpu = append(taken, time.Since(began)), append(cpu, command.ProcessState.UserTime()+command.ProcessState.SystemTime())
			}
			for unit, times := range map[string][]time.Duration{"median-ms": taken, "cpu-ms": cpu} {
				slices.Sort(times)
				b.ReportMetric(times[len(times)/2].Seconds()*1000, unit)
			}
		})
	}
}
