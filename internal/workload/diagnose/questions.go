// Package diagnose says why an instance is down, from its pod, its node, its volumes and their events.
package diagnose

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	volumehelper "k8s.io/component-helpers/storage/volume"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

const (
	// AnswerLifetime is how long an answer to Questions is good for. A plan that rests on one asks for another plan by then.
	AnswerLifetime = 15 * time.Second
	// diagnoseAfter is how long a pod may take to start, or overstay its grace period, before its events are worth reading.
	diagnoseAfter = 10 * time.Second
	// maxDiagnosed is how many of a Workload's instances have their events and volumes read. A status names only one.
	maxDiagnosed = 3
)

// Questions are what a snapshot needs beyond the Workload's own objects. A Workload at rest has none.
type Questions struct {
	// Nodes, Volumes and Events are answered in the snapshot's Nodes, Volumes and Failures.
	Nodes, Volumes []string
	Events         []plan.Object
}

// Ask needs the snapshot's time, catalog, pods and claims, and the nodes if all are known.
func Ask(s *observe.Snapshot) Questions {
	var questions Questions
	var stuck []*observe.Pod
	nodes, placing := sets.New[string](), sets.New[string]()
	for _, each := range s.Pods {
		seen := &observe.Pod{Pod: each}
		if !s.AllNodes && seen.Spec.NodeName != "" && (!seen.Ready() || seen.DeletionTimestamp != nil) {
			nodes.Insert(seen.Spec.NodeName)
		}
		if observe.IsPlaceholder(seen.Pod) {
			placing.Insert(observe.PlaceholderOwner(seen.Pod).Name)
			continue
		}
		if refused, noted := seen.Annotations[record.PlaceholderRefused]; noted && s.Catalog.ByRevision[refused] != nil {
			placing.Insert(seen.Name)
		}
		if since, waits := waitingSince(seen); waits && s.Now.Sub(since) >= diagnoseAfter && (seen.Spec.NodeName == "" || nodeFault(s, seen.Spec.NodeName) == "") {
			stuck = append(stuck, &observe.Pod{Pod: each})
		}
	}

	slices.SortFunc(stuck, func(a, b *observe.Pod) int { return strings.Compare(a.Name, b.Name) })
	unscheduled := sets.New[string]()
	for _, seen := range stuck[:min(len(stuck), maxDiagnosed)] {
		if seen.Spec.NodeName == "" {
			unscheduled.Insert(seen.Name)
		} else {
			questions.Events = append(questions.Events, seen.Pod)
		}
	}
	for i := 0; i < len(s.Claims) && len(placing)+len(unscheduled) > 0; i++ {
		found := s.Claims[i]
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
	slices.SortFunc(questions.Events, func(a, b plan.Object) int { return strings.Compare(a.GetName(), b.GetName()) })
	return questions
}

// NodesOfOutdatedPods are those that a rollout is about to ask whether they can hold a successor.
func NodesOfOutdatedPods(s *observe.Snapshot) []string {
	nodes := sets.New[string]()
	for _, each := range s.Pods {
		seen := &observe.Pod{Pod: each}
		current := s.Catalog.Current[seen.Labels[v1alpha1.LabelTemplate]]
		if seen.Spec.NodeName != "" && (current == nil || current.Revision != seen.Labels[v1alpha1.LabelRevision] || seen.ResizePending()) {
			nodes.Insert(seen.Spec.NodeName)
		}
	}
	return sets.List(nodes)
}

// waitingSince is for a pod that waits for something of which its own status says nothing: to get
// a node, volumes and a sandbox, or to be stopped.
func waitingSince(pod *observe.Pod) (since time.Time, waits bool) {
	if pod.DeletionTimestamp != nil {
		return pod.DeletionTimestamp.Time, true
	}
	if pod.Ready() || render.Ended(pod.Pod) || pod.Condition(corev1.PodReadyToStartContainers).Status == corev1.ConditionTrue {
		return time.Time{}, false
	}
	tried := func(s corev1.ContainerStatus) bool { return s.State.Running != nil || observe.Stuck(&s) }
	return pod.CreationTimestamp.Time, !slices.ContainsFunc(pod.Status.InitContainerStatuses, tried) && !slices.ContainsFunc(pod.Status.ContainerStatuses, tried)
}
