package check

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"k8s.io/cli-runtime/pkg/printers"

	"github.com/podstead/podstead/internal/cli/check/placement"
	"github.com/podstead/podstead/internal/shared/parallel"
)

// placementsAtOnce bounds the text that is held in memory.
const placementsAtOnce = 256

// WriteText writes the report for people: the placements, then the findings, where a terminal shows them last.
func (r Report) WriteText(to io.Writer) error {
	out := bufio.NewWriter(to)
	// A failed write is remembered, and returned by Flush.
	write := func(text string) { _, _ = out.WriteString(printers.EscapeTerminal(text)) }
	qualify := slices.ContainsFunc(r.Placements, func(p Placement) bool { return p.namespace != r.Placements[0].namespace })
	for batch := range slices.Chunk(slices.Concat(r.Placements, r.Jobs), placementsAtOnce) {
		for _, text := range parallel.Map(batch, func(p Placement) string { return p.text(qualify) }) {
			write(text + "\n")
		}
	}
	if plan := r.Together; plan != nil {
		write(togetherText(plan) + "\n")
	}
	count := map[Severity]int{}
	for _, finding := range r.Findings {
		count[finding.Severity]++
		write(finding.String() + "\n")
	}
	write(fmt.Sprintf("Checked %s: %s, %s, %s.\n", plural(r.Checked, "object"),
		plural(count[Error], "error"), plural(count[Warning], "warning"), plural(count[Info], "note")))
	return out.Flush()
}

// String has the form that editors and CI logs turn into a link.
func (f Finding) String() string {
	about := strings.TrimPrefix(f.Workload+": ", ": ")
	return fmt.Sprintf("%s:%d: %s %s: %s%s", f.File, f.Line, f.Severity, f.Code, about, strings.ReplaceAll(f.Message, "\n", " "))
}

func (p Placement) text(qualify bool) string {
	var text strings.Builder
	if qualify {
		text.WriteString(p.namespace + "/")
	}
	text.WriteString(p.Workload)
	what := plural(p.verdict.Instances, "instance") + ", each"
	if p.Job != "" {
		what = jobTitle(p.verdict) + ","
	} else if p.Template != "" {
		text.WriteString(", template " + p.Template)
	}
	fmt.Fprintf(&text, ": %s needing %s of memory and %s cpu\n", what, &p.Memory, &p.CPU)
	fmt.Fprintf(&text, "  eligible: %s\n", listOrNone(p.EligibleNodes))
	if p.FreeNodes != nil {
		fmt.Fprintf(&text, "  free now: %s\n", listOrNone(p.FreeNodes))
		writeRejections(&text, "no room on", p.verdict.FullNodes())
	}
	writeRejections(&text, "not", p.verdict.Rejections())
	if !p.storage.IsZero() {
		fmt.Fprintf(&text, "  not checked: room for each instance's %s of volumes\n", &p.storage)
	}
	return text.String()
}

// writeRejections gives one line to the nodes that have the same reasons.
func writeRejections(text *strings.Builder, label string, rejections []placement.Rejection) {
	var order []string
	nodes := map[string][]string{}
	for _, rejection := range rejections {
		why := rejection.String()
		if nodes[why] == nil {
			order = append(order, why)
		}
		nodes[why] = append(nodes[why], rejection.Node)
	}
	for _, why := range order {
		fmt.Fprintf(text, "  %s %s: %s\n", label, strings.Join(nodes[why], ", "), why)
	}
}

func togetherText(plan *placement.Plan) string {
	left := 0
	for _, unplaced := range plan.Unplaced {
		left += len(unplaced.Instances)
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Together: %d of %s placed\n", len(plan.Placed), plural(len(plan.Placed)+left, "instance"))
	for _, binding := range plan.Placed {
		fmt.Fprintf(&text, "  %s on %s\n", binding.Instance, binding.Node)
	}
	for _, binding := range plan.Jobs {
		fmt.Fprintf(&text, "  Job %s on %s\n", binding.Instance, binding.Node)
	}
	return text.String()
}

func listOrNone(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(names, ", ")
}

func plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}
