// Package rollout decides what to do next about one Workload, and says why. It does no I/O:
// Decide turns a Snapshot into a Plan, and all that must outlast a crash is in the objects.
package rollout

import (
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

// Snapshot is a Workload and what surrounds it. Deciding changes none of it.
type Snapshot struct {
	Now time.Time
	// Since is when this run of the operator began.
	Since    time.Time
	Workload *v1alpha1.Workload

	// These carry the Workload's label. They are not necessarily its own. Pods also holds its placeholders.
	Pods     []corev1.Pod
	Claims   []corev1.PersistentVolumeClaim
	Services []corev1.Service
	Slices   []discoveryv1.EndpointSlice
	Secrets  []corev1.Secret
	History  []appsv1.ControllerRevision

	// Budgets are all those of the namespace. Other Workloads' may be left out.
	Budgets []policyv1.PodDisruptionBudget

	// Catalog comes from NewCatalog.
	Catalog Catalog
	// Sources and Classes hold those of Catalog.Sources that exist.
	Sources map[SourceRef]Source
	Classes map[string]Class
	// ClusterDomain ends the names in certificates.
	ClusterDomain string

	// Commands are those that this run of the operator has started, by pod.
	Commands map[types.UID][]CommandRun

	// These answer Ask, as far as they could be read. A nil node is one that is gone, and a nil volume one that cannot be known.
	Nodes   map[string]*corev1.Node
	Volumes map[string]*corev1.PersistentVolume
	// Failures holds the LastFailure of pods and claims.
	Failures map[types.UID]*Note
	// AllNodes is set if Nodes holds every node that there is.
	AllNodes bool
}

// Catalog holds the templates that matter now.
type Catalog struct {
	// Current holds the spec's templates by name.
	Current map[string]*render.Template
	// ByRevision also holds the older ones that instances still have.
	ByRevision map[string]*render.Template
}

// NewCatalog resolves the spec, and as much of the history as the pods and the status refer to.
func NewCatalog(s *Snapshot) Catalog {
	catalog := Catalog{Current: render.Templates(&s.Workload.Spec), ByRevision: map[string]*render.Template{}}
	for _, template := range catalog.Current {
		catalog.ByRevision[template.Revision] = template
	}
	used := revisionsInUse(s)
	for i := range s.History {
		missing := used.Difference(sets.KeySet(catalog.ByRevision))
		if !holdsAny(&s.History[i], missing) {
			continue
		}
		// A pod whose revision cannot be restored is replaced, so the error changes nothing.
		templates, _ := render.TemplatesIn(&s.History[i])
		for _, template := range templates {
			if missing.Has(template.Revision) {
				catalog.ByRevision[template.Revision] = template
			}
		}
	}
	return catalog
}

func revisionsInUse(s *Snapshot) sets.Set[string] {
	used := sets.New[string]()
	for i := range s.Pods {
		used.Insert(s.Pods[i].Labels[v1alpha1.LabelRevision])
	}
	for _, assignment := range s.Workload.Status.Assignments {
		used.Insert(assignment.Revision)
	}
	return used
}

func holdsAny(history *appsv1.ControllerRevision, revisions sets.Set[string]) bool {
	for revision := range render.RevisionsIn(history) {
		if revisions.Has(revision) {
			return true
		}
	}
	return false
}

// past gathers the evidence of which instances there have been.
func (p *planner) past() instance.Past {
	past := instance.Past{Offline: p.recorded.Offline, Assigned: p.recorded.Wanted}
	for _, pod := range p.pods {
		// One that was scaled away had its claims retired before it began to stop.
		if pod.DeletionTimestamp == nil || !p.claimsRetired(pod.instance) {
			past.Running = append(past.Running, pod.instance)
		}
	}
	for _, claims := range p.claims {
		for _, claim := range claims {
			switch idleness(claim.Annotations[annotationIdle]) {
			case inUse:
				past.Stored = append(past.Stored, claim.instance)
			case idleOffline:
				past.Offline = append(past.Offline, claim.instance)
			default:
				past.Retired = append(past.Retired, claim.instance)
			}
		}
	}
	return past
}
