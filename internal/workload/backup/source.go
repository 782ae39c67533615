package backup

import (
	"cmp"
	"slices"
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/admit"
	"github.com/podstead/podstead/internal/workload/diagnose"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/render"
	"github.com/podstead/podstead/internal/workload/replication"
)

// turnTime is how long after one backup a change that waits has the instance to itself, or a busy schedule would starve it.
const turnTime = 5 * time.Second

// source is a follower that is caught up, else the leader, else the first instance that serves. If it is nil, the text says why.
func (p *planner) source(decisions admit.Decisions, due time.Time) (*observe.Pod, string) {
	s, roles := p.s, &p.s.Replication
	going, waiting := map[string]bool{}, map[string]bool{}
	for _, d := range decisions {
		if d.Interrupts() {
			going[d.Instance.Name] = going[d.Instance.Name] || d.Allowed()
			waiting[d.Instance.Name] = waiting[d.Instance.Name] || d.Outcome == admit.Wait
		}
	}
	asked := replication.Asked(s).Why != ""
	switch {
	case len(roles.Claimants) > 0:
		return nil, "several instances say that they lead"
	case roles.Leading != nil && going[roles.Leading.Name] || roles.Candidate() != "":
		return nil, "the leader is about to change"
	case (len(waiting) > 0 || asked) && !s.Clock.Reached(timeOf(p.Status.Backups.EndTime).Add(turnTime)):
		return nil, "a change that has waited goes first"
	case roles.Leader != nil && roles.Leading == nil && !s.Clock.Waited(due, observe.ElectionTimeout):
		return nil, "no instance leads"
	}

	var fit []*observe.Pod
	for _, each := range s.Wanted {
		if pod := each.Pod; pod != nil && pod.Serving && !going[each.Name] && !pod.Lagging() && !each.Rebuild && s.IsFullMember(each.Name) && p.templateOf(pod) != nil {
			fit = append(fit, pod)
		}
	}
	if len(fit) == 0 && s.FirstUnavailable != nil {
		return nil, "no instance can be read: " + s.FirstUnavailable.Name + " " + diagnose.Pod(s, s.FirstUnavailable.Pod)
	} else if len(fit) == 0 {
		return nil, "no instance serves, or will go on serving"
	}
	rank := func(pod *observe.Pod) int {
		switch {
		case roles.Leader == nil:
			return 0
		case roles.Leading == nil && pod.Name == s.LastLeader():
			return -1
		case s.LeavingNode(pod):
			return 3
		case s.Leads(pod):
			return 2
		case waiting[pod.Name]:
			return 1
		}
		return 0
	}
	best := slices.MinFunc(fit, func(a, b *observe.Pod) int { return rank(a) - rank(b) })
	// A label may be ten seconds old. Probes that get no answer must not stop backups, though.
	if roles.Leading != nil && (s.CurrentLeader() == nil || !s.Leads(best) && !s.Answered(best)) && !s.Clock.Waited(due, observe.ElectionTimeout) {
		p.AwaitsAnswers = true
		return nil, "it waits for the probes of " + best.Name
	}
	return best, ""
}

// templateOf is nil for a pod of a template that has left the spec, if its history is lost too.
func (p *planner) templateOf(pod *observe.Pod) *render.Template {
	// What only the new revision has, such as a volume for the backup to mount, must not wait for a rollout.
	current := p.s.Catalog.Current[pod.Instance.Template]
	if current == nil || p.s.SpecInvalid() || pod.Template != nil && !canRead(p.s, pod, current) {
		return cmp.Or(pod.Template, current)
	}
	return current
}

// canRead is false if a Job of this template would look for a host or a claim that the pod does not have yet.
func canRead(s *observe.State, pod *observe.Pod, template *render.Template) bool {
	return template.HeadlessName == pod.Template.HeadlessName && !slices.ContainsFunc(template.Volumes, func(volume v1alpha1.Volume) bool {
		_, exists := s.Claim(pod.Name, volume.Name)
		return !exists
	})
}
