package node

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/record"
	"k8s.io/klog/v2"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"github.com/podstead/podstead/internal/node/eviction"
	"github.com/podstead/podstead/internal/node/logrotate"
	"github.com/podstead/podstead/internal/node/registration"
	"github.com/podstead/podstead/internal/node/stats"
	"github.com/podstead/podstead/internal/node/tree"
)

const (
	// keepImagesUnderPressure spares the image of a pod that is being replaced, whose use was last
	// recorded up to a collectInterval ago.
	keepImagesUnderPressure = collectInterval + 5*time.Minute
	// keepLogsBelow spares the logs that would free next to nothing, and may explain a crash.
	keepLogsBelow = 1 << 20
)

// watchPressure makes the eviction manager, and the source of the Node's conditions.
func (a *agent) watchPressure(node *registration.Registration, recorder record.EventRecorder) (err error) {
	// As for a kubelet's events, which is how `kubectl describe` finds them.
	self := &corev1.ObjectReference{APIVersion: "v1", Kind: "Node", Name: a.config.Name, UID: types.UID(a.config.Name)}
	a.pressure, err = eviction.NewManager(eviction.Config{
		Thresholds: a.config.EvictionHard,
		Stats:      stats.Collector{Dir: a.config.Dir, Runtime: a.runtime, Volumes: a.volumes},
		Limiter:    a.runtime,
		Pods:       a.activePods,
		// The pool exists before the manager runs.
		Kill: func(ctx context.Context, pod types.UID, message string) <-chan struct{} {
			return a.workers.Kill(ctx, pod, message)
		},
		Reclaim: a.reclaimDisk,
		Changed: node.Wake,
		Event:   func(kind, reason, message string) { recorder.Event(self, kind, reason, message) },
	})
	if err == nil {
		node.Conditions = a.pressure.Conditions
	}
	return err
}

func (a *agent) activePods() []*corev1.Pod {
	return slices.DeleteFunc(a.allPods(), podutil.IsPodTerminal)
}

// reclaimDisk removes what is left of dead containers, which is their logs, and unused images.
func (a *agent) reclaimDisk(ctx context.Context) {
	for _, sandbox := range a.runtime.Sandboxes() {
		for _, run := range sandbox.Containers {
			if run.Running() || tree.DiskUsage(filepath.Dir(run.LogPath)) < keepLogsBelow {
				continue
			}
			if err := logrotate.Empty(run.LogPath); err != nil {
				klog.FromContext(ctx).Error(err, "Could not empty the log of a dead container", "path", run.LogPath)
			}
		}
	}
	a.collectImagesUnusedFor(ctx, keepImagesUnderPressure)
}
