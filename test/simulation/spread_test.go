package simulation

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

const (
	// late is in any image, argument or content that crashes a container some time after it is ready.
	late = "late"
	// latestCrash is short of the default rollout.canarySeconds.
	latestCrash = 28 * time.Second
)

// awaitServing is for a long fault that needs every instance up.
func (s *scenario) awaitServing() {
	// If the Secret for w-0 reaches the cache after its pod is made, that takes a rotation, with its canary.
	if s.run(time.Duration(20+5*s.moreReplicas) * time.Second); strings.Contains(s.checker.unmet(), "w-0 has an old grant") {
		s.run(time.Minute)
	}
	if problem := s.checker.unmet(); problem != "" {
		s.checker.fail(converges, "with no fault yet, %s", problem)
	}
	s.inChaos = true
}

// crashLate makes a change that passes its probe and then crashes, and has pods lost while the first instance tries it.
func (s *scenario) crashLate() {
	s.awaitServing()
	good, fuse := s.workload().Spec.DeepCopy(), s.upTo(latestCrash)
	content := s.latest[v1alpha1.MainContainer] != "" && s.chance(75) &&
		(good.Grants[0].Rotation == nil || good.Grants[0].Rotation.Tolerates != v1alpha1.ToleratesReload)

	checked, reached, crashes := true, sets.New[string](), map[types.UID]int{}
	var triedSince time.Time
	s.watchers = append(s.watchers, func(change model.Change) {
		pod, isPod := change.After.(*corev1.Pod)
		if !isPod || s.theirs[pod.UID] {
			return
		}
		s.note(lostBesideCanary, checked && change.Before == nil && len(reached) > 0 && !reached.Has(pod.Name))
		// A pod that is made again on the old revision, in the second in which the new one came, passes for one that was down before.
		if status := &s.workload().Status; change.Before == nil && !content && status.RevisionTime != nil && !status.RevisionTime.Before(&pod.CreationTimestamp) {
			checked = checked && hasLateSpec(pod)
		}
		// A sidecar that is not essential is not held against a revision while it fails on the old one too.
		if side := model.StatusOf(pod, "side"); side.State.Terminated != nil && side.State.Terminated.ExitCode == 1 && side.Image == "side:1" {
			checked = checked && (s.checker.spec().Sidecars[0].Image == "side:1" || good.Sidecars[0].Essential)
		}
		for _, container := range model.Containers(pod) {
			if !s.crashesLate(pod, container) {
				continue
			}
			if reached.Insert(pod.Name); checked && len(reached) > 1 {
				s.checker.fail(containsFaults, "what crashes %s after it is ready has reached %v", fuse, sets.List(reached))
			}
			if status := model.StatusOf(pod, container.Name); status.Ready {
				s.onNode(status.ContainerID, pod, fuse, func(pod *corev1.Pod) {
					if model.StatusOf(pod, container.Name).ContainerID == status.ContainerID {
						s.reached[map[bool]state{false: lateRevision, true: lateContent}[content]] = true
						s.Crash(pod, container.Name)
						if !s.inChaos {
							s.backOff(pod, status.ContainerID, crashes[pod.UID])
							crashes[pod.UID]++
						}
					}
				})
			}
		}
		if triedSince.IsZero() && len(reached) > 0 && s.workload().Status.ObservedGeneration == s.workload().Generation {
			triedSince = s.now
		}
	})
	// An instance that was down before the change takes it at once, as it may be the cure. Timestamps are in whole seconds.
	s.focus = func() {
		if !triedSince.IsZero() && s.Since(triedSince) > time.Second {
			s.harmPod()
		}
	}

	if content {
		s.badSuffix = " " + late
		s.rotateFor(v1alpha1.MainContainer)
		s.badSuffix = ""
	} else {
		s.edit(pick(s.world,
			func(spec *v1alpha1.WorkloadSpec) { spec.Image = "app:" + late },
			func(spec *v1alpha1.WorkloadSpec) { spec.Args = []string{late} },
			func(spec *v1alpha1.WorkloadSpec) { spec.Sidecars[0].Image = "side:" + late }))
	}
	for range 5 {
		s.runFor(s.upTo(40 * time.Second))
		s.disturb()
	}
	s.runFor(10 * time.Second)

	if checked = false; content {
		s.rotateFor(v1alpha1.MainContainer)
	} else {
		s.edit(func(spec *v1alpha1.WorkloadSpec) { *spec = *good })
	}
}

// backOff is the kubelet's, for once the faults are over. Without it, a crash loop could outrun every drain for ever.
func (s *scenario) backOff(pod *corev1.Pod, containerID string, earlierCrashes int) {
	if earlierCrashes > 0 {
		delay := min(5*time.Second<<min(earlierCrashes, 6), 5*time.Minute)
		s.BackOff[containerID] = s.now.Add(delay)
		s.onNode("back-off "+containerID, pod, delay, s.SyncPod)
	}
}

func (s *scenario) crashesLate(pod *corev1.Pod, container *corev1.Container) bool {
	running := s.Running(pod, container.Name)
	return running != nil && (strings.Contains(running.Image, late) || slices.Contains(container.Args, late) ||
		slices.ContainsFunc(credentialsIn(running.Files, running.Env), func(held credential) bool { return strings.Contains(held.text, late) }))
}

func hasLateSpec(pod *corev1.Pod) bool {
	return slices.ContainsFunc(model.Containers(pod), func(c *corev1.Container) bool {
		return strings.Contains(c.Image, late) || slices.Contains(c.Args, late)
	})
}
