package admit

import (
	"slices"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/record"
)

// DeletedClaims keeps a pod on which the data of a deleted claim depends. No container of it is
// restarted either, since a kubelet starts none in a pod whose claim is being deleted.
type DeletedClaims struct{}

// Check implements Gate.
func (DeletedClaims) Check(_ *observe.State, c diff.Change) Verdict {
	return allowIf(c.Kind == diff.Create || c.Kind == diff.Patch || c.Instance.Rebuild || len(c.Instance.Pod.DeletedClaims) == 0)
}

// ClaimsRecorded has what becomes of an instance's claims written on them before its pod goes or comes, so that a quick return cannot outrun it.
type ClaimsRecorded struct{}

// Check implements Gate.
func (ClaimsRecorded) Check(s *observe.State, c diff.Change) Verdict {
	if c.Instance.Surplus && !s.SpecInvalid() {
		return allowIf(!s.HasClaimsInUse(c.Instance.Name))
	}
	if c.Kind != diff.Create {
		return allow()
	}
	for _, volume := range c.Target.Volumes {
		switch found, exists := s.Claim(c.Instance.Name, volume.Name); {
		case !exists:
		case found.DeletionTimestamp != nil:
			return wait(v1alpha1.ReasonStarting, "%s waits for its old claim %s to go", c.Instance.Name, found.Name)
		case found.Use != record.InUse:
			return allowIf(false)
		}
	}
	return allow()
}

// SupersededClaims keeps a pod on its revision until a claim that could not be bound is deleted. That revision is what shows that its size and class were ours.
type SupersededClaims struct{}

// Check implements Gate.
func (SupersededClaims) Check(s *observe.State, c diff.Change) Verdict {
	return allowIf(!c.Updates() || s.SpecInvalid() || !slices.ContainsFunc(s.ClaimsOf[c.Instance.Name], func(found observe.Claim) bool {
		return found.DeletionTimestamp == nil && c.Instance.Supersedes(found)
	}))
}
