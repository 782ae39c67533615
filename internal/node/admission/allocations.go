package admission

import (
	"cmp"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"

	"github.com/podstead/podstead/internal/shared/podfit"
)

// allocations are the resources and host ports that the admitted pods hold. The zero value is empty.
type allocations struct {
	mu    sync.Mutex
	byPod map[types.UID]podfit.Usage
	// deferred are the resizes that wait for room, oldest first.
	deferred []resizeRequest
}

type resizeRequest struct {
	pod  *corev1.Pod
	node *corev1.Node
	// wake is called once the room has been set aside. It must not block.
	wake func()
}

// restore records a pod that an earlier agent admitted, whether or not it still fits.
func (a *allocations) restore(pod *corev1.Pod) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.set(pod)
}

func (a *allocations) set(pod *corev1.Pod) {
	if a.byPod == nil {
		a.byPod = map[types.UID]podfit.Usage{}
	}
	a.byPod[pod.UID] = podfit.UsageOf(pod)
}

// add records a pod if it fits.
func (a *allocations) add(pod *corev1.Pod, node *corev1.Node) *podfit.Refusal {
	a.mu.Lock()
	defer a.mu.Unlock()
	refusal := podfit.Fit(pod, node, a.others(pod.UID))
	if refusal == nil {
		a.set(pod)
	}
	return refusal
}

// resize changes a pod's allocation if there is room, and otherwise queues the request in place
// of any earlier one.
func (a *allocations) resize(request resizeRequest) *podfit.Refusal {
	a.mu.Lock()
	defer a.mu.Unlock()
	uid := request.pod.UID
	if _, held := a.byPod[uid]; !held {
		return &podfit.Refusal{Reason: corev1.PodReasonDeferred, Message: "the pod is ending"}
	}
	refusal := a.tryResize(request)
	switch i := slices.IndexFunc(a.deferred, func(r resizeRequest) bool { return r.pod.UID == uid }); {
	case refusal == nil || refusal.Reason != corev1.PodReasonDeferred:
		a.dropDeferred(uid)
	case i >= 0:
		a.deferred[i] = request
	default:
		a.deferred = append(a.deferred, request)
	}
	a.retryDeferred()
	return refusal
}

// remove frees what a pod holds, if anything.
func (a *allocations) remove(uid types.UID) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.byPod, uid)
	a.dropDeferred(uid)
	a.retryDeferred()
}

func (a *allocations) dropDeferred(uid types.UID) {
	a.deferred = slices.DeleteFunc(a.deferred, func(r resizeRequest) bool { return r.pod.UID == uid })
}

func (a *allocations) tryResize(r resizeRequest) *podfit.Refusal {
	refusal := podfit.Resize(a.byPod[r.pod.UID], podfit.UsageOf(r.pod), r.node, a.others(r.pod.UID))
	if refusal == nil {
		a.set(r.pod)
	}
	return refusal
}

// retryDeferred gives free room to the waiting resizes, in the kubelet's order.
func (a *allocations) retryDeferred() {
	rank := func(r resizeRequest) int {
		return slices.Index([]corev1.PodQOSClass{corev1.PodQOSBurstable, corev1.PodQOSGuaranteed}, r.pod.Status.QOSClass)
	}
	slices.SortStableFunc(a.deferred, func(x, y resizeRequest) int {
		return cmp.Or(cmp.Compare(schedulinghelper.PodPriority(y.pod), schedulinghelper.PodPriority(x.pod)), cmp.Compare(rank(y), rank(x)))
	})
	for i := 0; i < len(a.deferred); i++ {
		if request := a.deferred[i]; a.tryResize(request) == nil {
			a.dropDeferred(request.pod.UID)
			request.wake()
			// It may have given up one resource for another, so all get a new turn.
			i = -1
		}
	}
}

func (a *allocations) others(uid types.UID) []podfit.Usage {
	others := make([]podfit.Usage, 0, len(a.byPod))
	for other, usage := range a.byPod {
		if other != uid {
			others = append(others, usage)
		}
	}
	return others
}
