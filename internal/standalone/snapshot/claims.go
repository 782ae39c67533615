package snapshot

import (
	"encoding/json"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/record"
)

const (
	claimKeys       = "/registry/persistentvolumeclaims/"
	namespaceKeys   = "/registry/namespaces/"
	podKeys         = "/registry/pods/"
	statefulSetKeys = "/registry/statefulsets/"
	workloadKeys    = "/registry/podstead.dev/workloads/"
)

// claimStays is false if the claim is gone, or if a controller would delete it once the standalone starts.
func (s *Snapshot) claimStays(ref *corev1.ObjectReference) (bool, error) {
	key := claimKeys + ref.Namespace + "/" + ref.Name
	if s.Objects[key] == nil {
		return false, nil
	}
	var claim corev1.PersistentVolumeClaim
	if err := s.decode(key, &claim); err != nil {
		return false, err
	}
	if claim.DeletionTimestamp != nil || ref.UID != "" && ref.UID != claim.UID || record.UseOf(&claim) == record.MarkedForDeletion {
		return false, nil
	}
	if key := namespaceKeys + ref.Namespace; s.Objects[key] != nil {
		var namespace corev1.Namespace
		if err := s.decode(key, &namespace); err != nil || namespace.DeletionTimestamp != nil {
			return false, err
		}
	}
	// The garbage collector takes an object when its last owner goes.
	for _, owner := range claim.OwnerReferences {
		if stays, err := s.ownerStays(ref.Namespace, owner); stays || err != nil {
			return stays, err
		}
	}
	return len(claim.OwnerReferences) == 0, nil
}

// ownerStays knows the kinds that Podstead and Kubernetes give claims to, and takes any other to stay.
func (s *Snapshot) ownerStays(namespace string, ref metav1.OwnerReference) (bool, error) {
	var (
		key   = namespace + "/" + ref.Name
		owner metav1.Object
		err   error
	)
	switch schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).GroupKind() {
	case v1alpha1.WorkloadKind.GroupKind():
		workload := new(metav1.PartialObjectMetadata)
		key, owner = workloadKeys+key, workload
		if err = json.Unmarshal(s.Objects[key], workload); err != nil {
			err = fmt.Errorf("reading %s: %w", key, err)
		}
	case schema.GroupKind{Group: appsv1.GroupName, Kind: "StatefulSet"}:
		set := new(appsv1.StatefulSet)
		key, owner = statefulSetKeys+key, set
		err = s.decode(key, set)
	case schema.GroupKind{Kind: "Pod"}:
		pod := new(corev1.Pod)
		key, owner = podKeys+key, pod
		err = s.decode(key, pod)
	default:
		return true, nil
	}
	if s.Objects[key] == nil {
		return false, nil
	}
	return owner.GetUID() == ref.UID && owner.GetDeletionTimestamp() == nil, err
}
