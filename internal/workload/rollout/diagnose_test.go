package rollout

import (
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diagnose"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/test/framework/model"
)

func TestStatusNamesWhatKeepsAnInstanceDown(t *testing.T) {
	unreachable := func(s *nodeWorld) {
		s.nodes[model.NodeName].Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionUnknown}}
	}
	unready := func(s *nodeWorld) { s.change("w-1", func(pod *corev1.Pod) { s.SetReady(pod, false) }) }
	deleted := func(s *nodeWorld) {
		s.change("w-1", func(pod *corev1.Pod) { pod.DeletionTimestamp = new(metav1.NewTime(s.now.Add(-time.Minute))) })
	}
	unstarted := func(s *nodeWorld) { s.change("w-1", func(pod *corev1.Pod) { pod.Status = corev1.PodStatus{} }) }
	unscheduled := func(s *nodeWorld) {
		s.change("w-1", func(pod *corev1.Pod) {
			pod.Spec.NodeName, pod.Status = "", corev1.PodStatus{Conditions: []corev1.PodCondition{noRoom}}
		})
	}
	claim := func(phase corev1.PersistentVolumeClaimPhase) func(*nodeWorld) {
		return func(s *nodeWorld) {
			changed := model.Find[corev1.PersistentVolumeClaim](s.Objects, "ns", "data-w-1").DeepCopy()
			changed.Status.Phase = phase
			s.Put(changed)
		}
	}
	// event is about all that the snapshot asks after.
	event := func(reason, message string) func(*nodeWorld) {
		return func(s *nodeWorld) {
			s.failures = map[types.UID]*plan.Note{}
			for _, about := range diagnose.Ask(s.see()).Events {
				s.failures[about.GetUID()] = diagnose.LastFailure([]corev1.Event{{Reason: reason, Message: message}})
			}
		}
	}
	type faults = []func(*nodeWorld)
	for name, c := range map[string]struct {
		faults       faults
		reason, want string
		stalled      bool
	}{
		"an unreachable node": {faults: faults{unready, unreachable}, reason: v1alpha1.ReasonNodeLost, want: "is on node node, which has been unreachable"},
		"a node that is gone": {faults: faults{unready, func(s *nodeWorld) { clear(s.nodes) }}, reason: v1alpha1.ReasonNodeLost, want: "no longer exists"},
		"stopping on a lost node": {
			faults: faults{deleted, unreachable}, reason: v1alpha1.ReasonNodeLost, want: "kubectl taint node node node.kubernetes.io/out-of-service", stalled: true,
		},
		"a node that is out of service": {
			faults: faults{deleted, unreachable, func(s *nodeWorld) {
				s.nodes[model.NodeName].Spec.Taints = []corev1.Taint{{Key: corev1.TaintNodeOutOfService}}
			}},
			reason: v1alpha1.ReasonNodeLost, want: "Kubernetes will remove the pod",
		},
		"a volume on a lost node": {
			faults: faults{unscheduled, unreachable, func(s *nodeWorld) { s.reach = parse[corev1.NodeSelector](s.t, localReach) }},
			reason: v1alpha1.ReasonNodeLost, want: "the volume of claim data-w-1 is on node node, which has been unreachable",
		},
		"no room":       {faults: faults{unscheduled}, reason: v1alpha1.ReasonUnschedulable, want: "Insufficient memory; add or free a node"},
		"a lost volume": {faults: faults{unscheduled, claim(corev1.ClaimLost)}, reason: v1alpha1.ReasonVolumeUnavailable, want: "has lost its volume pv-data-w-1", stalled: true},
		"no provisioner": {
			faults: faults{unscheduled, claim(corev1.ClaimPending), event("ExternalProvisioning", "")}, reason: v1alpha1.ReasonVolumeUnavailable, want: "check that it runs",
		},
		"a failed attach": {
			faults: faults{unstarted, event("FailedAttachVolume", `Multi-Attach error for volume "pv-1" Volume is already exclusively attached to one node`)},
			reason: v1alpha1.ReasonVolumeUnavailable, want: `cannot be attached (FailedAttachVolume: Multi-Attach error: volume "pv-1": already exclusively attached)`,
		},
		"no sandbox": {
			faults: faults{unstarted, event("FailedCreatePodSandBox", "plugin failed: no IP addresses available in range set")},
			reason: v1alpha1.ReasonStarting, want: "cannot create its sandbox (FailedCreatePodSandBox: no IP addresses available); see `kubectl -n ns events --for pod/w-1`",
		},
		"a pod that will not die":      {faults: faults{deleted, event("FailedKillPod", "")}, reason: v1alpha1.ReasonStarting, want: "the node cannot stop it"},
		"an old failure, and a delete": {faults: faults{deleted, event("FailedMount", "")}, reason: v1alpha1.ReasonStarting, want: "past its grace period"},
		"a finalizer": {
			faults: faults{deleted, func(s *nodeWorld) { s.change("w-1", func(pod *corev1.Pod) { pod.Finalizers = []string{"a/b"} }) }},
			reason: v1alpha1.ReasonStarting, want: "finalizers a/b",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newNodeWorld(t)
			s.now = s.now.Add(time.Minute)
			// An instance that is merely starting comes first, and must not hide the other.
			s.change("w-0", func(pod *corev1.Pod) {
				pod.CreationTimestamp, pod.Spec.NodeName, pod.Status = metav1.NewTime(s.now), "", corev1.PodStatus{}
			})
			for _, fault := range c.faults {
				fault(s)
			}
			if seen := diagnose.Inspect(s.see())[1]; !strings.Contains(seen.Cause, c.want) {
				t.Errorf("w-1 %s", seen.Cause)
			}
			s.pass()
			s.wantCondition(v1alpha1.ConditionReady, metav1.ConditionFalse, c.reason, "w-1 ", c.want)
			if stalled := s.condition(v1alpha1.ConditionStalled); (stalled.Status == metav1.ConditionTrue) != c.stalled {
				t.Errorf("it says %v", stalled)
			}
		})
	}
}

func TestAVolumeBesideTheClaimDegrades(t *testing.T) {
	s := newNodeWorld(t)
	s.change("w-1", func(pod *corev1.Pod) {
		pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{
			Type: v1alpha1.PodConditionVolumeNotPersistent, Status: corev1.ConditionTrue, Message: "VOLUME /var/db",
		})
	})
	for range 3 {
		s.pass()
		s.wantCondition(v1alpha1.ConditionDegraded, metav1.ConditionTrue, v1alpha1.ReasonVolumeNotPersistent, "w-1", "VOLUME /var/db")
		s.wantCondition(v1alpha1.ConditionReady, metav1.ConditionTrue, v1alpha1.ReasonServing)
	}
}

func TestEventsAreAskedForOnlyOfAFewFailingPods(t *testing.T) {
	s := newNodeWorld(t, `{replicas: 8}`)
	asked := func() int {
		questions := diagnose.Ask(s.see())
		return len(questions.Events) + len(questions.Nodes) + len(questions.Volumes)
	}
	if s.now = s.now.Add(time.Hour); asked() != 0 {
		t.Errorf("at rest it asks %v", diagnose.Ask(s.see()))
	}
	for _, pod := range all[corev1.Pod](s.world) {
		s.change(pod.Name, func(pod *corev1.Pod) { pod.CreationTimestamp, pod.Status = metav1.NewTime(s.now), corev1.PodStatus{} })
	}
	recheck := Decide(s.see()).Recheck
	if asked() != 0 || recheck != 10*time.Second {
		t.Errorf("of new pods it asks %d questions, and looks again in %s", asked(), recheck)
	}
	s.now = s.now.Add(recheck)
	if recheck = Decide(s.see()).Recheck; asked() != 3 || recheck != diagnose.AnswerLifetime {
		t.Errorf("of stuck pods it asks %d questions, and looks again in %s", asked(), recheck)
	}
}
