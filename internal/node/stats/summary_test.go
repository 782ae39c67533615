package stats

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/node/volume"
)

// halfBusy is a node on which each pod has used half a core since began, and one cannot be read.
type halfBusy struct {
	began time.Time
	reads int
}

func (h *halfBusy) counters() runtime.Counters {
	return runtime.Counters{At: time.Now(), CPU: time.Since(h.began) / 2, WorkingSet: 3, MemoryLimit: 10}
}

func (h *halfBusy) NodeCounters() (runtime.NodeCounters, error) {
	h.reads++
	return runtime.NodeCounters{Counters: h.counters()}, nil
}

func (h *halfBusy) PodCounters(pod types.UID) (runtime.PodCounters, error) {
	if pod == "broken" {
		return runtime.PodCounters{}, errors.New("no cgroup")
	}
	return runtime.PodCounters{Counters: h.counters(), Containers: map[string]runtime.Counters{"run-" + string(pod): h.counters()}}, nil
}

func (h *halfBusy) Sandbox(pod types.UID) (runtime.Sandbox, bool) {
	return runtime.Sandbox{Ready: pod != "waiting", Containers: []runtime.Container{
		{ID: "old", Name: "main", Exit: &runtime.Exit{}}, {ID: "run-" + string(pod), Name: "main", StartedAt: h.began, LogPath: "/missing/log"},
	}}, true
}

func (*halfBusy) NodeStats() (runtime.NodeStats, error) { return runtime.NodeStats{}, nil }

func (*halfBusy) Locations(*corev1.Pod) []volume.Location {
	return []volume.Location{{Name: "lost", Dir: "/missing", Claim: "lost"}}
}

func TestASummaryLeavesOutOnlyWhatCannotBeMeasured(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		node := &halfBusy{began: time.Now()}
		s := NewSummarizer(SummaryConfig{Dir: t.TempDir(), Runtime: node, Volumes: node, Pods: func() (pods []*corev1.Pod) {
			for _, name := range []string{"broken", "waiting", "well"} {
				pods = append(pods, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID(name)}})
			}
			return pods
		}})
		time.Sleep(time.Minute)
		for range 100 {
			if first, complete := s.CPUAndMemory(t.Context()); complete || first.Node.CPU.UsageNanoCores != nil {
				t.Fatalf("complete is %t, and one reading gives %+v", complete, first.Node.CPU)
			}
		}
		time.Sleep(time.Minute)
		summary := s.Summary(t.Context())
		if node.reads != 2 || len(summary.Pods) != 2 {
			t.Fatalf("%d readings gave %+v", node.reads, summary.Pods)
		}
		broken, well := summary.Pods[0], summary.Pods[1]
		if broken.CPU != nil || broken.Containers[0].Memory != nil || len(well.VolumeStats) > 0 || len(s.Claims(t.Context())) > 0 {
			t.Errorf("it makes up figures: %+v", summary.Pods)
		}
		if c := well.Containers[0]; len(well.Containers) != 1 || *c.CPU.UsageNanoCores != 5e8 || *c.Memory.AvailableBytes != 7 {
			t.Errorf("the other pod has %+v", well.Containers)
		}
	})
}
