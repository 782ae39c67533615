package rollout

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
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
	// deliveryPatience is how long a restart waits for its files before the pod is replaced.
	deliveryPatience = 2 * time.Minute

	firstRetry = 100 * time.Millisecond
	lastRetry  = 10 * time.Second

	// syncToleration matches no taint. Changing its seconds is a change of spec, which a kubelet acknowledges.
	syncToleration = v1alpha1.Prefix + "sync"
)

type stage string

// The stages of a delivery. It is read back from the container or, where it cannot be, goes from blind to settling.
const (
	stageNone      stage = ""
	stageReading   stage = "reading"
	stageBlind     stage = "blind"
	stageSyncing   stage = "syncing"
	stageSettling  stage = "settling"
	stageArrived   stage = "arrived"
	stageRestarted stage = "restarted"
)

// delivery follows one version of a Secret into a container.
type delivery struct {
	Version metav1.MicroTime `json:"version"`
	Stage   stage            `json:"stage,omitempty"`
	// At is when the stage began, or was last tried. Failures counts its tries.
	At       metav1.MicroTime `json:"at"`
	Failures int              `json:"failures,omitempty"`
	// Confirmed is set once the files have been read back.
	Confirmed bool `json:"confirmed,omitempty"`
	// Repeated is set once a restart has had to be done again.
	Repeated bool `json:"repeated,omitempty"`
}

// delivery is that of the stored version. An older one is void.
func (h *holding) delivery() delivery {
	if d := h.held.Delivery; d != nil && d.Version.Equal(&h.stored.Written) {
		return *d
	}
	return delivery{Version: h.stored.Written}
}

func (h *holding) stage() stage {
	return h.delivery().Stage
}

func (h *holding) recording(pod *pod, held heldGrant) *Step {
	changed := pod.DeepCopy()
	hold(changed, h.ID(), held)
	return &Step{Verb: Patch, Base: pod.Pod, Object: changed, Rotations: h.failure(held)}
}

// at is the grant's record once its delivery enters a stage, or has failed in it once more.
func (p *planner) at(h *holding, next stage) heldGrant {
	d := h.delivery()
	if d.Failures++; next != d.Stage {
		d.Failures = 0
	}
	d.Stage, d.At = next, metav1.NewMicroTime(p.Now)
	held := h.held
	held.Delivery = &d
	return held
}

func (p *planner) dueAgain(d delivery) bool {
	return p.reached(d.At.Add(min(firstRetry<<min(uint(d.Failures), 10), lastRetry)))
}

// deliver plans the next step toward the stored content being on the pod's node.
func (p *planner) deliver(pod *pod, h *holding) (task *Task, arrived bool) {
	enter := func(next stage) *Step { return h.recording(pod, p.at(h, next)) }
	just := func(step *Step) (*Task, bool) { return &Task{Steps: []Step{*step}}, false }
	d := h.delivery()
	readable := h.SubPath == "" && pod.running(h.Container) && len(h.files()) > 0

	switch {
	case d.Stage == stageArrived || pod.Spec.NodeName == "":
		return nil, true
	case h.MountPath == "":
		// Variables are read when the container starts, so there is nothing to sync or to read back yet.
		return nil, p.reached(h.stored.Written.Add(watchLag))
	case d.Stage == stageNone && readable:
		return just(enter(stageReading))
	case d.Stage == stageReading && readable:
		return p.readBack(pod, h), false
	case d.Stage == stageSyncing:
		if pod.Status.ObservedGeneration < pod.Generation {
			return nil, false
		}
		return just(enter(stageSettling))
	case d.Stage == stageSettling:
		settle := settleAfterSync
		if pod.Status.ObservedGeneration == 0 || d.Failures > 0 {
			settle = settleUnacknowledged
		}
		if !p.reached(d.At.Add(settle)) {
			return nil, false
		}
		return just(enter(stageArrived))
	case !p.reached(h.stored.Written.Add(2 * watchLag)):
		// A sync that beat the Secret to the node would do nothing.
		return nil, false
	default:
		return just(p.askForSync(pod, h))
	}
}

func (p *planner) askForSync(pod *pod, h *holding) *Step {
	unacknowledged := p.at(h, stageSettling)
	unacknowledged.Delivery.Failures = 1
	if pod.Status.ObservedGeneration == 0 {
		return h.recording(pod, unacknowledged)
	}
	step := h.recording(pod, p.at(h, stageSyncing))
	spec := &step.Object.(*corev1.Pod).Spec
	spec.Tolerations = append(slices.DeleteFunc(spec.Tolerations, func(t corev1.Toleration) bool { return t.Key == syncToleration }), corev1.Toleration{
		Key: syncToleration, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(pod.Generation),
	})
	step.IfRefused = h.recording(pod, unacknowledged)
	return step
}

// readBack compares the container's files with the Secret, until they match or turn out to be unreadable.
func (p *planner) readBack(pod *pod, h *holding) *Task {
	read := h.command(pod, h.readFiles()...)
	result, busy := p.resultOf(read)
	var next heldGrant
	switch {
	case result == nil && !busy && p.dueAgain(h.delivery()):
		return startCommand(pod, read)
	case result == nil:
		return nil
	case result.State == CommandSucceeded:
		next = p.at(h, stageArrived)
		next.Delivery.Confirmed = true
	case result.State == CommandFailed:
		next = p.at(h, stageReading)
	default:
		next = p.at(h, stageBlind)
	}
	return &Task{Steps: []Step{*h.recording(pod, next)}}
}

// reload runs the grant's command, if it has one, and finishes the rotation.
func (p *planner) reload(pod *pod, h *holding) *Task {
	d := h.delivery()
	if h.Rotation == nil || len(h.Rotation.Command) == 0 || !pod.running(h.Container) {
		return p.finish(pod, h, d.Confirmed)
	}
	command := h.command(pod, Program{Argv: h.Rotation.Command})
	result, busy := p.resultOf(command)
	switch {
	case result == nil && !busy && (d.Failures == 0 || p.dueAgain(d)):
		return startCommand(pod, command)
	case result == nil, busy && d.Failures > 0:
		return nil
	case result.State == CommandSucceeded:
		return p.finish(pod, h, d.Confirmed)
	}
	again := h.recording(pod, p.at(h, stageArrived))
	again.Failure = &Note{v1alpha1.ReasonRotationFailing, fmt.Sprintf("In %s, rotation.command of grant %s of %s %s", pod.Name, h.Name, h.Container, result.Detail)}
	return &Task{Steps: []Step{*again}}
}

// checkRestart reads back what could not be read before the restart, and finishes the rotation.
func (p *planner) checkRestart(pod *pod, h *holding) *Task {
	d := h.delivery()
	var check *Command
	switch {
	case pod.restartUndone(h.Container), !pod.running(h.Container) && p.retrying(pod, h.Container):
		return nil
	case !pod.running(h.Container):
	case !d.Confirmed && len(h.files()) > 0:
		check = h.command(pod, h.readFiles()...)
	case len(h.Env) > 0:
		check = h.command(pod, h.readVariables())
	}
	if check == nil {
		return p.finish(pod, h, d.Confirmed)
	}

	switch result, busy := p.resultOf(check); {
	case result == nil && busy:
		return nil
	case result == nil:
		return startCommand(pod, check)
	case result.State == CommandFailed && !d.Repeated:
		// The node may have been behind. A second mismatch has another cause, such as extraEnv, which restarts will not cure.
		again := p.at(h, stageNone)
		again.Delivery.Repeated = true
		return &Task{Steps: []Step{*h.recording(pod, again)}}
	default:
		return p.finish(pod, h, result.State == CommandSucceeded)
	}
}

func (p *planner) finish(pod *pod, h *holding, confirmed bool) *Task {
	done := heldGrant{Has: h.stored, RotatedAt: metav1.NewTime(p.Now), Proof: v1alpha1.ProofSettled, TrustsSince: h.held.TrustsSince}
	if confirmed {
		done.Proof = v1alpha1.ProofConfirmed
	}
	if h.stored.Signer != h.held.Has.Signer || h.stored.Bundle != h.held.Has.Bundle {
		done.TrustsSince = metav1.NewTime(p.Now.Add(timestampGrain))
	}
	step := h.recording(pod, done)
	step.Event = &Note{"Rotated", fmt.Sprintf("Rotated grant %s of %s in %s", h.Name, h.Container, pod.Name)}
	step.Rotations = []RotationResult{{Kind: v1alpha1.ToleratesReload}}
	if h.stage() == stageRestarted {
		step.Rotations[0].Kind = v1alpha1.ToleratesRestart
	}
	return &Task{Steps: []Step{*step}}
}
