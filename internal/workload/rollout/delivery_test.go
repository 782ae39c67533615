package rollout

import (
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/test/framework/model"
)

func TestARemovedKeyIsNotDeliveredUntilItsFileIsGone(t *testing.T) {
	for _, rotation := range []string{`{tolerates: reload, command: [reload]}`, `{tolerates: restart}`} {
		t.Run(rotation, func(t *testing.T) {
			w := newWorld(t, `{replicas: 1, rollout: {drainSeconds: 0}}`)
			w.setSource("s", "first")
			w.sources[grant.SourceRef{Kind: grant.SourceSecret, Name: "s"}].Data["revoked"] = []byte("old")
			w.edit(`{grants: [{name: g, secret: s, mountPath: /g, rotation: ` + rotation + `}]}`)
			w.settle()

			// The node does nothing meanwhile.
			w.setSource("s", "first")
			for range 30 {
				w.operate()
				w.now = w.now.Add(time.Second)
			}
			if said := w.workload.Status.Grants[0]; said.Pending != 1 || said.LastRotationProof != "" || len(record.Of(w.pod("w-0")).Restarts) > 0 {
				t.Fatalf("it went on while the file was there: %s", w)
			}
			w.settle()
			_, kept := w.Running(w.pod("w-0"), "main").Files["/g/revoked"]
			if said := w.workload.Status.Grants[0]; kept || said.LastRotationProof != v1alpha1.ProofConfirmed {
				t.Errorf("the status says %+v, and the key is still loaded: %t", said, kept)
			}
		})
	}
}

func TestFilesDoNotSettleOnALostNode(t *testing.T) {
	w := newWorld(t, `{replicas: 0}`)
	w.OldKubelet = true
	w.setSource("s", "first")
	w.edit(`{replicas: 1, grants: [{name: g, secret: s, mountPath: /g, rotation: {tolerates: reload, command: [reload]}}]}`)
	w.settle()
	w.nodes = map[string]*corev1.Node{model.NodeName: {Status: corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionUnknown}}}}}
	w.setSource("s", "second")
	for range 60 {
		w.operate()
		w.now = w.now.Add(time.Second)
	}
	w.nodes, w.now = nil, w.now.Add(10*time.Second)
	if w.settle(); w.read("w-0") != "second" {
		t.Errorf("it has loaded %q: %s", w.read("w-0"), w)
	}
}

func TestAHungCommandIsStartedOnceAndCountsOnlyForTheContentThatItSaw(t *testing.T) {
	w := newWorld(t, `{replicas: 1}`)
	w.setSource("s", "first")
	w.edit(`{grants: [{name: g, secret: s, mountPath: /g, rotation: {tolerates: reload, command: [hang]}}]}`)
	w.settle()
	starts := 0
	w.before = func(step plan.Step) bool {
		if step.Verb == plan.Exec && step.Command.Programs[0].Argv[0] == "hang" {
			starts++
		}
		return true
	}
	end := func() {
		for i := range w.commands[w.pod("w-0").UID] {
			w.commands[w.pod("w-0").UID][i].State = plan.CommandSucceeded
		}
	}
	for _, value := range []string{"second", "third"} {
		w.setSource("s", value)
		w.run(2 * time.Minute)
		if said := w.condition(v1alpha1.ConditionDegraded); starts != 1 || !strings.Contains(said.Message, "has not ended within 30s") {
			t.Fatalf("it was started %d times: %s", starts, w)
		}
	}
	end()
	if w.run(20 * time.Second); starts != 2 || w.workload.Status.Grants[0].Pending != 1 {
		t.Fatalf("it was started %d times: %s", starts, w)
	}
	// One that is merely slow counts.
	w.run(time.Minute)
	end()
	if w.settle(); starts != 2 || w.workload.Status.Grants[0].Pending != 0 {
		t.Errorf("it was started %d times: %s", starts, w)
	}
}
