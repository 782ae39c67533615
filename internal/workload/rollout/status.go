package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

const (
	maxProblemsShown = 5
	maxMessageBytes  = 2048
	imminent         = 5 * time.Second
)

// report is the status in the making. Each note is the first cause that was found.
type report struct {
	status v1alpha1.WorkloadStatus
	now    time.Time

	// stalled needs a person. waiting is what blocks the next step, and held what the user chose to hold back.
	stalled, waiting, held *Note
	// unfinished is the first instance that is not yet as it should be.
	unfinished *Note
	degraded   *Note
	// outage is an instance that is down for a cause outside it. That comes before what waits because of it.
	outage *Note
	// stale is something out of date in a running container. It takes Ready away, even once that is reached.
	stale *Note
	// ready is true if every wanted instance is serving at this generation.
	ready   bool
	overdue bool
}

func note(first **Note, reason, format string, args ...any) {
	if *first == nil {
		*first = &Note{reason, fmt.Sprintf(format, args...)}
	}
}

func (p *planner) stall(reason, format string, args ...any) {
	note(&p.plan.report.stalled, reason, format, args...)
}

func (p *planner) wait(reason, format string, args ...any) {
	note(&p.plan.report.waiting, reason, format, args...)
}

func (p *planner) hold(reason, format string, args ...any) {
	note(&p.plan.report.held, reason, format, args...)
}

func (p *planner) summarise() {
	r, old := &p.plan.report, &p.Workload.Status
	r.now = p.Now
	r.status = v1alpha1.WorkloadStatus{
		ObservedGeneration: p.Workload.Generation,
		Selector:           labels.FormatLabels(render.Selector(p.Workload)),
		Assignments:        p.assignments(),
		Renewals:           p.renewals(),
		Conditions:         slices.Clone(old.Conditions),
		Revision:           p.revision,
		RevisionTime:       new(metav1.NewTime(p.revisionTime()).Rfc3339Copy()),
	}
	p.count()
	p.findTrouble()
	p.findUnfinished()
	p.summariseGrants()

	// Once it is reached, only losing an instance takes Ready away. A sidecar's restart does not.
	was := meta.FindStatusCondition(old.Conditions, v1alpha1.ConditionReady)
	reached := was != nil && was.Status == metav1.ConditionTrue && was.ObservedGeneration == p.Workload.Generation
	if !reached && len(p.plan.Tasks) > 0 {
		note(&r.unfinished, v1alpha1.ReasonStarting, "the Workload's objects are being brought up to date")
	}
	r.ready = int(r.status.AvailableReplicas) == len(p.members) && r.stale == nil && (reached || r.unfinished == nil && r.held == nil)

	if r.unfinished != nil {
		r.status.LastProgressTime = old.LastProgressTime
		if old.LastProgressTime == nil || p.progressed() {
			r.status.LastProgressTime = new(metav1.NewTime(p.Now).Rfc3339Copy())
		}
		r.overdue = p.reached(r.status.LastProgressTime.Add(timestampGrain + p.policy.deadline + p.policy.drain + p.policy.minReady))
	}
}

// progressed does not count a pod that flaps between crashing and ready.
func (p *planner) progressed() bool {
	old, status := &p.Workload.Status, &p.plan.report.status
	switch {
	case old.ObservedGeneration != status.ObservedGeneration:
		return true
	case status.UpdatedReplicas > old.UpdatedReplicas && status.Replicas == old.Replicas:
		return true // an instance changed in place
	case status.Replicas < old.Replicas && int(status.Replicas) >= len(p.members):
		return true // a surplus pod went
	}
	return status.AvailableReplicas > old.AvailableReplicas && !slices.ContainsFunc(p.members, func(m *member) bool {
		return m.pod.live() && m.pod.available && p.failing(m.pod, v1alpha1.MainContainer)
	})
}

func (p *planner) assignments() []v1alpha1.Assignment {
	if p.frozen {
		return p.Workload.Status.Assignments
	}
	record := instance.Recorded{Set: instance.Set{Offline: p.offline}, Revisions: make(map[string]string, len(p.members))}
	for _, m := range p.members {
		record.Wanted = append(record.Wanted, m.Instance)
		record.Revisions[m.Name] = m.target.Revision
		// A pod that is evicted for the sake of its target must come back with it, even if the wait has made the Workload stall.
		if pod := m.pod; pod.live() && (!pod.acting || !pod.need.replace || !pod.need.revise) {
			record.Revisions[m.Name] = m.pod.Labels[v1alpha1.LabelRevision]
		} else if m.promoted && !m.starting {
			record.Revisions[m.Name] = p.previousTemplate(m.Name).Revision
		}
	}
	return record.Assignments()
}

func (p *planner) count() {
	status := &p.plan.report.status
	for _, pod := range p.pods {
		if pod.live() {
			status.Replicas++
		}
	}
	for _, m := range p.members {
		if !m.pod.live() {
			continue
		}
		if m.pod.serving {
			status.ReadyReplicas++
		}
		if m.pod.available {
			status.AvailableReplicas++
		}
		if m.pod.template != nil && m.pod.template == p.Catalog.Current[m.Template] {
			status.UpdatedReplicas++
		}
	}
}

func (p *planner) findTrouble() {
	r := &p.plan.report
	for _, m := range slices.Backward(p.members) {
		if m.pod == nil || m.pod.template == m.target {
			r.stalled = cmp.Or(r.stalled, hopeless(m.pod))
		}
		if !m.pod.live() {
			continue
		}
		if loss := p.lostVolume(m.Name, m.pod.template); loss != "" && m.pod.healthy {
			note(&r.degraded, v1alpha1.ReasonVolumeUnavailable, "%s would not start again: %s", m.Name, loss)
		}
		// Only its node can say that such a pod is lost, and nothing watches that.
		if m.pod.healthy && m.pod.sidecarUnready() && !p.AllNodes && p.Nodes[m.pod.Spec.NodeName] != nil {
			p.askAgain()
		}
		for _, sidecar := range m.pod.optional {
			if status := m.pod.status(sidecar); p.failing(m.pod, sidecar) {
				cause := cmp.Or(rootAdvice(status), containerTrouble(status))
				if p.unprotected(m.pod) {
					cause += "; the pod is therefore Pending, and a drain can take it regardless of the disruption budget"
				}
				note(&r.degraded, v1alpha1.ReasonSidecarFailing, "in %s, %s", m.Name, cause)
			}
		}
		if covering := p.budget.covering(m.pod); len(covering) > 1 {
			note(&r.degraded, v1alpha1.ReasonOverlappingBudgets, "%s", overlapMessage(m.pod, covering))
		}
	}
}

// findUnfinished names the most telling cause: an instance that is down comes before one that waits its turn.
func (p *planner) findUnfinished() {
	r := &p.plan.report
	reason := v1alpha1.ReasonStarting
	if slices.ContainsFunc(p.members, func(m *member) bool { return m.pod.live() && m.pod.need.any() }) {
		reason = v1alpha1.ReasonRollingOut
	}
	p.findOutage(reason)
	r.unfinished = cmp.Or(r.unfinished, r.outage)
	for _, m := range p.members {
		if m.pod == nil || !m.pod.available {
			note(&r.unfinished, reason, "%s %s", m.Name, p.trouble(m.pod))
			break
		}
	}
	for _, m := range slices.Backward(p.members) {
		if m.pod.live() && m.target != nil {
			p.findUnfinishedIn(m)
		}
	}
	// A request for now is rounded up to a whole second, and whoever made it is about to wait for Ready.
	for _, request := range p.Workload.Spec.Restarts {
		if request.At.Sub(p.Now) < imminent && !p.reached(request.At.Time) {
			note(&r.unfinished, v1alpha1.ReasonRollingOut, "a restart is due at %s", request.At.UTC().Format(time.RFC3339))
		}
	}
	if len(p.surplus) > 0 && !p.frozen {
		note(&r.unfinished, v1alpha1.ReasonScalingDown, "%s is being removed", p.surplus[0].Name)
	}
}

// findOutage prefers a cause that has a reason of its own. Others get the given one.
func (p *planner) findOutage(reason string) {
	r := &p.plan.report
	var other *Note
	consider := func(pod *pod) {
		cause := p.outsideCause(pod)
		switch {
		case cause == nil:
		case cause.Reason == "":
			note(&other, reason, "%s %s", pod.Name, cause.Message)
		case p.needsPerson(pod):
			p.stall(cause.Reason, "%s %s", pod.Name, cause.Message)
			fallthrough
		default:
			note(&r.outage, cause.Reason, "%s %s", pod.Name, cause.Message)
		}
	}
	for _, m := range p.members {
		consider(m.pod)
	}
	for _, pod := range p.surplus {
		consider(pod)
	}
	r.outage = cmp.Or(r.outage, other)
}

func (p *planner) findUnfinishedIn(m *member) {
	r, pod := &p.plan.report, m.pod
	switch {
	case pod.need.any() && p.policy.manual:
	case pod.need.revise && !pod.acting && r.degraded != nil:
		note(&r.unfinished, v1alpha1.ReasonRollingOut, "the rollout is halted: %s", r.degraded.Message)
	case len(pod.need.rotations) > 0 && !pod.need.revise:
		note(&r.unfinished, v1alpha1.ReasonRotating, "in %s, %s", m.Name, pod.need.why())
	case pod.need.any():
		note(&r.unfinished, v1alpha1.ReasonRollingOut, "%s is to be updated: %s", m.Name, pod.need.why())
	case m.target != p.Catalog.Current[m.Template] && !m.partitioned && !p.frozen:
		p.hold(v1alpha1.ReasonPaused, "%s keeps its old revision while rollout.paused is set", m.Name)
	case pod.record.ResizingSince != nil:
		note(&r.unfinished, v1alpha1.ReasonRollingOut, "%s is being resized", m.Name)
	}
	for _, sidecar := range pod.optional {
		if pod.stopping(sidecar) || !pod.running(sidecar) && (!p.failing(pod, sidecar) || p.retrying(pod, sidecar)) {
			note(&r.unfinished, v1alpha1.ReasonStarting, "container %s of %s is starting", sidecar, m.Name)
		}
	}
}

// Setback is a step that the cluster did not carry out.
type Setback struct {
	Note
	// Final is set if trying again will not help until somebody changes something.
	Final bool
}

// Status is what to report once the plan has been tried.
func (p *Plan) Status(setbacks []Setback) v1alpha1.WorkloadStatus {
	r := p.report
	for _, setback := range setbacks {
		if setback.Final {
			r.stalled = cmp.Or(r.stalled, &setback.Note)
		} else {
			r.waiting = cmp.Or(r.waiting, &setback.Note)
		}
	}
	working := r.unfinished
	if working != nil {
		working = cmp.Or(r.outage, r.waiting, working)
	}
	if r.overdue {
		note(&r.stalled, v1alpha1.ReasonProgressDeadlineExceeded, "no progress within rollout.progressDeadlineSeconds: %s", working.Message)
	}
	if r.stalled != nil {
		working = nil
	}

	status := *r.status.DeepCopy()
	set := func(kind string, holds bool, why *Note) {
		condition := metav1.Condition{
			Type: kind, Status: metav1.ConditionFalse, Reason: v1alpha1.ReasonAsExpected,
			ObservedGeneration: status.ObservedGeneration, LastTransitionTime: metav1.NewTime(r.now),
		}
		if holds {
			condition.Status = metav1.ConditionTrue
		}
		if why != nil {
			condition.Reason = why.Reason
			condition.Message = strings.ToValidUTF8(why.Message[:min(len(why.Message), maxMessageBytes)], "")
		}
		meta.SetStatusCondition(&status.Conditions, condition)
	}
	if r.ready && r.stalled == nil {
		set(v1alpha1.ConditionReady, true, &Note{v1alpha1.ReasonServing, fmt.Sprintf("%d of %[1]d instances are serving", status.ReadyReplicas)})
	} else {
		set(v1alpha1.ConditionReady, false, cmp.Or(r.stalled, working, r.held, r.stale))
	}
	set(v1alpha1.ConditionReconciling, working != nil, cmp.Or(working, r.held))
	set(v1alpha1.ConditionStalled, r.stalled != nil, r.stalled)
	set(v1alpha1.ConditionDegraded, r.degraded != nil, r.degraded)
	return status
}
