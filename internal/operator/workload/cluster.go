package workload

import (
	"cmp"
	"context"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/events"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/internal/operator/command"
	"github.com/podstead/podstead/internal/operator/evict"
	"github.com/podstead/podstead/internal/operator/metrics"
	"github.com/podstead/podstead/internal/operator/probe"
	"github.com/podstead/podstead/internal/operator/secretclass"
	"github.com/podstead/podstead/internal/operator/source"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/rollout"
)

// Cluster is all that a Reconciler reaches outside itself, so that a simulation can stand in for it.
type Cluster struct {
	// Client reads from the cache, and Live from the API server.
	Client client.Client
	Live   client.Reader
	// Inventory, if set, is told of each change to the cache. Without it, every pass examines every instance.
	Inventory *Inventory
	// Decide, if set, stands in for rollout.Decide.
	Decide func(*observe.Snapshot) *rollout.Plan
	Names  source.Names
	Pods   Pods
	// Prober may be nil if no Workload has replication.leader.
	Prober Prober
	// Nodes, if set, stands in for the informer of nodes.
	Nodes  func() map[string]*corev1.Node
	Events events.EventRecorder
	Clock  clock.PassiveClock
	// Counters may be nil.
	Counters *metrics.Counters
	// Together runs tasks that may overlap in any way, and returns once all have ended.
	Together func(ctx context.Context, tasks int, run func(task int))
	// Go runs a command in the background, and Wake asks for the pass that takes its result.
	Go   func(run func())
	Wake func(workload types.NamespacedName)
	// FullReadRatio has a whole Workload read afresh once a plan disturbs one in so many of its pods.
	FullReadRatio int
	// MemoFrom is how many pods a Workload must have for a pass to reuse what the last one read.
	MemoFrom int
	// Namespace is the operator's own, and Domain the cluster's.
	Namespace, Domain string
}

// New returns a Reconciler that remembers nothing yet.
func New(cluster Cluster) *Reconciler {
	if cluster.Decide == nil {
		cluster.Decide = rollout.Decide
	}
	return &Reconciler{
		client:        cluster.Client,
		names:         cluster.Names,
		fullReadRatio: cluster.FullReadRatio,
		inventory:     cluster.Inventory,
		plan:          cluster.Decide,
		memoFrom:      cluster.MemoFrom,
		prober:        cmp.Or[Prober](cluster.Prober, &probe.Prober{}),
		live:          cluster.Live,
		sources:       source.NewStore(cluster.Names, cluster.Live),
		classes:       secretclass.Resolver{Classes: cluster.Client, Namespace: cluster.Namespace},
		nodes:         newNodeReader(cluster),
		pods:          cluster.Pods,
		domain:        cluster.Domain,
		events:        cluster.Events,
		counters:      cmp.Or(cluster.Counters, &metrics.Counters{}),
		clock:         cluster.Clock,
		since:         sync.OnceValue(cluster.Clock.Now),
		commands:      &command.Pool{Executor: cluster.Pods, Clock: cluster.Clock, Go: cluster.Go, Wake: cluster.Wake},
		memories:      memories{of: map[types.NamespacedName]*memory{}},
		together:      cluster.Together,
	}
}

// Prober runs the probes that plans ask for.
type Prober interface {
	Follow(ctx context.Context, workload types.NamespacedName, probes []plan.Probe)
	Answers(workload types.NamespacedName) map[plan.ProbeID]plan.Answer
}

// Pods makes the requests that a client.Client cannot.
type Pods interface {
	Evict(ctx context.Context, pod metav1.Object, dryRun bool) error
	command.Executor
}

type apiPods struct{ command.APIExecutor }

func (p apiPods) Evict(ctx context.Context, pod metav1.Object, dryRun bool) error {
	return evict.Pod(ctx, p.Kube, pod, dryRun)
}

// helpers is how many tasks, of all Workloads together, run beside those of the workers themselves.
// More would only queue in the API server, until they timed out.
const helpers = 32

// withHelpers hands each task to a helper if one is free. Otherwise the pass runs it, and so never waits for another Workload.
func withHelpers() func(ctx context.Context, tasks int, run func(task int)) {
	busy := make(chan struct{}, helpers)
	return func(ctx context.Context, tasks int, run func(task int)) {
		var helped sync.WaitGroup
		defer helped.Wait()
		for task := 0; task < tasks && ctx.Err() == nil; task++ {
			select {
			case busy <- struct{}{}:
				helped.Go(func() {
					defer func() { <-busy }()
					run(task)
				})
			default:
				run(task)
			}
		}
	}
}
