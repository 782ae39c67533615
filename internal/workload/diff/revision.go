package diff

import (
	"slices"
	"strings"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
)

const maxFieldsShown = 4

// Revision finds a pod that does not run its target. It comes before the other detectors.
func Revision(s *observe.State, c Change) Change {
	pod := c.Instance.Pod
	if pod.Labels[v1alpha1.LabelRevision] == c.Target.Revision {
		return c
	}
	if c.Revises = true; pod.Template == nil {
		c.replace("its revision is not in the history")
		return c
	}
	compared := s.Compare(pod.Template, c.Target)
	switch c.Resizes, c.Images = compared.Resize, compared.Images; {
	case compared.Replace:
		c.Kind = Replace
	case len(compared.Images) > 0:
		c.Kind = Restart
	case compared.Resize:
		c.Kind = Resize
	default:
		c.Kind = Patch
	}
	fields := compared.Fields
	if len(fields) > maxFieldsShown {
		fields = append(slices.Clone(fields[:maxFieldsShown]), "more")
	}
	c.because("%s changed", strings.Join(fields, ", "))
	return c
}
