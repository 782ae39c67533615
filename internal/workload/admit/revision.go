package admit

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/internal/shared/moment"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/render"
)

// couldBreak is true of an update that could break a healthy pod. New content can, as well as a new revision.
func couldBreak(c diff.Change) bool {
	return c.Updates() && c.Instance.Pod.Healthy && (c.Interrupts() || c.Revises && c.Kind > diff.Patch)
}

// needsEvidence also holds of a pod that has failed since the revision came, or has been made again. That may well recover as it
// is, and a revision that has not shown that it works would end that hope. One that was broken before is what it is meant to cure.
func needsEvidence(s *observe.State, c diff.Change) bool {
	pod := c.Instance.Pod
	return !c.Urgent && !mendsJoin(s, c) && (couldBreak(c) || c.Revises && c.Restarts() && !pod.Healthy && pod.UnreadySince().After(s.RevisionTime()) && !holdsUpCanary(s, c))
}

// mendsJoin is true of a revision that restarts only a failing replication.container. The instance that would try it cannot join without that.
func mendsJoin(s *observe.State, c diff.Change) bool {
	if !s.HasMembers() || !c.Revises || c.Kind != diff.Restart || c.Resizes || c.Interrupts() || len(c.Images) != 1 {
		return false
	}
	container := s.Replication.Container
	return c.Images[container] != "" && s.Failing(c.Instance.Pod, container) && awaitsJoin(s)
}

func awaitsJoin(s *observe.State) bool {
	return slices.ContainsFunc(s.Wanted, func(each *observe.InstanceState) bool { return each.Pod == nil && !s.IsFullMember(each.Name) })
}

// holdsUpCanary is true of a pod that is down, and until whose recovery the instance that would try an update gets no pod.
func holdsUpCanary(s *observe.State, c diff.Change) bool {
	return holdsUpJoin(s, c.Instance.Pod) || holdsUpStart(s, c)
}

// holdsUpStart is that under startOrder: Ordered. A pod that has failed since the revision came has the progress deadline to recover as it is.
func holdsUpStart(s *observe.State, c diff.Change) bool {
	pod := c.Instance.Pod
	if !s.Policy.Ordered || c.Instance != s.FirstUnavailable || pod.Healthy ||
		!slices.ContainsFunc(s.Wanted, func(each *observe.InstanceState) bool { return each.Pod == nil }) {
		return false
	}
	if c.Revises && !s.Canary(observe.Update{Revision: c.Target.Revision}).Passed &&
		slices.ContainsFunc(s.Wanted, func(each *observe.InstanceState) bool { return each.Pod.Live() && each.Pod.Template == c.Target }) {
		return false
	}
	return !pod.UnreadySince().After(s.RevisionTime()) || s.Clock.Reached(pod.UnreadySince().Add(s.Policy.Deadline)) || flapsPastDeadline(s, pod)
}

// flapsPastDeadline is true of a pod that keeps crashing while nothing progresses. Each moment in which it is ready resets its time of becoming unready.
func flapsPastDeadline(s *observe.State, pod *observe.Pod) bool {
	progress := s.Workload.Status.LastProgressTime
	if progress == nil {
		return false
	}
	since := moment.Later(progress.Time, s.RevisionTime())
	return pod.CrashedInRunAfter(since) && s.Clock.Reached(since.Add(s.Policy.Deadline))
}

// holdsUpJoin is true of a member that has been down for long while none serves. The instance that would try the revision cannot join until one does.
func holdsUpJoin(s *observe.State, pod *observe.Pod) bool {
	for each := range s.Instances {
		if each.Pod != nil && each.Pod.Serving {
			return false
		}
	}
	return awaitsJoin(s) && s.Clock.Reached(pod.UnreadySince().Add(observe.ElectionTimeout))
}

// RevisionWorks lets at most rollout.maxUnavailable instances run a revision that has yet to work in them.
// It is apart from MaxUnavailable because a bad sidecar, or a bad resize, takes no instance out of service.
type RevisionWorks struct {
	// Changes are all of this pass.
	Changes []diff.Change

	opened bool
	// unsettled counts the instances that have yet to show that they work, and settlingElsewhere
	// those of them whose revision has settled in another.
	unsettled, settlingElsewhere int
	// failing holds, for each instance that is fine but for its sidecars, the ones that fail.
	failing [][]string
}

func (g *RevisionWorks) open(s *observe.State) {
	g.opened = true
	outdated := sets.New[*observe.InstanceState]()
	for _, c := range g.Changes {
		if c.Revises || couldBreak(c) {
			outdated.Insert(c.Instance)
		}
	}
	settling, works := map[*render.Template]int{}, map[*render.Template]bool{}
	for _, each := range s.Wanted {
		if each.Target == nil || each.Target != s.Catalog.Current[each.Template] || outdated.Has(each) {
			continue
		}
		if !each.Available() || each.Pod.Record.ResizingSince != nil {
			g.unsettled++
			continue
		}
		switch failing, steady, settled := containersOf(s, each.Pod); {
		case !steady, !settled && len(failing) > 0:
			g.unsettled++
		case !settled:
			settling[each.Target]++
		case len(failing) > 0:
			g.failing = append(g.failing, failing)
		default:
			works[each.Target] = true
		}
	}
	for template, instances := range settling {
		// A revision can work on one instance's data and crash on another's.
		if works[template] && s.Policy.MinReady == 0 && len(template.Volumes) == 0 {
			g.settlingElsewhere += instances
		} else {
			g.unsettled += instances
		}
	}
}

// containersOf names the sidecars that fail, and says whether all other containers are steady and settled.
func containersOf(s *observe.State, pod *observe.Pod) (failing []string, steady, settled bool) {
	steady, settled = true, true
	for _, container := range render.LongRunning(&pod.Spec) {
		switch {
		case pod.IsOptional(container.Name) && s.Failing(pod, container.Name):
			failing = append(failing, container.Name)
		case !s.Steady(pod, container.Name):
			steady = false
		case !s.Settled(pod, container):
			settled = false
		}
	}
	return failing, steady, settled
}

// Check implements Gate. It does not hold a sidecar against the revision if it fails in this pod already.
func (g *RevisionWorks) Check(s *observe.State, c diff.Change) Verdict {
	if !needsEvidence(s, c) {
		return allow()
	}
	if !g.opened {
		g.open(s)
	}
	pod, suspect := c.Instance.Pod, g.unsettled
	// An instance that works vouches for its revision, but for no other reason to restart, and not for new content.
	if !c.Revises || slices.ContainsFunc(pod.Grants, func(held observe.GrantState) bool { return held.Pending() }) {
		suspect += g.settlingElsewhere
	}
	for _, failing := range g.failing {
		if c.Revises && slices.ContainsFunc(failing, func(name string) bool { return !s.Failing(pod, name) }) {
			suspect++
		}
	}
	return allowIf(suspect < s.Policy.MaxUnavailable)
}

// Count implements Counter.
func (g *RevisionWorks) Count(_ *observe.State, allowed Decision) {
	if couldBreak(allowed.Change) || allowed.Revises && allowed.Restarts() {
		g.unsettled++
	}
}
