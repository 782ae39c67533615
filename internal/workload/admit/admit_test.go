package admit_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/podstead/podstead/internal/workload/admit"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	f "github.com/podstead/podstead/test/framework/fixture"
)

// describe gives each decision's instance and outcome, the reasons for the status, and what else it takes.
func describe(decisions admit.Decisions) string {
	var all []string
	for _, d := range decisions {
		words := []string{d.Instance.Name, [...]string{admit.Allow: "goes", admit.Wait: "waits", admit.Hold: "is held"}[d.Outcome]}
		for _, finding := range d.Findings {
			words = append(words, "("+[...]string{plan.Stalled: "stalled: ", plan.Stale: "stale: "}[finding.Severity]+finding.Reason+")")
		}
		switch use := d.Budget; {
		case use.Reserve != nil:
			words = append(words, "on budget "+use.Reserve.Name)
		case use.RemoveFrom != nil:
			words = append(words, "to leave budget "+use.RemoveFrom.Name)
		case use.Blocked:
			words = append(words, "blocked")
		}
		if d.Placeholder != nil && d.Placeholder.Create != nil {
			name := d.Placeholder.Create.Name
			words = append(words, "and asks to "+name[strings.LastIndex(name, "-")+1:])
		}
		all = append(all, strings.Join(words, " "))
	}
	return strings.Join(all, ", ")
}

// gate is one that a test makes up.
type gate func(diff.Change) admit.Verdict

func (g gate) Check(_ *observe.State, c diff.Change) admit.Verdict { return g(c) }

func says(outcome admit.Outcome, reason string, of func(diff.Change) bool) gate {
	return func(c diff.Change) admit.Verdict {
		if !of(c) {
			return admit.Verdict{}
		}
		return admit.Verdict{Outcome: outcome, Findings: []plan.Finding{plan.Findingf(plan.Waiting, reason, "")}}
	}
}

func TestAdmit(t *testing.T) {
	type gates = []admit.Gate
	always := func(diff.Change) bool { return true }
	w2 := func(c diff.Change) bool { return c.Instance.Name == "w-2" }
	revises := func(c diff.Change) bool { return c.Revises }
	// The whole restarts both containers on a new revision. Its fallbacks leave out the revision, and then main.
	const layered = one + f.Password + f.SidecarPassword
	layers := f.Given{newImage, f.ChangeSecret, f.After(time.Minute)}

	for _, r := range []struct {
		name, spec string
		given      f.Given
		gates      gates
		want       string
		// chosen is the index of the decision that stands for the first instance.
		chosen int
	}{
		{"no gate", ``, f.Given{newImage}, nil, "w-2 goes, w-1 goes, w-0 goes", 0},
		{"the first refusal ends it, and keeps earlier findings", one, f.Given{newImage},
			gates{says(admit.Allow, "A", always), says(admit.Hold, "B", always), says(admit.Wait, "C", always)}, "w-0 is held (A) (B)", 0},
		{"a later refusal uses up no count", ``, f.Given{newImage},
			gates{&admit.MaxUnavailable{}, says(admit.Wait, "No", w2)}, "w-2 waits (No), w-1 goes, w-0 waits", 0},
		{"what an earlier gate asks for is kept", one + f.Budget, f.Given{newImage},
			gates{&admit.DisruptionBudget{}, says(admit.Allow, "A", always)}, "w-0 goes (A) on budget w", 0},
		{"no fallback is tried if the whole may go", layered, layers, nil, "w-0 goes", 0},
		{"the first fallback that may go is the last tried", layered, layers, gates{says(admit.Wait, "No", revises)}, "w-0 waits (No), w-0 goes", 1},
		{"a later fallback", layered, layers, gates{says(admit.Wait, "No", diff.Change.Interrupts)}, "w-0 waits (No), w-0 waits (No), w-0 goes", 2},
		{"with none allowed, the whole stands", layered, layers, gates{says(admit.Wait, "No", always)}, "w-0 waits (No), w-0 waits (No), w-0 waits (No)", 0},
		{"a fallback is counted", two + f.Password, layers,
			gates{says(admit.Wait, "No", revises), &admit.MaxUnavailable{}}, "w-1 waits (No), w-1 goes, w-0 waits (No), w-0 waits", 1},
	} {
		t.Run(r.name, func(t *testing.T) {
			s := f.State(t, r.spec, r.given)
			changes := diff.Diff(s, diff.Detectors{Updates: []diff.Detector{diff.Revision, diff.Rotations}, Fallbacks: []diff.Fallback{diff.WithoutRevision, diff.SidecarsOnly}})
			slices.SortFunc(changes, func(a, b diff.Change) int { return cmp.Compare(b.Instance.Ordinal, a.Instance.Ordinal) })
			f.Unchanged(t, changes)
			decisions := admit.Admit(s, changes, r.gates)
			if got := describe(decisions); got != r.want {
				t.Fatalf("\n got %s\nwant %s", got, r.want)
			}
			if decisions.ByInstance()[changes[0].Instance] != &decisions[r.chosen] {
				t.Errorf("ByInstance did not choose decision %d", r.chosen)
			}
		})
	}
}
