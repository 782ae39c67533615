package rollout

import (
	"testing"
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
)

func TestRotationAndRepairGoOnWhileTheSpecIsInvalid(t *testing.T) {
	for _, fault := range []string{`{memory: "0"}`, `{rollout: {windows: [{from: "12:00", to: "13:00", timeZone: Berlin}]}}`} {
		w := newWorld(t)
		w.setSource("s", "old")
		w.edit(`{grants: [{name: g, secret: s, mountPath: /g}]}`)
		w.settle()
		w.edit(fault)
		w.evict("w-0")
		w.setSource("s", "new")
		w.run(5 * time.Minute)
		if len(w.up()) != 3 || w.condition(v1alpha1.ConditionStalled).Reason != v1alpha1.ReasonInvalidSpec {
			t.Fatalf("with %s: %s", fault, w)
		}
		for _, name := range w.up() {
			if got := w.read(name); got != "new" {
				t.Errorf("with %s, %s has %q", fault, name, got)
			}
		}
	}
}
