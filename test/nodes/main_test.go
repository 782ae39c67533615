// Package nodes drains, powers off and disconnects real kubelets under a Workload. It runs with `make test-stock`.
package nodes

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

func TestMain(m *testing.M) {
	if !cluster.IsStock() {
		fmt.Println("These tests run with `make test-stock`.")
		return
	}
	cluster.Main(m)
}

// nodes is shared by the tests, which run in turn and leave every node working.
var nodes *cluster.Nodes

// fixture holds one Workload, w. The test plays its database: an instance leads while it has /tmp/leads, and a
// switchover only notes its candidate in /tmp/asked.
type fixture struct {
	*cluster.Namespace
	t *testing.T
}

func newFixture(t *testing.T) *fixture {
	if nodes == nil {
		nodes = cluster.StartNodes(t, "east", "west", "east")
		nodes.StartOperator(t)
	}
	return &fixture{nodes.Namespace(t), t}
}

// apply is given further fields of the spec. Each instance has a node of its own.
func (f *fixture) apply(replicas int, image, more string) {
	f.t.Helper()
	f.Apply(`
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata: {name: w}
spec:
  replicas: %d
  image: %s
  command: [sh, -c, "trap exit TERM; httpd -f -p 8080 -h / & wait"]
  memory: 32Mi
  cpu: 1m
  provides: {http: 8080}
  hardening: {user: 1000, writablePaths: [/tmp]}
  probes:
    readiness: {httpGet: {path: /version, port: http}, periodSeconds: 1, timeoutSeconds: 10}
  replication:
    leader: {httpGet: {path: /tmp/leads, port: http}}
    switchover: [sh, -c, 'echo "$0" >/tmp/asked', $(CANDIDATE)]
  pod:
    topologySpreadConstraints:
      - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule, nodeTaintsPolicy: Honor, labelSelector: {matchLabels: {podstead.dev/workload: w}}}
  %s
`, replicas, nodes.Busybox(f.t, image), more)
}

// run returns the node of w-0, which leads.
func (f *fixture) run(replicas int, more string) *cluster.Node {
	f.t.Helper()
	f.apply(replicas, "1", more)
	node := nodes.Node(f.AwaitPod("w-0", cluster.Ready).Spec.NodeName)
	f.Exec("w-0", "main", "touch", "/tmp/leads")
	f.AwaitWorkload("w")
	return node
}

func (f *fixture) pods() []corev1.Pod {
	var pods corev1.PodList
	f.check(f.Client().List(f.t.Context(), &pods, client.HasLabels{v1alpha1.LabelInstance}))
	return pods.Items
}

func (f *fixture) labelled() (names []string) {
	for _, pod := range f.pods() {
		if pod.Labels[v1alpha1.LabelRole] == string(v1alpha1.RoleLeader) {
			names = append(names, pod.Name)
		}
	}
	return names
}

// awaitLeader also waits until the Service reaches it.
func (f *fixture) awaitLeader(want string) {
	f.t.Helper()
	f.Eventually(want+" to be labelled leader", func(context.Context) error {
		got := f.labelled()
		if len(got) > 1 {
			f.t.Fatalf("%v are all labelled leader", got)
		} else if !slices.Contains(got, want) {
			return fmt.Errorf("%v is", got)
		}
		return nil
	})
	f.AwaitService("w-leader", 8080, "/tmp/leads")
}

// awaitAsked returns the candidate of a switchover.
func (f *fixture) awaitAsked(leader string) (candidate string) {
	f.t.Helper()
	f.Eventually("a switchover in "+leader, func(ctx context.Context) (err error) {
		candidate, err = f.TryExec(ctx, leader, "main", "grep", "w", "/tmp/asked")
		return err
	})
	return candidate
}

func (f *fixture) awaitMessage(kind string, words ...string) {
	f.t.Helper()
	f.Eventually(fmt.Sprintf("%s to say %q", kind, words), func(ctx context.Context) error {
		var workload v1alpha1.Workload
		f.check(f.Get(ctx, "w", &workload))
		found := meta.FindStatusCondition(workload.Status.Conditions, kind)
		if found == nil || slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(found.Message, word) }) {
			return fmt.Errorf("the conditions are %v", workload.Status.Conditions)
		}
		return nil
	})
}

func (f *fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}
