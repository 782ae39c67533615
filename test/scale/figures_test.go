package scale

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"
	"text/tabwriter"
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
	if f.figures.samples[unit] == nil {
		f.figures.units = append(f.figures.units, unit)
	}
	f.figures.samples[unit] = append(f.figures.samples[unit], value)
}

// repeat gives each run an empty cluster, and then prints the median and range of each figure.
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
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintf(table, "%s\tmedian\trange\n", b.Name())
	for _, unit := range all.units {
		sorted := slices.Sorted(slices.Values(all.samples[unit]))
		last := len(sorted) - 1
		_, _ = fmt.Fprintf(table, "  %s\t%.4g\t%.4g to %.4g\n", unit, (sorted[last/2]+sorted[(last+1)/2])/2, sorted[0], sorted[last])
	}
	if err := table.Flush(); err != nil {
		b.Fatal(err)
	}
}
