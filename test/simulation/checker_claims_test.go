package simulation

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

// claimTracker follows what the user has asked for, claim by claim.
type claimTracker struct {
	// deletable claims were scaled away under whenScaled: Delete. Retained ones were left
	// under Retain or by going offline, and no later change of policy may touch them.
	deletable, retained map[types.UID]bool
	// collectable is set from whenDeleted: Delete until the operator has had time to act on Retain.
	collectable bool
	// shuffled is set once an instance has been offline, or a scale-down was taken back halfway. After that, the spec does not say which ordinals run.
	shuffled bool
}

func newClaimTracker() claimTracker {
	return claimTracker{deletable: map[types.UID]bool{}, retained: map[types.UID]bool{}}
}

func offline(spec *v1alpha1.WorkloadSpec, claim *corev1.PersistentVolumeClaim) bool {
	return slices.Contains(spec.OfflineInstances, instanceOf(claim))
}

// withinReplicas is true of the lowest ordinals, and of the one instance of a named template.
func withinReplicas(spec *v1alpha1.WorkloadSpec, claim *corev1.PersistentVolumeClaim) bool {
	ordinal, err := strconv.Atoi(instanceOf(claim)[len(name+"-"):])
	return err != nil || ordinal < int(*spec.Replicas)-len(spec.Instances)
}

func (c *checker) mayRun(claim *corev1.PersistentVolumeClaim) bool {
	return !offline(c.spec(), claim) && (c.claims.shuffled || withinReplicas(c.spec(), claim))
}

func (c *checker) deletes(spec *v1alpha1.WorkloadSpec, claim *corev1.PersistentVolumeClaim) bool {
	return spec.VolumeRetention.WhenScaled == v1alpha1.Delete && !offline(spec, claim) && (c.claims.shuffled || !withinReplicas(spec, claim))
}

// reviewClaims follows a change of spec.
func (c *checker) reviewClaims() {
	tracker, spec := &c.claims, c.spec()
	tracker.shuffled = tracker.shuffled || len(spec.OfflineInstances) > 0 || c.growsAroundGap()
	tracker.collectable = tracker.collectable || spec.VolumeRetention.WhenDeleted == v1alpha1.Delete
	for _, claim := range model.All[corev1.PersistentVolumeClaim](c.Objects) {
		tracker.retained[claim.UID] = tracker.retained[claim.UID] && !c.mayRun(claim)
		tracker.deletable[claim.UID] = tracker.deletable[claim.UID] || c.deletes(spec, claim)
	}
}

// growsAroundGap is true if replicas are raised while a lower instance has gone and a higher one has not, which is then kept in its place.
func (c *checker) growsAroundGap() bool {
	if len(c.specs) < 2 || *c.spec().Replicas <= *c.specs[len(c.specs)-2].Replicas {
		return false
	}
	replicas := int(*c.spec().Replicas) - len(c.spec().Instances)
	beyond := func(pod *corev1.Pod) bool {
		ordinal, err := strconv.Atoi(pod.Name[len(name+"-"):])
		return err == nil && ordinal >= replicas
	}
	pods := slices.DeleteFunc(c.pods(), func(pod *corev1.Pod) bool { return pod.DeletionTimestamp != nil })
	return slices.ContainsFunc(pods, beyond) && len(slices.DeleteFunc(pods, beyond)) < int(*c.spec().Replicas)
}

// settleClaims is for when the operator has had every chance to act on the spec, so that no older one counts any more.
func (c *checker) settleClaims() {
	tracker, spec := &c.claims, c.spec()
	tracker.collectable = spec.VolumeRetention.WhenDeleted == v1alpha1.Delete
	for _, claim := range model.All[corev1.PersistentVolumeClaim](c.Objects) {
		if c.theirs[claim.UID] {
			continue
		}
		if tracker.deletable[claim.UID] = c.deletes(spec, claim); !tracker.deletable[claim.UID] && !c.mayRun(claim) {
			tracker.retained[claim.UID], c.reached[claimRetained] = true, true
		}
	}
}

func (c *checker) watchClaim(change model.Change) {
	claim, tracker := change.Object().(*corev1.PersistentVolumeClaim), &c.claims
	if change.Before == nil {
		tracker.deletable[claim.UID] = c.deletes(c.spec(), claim)
		return
	}
	if change.Before.GetDeletionTimestamp() != nil || change.After != nil && change.After.GetDeletionTimestamp() == nil {
		return
	}

	stillAsked := slices.ContainsFunc(c.specs[c.passBegan:], func(spec *v1alpha1.WorkloadSpec) bool {
		return spec.VolumeRetention.WhenScaled == v1alpha1.Delete && !offline(spec, claim)
	})
	switch pod := model.Find[corev1.Pod](c.Objects, namespace, instanceOf(claim)); {
	case c.actor == byUser, c.actor == byOperator && c.toRebuild(instanceOf(claim), claim):
	case c.actor != byOperator:
		if !tracker.collectable {
			c.fail(keepsClaims, "%s went with its Workload, under whenDeleted: Retain", claim.Name)
		}
	case tracker.retained[claim.UID]:
		c.fail(keepsClaims, "%s had been retained, and was deleted", claim.Name)
	case !tracker.deletable[claim.UID] || !stillAsked:
		c.fail(keepsClaims, "%s was deleted, which the spec does not ask for", claim.Name)
	case pod != nil && model.Mounts(pod, claim) && model.Serving(pod) && !c.awaitsCollection(pod):
		c.fail(keepsClaims, "%s was deleted under a pod that serves", claim.Name)
	default:
		c.reached[claimDeleted] = true
	}
}

// awaitsCollection is true of the pod of an earlier Workload, which goes with that.
func (c *checker) awaitsCollection(pod *corev1.Pod) bool {
	owner := metav1.GetControllerOfNoCopy(pod)
	return owner != nil && owner.Kind == v1alpha1.WorkloadKind.Kind && !metav1.IsControlledBy(pod, c.workload())
}
