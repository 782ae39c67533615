package registration

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

func TestNodeStatusRecoversAndThenRests(t *testing.T) {
	now := time.Now()
	stored := corev1.NodeStatus{
		Capacity: corev1.ResourceList{"example.com/dongle": resource.MustParse("1")},
		Conditions: []corev1.NodeCondition{
			{Type: corev1.NodeReady, Status: corev1.ConditionUnknown},
			{Type: corev1.NodeDiskPressure, Status: corev1.ConditionUnknown, Reason: "NodeStatusNeverUpdated"},
			{Type: "KernelDeadlock", Status: corev1.ConditionFalse},
		},
	}
	status := nodeStatus(stored, corev1.NodeStatus{}, now)
	var got []string
	for _, c := range status.Conditions {
		got = append(got, string(c.Type)+"="+string(c.Status))
	}
	if diff := cmp.Diff([]string{"Ready=True", "KernelDeadlock=False"}, got) + cmp.Diff(stored.Capacity, status.Allocatable); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(status, nodeStatus(status, corev1.NodeStatus{}, now.Add(time.Minute))); diff != "" {
		t.Error(diff)
	}
}

func TestPressureIsWrittenWhenItChanges(t *testing.T) {
	now := time.Now()
	own := func(status corev1.ConditionStatus) corev1.NodeStatus {
		return corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: corev1.NodeDiskPressure, Status: status}}}
	}
	calm := nodeStatus(corev1.NodeStatus{}, own(corev1.ConditionFalse), now)
	now = now.Add(time.Minute)
	pressed := nodeStatus(calm, own(corev1.ConditionTrue), now)
	if disk, ready := pressed.Conditions[0], pressed.Conditions[1]; disk.Status != corev1.ConditionTrue || !disk.LastTransitionTime.Time.Equal(now) || ready.LastTransitionTime.Time.Equal(now) {
		t.Errorf("the conditions are %v", pressed.Conditions)
	}
	if diff := cmp.Diff(pressed, nodeStatus(pressed, own(corev1.ConditionTrue), now.Add(heartbeatInterval-1))); diff != "" {
		t.Error(diff)
	}
}
