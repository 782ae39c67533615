package overview

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

// WriteHistory lists a Workload's revisions, which come oldest first. An instance counts for the newest one that it matches.
func WriteHistory(out io.Writer, workload *v1alpha1.Workload, history []appsv1.ControllerRevision, now time.Time) error {
	newest := map[string]int{}
	for i := range history {
		for revision := range render.RevisionsIn(&history[i]) {
			newest[revision] = i
		}
	}
	instances := make([]int, len(history))
	for _, revision := range instance.FromStatus(workload).Revisions {
		if i, kept := newest[revision]; kept {
			instances[i]++
		}
	}

	rows := []string{"REVISION\tAGE\tINSTANCES\tIMAGE\tCHANGED"}
	var previous map[string]*render.Template
	for i := range history {
		entry := &history[i]
		spec, err := render.SpecIn(entry)
		if err != nil {
			return err
		}
		templates := render.Templates(spec)
		rows = append(rows, fmt.Sprintf("%d%s\t%s\t%d\t%s\t%s", entry.Revision, when(entry.Name == workload.Status.Revision, " (current)"),
			span(entry.CreationTimestamp.Time, now), instances[i], printable(string(spec.Image)), cmp.Or(Fields(changes(workload, previous, templates)), "-")))
		previous = templates
	}
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	if _, err := fmt.Fprintln(table, strings.Join(rows, "\n")); err != nil {
		return err
	}
	return table.Flush()
}

// changes names a template only for what did not change in the default one too.
func changes(workload *v1alpha1.Workload, before, after map[string]*render.Template) []string {
	if before == nil {
		return nil
	}
	fields := render.Compare(workload, before[""], after[""]).Fields
	common := sets.New(fields...)
	for _, name := range slices.Sorted(maps.Keys(sets.KeySet(before).Union(sets.KeySet(after)))) {
		path := "instances[" + name + "]"
		if before[name] == nil || after[name] == nil {
			fields = append(fields, path)
			continue
		}
		for _, field := range render.Compare(workload, before[name], after[name]).Fields {
			if !common.Has(field) {
				fields = append(fields, path+"."+field)
			}
		}
	}
	return fields
}
