package volume

import (
	"context"
	"math"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes"
	"k8s.io/klog/v2"
)

// An informer backs off for up to a minute, and files would lag that long after the API server restarts.
var rewatchBackoff = wait.Backoff{Duration: 20 * time.Millisecond, Factor: 2, Jitter: 0.5, Cap: 500 * time.Millisecond, Steps: math.MaxInt}

type objectKind string

const (
	secretKind    objectKind = "Secret"
	configMapKind objectKind = "ConfigMap"
)

type objectRef struct {
	kind            objectKind
	namespace, name string
}

// signal holds at most one wake-up, so that a burst of changes costs one refresh.
type signal chan struct{}

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// watches keeps one watch for each object that any volume shows; a node may not
// watch them wholesale. A watch only says when to read again. With no cache,
// no older content can ever overwrite newer, and no Secret lingers in memory.
type watches struct {
	client kubernetes.Interface

	mu     sync.Mutex
	active map[objectRef]*objectWatch
}

type objectWatch struct {
	listeners sets.Set[signal]
	stop      context.CancelFunc
}

func newWatches(client kubernetes.Interface) *watches {
	return &watches{client: client, active: map[objectRef]*objectWatch{}}
}

// add raises changed after every later change to the object, and sometimes without one.
func (w *watches) add(ref objectRef, changed signal) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.active[ref] == nil {
		ctx, stop := context.WithCancel(context.Background())
		w.active[ref] = &objectWatch{listeners: sets.New[signal](), stop: stop}
		go w.run(ctx, ref)
	}
	w.active[ref].listeners.Insert(changed)
}

func (w *watches) remove(ref objectRef, changed signal) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if active := w.active[ref]; active != nil && active.listeners.Delete(changed).Len() == 0 {
		active.stop()
		delete(w.active, ref)
	}
}

func (w *watches) notify(ref objectRef) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if active := w.active[ref]; active != nil {
		for changed := range active.listeners {
			changed.raise()
		}
	}
}

func (w *watches) run(ctx context.Context, ref objectRef) {
	_ = rewatchBackoff.DelayFunc().Until(ctx, true, true, func(ctx context.Context) (bool, error) {
		if err := w.watchOnce(ctx, ref); err != nil {
			klog.V(2).InfoS("Watch failed", "kind", ref.kind, "object", klog.KRef(ref.namespace, ref.name), "err", err)
		}
		return false, nil
	})
}

func (w *watches) watchOnce(ctx context.Context, ref objectRef) error {
	start := w.client.CoreV1().ConfigMaps(ref.namespace).Watch
	if ref.kind == secretKind {
		start = w.client.CoreV1().Secrets(ref.namespace).Watch
	}
	watcher, err := start(ctx, metav1.ListOptions{FieldSelector: fields.OneTermEqualSelector("metadata.name", ref.name).String()})
	if err != nil {
		return err
	}
	defer watcher.Stop()
	w.notify(ref) // A deletion while there was no watch makes no event.
	for event := range watcher.ResultChan() {
		if event.Type == watch.Error {
			break
		}
		w.notify(ref)
	}
	return nil
}
