package node

import (
	"context"
	"io"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/kubernetes/pkg/kubelet/events"

	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/node/probe"
	"github.com/podstead/podstead/internal/node/runtime"
)

type probeKey struct {
	id   string
	kind plan.ProbeKind
}

// runProbes makes wanted the set of probes that run.
func (w *worker) runProbes(ctx context.Context, wanted []plan.Probe) {
	running := make(map[probeKey]context.CancelFunc, len(wanted))
	for _, p := range wanted {
		key := probeKey{p.Run.ID, p.Kind}
		if running[key] = w.probes[key]; running[key] == nil {
			running[key] = w.startProbe(ctx, p)
		}
	}
	for key, stop := range w.probes {
		if running[key] == nil {
			stop()
		}
	}
	w.probes = running
}

func (w *worker) startProbe(ctx context.Context, p plan.Probe) context.CancelFunc {
	pod := w.snapshot.Pod
	loop := probe.Loop{
		Target:    w.target(p.Container, p.Run.ID),
		Spec:      p.Spec,
		StartedAt: p.Run.StartedAt,
		Early:     p.Kind != plan.Liveness && !w.snapshot.Progress[p.Run.ID].Ready,
		Verdict: func(passed bool) {
			w.post(func() { w.progress(p.Run.ID, func(run *plan.Progress) { applyVerdict(run, p, passed) }) })
		},
		Warn: func(reason, message string) {
			w.event(pod, p.Container, corev1.EventTypeWarning, reason, string(p.Kind)+" "+message)
		},
	}
	ctx, stop := context.WithCancel(ctx)
	w.tasks.Go(func() { loop.Run(ctx) })
	return stop
}

func applyVerdict(run *plan.Progress, p plan.Probe, passed bool) {
	switch {
	case p.Kind == plan.Readiness:
		run.Ready = passed
	case !passed:
		run.Fault = &plan.Fault{Message: "failed " + strings.ToLower(string(p.Kind)) + " probe", GraceSeconds: p.Spec.TerminationGracePeriodSeconds}
	case p.Kind == plan.Startup:
		run.Started = true
	}
}

func (w *worker) target(container *corev1.Container, id string) probe.Target {
	return probe.Target{
		Container: container,
		PodIP:     w.snapshot.PodIP(w.host),
		Exec: func(ctx context.Context, argv []string, output io.Writer) (int, error) {
			return w.runtime.Exec(ctx, id, argv, runtime.Streams{Stdout: output, Stderr: output})
		},
	}
}

func (w *worker) postStartStep(action plan.Action) step {
	return w.hookStep(action, action.Container.Lifecycle.PostStart, events.FailedPostStartHook, func(run *plan.Progress, failed bool) {
		if run.PostStarted = !failed; failed {
			run.Fault = &plan.Fault{Message: "failed its postStart hook"}
		}
	})
}

func (w *worker) preStopStep(action plan.Action) step {
	return w.hookStep(action, action.Container.Lifecycle.PreStop, events.FailedPreStopHook, func(run *plan.Progress, _ bool) {
		run.PreStopped = true
	})
}

// hookStep runs a hook once: its failure is an outcome, not a step to try again.
func (w *worker) hookStep(action plan.Action, handler *corev1.LifecycleHandler, reason string, outcome func(run *plan.Progress, failed bool)) step {
	pod, target := w.snapshot.Pod, w.target(action.Container, action.Run.ID)
	var err error
	return step{
		work: func(ctx context.Context) error {
			err = target.Hook(ctx, handler)
			return ctx.Err()
		},
		done: func() {
			if err != nil {
				w.event(pod, action.Container, corev1.EventTypeWarning, reason, string(action.Verb)+"Hook failed: "+err.Error())
			}
			w.progress(action.Run.ID, func(run *plan.Progress) { outcome(run, err != nil) })
		},
	}
}
