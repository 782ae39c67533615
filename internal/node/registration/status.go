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

	ready := corev1.NodeCondition{Type: corev1.NodeReady, Status: corev1.ConditionTrue, Reason: "NodeReady", Message: "the node is running pods"}
	conditions := append(slices.Clone(own.Conditions), ready)
	stamp(conditions, stored.Conditions, now)
	// In the node's absence the control plane adds pressure conditions, as Unknown.
	// One that the node does not measure would stay so.
	status.Conditions = slices.DeleteFunc(status.Conditions, func(c corev1.NodeCondition) bool {
		return find(conditions, c.Type) < 0 && (c.Reason == "NodeStatusUnknown" || c.Reason == "NodeStatusNeverUpdated")
	})
	// Each keeps its place, since a new order would be a change to write.
	for _, c := range conditions {
		if i := find(status.Conditions, c.Type); i >= 0 {
			status.Conditions[i] = c
		} else {
			status.Conditions = append(status.Conditions, c)
		}
	}
	return status
}

// stamp sets the conditions' times. Their heartbeats all go in one write: with a change, or when one is due.
func stamp(conditions, stored []corev1.NodeCondition, now time.Time) {
	due := false
	for i := range conditions {
		c := &conditions[i]
		c.LastTransitionTime = metav1.NewTime(now)
		if j := find(stored, c.Type); j >= 0 && stored[j].Status == c.Status {
			c.LastTransitionTime, c.LastHeartbeatTime = stored[j].LastTransitionTime, stored[j].LastHeartbeatTime
		}
		due = due || now.Sub(c.LastHeartbeatTime.Time) >= heartbeatInterval
	}
	for i := 0; due && i < len(conditions); i++ {
		conditions[i].LastHeartbeatTime = metav1.NewTime(now)
	}
}

func find(conditions []corev1.NodeCondition, kind corev1.NodeConditionType) int {
	return slices.IndexFunc(conditions, func(c corev1.NodeCondition) bool { return c.Type == kind })
}
