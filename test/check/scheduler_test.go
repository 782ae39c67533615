package check_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/check/placement"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
	"github.com/podstead/podstead/test/framework/cluster"
)

const (
	nodesPerCase = 3
	// Nodes with no kubelet are tainted as unreachable after 50 s, so each round has new ones and is short.
	casesPerRound  = 20
	emptyRounds    = 10
	occupiedRounds = 2
	roundLabel     = "test.podstead.dev/round"
)

// testCase is one inventory, and a Workload to place on it.
type testCase struct {
	workload *v1alpha1.Workload
	nodes    []*corev1.Node
	// existingPods are on the nodes first, in a case about free room.
	existingPods []*corev1.Pod
}

// TestPlacementAgreesWithTheScheduler offers each node of each inventory a pod of its own.
// The node is eligible, or in the last rounds free, exactly if the real scheduler binds that pod.
func TestPlacementAgreesWithTheScheduler(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		s.Up(t, "--no-node")
		c := &comparison{
			Client:    client.NewNamespacedClient(s.Client, metav1.NamespaceDefault),
			cluster:   s.Cluster,
			t:         t,
			class:     decodeFlow[nodev1.RuntimeClass](t, sandboxClass),
			decidedBy: map[string]int{},
		}
		s.Eventually(t, "the service account that pods need", func(ctx context.Context) error {
			return c.Get(ctx, client.ObjectKey{Name: "default"}, &corev1.ServiceAccount{})
		})
		createAll(c, c.class)
		g := generator{rand.New(rand.NewPCG(6, 1))}
		for round := range emptyRounds + occupiedRounds {
			c.round = map[string]string{roundLabel: fmt.Sprint(round)}
			cases := make([]testCase, casesPerRound)
			for i := range cases {
				cases[i] = g.testCase(t, fmt.Sprintf("r%d-t%d", round, i), round >= emptyRounds)
			}
			c.run(cases)
		}

		t.Logf("nodes by the one term that ruled them out: %v", c.decidedBy)
		for _, term := range []string{
			"nothing", "memory", "cpu", "pods", "ephemeral-storage", "hugepages-2Mi", "example.com/fpga", "hostPorts", "taint", "unschedulable",
			"placement.os", "placement.arch", "placement.site", "placement.disk", "placement.gpu.class", "placement.gpu.memory", "placement.capabilities",
			"pod.nodeSelector", "pod.affinity.nodeAffinity", "pod.affinity.podAffinity", "pod.topologySpreadConstraints",
		} {
			if c.decidedBy[term] == 0 {
				t.Errorf("no case turned on %s alone, so a fault in it would go unseen", term)
			}
		}
	})
}

func (g generator) testCase(t *testing.T, name string, occupied bool) testCase {
	var made testCase
	var names []string
	for i := range nodesPerCase {
		names = append(names, fmt.Sprintf("%s-n%d", name, i))
		made.nodes = append(made.nodes, g.node(t, names[i]))
		if occupied {
			made.existingPods = append(made.existingPods, g.existingPod(t, names[i]))
		}
	}
	made.workload = g.workload(t, name, names)
	if occupied {
		made.workload.Spec.HostPorts = map[string]int32{"db": 5432}
	}
	return made
}

type comparison struct {
	client.Client
	cluster *cluster.Cluster
	t       *testing.T
	class   *nodev1.RuntimeClass
	// round labels the objects of the current round.
	round     map[string]string
	decidedBy map[string]int
}

func (c *comparison) run(cases []testCase) {
	var nodes []*corev1.Node
	var existingPods, probes []*corev1.Pod
	for _, each := range cases {
		each.workload.Namespace = metav1.NamespaceDefault
		for i, node := range each.nodes {
			nodes = append(nodes, settled(node))
			probes = append(probes, probe(each.workload, i, node.Name))
		}
		existingPods = append(existingPods, each.existingPods...)
	}
	createAll(c, nodes...)
	createAll(c, existingPods...)
	c.awaitScheduler()
	createAll(c, probes...)
	bound := c.outcomes()
	for _, each := range cases {
		c.compare(each, bound)
	}
	// The scheduler would try every refused pod again in each later round.
	for _, kind := range []client.Object{&corev1.Pod{}, &corev1.Node{}} {
		if err := c.DeleteAllOf(c.t.Context(), kind, client.MatchingLabels(c.round), client.GracePeriodSeconds(0)); err != nil {
			c.t.Fatal(err)
		}
	}
}

// settled is a copy with what controllers would otherwise spend a write on adding.
func settled(node *corev1.Node) *corev1.Node {
	node = node.DeepCopy()
	node.Annotations = map[string]string{corev1.ObjectTTLAnnotationKey: "0"}
	for _, key := range []string{corev1.LabelOSStable, corev1.LabelArchStable} {
		node.Labels["beta."+key] = node.Labels[key]
	}
	return node
}

// probe is the Workload's pod, offered one node. It has no owner and no claims, as neither exists.
func probe(workload *v1alpha1.Workload, ordinal int, nodeName string) *corev1.Pod {
	pod := render.Pod(workload, render.Templates(&workload.Spec)[""], instance.New(workload, "", int32(ordinal)))
	pod.OwnerReferences = nil
	pod.Spec.NodeSelector = labels.Merge(pod.Spec.NodeSelector, labels.Set{probeLabel: nodeName})
	pod.Spec.Volumes = slices.DeleteFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.PersistentVolumeClaim != nil })
	return pod
}

func createAll[T client.Object](c *comparison, objects ...T) {
	c.t.Helper()
	var group errgroup.Group
	group.SetLimit(16)
	for _, object := range objects {
		object.SetLabels(labels.Merge(object.GetLabels(), c.round))
		group.Go(func() error { return c.Create(c.t.Context(), object) })
	}
	if err := group.Wait(); err != nil {
		c.t.Fatal(err)
	}
}

// awaitScheduler returns once the round's nodes have lost the taint that they are born with, and the
// scheduler knows. It learns of nodes in order, so it does when it has bound a pod to a later one.
func (c *comparison) awaitScheduler() {
	c.cluster.Eventually(c.t, "the nodes to be ready", func(ctx context.Context) error {
		var nodes corev1.NodeList
		if err := c.List(ctx, &nodes, client.MatchingLabels(c.round)); err != nil {
			return err
		}
		for _, node := range nodes.Items {
			if slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return taint.Key == corev1.TaintNodeNotReady }) {
				return fmt.Errorf("%s has the taints %v", node.Name, node.Spec.Taints)
			}
		}
		return nil
	})
	name := "last-" + c.round[roundLabel]
	createAll(c, decodeFlow[corev1.Node](c.t, fmt.Sprintf("metadata: {name: %s, labels: {%s: %[1]s}}, status: {allocatable: {pods: 1}}", name, probeLabel)))
	pod := decodeFlow[corev1.Pod](c.t, fmt.Sprintf(`metadata: {name: %s},
		spec: {nodeSelector: {%s: %[1]s}, tolerations: [{operator: Exists}], containers: [{name: main, image: app}]}`, name, probeLabel))
	createAll(c, pod)
	c.cluster.Eventually(c.t, "the scheduler to see the nodes", func(ctx context.Context) error {
		if err := c.Get(ctx, client.ObjectKeyFromObject(pod), pod); err != nil || pod.Spec.NodeName != "" {
			return err
		}
		return fmt.Errorf("%s is not bound: %v", name, pod.Status.Conditions)
	})
}

// outcomes waits until the scheduler has decided on each probe, and says by node whether it was bound.
func (c *comparison) outcomes() map[string]bool {
	bound := map[string]bool{}
	c.cluster.Eventually(c.t, "the scheduler's decisions", func(ctx context.Context) error {
		var pods corev1.PodList
		if err := c.List(ctx, &pods, client.MatchingLabels(c.round)); err != nil {
			return err
		}
		for _, pod := range pods.Items {
			refused := slices.ContainsFunc(pod.Status.Conditions, func(condition corev1.PodCondition) bool {
				return condition.Reason == corev1.PodReasonUnschedulable
			})
			if pod.Spec.NodeName == "" && !refused {
				return fmt.Errorf("%s is undecided: %v", pod.Name, pod.Status.Conditions)
			}
			bound[pod.Spec.NodeSelector[probeLabel]] = pod.Spec.NodeName != ""
		}
		return nil
	})
	return bound
}

// compare judges the nodes as they were written, before the API server filled in anything.
func (c *comparison) compare(each testCase, bound map[string]bool) {
	known := placement.Cluster{Live: each.existingPods != nil, RuntimeClasses: []nodev1.RuntimeClass{*c.class}}
	for _, node := range each.nodes {
		known.Nodes = append(known.Nodes, *node)
	}
	for _, existingPod := range each.existingPods {
		known.Pods = append(known.Pods, *existingPod)
	}
	verdict := judge(c.t, known, each.workload)
	accepted := verdict.Eligible
	if known.Live {
		accepted = verdict.Free
	}
	reasons := map[string][]placement.Reason{}
	for _, rejection := range slices.Concat(verdict.Rejections(), verdict.FullNodes()) {
		reasons[rejection.Node] = rejection.Reasons
	}
	for _, node := range each.nodes {
		want, decided := bound[node.Name]
		got, why := slices.Contains(accepted, node.Name), reasons[node.Name]
		switch {
		case !decided || got != want || got != (why == nil):
			text, _ := yaml.Marshal([]any{each.workload.Spec, node})
			c.t.Errorf("%s: bound by the scheduler: %t; accepted by check: %t, with the reasons %v\n%s", node.Name, want, got, why, text)
		case got:
			c.decidedBy["nothing"]++
		case len(why) == 1:
			c.decidedBy[why[0].Term]++
		}
	}
}

func judge(t *testing.T, known placement.Cluster, workload *v1alpha1.Workload) placement.Verdict {
	t.Helper()
	inventory, err := placement.NewInventory(known)
	if err != nil {
		t.Fatal(err)
	}
	return inventory.Place(workload)[0]
}

func TestOurNodeMeetsAPlacementFromItsFlags(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		s.Up(t, "--node-labels=topology.kubernetes.io/zone=home,disk.podstead.dev/nvme=500,gpu.podstead.dev/class=ml",
			"--node-labels=gpu.podstead.dev/memory-mib=4096,capability.podstead.dev/ups=true")
		ns := s.Namespace(t)
		ns.Apply(`
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata: {name: choosy}
spec:
  image: %s
  command: [sh, -c, "trap exit TERM; sleep inf & wait"]
  memory: 32Mi
  cpu: 10m
  hardening: {user: 1000}
  volumes: [{name: data, size: 1Mi, mountPath: /data}]
  placement: {arch: [%s], site: home, disk: {media: [nvme]}, gpu: {class: ml, memory: 4Gi}, capabilities: [ups]}
`, s.Busybox(t, "1"), runtime.GOARCH)
		workload := ns.AwaitWorkload("choosy")
		nodes, err := s.Kube.CoreV1().Nodes().List(t.Context(), metav1.ListOptions{})
		if err != nil {
			t.Fatal(err)
		}
		if verdict := judge(t, placement.Cluster{Nodes: nodes.Items}, workload); len(verdict.Eligible) != 1 {
			t.Errorf("the pod runs, but check says: %s", verdict.Summary())
		}
	})
}
