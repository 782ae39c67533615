package metrics

import (
	"slices"

	"github.com/prometheus/client_golang/prometheus"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

var (
	leaders        = describe("podstead_workload_leaders", "1 while an instance is labelled as the leader, 0 while none is, and 2 while several say that they lead.")
	commandFailing = describe("podstead_workload_command_failing", "1 while a command of replication or of a rotation has failed, and has yet to succeed.")
)

// replication adds no series to a Workload that has neither replication nor rotation.prepare.
func (s series) replication(workload *v1alpha1.Workload) {
	status := &workload.Status
	// A Workload that is scaled to zero is not meant to have a leader.
	if render.ReplicationOf(workload).Leader != nil && ptr.Deref(workload.Spec.Replicas, 1) > 0 {
		count := oneIf(status.Leader != "")
		if hasReason(status, v1alpha1.ReasonMultipleLeaders) {
			count = 2
		}
		s.add(leaders, prometheus.GaugeValue, count)
	}
	if workload.Spec.Replication != nil || prepares(&workload.Spec) {
		// A condition has room for one cause only. replication.joined is meant to fail while a member copies the data.
		memberFails := slices.ContainsFunc(status.Members, func(m v1alpha1.Member) bool { return m.Failure != nil && m.Phase != v1alpha1.MemberAdded })
		s.add(commandFailing, prometheus.GaugeValue, oneIf(memberFails || hasReason(status, v1alpha1.ReasonCommandFailing, v1alpha1.ReasonRotationFailing)))
	}
}

func hasReason(status *v1alpha1.WorkloadStatus, reasons ...string) bool {
	return slices.ContainsFunc(status.Conditions, func(c metav1.Condition) bool { return slices.Contains(reasons, c.Reason) })
}

// prepares reads the spec itself, as rendering every Workload at each scrape would cost too much.
func prepares(spec *v1alpha1.WorkloadSpec) bool {
	in := func(grants []v1alpha1.Grant) bool {
		return slices.ContainsFunc(grants, func(g v1alpha1.Grant) bool { return g.Rotation != nil && g.Rotation.Prepare != nil })
	}
	return in(spec.Grants) ||
		slices.ContainsFunc(spec.Sidecars, func(c v1alpha1.Sidecar) bool { return in(c.Grants) }) ||
		slices.ContainsFunc(spec.InitContainers, func(c v1alpha1.NamedContainer) bool { return in(c.Grants) })
}

func oneIf(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}
