package standalone

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/test/framework/cluster"
)

// installed matches all that a start may write.
const installed = `[{apiGroups: ["*"], apiVersions: ["*"], operations: ["*"],
  resources: [namespaces, clusterroles, clusterrolebindings, customresourcedefinitions, storageclasses, services, endpointslices]}]`

const deadWebhook = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: dead}
webhooks:
- {name: dead.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {url: "https://127.0.0.1:1"}, rules: ` + installed + `}
`

const denyingPolicy = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: never}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [clusterroles, nodes/status]}]
  validations: [{expression: "false"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: never}
spec: {policyName: never, validationActions: [Deny]}
`

const mutatingPolicy = `
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: label}
spec:
  matchConstraints: {resourceRules: [{apiGroups: [podstead.dev], apiVersions: ["*"], operations: [CREATE], resources: [workloads]}]}
  reinvocationPolicy: Never
  mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: 'Object{metadata: Object.metadata{labels: {"seen": "yes"}}}'}}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: label}
spec: {policyName: label}
`

func fileOf(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "objects.yaml")
	check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestStartNeedsNoWebhookToAnswer(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		s.Up(t, "-f", fileOf(t, mutatingPolicy+"---"+deadWebhook))
		s.Stop(t)
		// The policy cannot read a custom resource in the API server's first seconds.
		s.Up(t, "-f", fileOf(t, `{apiVersion: podstead.dev/v1alpha1, kind: Workload, metadata: {name: w}, spec: {image: none, replicas: 0, memory: 8Mi, cpu: 1m}}`))
		_, err := s.Kube.CoreV1().Namespaces().Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "new"}}, metav1.CreateOptions{})
		if !strings.Contains(fmt.Sprint(err), "dead.example.com") {
			t.Errorf("the webhook is not in force: %v", err)
		}
	})
}

func TestStartWaitsForAPolicyThatIsInItsWay(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		const role = "podstead-storage"
		s.Up(t)
		check(t, s.Kube.RbacV1().ClusterRoles().Delete(t.Context(), role, metav1.DeleteOptions{}))
		kubectl := func(args ...string) {
			s.Run(t, cluster.Binary(t), append([]string{"kubectl", "--kubeconfig", s.Kubeconfig}, args...)...)
		}
		awaitLog := func(read func() string, text string) {
			s.Eventually(t, text, func(context.Context) error {
				if !strings.Contains(read(), text) {
					return errors.New(s.Process.Log())
				}
				return nil
			})
		}
		kubectl("apply", "-f", fileOf(t, denyingPolicy))
		s.Stop(t)

		// The label makes the node write its status.
		s.Launch(t, "--node-labels", "new=label")
		awaitLog(s.Process.Log, "Cannot install the ClusterRole "+role)
		kubectl("patch", "validatingadmissionpolicy", "never", "--type=json", "-p", `[{"op": "remove", "path": "/spec/matchConstraints/resourceRules/0/resources/0"}]`)
		awaitLog(func() string {
			log, _ := os.ReadFile(filepath.Join(s.DataDir, "logs", "podstead.log"))
			return string(log)
		}, "Could not register the node")
		kubectl("delete", "validatingadmissionpolicybinding", "never")
		s.AwaitReady(t)
		_, err := s.Kube.RbacV1().ClusterRoles().Get(t.Context(), role, metav1.GetOptions{})
		check(t, err)
	})
}
