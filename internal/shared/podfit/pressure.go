package podfit

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
)

var pressureTaints = map[corev1.NodeConditionType]string{
	corev1.NodeMemoryPressure: corev1.TaintNodeMemoryPressure,
	corev1.NodeDiskPressure:   corev1.TaintNodeDiskPressure,
	corev1.NodePIDPressure:    corev1.TaintNodePIDPressure,
}

// PressureTaint returns the taint that Kubernetes gives a Node for a condition, if that reports pressure.
func PressureTaint(c corev1.NodeCondition) (taint corev1.Taint, pressed bool) {
	key, known := pressureTaints[c.Type]
	return corev1.Taint{Key: key, Effect: corev1.TaintEffectNoSchedule}, known && c.Status == corev1.ConditionTrue
}

// Stateful reports whether a pod is one that a shortage should cost last.
func Stateful(pod *corev1.Pod) bool {
	return pod.Labels[v1alpha1.LabelWorkload] != "" || slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.PersistentVolumeClaim != nil })
}
