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

var repeats = flag.Int("repeats", 3, "how many times each figure is measured")

// figures are the samples of one benchmark, by unit.
type figures struct {
	units   []string
	samples map[string][]float64
}

// report prints a sample with its run, and keeps it for the summary.
func (f *fixture) report(value float64, unit string) {
	f.b.ReportMetric(0, "ns/op")
	f.b.ReportMetric(value, unit)
	f.figures.add(value, unit)
}

func (all *figures) add(value float64, unit string) {
	if all.samples[unit] == nil {
		all.units = append(all.units, unit)
	}
	all.samples[unit] = append(all.samples[unit], value)
}

// repeat gives each run an empty cluster.
func repeat(b *testing.B, run func(f *fixture, last bool)) {
	all := &figures{samples: map[string][]float64{}}
	for i := range *repeats {
		passed := b.Run(fmt.Sprint("run", i+1), func(b *testing.B) {
			f := newFixture(b)
			f.figures = all
			run(f, i == *repeats-1)
		})
		if !passed {
			return
		}
	}
	all.summarise(b)
}

// repeatAtOnce is for a run that mostly waits, and whose figures are not of elapsed time. Each gets a process and a private host.
func repeatAtOnce(b *testing.B, run func(f *fixture, last bool)) {
	if *repeats == 1 {
		repeat(b, run)
		return
	}
	self, err := os.Executable()
	if err != nil {
		b.Fatal(err)
	}
	outputs := make([][]byte, *repeats)
	var runs errgroup.Group
	for i := range outputs {
		runs.Go(func() (err error) {
			cmd := exec.Command(self, slices.Concat(os.Args[1:], []string{"-test.bench=^" + b.Name() + "$", "-repeats=1"})...)
			cmd.Env = isolate.Outside()
			outputs[i], err = cmd.CombinedOutput()
			return err
		})
	}
	if err := runs.Wait(); err != nil {
		b.Fatalf("%v:\n%s", err, outputs)
	}
	all := &figures{samples: map[string][]float64{}}
	for _, row := range summaryRow.FindAllStringSubmatch(string(slices.Concat(outputs...)), -1) {
		value, err := strconv.ParseFloat(row[2], 64)
		if err != nil {
			b.Fatal(err)
		}
		all.add(value, row[1])
	}
	all.summarise(b)
}

var summaryRow = regexp.MustCompile(`(?m)^  (\S+) +(\S+) +\S+ to \S+$`)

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
