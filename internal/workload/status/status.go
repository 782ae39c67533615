// Package status turns a decision into the Workload's status.
package status

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/admit"
	"github.com/podstead/podstead/internal/workload/diagnose"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/render"
)

const (
	maxProblemsShown = 5
	maxMessageBytes  = 2048
)

// Report is the status, but for how the plan's steps went. Each note is the first cause that was found.
type Report struct {
	status v1alpha1.WorkloadStatus
	now    time.Time

	first [plan.Stale + 1]*plan.Note
	// unfinished is the first instance that is not yet as it should be.
	unfinished *plan.Note
	// outage is an instance that is down for a cause outside it. That comes before what waits because of it.
	outage *plan.Note
	// noLeader is set once the database has been without one for longer than a handover takes.
	noLeader *plan.Note
	// ready is true if every wanted instance is serving at this generation.
	ready   bool
	overdue bool
}

// chosen is admit.Decisions.ByInstance.
type chosen = map[*observe.InstanceState]*admit.Decision

// Summarise is given all that the other stages have planned and found.
func Summarise(s *observe.State, decisions admit.Decisions, out plan.Output, backups v1alpha1.BackupStatus) Report {
	old, byInstance := &s.Workload.Status, decisions.ByInstance()
	r := Report{now: s.Now, status: v1alpha1.WorkloadStatus{
		ObservedGeneration: s.Workload.Generation,
		Selector:           labels.FormatLabels(render.Selector(s.Workload)),
		Assignments:        assignments(s, byInstance),
		Renewals:           renewals(s, byInstance),
		Grants:             sumGrants(s),
		Members:            members(old.Members, out.Members),
		Backup:             backups,
		Conditions:         slices.Clone(old.Conditions),
		Revision:           s.Revision,
		RevisionTime:       new(metav1.NewTime(s.RevisionTime()).Rfc3339Copy()),
	}}
	count(s, &r.status)

	if s.SpecInvalid() {
		r.note(plan.Stalled, v1alpha1.ReasonInvalidSpec, "%s", InvalidSpec(s))
	}
	if warning := diagnose.DeletedClaims(s); warning != "" {
		r.note(plan.Stalled, v1alpha1.ReasonClaimBeingDeleted, "%s", warning)
		r.note(plan.Degraded, v1alpha1.ReasonClaimBeingDeleted, "%s", warning)
	}
	for i := range decisions {
		r.add(decisions[i].Findings)
	}
	r.add(out.Findings)
	r.findRoles(s)
	r.findCauses(s, byInstance)
	r.unfinished = cmp.Or(r.unfinished, r.first[plan.Working])

	// Once it is reached, only losing an instance takes Ready away. A sidecar's restart does not.
	was := meta.FindStatusCondition(old.Conditions, v1alpha1.ConditionReady)
	reached := was != nil && was.Status == metav1.ConditionTrue &&
		(was.ObservedGeneration == s.Workload.Generation || backups.SpecHash != "" && backups.SpecHash == old.Backup.SpecHash)
	if !reached && (len(out.Members) > 0 || slices.ContainsFunc(out.Tasks, func(task plan.Task) bool { return task.ForJob == "" })) {
		setOnce(&r.unfinished, v1alpha1.ReasonStarting, "the Workload's objects are being brought up to date")
	}
	r.ready = s.Unavailable == 0 && r.first[plan.Stale] == nil && (reached || r.unfinished == nil && r.first[plan.Held] == nil)

	if r.unfinished != nil && !r.waitsForJob() {
		r.status.LastProgressTime = old.LastProgressTime
		if old.LastProgressTime == nil || progressed(s, &r.status) {
			r.status.LastProgressTime = new(metav1.NewTime(s.Now).Rfc3339Copy())
		}
		r.overdue = s.Clock.Reached(r.status.LastProgressTime.Add(plan.TimestampPrecision + s.Policy.Deadline + s.Policy.Drain + s.Policy.MinReady))
	}
	return r
}

func (r *Report) findCauses(s *observe.State, byInstance chosen) {
	r.findRefusals(s)
	r.findFailures(s)
	r.findUnfinished(s, byInstance)
	r.findRotations(s, byInstance)
	r.findCertificates(s)
	r.findBackups()
	r.findPendingLoadBalancers(s)
	r.findMisplacedClaims(s)
}

// HasNoFault is true of an instance that is alone in a State, if all there is to say is that it waits for an update.
func HasNoFault(alone *observe.State, waiting admit.Decisions) bool {
	var r Report
	r.findCauses(alone, waiting.ByInstance())
	r.first[plan.Held] = nil
	return cmp.Or(r.first[:]...) == nil
}

// InvalidSpec is the message for a state with problems.
func InvalidSpec(s *observe.State) string {
	return s.Problems[:min(len(s.Problems), maxProblemsShown)].ToAggregate().Error()
}

func setOnce(first **plan.Note, reason, format string, args ...any) {
	if *first == nil {
		*first = plan.Notef(reason, format, args...)
	}
}

func (r *Report) note(severity plan.Severity, reason, format string, args ...any) {
	setOnce(&r.first[severity], reason, format, args...)
}

func (r *Report) add(findings []plan.Finding) {
	for i := range findings {
		r.first[findings[i].Severity] = cmp.Or(r.first[findings[i].Severity], &findings[i].Note)
	}
}

// Status is what to report once the plan has been tried.
func (r Report) Status(failures []plan.StepFailure) v1alpha1.WorkloadStatus {
	stalled, waiting := r.first[plan.Stalled], r.first[plan.Waiting]
	for _, failure := range failures {
		switch {
		case failure.ForJob != "":
			r.blockJob(failure)
		case failure.Final:
			stalled = cmp.Or(stalled, &failure.Note)
		default:
			waiting = cmp.Or(waiting, &failure.Note)
		}
	}
	working := r.unfinished
	if working != nil {
		working = cmp.Or(r.outage, waiting, working)
		// It must not read like one slow follower, but a cause outside the instance says more.
		if r.noLeader != nil && r.outage == nil && working.Reason != v1alpha1.ReasonNoLeader {
			working = plan.Notef(r.noLeader.Reason, "%s. Also, %s", r.noLeader.Message, working.Message)
		}
	}
	if r.overdue {
		setOnce(&stalled, v1alpha1.ReasonProgressDeadlineExceeded, "no progress within rollout.progressDeadlineSeconds: %s", working.Message)
	}
	if stalled != nil {
		working = nil
	}

	reported := *r.status.DeepCopy()
	set := func(kind string, holds bool, why *plan.Note) {
		condition := metav1.Condition{
			Type: kind, Status: metav1.ConditionFalse, Reason: v1alpha1.ReasonAsExpected,
			ObservedGeneration: reported.ObservedGeneration, LastTransitionTime: metav1.NewTime(r.now),
		}
		if holds {
			condition.Status = metav1.ConditionTrue
		}
		if why != nil {
			condition.Reason = why.Reason
			condition.Message = cut(why.Message)
		}
		meta.SetStatusCondition(&reported.Conditions, condition)
	}
	if r.ready && stalled == nil {
		set(v1alpha1.ConditionReady, true, plan.Notef(v1alpha1.ReasonServing, "%d of %[1]d instances are serving", reported.ReadyReplicas))
	} else {
		set(v1alpha1.ConditionReady, false, cmp.Or(stalled, working, r.first[plan.Held], r.first[plan.Stale]))
	}
	set(v1alpha1.ConditionReconciling, working != nil, cmp.Or(working, r.first[plan.Held]))
	set(v1alpha1.ConditionStalled, stalled != nil, stalled)
	set(v1alpha1.ConditionDegraded, r.first[plan.Degraded] != nil, r.first[plan.Degraded])
	return reported
}

func cut(message string) string {
	return strings.ToValidUTF8(message[:min(len(message), maxMessageBytes)], "")
}
