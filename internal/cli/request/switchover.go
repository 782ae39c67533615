package request

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/overview"
)

// Switchover is an entry of spec.switchovers. From led when it was made.
type Switchover struct {
	At       time.Time
	From, To string
}

// Check implements Request. Like the operator, it takes any leader that has got its label since At for the end.
func (r *Switchover) Check(spec *v1alpha1.WorkloadSpec, seen *overview.Workload) (Progress, error) {
	leader := seen.Instance(seen.Leader)
	switch {
	case leader.ReplicationRole != v1alpha1.RoleLeader:
		return Progress{Line: "waiting for a new leader"}, nil
	case leader.Name == r.To:
	case leader.RoleSince.Before(r.At):
		if !slices.ContainsFunc(spec.Switchovers, func(each v1alpha1.Switchover) bool { return !each.At.Time.Before(r.At) }) {
			return Progress{}, errors.New("the request was removed from spec.switchovers, and " + leader.Name + " still leads")
		}
		r.From = leader.Name
		return Progress{Line: leader.Name + " still leads"}, nil
	case r.To != "":
		return Progress{}, fmt.Errorf("the database made %s the leader, not %s; see its logs, and run this again", leader.Name, r.To)
	case leader.Name == r.From:
		return Progress{}, fmt.Errorf("the database made %s the leader again; see its logs, and run this again", leader.Name)
	}
	return Progress{Line: leader.Name + " leads", Done: true}, nil
}

// Withdrawal implements Request.
func (r *Switchover) Withdrawal(workload string) string {
	return fmt.Sprintf("The request stays in spec.switchovers. To withdraw it, run `podstead switchover %s --to %s`.", workload, r.From)
}
