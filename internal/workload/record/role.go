package record

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
)

const (
	// annotationRole is apart from the record, from which 0.1.0 drops what it does not know.
	annotationRole = v1alpha1.Prefix + "role-record"
	// MemberLeft is on a claim whose data is that of a member which has left the database.
	MemberLeft = v1alpha1.Prefix + "member-left"
	// MemberAdded is on one whose member waits for replication.joined, in case the status is lost.
	MemberAdded = v1alpha1.Prefix + "member-added"
	// MemberFounding is on one that was restored, until its member has served. Its data is that of a database with no members yet.
	MemberFounding = v1alpha1.Prefix + "member-founding"
)

// Role is written together with a pod's role label.
type Role struct {
	// Container is the run of main that the labels are about.
	Container string `json:"container,omitempty"`
	// Since is when it got the role.
	Since metav1.MicroTime `json:"since,omitzero"`
	// Switchover is set on a leader from before the command runs until another instance leads.
	Switchover *Switchover `json:"switchover,omitempty"`
}

// Switchover is one that is under way.
type Switchover struct {
	Candidate string                   `json:"candidate"`
	Since     metav1.MicroTime         `json:"since"`
	Failure   *v1alpha1.CommandFailure `json:"failure,omitempty"`
}

// Attempting is true from when an attempt is recorded until it has failed, and false of nil.
func (s *Switchover) Attempting() bool {
	return s != nil && s.Candidate != ""
}

// RoleOf treats what somebody spoiled as empty, which at worst repeats a switchover.
func RoleOf(pod *corev1.Pod) Role {
	return read[Role](&pod.ObjectMeta, annotationRole)
}

// SetRole changes a pod that is not shared with a snapshot.
func SetRole(pod *corev1.Pod, role Role) {
	if write(&pod.ObjectMeta, annotationRole, role); role == (Role{}) {
		delete(pod.Annotations, annotationRole)
	}
}
