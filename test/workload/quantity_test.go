package workload

import (
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

func TestQuantitiesAreSpeltAsInAPod(t *testing.T) {
	f := newFixture(t)
	apply := func(cpu, size, divisor string, flags ...string) {
		t.Helper()
		command := f.Cluster.Command(t.Context(), cluster.Binary(t), append([]string{"kubectl", "apply", "-n", f.Name, "-f", "-"}, flags...)...)
		command.Stdin = strings.NewReader(strings.NewReplacer("CPU", cpu, "SIZE", size, "DIVISOR", divisor).Replace(f.expand(`
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata: {name: w}
spec:
  image: IMAGE1
  command: IDLE
  hardening: {user: 1000}
  cpu: 0.002
  memory: 3.2e7
  env: [{name: MILLI, valueFrom: {resourceFieldRef: {resource: requests.cpu, divisor: DIVISOR}}}]
  volumes: [{name: data, size: SIZE, mountPath: /data}]
  pod: {resources: {limits: {cpu: 1.5}}, extraVolumes: [{name: scratch, emptyDir: {sizeLimit: SIZE}}]}
  instances: [{name: a, cpu: CPU, memory: SIZE}]`)))
		_, err := cluster.Output(command)
		f.check(err)
		f.AwaitWorkload("w")
	}
	apply("0.05", "33.3Mi", "0.001")
	if got := f.Exec("w-a-0", "main", "sh", "-c", "echo $MILLI"); got != "50" {
		t.Errorf("the container has %s thousandths of a core", got)
	}
	before, revision := f.containers(), f.pod("w-a-0").Labels[v1alpha1.LabelRevision]
	apply("50m", "34917580800m", "1m")
	apply("5e-2", "34917580.8", `"0.001"`, "--server-side")
	f.wantRestarted(before)
	if got := f.pod("w-a-0").Labels[v1alpha1.LabelRevision]; got != revision || got == "" {
		t.Errorf("the revision went from %q to %q", revision, got)
	}
}

// One such object would stop the operator's watch of all Workloads.
func TestTheAPIServerStoresNothingThatCannotBeDecoded(t *testing.T) {
	f := newFixture(t)
	var fragments []string
	for _, field := range []string{
		`{cpu: X}`, `{instances: [{name: a, volumes: [{name: d, size: X}]}]}`, `{pod: {resources: {limits: {cpu: X}}}}`,
		`{pod: {extraVolumes: [{name: e, emptyDir: {sizeLimit: X}}]}}`,
	} {
		for _, value := range []string{`true`, `{}`, `{a: 1}`, `[]`, `[1]`, `""`, `-0.5`, `"1e1.5"`, `"a quantity such as 0.5, 500m or 2Gi"`} {
			fragments = append(fragments, strings.Replace(field, "X", value, 1))
		}
	}
	// The schema's test for an integer allows for rounding, and Go's does not.
	fragments = append(fragments, `{probes: {liveness: {tcpSocket: {port: 80.00000000001}}}}`, `{pod: {terminationGracePeriodSeconds: 30.000000000000004}}`,
		`{sidecars: [{name: s, image: i, SMALL, resources: {limits: {cpu: 0.5}}, probes: {liveness: {periodSeconds: 1.0000000001}}}]}`)
	for _, fragment := range fragments {
		object := &unstructured.Unstructured{}
		f.check(object.UnmarshalJSON([]byte(f.manifest("w", server, fragment))))
		if err := f.Client().Create(t.Context(), object, client.DryRunAll); !apierrors.IsInvalid(err) {
			t.Errorf("%s: got %v", fragment, err)
		}
	}
}
