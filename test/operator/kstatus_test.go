package operator

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

// awaitKstatus waits for the verdict of the library that Flux and Helm use, on an object that the operator has seen.
func awaitKstatus(t *testing.T, ns *cluster.Namespace, kind, name string, want status.Status, words string) {
	t.Helper()
	ns.Eventually(fmt.Sprintf("%s %s to read as %s: %s", kind, name, want, words), func(ctx context.Context) error {
		object := &unstructured.Unstructured{}
		object.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(kind))
		if err := ns.Get(ctx, name, object); err != nil {
			return err
		}
		got, err := status.Compute(object)
		if err == nil && (got.Status != want || !strings.Contains(got.Message, words)) {
			return fmt.Errorf("it is %s: %s", got.Status, got.Message)
		}
		return err
	})
}

// applyClass applies a class that has the name of the namespace, as has its authority's Secret.
func applyClass(ns *cluster.Namespace, authority string) {
	ns.Apply(`{apiVersion: podstead.dev/v1alpha1, kind: SecretClass, metadata: {name: %[1]s},
		spec: {allowedNamespaces: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}, autoTls: {ca: {secretName: %[1]s, %[2]s}}}}`, ns.Name, authority)
}

func TestWhatTheOperatorHasNotSeenIsInProgress(t *testing.T) {
	t.Parallel()
	c := standalone(t)
	for kind, spec := range map[string]string{
		"Workload":    `{image: app, memory: 32Mi, cpu: 1m}`,
		"SecretClass": `{allowedNamespaces: {}, k8sSearch: {}}`,
	} {
		object := &unstructured.Unstructured{}
		check(t, yaml.Unmarshal([]byte(`{apiVersion: podstead.dev/v1alpha1, kind: `+kind+`, metadata: {name: unseen, namespace: default}, spec: `+spec+`}`), object))
		check(t, c.Client.Create(t.Context(), object, client.DryRunAll))
		got, err := status.Compute(object)
		check(t, err)
		if got.Status != status.InProgressStatus {
			t.Errorf("a new %s is %s, with the status %v", kind, got.Status, object.Object["status"])
		}
	}
}

func TestAWorkloadsConditionsFollowKstatus(t *testing.T) {
	t.Parallel()
	ns := standalone(t).Namespace(t)
	const grant = `grants: [{name: g, secret: s, mountPath: /g}]`
	applyWorkload(t, ns, grant)
	awaitKstatus(t, ns, "Workload", "w", status.InProgressStatus, "needs Secret s")

	ns.Apply(`{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {key: value}}`)
	awaitKstatus(t, ns, "Workload", "w", status.CurrentStatus, "")

	applyWorkload(t, ns, grant+`, env: [{name: V, value: new}], rollout: {paused: true}`)
	awaitKstatus(t, ns, "Workload", "w", status.InProgressStatus, "rollout.paused")

	ns.Apply(`{apiVersion: v1, kind: Service, metadata: {name: w}, spec: {ports: [{port: 80}]}}`)
	applyWorkload(t, ns, grant+`, provides: {http: 8080}`)
	awaitKstatus(t, ns, "Workload", "w", status.FailedStatus, "Service w exists")
}

func TestAClassesConditionsFollowKstatus(t *testing.T) {
	t.Parallel()
	ns := standalone(t).Namespace(t)
	applyClass(ns, ``)
	awaitKstatus(t, ns, "SecretClass", ns.Name, status.InProgressStatus, "does not exist")

	kubectl := func(args ...string) {
		ns.Cluster.Run(t, cluster.Binary(t), append([]string{"kubectl", "--namespace=podstead-system"}, args...)...)
	}
	kubectl("create", "secret", "generic", ns.Name, "--from-literal=tls.crt=junk")
	awaitKstatus(t, ns, "SecretClass", ns.Name, status.FailedStatus, "holds no usable authority")

	kubectl("delete", "secret", ns.Name)
	applyClass(ns, `autoGenerate: true`)
	awaitKstatus(t, ns, "SecretClass", ns.Name, status.CurrentStatus, "")
}
