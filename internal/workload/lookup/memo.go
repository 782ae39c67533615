package lookup

import (
	"context"
	"slices"
	"time"

	"k8s.io/client-go/util/flowcontrol"
	"k8s.io/utils/lru"

	"github.com/podstead/podstead/internal/workload/diagnose"
)

// memo holds the answers of one kind.
type memo[K comparable, V any] struct {
	answers *lru.Cache
	limiter flowcontrol.PassiveRateLimiter
	// most is how many are read for one snapshot.
	most int
}

type answer[V any] struct {
	value V
	known bool
	// tried is when it was last asked for, whatever came of that.
	tried time.Time
}

func (m *memo[K, V]) get(key K) answer[V] {
	found, _ := m.answers.Get(key)
	last, _ := found.(answer[V])
	return last
}

// due are the keys to read now, those that have waited longest first.
func (m *memo[K, V]) due(keys []K, now time.Time) (due []K) {
	tried := map[K]time.Time{}
	for _, key := range keys {
		_, listed := tried[key]
		if last := m.get(key).tried; !listed && now.Sub(last) >= diagnose.AnswerLifetime {
			due, tried[key] = append(due, key), last
		}
	}
	slices.SortStableFunc(due, func(a, b K) int { return tried[a].Compare(tried[b]) })
	for i := range due {
		if i == m.most || !m.limiter.TryAccept() {
			return due[:i]
		}
	}
	return due
}

// refresh keeps the old answer if the read fails.
func (m *memo[K, V]) refresh(ctx context.Context, key K, now time.Time, read func(context.Context, K) (V, error)) error {
	next := m.get(key)
	value, err := read(ctx, key)
	if next.tried = now; err == nil {
		next.value, next.known = value, true
	}
	m.answers.Add(key, next)
	return err
}

func (m *memo[K, V]) known(keys []K) map[K]V {
	values := map[K]V{}
	for _, key := range keys {
		if last := m.get(key); last.known {
			values[key] = last.value
		}
	}
	return values
}
