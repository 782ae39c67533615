package rollout

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/grant"
)

func grantedWorld(t *testing.T, tolerates, more string) *world {
	w := newWorld(t)
	w.setSource("a", "1")
	w.edit(`{grants: [{name: g, secret: a, keys: [key], mountPath: /g, rotation: {tolerates: ` + tolerates + `}}]}`)
	w.settle()
	w.edit(more)
	w.settle()
	return w
}

// editOfA sets keys of Secret a.
func (w *world) editOfA(data map[string][]byte) SourceEdits {
	ref := grant.SourceRef{Kind: grant.SourceSecret, Name: "a"}
	return SourceEdits{Before: grant.Contents{Sources: map[grant.SourceRef]grant.Source{ref: w.sources[ref]}}, After: grant.Contents{Sources: map[grant.SourceRef]grant.Source{ref: {Data: data}}}}
}

func TestARotationIsPendingFromTheChangeUntilEveryContainerHasIt(t *testing.T) {
	for _, tolerates := range []string{"restart", "reload", "replace"} {
		t.Run(tolerates, func(t *testing.T) {
			w := grantedWorld(t, tolerates, `{}`)
			if pending := PendingRotations(w.snapshot()); len(pending) > 0 {
				t.Fatalf("at rest, %v are pending", pending)
			}
			w.setSource("a", "2")
			if pending := PendingRotations(w.snapshot()); len(pending) != 3 || pending[0].Method != v1alpha1.Tolerance(tolerates) {
				t.Fatalf("before the operator has looked, %v are pending", pending)
			}
			for i := 0; len(PendingRotations(w.snapshot())) > 0 || len(w.up()) < 3; i++ {
				if w.run(time.Millisecond); i > 500 {
					t.Fatalf("it never ends: %s", w)
				}
			}
			for _, name := range w.up() {
				if got, err := w.Exec("ns", name, "main", []string{"cat", "/g/key"}); string(got) != "2" || tolerates != "reload" && w.read(name) != "2" {
					t.Errorf("nothing is pending, but %s has %q (%v), and started with %q", name, got, err, w.read(name))
				}
			}
		})
	}
}

func TestAPreviewOfNewContentIsWhatThenHappens(t *testing.T) {
	for _, each := range []struct{ tolerates, spec, want string }{
		{"restart", `{}`, "restart main"},
		{"restart", `{rollout: {inPlace: false}}`, "replace"},
		{"restart", `{rollout: {paused: true}}`, "restart main"},
		{"restart", `{rollout: {manual: true}}`, "nothing, rollout.manual restart main"},
		{"replace", `{}`, "replace"},
		{"reload", `{}`, "nothing"},
		{"ignore", `{}`, "nothing"},
	} {
		t.Run(each.tolerates+each.spec, func(t *testing.T) {
			w := grantedWorld(t, each.tolerates, each.spec)
			before, s := w.pod("w-2"), w.snapshot()
			s.Secrets = nil
			if _, changes := PreviewEdits(s, s.Workload, w.editOfA(map[string][]byte{"key": []byte("1"), "unused": nil})); len(changes) > 0 {
				t.Errorf("a key that nothing uses gives %v", changes)
			}
			forecast, changes := PreviewEdits(s, s.Workload, w.editOfA(map[string][]byte{"key": []byte("2"), "unused": nil}))
			if len(changes) != 3 || !slices.Equal(changes[2].Keys, []string{"key"}) || changes[2].Method != v1alpha1.Tolerance(each.tolerates) {
				t.Errorf("the changes are %v", changes)
			}
			last := forecast.Instances[2]
			said := []string{brief(last.Effect)}
			for _, held := range last.Held {
				said = append(said, brief(held))
			}
			if got := strings.Join(said, ", "); got != each.want {
				t.Errorf("it says %q, want %q", got, each.want)
			}

			w.setSource("a", "2")
			w.run(time.Minute)
			if action, restarted := happened(before, w.pod("w-2")); action != last.Action || !slices.Equal(restarted, last.Containers) {
				t.Errorf("forecast %s, but saw %s %v", said, action, restarted)
			}
		})
	}
}

func TestTakingContentBackDisturbsOnlyWhatHasIt(t *testing.T) {
	w := grantedWorld(t, "restart", `{}`)
	w.setSource("a", "2")
	for i := 0; w.read("w-2") != "2"; i++ {
		if w.run(time.Millisecond); i > 100 {
			t.Fatalf("it never begins: %s", w)
		}
	}
	_, changes := PreviewEdits(w.snapshot(), w.workload, w.editOfA(map[string][]byte{"key": []byte("1")}))
	if len(changes) != 1 || changes[0].Instance != "w-2" {
		t.Errorf("the changes are %v", changes)
	}
}
