package admit

import (
	"cmp"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/moment"
	"github.com/podstead/podstead/internal/workload/diagnose"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/placeholder"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
)

// schedulingTimeout is how long no placeholder competes with the new pod of an instance.
const schedulingTimeout = time.Minute

// PlaceholderUse is what a change asks of the scheduler. Create is nil unless a placeholder is to be made now.
type PlaceholderUse struct {
	Create *corev1.Pod
}

// SuccessorHasNode keeps a pod until a node can hold its replacement. Unless that can plainly take the
// old pod's place, it asks the scheduler, which alone knows what is free.
type SuccessorHasNode struct {
	room    MaxUnavailable
	demands placeholder.Demands
	// asking are the live pods that have a placeholder, or get one in this pass, and made the placeholders that it makes.
	asking, made sets.Set[string]
	// lastUnscheduled is when the newest pod of an instance that has no node was made.
	lastUnscheduled time.Time
}

func (g *SuccessorHasNode) open(s *observe.State) {
	g.demands, g.asking, g.made = placeholder.Demands{}, sets.New[string](), sets.New[string]()
	for _, found := range s.Placeholder {
		if owner := s.PodOf[observe.PlaceholderOwner(found).Name]; owner.Live() && owner.UID == observe.PlaceholderOwner(found).UID {
			g.asking.Insert(owner.Name)
		}
	}
	for _, each := range s.Wanted {
		if each.Pod.Live() && each.Pod.Spec.NodeName == "" {
			g.lastUnscheduled = moment.Later(g.lastUnscheduled, each.Pod.CreationTimestamp.Time)
		}
	}
}

// Count implements Counter.
func (g *SuccessorHasNode) Count(s *observe.State, allowed Decision) {
	if g.room.Count(s, allowed); allowed.Kind == diff.Create {
		g.lastUnscheduled = moment.Later(g.lastUnscheduled, s.Now)
	}
}

// Check implements Gate.
func (g *SuccessorHasNode) Check(s *observe.State, c diff.Change) Verdict {
	if !givesUpPod(s, c) {
		return allow()
	}
	if c.Instance.Pod.Spec.NodeName == "" {
		return allowIf(false)
	}
	// With no word from the node there is no evidence, and on a lost one nothing to keep.
	node := s.Nodes[c.Instance.Pod.Spec.NodeName]
	if node == nil || len(node.Status.Allocatable) == 0 || observe.NodeLost(node) {
		return allow()
	}
	if g.demands == nil {
		g.open(s)
	}
	next := g.demands.Successor(s, c.Instance.Pod, c.Target)
	if next.TakesOldPlace(node) {
		return allow()
	}
	verdict := g.askScheduler(s, c, next)
	verdict.Placeholder = cmp.Or(verdict.Placeholder, &PlaceholderUse{})
	return verdict
}

func (g *SuccessorHasNode) askScheduler(s *observe.State, c diff.Change, next *placeholder.Successor) Verdict {
	pod := c.Instance.Pod
	stay, move := placeholder.Find(s, pod, c.Target, placeholder.Stay), placeholder.Find(s, pod, c.Target, placeholder.Move)
	if placeholder.HoldsRoom(s, pod, stay) || placeholder.HoldsRoom(s, pod, move) {
		return allow()
	}
	refused := pod.Annotations[record.PlaceholderRefused] == c.Target.Revision
	if !refused && !observe.Unschedulable(stay) {
		return g.ask(s, c, next, placeholder.Stay)
	}
	for _, found := range s.MountedClaims(pod.Name, c.Target) {
		if _, read := s.Volumes[found.Spec.VolumeName]; !read && found.Status.Phase == corev1.ClaimBound {
			s.Clock.RecheckAfter(diagnose.AnswerLifetime)
			return wait(v1alpha1.ReasonRetrying, "%s waits until PersistentVolume %s can be read, which says where its successor can run", pod.Name, found.Spec.VolumeName)
		}
	}
	switch {
	case observe.Unschedulable(move):
		return wait(v1alpha1.ReasonUnschedulable, "%s", unplaceable(s, c, next, diagnose.SchedulerMessage(move)))
	case !refused || move != nil:
		return g.ask(s, c, next, placeholder.Move)
	case placeholder.MightFit(s, next, observe.Unschedulable(stay) || pod.ResizePending()):
		return allow()
	}
	s.Clock.RecheckAfter(diagnose.AnswerLifetime)
	verdict, why := g.ask(s, c, next, placeholder.Move), "the cluster refuses the placeholder pod that would have a node added, and the events say why"
	verdict.Findings = append(verdict.Findings, plan.Findingf(plan.Stalled, v1alpha1.ReasonUnschedulable, "%s", unplaceable(s, c, next, why)))
	return verdict
}

// ask has a placeholder made, once it is the pod's turn and no instance would have to compete with it.
func (g *SuccessorHasNode) ask(s *observe.State, c diff.Change, next *placeholder.Successor, kind placeholder.Kind) Verdict {
	pod, limit := c.Instance.Pod, s.Policy.MaxUnavailable
	turn := len(g.asking) < limit && (!pod.Healthy || g.room.hasRoomFor(s, pod))
	// An expired pod waits neither for an instance that is down, nor for a revision that fits nowhere.
	if !turn && !g.asking.Has(pod.Name) && (!c.ForExpiry || len(g.asking) > limit) {
		return allowIf(false)
	}
	name := placeholder.Name(pod.Name, c.Target, kind)
	verdict := wait(v1alpha1.ReasonRollingOut, "%s waits for the scheduler to judge pod %s, which holds a place for its successor: %s", pod.Name, name, c.Why())
	if s.Placeholder[name] != nil || g.made.Has(name) {
		return verdict
	}
	if !s.Clock.Reached(g.lastUnscheduled.Add(schedulingTimeout)) {
		return allowIf(false)
	}
	g.asking.Insert(pod.Name)
	g.made.Insert(name)
	verdict.Placeholder = &PlaceholderUse{Create: placeholder.Render(s, c.Instance, next, kind)}
	return verdict
}

func unplaceable(s *observe.State, c diff.Change, next *placeholder.Successor, evidence string) string {
	name, own := c.Instance.Name, c.Instance.Pod.Spec.NodeName
	if obstacle := next.Obstacle(s.Nodes[own]); obstacle != "" {
		evidence = fmt.Sprintf("its node %s %s; %s", own, obstacle, evidence)
	}
	return fmt.Sprintf("%s is kept, as no node can hold its successor: %s%s. It goes on by itself once one can, so add or free a node, or take back the change (%s)",
		name, evidence, diagnose.VolumeTopology(s, s.MountedClaims(name, c.Target)), c.Why())
}
