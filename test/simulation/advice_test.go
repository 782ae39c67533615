package simulation

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

// followAdvice does what the status asks of a person, until the Workload is as its spec says.
func (s *scenario) followAdvice() {
	s.runFor(max(s.operator.back.Sub(s.now), 0))
	for range 12 {
		if s.runUntil(40*time.Second, func() bool { return s.checker.unmet() == "" }) || s.checker.violation != nil {
			return
		}
		stalled := s.condition(v1alpha1.ConditionStalled)
		says := func(text string) bool {
			return stalled.Status == metav1.ConditionTrue && strings.Contains(stalled.Message, text)
		}
		instance, _, _ := strings.Cut(stalled.Message, " ")
		s.note(leftClaimHeld, says("has left the database"))
		switch {
		case s.resumeHaltedRollout():
		case says("these claims were deleted"):
			for _, pod := range s.pods() {
				if says("(" + pod.Name + ")") {
					s.delete(pod)
				}
			}
		case says("raise replicas"):
			needed := slices.IndexFunc(instances, func(name string) bool { return says("may need " + name) })
			s.edit(func(spec *v1alpha1.WorkloadSpec) {
				// A higher instance may have taken its place among the replicas.
				if len(spec.OfflineInstances) == 0 && needed < int(*spec.Replicas) {
					needed = min(int(*spec.Replicas), len(instances)-1)
				}
				spec.Replicas, spec.OfflineInstances = new(max(*spec.Replicas, int32(needed)+1)), nil
			})
		case says("podstead rebuild"):
			s.askRebuild(instance)
		case says("delete its claims"):
			for _, claim := range model.All[corev1.PersistentVolumeClaim](s.Objects) {
				if instanceOf(claim) == instance {
					s.delete(claim)
				}
			}
		case says("spec.switchovers"):
			s.edit(func(spec *v1alpha1.WorkloadSpec) { spec.Switchovers = nil })
		case says("spec.rebuilds"):
			s.edit(func(spec *v1alpha1.WorkloadSpec) {
				spec.Rebuilds = slices.DeleteFunc(spec.Rebuilds, func(r v1alpha1.Rebuild) bool { return r.Instance == instance })
			})
		default:
			s.deletePodWithoutTools()
		}
	}
}

// deletePodWithoutTools takes the pod that the status blames, if replication.container cannot start in it. The operator does not go without answers or a switchover.
func (s *scenario) deletePodWithoutTools() {
	container := s.workload().Spec.Replication.Container
	for _, pod := range s.pods() {
		blames := func(kind string) bool {
			said := s.condition(kind)
			return strings.HasSuffix(said.Message, "delete pod "+pod.Name) || (said.Reason == v1alpha1.ReasonProbeFailing || said.Reason == v1alpha1.ReasonCommandFailing) && strings.HasPrefix(said.Message, "in "+pod.Name)
		}
		if (blames(v1alpha1.ConditionDegraded) || blames(v1alpha1.ConditionStalled)) && container != "" && s.Running(pod, container) == nil {
			s.delete(pod)
		}
	}
}

// resumeHaltedRollout is for one whose only canary went offline while it was down. Only a person can say that the revision is good.
func (s *scenario) resumeHaltedRollout() bool {
	halted := strings.Contains(s.condition(v1alpha1.ConditionReconciling).Message+s.condition(v1alpha1.ConditionStalled).Message, "was failing on this revision when it went offline")
	if halted {
		s.edit(func(spec *v1alpha1.WorkloadSpec) { spec.Rollout.CanarySeconds = new(int32(0)) })
	}
	return halted
}
