package backup

import (
	"cmp"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/moment"
	"github.com/podstead/podstead/internal/workload/render"
)

// dues are the reasons for a Job that no success has met. A time is zero if there is none.
type dues struct {
	scheduled time.Time
	// firstRequest and lastRequest are of spec.backups.
	firstRequest, lastRequest time.Time
}

func (d dues) since() time.Time {
	if d.scheduled.IsZero() || !d.firstRequest.IsZero() && d.firstRequest.Before(d.scheduled) {
		return d.firstRequest
	}
	return d.scheduled
}

func timeOf(stamp *metav1.Time) time.Time {
	return ptr.Deref(stamp, metav1.Time{}).Time
}

// followSchedule moves NextTime on only once a success has met it. However many times were missed, one Job makes up for them.
func (p *planner) followSchedule(status *v1alpha1.JobStatus, schedule v1alpha1.Schedule) {
	text, next, succeeded := render.ScheduleText(schedule, p.s.Backups.TimeZone), timeOf(status.NextTime), timeOf(status.LastSuccessStartTime)
	switch {
	case text == "" || ptr.Deref(p.s.Backups.Suspend, false):
		text, next = "", time.Time{}
	case next.IsZero(), text != status.Schedule && next.After(p.s.Now):
		next = render.NextRun(text, p.s.Now)
	case !succeeded.Before(next):
		next = render.NextRun(text, succeeded)
	}
	status.Schedule, status.NextTime = text, nil
	if !next.IsZero() {
		status.NextTime = new(metav1.NewTime(next))
	}
}

// due leaves out a request from before the Workload was created, which came with a copy of a manifest.
func (p *planner) due(status *v1alpha1.JobStatus, verification bool) (d dues) {
	if status.NextTime != nil && p.s.Clock.Reached(status.NextTime.Time) {
		d.scheduled = status.NextTime.Time
	}
	for _, request := range p.s.Workload.Spec.Backups {
		at := request.At.Time
		switch {
		case at.Before(p.s.Workload.CreationTimestamp.Time) || !timeOf(status.LastSuccessStartTime).Before(at):
		case verification && (!request.Verify || timeOf(p.Status.Backups.LastSuccessStartTime).Before(at)):
		case p.s.Clock.Reached(at):
			if d.lastRequest = moment.Later(d.lastRequest, at); d.firstRequest.IsZero() || at.Before(d.firstRequest) {
				d.firstRequest = at
			}
		}
	}
	return d
}

// dueAnew is true if a request or a scheduled time has come since the last Job began. That waits for no retry.
func (p *planner) dueAnew(status *v1alpha1.JobStatus, d dues) bool {
	next := render.NextRun(status.Schedule, status.StartTime.Time)
	return d.lastRequest.After(status.StartTime.Time) || !next.IsZero() && !Suspended(p.s.Workload) && p.s.Clock.Reached(next)
}

// overdue gives a Job the progress deadline to begin, and one that runs until the next is due as well.
func (p *planner) overdue(status *v1alpha1.JobStatus, d dues) bool {
	since := d.since()
	if since.IsZero() || len(p.s.Wanted) == 0 {
		return false
	}
	limit := since.Add(p.s.Policy.Deadline)
	if status.Phase == v1alpha1.JobRunning && status.Blocked == "" {
		if status.NextTime == nil {
			return false
		}
		limit = moment.Later(limit, render.NextRun(status.Schedule, cmp.Or(d.scheduled, status.NextTime.Time)))
	}
	return p.s.Clock.Reached(limit)
}
