package workload

import (
	"context"
	"errors"
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
)

// admitSlices has the operator's EndpointSlices in this namespace refused unless a CEL expression holds.
func (f *fixture) admitSlices(expression string) {
	f.t.Helper()
	f.Apply(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: %[1]s}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}
    objectSelector: {matchLabels: {endpointslice.kubernetes.io/managed-by: operator.podstead.dev}}
    resourceRules: [{apiGroups: [discovery.k8s.io], apiVersions: [v1], resources: [endpointslices], operations: [CREATE, UPDATE]}]
  validations: [{reason: Forbidden, message: the address is not allowed, expression: %[2]q}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: %[1]s}
spec: {policyName: %[1]s, validationActions: [Deny]}
`, f.Name, `object.metadata.name != 'probe' && `+expression)
	f.Eventually("the policy to hold", func(ctx context.Context) error {
		probe := &discoveryv1.EndpointSlice{AddressType: discoveryv1.AddressTypeIPv4}
		probe.Name, probe.Labels = "probe", map[string]string{discoveryv1.LabelManagedBy: "operator.podstead.dev"}
		if err := f.Client().Create(ctx, probe, client.DryRunAll); !apierrors.IsForbidden(err) {
			return errors.Join(errors.New("it does not"), err)
		}
		return nil
	})
}

// The rules are those of restricted-v2 for groups, and of OpenShift's admission of endpoints.
func TestTheDefaultWorkloadRunsUnderOpenShiftsRules(t *testing.T) {
	const assigned = 1000650000
	f := newFixture(t)
	f.admit(func(pod, _ *corev1.Pod) error {
		switch security := pod.Spec.SecurityContext; {
		case security == nil:
		case security.FSGroup == nil:
			security.FSGroup = new(int64(assigned))
		case *security.FSGroup != assigned:
			return fmt.Errorf("provider restricted-v2: .spec.securityContext.fsGroup: %d is not an allowed group", *security.FSGroup)
		}
		return nil
	})
	f.admitSlices(`authorizer.group('discovery.k8s.io').resource('endpointslices').subresource('restricted').namespace(request.namespace).check('create').allowed()`)
	f.setSecret(`{key: first}`)
	f.run(sidecar("IMAGE1"), `{grants: [{name: g, secret: s, mountPath: /g}]}`)
	f.awaitEvent("FSGroupRefused", "w-0")
	f.awaitOutput("w-0", "main", "cat /g/key", "first")

	stop := f.traffic()
	f.change(sidecar("IMAGE2"), "w-0/side")
	f.WantNoFailure(stop)
	f.change(`{env: [{name: A, value: b}]}`, "w-0")

	f.edit(`{backup: {image: IMAGE1, memory: 32Mi, cpu: 1m, command: ["true"]}}`)
	f.askForBackup(false)
	f.awaitBackups("a backup", func(s *v1alpha1.BackupStatus) bool { return s.LastSuccess != nil })

	// A group that the user chose is never dropped.
	pod := f.pod("w-0")
	f.edit(`{hardening: {group: 5}}`)
	f.awaitCondition("w", v1alpha1.ConditionStalled, v1alpha1.ReasonRefused, "5 is not an allowed group")
	f.wantKept(pod)
}

func TestASidecarRestartsThoughTheOperatorsSlicesAreRefused(t *testing.T) {
	f := newFixture(t)
	f.admitSlices(`false`)
	f.run(sidecar("IMAGE1"), `{replicas: 2}`)
	f.watchServing(1)
	f.change(sidecar("IMAGE2"), "w-0/side", "w-1/side")
	f.awaitEvent(v1alpha1.ReasonRefused, "the address is not allowed")
}
