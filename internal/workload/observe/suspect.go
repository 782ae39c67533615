package observe

import (
	"slices"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/render"
)

// Suspect is true of a copy of a source that works in no instance, and that has broken one or is in its canary's time.
func (s *State) Suspect(granted render.Granted, desired *grant.DesiredContent) bool {
	if desired.Issue != nil || s.Policy.Manual || granted.Tolerates() == v1alpha1.ToleratesReload || granted.Tolerates() == v1alpha1.ToleratesIgnore {
		return false
	}
	c := s.Canary(ContentOf(granted))
	return !c.Passed && (c.Failed != nil || s.Policy.Canary > 0 && !c.firstWritten.IsZero())
}

// KeepsCopy reports whether a new pod starts from its instance's Secret as it is, although the source has changed.
func (s *State) KeepsCopy(g *GrantState) bool {
	return g.Stale && g.Stored.Source == g.Desired.Version.Source && !g.Stored.Expires() && grant.HasKeys(g.Granted, g.Secret) && s.Suspect(g.Granted, &g.Desired)
}

// KeepsOldContent reports whether a pod that is down is to recover on the content that it has. That is given up if it was
// down before the content changed, or once it shows that it will not recover: the old content may be what ails it.
func (s *State) KeepsOldContent(pod *Pod, g *GrantState) bool {
	if !g.Stale || !s.Suspect(g.Granted, &g.Desired) {
		return false
	}
	// To an operator that has just started, every source has just changed.
	changed := g.Desired.Changed
	if firstWritten := s.Canary(ContentOf(g.Granted)).firstWritten; !firstWritten.IsZero() && firstWritten.Before(changed) {
		changed = firstWritten
	}
	return !pod.UnreadySince().Before(changed.Truncate(plan.TimestampPrecision)) && !Stuck(pod.Container(g.Container)) &&
		!s.Clock.Reached(pod.UnreadySince().Add(s.Policy.Deadline))
}

// GivesUpCopy reports whether a pod's successor is to have the new content all the same, since the pod does not recover on the old.
func (s *State) GivesUpCopy(pod *Pod, g *GrantState) bool {
	return !pod.Healthy && !pod.IsOptional(g.Container) && s.KeepsCopy(g) && !s.KeepsOldContent(pod, g)
}

// FailedOffline is true of an offline instance that left while it was failing on a revision which no other has passed.
// Taking the canary away does not make the revision any better.
func (s *State) FailedOffline(offline instance.Instance) bool {
	current, pod := s.Catalog.Current[offline.Template], s.PodOf[offline.Name]
	if current == nil || s.Policy.Canary == 0 {
		return false
	}
	failed := s.Recorded.Revisions[offline.Name] == current.Revision && slices.Contains(s.Recorded.Offline, offline) ||
		pod.Live() && pod.Template == current && (!pod.Healthy || pod.Crashed(v1alpha1.MainContainer))
	return failed && !s.Canary(Update{Revision: current.Revision}).Passed &&
		slices.ContainsFunc(s.Wanted, func(each *InstanceState) bool {
			return each.Pod.Live() && each.Pod.Template != s.Catalog.Current[each.Template]
		})
}
