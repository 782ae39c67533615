package node

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/kubernetes"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/record"
	"k8s.io/klog/v2"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"github.com/podstead/podstead/internal/node/image"
	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/node/volume"
)

// The delays between tries of a write to the API server.
const (
	firstRetry = 100 * time.Millisecond
	maxRetry   = 5 * time.Second
)

// agent hands each pod to a worker of its own.
type agent struct {
	config      Config
	host        plan.Host
	allocatable corev1.ResourceList
	client      kubernetes.Interface
	recorder    record.EventRecorder
	runtime     runtime.Runtime
	images      *image.Store
	volumes     *volume.Manager

	registration *registration
	ledger       ledger

	pods, services cache.SharedIndexInformer

	mu      sync.Mutex
	workers map[types.UID]*worker
	// tasks are all the goroutines that use the runtime or the volumes.
	tasks sync.WaitGroup
}

func (a *agent) boundHere() string {
	return fields.OneTermEqualSelector("spec.nodeName", a.config.Name).String()
}

func (a *agent) newInformers() error {
	a.pods = coreinformers.NewFilteredPodInformer(a.client, metav1.NamespaceAll, 0, nil, func(o *metav1.ListOptions) {
		o.FieldSelector = a.boundHere()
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
	defer a.tasks.Wait()
	defer cancel()

	a.runtime.Notify(func(uid types.UID) {
		if w := a.worker(uid); w != nil {
			w.wake.signal()
		}
	})
	a.tasks.Go(func() { a.pods.RunWithContext(ctx) })
	a.tasks.Go(func() { a.services.RunWithContext(ctx) })
	if !cache.WaitForCacheSync(ctx.Done(), a.pods.HasSynced, a.services.HasSynced) {
		return nil
	}
	a.restoreLedger(ctx)
	if err := a.takeOver(ctx); err != nil {
		return err
	}
	_, err := a.pods.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc: func(object any) { a.update(ctx, object.(*corev1.Pod), false) },
		UpdateFunc: func(before, after any) {
			old, pod := before.(*corev1.Pod), after.(*corev1.Pod)
			if old.UID != pod.UID {
				a.update(ctx, old, true)
			}
			a.update(ctx, pod, false)
		},
		DeleteFunc: func(object any) {
			if missed, ok := object.(cache.DeletedFinalStateUnknown); ok {
				object = missed.Obj
			}
			a.update(ctx, object.(*corev1.Pod), true)
		},
	})
	if err != nil && ctx.Err() == nil {
		return err
	}
	if a.config.Ready != nil {
		a.config.Ready()
	}
	a.tasks.Go(func() { wait.UntilWithContext(ctx, a.collectImages, collectInterval) })
	wait.UntilWithContext(ctx, a.inspect, inspectInterval)
	return nil
}

// takeOver starts a worker to remove each pod that has left traces here and that the
// API server no longer has.
func (a *agent) takeOver(ctx context.Context) error {
	uids, err := a.volumes.Pods()
	if err != nil {
		return fmt.Errorf("listing pods' volumes: %w", err)
	}
	entries, err := os.ReadDir(podsDir(a.config.Dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	orphans := map[types.UID]runtime.Sandbox{}
	for _, entry := range entries {
		uids = append(uids, types.UID(entry.Name()))
	}
	for _, uid := range uids {
		orphans[uid] = runtime.Sandbox{UID: uid}
	}
	for _, sandbox := range a.runtime.Sandboxes() {
		orphans[sandbox.UID] = sandbox
	}
	for _, object := range a.pods.GetStore().List() {
		delete(orphans, object.(*corev1.Pod).UID)
	}
	// The informer's first list may have come from a cache that lags.
	for delay := firstRetry; len(orphans) > 0 && ctx.Err() == nil; delay = min(2*delay, maxRetry) {
		fresh, err := a.client.CoreV1().Pods(metav1.NamespaceAll).List(ctx, metav1.ListOptions{FieldSelector: a.boundHere()})
		if err == nil {
			for i := range fresh.Items {
				delete(orphans, fresh.Items[i].UID)
			}
			break
		}
		klog.FromContext(ctx).Error(err, "Could not list the node's pods; trying again")
		sleep(ctx, delay)
	}
	if ctx.Err() != nil {
		return nil
	}
	for _, sandbox := range orphans {
		a.update(ctx, plan.Orphan(sandbox, readMemo(ctx, sandbox)), true)
	}
	return nil
}

// update passes the latest version of a pod to its worker, starting one if need be.
func (a *agent) update(ctx context.Context, pod *corev1.Pod, gone bool) {
	if gone || podutil.IsPodTerminal(pod) {
		// The scheduler counts its room as free, and the next event may be a pod that needs it.
		a.ledger.remove(pod.UID)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if w, ok := a.workers[pod.UID]; ok {
		w.deliver(pod, gone)
		return
	}
	w := newWorker(a, pod, gone)
	for _, other := range a.workers {
		if other.name == w.name {
			w.namesakes = append(w.namesakes, other.released)
		}
	}
	if a.workers == nil {
		a.workers = map[types.UID]*worker{}
	}
	a.workers[pod.UID] = w
	a.tasks.Go(func() {
		w.run(ctx)
		a.mu.Lock()
		defer a.mu.Unlock()
		delete(a.workers, pod.UID)
	})
}

func (a *agent) worker(uid types.UID) *worker {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.workers[uid]
}

// retryVolumes is called when something that a pod's volumes waited for has appeared.
func (a *agent) retryVolumes(uid types.UID) {
	if w := a.worker(uid); w != nil {
		w.post(func() { w.retryNow(plan.WholePod) })
	}
}

func (a *agent) findPod(namespace, name string) (*corev1.Pod, error) {
	return corelisters.NewPodLister(a.pods.GetIndexer()).Pods(namespace).Get(name)
}

// signal wakes one goroutine, and never blocks.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) signal() {
	select {
	case s <- struct{}{}:
	default:
	}
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
