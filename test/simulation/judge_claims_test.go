package simulation

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

// claimLedger follows what the user has asked for, claim by claim.
type claimLedger struct {
	// forfeit claims were scaled away under whenScaled: Delete. Retained ones were left
	// under Retain or by going offline, and no later change of policy may touch them.
	forfeit, retained map[types.UID]bool
	// collectable is set from whenDeleted: Delete until the operator has had time to act on Retain.
	collectable bool
	// shuffled is set once an instance has been offline. After that, the spec does not say which ordinals run.
	shuffled bool
}

func newClaimLedger() claimLedger {
	return claimLedger{forfeit: map[types.UID]bool{}, retained: map[types.UID]bool{}}
}

func offline(spec *v1alpha1.WorkloadSpec, claim *corev1.PersistentVolumeClaim) bool {
	return slices.Contains(spec.OfflineInstances, instanceOf(claim))
}

// withinReplicas is true of the lowest ordinals, and of the one instance of a named template.
func withinReplicas(spec *v1alpha1.WorkloadSpec, claim *corev1.PersistentVolumeClaim) bool {
	ordinal, err := strconv.Atoi(instanceOf(claim)[len(name+"-"):])
	return err != nil || ordinal < int(*spec.Replicas)-len(spec.Instances)
}

func (j *judge) mayRun(claim *corev1.PersistentVolumeClaim) bool {
	return !offline(j.spec(), claim) && (j.claims.shuffled || withinReplicas(j.spec(), claim))
}

func (j *judge) forfeits(spec *v1alpha1.WorkloadSpec, claim *corev1.PersistentVolumeClaim) bool {
	return spec.VolumeRetention.WhenScaled == v1alpha1.Delete && !offline(spec, claim) && (j.claims.shuffled || !withinReplicas(spec, claim))
}

// reviewClaims follows a change of spec.
func (j *judge) reviewClaims() {
	ledger, spec := &j.claims, j.spec()
	ledger.shuffled = ledger.shuffled || len(spec.OfflineInstances) > 0
	ledger.collectable = ledger.collectable || spec.VolumeRetention.WhenDeleted == v1alpha1.Delete
	for _, claim := range model.All[corev1.PersistentVolumeClaim](j.Objects) {
		ledger.retained[claim.UID] = ledger.retained[claim.UID] && !j.mayRun(claim)
		ledger.forfeit[claim.UID] = ledger.forfeit[claim.UID] || j.forfeits(spec, claim)
	}
}

// settleClaims is for when the operator has had every chance to act on the spec, so that no older one counts any more.
func (j *judge) settleClaims() {
	ledger, spec := &j.claims, j.spec()
	ledger.collectable = spec.VolumeRetention.WhenDeleted == v1alpha1.Delete
	for _, claim := range model.All[corev1.PersistentVolumeClaim](j.Objects) {
		if j.theirs[claim.UID] {
			continue
		}
		if ledger.forfeit[claim.UID] = j.forfeits(spec, claim); !ledger.forfeit[claim.UID] && !j.mayRun(claim) {
			ledger.retained[claim.UID], j.reached[claimRetained] = true, true
		}
	}
}

func (j *judge) watchClaim(change model.Change) {
	claim, ledger := change.Object().(*corev1.PersistentVolumeClaim), &j.claims
	if change.Before == nil {
		ledger.forfeit[claim.UID] = j.forfeits(j.spec(), claim)
		return
	}
	if change.Before.GetDeletionTimestamp() != nil || change.After != nil && change.After.GetDeletionTimestamp() == nil {
		return
	}

	stillAsked := slices.ContainsFunc(j.specs[j.passBegan:], func(spec *v1alpha1.WorkloadSpec) bool {
		return spec.VolumeRetention.WhenScaled == v1alpha1.Delete && !offline(spec, claim)
	})
	switch pod := model.Find[corev1.Pod](j.Objects, namespace, instanceOf(claim)); {
	case j.actor == byUser:
	case j.actor != byOperator:
		if !ledger.collectable {
			j.fail(keepsClaims, "%s went with its Workload, under whenDeleted: Retain", claim.Name)
		}
	case ledger.retained[claim.UID]:
		j.fail(keepsClaims, "%s had been retained, and was deleted", claim.Name)
	case !ledger.forfeit[claim.UID] || !stillAsked:
		j.fail(keepsClaims, "%s was deleted, which the spec does not ask for", claim.Name)
	case pod != nil && model.Mounts(pod, claim) && model.Serving(pod):
		j.fail(keepsClaims, "%s was deleted under a pod that serves", claim.Name)
	default:
		j.reached[claimDeleted] = true
	}
}
