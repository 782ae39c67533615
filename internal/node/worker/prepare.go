package worker

import (
	"context"
	"sync"

	"k8s.io/kubernetes/pkg/kubelet/events"

	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/node/runtime"
)

// prepareStep readies a pod for its containers. It runs again after each change to the
// pod, which makes it the place to apply a change to what is already running.
func (w *worker) prepareStep(ctx context.Context) step {
	s := &w.snapshot
	if !s.Sandbox.Ready {
		s.Prepared = false
		// A new sandbox has none of what the init containers did to the old one. The epoch
		// is saved first, so that a crash cannot make it seem that they have run in it.
		if len(s.Sandbox.Containers) > 0 {
			s.Checkpoint.Epoch++
			w.saveCheckpoint(ctx)
		}
	}
	s.Stale = false
	pod, prepared, ready := s.Pod, s.Prepared, s.Sandbox.Ready
	spec := runtime.SandboxSpec{Pod: pod, Metadata: checkpointMetadata(s.Checkpoint)}
	// A new pod's sandbox is made while its volumes wait for the API server. Its status shows none until both are there.
	meanwhile := s.Sandbox.UID == "" && !w.config.SandboxHoldsVolumes && s.StepFailures[plan.WholePod].Count == 0
	return step{
		work: func(ctx context.Context) error {
			if err := w.awaitPredecessors(ctx); err != nil {
				return err
			}
			startSandbox := sync.OnceValue(func() error { return w.config.Starter.StartSandbox(ctx, spec, ready) })
			if meanwhile {
				var early sync.WaitGroup
				defer early.Wait()
				early.Go(func() { _ = startSandbox() })
			}
			if err := w.config.Volumes.SetUp(ctx, pod); err != nil {
				return plan.WithReason(events.FailedMountVolume, err)
			}
			if prepared {
				return nil
			}
			return startSandbox()
		},
		done: func() { s.Prepared = true },
	}
}

// awaitPredecessors keeps a pod from starting while one that it replaces is still stopping,
// as after a forced deletion: both would write to the same claim.
func (w *worker) awaitPredecessors(ctx context.Context) error {
	for _, released := range w.predecessors {
		select {
		case <-released:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
