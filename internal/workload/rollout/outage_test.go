package rollout

import (
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/internal/workload/observe"
)

func (w *world) podUIDs() (uids []types.UID) {
	for _, pod := range all[corev1.Pod](w) {
		uids = append(uids, pod.UID)
	}
	return uids
}

// outage stops the operator and the node for an hour. The operator is back first.
func (w *world) outage() {
	w.now = w.now.Add(time.Hour)
	w.since = w.now
	for range 3 {
		w.operate()
	}
}

func TestAnOutageAtAnyStepTurnsNoChangeInPlaceIntoAnEviction(t *testing.T) {
	for name, change := range map[string]func(*world){
		"a resize":    func(w *world) { w.edit(`{memory: 2Gi}`) },
		"a new image": func(w *world) { w.edit(`{image: "app:2"}`) },
		"a rotation":  func(w *world) { w.setSource("s", "second") },
	} {
		for turns := range 20 {
			w := worldWithSecret(t, `{replicas: 1}`)
			before := w.podUIDs()
			change(w)
			w.run(time.Duration(turns) * 700 * time.Millisecond)
			w.operate()
			w.outage()
			// A drain that began in error would be called off once the node caught up, unless it is slow to.
			for range 5 {
				w.now = w.now.Add(3 * time.Second)
				w.operate()
			}
			if w.settle(); !slices.Equal(w.podUIDs(), before) {
				t.Errorf("an outage %d turns into %s had the pod replaced", turns, name)
			}
		}
	}
}

func TestADrainIsNotServedDuringAnOutage(t *testing.T) {
	w := newWorld(t, `{replicas: 1}`)
	w.edit(`{image: "app:2"}`)
	for (&observe.Pod{Pod: w.pod("w-0")}).Ready() {
		w.run(time.Millisecond)
	}
	if w.outage(); w.pod("w-0").Spec.Containers[0].Image != "app:1" {
		t.Error("main was restarted before the Services could drop it")
	}
	w.settle()
}
