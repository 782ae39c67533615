// Package workload reconciles Workloads: it observes, lets package rollout decide, acts and reports.
package workload

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/events"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	watch "sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/operator/command"
	"github.com/podstead/podstead/internal/operator/metrics"
	"github.com/podstead/podstead/internal/operator/pace"
	"github.com/podstead/podstead/internal/operator/probe"
	"github.com/podstead/podstead/internal/operator/secretclass"
	"github.com/podstead/podstead/internal/operator/source"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/rollout"
)

// +kubebuilder:rbac:groups=podstead.dev,resources=workloads,verbs=get;list;watch
// +kubebuilder:rbac:groups=podstead.dev,resources=workloads/status;workloads/finalizers,verbs=update
// +kubebuilder:rbac:groups="",resources=pods;persistentvolumeclaims;services;secrets,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=pods/status;pods/resize,verbs=patch
// +kubebuilder:rbac:groups=apps,resources=controllerrevisions,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=batch,resources=jobs,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=discovery.k8s.io,resources=endpointslices,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=discovery.k8s.io,resources=endpointslices/restricted,verbs=create
// +kubebuilder:rbac:groups=policy,resources=poddisruptionbudgets,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=policy,resources=poddisruptionbudgets/status,verbs=patch

const (
	// workers mostly wait on the API server.
	workers = 32
	// failureRetry is for causes that nothing here watches, such as a quota or another owner's object.
	failureRetry = 5 * time.Second
	// raceRetry backs up the watch event that a lost race is sure to cause.
	raceRetry = 500 * time.Millisecond
)

// Reconciler brings one Workload at a time a step nearer to its spec.
type Reconciler struct {
	// client reads from the cache, names from that of metadata, and live from the API server.
	names     client.Reader
	client    client.Client
	live      client.Reader
	inventory *Inventory
	plan      func(*observe.Snapshot) *rollout.Plan
	sources   *source.Store
	classes   secretclass.Resolver
	nodes     *nodeReader
	pods      Pods
	prober    Prober
	domain    string
	events    events.EventRecorder
	counters  *metrics.Counters
	clock     clock.PassiveClock
	together  func(ctx context.Context, tasks int, run func(task int))
	// since is when the first pass was. A standby makes none until it is elected.
	since    func() time.Time
	commands *command.Pool
	written  writeLog
	memories memories

	fullReadRatio, memoFrom int
}

// Register adds the controller to a manager. namespace is the operator's own, and domain the cluster's.
func Register(ctx context.Context, mgr manager.Manager, names source.Names, counters *metrics.Counters, namespace, domain string) error {
	kube, err := kubernetes.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return err
	}
	// A pass, and so a command, can start only once the sources have.
	var queue workqueue.TypedRateLimitingInterface[reconcile.Request]
	wake := func(name types.NamespacedName) { queue.Add(reconcile.Request{NamespacedName: name}) }
	pods := apiPods{command.APIExecutor{Config: mgr.GetConfig(), Kube: kube}}
	r := New(Cluster{
		Client: mgr.GetClient(), Live: mgr.GetAPIReader(), Inventory: &Inventory{}, Names: names, Pods: pods, Prober: &probe.Prober{Ask: probe.Asker(pods), Wake: wake},
		Go: func(run func()) { go run() }, Wake: wake,
		Events: mgr.GetEventRecorder("podstead-operator"), Clock: clock.RealClock{}, Together: withHelpers(),
		FullReadRatio: DefaultFullReadRatio, MemoFrom: DefaultMemoFrom, Counters: counters, Namespace: namespace, Domain: domain,
	})
	sources := r.sources
	build := builder.ControllerManagedBy(mgr).
		For(&v1alpha1.Workload{}).
		WatchesRawSource(watch.Func(func(ctx context.Context, started workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
			queue = started
			context.AfterFunc(ctx, r.commands.Stop)
			return nil
		})).
		WatchesRawSource(sources.Watch(grant.SourceSecret)).
		WatchesRawSource(sources.Watch(source.Claim)).
		WatchesRawSource(sources.Watch(grant.SourceConfigMap)).
		WatchesRawSource(sources.Watch(grant.SourceServiceAccount)).
		WatchesRawSource(sources.Watch(source.Namespace)).
		Watches(&v1alpha1.SecretClass{}, sources.Waker(grant.SourceClass)).
		WithOptions(controller.Options{
			MaxConcurrentReconciles: workers,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](20*time.Millisecond, pace.MaxWait),
		})
	if err := r.watch(ctx, mgr, build); err != nil {
		return err
	}
	return build.Complete(r)
}

var errGone = errors.New("the Workload is deleted")

// Reconcile makes one pass.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	d, err := r.decide(ctx, request.NamespacedName)
	switch {
	case errors.Is(err, errGone):
		r.sources.Forget(request.NamespacedName)
		r.written.forget(request.NamespacedName)
		r.memories.forget(request.NamespacedName)
		r.prober.Follow(ctx, request.NamespacedName, nil)
		r.counters.Forget(request.NamespacedName)
		return r.forgetCommands(ctx, request.NamespacedName)
	case errors.Is(err, errCacheBehind):
		return reconcile.Result{RequeueAfter: raceRetry}, nil
	case err != nil:
		return reconcile.Result{}, err
	}

	workload := d.snapshot.Workload
	if r.prober.Follow(ctx, request.NamespacedName, d.Probes); d.Premature {
		return reconcile.Result{RequeueAfter: d.Recheck}, nil // The answers wake it too.
	}
	if !d.promotesOnly {
		r.countEvictions(d)
	}
	if d.parks {
		r.memories.get(workload).parked = d.Park()
	}
	outcome := r.act(ctx, d)
	// What failed because the operator is stopping is no news, and the next leader takes it up.
	if ctx.Err() != nil {
		return reconcile.Result{}, nil
	}
	// A lost race hides whatever the step would have run into, so the last report stands.
	if !d.promotesOnly && (!outcome.raced || !meta.IsStatusConditionTrue(workload.Status.Conditions, v1alpha1.ConditionStalled)) {
		outcome.note(r.report(ctx, workload, d.Status(outcome.failures)))
	}
	if r.memories.get(workload).failing = outcome.err != nil; outcome.err != nil {
		return reconcile.Result{}, outcome.err
	}
	return reconcile.Result{RequeueAfter: outcome.recheck(d.Recheck)}, nil
}

// forgetCommands keeps those of a deleted Workload for as long as their pods are left. The next of its name may adopt these, and must not run a second copy.
func (r *Reconciler) forgetCommands(ctx context.Context, name types.NamespacedName) (reconcile.Result, error) {
	var pods corev1.PodList
	if err := r.client.List(ctx, &pods, client.InNamespace(name.Namespace), client.MatchingLabels{v1alpha1.LabelWorkload: name.Name}, client.UnsafeDisableDeepCopy); err != nil {
		return reconcile.Result{}, fmt.Errorf("listing the pods of a deleted Workload: %w", err)
	}
	if len(r.commands.Runs(name, observe.Pointers(pods.Items))) > 0 {
		return reconcile.Result{RequeueAfter: time.Minute}, nil
	}
	return reconcile.Result{}, nil
}

func (r *Reconciler) report(ctx context.Context, workload *v1alpha1.Workload, status v1alpha1.WorkloadStatus) error {
	if equality.Semantic.DeepEqual(status, workload.Status) {
		return nil
	}
	reported := workload.DeepCopy()
	reported.Status = status
	err := r.client.Status().Update(ctx, reported)
	r.written.add(workload, plan.PatchStatus, reported, err, r.clock.Now())
	if err != nil {
		return fmt.Errorf("reporting status: %w", err)
	}

	r.recordJobs(ctx, reported, &workload.Status.Backup)
	for _, kind := range []string{v1alpha1.ConditionStalled, v1alpha1.ConditionDegraded} {
		if !meta.IsStatusConditionTrue(workload.Status.Conditions, kind) && meta.IsStatusConditionTrue(status.Conditions, kind) {
			condition := meta.FindStatusCondition(status.Conditions, kind)
			r.record(ctx, reported, nil, corev1.EventTypeWarning, plan.Note{Reason: condition.Reason, Message: condition.Message})
		}
	}
	return nil
}
