package rotate

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
)

// A kubelet refreshes a pod's files only when it syncs the pod, which left alone takes a minute.
// Any change to the pod makes it sync, so each write of the record below is also a nudge.
const (
	// watchLag is how long a node's watch is given to bring it a changed Secret.
	watchLag = 500 * time.Millisecond
	// settleAfterSync is how long files are given once the node has acknowledged a sync, and
	// settleUnacknowledged how long if it cannot, as before Kubernetes 1.34.
	settleAfterSync      = 2 * time.Second
	settleUnacknowledged = 20 * time.Second

	firstRetry = 100 * time.Millisecond
	lastRetry  = 10 * time.Second

	// syncToleration matches no taint. Changing its seconds is a change of spec, which a kubelet acknowledges.
	syncToleration = v1alpha1.Prefix + "sync"
)

// recording writes a grant's record, and counts the first failure of its delivery.
func recording(pod *observe.Pod, g *observe.GrantState, held record.GrantRecord) plan.Step {
	changed := pod.DeepCopy()
	record.SetGrant(changed, g.ID(), held)
	step := plan.Step{Verb: plan.Patch, Base: pod.Pod, Object: changed}
	if held.Delivery != nil && held.Delivery.Failed() && !g.Delivery().Failed() {
		step.Rotations = []plan.RotationResult{{Kind: g.Tolerates(), Failed: true}}
	}
	return step
}

// At is the grant's record once its delivery enters a stage, or has failed in it once more.
func At(s *observe.State, g *observe.GrantState, next record.Stage) record.GrantRecord {
	d := g.Delivery()
	if d.Failures++; next != d.Stage {
		d.Failures = 0
	}
	d.Stage, d.At = next, metav1.NewMicroTime(s.Now)
	held := g.Record
	held.Delivery = &d
	return held
}

func dueAgain(s *observe.State, d record.Delivery) bool {
	return s.Clock.Reached(d.At.Add(min(firstRetry<<min(uint(d.Failures), 10), lastRetry)))
}

// Deliver plans the next step toward the stored content being on the pod's node.
func Deliver(s *observe.State, pod *observe.Pod, g *observe.GrantState) (task *plan.Task, arrived bool) {
	enter := func(next record.Stage) *plan.Task { return plan.Do(recording(pod, g, At(s, g, next))) }
	d := g.Delivery()
	readable := g.SubPath == "" && pod.Running(g.Container) && len(files(g)) > 0

	switch {
	case s.Unreachable(pod) && g.MountPath != "" && !d.Confirmed && d.Stage != record.StageSyncing:
		// A lost node writes no files, however long it is given. The wait starts again once it is back.
		if d.Stage != record.StageUnreadable {
			task = enter(record.StageUnreadable)
		}
	case d.Stage == record.StageArrived || pod.Spec.NodeName == "":
		return nil, true
	case g.MountPath == "":
		// Variables are read when the container starts, so there is nothing to sync or to read back yet.
		return nil, s.Clock.Reached(g.Stored.Written.Add(watchLag))
	case d.Stage == record.StageNone && readable:
		task = enter(record.StageReading)
	case d.Stage == record.StageReading && readable:
		task = readBack(s, pod, g)
	case d.Stage == record.StageSyncing:
		if pod.Status.ObservedGeneration >= pod.Generation {
			task = enter(record.StageSettling)
		}
	case d.Stage == record.StageSettling:
		settle := settleAfterSync
		if pod.Status.ObservedGeneration == 0 || d.Failures > 0 {
			settle = settleUnacknowledged
		}
		if s.Clock.Reached(d.At.Add(settle)) {
			task = enter(record.StageArrived)
		}
	case s.Clock.Reached(g.Stored.Written.Add(2 * watchLag)):
		// A sync that beat the Secret to the node would do nothing.
		task = plan.Do(askForSync(s, pod, g))
	}
	return task, false
}

func askForSync(s *observe.State, pod *observe.Pod, g *observe.GrantState) plan.Step {
	unacknowledged := At(s, g, record.StageSettling)
	unacknowledged.Delivery.Failures = 1
	if pod.Status.ObservedGeneration == 0 {
		return recording(pod, g, unacknowledged)
	}
	step := recording(pod, g, At(s, g, record.StageSyncing))
	spec := &step.Object.(*corev1.Pod).Spec
	spec.Tolerations = append(slices.DeleteFunc(spec.Tolerations, func(t corev1.Toleration) bool { return t.Key == syncToleration }), corev1.Toleration{
		Key: syncToleration, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(pod.Generation),
	})
	step.IfRefused = new(recording(pod, g, unacknowledged))
	return step
}

// readBack compares the container's files with the Secret, until they match or turn out to be unreadable.
func readBack(s *observe.State, pod *observe.Pod, g *observe.GrantState) *plan.Task {
	read := newCommand(pod, g, readFiles(g)...)
	result, busy := s.ResultOf(read)
	var next record.GrantRecord
	switch {
	case result == nil && !busy && dueAgain(s, g.Delivery()):
		return start(pod, read)
	case result == nil:
		return nil
	case result.State == plan.CommandSucceeded:
		next = At(s, g, record.StageArrived)
		next.Delivery.Confirmed = true
	case result.State == plan.CommandFailed:
		next = At(s, g, record.StageReading)
	default:
		next = At(s, g, record.StageUnreadable)
	}
	return plan.Do(recording(pod, g, next))
}
