package podcert

import (
	"context"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type cachedPod struct {
	client.Client
	pod *corev1.Pod
}

func (c cachedPod) Get(_ context.Context, _ client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	c.pod.DeepCopyInto(into.(*corev1.Pod))
	return nil
}

func TestARequestIsReadOnlyIfThereIsSomethingToDoAboutIt(t *testing.T) {
	answered := func(s *snapshot) {
		status := &s.request.Status
		status.NotBefore, status.BeginRefreshAt, status.NotAfter = &metav1.Time{Time: epoch}, &metav1.Time{Time: epoch.Add(time.Hour)}, &metav1.Time{Time: epoch.Add(2 * time.Hour)}
		status.Conditions = []metav1.Condition{{Type: "Issued"}}
	}
	noted := func(s *snapshot) {
		condition, _ := expiryCondition(s.request, s.pod)
		s.pod.Status.Conditions = append(s.pod.Status.Conditions, condition)
	}
	for name, c := range map[string]struct {
		read  bool
		edits []edit
	}{
		"unanswered":                       {true, nil},
		"answered":                         {true, []edit{answered}},
		"answered and noted":               {false, []edit{answered, noted}},
		"answered for a plain pod":         {false, []edit{answered, unlabelled}},
		"for a pod that is not cached yet": {true, []edit{answered, noted, func(s *snapshot) { s.pod.UID = "predecessor" }}},
		"another signer's, unanswered":     {false, []edit{func(s *snapshot) { s.request.Spec.SignerName = "example.com/other" }}},
	} {
		var s *snapshot
		decideFor(append(c.edits, func(edited *snapshot) { s = edited })...)
		s.request.Name = "r"
		raw := &unstructured.Unstructured{Object: must(runtime.DefaultUnstructuredConverter.ToUnstructured(s.request))}
		r := &reconciler{client: cachedPod{pod: s.pod}}
		if read := r.followed(t.Context(), raw).Name != ""; read != c.read {
			t.Errorf("%s: that it is read is %t", name, read)
		}
	}
}
