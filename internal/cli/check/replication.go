package check

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

// checkReplication finds what the operator would accept, and then lose writes or a quorum by.
func (s *subject) checkReplication() {
	settings, replicas := render.ReplicationOf(s.workload.Workload), len(s.workload.Instances.Wanted)
	joins, leaves := len(settings.Join) > 0, len(settings.Leave) > 0
	switch {
	case joins && !leaves:
		s.report(CodeMembersOneWay, "spec.replication.join", "an instance that is removed would stay a member, and count against the quorum; set replication.leave too")
	case leaves && !joins:
		s.report(CodeMembersOneWay, "spec.replication.leave", "an instance that has left would not be added again when it is rebuilt or scaled back up; set replication.join too")
	}
	if replicas < 2 {
		return
	}
	if settings.Leader != nil && len(settings.Switchover) == 0 {
		s.report(CodeNoSwitchover, "spec.replication.leader",
			"rollouts and node drains would stop the leader while it leads, and writes fail until the database has failed over; set replication.switchover")
	}
	budget := orZero(s.workload.Spec.Pod).DisruptionBudget
	if budget == nil && (settings.Leader != nil || joins || leaves) {
		s.report(CodeNoBudget, "spec.replication", "node drains could evict all followers at once; set pod.disruptionBudget: {maxUnavailable: 1}")
	}
	if joins || leaves {
		s.checkQuorum(budget, replicas)
	}
}

// checkQuorum takes a database with a list of members to need a majority of them.
func (s *subject) checkQuorum(budget *v1alpha1.DisruptionBudget, replicas int) {
	const harm = "lets %d of %d members be down at once, and a majority can spare only %d; %s"
	spare := (replicas - 1) / 2
	if spare == 0 {
		s.report(CodeQuorumAtRisk, "spec.replicas", "a majority of 2 members is both, so any restart loses the quorum; use 3")
		return
	}
	if budget != nil {
		field, fix := "maxUnavailable", "lower it"
		if budget.MinAvailable != nil {
			field, fix = "minAvailable", "raise it, or use maxUnavailable: 1"
		}
		down := replicas - render.PodsNeeded(budget, replicas)
		if down <= spare {
			return // Rollouts keep to the budget too.
		}
		s.report(CodeQuorumAtRisk, "spec.pod.disruptionBudget."+field, harm, down, replicas, spare, fix)
	}
	// The schema has checked the percentage. Unlike a budget's, it rounds down.
	if down, _ := intstr.GetScaledValueFromIntOrPercent(orZero(s.workload.Spec.Rollout).MaxUnavailable, replicas, false); down > spare {
		s.report(CodeQuorumAtRisk, "spec.rollout.maxUnavailable", harm, min(down, replicas), replicas, spare, "lower it")
	}
}

// checkZoneSpread finds a rollout.byZone with nothing that puts the instances in several zones.
func (s *subject) checkZoneSpread() {
	if !orZero(s.workload.Spec.Rollout).ByZone || len(s.workload.Instances.Wanted) < 2 {
		return
	}
	sites := sets.New[v1alpha1.LabelWord]()
	for _, of := range s.workload.Instances.Wanted {
		sites.Insert(s.workload.Templates[of.Template].Placement.Site)
	}
	if sites.Len() == 1 && (!sites.Has("") || !spreadsOverZones(orZero(s.workload.Spec.Pod))) {
		s.report(CodeNoZoneSpread, "spec.rollout.byZone",
			"all instances may run in one zone; add pod.topologySpreadConstraints with topologyKey: %s, or give templates different placement.site", corev1.LabelTopologyZone)
	}
}

func spreadsOverZones(pod v1alpha1.Pod) bool {
	apart := orZero(orZero(pod.Affinity).PodAntiAffinity)
	var keys []string
	for _, constraint := range pod.TopologySpreadConstraints {
		keys = append(keys, constraint.TopologyKey)
	}
	for _, term := range apart.RequiredDuringSchedulingIgnoredDuringExecution {
		keys = append(keys, term.TopologyKey)
	}
	for _, term := range apart.PreferredDuringSchedulingIgnoredDuringExecution {
		keys = append(keys, term.PodAffinityTerm.TopologyKey)
	}
	return slices.Contains(keys, corev1.LabelTopologyZone)
}
