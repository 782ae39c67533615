package workload

import (
	"context"
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

// wantKept fails if the pod is given up within a few passes of the operator.
func (f *fixture) wantKept(pod *corev1.Pod) {
	f.t.Helper()
	f.Cluster.Consistently(f.t, pod.Name+" staying", 4*time.Second, func(ctx context.Context) error {
		var now corev1.Pod
		if err := f.Get(ctx, pod.Name, &now); err != nil || now.UID == pod.UID && now.DeletionTimestamp == nil {
			return err
		}
		return fmt.Errorf("it was given up")
	})
}

// The steps are those of docs/guides/volumes.md.
func TestTheDataOfAClaimThatWasDeletedByMistakeCanBeSaved(t *testing.T) {
	f := newFixture(t)
	f.run(withVolume, noDrain)
	f.Exec("w-0", "main", "sh", "-c", "printf kept >/data/row")
	pod, volume := f.pod("w-0"), &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: f.claim("data-w-0").Spec.VolumeName}}
	patchVolume := func(patch string) {
		f.check(f.Cluster.Client.Patch(t.Context(), volume, client.RawPatch(types.StrategicMergePatchType, []byte(patch))))
	}
	f.delete("data-w-0", &corev1.PersistentVolumeClaim{}, metav1.DeletePropagationBackground)
	f.edit(`{env: [{name: A, value: b}]}`)
	f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonClaimBeingDeleted, "data-w-0")
	f.wantKept(pod)

	patchVolume(`{"spec": {"persistentVolumeReclaimPolicy": "Retain"}}`)
	f.edit(`{replicas: 0, offlineInstances: [w-0]}`)
	f.Delete("w-0", &corev1.Pod{})
	f.awaitGone("data-w-0", &corev1.PersistentVolumeClaim{})
	patchVolume(`{"spec": {"claimRef": {"uid": null, "resourceVersion": null}}}`)
	f.edit(`{replicas: 1, offlineInstances: null}`)
	f.AwaitWorkload("w")
	if got := f.Exec("w-0", "main", "cat", "/data/row"); got != "kept" {
		t.Errorf("the volume holds %q", got)
	}
}

func TestAClaimOfYourOwnThatIsBeingDeletedKeepsItsPods(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{"extra", "plain"} {
		f.Apply(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: %s}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}}`, name)
	}
	f.Apply(`{apiVersion: v1, kind: Pod, metadata: {name: plain}, spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: plain}}],
		containers: [{name: main, image: %s, command: %s, volumeMounts: [{name: v, mountPath: /v}]}]}}`, f.expand("IMAGE1"), cluster.Idle)
	f.run(noDrain, `{pod: {extraVolumes: [{name: v, persistentVolumeClaim: {claimName: extra}}]}, volumeMounts: [{name: v, mountPath: /v}]}`)
	instance, plain := f.pod("w-0"), f.AwaitPod("plain", cluster.Ready)
	for _, name := range []string{"extra", "plain"} {
		f.delete(name, &corev1.PersistentVolumeClaim{}, metav1.DeletePropagationBackground)
	}
	f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonClaimBeingDeleted, "extra (w-0)")
	f.edit(`{env: [{name: A, value: b}]}`)
	f.annotate("plain", `"podstead.dev/expires-at.a": `+passed)
	f.awaitEvent("EvictionWaiting", "claim plain is being deleted")
	f.wantKept(instance)
	f.wantKept(plain)
}

// asRestored keeps of an object's metadata what Velero does.
func asRestored(object metav1.Object) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: object.GetName(), Labels: object.GetLabels(), Annotations: object.GetAnnotations()}
}

func TestARestoredPodFinishesItsRestore(t *testing.T) {
	f := newFixture(t)
	f.run(withVolume, noDrain)
	pod, claim := f.pod("w-0"), f.claim("data-w-0")
	f.delete("w", &v1alpha1.Workload{}, metav1.DeletePropagationForeground)
	f.awaitGone("w", &v1alpha1.Workload{})
	f.Delete(claim.Name, &corev1.PersistentVolumeClaim{})

	claim.ObjectMeta, pod.ObjectMeta = asRestored(claim), asRestored(pod)
	claim.Annotations, claim.Spec.VolumeName, pod.Spec.NodeName = nil, "", ""
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, "podstead.dev/expires-at.tls", "2020-01-01T00:00:00Z")
	pod.Spec.InitContainers = []corev1.Container{{
		Name: "refill", Image: f.expand("IMAGE1"), VolumeMounts: []corev1.VolumeMount{{Name: "data", MountPath: "/data"}},
		Command: []string{"sh", "-c", "trap exit TERM; until [ -e /data/done ]; do sleep 0.2; done"},
	}}
	slice := &discoveryv1.EndpointSlice{AddressType: discoveryv1.AddressTypeIPv4, Endpoints: []discoveryv1.Endpoint{{Addresses: []string{"192.0.2.1"}}}}
	slice.Name, slice.Labels = "w-0.pinned", map[string]string{
		v1alpha1.LabelWorkload: "w", v1alpha1.LabelInstance: "w-0", discoveryv1.LabelServiceName: "w", discoveryv1.LabelManagedBy: "operator.podstead.dev",
	}
	for _, object := range []client.Object{claim, pod, slice} {
		f.check(f.Client().Create(t.Context(), object))
	}
	f.wantKept(pod)
	f.create(withVolume, noDrain)
	f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonStarting, "init container refill")
	f.awaitGone(slice.Name, &discoveryv1.EndpointSlice{})
	f.wantKept(pod)

	f.Eventually("the restore to end", func(ctx context.Context) error {
		_, err := f.TryExec(ctx, "w-0", "refill", "sh", "-c", "printf kept >/data/row")
		return err
	})
	// This ends the container, perhaps before the command has returned.
	_, _ = f.TryExec(t.Context(), "w-0", "refill", "touch", "/data/done")
	f.awaitReplaced("w-0", pod.UID)
	if got := f.Exec("w-0", "main", "cat", "/data/row"); got != "kept" {
		t.Errorf("the volume holds %q", got)
	}
}

func TestASizeThatTheStorageRefusedIsTakenBack(t *testing.T) {
	f := newFixture(t)
	f.check(f.Cluster.Client.Create(t.Context(), &storagev1.StorageClass{
		ObjectMeta: metav1.ObjectMeta{Name: f.Name}, Provisioner: "podstead.dev/local", VolumeBindingMode: new(storagev1.VolumeBindingWaitForFirstConsumer),
	}))
	sized := func(size string) string {
		return `{volumes: [{name: data, size: ` + size + `, storageClassName: ` + f.Name + `}]}`
	}
	f.run(sized("1Mi"))
	f.edit(sized("2Mi"))
	f.awaitCondition("w", v1alpha1.ConditionStalled, v1alpha1.ReasonRefused, "data-w-0")
	f.change(sized("1Mi"))
}
