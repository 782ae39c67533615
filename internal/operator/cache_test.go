package operator

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
)

func parse[T any](t *testing.T, format string, args ...any) *T {
	t.Helper()
	object := new(T)
	if err := yaml.UnmarshalStrict(fmt.Appendf(nil, format, args...), object); err != nil {
		t.Fatal(err)
	}
	return object
}

func shrunk[T any](t *testing.T, shrink func(any) (any, error), object *T) *T {
	t.Helper()
	result, err := shrink(object)
	if err != nil {
		t.Fatal(err)
	}
	return result.(*T)
}

func instancePod(t *testing.T, ordinal int, memory string) *corev1.Pod {
	return parse[corev1.Pod](t, `
metadata: {name: w-%[1]d, labels: {podstead.dev/workload: w}, annotations: {theirs: kept}, ownerReferences: [{uid: w}]}
spec:
  hostname: w-%[1]d
  nodeName: node-%[1]d
  volumes: [{name: data, persistentVolumeClaim: {claimName: data-w-%[1]d}}]
  containers: [{name: main, image: app, env: [{name: ME, value: w-%[1]d}], resources: {limits: {memory: %[2]s}}}]
status:
  conditions: [{type: Ready, status: "True"}]
  containerStatuses: [{name: main, containerID: c%[1]d, resources: {limits: {memory: %[2]s}}, allocatedResources: {memory: %[2]s}}]
`, ordinal, memory)
}

func TestCachedPodsShareWhatIsEqualAndLoseOnlyVolumesAndVariables(t *testing.T) {
	shrink := Shrink()
	var cached []*corev1.Pod
	sizes := []string{"1Gi", "1Gi", "2Gi"}
	for ordinal, memory := range sizes {
		pod := instancePod(t, ordinal, memory)
		pod.ManagedFields = []metav1.ManagedFieldsEntry{{Manager: "someone"}}
		// An informer may transform an object twice.
		cached = append(cached, shrunk(t, shrink, shrunk(t, shrink, pod)))
	}
	for ordinal, memory := range sizes {
		want := instancePod(t, ordinal, memory)
		want.Spec.Volumes, want.Spec.Containers[0].Env = nil, nil
		if diff := cmp.Diff(want, cached[ordinal]); diff != "" {
			t.Error(diff)
		}
	}
	if a, b := cached[0], cached[1]; &a.Spec.Containers[0] != &b.Spec.Containers[0] || a.Status.ContainerStatuses[0].Resources != b.Status.ContainerStatuses[0].Resources {
		t.Error("siblings do not share their containers and resources")
	}
}

func TestAPodThatRestartsOnChangeIsCachedWhole(t *testing.T) {
	want := instancePod(t, 0, "1Gi")
	want.Labels[v1alpha1.LabelRestartOnChange] = "true"
	if diff := cmp.Diff(want, shrunk(t, Shrink(), want.DeepCopy())); diff != "" {
		t.Error(diff)
	}
}

func TestOfAnyOtherPodOnlyWhatExpiryNeedsIsCached(t *testing.T) {
	pod := instancePod(t, 0, "1Gi")
	pod.Labels, pod.Annotations["podstead.dev/expires-at.a"] = nil, "then"
	want := parse[corev1.Pod](t, `{metadata: {name: w-0, annotations: {podstead.dev/expires-at.a: then}, ownerReferences: [{uid: w}]},
		status: {conditions: [{type: Ready, status: "True"}]}}`)
	if diff := cmp.Diff(want, shrunk(t, Shrink(), pod)); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyOurOwnEndpointSlicesAreCachedWhole(t *testing.T) {
	const whole = `[{addresses: [192.0.2.1], conditions: {ready: false, serving: true}, targetRef: {name: w-0, uid: u}}]`
	for labels, want := range map[string]string{
		`kubernetes.io/service-name: w, endpointslice.kubernetes.io/managed-by: operator.podstead.dev`: whole,
		`kubernetes.io/service-name: w`:          `[{conditions: {ready: false}, targetRef: {uid: u}}]`,
		`kubernetes.io/service-name: w-headless`: `null`,
	} {
		slice := func(endpoints string) *discoveryv1.EndpointSlice {
			return parse[discoveryv1.EndpointSlice](t, `{metadata: {labels: {podstead.dev/workload: w, %s}}, endpoints: %s}`, labels, endpoints)
		}
		if diff := cmp.Diff(slice(want), shrunk(t, Shrink(), slice(whole))); diff != "" {
			t.Errorf("%s: %s", labels, diff)
		}
	}
}

func TestCachedClaimsLoseNothing(t *testing.T) {
	claim := func(ordinal int, size string) *corev1.PersistentVolumeClaim {
		return parse[corev1.PersistentVolumeClaim](t, `{metadata: {name: data-w-%[1]d, annotations: {a: b}, finalizers: [f]},
			spec: {volumeName: pv%[1]d, resources: {requests: {storage: %[2]s}}}, status: {phase: Bound, capacity: {storage: %[2]s}}}`, ordinal, size)
	}
	shrink := Shrink()
	var want, got []*corev1.PersistentVolumeClaim
	for ordinal, size := range []string{"1Gi", "1Gi", "2Gi"} {
		want, got = append(want, claim(ordinal, size)), append(got, shrunk(t, shrink, claim(ordinal, size)))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAVolumeThatHasLostAProjectionStaysInTheCache(t *testing.T) {
	emptied := corev1.Volume{Name: "tls", VolumeSource: corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: []corev1.VolumeProjection{{}}}}}
	pod := &corev1.Pod{Spec: corev1.PodSpec{Volumes: []corev1.Volume{{Name: "data"}, emptied}}}
	pod.Labels = map[string]string{v1alpha1.LabelWorkload: "w"}
	if diff := cmp.Diff([]corev1.Volume{emptied}, shrunk(t, Shrink(), pod).Spec.Volumes); diff != "" {
		t.Error(diff)
	}
}
