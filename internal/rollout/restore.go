package rollout

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/expiry"
	"github.com/podstead/podstead/internal/render"
)

// restoreQuiet is how long after the last restored object the others are waited for.
const restoreQuiet = time.Minute

// restore is what shows that objects are coming back from a backup, in any order and without their owners. A backup
// tool skips an object that exists, so a claim or pod that we made meanwhile would be left empty.
type restore struct {
	underWay bool
	// ofWorkload is set if the Workload itself came from the backup, so that its pods may be yet to come.
	ofWorkload bool
}

func (p *planner) findRestore() restore {
	var last time.Time
	see := func(object metav1.Object, restored bool) {
		if restored || expiry.FromVelero(object) {
			last = later(last, object.GetCreationTimestamp().Time)
		}
	}
	see(p.Workload, false)
	for i := range p.Claims {
		see(&p.Claims[i], false)
	}
	// EndpointSlices say nothing, as Kubernetes copies a Service's labels to each one that it makes.
	for _, secret := range p.secrets {
		see(secret, false)
	}
	for _, service := range p.services {
		see(service, false)
	}
	for i := range p.History {
		see(&p.History[i], false)
	}
	for i := range p.Budgets {
		if WorkloadOfBudget(&p.Budgets[i]) == p.Workload.Name {
			see(&p.Budgets[i], false)
		}
	}
	for _, pod := range p.pods {
		see(pod, pod.restoring != "" || pod.record.Restored)
	}
	if last.IsZero() || !keepsData(&p.Workload.Spec) && len(p.Catalog.ExtraClaims()) == 0 {
		return restore{}
	}
	return restore{underWay: !p.reached(last.Add(restoreQuiet)), ofWorkload: expiry.FromVelero(p.Workload)}
}

func (p *planner) awaitRestore(instance string) {
	p.wait(v1alpha1.ReasonStarting, "%s waits until no object has come from the backup for a minute, as its pod or claims may be among the rest", instance)
}

// restoringIn names the init container that a backup tool added to the pod to fill its volumes, until that has finished.
func (p *planner) restoringIn(pod *pod) string {
	if pod.started() || p.owns(pod) && !pod.record.Restored {
		return ""
	}
	for _, container := range pod.Spec.InitContainers {
		declares := func(template *render.Template) bool {
			return template != nil && slices.ContainsFunc(template.InitContainers, func(c v1alpha1.NamedContainer) bool { return c.Name == container.Name })
		}
		if container.RestartPolicy == nil && !succeeded(pod.status(container.Name)) && !declares(pod.template) && !declares(p.Catalog.Current[pod.instance.Template]) {
			return container.Name
		}
	}
	return ""
}

func succeeded(status *corev1.ContainerStatus) bool {
	return status.State.Terminated != nil && status.State.Terminated.ExitCode == 0
}

// keptForRestore reports whether the pod's successor would start on half of its data, and if so says it.
func (p *planner) keptForRestore(pod *pod) bool {
	if pod.restoring != "" {
		p.wait(v1alpha1.ReasonStarting, "%s is left alone until its init container %s has finished, as that may be restoring its data; to give that up, delete the pod", pod.Name, pod.restoring)
	}
	return pod.restoring != ""
}
