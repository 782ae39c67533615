package placement

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	quota "k8s.io/apiserver/pkg/quota/v1"
	resourcehelper "k8s.io/component-helpers/resource"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/podstead/podstead/api/v1alpha1"
)

// Verdict says where a pod of one template can run.
type Verdict struct {
	// Template is empty for the default one.
	Template  string
	Instances int
	// Job is set if the pod is a Job's. If Pinned, it needs a node with room for an instance too.
	Job    v1alpha1.JobKind
	Pinned bool
	// Memory and CPU are what one pod takes from its node.
	Memory, CPU resource.Quantity
	// Eligible is in name order, and never nil.
	Eligible []string
	// Free are the eligible nodes that have room now. It is nil unless the cluster is live.
	Free []string

	inventory *Inventory
	group     group
	pod       *corev1.Pod
	needs     []resourceRequest
	// fixed leaves out the node affinity, which is traced back to its sources only to explain it.
	fixed rules
	room  rules
	// hosts run the instances that a Pinned Job may read.
	hosts []*node
}

// Place judges each template that has instances, or the default one if none has. The Workload is valid.
func (inv *Inventory) Place(workload *v1alpha1.Workload) []Verdict {
	others := inv.usageByOthers(keyOf(workload))
	var verdicts []Verdict
	for _, g := range inv.groups(workload) {
		verdicts = append(verdicts, inv.judge(g, others))
	}
	return verdicts
}

// judge asks for room for a pod of the group, and for any that must share its node.
func (inv *Inventory) judge(g group, usage func(*node) *framework.NodeInfo, beside ...*corev1.Pod) Verdict {
	pod := inv.admitted(g, g.sample())
	requests := resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{})
	total := requests
	for _, other := range beside {
		total = quota.Add(total, resourcehelper.PodRequests(other, resourcehelper.PodResourcesOptions{}))
	}
	needs := requestsOf(total)
	verdict := Verdict{
		Template:  g.template.Name,
		Instances: len(g.instances),
		Job:       g.job,
		Pinned:    g.pinned(),
		Memory:    *requests.Memory(),
		CPU:       *requests.Cpu(),
		Eligible:  []string{},
		inventory: inv,
		group:     g,
		pod:       pod,
		needs:     requestsOf(requests),
		fixed:     slices.Concat(inv.selectorRules(pod), sizeRules(needs), taintRules(pod), topologyRules(pod)),
	}
	if inv.live {
		verdict.Free, verdict.room = []string{}, roomRules(pod, needs, usage)
	}
	affinity := inv.affinityRules(pod.Spec.Affinity)
	for _, n := range inv.nodes {
		if !affinity.admit(n) || !verdict.fixed.admit(n) {
			continue
		}
		verdict.Eligible = append(verdict.Eligible, n.Name)
		if inv.live && verdict.room.admit(n) {
			verdict.Free = append(verdict.Free, n.Name)
		}
	}
	return verdict
}

// Rejections says what rules out each node that is not eligible.
func (v Verdict) Rejections() []Rejection {
	return v.eligibility().reject(v.inventory.nodes)
}

// FullNodes says what each eligible node that is not free lacks now.
func (v Verdict) FullNodes() []Rejection {
	if len(v.hosts) > 0 {
		return v.room.reject(v.hosts)
	}
	return v.room.reject(v.eligibleNodes())
}

// LacksRoom reports whether a pod could be left waiting now: for one that is Pinned, if any of its hosts is full.
func (v Verdict) LacksRoom() bool {
	return v.Free != nil && v.Instances > 0 && (len(v.Free) == 0 || len(v.hosts) > 0) && len(v.FullNodes()) > 0
}

// Summary says in one line what rules out how many nodes, and which node comes nearest.
func (v Verdict) Summary() string {
	if len(v.inventory.nodes) == 0 {
		return "there are no nodes"
	}
	return v.eligibility().summarize(v.inventory.nodes, "nodes")
}

func (v Verdict) eligibility() rules {
	return slices.Concat(v.inventory.placementRules(v.group), v.inventory.affinityRules(v.group.template.Pod.Affinity), v.fixed)
}

func (v Verdict) eligibleNodes() []*node {
	nodes := make([]*node, len(v.Eligible))
	for i, name := range v.Eligible {
		nodes[i] = v.inventory.byName[name]
	}
	return nodes
}
