package rollout

import (
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

// runWithBrokenMain has main of w-0 crash whatever it is given, and side crash on bad content. It ends with w-0 down, and returns what Ready says.
func (w *world) runWithBrokenMain(period time.Duration) string {
	crash := func() {
		for _, pod := range all[corev1.Pod](w) {
			if side := w.Running(pod, "side"); side != nil && hasBadContent(pod, side) {
				w.crash(pod.Name, "side")
			}
		}
		if w.pod("w-0") != nil {
			w.crash("w-0", "main")
		}
	}
	w.runWith(period, crash)
	crash()
	w.operate()
	return w.condition(v1alpha1.ConditionReady).Message
}

func TestAChangeIsNotBlamedForAnInstanceThatWasDownBeforeIt(t *testing.T) {
	rotate := func(w *world) { w.setSource("s", "second") }
	const known, unknown = "it was failing before it got the new content; see `kubectl -n ns logs w-0 -c main`", "if the change broke it, correct "
	for name, c := range map[string]struct {
		start  string
		change func(*world)
		want   string
	}{
		"content": {`{}`, rotate, known},
		// The pod's record cannot tell these from a change that broke it.
		"content after an earlier restart": {`{image: "app:2"}`, rotate, unknown + "Secret s"},
		"content that needs a pod":         {`{grants: [{rotation: {tolerates: replace}}]}`, rotate, unknown + "Secret s"},
		"an image":                         {`{}`, func(w *world) { w.edit(`{image: "app:2"}`) }, unknown + "the spec"},
		"a new pod":                        {`{}`, func(w *world) { w.edit(`{args: [new]}`) }, unknown + "the spec"},
	} {
		t.Run(name, func(t *testing.T) {
			w := worldWithSecret(t, defaultCanary)
			w.edit(c.start)
			w.settle()
			w.runWithBrokenMain(time.Minute)
			c.change(w)
			said := w.runWithBrokenMain(2 * time.Minute)
			if !strings.HasPrefix(said, "w-0 is not serving: container main exited") || !strings.Contains(said, "until it serves") ||
				!strings.Contains(said, c.want) || c.want == known && strings.Contains(said, "correct") {
				t.Errorf("it says %q", said)
			}
		})
	}
}

func TestContentStaysSuspectWhenTheNewPodThatItBrokeIsRestarted(t *testing.T) {
	w := worldWithSecret(t, defaultCanary)
	w.setSource("s", "bad")
	w.runCrashing(time.Minute, "main", 0, hasBadContent)
	w.Fail(w.pod("w-2"))
	w.runCrashing(time.Minute, "main", 0, hasBadContent)
	w.edit(`{image: "app:2"}`)
	w.runCrashing(2*time.Minute, "main", 0, hasBadContent)
	if said := w.condition(v1alpha1.ConditionReady).Message; !strings.Contains(said, "correct Secret s") {
		t.Errorf("it says %q", said)
	}
}

func TestAHaltedSidecarDoesNotHideAnInstanceThatIsDown(t *testing.T) {
	w := newWorld(t, defaultCanary)
	w.setSource("s", "first")
	w.edit(`{sidecars: [{grants: [{name: g, secret: s, mountPath: /g}]}]}`)
	w.settle()
	w.runWithBrokenMain(time.Minute)
	w.setSource("s", "bad")
	// The second is past the progress deadline.
	for _, period := range []time.Duration{2 * time.Minute, 15 * time.Minute} {
		before, after, _ := strings.Cut(w.runWithBrokenMain(period), "sidecar restarts are halted")
		if !strings.Contains(before, "w-0 is not serving: container main exited") || !strings.Contains(after, "correct Secret s") {
			t.Errorf("after %s it says %v", period, w.condition(v1alpha1.ConditionReady))
		}
	}
}

func TestASidecarThatTheNodeLostIsNotFailing(t *testing.T) {
	for _, waiting := range []*corev1.ContainerStateWaiting{nil, {Reason: "ContainerCreating"}} {
		s := newNodeWorld(t)
		claim := model.Find[corev1.PersistentVolumeClaim](s.Objects, "ns", "data-w-1").DeepCopy()
		claim.Status.Phase = corev1.ClaimLost
		s.Put(claim)
		s.change("w-1", func(pod *corev1.Pod) {
			for i := range pod.Status.ContainerStatuses {
				lost := &pod.Status.ContainerStatuses[i]
				lost.Ready = false
				lost.State = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ContainerID: lost.ContainerID, ExitCode: 137, Reason: "ContainerStatusUnknown"}}
				if waiting != nil {
					lost.LastTerminationState, lost.State = lost.State, corev1.ContainerState{Waiting: waiting}
				}
			}
			s.SetReady(pod, false)
		})
		s.pass()
		if s.condition(v1alpha1.ConditionReady).Reason != v1alpha1.ReasonVolumeUnavailable || s.condition(v1alpha1.ConditionDegraded).Reason != v1alpha1.ReasonAsExpected {
			t.Errorf("it says %v", s.workload.Status.Conditions)
		}
	}
}
