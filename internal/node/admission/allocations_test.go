package admission

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

func TestFreedRoomGoesToDeferredResizesByPriorityThenAge(t *testing.T) {
	cores := func(n int64) corev1.ResourceList {
		return corev1.ResourceList{corev1.ResourceCPU: *resource.NewQuantity(n, resource.DecimalSI)}
	}
	pod := func(name string, priority int32, n int64) *corev1.Pod {
		return &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{UID: types.UID(name)},
			Spec:       corev1.PodSpec{Priority: &priority, Resources: &corev1.ResourceRequirements{Requests: cores(n)}},
		}
	}
	var a allocations
	var woken []string
	node := &corev1.Node{Status: corev1.NodeStatus{Allocatable: cores(7)}}
	ask := func(name string, priority int32, n int64) (granted bool) {
		return a.resize(resizeRequest{pod(name, priority, n), node, func() { woken = append(woken, name) }}) == nil
	}
	for _, name := range []string{"withdrawn", "old", "new", "urgent", "a", "b", "c"} {
		a.restore(pod(name, 0, 1))
	}
	if ask("withdrawn", 9, 2) || ask("old", 0, 2) || ask("new", 0, 2) || ask("urgent", 1, 2) || ask("old", 0, 2) {
		t.Fatal("a full node granted more")
	}
	if !ask("withdrawn", 9, 1) {
		t.Fatal("a pod was refused what it has")
	}
	for _, step := range [][2]string{{"a", "urgent"}, {"b", "urgent old"}, {"c", "urgent old new"}} {
		a.remove(types.UID(step[0]))
		if got := strings.Join(woken, " "); got != step[1] {
			t.Errorf("after %s left, room had gone to %q, want %q", step[0], got, step[1])
		}
	}
	if ask("a", 0, 0) {
		t.Error("a resize brought back a pod that had left")
	}
}
