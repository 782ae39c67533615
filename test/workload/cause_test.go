package workload

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
)

func TestStatusNamesALostNode(t *testing.T) {
	f := newFixture(t)
	node := f.addNode()
	f.create(f.onOwnNode())
	f.awaitNodeOf("w-0", node.Name)
	report := func(status corev1.ConditionStatus, message string) {
		patch := fmt.Sprintf(`{"status": {"conditions": [{"type": "Ready", "status": %q, "message": %q}]}}`, status, message)
		f.check(f.Cluster.Client.Status().Patch(t.Context(), node, client.RawPatch(types.StrategicMergePatchType, []byte(patch))))
	}

	report(corev1.ConditionFalse, "container runtime is down")
	f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonNodeLost, "w-0 is on node "+node.Name, "container runtime is down")
	report(corev1.ConditionUnknown, "")
	f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonNodeLost, "unreachable", corev1.TaintNodeOutOfService)
	f.delete("w-0", &corev1.Pod{}, metav1.DeletePropagationBackground)
	f.awaitCondition("w", v1alpha1.ConditionStalled, v1alpha1.ReasonNodeLost, "cannot finish stopping on node "+node.Name)
	f.check(f.Cluster.Client.Delete(t.Context(), node))
	f.awaitCondition("w", v1alpha1.ConditionReconciling, v1alpha1.ReasonNodeLost, "no longer exists")
}

func TestStatusNamesALostVolumeAndThePodIsKept(t *testing.T) {
	f := newFixture(t)
	f.run(withVolume)
	before := f.containers()
	volume := &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: f.claim("data-w-0").Spec.VolumeName}}
	f.check(f.Cluster.Client.Delete(t.Context(), volume))
	f.check(f.Cluster.Client.Patch(t.Context(), volume, client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"finalizers": null}}`))))
	loss := "claim data-w-0 has lost its volume " + volume.Name
	f.awaitCondition("w", v1alpha1.ConditionDegraded, v1alpha1.ReasonVolumeUnavailable, loss)

	f.edit(`{env: [{name: A, value: b}]}`)
	f.awaitCondition("w", v1alpha1.ConditionStalled, v1alpha1.ReasonVolumeUnavailable, "w-0 is kept", loss)
	f.wantRestarted(before)

	f.Delete("w-0", &corev1.Pod{})
	f.awaitCondition("w", v1alpha1.ConditionStalled, v1alpha1.ReasonVolumeUnavailable, "w-0 is not serving", loss)
}

func TestStatusSaysWhyAClaimIsPending(t *testing.T) {
	f := newFixture(t)
	f.create(`{volumes: [{name: data, size: 16Mi, mountPath: /data, storageClassName: absent}]}`)
	f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonVolumeUnavailable, "claim data-w-0 is Pending", `"absent" not found`)
}

func TestStatusSaysWhyAVolumeIsNotMounted(t *testing.T) {
	f := newFixture(t)
	f.create(`{volumeMounts: [{name: extra, mountPath: /extra}], pod: {extraVolumes: [{name: extra, secret: {secretName: late}}]}}`)
	f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonVolumeUnavailable, "FailedMount", `volume "extra"`, `"late" not found`)
	f.Apply(`{apiVersion: v1, kind: Secret, metadata: {name: late}}`)
	f.AwaitWorkload("w")
}
