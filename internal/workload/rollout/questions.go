package rollout

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	volumehelper "k8s.io/component-helpers/storage/volume"

	"github.com/podstead/podstead/api/v1alpha1"
)

const (
	// AnswerLifetime is how long an answer to Questions is good for. A plan that rests on one asks for another plan by then.
	AnswerLifetime = 15 * time.Second
	// troublePatience is how long a pod may take to start, or overstay its grace period, before its events are worth reading.
	troublePatience = 10 * time.Second
	// maxDiagnosed is how many of a Workload's instances have their events and volumes read. A status names only one.
	maxDiagnosed = 3
)

// Questions are what a snapshot needs beyond the Workload's own objects. A Workload at rest has none.
type Questions struct {
	// Nodes, Volumes and Events are answered in the snapshot's Nodes, Volumes and Failures.
	Nodes, Volumes []string
	Events         []Object
}

// Ask needs the snapshot's time, catalog, pods and claims, and the nodes if all are known.
func Ask(s *Snapshot) Questions {
	var questions Questions
	var troubled []*pod
	nodes, placing := sets.New[string](), sets.New[string]()
	for i := range s.Pods {
		seen := pod{Pod: &s.Pods[i]}
		if !s.AllNodes && seen.Spec.NodeName != "" && (!seen.ready() || seen.DeletionTimestamp != nil) {
			nodes.Insert(seen.Spec.NodeName)
		}
		if IsPlaceholder(seen.Pod) {
			placing.Insert(placeholderOwner(seen.Pod).Name)
			continue
		}
		if refused, noted := seen.Annotations[annotationPlaceholderRefused]; noted && s.Catalog.ByRevision[refused] != nil {
			placing.Insert(seen.Name)
		}
		if since, waits := seen.waitingSince(); waits && s.Now.Sub(since) >= troublePatience && (seen.Spec.NodeName == "" || s.nodeFault(seen.Spec.NodeName) == "") {
			troubled = append(troubled, &pod{Pod: seen.Pod})
		}
	}

	slices.SortFunc(troubled, func(a, b *pod) int { return strings.Compare(a.Name, b.Name) })
	unscheduled := sets.New[string]()
	for _, seen := range troubled[:min(len(troubled), maxDiagnosed)] {
		if seen.Spec.NodeName == "" {
			unscheduled.Insert(seen.Name)
		} else {
			questions.Events = append(questions.Events, seen.Pod)
		}
	}
	for i := 0; i < len(s.Claims) && len(placing)+len(unscheduled) > 0; i++ {
		found := &s.Claims[i]
		of := found.Labels[v1alpha1.LabelInstance]
		switch {
		case found.Status.Phase == corev1.ClaimPending && unscheduled.Has(of):
			questions.Events = append(questions.Events, found)
		case found.Status.Phase == corev1.ClaimBound && (unscheduled.Has(of) || placing.Has(of)):
			questions.Volumes = append(questions.Volumes, found.Spec.VolumeName)
			if node := found.Annotations[volumehelper.AnnSelectedNode]; node != "" && !s.AllNodes {
				nodes.Insert(node)
			}
		}
	}
	questions.Nodes = sets.List(nodes)
	slices.Sort(questions.Volumes)
	slices.SortFunc(questions.Events, func(a, b Object) int { return strings.Compare(a.GetName(), b.GetName()) })
	return questions
}

// NodesOfOutdatedPods are those that a rollout is about to ask whether they can hold a successor.
func NodesOfOutdatedPods(s *Snapshot) []string {
	nodes := sets.New[string]()
	for i := range s.Pods {
		seen := pod{Pod: &s.Pods[i]}
		current := s.Catalog.Current[seen.Labels[v1alpha1.LabelTemplate]]
		if seen.Spec.NodeName != "" && (current == nil || current.Revision != seen.Labels[v1alpha1.LabelRevision] || seen.resizePending()) {
			nodes.Insert(seen.Spec.NodeName)
		}
	}
	return sets.List(nodes)
}

// waitingSince is for a pod that waits for something of which its own status says nothing: to get
// a node, volumes and a sandbox, or to be stopped.
func (p *pod) waitingSince() (since time.Time, waits bool) {
	if p.DeletionTimestamp != nil {
		return p.DeletionTimestamp.Time, true
	}
	if p.ready() || p.ended() || p.condition(corev1.PodReadyToStartContainers).Status == corev1.ConditionTrue {
		return time.Time{}, false
	}
	tried := func(s corev1.ContainerStatus) bool { return s.State.Running != nil || stuck(&s) }
	return p.CreationTimestamp.Time, !slices.ContainsFunc(p.Status.InitContainerStatuses, tried) && !slices.ContainsFunc(p.Status.ContainerStatuses, tried)
}

// askAgain has the plan made anew once the answers are out of date, since nothing watches what they come from.
func (p *planner) askAgain() {
	p.reached(p.Now.Add(AnswerLifetime))
}
