// Package instance decides which instances a Workload has, and what they are called.
package instance

import (
	"cmp"
	"strconv"

	"github.com/podstead/podstead/api/v1alpha1"
)

// MaxReplicas is the most instances that a Workload can run.
const MaxReplicas = 10000

// Instance is one replica of a Workload. Its name is its pod's, and ends the names of its claims.
type Instance struct {
	Name string
	// Template is empty for the default one.
	Template string
	Ordinal  int32
}

// New names the instance of a template that has this ordinal.
func New(workload *v1alpha1.Workload, template string, ordinal int32) Instance {
	name := workload.Name + "-"
	if template != "" && workload.Spec.PodNamingRule != v1alpha1.Combined {
		name += template + "-"
	}
	return Instance{Name: name + strconv.Itoa(int(ordinal)), Template: template, Ordinal: ordinal}
}

// FromLabels reads the instance off one of its pods or claims. It fails if the labels do not
// describe an instance of this Workload.
func FromLabels(workload *v1alpha1.Workload, labels map[string]string) (Instance, bool) {
	ordinal, err := strconv.ParseUint(labels[v1alpha1.LabelOrdinal], 10, 31)
	if err != nil || labels[v1alpha1.LabelWorkload] != workload.Name {
		return Instance{}, false
	}
	found := New(workload, labels[v1alpha1.LabelTemplate], int32(ordinal))
	return found, found.Name == labels[v1alpha1.LabelInstance]
}

// Labels are what FromLabels reads.
func (i Instance) Labels(workload string) map[string]string {
	labels := map[string]string{
		v1alpha1.LabelWorkload: workload,
		v1alpha1.LabelInstance: i.Name,
		v1alpha1.LabelOrdinal:  strconv.Itoa(int(i.Ordinal)),
	}
	if i.Template != "" {
		labels[v1alpha1.LabelTemplate] = i.Template
	}
	return labels
}

// Compare orders instances as they start: by ordinal, then by template.
func Compare(a, b Instance) int {
	return cmp.Or(cmp.Compare(a.Ordinal, b.Ordinal), cmp.Compare(a.Template, b.Template))
}
