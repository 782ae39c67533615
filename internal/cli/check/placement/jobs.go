package placement

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

// PlaceJobs judges each kind of Job that the Workload would run, once for each template that it may be made from.
func (inv *Inventory) PlaceJobs(workload *v1alpha1.Workload) (verdicts []Verdict) {
	if workload.Spec.Backup == nil {
		return nil
	}
	besideInstances := inv.usageWithout(keyOf(workload), isJobs)
	for _, g := range jobGroups(workload, inv.groups(workload)) {
		switch hosts := inv.hostsOf(g); {
		case g.job == v1alpha1.JobRestore:
			verdicts = append(verdicts, inv.judge(g, inv.usageByOthers(keyOf(workload))))
		case !g.pinned():
			verdicts = append(verdicts, inv.judge(g, besideInstances))
		default:
			// Whichever node the instance gets must hold both.
			verdict := inv.judge(g, inv.usageByOthers(keyOf(workload)), inv.admitted(group{workload: workload, template: g.template}, g.sample()))
			if len(hosts) > 0 {
				verdict.hosts, verdict.room = hosts, roomRules(verdict.pod, verdict.needs, besideInstances)
				verdict.Free = slices.DeleteFunc(slices.Clone(verdict.Eligible), func(name string) bool {
					return !slices.Contains(hosts, inv.byName[name]) || !verdict.room.admit(inv.byName[name])
				})
			}
			verdicts = append(verdicts, verdict)
		}
	}
	return verdicts
}

// jobGroups have, as their instances, those that a Job may read or must fill.
func jobGroups(workload *v1alpha1.Workload, templates []group) (groups []group) {
	var wanted []instance.Instance
	byName := map[string]*render.Template{}
	for _, g := range templates {
		wanted, byName[g.template.Name] = append(wanted, g.instances...), g.template
	}
	slices.SortFunc(wanted, instance.Compare)
	add := func(kind v1alpha1.JobKind, of instance.Instance) {
		i := slices.IndexFunc(groups, func(g group) bool { return g.job == kind && g.template.Name == of.Template })
		if i < 0 {
			i, groups = len(groups), append(groups, group{workload: workload, template: byName[of.Template], job: kind})
		}
		groups[i].instances = append(groups[i].instances, of)
	}
	for _, job := range render.FirstJobs(workload, byName, wanted) {
		// With a leader, the source is whichever instance follows at the time.
		if add(job.Kind, job.Instance); job.Kind == v1alpha1.JobBackup && render.ReplicationOf(workload).Leader != nil {
			for _, other := range wanted[1:] {
				add(job.Kind, other)
			}
		}
	}
	return groups
}

// pinned is true of a backup that runs on the node of the instance that it reads.
func (g group) pinned() bool {
	return g.job == v1alpha1.JobBackup && len(g.workload.Spec.Backup.VolumeMounts) > 0
}

func isJobs(pod *corev1.Pod) bool { return pod.Labels[v1alpha1.LabelJobOf] != "" }

// hostsOf are the nodes that run the group's instances now.
func (inv *Inventory) hostsOf(g group) []*node {
	nodeOf := map[string]string{}
	for _, pod := range inv.byWorkload[keyOf(g.workload)] {
		nodeOf[pod.Name] = pod.Spec.NodeName
	}
	return inv.nodesOf(g.instances, func(name string) string { return nodeOf[name] })
}

// nodesOf is in name order, and has no node twice.
func (inv *Inventory) nodesOf(instances []instance.Instance, nodeOf func(string) string) (nodes []*node) {
	for _, of := range instances {
		if n := inv.byName[nodeOf(of.Name)]; n != nil {
			nodes = append(nodes, n)
		}
	}
	slices.SortFunc(nodes, func(a, b *node) int { return a.index - b.index })
	return slices.Compact(nodes)
}

// scheduleJobs comes once every instance has a node.
func (s *simulation) scheduleJobs(ctx context.Context, jobs []Verdict) {
	nodeOf := map[[2]string]string{}
	for _, binding := range s.plan.Placed {
		nodeOf[[2]string{binding.Namespace, binding.Instance}] = binding.Node
	}
	hostsOf := func(g group, instances ...instance.Instance) []*node {
		return s.nodesOf(instances, func(name string) string { return nodeOf[[2]string{g.workload.Namespace, name}] })
	}
	// Restores are over before any other Job of their Workload begins.
	for i := range jobs {
		job := &jobs[i]
		if job.Job == v1alpha1.JobRestore {
			s.fitRestores(job, func(of instance.Instance) *node { return hostsOf(job.group, of)[0] })
		}
	}
	type series struct {
		workload *v1alpha1.Workload
		kind     v1alpha1.JobKind
	}
	taken := map[series]bool{}
	for i := range jobs {
		job := &jobs[i]
		g, candidates := job.group, job.Eligible
		if job.Job == v1alpha1.JobRestore {
			continue
		}
		if g.pinned() {
			// Every possible source must have room, though only one is read at a time.
			hosts := hostsOf(g, g.instances...)
			room := roomRules(job.pod, job.needs, func(n *node) *framework.NodeInfo { return s.withoutJobOf(n, g) })
			if full := room.reject(hosts); len(full) > 0 {
				s.leaveOut(g, "it must run beside the instance that it reads, on "+full[0].Node+": "+full[0].String())
				continue
			}
			fullest := slices.MaxFunc(hosts, func(a, b *node) int {
				return cmp.Compare(load(s.scheduler.byName[a.Name], job.needs), load(s.scheduler.byName[b.Name], job.needs))
			})
			candidates = []string{fullest.Name}
		}
		if key := (series{g.workload, g.job}); !taken[key] {
			taken[key] = true
			if q := (queue{job, g.instances[:1]}); !s.scheduleOne(ctx, &q, q.waiting[0], s.candidates(candidates...)) {
				s.leaveOut(g, s.unplaced(ctx, q).Why)
			}
		}
	}
}

// withoutJobOf leaves out the backup that was placed for another template of the same Workload.
func (s *simulation) withoutJobOf(n *node, g group) *framework.NodeInfo {
	return without(n, s.scheduler.byName[n.Name], func(pod *corev1.Pod) bool {
		return workloadOf(pod) == keyOf(g.workload) && pod.Labels[v1alpha1.LabelJob] == string(g.job)
	})
}

// fitRestores puts each where its instance will be, since it binds the claims there. None of the Workload's own pods runs yet.
func (s *simulation) fitRestores(job *Verdict, hostOf func(instance.Instance) *node) {
	g, usage := job.group, map[*node]*framework.NodeInfo{}
	room := roomRules(job.pod, job.needs, func(n *node) *framework.NodeInfo { return usage[n] })
	for _, of := range g.instances {
		host := hostOf(of)
		if usage[host] == nil {
			usage[host] = without(host, s.scheduler.byName[host.Name], func(pod *corev1.Pod) bool { return workloadOf(pod) == keyOf(g.workload) })
		}
		if full := room.reject([]*node{host}); len(full) > 0 {
			s.leaveOut(g, "it must run where "+of.Name+" will, on "+host.Name+": "+full[0].String())
			return
		}
		usage[host].AddPod(s.admitted(g, of))
	}
}

func (s *simulation) leaveOut(g group, why string) {
	s.plan.Unplaced = append(s.plan.Unplaced, Unplaced{Workload: g.workload, Template: g.template.Name, Job: g.job, Why: why})
}

// pinnedFirst puts the Jobs that have no choice of node before the others, and then the largest.
func pinnedFirst(a, b Verdict) int {
	rank := func(v Verdict) int {
		if v.group.pinned() {
			return 0
		}
		return 1
	}
	return cmp.Or(rank(a)-rank(b), hardestFirst(a, b), cmp.Compare(a.Job, b.Job))
}
