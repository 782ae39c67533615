package diagnose

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	corehelpers "k8s.io/component-helpers/scheduling/corev1"
	volumehelper "k8s.io/component-helpers/storage/volume"
	"k8s.io/klog/v2"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
)

var shortages = map[string]string{
	corev1.TaintNodeMemoryPressure: "memory",
	corev1.TaintNodeDiskPressure:   "disk space or inodes",
	corev1.TaintNodePIDPressure:    "process IDs",
}

// pressureCause names a node that is closed to an unschedulable pod by pressure. The scheduler does not say which taint it met.
func pressureCause(s *observe.State, pod *observe.Pod) *plan.Note {
	said := SchedulerMessage(pod.Pod)
	if !strings.Contains(said, "taint") {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(s.Nodes)) {
		if s.Nodes[name] == nil {
			continue
		}
		// The scheduler's message stays while it waits for a volume on the node that it has since chosen.
		chosen := slices.ContainsFunc(s.MountedClaims(pod.Name, pod.Template), func(claim observe.Claim) bool {
			return claim.Status.Phase == corev1.ClaimPending && claim.Annotations[volumehelper.AnnSelectedNode] == name
		})
		for _, taint := range s.Nodes[name].Spec.Taints {
			if shortage := shortages[taint.Key]; shortage != "" && (chosen || !corehelpers.TolerationsTolerateTaint(klog.Logger{}, pod.Spec.Tolerations, &taint, true)) {
				return &plan.Note{Reason: v1alpha1.ReasonUnschedulable, Message: fmt.Sprintf(
					"is not scheduled: %s; node %s is short of %s, so free some there, and see `kubectl describe node %[2]s`", said, name, shortage)}
			}
		}
	}
	return nil
}
