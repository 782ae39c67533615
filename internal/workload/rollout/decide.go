package rollout

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

// planner holds one decision in the making.
type planner struct {
	*Snapshot
	plan     Plan
	policy   policy
	recorded instance.Recorded
	// revision names the history entry of the current templates.
	revision string

	// The Workload's own objects: pods and claims by instance, the rest by name.
	pods     map[string]*pod
	claims   map[string][]claim
	services map[string]*corev1.Service
	secrets  map[string]*corev1.Secret
	pins     map[string]*discoveryv1.EndpointSlice

	// members are the wanted instances, lowest first, and surplus the other pods, highest first.
	members []*member
	surplus []*pod
	offline []instance.Instance
	// frozen is set while the spec is unusable. Instances are then kept going as they were recorded.
	frozen bool

	restore restore

	budget budget
	trial  *trial
	turns  turns
	// canaries, working and placing are filled in when they are first asked for.
	canaries map[change]*canary
	working  map[*render.Template]bool
	placing  *placement

	changes map[[2]string]render.Change
	// modelClaims are rendered once for all instances of a template.
	modelClaims map[templateVolume]*corev1.PersistentVolumeClaim
}

// member is a wanted instance.
type member struct {
	instance.Instance
	// target is the template to run. It is nil only in a frozen plan whose history is lost.
	target *render.Template
	// partitioned is set if the spec wants the instance left on an older revision.
	partitioned bool
	// pod is nil if there is none.
	pod *pod
	// starting is set if this plan makes one.
	starting bool
	// promoted is set if it has lost its pod, and gets a new revision because that works elsewhere. The cache may
	// not show yet that it has crashed there, so this holds only once a fresh read makes the pod.
	promoted bool
}

func (m *member) after(other *member) bool {
	return instance.Compare(m.Instance, other.Instance) > 0
}

func newPlanner(s *Snapshot) *planner {
	p := &planner{Snapshot: s, policy: policyOf(s.Workload), recorded: instance.FromStatus(s.Workload), changes: map[[2]string]render.Change{}}
	p.revision = render.HistoryName(s.Workload, s.Catalog.Current)
	p.index()
	p.restore = p.findRestore()
	p.chooseMembers()
	p.findDeletedClaims()
	return p
}

// Decide works out the wanted instances once, and then has everything follow that answer.
func Decide(s *Snapshot) *Plan {
	p := newPlanner(s)
	if !p.frozen {
		p.keepHistory()
		p.keepServices()
		p.keepBudget()
	}
	p.keepClaims()
	p.dropUnusedSecrets()
	p.dropStrayPins()
	p.reportDeletedClaims()

	p.openBudget()
	p.findNeeds()
	p.startMissing()
	p.updateRunning()
	p.removeSurplus()
	p.strikeOff()
	p.keepPods()
	p.dropPlaceholders()

	p.listEvictions()
	p.reportRefusals()
	p.summarise()
	return &p.plan
}

func (p *planner) chooseMembers() {
	set, problems := p.assign()
	if len(problems) > 0 {
		p.frozen, set = true, p.recorded.Set
		p.stall(v1alpha1.ReasonInvalidSpec, "%v", problems[:min(len(problems), maxProblemsShown)].ToAggregate())
	}
	p.offline = set.Offline

	wanted := make(map[string]bool, len(set.Wanted))
	// An instance that is new and held back takes the revision of the lowest one of its template.
	lowest := map[string]*render.Template{}
	for i, each := range set.Wanted {
		m := &member{Instance: each, target: p.Catalog.Current[each.Template], pod: p.pods[each.Name]}
		previous := p.previousTemplate(each.Name)
		m.partitioned = i < p.policy.partition
		if p.frozen {
			m.target = previous
		} else if m.partitioned || p.policy.paused {
			m.target = cmp.Or(previous, lowest[each.Template], m.target)
		} else if !m.pod.live() {
			m.target = p.returnsTo(m, previous)
		}
		lowest[each.Template] = cmp.Or(lowest[each.Template], m.target)
		p.members = append(p.members, m)
		wanted[each.Name] = true
	}
	for name, pod := range p.pods {
		if !wanted[name] {
			p.surplus = append(p.surplus, pod)
		}
	}
	slices.SortFunc(p.surplus, func(a, b *pod) int { return instance.Compare(b.instance, a.instance) })
}

func (p *planner) assign() (instance.Set, field.ErrorList) {
	if problems := render.Validate(p.Workload, p.Catalog.Current); len(problems) > 0 {
		return instance.Set{}, problems
	}
	past := p.past()
	if p.restore.underWay {
		// What was chosen before the pods and claims were all back was a guess.
		past.Assigned = nil
	}
	set, problem := instance.Assign(p.Workload, past)
	if problem != nil {
		return instance.Set{}, field.ErrorList{problem}
	}
	return set, p.checkVolumes(set.Wanted)
}

// previousTemplate is what an instance runs or, with no pod, last ran. It is nil if unknown.
func (p *planner) previousTemplate(name string) *render.Template {
	if pod := p.pods[name]; pod != nil && pod.DeletionTimestamp == nil {
		return pod.template
	}
	return p.Catalog.ByRevision[p.recorded.Revisions[name]]
}

// identity is the instance as its target has it. One that is held back has not changed template yet.
func (m *member) identity() instance.Instance {
	return instance.Instance{Name: m.Name, Template: m.target.Name, Ordinal: m.Ordinal}
}
