package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// row compares one of our stacks with stock on one measure.
type row struct {
	Title   string
	measure string
	ours    stack
	// Target is the most that our median may be of stock's.
	Target float64
	// worst has our worst sample stand in for our median.
	worst bool
}

func (r row) needs(name stack) bool { return name == r.ours || name == stock }

var table = []row{
	{Title: "Pod created to Ready, image present", measure: "start", ours: standalone, Target: 0.06},
	{Title: "The same with an HTTP probe, our worst of 20", measure: "probe", ours: standalone, Target: 0.5, worst: true},
	{Title: "30 pods at once, all Ready", measure: "burst", ours: standalone, Target: 0.18},
	{Title: "Start to a serving pod, after all was killed", measure: "restart", ours: standalone, Target: 0.4},
	{Title: "Node memory with 50 pods", measure: "node", ours: nodeAlone, Target: 0.2},
	{Title: "Whole stack's memory, idle", measure: "idle", ours: standalone, Target: 0.45},
	{Title: "The same after six minutes", measure: "rested", ours: standalone, Target: 0.45},
	{Title: "CPU time in five idle minutes", measure: "cpu", ours: standalone, Target: 0.4},
	{Title: "Written to disk in five idle minutes", measure: "disk", ours: standalone, Target: 0.25},
	{Title: "New image on 5 instances, our node", measure: "rollout", ours: standalone, Target: 0.25},
	{Title: "New image on 5 instances, stock kubelet", measure: "rollout", ours: operator, Target: 0.7},
	{Title: "The same with no probe, our node", measure: "unprobed", ours: standalone, Target: 0.25},
	{Title: "The same with no probe, stock kubelet", measure: "unprobed", ours: operator, Target: 0.7},
	{Title: "Secret changed to file changed, stock kubelet", measure: "secret", ours: operator, Target: 0.03},
	{Title: "1,000 instances' pods created", measure: "create", ours: operator, Target: 1.1},
}

type comparison struct {
	row
	Ours, Stock finding
}

type report struct {
	Rows    []comparison
	Machine string
}

// compare leaves out the rows that lack a side.
func compare(rows []row, all results) (r report) {
	for _, row := range rows {
		c := comparison{row, all[row.ours][row.measure], all[stock][row.measure]}
		if len(c.Ours.Samples) > 0 && len(c.Stock.Samples) > 0 {
			r.Rows = append(r.Rows, c)
		}
	}
	return r
}

func (f finding) median() float64 {
	sorted := slices.Sorted(slices.Values(f.Samples))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// format picks the unit that suits the whole finding.
func (f finding) format(value float64) (number, unit string) {
	switch {
	case f.Unit == mebibytes && f.median() < 20:
		return fmt.Sprintf("%.1f", value), "MiB"
	case f.Unit == mebibytes:
		return fmt.Sprintf("%.0f", value), "MiB"
	case f.median() < 0.5:
		return fmt.Sprintf("%.0f", value*1000), "ms"
	case f.median() < 10:
		return fmt.Sprintf("%.2f", value), "s"
	default:
		return fmt.Sprintf("%.1f", value), "s"
	}
}

func (f finding) String() string {
	median, unit := f.format(f.median())
	if len(f.Samples) == 1 {
		return median + " " + unit
	}
	least, _ := f.format(slices.Min(f.Samples))
	most, _ := f.format(slices.Max(f.Samples))
	return fmt.Sprintf("%s %s (%s to %s)", median, unit, least, most)
}

func (c comparison) ourFigure() float64 {
	if c.worst {
		return slices.Max(c.Ours.Samples)
	}
	return c.Ours.median()
}

func (c comparison) Ratio() float64 { return c.ourFigure() / c.Stock.median() }
func (c comparison) Met() bool      { return c.Ratio() <= c.Target }

// RatioText has two decimals, or three if it is small or would seem to equal a target that it misses.
func (c comparison) RatioText() string {
	if ratio := c.Ratio(); ratio < 0.03 || !c.Met() && ratio < c.Target+0.005 {
		return fmt.Sprintf("%.3f", ratio)
	}
	return fmt.Sprintf("%.2f", c.Ratio())
}

func (r report) markdown() string {
	var times, memory strings.Builder
	times.WriteString("| Measure | Podstead | Stock | Ratio | Target |\n|---|---|---|---|---|\n")
	for _, c := range r.Rows {
		verdict := "met"
		if !c.Met() {
			verdict = "**missed**"
		}
		fmt.Fprintf(&times, "| %s | %s | %s | %s | %g, %s |\n", c.Title, c.Ours, c.Stock, c.RatioText(), c.Target, verdict)
		if len(c.Ours.Programs) > 0 {
			fmt.Fprintf(&memory, "| %s | %s | %s |\n", c.Title, c.Ours.breakdown(), c.Stock.breakdown())
		}
	}
	text := times.String() + "\n" + r.Machine + "\n"
	if memory.Len() > 0 {
		text += "\n| MiB by program | Podstead | Stock |\n|---|---|---|\n" + memory.String()
	}
	return text
}

func (f finding) breakdown() string {
	var parts []string
	var anonymous float64
	for _, p := range f.Programs {
		part := fmt.Sprintf("%s %.0f", p.Name, p.PSS)
		if p.Processes > 1 {
			part += fmt.Sprintf(" in %d processes", p.Processes)
		}
		parts, anonymous = append(parts, part), anonymous+p.Anonymous
	}
	return fmt.Sprintf("%s; anonymous in all %.0f", strings.Join(parts, ", "), anonymous)
}

// The part of the page that the benchmark owns.
const (
	beginMark = "<!-- make bench writes from here -->\n"
	chartLink = "\n![Podstead's figure for each measure, with stock Kubernetes as 1](performance.svg)\n\n"
	endMark   = "<!-- to here -->\n"
)

// publish rewrites the tables and the chart in the docs.
func (r report) publish(docs string) error {
	path := filepath.Join(docs, "performance.md")
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	before, rest, _ := strings.Cut(string(page), beginMark)
	_, after, found := strings.Cut(rest, endMark)
	if !found {
		return fmt.Errorf("%s needs the lines %q and %q", path, beginMark, endMark)
	}
	chart, err := r.chart()
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(docs, "performance.svg"), chart, 0o644); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(before+beginMark+chartLink+r.markdown()+"\n"+endMark+after), 0o644)
}
