package rollout

import (
	"testing"
	"time"
)

func TestAZoneIsReplacedWhereAPodWouldChangeInPlace(t *testing.T) {
	editing := func(fragment string) func(*world) { return func(w *world) { w.edit(fragment) } }
	for name, change := range map[string]func(*world){
		"an image":          editing(`{image: "app:2"}`),
		"a sidecar's image": editing(`{sidecars: [{image: "side:2"}]}`),
		"a size":            editing(`{memory: 3Gi}`),
		"a restart":         func(w *world) { w.edit(`{restarts: [{at: "` + w.now.Format(time.RFC3339) + `"}]}`) },
		"a rotation":        func(w *world) { w.setSource("s", "second") },
	} {
		for system, wantReplaced := range map[string]bool{"linux": false, "illumos": true} {
			t.Run(name+" on "+system, func(t *testing.T) {
				w := worldWithSecret(t, `{replicas: 1, placement: {os: `+system+`}}`)
				w.run(time.Minute)
				before := w.pod("w-0").UID
				change(w)
				w.run(time.Minute)
				if w.settle(); (w.pod("w-0").UID != before) != wantReplaced {
					t.Errorf("replaced is %v: %s", !wantReplaced, w)
				}
			})
		}
	}
}
