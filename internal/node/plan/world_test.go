package plan

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/internal/node/runtime"
)

var testHost = Host{IP: netip.MustParseAddr("192.0.2.1"), Runtime: "runc"}

// world plays the worker and the runtime, with a clock that moves only when told to.
type world struct {
	Snapshot
	t   *testing.T
	now time.Time
}

// newWorld returns a prepared pod with the given spec.
func newWorld(t *testing.T, spec string) *world {
	t.Helper()
	pod := &corev1.Pod{Spec: corev1.PodSpec{RestartPolicy: corev1.RestartPolicyAlways}}
	if err := yaml.UnmarshalStrict([]byte(spec), &pod.Spec); err != nil {
		t.Fatal(err)
	}
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	return &world{t: t, now: now, Snapshot: Snapshot{
		Pod: pod, AcceptedAt: now, Prepared: true, Sandbox: runtime.Sandbox{Ready: true}, Checkpoint: Checkpoint{Replace: map[string]string{}},
		Steps: map[string]Action{}, StepFailures: map[string]StepFailure{}, Progress: map[string]Progress{},
	}}
}

// expect decides until nothing more is asked for, and checks the steps that were begun or
// cancelled. Starts and cancellations take effect at once; other steps await finish.
func (w *world) expect(want string) {
	w.t.Helper()
	var got []string
	for range 20 {
		actions := Decide(&w.Snapshot, w.now).Actions
		if len(actions) == 0 {
			if text := strings.Join(got, ", "); text != want {
				w.t.Fatalf("did %q, want %q", text, want)
			}
			return
		}
		for _, a := range actions {
			w.apply(a)
			switch a.Verb {
			case MarkForStop:
			case Stop:
				got = append(got, fmt.Sprintf("Stop %s %s", a.Name(), a.Grace))
			default:
				got = append(got, strings.TrimSpace(string(a.Verb)+" "+a.Name()))
			}
		}
	}
	w.t.Fatalf("the decisions do not settle: %v", got)
}

func (w *world) apply(a Action) {
	switch a.Verb {
	case Start:
		w.Sandbox.Containers = append(w.Sandbox.Containers, runtime.Container{
			ID: fmt.Sprint(a.Name(), a.Attempt), Name: a.Name(), Attempt: a.Attempt, StartedAt: w.now, Metadata: a.Origin.Metadata(),
			Resources: a.Container.Resources,
		})
		delete(w.StepFailures, a.Name())
	case MarkForStop:
		w.mark(a.Name(), func(p *Progress) { p.StopBy = a.Deadline })
		if a.Replace {
			w.Checkpoint.Replace[a.Name()] = a.Run.ID
		}
	case Fail:
		w.Checkpoint.Failure = a.Failure
	case Reinitialize:
		w.Checkpoint.Epoch++
		w.Checkpoint.RerunBefore = w.Checkpoint.Epoch
	case Release:
		w.Released, w.Sandbox.Ready = true, false
	case Cancel:
		delete(w.Steps, a.Name())
	default:
		w.Steps[a.Name()] = a
	}
}

func (w *world) last(name string) (run *runtime.Container) {
	for i, c := range w.Sandbox.Containers {
		if c.Name == name {
			run = &w.Sandbox.Containers[i]
		}
	}
	return run
}

func (w *world) mark(name string, change func(*Progress)) {
	p := w.Progress[w.last(name).ID]
	change(&p)
	w.Progress[w.last(name).ID] = p
}

func (w *world) finish(name string) {
	switch w.Steps[name].Verb {
	case PostStart:
		w.mark(name, func(p *Progress) { p.PostStarted = true })
	case PreStop:
		w.mark(name, func(p *Progress) { p.PreStopped = true })
	case Prepare:
		w.Prepared, w.Sandbox.Ready = true, true
	}
	delete(w.Steps, name)
}

func (w *world) exit(name string, code int32) {
	w.last(name).Exit = &runtime.Exit{Code: code, FinishedAt: w.now}
	if w.Steps[name].Verb == Stop {
		delete(w.Steps, name)
	}
}

func (w *world) pass(d time.Duration) { w.now = w.now.Add(d) }

func (w *world) expectWake(after time.Duration) {
	w.t.Helper()
	if got := Decide(&w.Snapshot, w.now).WakeAt.Sub(w.now); got != after {
		w.t.Fatalf("wakes after %s, want %s", got, after)
	}
}

func (w *world) status() corev1.PodStatus { return Status(&w.Snapshot, testHost, w.now) }

// shows checks the phase, the Ready condition and each container's state.
func (w *world) shows(want string) {
	w.t.Helper()
	status := w.status()
	words := []string{string(status.Phase)}
	for _, c := range status.Conditions {
		if c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue {
			words = append(words, "Ready")
		}
	}
	for _, c := range append(status.InitContainerStatuses, status.ContainerStatuses...) {
		state := "running"
		if c.State.Waiting != nil {
			state = c.State.Waiting.Reason
		} else if c.State.Terminated != nil {
			state = fmt.Sprint("exit", c.State.Terminated.ExitCode)
		}
		words = append(words, c.Name+"="+state)
	}
	if got := strings.Join(words, " "); got != want {
		w.t.Fatalf("the status shows %q, want %q", got, want)
	}
}
