package model

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Cluster is not safe for concurrent use. It keeps the objects that it is given, and
// returns those that it keeps: the caller must change neither.
type Cluster struct {
	Objects
	// Changed, if set, is told of each change once it is made.
	Changed func(Change)
	// Started holds every container that the node has started, by ID.
	Started map[string]*Container
	// OldKubelet reports no observedGeneration, as before Kubernetes 1.34.
	OldKubelet bool
	// Distroless images have no cat.
	Distroless bool
	// Admit, if set, is asked before each creation and each change, as admission is.
	Admit func(Object) error
	// BackOff holds, by ID, until when a container that has ended is not started again from the same image.
	BackOff map[string]time.Time

	now     func() time.Time
	version int
	volumes map[types.UID]*volumes
}

// New returns an empty cluster that tells the time by now.
func New(now func() time.Time) *Cluster {
	return &Cluster{Objects: Objects{}, Started: map[string]*Container{}, BackOff: map[string]time.Time{}, now: now, volumes: map[types.UID]*volumes{}}
}

// Options are those of a write.
type Options struct {
	// Subresource is empty, "status" or "resize".
	Subresource string
	DryRun      bool
	// Force deletes a pod with no grace period, and so without its node.
	Force bool
}

// stamp is the time as an object can hold it.
func (c *Cluster) stamp() metav1.Time {
	return metav1.NewTime(c.now().Truncate(time.Second))
}

func (c *Cluster) next() string {
	c.version++
	return strconv.Itoa(c.version)
}

// Put stores an object with no questions asked.
func (c *Cluster) Put(object Object) {
	object.SetResourceVersion(c.next())
	if object.GetUID() == "" {
		object.SetUID(types.UID("uid-" + object.GetResourceVersion()))
		object.SetCreationTimestamp(c.stamp())
	}
	c.commit(Change{c.Current(object), object})
}

func (c *Cluster) remove(object Object) {
	c.next()
	delete(c.volumes, object.GetUID())
	c.commit(Change{Before: object})
}

func (c *Cluster) commit(change Change) {
	if c.Apply(change); c.Changed != nil {
		c.Changed(change)
	}
}

// Restore fills an empty cluster with objects as another stored them.
func (c *Cluster) Restore(objects []Object) error {
	for _, object := range objects {
		version, err := strconv.Atoi(object.GetResourceVersion())
		if err != nil {
			return fmt.Errorf("the resourceVersion of %s: %w", object.GetName(), err)
		}
		c.version = max(c.version, version)
		c.commit(Change{After: object})
	}
	for _, pod := range All[corev1.Pod](c.Objects) {
		c.resume(pod)
	}
	return nil
}

// NotFound is the API server's error for it.
func NotFound(kind, name string) error {
	return apierrors.NewNotFound(schema.GroupResource{Resource: kind}, name)
}

func invalid(object Object, problem *field.Error) error {
	return apierrors.NewInvalid(schema.GroupKind{Kind: KindOf(object)}, object.GetName(), field.ErrorList{problem})
}

// matching finds what is stored under the object's name, provided that it meets the preconditions. An empty one always holds.
func (c *Cluster) matching(object Object, uid types.UID, version string) (Object, error) {
	live := c.Current(object)
	if live == nil {
		return nil, NotFound(KindOf(object), object.GetName())
	}
	if uid != "" && uid != live.GetUID() || version != "" && version != live.GetResourceVersion() {
		return nil, apierrors.NewConflict(schema.GroupResource{Resource: KindOf(object)}, object.GetName(), errors.New("it has changed"))
	}
	return live, nil
}

// Create stores a new object.
func (c *Cluster) Create(object Object, options Options) (Object, error) {
	if problem := validateNew(object); problem != nil {
		return nil, invalid(object, problem)
	}
	if err := c.admit(object); err != nil {
		return nil, err
	}
	if c.Current(object) != nil {
		return nil, apierrors.NewAlreadyExists(schema.GroupResource{Resource: KindOf(object)}, object.GetName())
	}
	if options.DryRun {
		return object, nil
	}
	if status := part(object, "Status"); status.IsValid() {
		status.SetZero()
		object.SetGeneration(1)
	}
	object.SetUID("")
	c.setDefaults(object)
	c.Put(object)
	return object, nil
}

// Update changes the part of an object that the subresource stands for. If that is as it was, so is the resource version.
func (c *Cluster) Update(object Object, options Options) (Object, error) {
	live, err := c.matching(object, object.GetUID(), object.GetResourceVersion())
	if err != nil {
		return nil, err
	}
	if err := c.admit(object); err != nil {
		return nil, err
	}
	var updated Object
	switch options.Subresource {
	case "status":
		if same(object, live, "Status") {
			return live, nil
		}
		updated = shallowCopy(live)
		part(updated, "Status").Set(part(object, "Status"))
	case "resize":
		updated = resized(live.(*corev1.Pod), object.(*corev1.Pod))
	default:
		updated = shallowCopy(object)
		updated.SetUID(live.GetUID())
		updated.SetResourceVersion(live.GetResourceVersion())
		updated.SetGeneration(live.GetGeneration())
		updated.SetCreationTimestamp(live.GetCreationTimestamp())
		updated.SetDeletionTimestamp(live.GetDeletionTimestamp())
		if status := part(updated, "Status"); status.IsValid() {
			status.Set(part(live, "Status"))
		}
		if problem := validateChange(live, updated); problem != nil {
			return nil, invalid(object, problem)
		}
	}

	switch {
	case options.Subresource == "status":
	case !part(live, "Spec").IsValid():
		if equal(updated, live) {
			return live, nil
		}
	case !same(updated, live, "Spec"):
		updated.SetGeneration(live.GetGeneration() + 1)
	case same(updated, live, "ObjectMeta"):
		return live, nil
	}
	switch {
	case options.DryRun:
	case live.GetDeletionTimestamp() != nil && slices.Contains(live.GetFinalizers(), claimProtection) && len(updated.GetFinalizers()) == 0:
		c.remove(live)
	default:
		c.Put(updated)
	}
	return updated, nil
}

func same(a, b Object, name string) bool {
	return equal(part(a, name).Addr().Interface(), part(b, name).Addr().Interface())
}

// equal tries the quicker comparison first.
func equal(a, b any) bool {
	return reflect.DeepEqual(a, b) || equality.Semantic.DeepEqual(a, b)
}

// Delete leaves a pod to its node, and a claim until no pod uses it. What the object owns is left to CollectGarbage.
func (c *Cluster) Delete(object Object, preconditions metav1.Preconditions, options Options) error {
	var uid types.UID
	var version string
	if preconditions.UID != nil {
		uid = *preconditions.UID
	}
	if preconditions.ResourceVersion != nil {
		version = *preconditions.ResourceVersion
	}
	live, err := c.matching(object, uid, version)
	switch _, isPod := live.(*corev1.Pod); {
	case err != nil || options.DryRun:
	case isPod && options.Force:
		c.remove(live)
	default:
		c.delete(live)
	}
	return err
}

func (c *Cluster) delete(live Object) {
	switch {
	case !c.lingers(live):
		c.remove(live)
	case live.GetDeletionTimestamp() == nil:
		going := shallowCopy(live)
		going.SetDeletionTimestamp(new(c.stamp()))
		// A real claim has it from the start, but it matters only now.
		if claim, ok := going.(*corev1.PersistentVolumeClaim); ok && !slices.Contains(claim.Finalizers, claimProtection) {
			claim.Finalizers = append(slices.Clone(claim.Finalizers), claimProtection)
		}
		c.Put(going)
	}
}

const claimProtection = "kubernetes.io/pvc-protection"

// lingers counts a pod that has ended as a user of its claims, as Kubernetes does.
func (c *Cluster) lingers(object Object) bool {
	switch object := object.(type) {
	case *corev1.Pod:
		return object.Spec.NodeName != "" && !ended(object) || tracked(object)
	case *corev1.PersistentVolumeClaim:
		return slices.ContainsFunc(All[corev1.Pod](c.Objects), func(pod *corev1.Pod) bool { return pod.Spec.NodeName != "" && Mounts(pod, object) })
	}
	return false
}
