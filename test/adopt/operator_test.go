package adopt

import (
	"context"
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// deny has the cluster refuse writes to the status of the namespace's Workloads, to its ControllerRevisions, or to both.
func (f fixture) deny(resources string) {
	f.t.Helper()
	f.Apply(`---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: %[1]s}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}
    resourceRules: [{apiGroups: [apps, podstead.dev], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [%[2]s]},
      {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [limitranges]}]
  validations: [{expression: "false"}]
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: %[1]s}, spec: {policyName: %[1]s, validationActions: [Deny]}}`, f.Name, resources)
	f.Eventually("the policy to hold", func(ctx context.Context) error {
		harmless := &corev1.LimitRange{ObjectMeta: metav1.ObjectMeta{Name: "denied-too"}}
		if err := f.Client().Create(ctx, harmless, client.DryRunAll); !apierrors.IsInvalid(err) {
			return fmt.Errorf("a write gives %v", err)
		}
		return nil
	})
}

// The operator is running, and holds its lease, but the cluster lets it do nothing in this namespace, or nothing but report.
func TestNothingIsTouchedUnlessAnOperatorActs(t *testing.T) {
	t.Parallel()
	for denied, says := range map[string]string{
		"controllerrevisions, workloads/status": "no operator has acted in the namespace: install one",
		"controllerrevisions":                   "one runs, but reports that the cluster refused",
	} {
		t.Run(denied, func(t *testing.T) {
			f := start(t, "db", "maxUnavailable: 1")
			wantAsBefore, before := f.remember(), &appsv1.StatefulSet{}
			f.check(f.Get(t.Context(), "db", before))
			f.deny(denied)

			if _, err := f.podstead("adopt", "statefulset/db", "--timeout", "15s"); err == nil || !strings.Contains(err.Error(), says) {
				t.Errorf("got %v, want %q", err, says)
			}
			after := &appsv1.StatefulSet{}
			if f.check(f.Get(t.Context(), "db", after)); after.UID != before.UID || after.Generation != before.Generation {
				t.Errorf("the StatefulSet has become %v", after.ObjectMeta)
			}
			wantAsBefore()
		})
	}
}
