package rollout

import (
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	corehelpers "k8s.io/component-helpers/scheduling/corev1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

const (
	// annotationPlaceholderRefused is the revision for which the cluster would not take a pod's placeholder.
	annotationPlaceholderRefused = v1alpha1.Prefix + "placeholder-refused"
	// schedulingPatience is how long no placeholder competes with the new pod of an instance.
	schedulingPatience = time.Minute
)

// placement is what a plan knows of the search for nodes.
type placement struct {
	demands      map[*render.Template]*demand
	placeholders map[string]*corev1.Pod
	// seeking are the live pods that have a placeholder, or get one in this plan, and made the placeholders that it makes.
	seeking, made sets.Set[string]
	// asking are those whose placeholders this plan has a use for. An instance may ask about two revisions.
	asking []*member
	// lastUnscheduled is when the newest pod of an instance that has no node was made, and lastRejected the newest that the scheduler found none for.
	lastUnscheduled, lastRejected time.Time
}

// placement is first asked for once the plan has made the pods that are missing.
func (p *planner) placement() *placement {
	if p.placing != nil {
		return p.placing
	}
	state := &placement{demands: map[*render.Template]*demand{}, placeholders: map[string]*corev1.Pod{}, seeking: sets.New[string](), made: sets.New[string]()}
	for i := range p.Pods {
		if found := &p.Pods[i]; IsPlaceholder(found) {
			state.placeholders[found.Name] = found
			if owner := p.pods[placeholderOwner(found).Name]; owner.live() && owner.UID == placeholderOwner(found).UID {
				state.seeking.Insert(owner.Name)
			}
		}
	}
	for _, m := range p.members {
		if m.starting {
			state.lastUnscheduled = later(state.lastUnscheduled, p.Now)
		} else if m.pod.live() && m.pod.Spec.NodeName == "" {
			state.lastUnscheduled = later(state.lastUnscheduled, m.pod.CreationTimestamp.Time)
			if rejected(m.pod.Pod) {
				state.lastRejected = later(state.lastRejected, m.pod.CreationTimestamp.Time)
			}
		}
	}
	p.placing = state
	return state
}

// successorHasNode reports whether a node can hold the pod's replacement. Unless that can plainly take the old
// pod's place, it asks the scheduler, which alone knows what is free and whose refusal is what has nodes added.
func (p *planner) successorHasNode(m *member) bool {
	pod, node := m.pod, p.Nodes[m.pod.Spec.NodeName]
	// With no word from the node there is no evidence, and on a lost one nothing to keep.
	if node == nil || len(node.Status.Allocatable) == 0 || lost(node) {
		return true
	}
	next := p.successorOf(m)
	if len(next.growth) == 0 && !next.newRules && next.obstacle(node) == "" {
		return true
	}

	p.placement().asking = append(p.placement().asking, m)
	stay, move := p.placeholder(pod, m.target, toStay), p.placeholder(pod, m.target, toMove)
	if p.holdsRoom(pod, stay) || p.holdsRoom(pod, move) {
		return true
	}
	refused := pod.Annotations[annotationPlaceholderRefused] == m.target.Revision
	if !refused && !rejected(stay) {
		p.seek(m, &next, toStay)
		return false
	}
	if !p.volumesRead(m) {
		return false
	}
	switch {
	case rejected(move):
		p.wait(v1alpha1.ReasonUnschedulable, "%s", p.unplaceable(m, &next, verdict(move)))
		return false
	case refused && move == nil && p.anyNodeMightHold(m, &next, rejected(stay) || pod.resizePending()):
		return true
	case refused && move == nil:
		p.stall(v1alpha1.ReasonUnschedulable, "%s", p.unplaceable(m, &next, "the cluster refuses the placeholder pod that would have a node added, and the events say why"))
		p.askAgain()
	}
	p.seek(m, &next, toMove)
	return false
}

// placeholder is nil unless this very pod has one.
func (p *planner) placeholder(of *pod, target *render.Template, kind placeholderKind) *corev1.Pod {
	if found := p.placement().placeholders[placeholderName(of.Name, target, kind)]; found != nil && placeholderOwner(found).UID == of.UID {
		return found
	}
	return nil
}

// holdsRoom is true of a pod's placeholder that has a node, for as long as that would take the successor too.
func (p *planner) holdsRoom(of *pod, placeholder *corev1.Pod) bool {
	if placeholder == nil || placeholder.Spec.NodeName == "" || placeholder.DeletionTimestamp != nil || placeholderOwner(placeholder).UID != of.UID {
		return false
	}
	node := p.Nodes[placeholder.Spec.NodeName]
	return node == nil || closedTo(placeholder.Spec.Tolerations, node) == ""
}

// rejected is true of a pod for which the scheduler has found no node.
func rejected(found *corev1.Pod) bool {
	return found != nil && found.Spec.NodeName == "" && (&pod{Pod: found}).condition(corev1.PodScheduled).Reason == corev1.PodReasonUnschedulable
}

// verdict is the scheduler's account of the nodes, without that of its attempts to make room.
func verdict(found *corev1.Pod) string {
	message := (&pod{Pod: found}).condition(corev1.PodScheduled).Message
	for _, rest := range []string{"no new claims to deallocate", "preemption:"} {
		message, _, _ = strings.Cut(message, rest)
	}
	return strings.TrimRight(message, ". ")
}

// seek makes a placeholder, once it is the pod's turn and no instance would have to compete with it.
func (p *planner) seek(m *member, next *successor, kind placeholderKind) {
	pod, state := m.pod, p.placement()
	turn := len(state.seeking) < p.policy.maxUnavailable && (!pod.healthy || p.budget.hasRoomFor(pod))
	// An expired pod waits neither for an instance that is down, nor for a revision that fits nowhere.
	if !turn && !state.seeking.Has(m.Name) && (!pod.need.expired || len(state.seeking) > p.policy.maxUnavailable) {
		return
	}
	name := placeholderName(m.Name, m.target, kind)
	if state.placeholders[name] == nil && !state.made.Has(name) {
		if !p.reached(state.lastUnscheduled.Add(schedulingPatience)) {
			return
		}
		step := Step{Verb: Create, Object: p.renderPlaceholder(m, next, kind), DefaultFSGroup: m.target.HasDefaultFSGroup()}
		if pod.Annotations[annotationPlaceholderRefused] != m.target.Revision {
			noted := pod.DeepCopy()
			metav1.SetMetaDataAnnotation(&noted.ObjectMeta, annotationPlaceholderRefused, m.target.Revision)
			step.IfRefused = &Step{Verb: Patch, Base: pod.Pod, Object: noted}
			step.Warning = &Note{"PlaceholderRefused", "The scheduler cannot be asked about the successor of " + m.Name + ", so the present nodes decide"}
		}
		p.do(step)
		state.seeking.Insert(m.Name)
		state.made.Insert(name)
	}
	p.wait(v1alpha1.ReasonRollingOut, "%s waits for the scheduler to judge pod %s, which holds a place for its successor: %s", m.Name, name, pod.need.why())
}

// volumesRead reports whether all is known that can be of where the instance's volumes are.
func (p *planner) volumesRead(m *member) bool {
	for _, found := range p.mountedClaims(m.Name, m.target) {
		if _, read := p.Volumes[found.Spec.VolumeName]; !read && found.Status.Phase == corev1.ClaimBound {
			p.wait(v1alpha1.ReasonRetrying, "%s waits until PersistentVolume %s can be read, which says where its successor can run", m.Name, found.Spec.VolumeName)
			p.askAgain()
			return false
		}
	}
	return true
}

// anyNodeMightHold stands in for the scheduler, and knows nothing of other pods. full is set if the pod's own node has no room.
func (p *planner) anyNodeMightHold(m *member, next *successor, full bool) bool {
	var reach *corev1.NodeSelector
	for _, found := range p.mountedClaims(m.Name, m.target) {
		reach = bothOf(reach, p.reach(found))
	}
	for name, node := range p.Nodes {
		if node == nil || full && name == m.pod.Spec.NodeName || next.obstacle(node) != "" {
			continue
		}
		if reach == nil {
			return true
		}
		if matches, err := corehelpers.MatchNodeSelectorTerms(node, reach); matches || err != nil {
			return true
		}
	}
	return !p.AllNodes
}

func (p *planner) unplaceable(m *member, next *successor, evidence string) string {
	own := m.pod.Spec.NodeName
	if obstacle := next.obstacle(p.Nodes[own]); obstacle != "" {
		evidence = fmt.Sprintf("its node %s %s; %s", own, obstacle, evidence)
	}
	return fmt.Sprintf("%s is kept, as no node can hold its successor: %s%s. It goes on by itself once one can, so add or free a node, or take back the change (%s)",
		m.Name, evidence, p.ties(p.mountedClaims(m.Name, m.target)), m.pod.need.why())
}
