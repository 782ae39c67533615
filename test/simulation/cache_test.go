package simulation

import (
	"context"
	"reflect"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	toolscache "k8s.io/client-go/tools/cache"
	informers "sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	manager "github.com/podstead/podstead/internal/operator"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/test/framework/model"
)

// cache is the operator's view. Each watch delivers in order, and lags by itself.
type cache struct {
	w    *world
	wake func()
	// objects is the manager's cache, and names the one of metadata.
	objects, names model.Objects
	// caughtUp is when each watch will have delivered all that it has now.
	caughtUp map[string]time.Time
	behind   int
	shrink   toolscache.TransformFunc
}

func newCache(w *world, wake func()) *cache {
	return &cache{w: w, wake: wake, shrink: manager.Shrink(), objects: model.Objects{}, names: model.Objects{}, caughtUp: map[string]time.Time{}}
}

func (c *cache) watch(change model.Change) {
	kind, labelled := model.KindOf(change.Object()), change.Object().GetLabels()[v1alpha1.LabelWorkload] != ""
	if change.After != nil && labelled {
		shrunk, err := c.shrink(change.After.DeepCopyObject())
		utilruntime.Must(err)
		change.After = shrunk.(model.Object)
	}
	switch change.Object().(type) {
	case *v1alpha1.Workload, *v1alpha1.SecretClass, *policyv1.PodDisruptionBudget:
		c.deliver(kind, c.objects, change)
	default:
		// Nothing here ever gains or loses the label.
		if labelled {
			c.deliver(kind, c.objects, change)
		} else {
			c.deliver("names of "+kind, c.names, change)
		}
	}
}

func (c *cache) deliver(watch string, to model.Objects, change model.Change) {
	delay := max(c.w.lag(30*time.Millisecond), c.caughtUp[watch].Sub(c.w.now))
	c.caughtUp[watch] = c.w.now.Add(delay)
	c.behind++
	c.w.schedule("", byKubernetes, delay, func() {
		c.behind--
		to.Apply(change)
		c.wake()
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

// List shares memory with what is stored, as the real cache does. Any index but that of holders is of the label of its name.
func (r reader) List(_ context.Context, into client.ObjectList, options ...client.ListOption) error {
	if r.request != nil {
		if err := r.request(); err != nil {
			return err
		}
	}
	wanted := (&client.ListOptions{}).ApplyOptions(options)
	matches := func(object model.Object) bool {
		if wanted.FieldSelector != nil {
			index := wanted.FieldSelector.Requirements()[0]
			if index.Field == "holder" {
				return record.Holders(object.(*corev1.Pod))[index.Value] != nil
			}
			return object.GetLabels()[v1alpha1.Prefix+index.Field] == index.Value
		}
		return wanted.LabelSelector == nil || wanted.LabelSelector.Matches(labels.Set(object.GetLabels()))
	}

	kind := model.KindOf(into)
	partial, isPartial := into.(*metav1.PartialObjectMetadataList)
	if isPartial {
		kind = partial.Kind
	}
	stored, items := r.objects[strings.TrimSuffix(kind, "List")], reflect.ValueOf(into).Elem().FieldByName("Items")
	items.Grow(len(stored))
	for _, object := range stored {
		if wanted.Namespace != "" && object.GetNamespace() != wanted.Namespace || !matches(object) {
			continue
		}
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
