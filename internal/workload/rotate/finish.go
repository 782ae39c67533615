package rotate

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
)

// reload runs the grant's command, if it has one, and finishes the rotation.
func reload(s *observe.State, pod *observe.Pod, g *observe.GrantState) *plan.Task {
	d := g.Delivery()
	if g.Rotation == nil || len(g.Rotation.Command) == 0 || !pod.Running(g.Container) {
		return finish(s, pod, g, d.Confirmed)
	}
	command := newCommand(pod, g, plan.Program{Argv: g.Rotation.Command})
	result, busy := s.ResultOf(command)
	switch {
	case result == nil && !busy && (d.Failures == 0 || dueAgain(s, d)):
		return start(pod, command)
	case result == nil, busy && d.Failures > 0:
		return nil
	case result.State == plan.CommandSucceeded:
		return finish(s, pod, g, d.Confirmed)
	}
	again := recording(pod, g, At(s, g, record.StageArrived))
	again.Failure = plan.Notef(v1alpha1.ReasonRotationFailing, "In %s, rotation.command of grant %s of %s: %s", pod.Name, g.Name, g.Container, result.Detail)
	return plan.Do(again)
}

// checkRestart reads back what could not be read before the restart, and finishes the rotation.
func checkRestart(s *observe.State, pod *observe.Pod, g *observe.GrantState) *plan.Task {
	d := g.Delivery()
	var check *plan.Command
	switch {
	case pod.RestartUndone(g.Container), !pod.Running(g.Container) && s.Retrying(pod, g.Container):
		return nil
	case !pod.Running(g.Container):
	case !d.Confirmed && len(files(g)) > 0:
		check = newCommand(pod, g, readFiles(g)...)
	case len(g.Env) > 0:
		check = newCommand(pod, g, readVariables(g))
	}
	if check == nil {
		return finish(s, pod, g, d.Confirmed)
	}

	switch result, busy := s.ResultOf(check); {
	case result == nil && busy:
		return nil
	case result == nil:
		return start(pod, check)
	case result.State == plan.CommandFailed && !d.Repeated:
		// The node may have been behind. A second mismatch has another cause, such as extraEnv, which restarts will not cure.
		again := At(s, g, record.StageNone)
		again.Delivery.Repeated = true
		return plan.Do(recording(pod, g, again))
	default:
		return finish(s, pod, g, result.State == plan.CommandSucceeded)
	}
}

func finish(s *observe.State, pod *observe.Pod, g *observe.GrantState, confirmed bool) *plan.Task {
	done := record.GrantRecord{Has: g.Stored, RotatedAt: metav1.NewTime(s.Now), Proof: v1alpha1.ProofSettled, TrustsSince: g.Record.TrustsSince}
	if confirmed {
		done.Proof = v1alpha1.ProofConfirmed
	}
	if g.Stored.Signer != g.Record.Has.Signer || g.Stored.Bundle != g.Record.Has.Bundle {
		done.TrustsSince = metav1.NewTime(s.Now.Add(plan.TimestampPrecision))
	}
	step := recording(pod, g, done)
	step.Event = plan.Notef("Rotated", "Rotated grant %s of %s in %s", g.Name, g.Container, pod.Name)
	step.Rotations = []plan.RotationResult{{Kind: v1alpha1.ToleratesReload}}
	if g.Stage() == record.StageRestarted {
		step.Rotations[0].Kind = v1alpha1.ToleratesRestart
	}
	return plan.Do(step)
}
