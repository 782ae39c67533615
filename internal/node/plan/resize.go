package plan

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"github.com/podstead/podstead/internal/shared/quantity"
)

// resizeStep is the key of a Resize among steps and their failures. No container has this name.
const resizeStep = "/resize"

// Allocation is the resources that the node has granted a pod. Its spec may ask for others.
type Allocation struct {
	// Generation is that of the spec which was granted.
	Generation int64                                  `json:"generation"`
	PodLevel   *corev1.ResourceRequirements           `json:"podLevel,omitempty"`
	Containers map[string]corev1.ResourceRequirements `json:"containers,omitempty"`
}

// AllocationOf returns what a pod's spec asks for.
func AllocationOf(pod *corev1.Pod) *Allocation {
	a := &Allocation{Generation: pod.Generation, PodLevel: pod.Spec.Resources, Containers: map[string]corev1.ResourceRequirements{}}
	for c := range podutil.ContainerIter(&pod.Spec, podutil.InitContainers|podutil.Containers) {
		a.Containers[c.Name] = c.Resources
	}
	return a
}

// Matches reports whether the pod's spec asks for just these resources.
func (a *Allocation) Matches(pod *corev1.Pod) bool {
	asked := AllocationOf(pod)
	asked.Generation = a.Generation
	return equality.Semantic.DeepEqual(a, asked)
}

// Apply returns the pod with these resources in its spec. A nil allocation changes nothing.
func (a *Allocation) Apply(pod *corev1.Pod) *corev1.Pod {
	if a == nil || a.Matches(pod) {
		return pod
	}
	pod = pod.DeepCopy()
	pod.Spec.Resources = a.PodLevel
	for c := range podutil.ContainerIter(&pod.Spec, podutil.InitContainers|podutil.Containers) {
		c.Resources = a.Containers[c.Name]
	}
	return pod
}

func (a *Allocation) generation() int64 {
	if a == nil {
		return 0
	}
	return a.Generation
}

// Applying is true while the runtime is at work on a resize. No other is granted meanwhile.
func (s *Snapshot) Applying() bool {
	_, busy := s.Steps[resizeStep]
	return busy
}

// Grant records that the node has given the pod all that its spec asks for.
func (s *Snapshot) Grant(pod *corev1.Pod) {
	if s.Checkpoint.ResizingFrom == nil {
		s.Checkpoint.ResizingFrom = s.Checkpoint.Allocation
	}
	s.Pod, s.Checkpoint.Allocation, s.Stale = pod, AllocationOf(pod), true
	delete(s.StepFailures, resizeStep)
}

// resize puts a new allocation into force, and reports whether containers may start. They
// wait for the first try, which makes room in the pod's own limits even if it then fails.
func (d *decision) resize(usable bool) (mayStart bool) {
	if d.Checkpoint.ResizingFrom == nil {
		return true
	}
	inTheWay := func(c *container) bool { return d.restartsToResize(c) || d.startsOutdated(c) }
	if usable && !slices.ContainsFunc(d.all, inTheWay) {
		d.step(Action{Verb: Resize})
	}
	_, tried := d.StepFailures[resizeStep]
	return tried
}

// startsOutdated is true while a container is being started under an earlier allocation.
func (s *Snapshot) startsOutdated(c *container) bool {
	step := s.Steps[c.Name]
	return step.Verb == Start && step.Origin.Allocation != s.Checkpoint.Allocation.generation()
}

// restartsToResize is true of a running container whose resizePolicy forbids a live change
// to a resource that has changed.
func (s *Snapshot) restartsToResize(c *container) bool {
	from := s.Checkpoint.ResizingFrom
	if from == nil || !c.running() || c.last.Allocation == s.Checkpoint.Allocation.generation() {
		return false
	}
	return slices.ContainsFunc(c.ResizePolicy, func(policy corev1.ContainerResizePolicy) bool {
		name, old := policy.ResourceName, c.last.Resources
		same := old.Requests[name].Equal(c.Resources.Requests[name]) &&
			quantity.ContainerLimit(from.PodLevel, old, name).Equal(quantity.ContainerLimit(s.Pod.Spec.Resources, c.Resources, name))
		return policy.RestartPolicy == corev1.RestartContainer && !same
	})
}

// resized is true if the container's last run had other resources than its next will.
func (c *container) resized() bool {
	return !equality.Semantic.DeepEqual(c.last.Resources, c.Resources)
}

// addResources shows what the pod has been granted, what is in force, and what keeps the
// two and the spec apart.
func (r *report) addResources(status *corev1.PodStatus) {
	if r.Checkpoint.Allocation == nil {
		return
	}
	inForce := r.Checkpoint.ResizingFrom.Apply(r.Pod)
	status.AllocatedResources = quantity.PodRequests(r.Pod)
	status.Resources = &corev1.ResourceRequirements{Requests: quantity.PodRequests(inForce), Limits: quantity.PodLimits(inForce)}
	if r.ending {
		return
	}
	if held := r.ResizePending; held != nil {
		pending := condition(corev1.PodResizePending, true, held.Reason, held.Message)
		pending.ObservedGeneration = r.Pod.Generation
		status.Conditions = append(status.Conditions, pending)
	}
	if r.Checkpoint.ResizingFrom != nil {
		inProgress := condition(corev1.PodResizeInProgress, true, "", "")
		if failure, failed := r.StepFailures[resizeStep]; failed {
			inProgress.Reason, inProgress.Message = corev1.PodReasonError, failure.Message
		}
		inProgress.ObservedGeneration = r.Checkpoint.Allocation.Generation
		status.Conditions = append(status.Conditions, inProgress)
	}
}

// mergeResources also removes the resize conditions that no longer hold: they are never False.
func mergeResources(merged *corev1.PodStatus, own corev1.PodStatus) {
	if own.Resources != nil {
		merged.Resources, merged.AllocatedResources = own.Resources, own.AllocatedResources
	}
}
