package status

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/admit"
	"github.com/podstead/podstead/internal/workload/diagnose"
	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
)

// imminent covers a request for now, which is rounded up to a whole second. Whoever made it is about to wait for Ready.
const imminent = 5 * time.Second

// findUnfinished names the most telling cause: an instance that is down comes before one that waits its turn.
func (r *Report) findUnfinished(s *observe.State, decisions chosen) {
	reason := v1alpha1.ReasonStarting
	for _, d := range decisions {
		if d.Updates() && !d.Revises && len(d.Rotations) > 0 && reason != v1alpha1.ReasonRollingOut {
			reason = v1alpha1.ReasonRotating
		} else if d.Updates() {
			reason = v1alpha1.ReasonRollingOut
		}
	}
	r.findOutage(s, reason)
	var down *plan.Note
	if first := s.FirstUnavailable; first != nil {
		down = plan.Notef(reason, "%s %s%s", first.Name, diagnose.Pod(s, first.Pod), haltedAt(s, first, decisions))
	}
	r.unfinished = cmp.Or(r.outage, r.particular(), down)
	// A wait takes the place of that message, but halted sidecars do not explain why an instance is down.
	if waiting := r.first[plan.Waiting]; down != nil && r.sidecarsHalted() {
		r.first[plan.Waiting] = plan.Notef(waiting.Reason, "%s. Also, %s", down.Message, waiting.Message)
	}
	none := &admit.Decision{}
	for _, each := range slices.Backward(s.Wanted) {
		if each.Pod.Live() && each.Target != nil {
			r.findUnfinishedIn(s, each, cmp.Or(decisions[each], none))
		}
	}
	due := func(what string, at time.Time) {
		if at.Sub(s.Now) < imminent && !s.Clock.Reached(at) {
			setOnce(&r.unfinished, v1alpha1.ReasonRollingOut, "%s is due at %s", what, at.UTC().Format(time.RFC3339))
		}
	}
	for _, request := range s.Workload.Spec.Restarts {
		due("a restart", request.At.Time)
	}
	for _, request := range s.Workload.Spec.Switchovers {
		due("a request", request.At.Time)
	}
	for _, request := range s.Workload.Spec.Rebuilds {
		due("a request", request.At.Time)
	}
	if len(s.Surplus) > 0 && !s.SpecInvalid() {
		setOnce(&r.unfinished, v1alpha1.ReasonScalingDown, "%s is being removed", s.Surplus[0].Name)
	}
}

// sidecarsHalted knows that wait as the only one of a rotation that also takes Ready away.
func (r *Report) sidecarsHalted() bool {
	waiting, stale := r.first[plan.Waiting], r.first[plan.Stale]
	return waiting != nil && stale != nil && *waiting == *stale && waiting.Reason == v1alpha1.ReasonRotating
}

// particular is work under way that explains why instances are not yet as they should be. That there is no leader does not.
func (r *Report) particular() *plan.Note {
	if working := r.first[plan.Working]; working != nil && working.Reason != v1alpha1.ReasonNoLeader {
		return working
	}
	return nil
}

func (r *Report) findUnfinishedIn(s *observe.State, of *observe.InstanceState, d *admit.Decision) {
	pod := of.Pod
	switch degraded := r.first[plan.Degraded]; {
	case d.Updates() && (s.Policy.Manual || d.Outcome == admit.Hold || r.unfinished != nil):
	case d.Revises && !d.Allowed() && degraded != nil:
		setOnce(&r.unfinished, v1alpha1.ReasonRollingOut, "the rollout is halted: %s", degraded.Message)
	case len(d.Rotations) > 0 && !d.Revises:
		setOnce(&r.unfinished, v1alpha1.ReasonRotating, "in %s, %s", of.Name, d.Why())
	case d.Updates():
		setOnce(&r.unfinished, v1alpha1.ReasonRollingOut, "%s is to be updated: %s", of.Name, d.Why())
	case of.Target != s.Catalog.Current[of.Template] && !of.Partitioned && !s.SpecInvalid():
		r.note(plan.Held, v1alpha1.ReasonPaused, "%s keeps its old revision while rollout.paused is set", of.Name)
	case pod.Record.ResizingSince != nil:
		setOnce(&r.unfinished, v1alpha1.ReasonRollingOut, "%s is being resized", of.Name)
	}
	// Its eviction is due in a moment, and whoever changed the source is about to wait for it.
	if slices.ContainsFunc(pod.Expiries, func(a expiry.Annotation) bool { return a.Key == observe.SourcesChanged && s.Now.Before(a.At) }) {
		setOnce(&r.unfinished, v1alpha1.ReasonRotating, "%s is about to be replaced, as a Secret or ConfigMap that it uses has changed", of.Name)
	}
	for _, sidecar := range pod.Optional {
		if pod.Stopping(sidecar) || !pod.Running(sidecar) && (!s.Failing(pod, sidecar) || s.Retrying(pod, sidecar)) {
			setOnce(&r.unfinished, v1alpha1.ReasonStarting, "container %s of %s is starting", sidecar, of.Name)
		}
	}
}

// haltedAt ends a sentence about an instance that is failing on something which others wait to get. Otherwise it is empty.
func haltedAt(s *observe.State, down *observe.InstanceState, decisions chosen) string {
	if !down.Pod.Live() || decisions[down] != nil || !s.Failing(down.Pod, v1alpha1.MainContainer) || s.Retrying(down.Pod, v1alpha1.MainContainer) {
		return ""
	}
	suspects, downBefore := sets.New[string](), false
	for _, d := range decisions {
		for _, content := range d.Contents {
			switch c := s.Canary(content); {
			case content.Source.Name == "" || c.Failed != down || c.Passed:
			case failedBefore(down.Pod, content):
				downBefore = true
			default:
				suspects.Insert("correct " + content.Source.String())
			}
		}
		if d.Revises && d.Target == down.Pod.Template {
			suspects.Insert("correct the spec or take it back with `podstead rollout undo`")
		}
	}
	const waits = "; the other instances keep what they have until it serves; "
	switch {
	case len(suspects) > 0:
		// Nothing shows that it worked until then: a new pod has no record, and an old restart hides a later failure.
		return waits + "if the change broke it, " + strings.Join(sets.List(suspects), ", or ")
	case downBefore:
		return waits + fmt.Sprintf("it was failing before it got the new content; see `kubectl -n %s logs %s -c %s`", down.Pod.Namespace, down.Name, v1alpha1.MainContainer)
	}
	return ""
}

// failedBefore is true if main's last restart brought it the content, and found it failing already.
func failedBefore(pod *observe.Pod, content observe.Update) bool {
	restart := pod.Record.Restarts[v1alpha1.MainContainer]
	return restart.FailedBefore && slices.ContainsFunc(pod.Grants, func(g observe.GrantState) bool {
		return g.Container == v1alpha1.MainContainer && observe.ContentOf(g.Granted) == content &&
			(g.Stage() == record.StageRestarted || !g.Record.RotatedAt.Before(&restart.At))
	})
}
