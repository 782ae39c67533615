package node

import (
	"context"
	"errors"
	"fmt"
	"os"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/kubernetes/pkg/kubelet/events"

	"github.com/podstead/podstead/internal/node/podenv"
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
			s.Memo.Epoch++
			w.saveMemo(ctx)
		}
	}
	s.Stale = false
	pod, prepared := s.Pod, s.Prepared
	spec := runtime.SandboxSpec{Pod: pod, Metadata: memoMetadata(s.Memo)}
	needsRoot := !s.Sandbox.Ready && w.runtime.Abilities().Zone
	return step{
		work: func(ctx context.Context) (err error) {
			if err := w.awaitNamesakes(ctx); err != nil {
				return err
			}
			if err := w.volumes.SetUp(ctx, pod); err != nil {
				return stepError{events.FailedMountVolume, err}
			}
			if prepared {
				return nil
			}
			if needsRoot {
				spec.Root, err = w.makeRoot(ctx, pod)
			}
			if err == nil {
				err = w.makeSandbox(ctx, spec)
			}
			// A failed pull keeps its own reason, and with it its back-off.
			if _, explained := errors.AsType[stepError](err); !explained && err != nil {
				return stepError{events.FailedCreatePodSandBox, err}
			}
			return err
		},
		done: func() { s.Prepared = true },
	}
}

// awaitNamesakes keeps a pod from starting while one that it replaces is still stopping,
// as after a forced deletion: both would write to the same claim.
func (w *worker) awaitNamesakes(ctx context.Context) error {
	for _, released := range w.namesakes {
		select {
		case <-released:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (w *worker) makeSandbox(ctx context.Context, spec runtime.SandboxSpec) (err error) {
	pod := spec.Pod
	if spec.Hostname, err = podenv.Hostname(pod, w.config.ClusterDomain); err != nil {
		return err
	}
	var nodeResolvConf, nodeHosts []byte
	if w.config.ResolvConf != "" {
		if nodeResolvConf, err = os.ReadFile(w.config.ResolvConf); err != nil {
			return fmt.Errorf("reading the host's resolvers: %w", err)
		}
	}
	if pod.Spec.HostNetwork {
		if nodeHosts, err = os.ReadFile(etcHosts); err != nil {
			return err
		}
	}
	sandbox, err := w.runtime.EnsureSandbox(context.WithoutCancel(ctx), spec)
	if err != nil {
		return err
	}
	if err := w.files.write(w.files.hosts(), podenv.Hosts(pod, sandbox.IP.String(), w.config.ClusterDomain, string(nodeHosts)), 0o644); err != nil {
		return err
	}
	resolvConf, warnings := podenv.ResolvConf(pod, w.config.ClusterDNS, w.config.ClusterDomain, string(nodeResolvConf))
	for _, warning := range warnings {
		w.event(pod, nil, corev1.EventTypeWarning, warning.Reason, warning.Message)
	}
	return w.files.write(w.files.resolvConf(), resolvConf, 0o644)
}
