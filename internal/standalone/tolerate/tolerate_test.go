package tolerate

import (
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/fake"
)

func TestOnlyAStatefulPodThatHasWaitedToleratesWhatPressureThereIs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		must := func(err error) {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
		}
		client := fake.NewSimpleClientset(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node"}, Status: corev1.NodeStatus{Conditions: []corev1.NodeCondition{
			{Type: corev1.NodeReady, Status: corev1.ConditionTrue},
			{Type: corev1.NodeMemoryPressure, Status: corev1.ConditionFalse},
			{Type: corev1.NodeDiskPressure, Status: corev1.ConditionTrue},
		}}})
		pods := client.CoreV1().Pods("default")
		create := func(name string, uid types.UID, volumes ...corev1.Volume) {
			// The clock has been set back since.
			created := metav1.NewTime(time.Now().Add(time.Hour))
			_, err := pods.Create(t.Context(), &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: name, UID: uid, CreationTimestamp: created}, Spec: corev1.PodSpec{Volumes: volumes}}, metav1.CreateOptions{})
			must(err)
		}
		tolerations := func(name string) []corev1.Toleration {
			pod, err := pods.Get(t.Context(), name, metav1.GetOptions{})
			must(err)
			return pod.Spec.Tolerations
		}
		claim := corev1.Volume{VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{}}}
		create("web", "web")
		create("db", "first", claim)
		go func() { _ = Run(t.Context(), client, "node") }()

		time.Sleep(patience * 2 / 3)
		must(pods.Delete(t.Context(), "db", metav1.DeleteOptions{}))
		create("db", "second", claim)
		time.Sleep(patience * 2 / 3)
		if got := tolerations("db"); got != nil {
			t.Errorf("a new pod gets %v", got)
		}
		time.Sleep(3 * patience)
		if got := tolerations("db"); len(got) != 1 || got[0].Key != corev1.TaintNodeDiskPressure {
			t.Errorf("one that has waited gets %v", got)
		}
		if got := tolerations("web"); got != nil {
			t.Errorf("a stateless pod gets %v", got)
		}
	})
}
