package simulation

import (
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

// tool is the user's program, which runs in the containers of Jobs.
type tool struct {
	w     *world
	disks model.Disks
	// runs are in the order in which they began.
	runs []*run
	// faults is the chance, in percent, that a run fails or hangs during chaos. fate, if set, is that of every run.
	faults int
	fate   state
	// longest is how long a run may take.
	longest time.Duration
	// beginning is called before a run's first write.
	beginning func(*run)
}

// run is that of one container.
type run struct {
	pod *corev1.Pod
	id  string
	job types.UID
	// step is the container's name. A verification has a restore first.
	kind, step v1alpha1.JobKind
	claims     []*corev1.PersistentVolumeClaim
	// source is the instance that a backup reads, and sourceRun its main container at the start.
	source, sourceRun string
	fate              state
	// sound is set if it has done all of its work.
	toldToStop, over, sound bool
}

const (
	gracePeriod      = 30 * time.Second
	annotationForJob = v1alpha1.Prefix + "for-job"
)

var jobKinds = []v1alpha1.JobKind{v1alpha1.JobBackup, v1alpha1.JobVerify, v1alpha1.JobRestore}

func newTool(w *world) *tool {
	return &tool{w: w, disks: model.Disks{}, longest: 5 * time.Second, beginning: func(*run) {}}
}

func kindOfJob(object model.Object) v1alpha1.JobKind {
	return v1alpha1.JobKind(object.GetLabels()[v1alpha1.LabelJob])
}

func forJob(object model.Object) bool {
	return object.GetAnnotations()[annotationForJob] != ""
}

// ofJob is true of a Job, of its pod, and of what was made for it and is still no instance's.
func ofJob(change model.Change) bool {
	return kindOfJob(change.Object()) != "" || forJob(change.Object())
}

func (t *tool) watch(change model.Change) {
	pod, isPod := change.Object().(*corev1.Pod)
	if !isPod || !model.RunsOnce(pod) {
		return
	}
	working := model.AtWork(pod)
	if change.After == nil || pod.Status.Phase == corev1.PodFailed {
		working = nil
	}
	for _, r := range t.running() {
		if r.pod.UID == pod.UID && (working == nil || working.ContainerID != r.id) {
			r.over = true
		}
	}
	if working == nil {
		return
	}
	if !slices.ContainsFunc(t.runs, func(r *run) bool { return r.id == working.ContainerID }) {
		t.begin(pod, working)
	}
	for _, r := range t.running() {
		if r.pod.UID == pod.UID && pod.DeletionTimestamp != nil && !r.toldToStop {
			r.toldToStop = true
			t.endAfter(r, t.w.upTo(pick(t.w, 100*time.Millisecond, time.Second, gracePeriod)))
		}
	}
}

func (t *tool) running() (runs []*run) {
	for _, r := range t.runs {
		if !r.over {
			runs = append(runs, r)
		}
	}
	return runs
}

func (t *tool) begin(pod *corev1.Pod, container *corev1.ContainerStatus) {
	w := t.w
	r := &run{
		pod: pod, id: container.ContainerID, job: types.UID(pod.Labels[batchv1.ControllerUidLabel]),
		kind: kindOfJob(pod), step: v1alpha1.JobKind(container.Name), claims: w.ClaimsOf(pod), fate: t.fate,
	}
	r.source, _, _ = strings.Cut(model.Variable(pod, "SOURCE"), ".")
	if source := w.pod(r.source); source != nil {
		r.sourceRun = mainRun(source)
	}
	if r.fate == "" && w.inChaos && w.chance(t.faults) {
		r.fate = pick(w, toolFailed, toolFailed, toolHung)
	}
	t.beginning(r)
	if t.runs = append(t.runs, r); r.step == v1alpha1.JobRestore {
		for _, claim := range r.claims {
			t.disks.Begin(claim.UID, model.Variable(pod, "FROM"))
		}
	}
	if w.reached[r.fate] = true; r.fate != toolHung {
		t.endAfter(r, w.upTo(t.longest))
	}
}

// mainRun is empty unless main runs, be it on a lost node.
func mainRun(pod *corev1.Pod) string {
	if status := model.StatusOf(pod, v1alpha1.MainContainer); status.State.Running != nil {
		return status.ContainerID
	}
	return ""
}

// endAfter is the worst of tools: it mostly exits with 0 when it is told to stop, or when its input ends early.
func (t *tool) endAfter(r *run, delay time.Duration) {
	w := t.w
	w.schedule("", byNode, delay, func() {
		if r.over {
			return
		}
		pod, source := w.pod(r.pod.Name), w.pod(r.source)
		if w.Lost(pod.Spec.NodeName) {
			t.endAfter(r, 10*time.Second)
			return
		}
		var code int32
		switch cutShort := r.source != "" && (source == nil || r.sourceRun == "" || mainRun(source) != r.sourceRun); {
		case r.toldToStop:
			code = pick[int32](w, 0, 0, 143)
			w.note(stoppedWithZero, code == 0)
		case r.fate == toolFailed, source != nil && w.Lost(source.Spec.NodeName):
			code = 1
		case cutShort:
			w.reached[truncated] = true
		default:
			r.sound = true
		}
		if w.say("%s of %s exits with %d, sound=%t", r.step, pod.Name, code, r.sound); r.sound && r.step == v1alpha1.JobRestore {
			for _, claim := range r.claims {
				t.disks.Complete(claim.UID)
			}
		}
		w.Exit(pod, code)
	})
}

// mend lets those that hang go on.
func (t *tool) mend() {
	t.fate = ""
	for _, r := range t.running() {
		if r.fate == toolHung {
			r.fate = ""
			t.endAfter(r, t.w.upTo(t.longest))
		}
	}
}
