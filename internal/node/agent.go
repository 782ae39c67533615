package node

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/kubernetes"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"

	"github.com/podstead/podstead/internal/node/admission"
	"github.com/podstead/podstead/internal/node/eviction"
	"github.com/podstead/podstead/internal/node/image"
	"github.com/podstead/podstead/internal/node/logrotate"
	"github.com/podstead/podstead/internal/node/netpolicy"
	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/node/poddir"
	"github.com/podstead/podstead/internal/node/podevent"
	"github.com/podstead/podstead/internal/node/retry"
	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/node/volume"
	"github.com/podstead/podstead/internal/node/worker"
)

// agent watches the node's pods and hands them to the workers. It also runs the chores that
// concern all pods: see housekeeping.go.
type agent struct {
	config   Config
	client   kubernetes.Interface
	runtime  runtime.Runtime
	images   *image.Store
	volumes  *volume.Manager
	admitter *admission.Admitter
	workers  *worker.Pool
	pressure *eviction.Manager
	policy   *netpolicy.Enforcer
	events   *podevent.Sink
	// started tells log rotation that there may be a new container.
	started chan struct{}

	pods, services cache.SharedIndexInformer
}

func (a *agent) podSelector() string {
	return fields.OneTermEqualSelector("spec.nodeName", a.config.Name).String()
}

func (a *agent) newInformers() error {
	a.pods = coreinformers.NewFilteredPodInformer(a.client, metav1.NamespaceAll, 0, nil, func(o *metav1.ListOptions) {
		o.FieldSelector = a.podSelector()
	})
	a.services = coreinformers.NewServiceInformer(a.client, metav1.NamespaceAll, 0, cache.Indexers{cache.NamespaceIndex: cache.MetaNamespaceIndexFunc})
	trim := func(object any) (any, error) {
		if meta, ok := object.(metav1.Object); ok {
			meta.SetManagedFields(nil)
		}
		return object, nil
	}
	return errors.Join(a.pods.SetTransform(trim), a.services.SetTransform(trim))
}

// run returns when ctx has ended and every worker has stopped.
func (a *agent) run(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	// The informers stop first, so that no worker starts while the pool is waited for.
	defer a.workers.Wait()
	var tasks sync.WaitGroup
	defer tasks.Wait()
	defer cancel()

	a.runtime.Notify(a.workers.Wake)
	tasks.Go(func() { logrotate.Run(ctx, a.runtime, a.started) })
	tasks.Go(func() { a.pods.RunWithContext(ctx) })
	tasks.Go(func() { a.services.RunWithContext(ctx) })
	tasks.Go(func() { a.runPolicy(ctx) })
	if !cache.WaitFor(ctx, "", a.pods.HasSyncedChecker(), a.services.HasSyncedChecker()) {
		return nil
	}
	a.restoreAllocations(ctx)
	a.avoidReportedAddresses()
	if err := a.removeOrphans(ctx); err != nil {
		return err
	}
	_, err := cache.NewTypedSharedIndexInformer[*corev1.Pod](a.pods).AddTypedEventHandler(cache.TypedResourceEventHandlerFuncs[*corev1.Pod]{
		AddFunc: func(pod *corev1.Pod) { a.workers.Update(ctx, pod, false) },
		UpdateFunc: func(old, pod *corev1.Pod) {
			if old.UID != pod.UID {
				a.workers.Update(ctx, old, true)
			}
			a.workers.Update(ctx, pod, false)
		},
		DeleteFunc: func(deleted cache.DeletedObject[*corev1.Pod]) { a.workers.Update(ctx, deleted.OptionalObj, true) },
	})
	if err != nil && ctx.Err() == nil {
		return err
	}
	if a.config.Ready != nil {
		a.config.Ready()
	}
	tasks.Go(func() { a.pressure.Run(ctx) })
	tasks.Go(func() { wait.UntilWithContext(ctx, a.collectImages, collectInterval) })
	wait.UntilWithContext(ctx, a.inspect, inspectInterval)
	return nil
}

// busy spans the start of a sandbox or a container.
func (a *agent) busy() (done func()) {
	resume := a.events.Yield()
	return func() {
		resume()
		select {
		case a.started <- struct{}{}:
		default:
		}
	}
}

// restoreAllocations records the pods that already have a sandbox, so that no new pod gets
// their room.
func (a *agent) restoreAllocations(ctx context.Context) {
	for _, pod := range a.activePods() {
		if sandbox, known := a.runtime.Sandbox(pod.UID); known {
			a.admitter.Restore(worker.ReadCheckpoint(ctx, sandbox).Allocation.Apply(pod))
		}
	}
}

// avoidReportedAddresses keeps one pod from getting another's traffic after a reboot or a restore,
// when Services and DNS go on using the addresses in the pods' old statuses for a while.
func (a *agent) avoidReportedAddresses() {
	for _, pod := range a.activePods() {
		if ip, err := netip.ParseAddr(pod.Status.PodIP); err == nil {
			a.runtime.AvoidAddress(ip)
		}
	}
}

// removeOrphans starts a worker to remove each pod that has left traces here and that the
// API server no longer has.
func (a *agent) removeOrphans(ctx context.Context) error {
	uids, err := a.volumes.Pods()
	if err != nil {
		return fmt.Errorf("listing pods' volumes: %w", err)
	}
	dirs, err := poddir.List(podsDir(a.config.Dir))
	if err != nil {
		return err
	}
	orphans := map[types.UID]runtime.Sandbox{}
	for _, uid := range slices.Concat(uids, dirs) {
		orphans[uid] = runtime.Sandbox{UID: uid}
	}
	for _, sandbox := range a.runtime.Sandboxes() {
		orphans[sandbox.UID] = sandbox
	}
	for _, pod := range a.allPods() {
		delete(orphans, pod.UID)
	}
	if len(orphans) == 0 {
		return nil
	}
	// The informer's first list may have come from a cache that lags.
	retry.UntilSuccess(ctx, "Could not list the node's pods; trying again", func(ctx context.Context) error {
		fresh, err := a.client.CoreV1().Pods(metav1.NamespaceAll).List(ctx, metav1.ListOptions{FieldSelector: a.podSelector()})
		if err != nil {
			return err
		}
		for i := range fresh.Items {
			delete(orphans, fresh.Items[i].UID)
		}
		return nil
	})
	if ctx.Err() != nil {
		return nil
	}
	for _, sandbox := range orphans {
		a.workers.Update(ctx, plan.Orphan(sandbox, worker.ReadCheckpoint(ctx, sandbox)), true)
	}
	return nil
}

func (a *agent) findPod(namespace, name string) (*corev1.Pod, error) {
	return corelisters.NewPodLister(a.pods.GetIndexer()).Pods(namespace).Get(name)
}

func (a *agent) allPods() (pods []*corev1.Pod) {
	for _, object := range a.pods.GetStore().List() {
		pods = append(pods, object.(*corev1.Pod))
	}
	return pods
}
