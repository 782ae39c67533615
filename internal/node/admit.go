package node

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/node/volume"
)

// admit is the one place where the node refuses a pod. It runs before anything is
// spent on the pod, and never for one that already has a sandbox.
func (a *agent) admit(pod *corev1.Pod) *plan.Failure {
	if errs := volume.Unsupported(pod); len(errs) > 0 {
		return &plan.Failure{Reason: "UnsupportedPodSpec", Message: errs.ToAggregate().Error()}
	}
	return nil
}
