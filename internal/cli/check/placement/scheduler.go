package placement

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	"k8s.io/client-go/informers"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/apis/config"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/feature"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/interpodaffinity"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/nodeports"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/noderesources"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/podtopologyspread"
	frameworkruntime "k8s.io/kubernetes/pkg/scheduler/framework/runtime"
	"k8s.io/kubernetes/pkg/scheduler/metrics"
)

// filter is a plugin of the scheduler that can refuse a node.
type filter interface {
	fwk.PreFilterPlugin
	fwk.FilterPlugin
}

// scheduler is those plugins of kube-scheduler whose answer depends on other pods, and a cluster in memory.
type scheduler struct {
	byName     map[string]*framework.NodeInfo
	neighbours neighbours
	view       *view
	filters    []filter
}

// newScheduler starts with the pods that are not of these Workloads. It holds a goroutine until ctx ends.
func (inv *Inventory) newScheduler(ctx context.Context, workloads map[types.NamespacedName]bool) (*scheduler, error) {
	s := &scheduler{
		byName:     map[string]*framework.NodeInfo{},
		neighbours: neighbours{having: podsByLabel{}, avoiding: podsByLabel{}},
		view:       newView(inv.nodes),
	}
	for _, n := range inv.nodes {
		s.byName[n.Name] = n.emptied()
		for _, pod := range n.usage.Pods {
			if !workloads[workloadOf(pod.GetPod())] {
				s.bind(pod.(*framework.PodInfo))
			}
		}
	}

	// The factory has no client and is never started: the plugins only read its store of namespaces.
	factory := informers.NewSharedInformerFactory(nil, 0)
	var namespaces []corev1.Namespace
	for key := range workloads {
		namespaces = append(namespaces, corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
			Name: key.Namespace, Labels: map[string]string{corev1.LabelMetadataName: key.Namespace},
		}})
	}
	for _, namespace := range append(namespaces, inv.namespaces...) {
		if err := factory.Core().V1().Namespaces().Informer().GetStore().Add(&namespace); err != nil {
			return nil, err
		}
	}

	// The plugins write to metrics that are nil until then.
	metrics.Register()
	handle, err := frameworkruntime.NewFramework(ctx, nil, nil, frameworkruntime.WithSnapshotSharedLister(s.view),
		frameworkruntime.WithInformerFactory(factory), frameworkruntime.WithParallelism(1))
	if err != nil {
		return nil, err
	}
	features := feature.NewSchedulerFeaturesFromGates(utilfeature.DefaultFeatureGate)
	// An inventory has no device classes, so extended resources come from nodes alone.
	features.EnableDRAExtendedResource = false
	// The same answers, by way of lists that the view does not keep.
	features.EnableInterPodAffinityHostnameFastPath = false
	fit, fitErr := noderesources.NewFit(ctx, &config.NodeResourcesFitArgs{ScoringStrategy: &config.ScoringStrategy{Type: config.LeastAllocated}}, handle, features)
	ports, portsErr := nodeports.New(ctx, nil, handle, features)
	spread, spreadErr := podtopologyspread.New(ctx, &config.PodTopologySpreadArgs{DefaultingType: config.ListDefaulting}, handle, features)
	affinity, affinityErr := interpodaffinity.New(ctx, &config.InterPodAffinityArgs{}, handle, features)
	if err := errors.Join(fitErr, portsErr, spreadErr, affinityErr); err != nil {
		return nil, err
	}
	s.filters = []filter{fit.(filter), ports.(filter), spread.(filter), affinity.(filter)}
	return s, nil
}

// cycle is one pod's turn. It is stale once any pod is bound.
type cycle struct {
	*scheduler
	*framework.PodInfo
	state  fwk.CycleState
	active []filter
}

// begin fails for a pod whose selectors do not parse.
func (s *scheduler) begin(ctx context.Context, pod *corev1.Pod) (*cycle, error) {
	info, err := framework.NewPodInfo(pod)
	if err != nil {
		return nil, fmt.Errorf("the scheduler cannot read its pod: %w", err)
	}
	s.view.show(s.neighbours.of(info))
	return s.prefilter(ctx, info)
}

func (s *scheduler) prefilter(ctx context.Context, info *framework.PodInfo) (*cycle, error) {
	c := &cycle{scheduler: s, PodInfo: info, state: framework.NewCycleState()}
	for _, plugin := range s.filters {
		switch _, status := plugin.PreFilter(ctx, c.state, c.Pod, s.view.nodes); {
		case status.IsSuccess():
			c.active = append(c.active, plugin)
		case !status.IsSkip():
			return nil, fmt.Errorf("the scheduler cannot read its pod: %w", status.AsError())
		}
	}
	return c, nil
}

func (c *cycle) accepts(ctx context.Context, info *framework.NodeInfo) bool {
	for _, plugin := range c.active {
		if !plugin.Filter(ctx, c.state, c.Pod, info).IsSuccess() {
			return false
		}
	}
	return true
}

// betweenPods words the refusals of the plugins for spread and affinity.
var betweenPods = []struct {
	plugin, refusal string
	Reason
}{
	{podtopologyspread.Name, podtopologyspread.ErrReasonConstraintsNotMatch,
		Reason{termSpread, "one more pod there would pass maxSkew"}},
	{interpodaffinity.Name, interpodaffinity.ErrReasonAffinityRulesNotMatch,
		Reason{termPodAffinity, "no pod that it must be near is there"}},
	{interpodaffinity.Name, interpodaffinity.ErrReasonAntiAffinityRulesNotMatch,
		Reason{"pod.affinity.podAntiAffinity", "a pod that it must avoid is there"}},
	{interpodaffinity.Name, interpodaffinity.ErrReasonExistingAntiAffinityRulesNotMatch,
		Reason{"another pod's podAntiAffinity", "a pod that must avoid it is there"}},
}

// rules explain what accepts decides.
func (c *cycle) rules(ctx context.Context, needs []resourceRequest) rules {
	rs := roomRules(c.Pod, needs, func(n *node) *framework.NodeInfo { return c.byName[n.Name] })
	for _, plugin := range c.active {
		for _, known := range betweenPods {
			if known.plugin != plugin.Name() {
				continue
			}
			rs = append(rs, rule{
				term: known.Term,
				miss: allOrNothing(func(n *node) bool {
					return plugin.Filter(ctx, c.state, c.Pod, c.byName[n.Name]).Message() != known.refusal
				}),
				explain: func(*node) string { return known.Detail },
			})
		}
	}
	return rs
}

func (s *scheduler) bind(pod *framework.PodInfo) {
	s.byName[pod.Pod.Spec.NodeName].AddPodInfo(pod)
	s.neighbours.add(pod)
}
