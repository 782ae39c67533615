package request

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/overview"
)

// Rebuild is an entry of spec.rebuilds.
type Rebuild struct {
	At       time.Time
	Instance string
}

// Check implements Request. The operator is done once the old claims are gone; a person, once the instance has the data again.
func (r *Rebuild) Check(spec *v1alpha1.WorkloadSpec, seen *overview.Workload) (Progress, error) {
	of := seen.Instance(r.Instance)
	hasOldPod := !of.CreatedAt.IsZero() && of.CreatedAt.Before(r.At)
	asked := slices.ContainsFunc(spec.Rebuilds, func(each v1alpha1.Rebuild) bool { return each.Instance == r.Instance && !each.At.Time.Before(r.At) })
	var stage string
	switch {
	case !of.Wanted:
		return Progress{}, errors.New(r.Instance + " is no longer one of the wanted instances\n" + r.Withdrawal(seen.Name))
	case hasOldPod && !asked:
		return Progress{}, errors.New("the request was removed from spec.rebuilds, and " + r.Instance + " keeps its data")
	case of.Member == v1alpha1.MemberLeaving:
		stage = "is leaving the database"
	case hasOldPod:
		stage = "still has its old pod"
	case of.Rebuilding:
		stage = "still has its old claims"
	case of.Member == v1alpha1.MemberJoining:
		stage = "is joining the database"
	case of.State != overview.Serving:
		stage = "is starting with no data"
	case of.Message != "" || of.ReplicationRole == "" || seen.Leader == "" || of.Member == v1alpha1.MemberAdded:
		stage = "is catching up"
	default:
		return Progress{Line: r.Instance + " is rebuilt, and has caught up", Done: true}, nil
	}
	return Progress{Line: r.Instance + " " + stage}, nil
}

// Withdrawal implements Request.
func (r *Rebuild) Withdrawal(workload string) string {
	return fmt.Sprintf("The request stays in spec.rebuilds. If %s still has data that you want, remove it with `kubectl edit pw %s`.", r.Instance, workload)
}
