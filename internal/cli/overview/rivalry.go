package overview

import (
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/podstead/podstead/api/v1alpha1"
)

// rivalryGrace lets a database demote an old leader by itself, as after a failover.
const rivalryGrace = 10 * time.Second

// Rivalry times how long several instances have said that they lead. The operator then disturbs
// nothing, and need never report Stalled, so whoever waits for it has to give up.
type Rivalry struct {
	since time.Time
}

// Check is given each newer view of the Workload, and fails once the rivalry has lasted.
func (r *Rivalry) Check(seen *Workload, now time.Time) error {
	// In a rollout, the other conditions may have another reason.
	degraded := meta.FindStatusCondition(seen.Conditions, v1alpha1.ConditionDegraded)
	switch {
	case seen.State == Unobserved || degraded == nil || degraded.Reason != v1alpha1.ReasonMultipleLeaders:
		r.since = time.Time{}
	case r.since.IsZero():
		r.since = now
	case now.Sub(r.since) >= rivalryGrace:
		return fmt.Errorf("%s has several leaders: %s", seen.Name, Cause{degraded.Reason, degraded.Message})
	}
	return nil
}
