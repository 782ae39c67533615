package worker

import (
	"context"
	"io"
	"strings"

	corev1 "k8s.io/api/core/v1"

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
		OnResult: func(passed bool) {
			w.post(func() { w.progress(p.Run.ID, func(run *plan.Progress) { applyResult(run, p, passed) }) })
		},
		Warn: func(reason, message string) {
			w.config.Events.Record(pod, p.Container, corev1.EventTypeWarning, reason, string(p.Kind)+" "+message)
		},
	}
	ctx, stop := context.WithCancel(ctx)
	w.tasks.Go(func() { loop.Run(ctx) })
	return stop
}

func applyResult(run *plan.Progress, p plan.Probe, passed bool) {
	switch {
	case p.Kind == plan.Readiness:
		run.Ready = passed
	case !passed:
		run.KillReason = &plan.KillReason{Message: "failed " + strings.ToLower(string(p.Kind)) + " probe", GraceSeconds: p.Spec.TerminationGracePeriodSeconds}
	case p.Kind == plan.Startup:
		run.Started = true
	}
}

func (w *worker) target(container *corev1.Container, id string) probe.Target {
	return probe.Target{
		Container: container,
		PodIP:     w.snapshot.PodIP(w.config.Host),
		Exec: func(ctx context.Context, argv []string, output io.Writer) (int, error) {
			return w.config.Runtime.Exec(ctx, id, argv, runtime.Streams{Stdout: output, Stderr: output})
		},
	}
}
