package observe

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/moment"
	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/render"
)

// restoreQuiet is how long after the last restored object the others are waited for.
const restoreQuiet = time.Minute

// Restore is what shows that objects are coming back from a backup, in any order and without their owners. A backup
// tool skips an object that exists, so a claim or pod that we made meanwhile would be left empty.
type Restore struct {
	UnderWay bool
	// OfWorkload is set if the Workload itself came from the backup, so that its pods may be yet to come.
	OfWorkload bool
}

func (s *State) noteRestored(object metav1.Object, restored bool) {
	if restored {
		s.lastRestored = moment.Later(s.lastRestored, object.GetCreationTimestamp().Time)
	}
}

// findRestore comes after index, which has noted the pods, claims and Secrets.
func findRestore(s *State) Restore {
	see := func(object metav1.Object) { s.noteRestored(object, expiry.FromVelero(object)) }
	see(s.Workload)
	// EndpointSlices say nothing, as Kubernetes copies a Service's labels to each one that it makes.
	for _, service := range s.Service {
		see(service)
	}
	for _, entry := range s.History {
		see(entry)
	}
	for _, budget := range s.Budgets {
		if WorkloadOfBudget(budget) == s.Workload.Name {
			see(budget)
		}
	}
	if s.lastRestored.IsZero() || !keepsData(&s.Workload.Spec) && len(s.Catalog.ExtraClaims()) == 0 {
		return Restore{}
	}
	return Restore{UnderWay: !s.Clock.Reached(s.lastRestored.Add(restoreQuiet)), OfWorkload: expiry.FromVelero(s.Workload)}
}

func restoringIn(s *State, pod *Pod) string {
	if pod.Started() || pod.Owned && !pod.Record.Restored {
		return ""
	}
	for _, container := range pod.Spec.InitContainers {
		declares := func(template *render.Template) bool {
			return template != nil && slices.ContainsFunc(template.InitContainers, func(c v1alpha1.NamedContainer) bool { return c.Name == container.Name })
		}
		if container.RestartPolicy == nil && !pod.Succeeded(container.Name) && !declares(pod.Template) && !declares(s.Catalog.Current[pod.Instance.Template]) {
			return container.Name
		}
	}
	return ""
}
