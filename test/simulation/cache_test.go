package simulation

import (
	"context"
	"reflect"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	toolscache "k8s.io/client-go/tools/cache"
	informers "sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	manager "github.com/podstead/podstead/internal/operator"
	"github.com/podstead/podstead/internal/operator/secretclass"
	"github.com/podstead/podstead/internal/operator/workload"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/test/framework/model"
)

// cache is the operator's view. Each watch delivers in order, and lags by itself.
type cache struct {
	w      *world
	notice func(changed model.Object)
	// objects is the manager's cache, and names the one of metadata.
	objects, names model.Objects
	inventory      workload.Inventory
	// caughtUp is when each watch will have delivered all that it has now.
	caughtUp map[string]time.Time
	// lagsUntil is when the last delay from the chaos ends, which may be after the chaos.
	lagsUntil time.Time
	behind    int
	shrink    toolscache.TransformFunc
	// watchesNodes is unset for an operator that may not list them, and so reads them one by one.
	watchesNodes bool
}

func newCache(w *world, notice func(model.Object)) *cache {
	return &cache{w: w, notice: notice, shrink: manager.Shrink(), objects: model.Objects{}, names: model.Objects{}, caughtUp: map[string]time.Time{}}
}

func (c *cache) watch(change model.Change) {
	kind, labels := model.KindOf(change.Object()), change.Object().GetLabels()
	// Nothing here ever gains or loses these labels.
	whole := labels[v1alpha1.LabelWorkload] != "" || labels[secretclass.LabelBundleOf] != ""
	switch change.Object().(type) {
	case *v1alpha1.Workload, *v1alpha1.SecretClass, *policyv1.PodDisruptionBudget, *corev1.Pod:
		whole = true
	case *corev1.Node:
		whole = c.watchesNodes
	}
	if !whole || kind == "Secret" {
		c.deliver("names of "+kind, c.names, change)
	}
	if !whole {
		return
	}
	if change.After != nil && kind != v1alpha1.WorkloadKind.Kind {
		shrunk, err := c.shrink(change.After.DeepCopyObject())
		utilruntime.Must(err)
		change.After = shrunk.(model.Object)
	}
	c.deliver(kind, c.objects, change)
}

func (c *cache) nodes() map[string]*corev1.Node {
	nodes := map[string]*corev1.Node{}
	for _, node := range model.All[corev1.Node](c.objects) {
		nodes[node.Name] = node
	}
	return nodes
}

func (c *cache) deliver(watch string, to model.Objects, change model.Change) {
	delay := max(c.w.lag(30*time.Millisecond), c.caughtUp[watch].Sub(c.w.now))
	if delay > time.Second && c.w.now.Add(delay).After(c.caughtUp[watch]) {
		c.w.say("the watch of %s falls %s behind", watch, delay)
	}
	if c.caughtUp[watch] = c.w.now.Add(delay); c.w.inChaos {
		c.lagsUntil = later(c.lagsUntil, c.caughtUp[watch])
	}
	c.behind++
	c.w.schedule("", byKubernetes, delay, func() {
		c.behind--
		if to.Apply(change); watch == model.KindOf(change.Object()) {
			c.inventory.Apply(change.Before, change.After)
		}
		c.notice(change.Object())
	})
}

// reader reads the truth or a cache.
type reader struct {
	objects model.Objects
	// request, if set, is called before the reads of a snapshot.
	request func() error
	// snapshots, if set, counts them.
	snapshots *int
}

func (r reader) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	kind := model.KindOf(into)
	partial, isPartial := into.(*metav1.PartialObjectMetadata)
	if isPartial {
		kind = partial.Kind
	}
	// Sources and nodes are read in the order of a map, so those reads must take no time and no chance.
	if r.request != nil && kind == v1alpha1.WorkloadKind.Kind {
		*r.snapshots++
		if err := r.request(); err != nil {
			return err
		}
	}
	switch found := r.objects.Get(kind, key.Namespace, key.Name); {
	case found == nil:
		return model.NotFound(kind, key.Name)
	case isPartial:
		partial.ObjectMeta = metadataOf(found)
	default:
		overwrite(into, found)
	}
	return nil
}

func metadataOf(object model.Object) metav1.ObjectMeta {
	return reflect.ValueOf(object).Elem().FieldByName("ObjectMeta").Interface().(metav1.ObjectMeta)
}

func overwrite(object, with model.Object) {
	reflect.ValueOf(object).Elem().Set(reflect.ValueOf(with.DeepCopyObject()).Elem())
}

// List shares memory with what is stored, as the real cache does. Any index but those of holders and owners is of the label of its name.
func (r reader) List(_ context.Context, into client.ObjectList, options ...client.ListOption) error {
	if r.request != nil {
		if err := r.request(); err != nil {
			return err
		}
	}
	wanted := (&client.ListOptions{}).ApplyOptions(options)
	var index fields.Requirement
	if wanted.FieldSelector != nil {
		index = wanted.FieldSelector.Requirements()[0]
	}
	label := v1alpha1.Prefix + index.Field
	matches := func(object model.Object) bool {
		if wanted.FieldSelector != nil {
			if index.Field == "holder" {
				return record.Holders(object.(*corev1.Pod))[index.Value] != nil
			}
			if index.Field == "owner" {
				owner := metav1.GetControllerOfNoCopy(object)
				return owner != nil && string(owner.UID) == index.Value
			}
			return object.GetLabels()[label] == index.Value
		}
		return wanted.LabelSelector == nil || wanted.LabelSelector.Matches(labels.Set(object.GetLabels()))
	}

	kind := model.KindOf(into)
	partial, isPartial := into.(*metav1.PartialObjectMetadataList)
	if isPartial {
		kind = partial.Kind
	}
	stored, items := r.objects[strings.TrimSuffix(kind, "List")], reflect.ValueOf(into).Elem().FieldByName("Items")
	found := make([]model.Object, 0, 16)
	for _, object := range stored {
		if (wanted.Namespace == "" || object.GetNamespace() == wanted.Namespace) && matches(object) {
			found = append(found, object)
		}
	}
	items.Grow(len(found))
	for _, object := range found {
		if isPartial {
			object = &metav1.PartialObjectMetadata{ObjectMeta: metadataOf(object)}
		}
		items.SetLen(items.Len() + 1)
		items.Index(items.Len() - 1).Set(reflect.ValueOf(object).Elem())
	}
	return nil
}

// names can only be read.
type names struct {
	informers.Informers
	reader
}
