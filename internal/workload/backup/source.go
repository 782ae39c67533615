package backup

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/moment"
	"github.com/podstead/podstead/internal/workload/admit"
	"github.com/podstead/podstead/internal/workload/diagnose"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/render"
	"github.com/podstead/podstead/internal/workload/replication"
)

// turnTime is how long after one backup a change that waits has the instance to itself, or a busy schedule would starve it.
const turnTime = 5 * time.Second

// source is a follower that is caught up, else the leader, else the first instance that serves. If it is nil, the text says why.
func (p *planner) source(decisions admit.Decisions) (*observe.Pod, string) {
	s, roles := p.s, &p.s.Replication
	s.NeedAll()
	going, waiting := p.disruptions(decisions)
	asked := replication.Asked(s)
	electing := func(pod *observe.Pod) bool { return !s.Clock.Waited(pod.Role.Leads.Since, observe.ElectionTimeout) }
	switch {
	case len(roles.Claimants) > 0:
		return nil, "several instances say that they lead"
	case roles.Leading != nil && going.Has(roles.Leading.Name) || roles.Candidate() != "",
		asked.Why != "" && len(replication.Switchover(s, asked).Tasks) > 0:
		return nil, "the leader is about to change"
	case (len(waiting) > 0 || asked.Why != "") && !s.Clock.Reached(timeOf(p.Status.Backups.EndTime).Add(turnTime)):
		return nil, "a change that has waited goes first"
	case roles.Leading == nil && slices.ContainsFunc(roles.Probed, func(pod *observe.Pod) bool { return pod.Serving && electing(pod) }):
		return nil, "no instance leads"
	}

	var fit []*observe.Pod
	for _, each := range s.Wanted {
		if pod := each.Pod; pod != nil && pod.Serving && !going.Has(each.Name) && p.hasTheData(pod) && !each.Rebuild && s.IsFullMember(each.Name) && p.templateOf(pod) != nil {
			fit = append(fit, pod)
		}
	}
	switch {
	case len(fit) == 0 && s.FirstUnavailable != nil:
		return nil, "no instance can be read: " + s.FirstUnavailable.Name + " " + diagnose.Pod(s, s.FirstUnavailable.Pod)
	case len(fit) == 0 && roles.Leader != nil && roles.Leading == nil:
		return nil, "no instance leads, or is caught up"
	case len(fit) == 0:
		return nil, "no instance serves, or will go on serving"
	case roles.Leader == nil:
		return p.firstWithOldClaims(fit), ""
	}
	best := slices.MinFunc(fit, func(a, b *observe.Pod) int { return p.rank(a, waiting) - p.rank(b, waiting) })
	// A label may be ten seconds old. Probes that get no answer must not stop backups, though.
	if roles.Leading != nil && !slices.Contains([]plan.Result{roles.Leading.Role.Leads.Result, best.Role.Leads.Result, best.Role.CaughtUp.Result}, plan.Unknown) &&
		(s.CurrentLeader() == nil || !s.Leads(best) && !s.Answered(best)) {
		p.AwaitsAnswers = true
		return nil, "it waits for the probes of " + best.Name
	}
	return best, ""
}

// firstWithOldClaims passes over an instance that has lost its claims, and so may have come back empty.
func (p *planner) firstWithOldClaims(fit []*observe.Pod) *observe.Pod {
	const madeTogether = 5 * time.Second
	made := func(pod *observe.Pod) time.Time { return p.newestClaim(pod.Name).CreationTimestamp.Time }
	oldest := made(slices.MinFunc(fit, func(a, b *observe.Pod) int { return made(a).Compare(made(b)) }))
	return fit[slices.IndexFunc(fit, func(pod *observe.Pod) bool { return !made(pod).After(oldest.Add(madeTogether)) })]
}

// newestClaim is empty for an instance with none. It leaves out a volume that was added to the spec, unless that is all there is.
func (p *planner) newestClaim(name string) *corev1.PersistentVolumeClaim {
	claims := slices.DeleteFunc(slices.Clone(p.s.ClaimsOf[name]), func(claim observe.Claim) bool { return !p.s.InAllHistory(claim.Volume) })
	older := func(a, b observe.Claim) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) }
	switch {
	case len(claims) > 0:
		return slices.MaxFunc(claims, older).PersistentVolumeClaim
	case len(p.s.ClaimsOf[name]) > 0:
		return slices.MinFunc(p.s.ClaimsOf[name], older).PersistentVolumeClaim
	}
	return &corev1.PersistentVolumeClaim{}
}

// mayBeEmpty says why a backup of the source could replace the last good one with nothing, or is empty. A later request overrules it.
func (p *planner) mayBeEmpty(source *observe.Pod, asked time.Time) string {
	known, claim := p.Status.Backups.LastSuccessStartTime, p.newestClaim(source.Name)
	if known == nil {
		return ""
	}
	kept := func(name string) bool {
		return !p.newestClaim(name).CreationTimestamp.After(moment.Later(known.Time, asked))
	}
	// Under replication, an instance copies the data from any other.
	if kept(source.Name) || p.s.Workload.Spec.Replication != nil &&
		slices.ContainsFunc(p.s.Wanted, func(each *observe.InstanceState) bool { return len(p.s.ClaimsOf[each.Name]) > 0 && kept(each.Name) }) {
		return ""
	}
	return fmt.Sprintf("claim %s is newer than the last backup, so %s may have lost its data, and the next would become the latest; "+
		"restore the data, or run `podstead backup %s` to go on with what there is", claim.Name, source.Name, p.s.Workload.Name)
}

// disruptions are the instances whose turn has come, and those that wait for it. A step that has stalled must not stop backups.
func (p *planner) disruptions(decisions admit.Decisions) (going, waiting sets.Set[string]) {
	going, waiting = sets.New[string](), sets.New[string]()
	stalled := meta.FindStatusCondition(p.s.Workload.Status.Conditions, v1alpha1.ConditionStalled)
	// The condition is from the last pass, and this may be the one that ends it.
	stuck := func(name string) bool {
		return stalled != nil && stalled.Status == metav1.ConditionTrue && (stalled.Reason == v1alpha1.ReasonRefused && stalled.ObservedGeneration == p.s.Workload.Generation ||
			!slices.ContainsFunc(p.steps, func(task plan.Task) bool { return task.Instance == name }))
	}
	for _, d := range decisions {
		switch {
		case !d.Interrupts() || d.Outcome == admit.Hold:
		case d.Allowed() && !stuck(d.Instance.Name):
			going.Insert(d.Instance.Name)
		default:
			waiting.Insert(d.Instance.Name)
		}
	}
	return going, waiting
}

// hasTheData matters most while none leads, when no pod counts as lagging.
func (p *planner) hasTheData(pod *observe.Pod) bool {
	return pod.Role == nil || p.s.Leads(pod) || pod.Role.Follows || p.s.Replication.Leading == nil && pod.Name == p.s.LastLeader()
}

// rank is lowest for the best source. The cause of a failure may lie with the instance or its node, so others are tried.
func (p *planner) rank(pod *observe.Pod, waiting sets.Set[string]) int {
	const failuresBeforeLeader = 3
	s, last := p.s, &p.Status.Backups
	switch failed := last.Failures > 0 && last.Instance == pod.Name; {
	case s.Replication.Leading == nil && pod.Name == s.LastLeader():
		return -1
	case s.LeavingNode(pod), failed && last.Failures >= failuresBeforeLeader:
		return 3
	case s.Leads(pod):
		return 2
	case failed, waiting.Has(pod.Name):
		return 1
	}
	return 0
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
