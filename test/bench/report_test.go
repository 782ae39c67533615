package bench

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func exampleReport() report {
	r := compare([]row{
		{Title: "Median", measure: "a", ours: standalone, Target: 0.25},
		{Title: "Worst", measure: "a", ours: standalone, Target: 0.25, worst: true},
		{Title: "Not taken", measure: "b", ours: standalone, Target: 1},
		{Title: "Memory & more", measure: "c", ours: nodeAlone, Target: 0.3},
	}, results{
		standalone: {"a": {Samples: []float64{0.9, 0.1, 0.3, 0.2}}},
		nodeAlone:  {"c": {Samples: []float64{30.2}, Unit: mebibytes, Programs: []program{{"node", 1, 20, 5}, {"conmon", 2, 10.2, 3}}}},
		stock: {
			"a": {Samples: []float64{11, 1, 2}},
			"b": {Samples: []float64{1}},
			"c": {Samples: []float64{100}, Unit: mebibytes, Programs: []program{{"kubelet", 1, 100, 40}}},
		},
	})
	r.Machine = "A machine."
	return r
}

func TestTheTableGivesMediansSpreadsAndVerdicts(t *testing.T) {
	want := `| Measure | Podstead | Stock | Ratio | Target |
|---|---|---|---|---|
| Median | 250 ms (100 to 900) | 2.00 s (1.00 to 11.00) | 0.12 | 0.25, met |
| Worst | 250 ms (100 to 900) | 2.00 s (1.00 to 11.00) | 0.45 | 0.25, **missed** |
| Memory & more | 30 MiB | 100 MiB | 0.302 | 0.3, **missed** |

A machine.

| MiB by program | Podstead | Stock |
|---|---|---|
| Memory & more | node 20, conmon 10 in 2 processes; anonymous in all 8 | kubelet 100; anonymous in all 40 |
`
	if diff := cmp.Diff(want, exampleReport().markdown()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestPublishingKeepsTheRestOfTheRealPage(t *testing.T) {
	original, err := os.ReadFile("../../docs/internals/performance.md")
	check(t, err)
	docs, r := t.TempDir(), exampleReport()
	check(t, os.WriteFile(filepath.Join(docs, "performance.md"), original, 0o600))
	check(t, r.publish(docs))

	page, err := os.ReadFile(filepath.Join(docs, "performance.md"))
	check(t, err)
	before, _, _ := strings.Cut(string(original), beginMark)
	_, after, _ := strings.Cut(string(original), endMark)
	if diff := cmp.Diff(before+beginMark+chartLink+r.markdown()+"\n"+endMark+after, string(page)); diff != "" {
		t.Errorf("the page (-want +got):\n%s", diff)
	}
	svg, err := os.ReadFile(filepath.Join(docs, "performance.svg"))
	check(t, err)
	var chart struct {
		Texts []string `xml:"text"`
	}
	check(t, xml.Unmarshal(svg, &chart))
	want := []string{"Median", "0.12", "Worst", "0.45, misses 0.25", "Memory & more", "0.302, misses 0.3"}
	if diff := cmp.Diff(want, chart.Texts[len(chart.Texts)-len(want):]); diff != "" {
		t.Errorf("the chart's labels (-want +got):\n%s", diff)
	}
}
