package workload

import (
	"context"
	"reflect"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/render"
)

// moment is a cluster frozen in time. It can only be read.
type moment struct {
	client.Client
	workload *v1alpha1.Workload
	claims   []corev1.PersistentVolumeClaim
}

func (m moment) Get(_ context.Context, _ client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	m.workload.DeepCopyInto(into.(*v1alpha1.Workload))
	return nil
}

func (m moment) List(_ context.Context, into client.ObjectList, _ ...client.ListOption) error {
	if claims, ok := into.(*corev1.PersistentVolumeClaimList); ok {
		claims.Items = m.claims
	}
	return nil
}

func TestAStaleCacheDeletesNoClaim(t *testing.T) {
	scaledIn := &v1alpha1.Workload{}
	err := yaml.UnmarshalStrict([]byte(`{metadata: {name: w, uid: u}, spec: {replicas: 1, image: i, memory: 1Mi, cpu: 1,
		volumes: [{name: data, size: 1Mi}], volumeRetention: {whenScaled: Delete}}}`), scaledIn)
	if err != nil {
		t.Fatal(err)
	}
	scaledOut := scaledIn.DeepCopy()
	scaledOut.Spec.Replicas = new(int32(2))
	inUse := render.Claim(scaledOut, scaledOut.Spec.Volumes[0], instance.New(scaledOut, "", 1))
	marked := inUse.DeepCopy()
	marked.Annotations = map[string]string{"podstead.dev/idle": "doomed"}
	then := moment{workload: scaledIn, claims: []corev1.PersistentVolumeClaim{*marked}}
	now := moment{workload: scaledOut, claims: []corev1.PersistentVolumeClaim{*inUse}}

	deletesClaim := func(cache, live moment) bool {
		r := New(Cluster{Client: cache, Live: live, Clock: clock.RealClock{}})
		d, err := r.decide(t.Context(), types.NamespacedName{Name: "w"})
		if err != nil {
			t.Fatal(err)
		}
		for _, task := range d.Tasks {
			if step := task.Steps[0]; step.Verb == plan.Delete && reflect.TypeOf(step.Object) == reflect.TypeOf(marked) {
				return true
			}
		}
		return false
	}
	if !deletesClaim(then, then) {
		t.Fatal("the claim is not deleted even when it should be")
	}
	if deletesClaim(then, now) {
		t.Error("the claim of an instance that has returned is deleted")
	}
}
