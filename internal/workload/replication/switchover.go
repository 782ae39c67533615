package replication

import (
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diagnose"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

const (
	// proofTimeout is how long after its command has succeeded a leader may still lead. Some tools exit with 0 when they are refused.
	proofTimeout = 10 * time.Second
	// candidateTimeout is how long a drain or a request may wait for a follower before that needs a person.
	candidateTimeout = 30 * time.Second
	// budgetTimeout is how long Kubernetes gets to evaluate the leader's budget. A node that is being drained may not last.
	budgetTimeout = 5 * time.Second
)

// Request is a reason for the leader to hand over.
type Request struct {
	Why string
	// To may be empty.
	To string
	// Waits is set if the reason stands, but its turn has not come.
	Waits bool
	// Backup is the one that a request in the spec waits for, or nil.
	Backup *observe.Job
}

// BackupInTheWay is one that reads the leader, or the instance that would take over, or nil. to may be empty.
func BackupInTheWay(s *observe.State, to string) *observe.Job {
	job := s.ReadBy(s.Replication.Leading.Name)
	if candidates := candidatesFor(s, to); job == nil && len(candidates) > 0 {
		return s.ReadBy(candidates[0].Name)
	}
	return job
}

// Asked is the request that needs no change to the leader's pod, or zero. One in the spec is done once the lead has changed since.
func Asked(s *observe.State) (request Request) {
	leader := s.Replication.Leading
	if leader == nil || len(s.Replication.Switchover) == 0 || s.SpecInvalid() || s.Alone(leader) || leader.Role.Labelled != v1alpha1.RoleLeader {
		return Request{}
	}
	var latest v1alpha1.Switchover
	for _, each := range s.Workload.Spec.Switchovers {
		if s.Clock.Reached(each.At.Time) && !each.At.Before(&latest.At) {
			latest = each
		}
	}
	switch {
	case s.LeaderSince(leader).Time.Before(latest.At.Time) && latest.To != leader.Name:
		request = Request{Why: "a switchover was asked for at " + latest.At.UTC().Format(time.RFC3339), To: latest.To}
		if job := BackupInTheWay(s, latest.To); job != nil && !s.LeavingNode(leader) && s.Replication.Candidate() == "" {
			request.Waits, request.Backup = true, job
		}
		return request
	case s.LeavingNode(leader):
		return Request{Why: "node " + leader.Spec.NodeName + " is being drained"}
	}
	return Request{}
}

// Switchover plans the next step toward another instance leading. Only the probe proves it, and the new labels then end it.
func Switchover(s *observe.State, request Request) (out plan.Output) {
	leader := s.Replication.Leading
	under := leader.Role.Record.Switchover
	switch {
	case under.Attempting():
		out.Report(plan.Working, v1alpha1.ReasonSwitchingOver, "%s is handing over to %s", leader.Name, under.Candidate)
		out.Add(attempt(s, leader, request))
	case request.Why == "" && under != nil:
		out.Do(recording(leader, nil))
		return out
	case request.Backup != nil:
		out.Report(plan.Working, v1alpha1.ReasonWaitingForBackup, "%s", diagnose.AwaitsBackup(s, leader.Name, request.Backup, request.Why))
	case request.Why != "" && !request.Waits:
		out = begin(s, leader, request)
	}
	if under != nil {
		reportFailure(s, &out, under.Failure, leader.Name+" keeps its pod and the lead")
	}
	return out
}

func begin(s *observe.State, leader *observe.Pod, request Request) (out plan.Output) {
	under := ptr.Deref(leader.Role.Record.Switchover, record.Switchover{})
	candidates := candidatesFor(s, request.To)
	if len(candidates) == 0 {
		message := fmt.Sprintf("%s must hand over, as %s, but %s", leader.Name, request.Why, NoCandidate(s, request.To))
		out.Report(plan.Working, v1alpha1.ReasonWaitingForFollower, "%s", message)
		if since := s.Workload.Status.LastProgressTime; since != nil && s.Clock.Waited(since.Time, candidateTimeout) {
			out.Report(plan.Stalled, v1alpha1.ReasonWaitingForFollower, "%s", message)
		}
		return out
	}
	// BackupInTheWay has looked only at the first.
	if unread := slices.DeleteFunc(slices.Clone(candidates), func(each *observe.InstanceState) bool { return s.ReadBy(each.Name) != nil }); len(unread) > 0 && !s.LeavingNode(leader) {
		candidates = unread
	}
	// One that the database has refused should not keep the others from being tried.
	next := candidates[int(countOf(under.Failure))%len(candidates)]
	out.Report(plan.Working, v1alpha1.ReasonSwitchingOver, "%s is to hand over, as %s", leader.Name, request.Why)
	if _, busy := s.ResultOf(switchoverCommand(s, leader, &record.Switchover{Candidate: next.Name})); !busy && dueAgain(s, under.Failure) && ready(s, next) {
		under.Candidate, under.Since = next.Name, metav1.NewMicroTime(s.Now)
		out.Add(&plan.Task{
			Steps: []plan.Step{recording(leader, &under)}, NeedsFreshRead: true, Instance: leader.Name,
			Event: plan.Notef(v1alpha1.ReasonSwitchingOver, "Asking %s to hand over to %s: %s", leader.Name, next.Name, request.Why),
		})
	}
	return out
}

func attempt(s *observe.State, leader *observe.Pod, request Request) *plan.Task {
	under := leader.Role.Record.Switchover
	command := switchoverCommand(s, leader, under)
	failed := func(how string) *plan.Task {
		message := fmt.Sprintf("in %s, replication.switchover to %s %s", leader.Name, under.Candidate, how)
		step := recording(leader, &record.Switchover{Failure: failedAgain(s, under.Failure, message)})
		step.Failure = &plan.Note{Reason: v1alpha1.ReasonCommandFailing, Message: message}
		return plan.Do(step)
	}
	switch result, busy := s.ResultOf(command); {
	case result == nil && (busy || drainCouldTake(s, leader) && !s.Clock.Waited(under.Since.Time, budgetTimeout)):
	case result == nil:
		if candidates := candidatesFor(s, under.Candidate); len(candidates) > 0 && request.Why != "" && !request.Waits && ready(s, candidates[0]) {
			return Start(leader, command)
		} else if s.Clock.Waited(under.Since.Time, proofTimeout) {
			return plan.Do(recording(leader, &record.Switchover{Failure: under.Failure}))
		}
	case result.State != plan.CommandSucceeded:
		return failed(result.Detail)
	case s.Clock.Reached(result.Ended.Add(proofTimeout)):
		return failed("exited with 0, but replication.leader shows no change")
	}
	return nil
}

// drainCouldTake is true until the leader's budget is one pod short. The Eviction API lets an unready pod go from
// one that is not, even by a status that is out of date, and stepping down can make the leader unready.
func drainCouldTake(s *observe.State, leader *observe.Pod) bool {
	budget := s.LeaderBudget
	return budget != nil && leader.BudgetedAsLeader && s.LeavingNode(leader) &&
		(budget.Status.ObservedGeneration < budget.Generation || budget.Status.CurrentHealthy >= budget.Status.DesiredHealthy)
}

func switchoverCommand(s *observe.State, leader *observe.Pod, under *record.Switchover) *plan.Command {
	return expanded(s, leader, fmt.Sprint("switchover ", under.Since.UnixMicro()), s.Replication.Switchover, render.VarCandidate, under.Candidate)
}

func candidatesFor(s *observe.State, name string) []*observe.InstanceState {
	return slices.DeleteFunc(s.Candidates(), func(each *observe.InstanceState) bool { return name != "" && each.Name != name })
}

func ready(s *observe.State, candidate *observe.InstanceState) bool {
	return s.CurrentLeader() != nil && s.Answered(candidate.Pod)
}

// NoCandidate says why no instance, or not the named one, could take over.
func NoCandidate(s *observe.State, name string) string {
	var causes []string
	for _, each := range s.Wanted {
		switch {
		case s.Leads(each.Pod) || name != "" && each.Name != name:
		case !each.Available():
			causes = append(causes, each.Name+" "+diagnose.Pod(s, each.Pod))
		case s.LeavingNode(each.Pod):
			causes = append(causes, fmt.Sprintf("%s is on node %s, which is being drained; uncordon that, or let the pod move", each.Name, each.Pod.Spec.NodeName))
		default:
			causes = append(causes, each.Name+" is not a full member yet")
		}
	}
	if len(causes) == 0 {
		return name + " is not one of the wanted instances; correct the request in spec.switchovers, or remove it"
	}
	return "no follower can take over: " + strings.Join(causes[:min(len(causes), 2)], "; ")
}

func recording(leader *observe.Pod, under *record.Switchover) plan.Step {
	changed, role := leader.DeepCopy(), leader.Role.Record
	role.Switchover = under
	record.SetRole(changed, role)
	return plan.Step{Verb: plan.Patch, Base: leader.Pod, Object: changed}
}
