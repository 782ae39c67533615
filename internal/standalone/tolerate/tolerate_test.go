package tolerate

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestOnlyAStatefulPodThatHasWaitedToleratesWhatPressureThereIs(t *testing.T) {
	node := &corev1.Node{Status: corev1.NodeStatus{Conditions: []corev1.NodeCondition{
		{Type: corev1.NodeReady, Status: corev1.ConditionTrue},
		{Type: corev1.NodeMemoryPressure, Status: corev1.ConditionFalse},
		{Type: corev1.NodeDiskPressure, Status: corev1.ConditionTrue},
	}}}
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{CreationTimestamp: metav1.Now()}}
	later := time.Now().Add(patience)
	if got := missing(pod, node, later); got != nil {
		t.Errorf("a stateless pod gets %v", got)
	}
	pod.Spec.Volumes = []corev1.Volume{{VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{}}}}
	if got := missing(pod, node, pod.CreationTimestamp.Time); got != nil {
		t.Errorf("a new pod gets %v", got)
	}
	if pod.Spec.Tolerations = missing(pod, node, later); len(pod.Spec.Tolerations) != 1 || pod.Spec.Tolerations[0].Key != corev1.TaintNodeDiskPressure {
		t.Errorf("it gets %v", pod.Spec.Tolerations)
	}
	if got := missing(pod, node, later); got != nil {
		t.Errorf("it gets %v again", got)
	}
}
