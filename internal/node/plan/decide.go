package plan

import (
	"fmt"
	"math"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// minSignalGrace is the least time between the stop signal and the kill.
const minSignalGrace = 2 * time.Second

// Decide returns what to do for the pod now.
func Decide(s *Snapshot, now time.Time) Plan {
	d := decision{Snapshot: s, now: now, all: s.containers()}
	_, ending := s.outcome(d.all)
	switch {
	case ending:
		d.end()
	case d.pastDeadline():
		d.do(Action{Verb: Fail, Failure: &Failure{"DeadlineExceeded", "Pod was active on the node longer than the specified deadline"}})
	case s.restartingAll(d.all):
		if d.stopAll(0, false) {
			d.do(Action{Verb: Reinitialize})
		}
	default:
		d.run()
	}
	for _, c := range d.all {
		d.probe(c)
		if c.exited() && c.last.Image != c.Image && s.Checkpoint.Replace[c.Name] == c.last.ID {
			d.plan.BetweenImages = true
		}
	}
	return d.plan
}

type decision struct {
	*Snapshot
	now  time.Time
	all  []*container
	plan Plan
}

func (d *decision) do(a Action) { d.plan.Actions = append(d.plan.Actions, a) }

// reached reports whether t has come, and otherwise arranges to wake then.
func (d *decision) reached(t time.Time) bool {
	if !d.now.Before(t) {
		return true
	}
	if d.plan.WakeAt.IsZero() || t.Before(d.plan.WakeAt) {
		d.plan.WakeAt = t
	}
	return false
}

// step asks for a step, unless one is under way or the last failed too recently.
func (d *decision) step(a Action) {
	if _, busy := d.Steps[a.Name()]; busy {
		return
	}
	if failure := d.StepFailures[a.Name()]; failure.concerns(a) {
		if failure.Reason == ReasonErrImagePull {
			d.reached(failure.At.Add(pullErrorShown))
		}
		if !d.reached(failure.retryAt()) {
			return
		}
	}
	d.do(a)
}

func (d *decision) cancel(c *corev1.Container) { d.do(Action{Verb: Cancel, Container: c}) }

func (d *decision) pastDeadline() bool {
	limit := d.Pod.Spec.ActiveDeadlineSeconds
	return limit != nil && d.reached(d.AcceptedAt.Add(seconds(*limit)))
}

// run moves a live pod towards having all its containers running.
func (d *decision) run() {
	usable := d.Prepared && d.Sandbox.Ready
	if !usable || d.Stale {
		d.step(Action{Verb: Prepare})
	}
	mayStart := d.resize(usable) && usable
	blocker := d.blocker(d.all)
	for i, c := range d.all {
		step := d.Steps[c.Name]
		switch {
		case c.running():
			d.syncRunning(c)
		case step.Verb == PostStart, step.Verb == PreStop, step.Verb == Start && step.Origin.Image != c.Image, d.startsOutdated(c):
			d.cancel(c.Container)
		case !mayStart || !d.due(c):
		case c.kind == ephemeral, i == blocker, i < blocker && c.kind != initContainer:
			d.start(c)
		}
	}
}

func (d *decision) start(c *container) {
	a := Action{Verb: Start, Container: c.Container, Origin: Origin{
		Image: c.Image, Epoch: d.Checkpoint.Epoch, BackOff: d.nextBackOff(c), Sidecar: c.kind == sidecar,
		Position: slices.Index(d.all, c), Allocation: d.Checkpoint.Allocation.generation(),
	}}
	if c.last != nil {
		if wait := d.backOff(c); wait > 0 && !d.reached(c.last.Exit.FinishedAt.Add(wait)) {
			return
		}
		a.Attempt = c.last.Attempt + 1
	}
	d.step(a)
}

// syncRunning looks after a running container of a live pod.
func (d *decision) syncRunning(c *container) {
	mark := Action{Verb: MarkForStop, Container: c.Container, Run: c.last.Container, Deadline: d.now.Add(d.grace(nil))}
	switch {
	case !c.last.StopBy.IsZero():
		d.stop(c, true)
	case c.last.Image != c.Image && c.kind != initContainer:
		mark.Replace = true
		mark.Why = fmt.Sprintf("Container %s definition changed, will be restarted", c.Name)
		d.do(mark)
	case d.restartsToResize(c):
		mark.Replace = true
		mark.Why = fmt.Sprintf("Container %s resize requires restart", c.Name)
		d.do(mark)
	case c.last.KillReason != nil:
		// It has failed even if it answers the stop signal by exiting with 0. Under Never,
		// its restart rules get to see the code that it really exits with.
		mark.Replace = ptr.Deref(c.RestartPolicy, corev1.ContainerRestartPolicy(d.Pod.Spec.RestartPolicy)) != corev1.ContainerRestartPolicyNever
		mark.Deadline = d.now.Add(d.grace(c.last.KillReason.GraceSeconds))
		mark.Why = fmt.Sprintf("Container %s %s", c.Name, c.last.KillReason.Message)
		if mark.Replace {
			mark.Why += ", will be restarted"
		}
		d.do(mark)
	case !c.live():
		d.step(Action{Verb: PostStart, Container: c.Container, Run: c.last.Container})
	}
}

// end stops the pod, releases what it holds and, once it is gone, removes it.
func (d *decision) end() {
	if d.Steps[WholePod].Verb == Prepare {
		d.cancel(nil)
	}
	switch stopped := d.stopAll(d.grace(nil), true); {
	case !stopped:
	case !d.Released:
		d.step(Action{Verb: Release})
	case d.Gone:
		d.step(Action{Verb: Remove})
	}
}

// stopAll stops every container, and reports whether all is quiet. If ordered, each
// sidecar outlasts all the containers that were started after it.
func (d *decision) stopAll(grace time.Duration, ordered bool) (quiet bool) {
	deadline := d.now.Add(grace)
	quiet = true
	for _, c := range slices.Backward(d.all) {
		_, busy := d.Steps[c.Name]
		switch {
		case !c.running():
			if busy {
				d.cancel(c.Container)
			}
		case c.last.StopBy.IsZero():
			d.do(Action{Verb: MarkForStop, Container: c.Container, Run: c.last.Container, Deadline: deadline, Why: "Stopping container " + c.Name})
		case deadline.Before(c.last.StopBy):
			d.do(Action{Verb: MarkForStop, Container: c.Container, Run: c.last.Container, Deadline: deadline})
		default:
			d.stop(c, quiet || !ordered || c.kind != sidecar)
		}
		quiet = quiet && !busy && !c.running()
	}
	return quiet
}

// stop takes a container that is marked for stop through its preStop hook and, when its turn or its
// deadline has come, the stop signal.
func (d *decision) stop(c *container, turn bool) {
	stopBy := c.last.StopBy
	late := d.reached(stopBy)
	step, busy := d.Steps[c.Name]
	switch {
	case busy:
		if step.Verb == PostStart || step.Verb == PreStop && late || step.Verb == Stop && stopBy.Before(step.Deadline) {
			d.cancel(c.Container)
		}
	case c.Lifecycle != nil && c.Lifecycle.PreStop != nil && !c.last.PreStopped && !late:
		d.step(Action{Verb: PreStop, Container: c.Container, Run: c.last.Container})
	case turn || late:
		d.step(Action{Verb: Stop, Container: c.Container, Run: c.last.Container, Deadline: stopBy, Grace: max(stopBy.Sub(d.now), minSignalGrace)})
	}
}

// grace is the deletion's grace period, else override, else the pod's.
func (d *decision) grace(override *int64) time.Duration {
	n := ptr.Deref(d.Pod.Spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
	n = ptr.Deref(d.Pod.DeletionGracePeriodSeconds, ptr.Deref(override, n))
	return seconds(max(n, 1))
}

// seconds converts without overflow: the API accepts any int64.
func seconds(n int64) time.Duration {
	return time.Duration(min(n, math.MaxInt32)) * time.Second
}

func (d *decision) probe(c *container) {
	if !c.live() {
		return
	}
	add := func(kind ProbeKind, spec *corev1.Probe) {
		if spec != nil {
			d.plan.Probes = append(d.plan.Probes, Probe{kind, spec, c.Container, c.last.Container})
		}
	}
	if c.started() {
		add(Readiness, c.ReadinessProbe)
	}
	switch {
	case c.last.KillReason != nil || !c.last.StopBy.IsZero():
	case c.started():
		add(Liveness, c.LivenessProbe)
	default:
		add(Startup, c.StartupProbe)
	}
}
