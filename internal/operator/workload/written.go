package workload

import (
	"errors"
	"reflect"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/operator/source"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
)

// cacheTimeout bounds the wait for a new object that was deleted before the cache showed it.
// It is long, because to repeat writes adds to the load that has the cache behind.
const cacheTimeout = 10 * time.Second

var errCacheBehind = errors.New("the cache does not show the last writes yet")

// writeLog keeps a pass from repeating the writes of the one before. It saves requests, and no
// more: every write is safe to repeat, and those that disturb are decided from a fresh read.
type writeLog struct {
	mu     sync.Mutex
	latest map[types.NamespacedName]map[reflect.Type]write
}

// write is the newest to one kind of object. A watch delivers a kind's changes in order.
type write struct {
	version string
	at      time.Time
	// changed names the object, unless it is new. If that has left the cache, there is nothing to wait for.
	changed string
	// conflicted is set if the write failed, as the object is newer than version.
	conflicted bool
}

// add is given the object that a write returned, and its error.
func (l *writeLog) add(workload *v1alpha1.Workload, verb plan.Verb, written client.Object, err error, now time.Time) {
	if written == nil || err != nil && (verb == plan.Create || !apierrors.IsConflict(err)) {
		return
	}
	next := write{version: written.GetResourceVersion(), at: now, conflicted: err != nil}
	if verb != plan.Create {
		next.changed = written.GetName()
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	name, kind := client.ObjectKeyFromObject(workload), reflect.TypeOf(written)
	if l.latest == nil {
		l.latest = map[types.NamespacedName]map[reflect.Type]write{}
	}
	if l.latest[name] == nil {
		l.latest[name] = map[reflect.Type]write{}
	}
	if !source.AtLeast(l.latest[name][kind].version, next.version) {
		l.latest[name][kind] = next
	}
}

func (l *writeLog) forget(name types.NamespacedName) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.latest, name)
}

func (l *writeLog) shownBy(s *observe.Snapshot) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	name := client.ObjectKeyFromObject(s.Workload)
	awaited := l.latest[name]
	see(awaited, []*v1alpha1.Workload{s.Workload})
	see(awaited, s.Pods)
	see(awaited, s.Claims)
	see(awaited, s.Services)
	see(awaited, s.Slices)
	see(awaited, s.Secrets)
	see(awaited, s.History)
	see(awaited, s.Budgets)
	see(awaited, s.Jobs)
	for _, pending := range awaited {
		if s.Now.Sub(pending.at) < cacheTimeout {
			return false
		}
	}
	delete(l.latest, name)
	return true
}

func see[T client.Object](awaited map[reflect.Type]write, objects []T) {
	kind := reflect.TypeFor[T]()
	pending, ok := awaited[kind]
	if !ok {
		return
	}
	shown := pending.changed != ""
	for _, object := range objects {
		if !pending.conflicted && source.AtLeast(object.GetResourceVersion(), pending.version) {
			shown = true
			break
		}
		if object.GetName() == pending.changed {
			shown = !source.AtLeast(pending.version, object.GetResourceVersion())
		}
	}
	if shown {
		delete(awaited, kind)
	}
}
