package node

import (
	"cmp"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"

	"github.com/podstead/podstead/internal/shared/podfit"
)

// ledger shares the node out among its pods. The zero value is empty.
type ledger struct {
	mu     sync.Mutex
	claims map[types.UID]podfit.Claim
	// deferred are the resizes that wait for room, oldest first.
	deferred []resizeRequest
}

type resizeRequest struct {
	pod  *corev1.Pod
	node *corev1.Node
	// wake is called once the room has been set aside. It must not block.
	wake func()
}

// restore enters a pod that an earlier agent admitted, whether or not it still fits.
func (l *ledger) restore(pod *corev1.Pod) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.enter(pod)
}

func (l *ledger) enter(pod *corev1.Pod) {
	if l.claims == nil {
		l.claims = map[types.UID]podfit.Claim{}
	}
	l.claims[pod.UID] = podfit.ClaimOf(pod)
}

// add enters a pod if it fits.
func (l *ledger) add(pod *corev1.Pod, node *corev1.Node) *podfit.Refusal {
	l.mu.Lock()
	defer l.mu.Unlock()
	refusal := podfit.Fit(pod, node, l.others(pod.UID))
	if refusal == nil {
		l.enter(pod)
	}
	return refusal
}

// resize changes a pod's claim if there is room, and otherwise queues the request in place
// of any earlier one.
func (l *ledger) resize(request resizeRequest) *podfit.Refusal {
	l.mu.Lock()
	defer l.mu.Unlock()
	uid := request.pod.UID
	if _, held := l.claims[uid]; !held {
		return &podfit.Refusal{Reason: corev1.PodReasonDeferred, Message: "the pod is ending"}
	}
	refusal := l.tryResize(request)
	switch i := slices.IndexFunc(l.deferred, func(r resizeRequest) bool { return r.pod.UID == uid }); {
	case refusal == nil || refusal.Reason != corev1.PodReasonDeferred:
		l.withdraw(uid)
	case i >= 0:
		l.deferred[i] = request
	default:
		l.deferred = append(l.deferred, request)
	}
	l.serveDeferred()
	return refusal
}

// remove frees what a pod holds, if anything.
func (l *ledger) remove(uid types.UID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.claims, uid)
	l.withdraw(uid)
	l.serveDeferred()
}

func (l *ledger) withdraw(uid types.UID) {
	l.deferred = slices.DeleteFunc(l.deferred, func(r resizeRequest) bool { return r.pod.UID == uid })
}

func (l *ledger) tryResize(r resizeRequest) *podfit.Refusal {
	refusal := podfit.Resize(l.claims[r.pod.UID], podfit.ClaimOf(r.pod), r.node, l.others(r.pod.UID))
	if refusal == nil {
		l.enter(r.pod)
	}
	return refusal
}

// serveDeferred gives free room to the waiting resizes, in the kubelet's order.
func (l *ledger) serveDeferred() {
	rank := func(r resizeRequest) int {
		return slices.Index([]corev1.PodQOSClass{corev1.PodQOSBurstable, corev1.PodQOSGuaranteed}, r.pod.Status.QOSClass)
	}
	slices.SortStableFunc(l.deferred, func(a, b resizeRequest) int {
		return cmp.Or(cmp.Compare(schedulinghelper.PodPriority(b.pod), schedulinghelper.PodPriority(a.pod)), cmp.Compare(rank(b), rank(a)))
	})
	for i := 0; i < len(l.deferred); i++ {
		if request := l.deferred[i]; l.tryResize(request) == nil {
			l.withdraw(request.pod.UID)
			request.wake()
			// It may have given up one resource for another, so all get a new turn.
			i = -1
		}
	}
}

func (l *ledger) others(uid types.UID) []podfit.Claim {
	others := make([]podfit.Claim, 0, len(l.claims))
	for other, claim := range l.claims {
		if other != uid {
			others = append(others, claim)
		}
	}
	return others
}
