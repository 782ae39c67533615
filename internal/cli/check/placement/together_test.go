package placement

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
)

func TestTogether(t *testing.T) {
	type workloads = []*v1alpha1.Workload
	w := func(name string, spec ...string) *v1alpha1.Workload { return newWorkload(t, name, spec...) }
	two := []corev1.Node{newNode(t, "a", labelled("zone: east")), newNode(t, "b", labelled("zone: west"))}
	foreign := w("cache")
	foreign.Namespace = "other"
	const dns = "provides: {dns: 53/UDP}"

	for name, test := range map[string]struct {
		nodes     []corev1.Node
		pods      []corev1.Pod
		workloads workloads
		// want is the bindings if all fit, and otherwise the messages.
		want  string
		tight bool
	}{
		"each fits alone but not all at once": {
			workloads: workloads{w("db", "replicas: 2, memory: 3Gi"), w("web", "replicas: 3, memory: 2Gi")},
			want: "web-0, with 2 more behind it, finds no node: of 2 eligible nodes, memory rules out 2; " +
				"the nearest is a (memory: short by 1Gi: needs 2Gi, has 1Gi free of 4Gi)",
		},
		"anti-affinity keeps instances apart": {
			workloads: workloads{w("db", "replicas: 2", apartFrom("db"))},
			want:      "db-0@a db-1@b",
		},
		"anti-affinity runs out of nodes": {
			workloads: workloads{w("db", "replicas: 3", apartFrom("db"))},
			want:      "db-2 finds no node: of 2 eligible nodes, pod.affinity.podAntiAffinity rules out 2; ...",
		},
		"a running pod's anti-affinity counts": {
			nodes: two[:1], pods: []corev1.Pod{runningOn("a", w("loner", apartFrom("db")), 0)},
			workloads: workloads{w("db")},
			want:      "db-0 finds no node: on a, another pod's podAntiAffinity: a pod that must avoid it is there",
		},
		"matchLabelKeys narrows anti-affinity": {
			nodes:     two[:1],
			workloads: workloads{w("db", "replicas: 2", podTerm("podAntiAffinity", "db", "zone", "matchLabelKeys: [podstead.dev/ordinal]"))},
			want:      "db-0@a db-1@a",
		},
		"spread stops when one zone is full": {
			nodes:     []corev1.Node{two[0], newNode(t, "b", labelled("zone: west"), allocating("memory: 1Gi"))},
			workloads: workloads{w("db", "replicas: 4", spreadOverZones("db"))},
			want: "db-3 finds no node: of 2 eligible nodes, memory rules out 1, pod.topologySpreadConstraints 1; " +
				"the nearest is a (pod.topologySpreadConstraints: one more pod there would pass maxSkew)",
		},
		"a host port is for one pod": {
			nodes: two[:1], workloads: workloads{w("dns", "replicas: 2", dns, "hostPorts: {dns: 53}")},
			want: "dns-1 finds no node: on a, hostPorts: 53/UDP is taken",
		},
		"so is any port on the host's network": {
			nodes: two[:1], workloads: workloads{w("dns", "replicas: 2", dns, "pod: {hostNetwork: true}")},
			want: "dns-1 finds no node: on a, hostPorts: 53/UDP is taken",
		},
		"affinity waits for a smaller companion in another namespace": {
			workloads: workloads{foreign, w("app", "memory: 2Gi",
				podTerm("podAffinity", "cache", "zone", "namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: other}}"))},
			want: "app-0@a cache-0@a",
		},
		"affinity to nothing": {
			nodes: two[:1], workloads: workloads{w("app", podTerm("podAffinity", "cache", "zone", ""))},
			want: "app-0 finds no node: on a, pod.affinity.podAffinity: no pod that it must be near is there",
		},
		"the most constrained goes first": {
			workloads: workloads{w("any", "memory: 4Gi"), w("east", "pod: {nodeSelector: {zone: east}}")},
			want:      "any-0@b east-0@a",
		},
		"packing finds what spreading misses": {
			workloads: workloads{w("big", "replicas: 2, memory: 2Gi"), w("small", "replicas: 3, memory: 1365Mi")},
			want:      "big-0@a big-1@a small-0@b small-1@b small-2@b", tight: true,
		},
		"a greedy order misses 5+2+2 on one node and 3+3+3 on the other": {
			nodes:     []corev1.Node{newNode(t, "a", allocating("memory: 9Gi")), newNode(t, "b", allocating("memory: 9Gi"))},
			workloads: workloads{w("size5", "replicas: 1, memory: 5Gi"), w("size3", "replicas: 3, memory: 3Gi"), w("size2", "replicas: 2, memory: 2Gi")},
			want:      "size2-1 finds no node: ...",
		},
		"running instances keep their nodes and count once": {
			pods:      []corev1.Pod{runningOn("b", w("db", "memory: 4Gi"), 0)},
			workloads: workloads{w("db", "replicas: 2, memory: 4Gi")},
			want:      "db-0@b db-1@a",
		},
		"no node is eligible": {
			nodes: two[:1], workloads: workloads{w("db", "cpu: 5")},
			want: "db-0 finds no node: none is eligible: on a, cpu: short by 1: needs 5, has 4",
		},
		"a selector that does not parse": {
			workloads: workloads{w("db", apartFrom("'not a value'"))},
			want:      "db-0 finds no node: the scheduler cannot read its pod: ...",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if test.nodes == nil {
				test.nodes = two
			}
			inventory := newInventory(t, Cluster{Nodes: test.nodes, Pods: test.pods, Live: test.pods != nil})
			for range 2 {
				plan, err := inventory.Together(t.Context(), test.workloads)
				if err != nil {
					t.Fatal(err)
				}
				got := outcome(plan)
				if start, open := strings.CutSuffix(test.want, "..."); open && strings.HasPrefix(got, start) {
					got = test.want
				}
				if diff := cmp.Diff(test.want, got); diff != "" || plan.Tight != test.tight {
					t.Fatalf("tight is %t\n%s", plan.Tight, diff)
				}
				slices.Reverse(test.workloads)
			}
		})
	}
}

func outcome(plan Plan) string {
	var texts []string
	for _, left := range plan.Unplaced {
		texts = append(texts, left.String())
	}
	if texts == nil {
		for _, binding := range plan.Placed {
			texts = append(texts, binding.Instance+"@"+binding.Node)
		}
	}
	slices.Sort(texts)
	return strings.Join(texts, " ")
}

func TestTogetherGivesNoAnswerOnceCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := newInventory(t, Cluster{Nodes: []corev1.Node{newNode(t, "a")}}).Together(ctx, []*v1alpha1.Workload{newWorkload(t, "db")})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
