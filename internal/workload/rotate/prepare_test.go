package rotate_test

import (
	"testing"
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/rotate"
	f "github.com/podstead/podstead/test/framework/fixture"
	"github.com/podstead/podstead/test/framework/model"
)

func TestPrepareWaitsForTheWindowThatItsRestartsNeed(t *testing.T) {
	stored := f.Add(func(s *observe.State) model.Object { return rotate.Prepare(s).Tasks[0].Steps[0].Object })
	for _, r := range []struct {
		tolerates string
		after     time.Duration
		held      bool
	}{{"restart", 0, true}, {"replace", 0, true}, {"restart", 2 * time.Hour, false}, {"reload", 0, false}} {
		spec := f.Password + `rollout: {windows: [{from: "02:00", to: "03:00"}]},`
		prepared := f.Edit(`grants: [{rotation: {tolerates: ` + r.tolerates + `, prepare: {key: key, command: [alter]}}}]`)
		out := rotate.Prepare(f.State(t, spec, f.Given{prepared, stored, f.ChangeSecret, f.After(r.after)}))
		if held := out.Findings[0].Reason == v1alpha1.ReasonWaitingForWindow; held != r.held || held != (len(out.Tasks) == 0) {
			t.Errorf("%s after %s: %d tasks, and %v", r.tolerates, r.after, len(out.Tasks), out.Findings)
		}
	}
}
