package placement

import (
	"fmt"
	"math/rand/v2"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/kubernetes/pkg/scheduler/framework"
)

func TestNeighboursGiveTheSameAnswersAsEveryPod(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	selector := func() string {
		return pick("null", "{}", "{matchLabels: {app: a}}", "{matchLabels: {app: b, tier: front}}",
			"{matchExpressions: [{key: app, operator: In, values: [b, c]}]}",
			"{matchExpressions: [{key: app, operator: NotIn, values: [a]}]}",
			"{matchExpressions: [{key: tier, operator: DoesNotExist}]}")
	}
	var nodes []corev1.Node
	for i := range 6 {
		nodes = append(nodes, newNode(t, fmt.Sprint("node-", i), labelled(fmt.Sprint("zone: z", i%3))))
	}
	inventory := newInventory(t, Cluster{Nodes: nodes})

	answers := map[bool]int{}
	for range 40 {
		s, err := inventory.newScheduler(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		placed := sets.New[*framework.PodInfo]()
		for range 8 {
			term := fmt.Sprintf("labelSelector: %s, topologyKey: %s", selector(), pick("zone", corev1.LabelHostname))
			spec := pick("", "topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, "+term+"}]",
				"affinity: {"+pick("podAffinity", "podAntiAffinity")+": {requiredDuringSchedulingIgnoredDuringExecution: [{"+term+"}]}}")
			pod := &corev1.Pod{}
			overlay(t, pod, labelled("app: "+pick("a", "b", "c")+pick("", ", tier: front")), "spec: {"+spec+"}")
			narrow, err := s.begin(t.Context(), pod)
			if err != nil {
				t.Fatal(err)
			}
			s.view.show(placed)
			whole, err := s.prefilter(t.Context(), narrow.PodInfo)
			if err != nil {
				t.Fatal(err)
			}
			for name, info := range s.byName {
				want := whole.accepts(t.Context(), info)
				if answers[want]++; narrow.accepts(t.Context(), info) != want {
					t.Fatalf("with every pod in view, accepting {%s} on %s is %t", spec, name, want)
				}
			}
			pod.Spec.NodeName = nodes[random.IntN(len(nodes))].Name
			s.bind(narrow.PodInfo)
			placed.Insert(narrow.PodInfo)
		}
	}
	if min(answers[true], answers[false]) < 200 {
		t.Errorf("the cases are one-sided: %v", answers)
	}
}
