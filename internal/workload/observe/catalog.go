package observe

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/render"
)

// Catalog holds the templates that matter now.
type Catalog struct {
	// Current holds the spec's templates by name.
	Current map[string]*render.Template
	// ByRevision also holds the older ones that instances still have.
	ByRevision map[string]*render.Template
	// JobGrants are those of spec.backup.
	JobGrants []render.Granted
}

// NewCatalog resolves the spec, and as much of the history as the pods and the status refer to.
func NewCatalog(s *Snapshot) Catalog {
	catalog := Catalog{Current: render.Templates(&s.Workload.Spec), ByRevision: map[string]*render.Template{}, JobGrants: render.BackupGrants(s.Workload)}
	for _, template := range catalog.Current {
		catalog.ByRevision[template.Revision] = template
	}
	used := s.RevisionsInUse()
	for _, entry := range s.History {
		missing := used.Difference(sets.KeySet(catalog.ByRevision))
		if !HoldsAny(entry, missing) {
			continue
		}
		// A pod whose revision cannot be restored is replaced, so the error changes nothing.
		templates, _ := render.TemplatesIn(entry)
		for _, template := range templates {
			if missing.Has(template.Revision) {
				catalog.ByRevision[template.Revision] = template
			}
		}
	}
	return catalog
}

// RevisionsInUse are those of the pods, and those that the status assigns.
func (s *Snapshot) RevisionsInUse() sets.Set[string] {
	used := sets.New[string]()
	for _, pod := range s.Pods {
		used.Insert(pod.Labels[v1alpha1.LabelRevision])
	}
	for _, assignment := range s.Workload.Status.Assignments {
		used.Insert(assignment.Revision)
	}
	return used
}

// HoldsAny reports whether an entry of the history has one of these revisions.
func HoldsAny(history *appsv1.ControllerRevision, revisions sets.Set[string]) bool {
	for revision := range render.RevisionsIn(history) {
		if revisions.Has(revision) {
			return true
		}
	}
	return false
}

// Sources are what the grants of the catalog's templates and Jobs draw on.
func (c Catalog) Sources() sets.Set[grant.SourceRef] {
	refs := sets.New[grant.SourceRef]()
	add := func(grants []render.Granted) {
		for _, granted := range grants {
			if refs.Insert(grant.SourceOf(granted)); granted.ServiceAccount != "" {
				refs.Insert(grant.ClusterRoots)
			}
		}
	}
	for _, template := range c.ByRevision {
		add(template.Grants())
	}
	add(c.JobGrants)
	return refs
}

// ExtraClaims are those that pod.extraVolumes name. They do not carry the Workload's label.
func (c Catalog) ExtraClaims() (names []string) {
	for _, template := range c.ByRevision {
		names = append(names, extraClaims(template)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func extraClaims(template *render.Template) (names []string) {
	if template == nil {
		return nil
	}
	for _, volume := range template.Pod.ExtraVolumes {
		if volume.PersistentVolumeClaim != nil {
			names = append(names, volume.PersistentVolumeClaim.ClaimName)
		}
	}
	return names
}
