package snapshot

import (
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/scheme"
)

func TestClaimThatAControllerWouldDeleteDoesNotStay(t *testing.T) {
	owned := func(apiVersion, kind, name string, uid types.UID) metav1.ObjectMeta {
		return metav1.ObjectMeta{OwnerReferences: []metav1.OwnerReference{{APIVersion: apiVersion, Kind: kind, Name: name, UID: uid}}}
	}
	leaving := metav1.ObjectMeta{UID: "a", DeletionTimestamp: new(metav1.Now())}
	for name, c := range map[string]struct {
		claim, namespace metav1.ObjectMeta
		want             bool
	}{
		"with no owner":                    {want: true},
		"in a namespace that is going":     {namespace: leaving},
		"of an instance that is scaled in": {claim: metav1.ObjectMeta{Annotations: map[string]string{"podstead.dev/idle": "doomed"}}},
		"of a Workload":                    {claim: owned("podstead.dev/v1alpha1", "Workload", "db", "a"), want: true},
		"of an earlier Workload":           {claim: owned("podstead.dev/v1alpha1", "Workload", "db", "b")},
		"of a Workload that is gone":       {claim: owned("podstead.dev/v1alpha1", "Workload", "gone", "a")},
		"of a StatefulSet":                 {claim: owned("apps/v1", "StatefulSet", "db", "a"), want: true},
		"of a StatefulSet that is gone":    {claim: owned("apps/v1", "StatefulSet", "gone", "a")},
		"of a pod that is going":           {claim: owned("v1", "Pod", "db-0", "a")},
		"of another kind":                  {claim: owned("example.test/v1", "Workload", "gone", "a"), want: true},
	} {
		t.Run(name, func(t *testing.T) {
			s := &Snapshot{Objects: map[string][]byte{"/registry/podstead.dev/workloads/shop/db": []byte(`{"metadata": {"uid": "a"}}`)}}
			encoder := scheme.Codecs.EncoderForVersion(stored, schema.GroupVersions{corev1.SchemeGroupVersion, appsv1.SchemeGroupVersion})
			for key, object := range map[string]runtime.Object{
				"/registry/persistentvolumeclaims/shop/data": &corev1.PersistentVolumeClaim{ObjectMeta: c.claim},
				"/registry/namespaces/shop":                  &corev1.Namespace{ObjectMeta: c.namespace},
				"/registry/statefulsets/shop/db":             &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{UID: "a"}},
				"/registry/pods/shop/db-0":                   &corev1.Pod{ObjectMeta: leaving},
			} {
				var err error
				s.Objects[key], err = runtime.Encode(encoder, object)
				check(t, err)
			}
			if got, err := s.claimStays(&corev1.ObjectReference{Namespace: "shop", Name: "data"}); got != c.want || err != nil {
				t.Errorf("got %t, %v", got, err)
			}
		})
	}
}
