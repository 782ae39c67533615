package admission

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/apis/core/v1/helper/qos"
	kubelettypes "k8s.io/kubernetes/pkg/kubelet/types"

	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/shared/podfit"
)

// underPressure refuses a pod as the kubelet does, except that a toleration counts for every condition and not
// for memory alone. Otherwise the scheduler would send the pod's successors here, to be refused in turn.
func underPressure(pod *corev1.Pod, conditions []corev1.NodeCondition) *plan.Failure {
	// It was admitted once, and has lost its sandbox, as in a restore from a snapshot.
	if pod.Status.StartTime != nil {
		return nil
	}
	var kinds []corev1.NodeConditionType
	var causes []string
	for _, c := range conditions {
		taint, pressed := podfit.PressureTaint(c)
		switch {
		case !pressed, kubelettypes.IsCriticalPod(pod):
		case c.Type == corev1.NodeMemoryPressure && qos.GetPodQOS(pod) != corev1.PodQOSBestEffort:
		case schedulinghelper.TolerationsTolerateTaint(klog.Logger{}, pod.Spec.Tolerations, &taint, true):
		default:
			kinds, causes = append(kinds, c.Type), append(causes, c.Message)
		}
	}
	if len(kinds) == 0 {
		return nil
	}
	return &plan.Failure{Reason: plan.ReasonEvicted, Message: fmt.Sprintf("Pod was rejected: The node had condition: %v. %s", kinds, strings.Join(causes, ". "))}
}
