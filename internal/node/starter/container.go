package starter

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/kubernetes/pkg/kubelet/events"

	"github.com/podstead/podstead/internal/node/image"
	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/node/podenv"
	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/node/runtime/launch"
	"github.com/podstead/podstead/internal/shared/podfit"
)

// Request asks for one run of a container.
type Request struct {
	Pod   *corev1.Pod
	PodIP string
	// Action is the plan's Start.
	Action plan.Action
	// Runs are all those in the pod's sandbox.
	Runs []runtime.Container
	// Last is what the container's last successful start returned, if this process made it.
	Last *Inputs
}

// StartContainer starts a container in its pod's ready sandbox.
func (s *Starter) StartContainer(ctx context.Context, request Request) (*Inputs, error) {
	pod, action := request.Pod, request.Action
	if refused := podfit.Ephemeral(pod, action.Name(), s.Runtime.Features()); len(refused) > 0 {
		return nil, plan.WithReason(plan.ReasonConfigError, refused.ToAggregate())
	}
	// The runtime checks this too, but only after a pull, which each retry would repeat.
	if target := launch.Target(pod, action.Name()); target != "" &&
		!slices.ContainsFunc(request.Runs, func(c runtime.Container) bool { return c.Name == target && c.Running() }) {
		return nil, plan.WithReason(plan.ReasonConfigError, launch.TargetNotRunning(target))
	}
	next, err := s.gather(ctx, pod, request.PodIP, action.Container, request.Last)
	if err != nil {
		return nil, err
	}
	spec, err := s.containerSpec(ctx, pod, action, next.image, next.env)
	if err != nil {
		return nil, plan.WithReason(plan.ReasonConfigError, err)
	}
	if err := s.AwaitPolicy(ctx, pod); err != nil {
		return nil, err
	}
	if err := s.prune(ctx, pod, request.Runs, action.Name()); err != nil {
		return nil, plan.WithReason(plan.ReasonCreateError, err)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	// Past this point the run is finished with, or adopted by the next agent.
	run, err := s.startWithImages(context.WithoutCancel(ctx), spec, next)
	switch {
	case errors.Is(err, runtime.ErrConfig):
		// The reason says as much, and tools look for the kubelet's words at the start.
		return nil, plan.WithReason(plan.ReasonConfigError, errors.New(strings.TrimPrefix(err.Error(), runtime.ErrConfig.Error()+": ")))
	case err != nil:
		return nil, plan.WithReason(plan.ReasonCreateError, err)
	}
	s.Events.Record(pod, action.Container, corev1.EventTypeNormal, events.CreatedContainer, "Container created")
	if !run.Running() && run.Exit.Reason == runtime.ReasonStartError {
		s.Events.Record(pod, action.Container, corev1.EventTypeWarning, events.FailedToStartContainer, "Error: "+run.Exit.Message)
	} else {
		s.Events.Record(pod, action.Container, corev1.EventTypeNormal, events.StartedContainer, "Container started")
	}
	return &next, nil
}

// prune removes all but the latest run of a container, which is about to become the
// previous one.
func (s *Starter) prune(ctx context.Context, pod *corev1.Pod, runs []runtime.Container, name string) error {
	runs = slices.DeleteFunc(slices.Clone(runs), func(c runtime.Container) bool { return c.Name != name })
	for _, run := range runs[:max(len(runs)-1, 0)] {
		if err := os.RemoveAll(s.dir(pod).RunDir(name, run.Attempt)); err != nil {
			return err
		}
		if err := s.Runtime.RemoveContainer(ctx, run.ID); err != nil {
			return err
		}
	}
	return nil
}

func (s *Starter) containerSpec(ctx context.Context, pod *corev1.Pod, action plan.Action, img image.Image, env map[string]string) (spec runtime.ContainerSpec, err error) {
	container, origin := action.Container, action.Origin
	origin.RepoDigest = img.RepoDigest
	spec = runtime.ContainerSpec{
		Pod: pod, Container: container, Attempt: action.Attempt,
		Image:    runtime.Image{ID: img.ID, Layers: img.Layers, User: img.Config.User, WorkingDir: img.Config.WorkingDir, StopSignal: img.Config.StopSignal},
		LogPath:  s.dir(pod).Log(container.Name, action.Attempt),
		Metadata: origin.Metadata(),
	}
	spec.Env = podenv.Environ(img.Config.Env, env)
	if spec.Argv = podenv.Argv(container, img.Config.Entrypoint, img.Config.Cmd, env); len(spec.Argv) == 0 {
		return spec, errors.New("no command specified: the image has none, so set the container's command")
	}
	spec.Mounts, err = s.mounts(ctx, pod, container, action.Attempt, env)
	return spec, err
}
