package eviction

import (
	"context"
	"maps"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/node/stats"
)

// fakeHost has 16Gi of memory, and BestEffort pods.
type fakeHost struct {
	stats.Runtime

	mu             sync.Mutex
	used, ceilings map[types.UID]int64
	evicted        []types.UID
}

func (h *fakeHost) NodeStats() (runtime.NodeStats, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	var all int64
	for _, used := range h.used {
		all += used
	}
	return runtime.NodeStats{Memory: runtime.Supply{Capacity: 16 * gi, Available: 16*gi - all, Pods: runtime.Usage{Used: all - h.used[hostUID]}}}, nil
}

func (h *fakeHost) PodStats(pod types.UID) (runtime.PodStats, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return runtime.PodStats{Memory: runtime.Usage{Used: h.used[pod], Limit: h.ceilings[pod]}}, nil
}

func (*fakeHost) LimitPods(_, _ runtime.Ceilings) error { return nil }

func (h *fakeHost) LimitPod(pod types.UID, ceilings runtime.Ceilings) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.ceilings[pod] = ceilings.Memory
	return nil
}

func (h *fakeHost) pods() (pods []*corev1.Pod) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for uid := range h.used {
		if uid != hostUID {
			pods = append(pods, holds(string(uid), 0, 0, 0).Pod)
		}
	}
	return pods
}

func (h *fakeHost) kill(_ context.Context, pod types.UID, _ string) <-chan struct{} {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.evicted = append(h.evicted, pod)
	delete(h.used, pod)
	released := make(chan struct{})
	close(released)
	return released
}

// usesOf changes what some pods, or the host, use.
type usesOf = map[types.UID]int64

// play runs a Manager through changes that come two minutes apart, and stops it.
func play(t *testing.T, changes ...usesOf) *fakeHost {
	h := &fakeHost{used: usesOf{hostUID: gi}, ceilings: usesOf{}}
	synctest.Test(t, func(t *testing.T) {
		m, err := NewManager(Config{
			Thresholds: Thresholds{Disk: {}, Inodes: {}}, Stats: stats.Collector{Dir: t.TempDir(), Runtime: h},
			Limiter: h, Pods: h.pods, Kill: h.kill, Changed: func() {}, Event: func(_, _, _ string) {},
		})
		if err != nil {
			t.Fatal(err)
		}
		ctx, stop := context.WithCancel(t.Context())
		var running sync.WaitGroup
		running.Go(func() { m.Run(ctx) })
		synctest.Wait()
		for _, change := range changes {
			h.mu.Lock()
			maps.Copy(h.used, change)
			h.mu.Unlock()
			time.Sleep(2 * time.Minute)
		}
		stop()
		running.Wait()
	})
	return h
}

func TestAPodIsEvictedOnlyForAShortageThatPodsCaused(t *testing.T) {
	for name, c := range map[string]struct {
		changes []usesOf
		want    []types.UID
	}{
		"the host grows after a pod has started": {[]usesOf{{"db": gi}, {hostUID: 15*gi - 100*mi}}, nil},
		"a pod takes what the host left":         {[]usesOf{{"db": gi}, {hostUID: 14 * gi}, {"hog": 900 * mi}}, []types.UID{"hog"}},
		"pods together outgrow the host":         {[]usesOf{{"a": 6 * gi, "b": 4*gi - 100*mi, hostUID: 6 * gi}}, []types.UID{"a"}},
	} {
		if got := play(t, c.changes...).evicted; !slices.Equal(got, c.want) {
			t.Errorf("%s: evicted %v, want %v", name, got, c.want)
		}
	}
}

func TestAStoppedNodeLeavesNoCeilingLowForTheHostsSake(t *testing.T) {
	h := play(t, usesOf{"db": gi, "neighbour": 2 * gi}, usesOf{hostUID: 12*gi + 512*mi})
	if got, want := h.ceilings["db"], 14*gi-256*mi; got != want {
		t.Errorf("the ceiling is %dMi, want %dMi", got/mi, want/mi)
	}
}
