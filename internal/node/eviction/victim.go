// Package eviction keeps pods from exhausting the node's memory, disk and PIDs. Pure functions turn
// readings into the Node's conditions, ceilings for the kernel to enforce, and pods to evict.
// The Manager takes the readings and acts.
package eviction

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"
	kubelettypes "k8s.io/kubernetes/pkg/kubelet/types"
)

// lookbacks are the periods over which a pod's growth is measured.
var lookbacks = [...]time.Duration{20 * time.Second, 10 * time.Minute}

// Holding is what evicting a pod would free of one resource.
type Holding struct {
	Pod  *corev1.Pod
	Used int64
	// Gained is how much of that it took within each of the lookbacks.
	Gained [len(lookbacks)]int64
}

// Host is the part in a shortage of all that is not a pod. It is the zero value where that is not known.
type Host struct {
	// HoldsMost is set if it uses more than the pods do.
	HoldsMost bool
	// Gained is as in a Holding.
	Gained [len(lookbacks)]int64
}

// request is what the scheduler keeps for a pod, which during a resize may not be what its spec says.
func request(pod *corev1.Pod, signal Signal) int64 {
	options := resourcehelper.PodResourcesOptions{UseStatusResources: true, InPlacePodLevelResourcesVerticalScalingEnabled: true}
	amount := resourcehelper.PodRequests(pod, options)[signals[signal].resource]
	return amount.Value()
}

// Victim returns the pod to evict next, and the message for it, or nil if no eviction would help.
//
// The kubelet ranks all pods, and evicts until the pressure ends. Here an evicted pod has nowhere to go, so
// only those that caused the shortage are ranked: those that have lately taken more than is now left, unless
// the host took more than all pods. If there is none, and little is left, any that holds much will do, unless the host holds most.
func Victim(p Pressure, holdings []Holding, host Host) (*corev1.Pod, string) {
	if !p.Evicts() {
		return nil, ""
	}
	var together [len(lookbacks)]int64
	for _, h := range holdings {
		for i, gained := range h.Gained {
			together[i] += max(gained, 0)
		}
	}
	holdings = slices.DeleteFunc(slices.Clone(holdings), func(h Holding) bool {
		// The scheduler keeps memory for a request. It knows nothing of what else is on the disk.
		return kubelettypes.IsCriticalPod(h.Pod) || p.Signal == Memory && h.Used <= request(h.Pod, Memory)
	})
	var suspects []Holding
	suspect := func(test func(Holding) bool) {
		if len(suspects) == 0 {
			suspects = slices.DeleteFunc(slices.Clone(holdings), func(h Holding) bool { return !test(h) })
		}
	}
	for i := range lookbacks {
		if together[i] >= host.Gained[i] {
			suspect(func(h Holding) bool { return h.Gained[i] > max(p.Available, p.Threshold/8) })
		}
	}
	if little := p.Threshold / 4; p.Available <= little && !host.HoldsMost {
		suspect(func(h Holding) bool { return h.Used > little })
	}
	if len(suspects) == 0 {
		return nil, ""
	}
	worst := slices.MinFunc(suspects, kubeletOrder(p.Signal))
	message := fmt.Sprintf("The node was low on resource: %s. Threshold quantity: %s, available: %s. Pod %s was using %s",
		signals[p.Signal].resource, show(p.Signal, p.Threshold), show(p.Signal, p.Available), worst.Pod.Name, show(p.Signal, worst.Used))
	if p.Signal == Memory || p.Signal == Disk {
		message += ", request is " + show(p.Signal, request(worst.Pod, p.Signal))
	}
	return worst.Pod, message + "."
}

// kubeletOrder puts first the pods above their request, then the lowest priority, then the furthest above.
func kubeletOrder(signal Signal) func(a, b Holding) int {
	excess := func(h Holding) int64 { return h.Used - request(h.Pod, signal) }
	exceeds := func(h Holding) int64 { return min(max(excess(h), 0), 1) }
	return func(a, b Holding) int {
		return cmp.Or(
			cmp.Compare(exceeds(b), exceeds(a)),
			cmp.Compare(schedulinghelper.PodPriority(a.Pod), schedulinghelper.PodPriority(b.Pod)),
			cmp.Compare(excess(b), excess(a)),
			cmp.Compare(a.Pod.UID, b.Pod.UID),
		)
	}
}
