package workload

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
)

const withVolume = `{volumes: [{name: data, size: 1Mi, mountPath: /data}]}`

func TestTwoWorkloadsNeverShareAName(t *testing.T) {
	f := newFixture(t)
	f.run(`{instances: [{name: x}], volumes: [{name: a-b, size: 1Mi}]}`)
	pod, claim := f.pod("w-x-0"), f.claim("a-b-w-x-0")

	f.check(f.TryApply(t.Context(), f.manifest("w-x", server)))
	f.check(f.TryApply(t.Context(), f.manifest("b-w-x", server, `{volumes: [{name: a, size: 1Mi}], volumeRetention: {whenDeleted: Delete}}`)))
	f.awaitCondition("w-x", v1alpha1.ConditionStalled, v1alpha1.ReasonNameConflict, "Pod w-x-0")
	f.awaitCondition("b-w-x", v1alpha1.ConditionStalled, v1alpha1.ReasonNameConflict, "PersistentVolumeClaim a-b-w-x-0")
	f.AwaitPods("w-x-0")

	for _, name := range []string{"w-x", "b-w-x"} {
		f.delete(name, &v1alpha1.Workload{}, metav1.DeletePropagationForeground)
		f.awaitGone(name, &v1alpha1.Workload{})
	}
	if after := f.claim(claim.Name); f.pod(pod.Name).UID != pod.UID || after.DeletionTimestamp != nil || len(after.OwnerReferences) > 0 {
		t.Errorf("the first Workload's objects were touched: %v", after)
	}
}

func TestAnotherOwnersServiceIsLeftAloneUntilItGoes(t *testing.T) {
	f := newFixture(t)
	f.Apply(`{apiVersion: v1, kind: Service, metadata: {name: w}, spec: {ports: [{port: 1}]}}`)
	theirs := get[corev1.Service](f, "w")
	f.create()
	f.awaitCondition("w", v1alpha1.ConditionStalled, v1alpha1.ReasonNameConflict, "Service w ")
	if now := get[corev1.Service](f, "w"); now.ResourceVersion != theirs.ResourceVersion {
		t.Fatalf("it became %v", now)
	}
	f.Delete("w", &corev1.Service{})
	f.AwaitWorkload("w")
}

func TestOrphanedObjectsAreAdoptedWithoutARestart(t *testing.T) {
	f := newFixture(t)
	f.Apply(`{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {key: value}}`)
	const spec = `{grants: [{name: g, secret: s, mountPath: /g}], pod: {disruptionBudget: {maxUnavailable: 1}}}`
	f.run(withVolume, spec)
	before := f.containers()
	f.delete("w", &v1alpha1.Workload{}, metav1.DeletePropagationOrphan)
	f.awaitGone("w", &v1alpha1.Workload{})

	f.run(withVolume, spec)
	f.wantRestarted(before)
	f.delete("w", &v1alpha1.Workload{}, metav1.DeletePropagationBackground)
	f.AwaitPods()
	f.awaitGone("w", &corev1.Service{})
	f.awaitGone("w-0.main.g", &corev1.Secret{})
}

func TestWhenDeletedFollowsEdits(t *testing.T) {
	f := newFixture(t)
	f.run(withVolume, `{volumeRetention: {whenDeleted: Delete}}`)
	f.edit(`{volumeRetention: null}`)
	f.AwaitWorkload("w")
	if owners := f.claim("data-w-0").OwnerReferences; len(owners) > 0 {
		t.Fatalf("a retained claim is owned by %v", owners)
	}
	f.edit(`{volumeRetention: {whenDeleted: Delete}}`)
	f.AwaitWorkload("w")
	f.delete("w", &v1alpha1.Workload{}, metav1.DeletePropagationBackground)
	f.awaitGone("data-w-0", &corev1.PersistentVolumeClaim{})
}
