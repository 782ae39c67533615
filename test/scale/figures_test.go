package scale

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"text/tabwriter"

	"golang.org/x/sync/errgroup"

	"github.com/podstead/podstead/test/framework/isolate"
)

var (
	repeats = flag.Int("repeats", 3, "how many times each figure is measured")
	thisRun = flag.Int("this-run", 0, "is set for the process that makes one run")
)

// figures are the samples of one benchmark, by unit.
type figures struct {
	units   []string
	samples map[string][]float64
}

// report hands a sample to the process that repeats the runs.
func (*fixture) report(value float64, unit string) { fmt.Printf("\nsample %s %g\n", unit, value) }

var sample = regexp.MustCompile(`(?m)^sample (\S+) (\S+)$`)

// repeat gives each run a process, a private host and an empty cluster. So many run at once.
func repeat(b *testing.B, atOnce int, run func(f *fixture)) {
	if *thisRun > 0 {
		run(newFixture(b))
		return
	}
	self, err := os.Executable()
	if err != nil {
		b.Fatal(err)
	}
	outputs := make([][]byte, *repeats)
	var runs errgroup.Group
	runs.SetLimit(atOnce)
	for i := range outputs {
		runs.Go(func() (err error) {
			cmd := exec.Command(self, slices.Concat(os.Args[1:], []string{"-test.bench=^" + b.Name() + "$", fmt.Sprint("-this-run=", i+1)})...)
			cmd.Env = isolate.Outside()
			outputs[i], err = cmd.CombinedOutput()
			return err
		})
	}
	if err := runs.Wait(); err != nil {
		b.Fatalf("%v:\n%s", err, outputs)
	}
	all := &figures{samples: map[string][]float64{}}
	for _, row := range sample.FindAllStringSubmatch(string(slices.Concat(outputs...)), -1) {
		value, err := strconv.ParseFloat(row[2], 64)
		if err != nil {
			b.Fatal(err)
		}
		if unit := row[1]; all.samples[unit] == nil {
			all.units = append(all.units, unit)
		}
		all.samples[row[1]] = append(all.samples[row[1]], value)
	}
	all.summarise(b)
}

// summarise prints the median and range of each figure.
func (all *figures) summarise(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintf(table, "\n%s\tmedian\trange\n", b.Name())
	for _, unit := range all.units {
		sorted := slices.Sorted(slices.Values(all.samples[unit]))
		last := len(sorted) - 1
		_, _ = fmt.Fprintf(table, "  %s\t%.4g\t%.4g to %.4g\n", unit, (sorted[last/2]+sorted[(last+1)/2])/2, sorted[0], sorted[last])
	}
	if err := table.Flush(); err != nil {
		b.Fatal(err)
	}
}
