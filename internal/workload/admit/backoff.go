package admit

import (
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/observe"
)

const (
	// A pod that ends without ever starting is tried again after as long as the trouble has lasted,
	// which doubles the wait each time, within these bounds.
	minRetryDelay = 5 * time.Second
	maxRetryDelay = 5 * time.Minute
)

// RestartInProgress waits until the node has acted on a restart. A second change of image could undo the
// first before the node saw it, and the restart would never come.
type RestartInProgress struct{}

// Check implements Gate.
func (RestartInProgress) Check(_ *observe.State, c diff.Change) Verdict {
	return allowIf(!c.Updates() || c.Kind == diff.Replace || !c.Instance.Pod.Restarting())
}

// Backoff keeps what has just failed from being repeated at once.
type Backoff struct{}

// Check implements Gate.
func (Backoff) Check(s *observe.State, c diff.Change) Verdict {
	pod := c.Instance.Pod
	if c.NeedsDrain() && s.JustCalledOff(pod) {
		return wait(v1alpha1.ReasonRefused, "%s is back in service for a minute, as the step after its drain failed; the events say why", pod.Name)
	}
	if c.Kind != diff.Delete || c.Instance.Surplus || c.Target != pod.Template || pod.Started() {
		return allow()
	}
	ready := meta.FindStatusCondition(s.Workload.Status.Conditions, v1alpha1.ConditionReady)
	if ready == nil {
		return allow()
	}
	delay := min(max(pod.CreationTimestamp.Sub(ready.LastTransitionTime.Time), minRetryDelay), maxRetryDelay)
	return allowIf(s.Clock.Reached(pod.CreationTimestamp.Add(delay)))
}
