package registration

import (
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// nodeStatus lays what the node knows over the stored status. Conditions and extended
// resources that others have added stay.
func nodeStatus(stored, own corev1.NodeStatus, now time.Time) corev1.NodeStatus {
	status := *stored.DeepCopy()
	status.Addresses, status.DaemonEndpoints = own.Addresses, own.DaemonEndpoints
	status.NodeInfo, status.DeclaredFeatures = own.NodeInfo, own.DeclaredFeatures
	status.Capacity = corev1.ResourceList{}
	maps.Copy(status.Capacity, stored.Capacity)
	maps.Copy(status.Capacity, own.Capacity)
	status.Allocatable = status.Capacity.DeepCopy()
	maps.Copy(status.Allocatable, own.Allocatable)

	ready := corev1.NodeCondition{
		Type: corev1.NodeReady, Status: corev1.ConditionTrue, Reason: "NodeReady", Message: "the node is running pods",
		LastHeartbeatTime: metav1.NewTime(now), LastTransitionTime: metav1.NewTime(now),
	}
	status.Conditions = slices.DeleteFunc(status.Conditions, func(c corev1.NodeCondition) bool {
		if c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue {
			ready.LastTransitionTime = c.LastTransitionTime
			if now.Sub(c.LastHeartbeatTime.Time) < heartbeatInterval {
				ready.LastHeartbeatTime = c.LastHeartbeatTime
			}
		}
		// In the node's absence the control plane adds pressure conditions, as Unknown.
		// The node does not measure pressure, so they would stay so.
		return c.Type == corev1.NodeReady || c.Reason == "NodeStatusUnknown" || c.Reason == "NodeStatusNeverUpdated"
	})
	status.Conditions = append(status.Conditions, ready)
	return status
}
