package simulation

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

// annotationTheirs is what a neighbour puts on the Workload's objects.
const annotationTheirs = "example.com/seen"

// disturb does one thing that calls for the operator.
func (s *scenario) disturb() {
	switch roll := s.random.IntN(104); {
	case s.focus != nil:
		s.focus()
	case s.disturbance != nil:
		s.disturbance()
	case s.plain && s.chance(35):
		s.expirePlainPods()
	case s.Get("Secret", namespace, watched) != nil && s.chance(20):
		s.changeWatched()
	case s.Get("SecretClass", "", tlsClass) != nil && s.chance(4):
		s.replaceAuthority()
	case roll < 26:
		s.edit(s.changeTemplate)
	case roll < 42:
		s.edit(s.changeSize)
	case roll < 54:
		s.edit(s.changePolicy)
	case roll < 66 && len(s.latest) > 0 && (!s.expiring || s.chance(50)):
		s.rotate()
	case roll < 66 && s.expiring:
		s.longOutage()
	case roll < 90:
		s.harmPod()
	case roll < 92:
		s.deleteClaim()
	case roll < 94:
		s.loseNode(pick(s.world, 10*time.Second, time.Minute, untilTheEnd))
	default:
		pick(s.world, s.recreate, s.loseStatus, s.deleteSomething, s.takeClaim, s.longOutage)()
	}
}

// interfere gets in between the operator's read and its write.
func (s *scenario) interfere(target model.Object) {
	switch roll := s.random.IntN(10); {
	case roll < 4:
		if live := s.Current(target); live != nil {
			seen := live.DeepCopyObject().(model.Object)
			metadata := metadataOf(seen)
			metav1.SetMetaDataAnnotation(&metadata, annotationTheirs, live.GetResourceVersion())
			seen.SetAnnotations(metadata.Annotations)
			s.as(byNeighbour, func() { s.Put(seen) })
		}
	case s.focus != nil:
		s.as(byUser, s.focus)
	case roll < 7:
		s.harmPod()
	case roll < 9 && s.disturbance == nil:
		s.takeClaim()
	default:
		s.as(byUser, s.disturb)
	}
}

type lazyJSON struct{ spec *v1alpha1.WorkloadSpec }

func (l lazyJSON) String() string { return string(must(json.Marshal(l.spec))) }

func (s *scenario) edit(change func(*v1alpha1.WorkloadSpec)) {
	before := s.workload()
	edited := before.DeepCopy()
	if change(&edited.Spec); s.tracing {
		s.say("edits %s", must(jsonpatch.CreateMergePatch(must(json.Marshal(before.Spec)), must(json.Marshal(edited.Spec)))))
	}
	must(s.Update(edited, model.Options{}))
}

func (s *scenario) changeTemplate(spec *v1alpha1.WorkloadSpec) {
	switch s.random.IntN(12) {
	case 0, 1, 2:
		spec.Image = pick[v1alpha1.Image](s.world, "app:1", "app:2", "app:3", "app:4", "app:missing", "app:unready")
	case 3, 4:
		spec.Sidecars[0].Image = pick[v1alpha1.Image](s.world, "side:1", "side:2", "side:3", "side:missing")
	case 5, 6:
		spec.Args = []string{pick(s.world, "a", "b", "c")}
	case 7:
		// Zero is a spec that the operator refuses.
		spec.Memory = resource.MustParse(pick(s.world, "1Gi", "2Gi", "3Gi", "0"))
	case 8:
		spec.Pod.Labels["tier"] = pick(s.world, "a", "b")
	case 9:
		spec.Volumes[0].Size.Add(resource.MustParse("1Gi"))
	case 10:
		if len(spec.Grants) > 0 && spec.Grants[0].Secret != "" {
			spec.Grants[0].Secret, spec.Grants[0].ConfigMap = "", "main-config"
			return
		}
		fallthrough
	default:
		spec.Restarts = []v1alpha1.Restart{{
			At: metav1.NewTime(s.now.Add(time.Second).Truncate(time.Second)), Instance: pick(s.world, "", "w-0"), Container: pick(s.world, "", "main", "side"),
		}}
	}
}

func (s *scenario) changeSize(spec *v1alpha1.WorkloadSpec) {
	switch {
	case len(spec.OfflineInstances) > 0 && s.chance(50):
		spec.OfflineInstances = nil
	case s.chance(25):
		spec.OfflineInstances = []string{fmt.Sprint("w-", s.random.IntN(int(*spec.Replicas)))}
		spec.Replicas = new(max(*spec.Replicas-pick[int32](s.world, 0, 1), 1))
	default:
		spec.Replicas = new(1 + s.random.Int32N(maxReplicas) + s.moreReplicas)
	}
}

func (s *scenario) changePolicy(spec *v1alpha1.WorkloadSpec) {
	switch rollout := spec.Rollout; s.random.IntN(9) {
	case 0:
		rollout.Paused = !rollout.Paused
	case 1:
		rollout.Manual = !rollout.Manual
	case 2:
		rollout.Partition = s.random.Int32N(3)
	case 3:
		rollout.MaxUnavailable = new(pick(s.world, intstr.FromInt32(1), intstr.FromInt32(2), intstr.FromString("50%")))
	case 4:
		if s.Get("PodDisruptionBudget", namespace, "theirs") == nil {
			spec.Pod.DisruptionBudget = pick(s.world, nil, s.someBudget(), s.someBudget())
		}
	case 5, 6:
		spec.VolumeRetention.WhenDeleted = s.retention()
	default:
		spec.VolumeRetention.WhenScaled = s.retention()
	}
}

func (s *scenario) rotate() {
	container := pick(s.world, v1alpha1.MainContainer, "side")
	if s.latest[container] == "" {
		container = map[string]string{v1alpha1.MainContainer: "side", "side": v1alpha1.MainContainer}[container]
	}
	s.rotateFor(container)
}

func (s *scenario) rotateFor(container string) {
	s.setSource(container, "")
	if s.latest[container+"w-0"] != "" {
		s.setSource(container, "w-0")
	} else {
		s.setConfigMap(container)
	}
}

func (s *scenario) harmPod() {
	pods := s.pods()
	if len(pods) == 0 {
		return
	}
	switch pod, roll := pick(s.world, pods...), s.random.IntN(10); {
	case roll < 5:
		s.drain(pod, 5)
	case roll < 8:
		s.as(byNode, func() { s.Crash(pod, pick(s.world, v1alpha1.MainContainer, "side")) })
	case roll < 9:
		s.as(byNode, func() { s.Fail(pod) })
	default:
		s.as(byUser, func() { s.delete(pod) })
	}
}

// raceForBudget has a drain come just as the operator has taken a pod, before Kubernetes can have noticed.
func (s *scenario) raceForBudget(change model.Change) {
	if before, ok := change.Before.(*corev1.Pod); ok && s.inChaos && s.actor == byOperator && change.After != nil &&
		model.Serving(before) && !model.Serving(change.After.(*corev1.Pod)) && len(s.Covering(before)) > 0 {
		other := pick(s.world, s.pods()...)
		s.schedule("", byDrain, s.upTo(20*time.Millisecond), func() { s.drain(other, 1) })
	}
}

// drain asks again for as long as the budget says no, as kubectl does.
func (s *scenario) drain(pod *corev1.Pod, tries int) {
	s.as(byDrain, func() {
		if err := s.Evict(namespace, pod.Name, pod.UID, model.Options{}); apierrors.IsTooManyRequests(err) && tries > 1 && s.inChaos {
			s.say("is refused %s", pod.Name)
			s.reached[drainRefused] = true
			s.schedule("", byDrain, s.upTo(2*time.Second), func() { s.drain(pod, tries-1) })
		}
	})
}

func (s *scenario) delete(object model.Object) {
	must(object, s.Delete(object, metav1.Preconditions{}, model.Options{}))
}

// recreate deletes the Workload and applies it again.
func (s *scenario) recreate() {
	s.recreateAs(&s.workload().Spec)
}

func (s *scenario) recreateAs(spec *v1alpha1.WorkloadSpec) {
	old := s.workload()
	if s.chance(50) {
		s.Orphan(old)
	}
	s.delete(old)
	must(s.Create(&v1alpha1.Workload{ObjectMeta: named(name), Spec: *spec}, model.Options{}))
	s.reached[recreated] = true
}

func (s *scenario) loseStatus() {
	blank := s.workload().DeepCopy()
	blank.Status = v1alpha1.WorkloadStatus{}
	must(s.Update(blank, model.Options{Subresource: "status"}))
}

// deleteSomething takes what the operator can make again.
func (s *scenario) deleteSomething() {
	objects := slices.DeleteFunc(slices.Concat(s.Objects["Secret"], s.Objects["Service"]), func(o model.Object) bool { return s.theirs[o.GetUID()] || o.GetNamespace() != namespace })
	if len(objects) > 0 {
		s.delete(pick(s.world, objects...))
	}
}

// takeClaim has another controller take over a claim whose instance has left, until the chaos is over.
func (s *scenario) takeClaim() {
	for _, claim := range model.All[corev1.PersistentVolumeClaim](s.Objects) {
		if !s.theirs[claim.UID] && claim.Annotations[v1alpha1.Prefix+"idle"] != "" && s.Get("Pod", namespace, instanceOf(claim)) == nil {
			taken := claim.DeepCopy()
			taken.OwnerReferences = s.otherOwner()
			s.as(byNeighbour, func() { s.Put(taken) })
			s.theirs[claim.UID], s.reached[claimTaken] = true, true
			return
		}
	}
}

func instanceOf(claim *corev1.PersistentVolumeClaim) string {
	return strings.TrimPrefix(strings.TrimPrefix(claim.Name, "data-"), "wal-")
}

// longOutage outlasts every time-out, and may outlast the certificates.
func (s *scenario) longOutage() {
	s.operator.crash(pick(s.world, 3*time.Minute, 45*time.Minute, 2*time.Hour))
	s.reached[longOutage] = true
}

func hasBadImage(spec *v1alpha1.WorkloadSpec) bool {
	return spec.Image == "app:missing" || spec.Image == "app:unready" || spec.Sidecars[0].Image == "side:missing"
}

// endFaults ends the faults, and takes away whatever would rightly keep the Workload from being as its spec says.
// It changes no more than it must, since a new revision could free a Workload that is stuck.
func (s *scenario) endFaults() {
	s.inChaos = false
	s.say("the chaos is over")
	s.operator.commands.endAll()
	s.as(byNeighbour, func() {
		for _, conflicting := range s.nameConflicts {
			s.delete(conflicting)
		}
		// The operator can neither label a broken pod out of another's budget, nor have its status computed again.
		if theirs := s.Get("PodDisruptionBudget", namespace, "theirs"); theirs != nil && (slices.ContainsFunc(s.checker.specs, hasBadImage) || slices.ContainsFunc(s.pods(), hasLateSpec)) {
			s.delete(theirs)
		} else if theirs != nil {
			s.wakeBudgets()
		}
		for _, claim := range model.All[corev1.PersistentVolumeClaim](s.Objects) {
			if s.theirs[claim.UID] && claim.Labels[v1alpha1.LabelWorkload] != "" {
				returned := claim.DeepCopy()
				returned.OwnerReferences = nil
				delete(s.theirs, claim.UID)
				s.Put(returned)
			}
		}
	})
	s.giveUpFailedRestores()
	s.edit(func(spec *v1alpha1.WorkloadSpec) {
		if hasBadImage(spec) {
			spec.Image, spec.Sidecars[0].Image = "app:1", "side:1"
		}
		if spec.Memory.IsZero() {
			spec.Memory = resource.MustParse("1Gi")
		}
		spec.Rollout.Paused, spec.Rollout.Manual, spec.Rollout.Partition = false, false, 0
		if budget := spec.Pod.DisruptionBudget; budget != nil && budget.MinAvailable != nil && budget.MinAvailable.IntVal >= *spec.Replicas {
			spec.Pod.DisruptionBudget = nil
		}
	})
	// A budget that was orphaned, and that the spec no longer asks for, is the user's to delete.
	if left := s.Get("PodDisruptionBudget", namespace, name); left != nil && len(left.GetOwnerReferences()) == 0 && s.workload().Spec.Pod.DisruptionBudget == nil {
		s.delete(left)
	}
}
