package podfit

import corev1 "k8s.io/api/core/v1"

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
