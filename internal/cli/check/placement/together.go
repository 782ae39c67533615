package placement

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
)

// Plan is one way to run all instances at once, or the nearest to it that was found.
type Plan struct {
	// Placed is in an order in which the scheduler would accept each binding.
	Placed []Binding
	// Jobs are a backup and a verification of each Workload. They are tried only once all instances are placed.
	Jobs []Binding
	// Unplaced is empty if all fit.
	Unplaced []Unplaced
	// Tight is set if all fit only when nodes are filled one by one, which the scheduler does not do by default.
	Tight bool
}

// Binding is an instance on a node or, in Plan.Jobs, a Job by its name.
type Binding struct {
	Namespace, Workload, Instance, Node string
}

// Unplaced is the instances of one template that are left over, or a Job.
type Unplaced struct {
	Workload *v1alpha1.Workload
	Template string
	Job      v1alpha1.JobKind
	// Instances starts with the one that found no node. The others waited behind it.
	Instances []string
	Why       string
}

func (u Unplaced) String() string {
	if u.Job != "" {
		return fmt.Sprintf("with all instances placed, the %s Job finds no node: %s", u.Job, u.Why)
	}
	who := u.Instances[0]
	if len(u.Instances) > 1 {
		who += fmt.Sprintf(", with %d more behind it,", len(u.Instances)-1)
	}
	return who + " finds no node: " + u.Why
}

// Together schedules all instances of valid Workloads at once, and then their Jobs, beside the cluster's other pods. It is greedy:
// a plan with nothing unplaced proves that they fit, but it can miss a way that exists.
// Two nodes of 9Gi hold pods of 5+2+2Gi and 3+3+3Gi, yet both attempts miss that.
func (inv *Inventory) Together(ctx context.Context, workloads []*v1alpha1.Workload) (Plan, error) {
	var verdicts, jobs []Verdict
	given := map[types.NamespacedName]bool{}
	for _, workload := range workloads {
		given[keyOf(workload)] = true
		verdicts = append(verdicts, inv.Place(workload)...)
		jobs = append(jobs, inv.PlaceJobs(workload)...)
	}
	slices.SortFunc(verdicts, hardestFirst)
	slices.SortFunc(jobs, pinnedFirst)

	spread, err := inv.scheduleAll(ctx, given, verdicts, jobs, leastAllocated)
	if err != nil || len(spread.Unplaced) == 0 {
		return spread, err
	}
	packed, err := inv.scheduleAll(ctx, given, verdicts, jobs, mostAllocated)
	if err == nil && len(packed.Unplaced) > 0 && len(packed.Placed) <= len(spread.Placed) {
		return spread, nil
	}
	packed.Tight = len(packed.Unplaced) == 0
	return packed, err
}

// hardestFirst ends with names, so that the order of files never changes the answer.
func hardestFirst(a, b Verdict) int {
	return cmp.Or(
		cmp.Compare(len(a.Eligible), len(b.Eligible)),
		b.Memory.Cmp(a.Memory),
		b.CPU.Cmp(a.CPU),
		cmp.Compare(a.pod.Namespace, b.pod.Namespace),
		cmp.Compare(a.group.workload.Name, b.group.workload.Name),
		cmp.Compare(a.Template, b.Template),
	)
}

// preference is multiplied by a node's load, and the lowest product wins.
type preference float64

const (
	leastAllocated preference = 1
	mostAllocated  preference = -1
)

// queue is the instances of a template that have no node yet.
type queue struct {
	*Verdict
	waiting []instance.Instance
}

// simulation is one attempt at a Plan.
type simulation struct {
	*Inventory
	scheduler *scheduler
	prefer    preference
	plan      Plan
}

func (inv *Inventory) scheduleAll(ctx context.Context, given map[types.NamespacedName]bool, verdicts, jobs []Verdict, prefer preference) (Plan, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	scheduler, err := inv.newScheduler(ctx, given)
	if err != nil {
		return Plan{}, fmt.Errorf("starting the scheduler's plugins: %w", err)
	}
	s := &simulation{Inventory: inv, scheduler: scheduler, prefer: prefer}

	queues := make([]queue, len(verdicts))
	for i := range verdicts {
		queues[i].Verdict = &verdicts[i]
		s.keepRunning(ctx, &queues[i])
	}
	// A later pod can open a node to an earlier one, by being its company or by evening out a spread.
	for placed := -1; placed < len(s.plan.Placed); {
		placed = len(s.plan.Placed)
		for i := range queues {
			s.scheduleQueue(ctx, &queues[i])
		}
	}
	for _, q := range queues {
		if len(q.waiting) > 0 {
			s.plan.Unplaced = append(s.plan.Unplaced, s.unplaced(ctx, q))
		}
	}
	if len(s.plan.Unplaced) == 0 {
		s.scheduleJobs(ctx, jobs)
	}
	return s.plan, ctx.Err()
}

// keepRunning leaves running instances where they are if they still fit there, and queues the rest.
func (s *simulation) keepRunning(ctx context.Context, q *queue) {
	hosts := map[string]string{}
	for _, pod := range s.byWorkload[keyOf(q.group.workload)] {
		hosts[pod.Name] = pod.Spec.NodeName
	}
	for _, next := range q.group.instances {
		_, eligible := slices.BinarySearch(q.Eligible, hosts[next.Name])
		if !eligible || !s.scheduleOne(ctx, q, next, s.candidates(hosts[next.Name])) {
			q.waiting = append(q.waiting, next)
		}
	}
}

// scheduleQueue schedules instances until one finds no node.
func (s *simulation) scheduleQueue(ctx context.Context, q *queue) {
	if len(q.waiting) == 0 {
		return
	}
	candidates := s.candidates(q.Eligible...)
	for len(q.waiting) > 0 && s.scheduleOne(ctx, q, q.waiting[0], candidates) {
		q.waiting = q.waiting[1:]
	}
}

func (s *simulation) candidates(names ...string) []*framework.NodeInfo {
	infos := make([]*framework.NodeInfo, len(names))
	for i, name := range names {
		infos[i] = s.scheduler.byName[name]
	}
	return infos
}

func (s *simulation) scheduleOne(ctx context.Context, q *queue, next instance.Instance, candidates []*framework.NodeInfo) bool {
	if len(candidates) == 0 || ctx.Err() != nil {
		return false
	}
	turn, err := s.scheduler.begin(ctx, s.admitted(q.group, next))
	if err != nil {
		// unplaced reports it.
		return false
	}
	best, lowest := "", math.Inf(1)
	for _, info := range candidates {
		if score := float64(s.prefer) * load(info, q.needs); score < lowest && turn.accepts(ctx, info) {
			best, lowest = info.Node().Name, score
		}
	}
	if best == "" {
		return false
	}
	placed := &s.plan.Placed
	if q.Job != "" {
		placed = &s.plan.Jobs
	}
	*placed = append(*placed, Binding{Namespace: turn.Pod.Namespace, Workload: q.group.workload.Name, Instance: turn.Pod.Name, Node: best})
	turn.Pod.Spec.NodeName = best
	s.scheduler.bind(turn.PodInfo)
	return true
}

// load is the share of its scarcest resource that an eligible node would have given out with one more pod.
func load(info *framework.NodeInfo, needs []resourceRequest) float64 {
	var most float64
	for _, d := range needs {
		most = max(most, (float64(d.takenIn(info))+float64(d.amount))/float64(d.in(info.Allocatable)))
	}
	return most
}

func (s *simulation) unplaced(ctx context.Context, q queue) Unplaced {
	left := Unplaced{Workload: q.group.workload, Template: q.Template}
	for _, waiting := range q.waiting {
		left.Instances = append(left.Instances, waiting.Name)
	}
	if len(q.Eligible) == 0 {
		left.Why = "none is eligible: " + q.Summary()
	} else if turn, err := s.scheduler.begin(ctx, s.admitted(q.group, q.waiting[0])); err != nil {
		left.Why = err.Error()
	} else {
		left.Why = turn.rules(ctx, q.needs).summarize(q.eligibleNodes(), "eligible nodes")
	}
	return left
}
