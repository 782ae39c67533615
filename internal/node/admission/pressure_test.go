package admission

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestPressureRefusesPods(t *testing.T) {
	burstable := corev1.PodSpec{Containers: []corev1.Container{{Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("1")}}}}}
	tolerant := corev1.PodSpec{Tolerations: []corev1.Toleration{{Key: corev1.TaintNodeDiskPressure, Operator: corev1.TolerationOpExists}}}
	for name, c := range map[string]struct {
		spec    corev1.PodSpec
		under   corev1.NodeConditionType
		refused bool
	}{
		"BestEffort, short of memory": {corev1.PodSpec{}, corev1.NodeMemoryPressure, true},
		"Burstable, short of memory":  {burstable, corev1.NodeMemoryPressure, false},
		"Burstable, short of disk":    {burstable, corev1.NodeDiskPressure, true},
		"tolerating it":               {tolerant, corev1.NodeDiskPressure, false},
		"tolerating another":          {tolerant, corev1.NodePIDPressure, true},
		"critical":                    {corev1.PodSpec{Priority: new(int32(2_000_000_000))}, corev1.NodePIDPressure, false},
	} {
		pod := &corev1.Pod{Spec: c.spec}
		if got := underPressure(pod, []corev1.NodeCondition{{Type: c.under, Status: corev1.ConditionTrue}}); (got != nil) != c.refused {
			t.Errorf("%s: got %v", name, got)
		}
		if got := underPressure(pod, []corev1.NodeCondition{{Type: c.under, Status: corev1.ConditionFalse}}); got != nil {
			t.Errorf("%s, once that is over: got %v", name, got)
		}
		pod.Status.StartTime = new(metav1.Now())
		if got := underPressure(pod, []corev1.NodeCondition{{Type: c.under, Status: corev1.ConditionTrue}}); got != nil {
			t.Errorf("%s, if admitted before: got %v", name, got)
		}
	}
}
