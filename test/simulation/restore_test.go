package simulation

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

const (
	labelRestore = "velero.io/restore-name"
	// restoreWait is the init container in which a restored pod waits for its volumes to be filled.
	restoreWait = "restore-wait"
	// restoreGap is the longest between two objects. With the cache's lag, it stays within the minute that the operator waits.
	restoreGap = 25 * time.Second
)

// restore backs the Workload up in whatever state it is, loses all of it, and brings it back in any order as Velero does.
func (s *scenario) restore() {
	c := s.checker
	if s.chaos(s.random.IntN(3)); s.chance(40) && len(s.pods()) > 0 {
		s.as(byNode, func() { s.Crash(s.pods()[0], "side") })
		s.runFor(time.Second)
	}
	backup := s.loseEverything()
	s.random.Shuffle(len(backup), func(a, b int) { backup[a], backup[b] = backup[b], backup[a] })
	s.runFor(s.operator.back.Sub(s.now))

	// With snapshots, the volumes come back filled.
	if s.chance(80) {
		for _, object := range backup {
			if pod, isPod := object.(*corev1.Pod); isPod {
				addRestoreWait(pod)
			}
		}
	}
	s.focus = func() {
		if s.workload() != nil && s.chance(30) {
			s.edit(s.changeTemplate)
		}
	}
	pace := pick(s.world, 100*time.Millisecond, 2*time.Second, restoreGap)
	for c.toCome = backup; len(c.toCome) > 0 && c.violation == nil; {
		object := c.toCome[0]
		// What exists is skipped.
		if c.toCome = c.toCome[1:]; s.Current(object) == nil {
			// A slice does not prolong the operator's wait.
			if s.bringBack(object); model.KindOf(object) != "EndpointSlice" {
				s.runFor(s.upTo(pace))
			}
		}
	}
	s.disturb()
	s.runFor(time.Minute)
	s.note(slowRestore, slices.ContainsFunc(s.pods(), beingFilled))
}

// loseEverything returns copies of what a backup would have held. The operator is down for long enough to forget it all.
func (s *scenario) loseEverything() (backup []model.Object) {
	s.operator.crash(pick(s.world, time.Minute, 45*time.Minute, 2*time.Hour))
	s.as(byDisaster, func() {
		for _, object := range s.Every() {
			if s.theirs[object.GetUID()] || object.GetLabels()[v1alpha1.LabelWorkload] == "" && object != s.workload() {
				continue
			}
			pod, isPod := object.(*corev1.Pod)
			if s.Purge(object); object.GetDeletionTimestamp() == nil && (!isPod || pod.Status.Phase != corev1.PodFailed) &&
				object.GetLabels()[discoveryv1.LabelManagedBy] != model.SliceController {
				backup = append(backup, object.DeepCopyObject().(model.Object))
			}
		}
	})
	return backup
}

func (s *scenario) bringBack(object model.Object) {
	was := object.GetUID()
	object.SetOwnerReferences(nil)
	object.SetLabels(labels.Merge(object.GetLabels(), labels.Set{labelRestore: "r"}))
	switch object := object.(type) {
	case *corev1.Pod:
		object.Spec.NodeName = ""
		s.note(restoredOverdue, s.checker.overdueBy(object) >= 0)
	case *corev1.PersistentVolumeClaim:
		s.note(claimAfterWorkload, s.workload() != nil)
	case *discoveryv1.EndpointSlice:
		s.reached[endpointRestored] = true
	}
	s.as(byVelero, func() { must(s.Create(object, model.Options{})) })
	claims, is := s.checker.claims, object.GetUID()
	claims.deletable[is], claims.retained[is] = claims.deletable[is] || claims.deletable[was], claims.retained[was]
}

func addRestoreWait(pod *corev1.Pod) {
	pod.Spec.InitContainers = slices.Insert(pod.Spec.InitContainers, 0, corev1.Container{Name: restoreWait, Image: "velero:slow"})
}

// fillVolumes starts over on a node that comes back.
func (s *scenario) fillVolumes(change model.Change) {
	var pods []*corev1.Pod
	switch after := change.After.(type) {
	case *corev1.Pod:
		pods = append(pods, after)
	case *corev1.Node:
		pods = s.PodsOn(after.Name)
	}
	for _, pod := range pods {
		if s.Running(pod, restoreWait) != nil {
			s.onNode(restoreWait+string(pod.UID), pod, s.upTo(pick(s.world, 10*time.Second, 3*time.Minute)), func(pod *corev1.Pod) { s.Finish(pod, restoreWait) })
		}
	}
}

func beingFilled(pod *corev1.Pod) bool {
	return len(pod.Spec.InitContainers) > 0 && pod.Spec.InitContainers[0].Name == restoreWait && !model.StatusOf(pod, restoreWait).Ready
}

// giveUpFailedRestores deletes the pods whose volumes will never be filled, which is for a person to decide.
func (s *scenario) giveUpFailedRestores() {
	for _, pod := range s.pods() {
		if beingFilled(pod) && (pod.Status.Phase == corev1.PodFailed || s.Get("PersistentVolumeClaim", namespace, "data-"+pod.Name) == nil) {
			s.delete(pod)
		}
	}
}

func (c *checker) watchRestore(change model.Change) {
	if c.actor != byOperator && c.actor != byEvictor {
		return
	}
	if pod := removedPod(change); pod != nil && beingFilled(pod) {
		c.fail(restoresWhole, "the operator removed %s while its volumes were being filled", pod.Name)
	}
	if change.Before != nil {
		return
	}
	for _, object := range c.toCome {
		pod, isPod := object.(*corev1.Pod)
		if _, isClaim := object.(*corev1.PersistentVolumeClaim); (isClaim || isPod && beingFilled(pod)) && title(object) == title(change.After) {
			c.fail(restoresWhole, "the operator made %s, so the one in the backup is skipped and its data lost", title(object))
		}
	}
}
