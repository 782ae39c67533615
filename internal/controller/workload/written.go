package workload

import (
	"errors"
	"reflect"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/controller/source"
	"github.com/podstead/podstead/internal/rollout"
)

// cachePatience bounds the wait for a write whose object was deleted before the cache showed it.
const cachePatience = 2 * time.Second

var errCacheBehind = errors.New("the cache does not show the last writes yet")

// writeLog keeps a pass from repeating the writes of the one before. It saves requests, and no
// more: every write is safe to repeat, and risky ones are decided from a fresh read.
type writeLog struct {
	mu     sync.Mutex
	latest map[types.NamespacedName]map[reflect.Type]write
}

// write is the newest to one kind of object. A watch delivers a kind's changes in order.
type write struct {
	version string
	at      time.Time
}

func (l *writeLog) add(workload *v1alpha1.Workload, written client.Object, now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	name, kind := client.ObjectKeyFromObject(workload), reflect.TypeOf(written)
	if l.latest == nil {
		l.latest = map[types.NamespacedName]map[reflect.Type]write{}
	}
	if l.latest[name] == nil {
		l.latest[name] = map[reflect.Type]write{}
	}
	if !source.AtLeast(l.latest[name][kind].version, written.GetResourceVersion()) {
		l.latest[name][kind] = write{written.GetResourceVersion(), now}
	}
}

func (l *writeLog) forget(name types.NamespacedName) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.latest, name)
}

func (l *writeLog) shownBy(s *rollout.Snapshot) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	name := client.ObjectKeyFromObject(s.Workload)
	awaited := l.latest[name]
	see(awaited, []v1alpha1.Workload{*s.Workload})
	see(awaited, s.Pods)
	see(awaited, s.Claims)
	see(awaited, s.Services)
	see(awaited, s.Slices)
	see(awaited, s.Secrets)
	see(awaited, s.History)
	see(awaited, s.Budgets)
	for _, pending := range awaited {
		if s.Now.Sub(pending.at) < cachePatience {
			return false
		}
	}
	delete(l.latest, name)
	return true
}

func see[T any, P interface {
	*T
	client.Object
}](awaited map[reflect.Type]write, objects []T) {
	kind := reflect.TypeFor[P]()
	pending, ok := awaited[kind]
	for i := 0; ok && i < len(objects); i++ {
		if source.AtLeast(P(&objects[i]).GetResourceVersion(), pending.version) {
			delete(awaited, kind)
			return
		}
	}
}
