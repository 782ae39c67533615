package launch

import (
	"cmp"
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/internal/node/runtime"
)

// StopSignal returns the name or number of the signal that asks a container to stop.
func StopSignal(spec runtime.ContainerSpec) string {
	if hooks := spec.Container.Lifecycle; hooks != nil && hooks.StopSignal != nil {
		return string(*hooks.StopSignal)
	}
	return cmp.Or(spec.Image.StopSignal, "SIGTERM")
}

// Grace is what a runtime records to stop a container without the API server.
type Grace struct {
	GraceSeconds int64 `json:"graceSeconds"`
	Sidecar      bool  `json:"sidecar,omitempty"`
	// Completes is set if exit code 0 would mean that the pod's work is done.
	Completes bool `json:"completes,omitempty"`
}

// GraceOf reads a container's Grace from its pod.
func GraceOf(spec runtime.ContainerSpec) Grace {
	return Grace{
		GraceSeconds: ptr.Deref(spec.Pod.Spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds),
		Completes:    spec.Pod.Spec.RestartPolicy == corev1.RestartPolicyNever || spec.Pod.Spec.RestartPolicy == corev1.RestartPolicyOnFailure,
		Sidecar: slices.ContainsFunc(spec.Pod.Spec.InitContainers, func(init corev1.Container) bool {
			return init.Name == spec.Container.Name && ptr.Deref(init.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways
		}),
	}
}

// StopAll stops a pod's containers, given by ID, and then its sidecars, in one grace period.
func StopAll(ctx context.Context, r runtime.Runtime, containers map[string]Grace) (err error) {
	const minimumGrace = 2 * time.Second
	began := time.Now()
	for _, sidecars := range []bool{false, true} {
		var stopping errgroup.Group
		for id, c := range containers {
			if c.Sidecar == sidecars {
				left := time.Duration(min(c.GraceSeconds, math.MaxInt32))*time.Second - time.Since(began)
				stopping.Go(func() error { return r.StopContainer(ctx, id, max(left, minimumGrace)) })
			}
		}
		err = errors.Join(err, stopping.Wait())
	}
	return err
}

// A container's directory has one of these files if it is stopped with the node, and not for its pod's sake.
const (
	// unfinishedMark is for one whose Grace has Completes.
	unfinishedMark = "shutdown"
	stoppedMark    = "stopped-with-node"
)

// MarkShutdown notes in a container's directory that it is about to be stopped with the node.
func (g Grace) MarkShutdown(dir string) {
	mark := stoppedMark
	if g.Completes {
		mark = unfinishedMark
	}
	// A full disk must not keep the pods from stopping.
	_ = os.WriteFile(filepath.Join(dir, mark), nil, 0o600)
}

// UnlessShutDown keeps a stop with the node from passing for a crash, and a command that answers the
// stop signal with 0 from passing for one that has finished.
func UnlessShutDown(exit *runtime.Exit, dir string) *runtime.Exit {
	const terminated = 128 + 15
	marked := func(mark string) bool {
		_, err := os.Stat(filepath.Join(dir, mark))
		return err == nil
	}
	unfinished := marked(unfinishedMark)
	if unfinished && exit.Code == 0 {
		exit.Code, exit.Message = terminated, "the node was shut down before the command had finished"
	}
	if unfinished || marked(stoppedMark) {
		exit.Reason = runtime.ReasonNodeShutdown
	}
	return exit
}
