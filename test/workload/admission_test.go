package workload

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"errors"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

// admit puts a webhook before every write of a pod in the namespace. old is nil for a new pod.
func (f *fixture) admit(edit func(pod, old *corev1.Pod) error) {
	f.t.Helper()
	var called atomic.Bool
	server := httptest.NewTLSServer(&admission.Webhook{Handler: admission.HandlerFunc(func(_ context.Context, request admission.Request) admission.Response {
		called.Store(true)
		var pod, old *corev1.Pod
		err := json.Unmarshal(request.Object.Raw, &pod)
		if request.Operation == admissionv1.Update {
			err = errors.Join(err, json.Unmarshal(request.OldObject.Raw, &old))
		}
		if err == nil {
			err = edit(pod, old)
		}
		edited, _ := json.Marshal(pod)
		if err != nil {
			return admission.Denied(err.Error())
		}
		return admission.PatchResponseFromRaw(request.Object.Raw, edited)
	})})
	f.t.Cleanup(server.Close)
	authority, err := json.Marshal(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	f.check(err)
	f.Apply(`
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: %[1]s}
webhooks:
- name: pods.test.example
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Ignore
  timeoutSeconds: 30
  clientConfig: {url: %[2]q, caBundle: %[3]s}
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}
  rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}]
`, f.Name, server.URL, authority)
	f.Eventually("the webhook to be called", func(ctx context.Context) error {
		probe := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "c", Image: "i"}}}}
		probe.Name = "probe"
		if err := f.Client().Create(ctx, probe, client.DryRunAll); err != nil || called.Load() {
			return err
		}
		return errors.New("it has not been")
	})
}

func TestWhatAdmissionDoesToAPodIsNoReasonToReplaceIt(t *testing.T) {
	f := newFixture(t)
	f.admit(func(pod, old *corev1.Pod) error {
		main := &pod.Spec.Containers[0]
		main.Image = strings.Replace(main.Image, "origin.example/app:1", f.expand("IMAGE1"), 1)
		if old == nil {
			injected := main.DeepCopy()
			injected.Name, injected.Ports, injected.Command = "injected", nil, []string{"sh", "-c", "trap exit TERM; sleep inf & wait"}
			injected.ReadinessProbe = nil
			pod.Spec.Containers = append(pod.Spec.Containers, *injected)
		}
		return nil
	})
	f.run(noDrain, `{image: "origin.example/app:1"}`)
	if got := f.pod("w-0").Spec.Containers; len(got) != 2 {
		t.Fatalf("the pod has %d containers", len(got))
	}
	f.change(`{pod: {labels: {a: b}}}`)
	// The pod runs this image already, so no restart will come.
	f.change(`{image: IMAGE1}`)
	f.change(`{image: IMAGE2}`, "w-0/main")
}

func TestAPolicyAgainstChangingImagesGetsANewPod(t *testing.T) {
	f := newFixture(t)
	f.admit(func(pod, old *corev1.Pod) error {
		if old != nil && old.Spec.Containers[0].Image != pod.Spec.Containers[0].Image {
			return errors.New("images are immutable here")
		}
		return nil
	})
	f.run()
	f.change(`{image: IMAGE2}`, "w-0")
}
