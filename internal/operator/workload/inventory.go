package workload

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/operator/source"
	"github.com/podstead/podstead/internal/workload/observe"
)

// Inventory has the cached objects that carry a Workload's label, by instance, and knows which instances have changed since a pass read
// them. An informer's index would not do: its handlers lag it, so a pass could see the write that checks the cache and miss an earlier change.
type Inventory struct {
	mu sync.Mutex
	of map[types.NamespacedName]*holdings
	// reads numbers them.
	reads uint64
	// podsListedAt, if set, is the resource version of the last list of pods.
	podsListedAt func() string
}

type holdings struct {
	// byInstance has what is no instance's under the empty name.
	byInstance map[string][]client.Object
	// changed are the instances that have since the read of that number. It is nil if nobody asks.
	changed sets.Set[string]
	read    uint64
}

// inventoried are the kinds that it holds.
func inventoried() []client.Object {
	return []client.Object{
		&corev1.Pod{}, &corev1.PersistentVolumeClaim{}, &corev1.Service{}, &corev1.Secret{}, &discoveryv1.EndpointSlice{}, &appsv1.ControllerRevision{}, &batchv1.Job{},
	}
}

// placeOf has no Workload's name for an object that is not held.
func placeOf(object client.Object) (workload types.NamespacedName, instance string) {
	switch object.(type) {
	case *corev1.Pod, *corev1.PersistentVolumeClaim, *corev1.Service, *corev1.Secret, *discoveryv1.EndpointSlice:
		instance = object.GetLabels()[v1alpha1.LabelInstance]
	case *appsv1.ControllerRevision, *batchv1.Job:
	default:
		return workload, ""
	}
	return types.NamespacedName{Namespace: object.GetNamespace(), Name: object.GetLabels()[v1alpha1.LabelWorkload]}, instance
}

// Apply takes one event of a watch. before is nil for an object that is new, and after for one that is gone.
func (i *Inventory) Apply(before, after client.Object) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if workload, instance := placeOf(before); i.of[workload] != nil {
		held := i.of[workload]
		held.set(instance, slices.DeleteFunc(held.byInstance[instance], func(object client.Object) bool {
			return object.GetName() == before.GetName() && reflect.TypeOf(object) == reflect.TypeOf(before)
		}))
		if len(held.byInstance) == 0 {
			delete(i.of, workload)
		}
	}
	if workload, instance := placeOf(after); workload.Name != "" {
		if i.of == nil {
			i.of = map[types.NamespacedName]*holdings{}
		}
		if i.of[workload] == nil {
			i.of[workload] = &holdings{byInstance: map[string][]client.Object{}}
		}
		held := i.of[workload]
		held.set(instance, append(held.byInstance[instance], after))
	}
}

// listedSince is true if the pods were listed at that resource version or a later one. It is false for nil.
func (i *Inventory) listedSince(version string) bool {
	return i != nil && i.podsListedAt != nil && source.AtLeast(i.podsListedAt(), version)
}

func (h *holdings) set(instance string, objects []client.Object) {
	if h.byInstance[instance] = objects; len(objects) == 0 {
		delete(h.byInstance, instance)
	}
	if h.changed != nil {
		h.changed.Insert(instance)
	}
}

// fill gives a snapshot its objects, but for those of the instances that stay parked. It follows the changes of a Workload with at least so many pods.
func (i *Inventory) fill(s *observe.Snapshot, memory *memory, followFrom int, now time.Time) {
	i.mu.Lock()
	defer i.mu.Unlock()
	held := i.of[client.ObjectKeyFromObject(s.Workload)]
	if held == nil || held.changed == nil || held.read != memory.read {
		memory.parked = nil
	}
	if held == nil {
		return
	}
	var instances []string
	if s.Parked = memory.parked; s.Parked != nil {
		instances = s.Parked.Release(held.changed, now)
	} else {
		instances = slices.Sorted(maps.Keys(held.byInstance))
	}
	for _, instance := range instances {
		for _, object := range held.byInstance[instance] {
			add(s, object)
		}
	}
	if held.changed = nil; s.Parked != nil || len(s.Pods) >= followFrom {
		i.reads++
		held.changed, held.read, memory.read = sets.New[string](), i.reads, i.reads
	}
}

func add(s *observe.Snapshot, object client.Object) {
	switch object := object.(type) {
	case *corev1.Pod:
		s.Pods = append(s.Pods, object)
	case *corev1.PersistentVolumeClaim:
		s.Claims = append(s.Claims, object)
	case *corev1.Service:
		s.Services = append(s.Services, object)
	case *corev1.Secret:
		s.Secrets = append(s.Secrets, object)
	case *discoveryv1.EndpointSlice:
		s.Slices = append(s.Slices, object)
	case *appsv1.ControllerRevision:
		s.History = append(s.History, object)
	case *batchv1.Job:
		s.Jobs = append(s.Jobs, object)
	}
}

// stocking puts each change in the inventory before it wakes the Workload.
type stocking struct {
	handler.EventHandler
	inventory *Inventory
}

type requests = workqueue.TypedRateLimitingInterface[reconcile.Request]

func (h stocking) Create(ctx context.Context, e event.CreateEvent, queue requests) {
	h.inventory.Apply(nil, e.Object)
	h.EventHandler.Create(ctx, e, queue)
}

func (h stocking) Update(ctx context.Context, e event.UpdateEvent, queue requests) {
	h.inventory.Apply(e.ObjectOld, e.ObjectNew)
	h.EventHandler.Update(ctx, e, queue)
}

func (h stocking) Delete(ctx context.Context, e event.DeleteEvent, queue requests) {
	h.inventory.Apply(e.Object, nil)
	h.EventHandler.Delete(ctx, e, queue)
}
