package workload

import (
	"context"
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
)

const (
	argoSyncOptions = "argocd.argoproj.io/sync-options"
	fluxPrune       = "kustomize.toolkit.fluxcd.io/prune"
)

// unprotect leaves a claim with an option of its user's, and waits for the operator to add its own.
func (f *fixture) unprotect(claim string) {
	f.t.Helper()
	f.check(f.patch(&corev1.PersistentVolumeClaim{}, claim, fmt.Sprintf(`{"metadata": {"annotations": {%q: "Validate=false", %q: null}}}`, argoSyncOptions, fluxPrune)))
	f.Eventually(claim+" to be safe from pruning", func(context.Context) error {
		if got := f.claim(claim).Annotations; got[argoSyncOptions] != "Prune=false,Delete=false,Validate=false" || got[fluxPrune] != "disabled" {
			return fmt.Errorf("it has %v", got)
		}
		return nil
	})
}

func TestExistingClaimsAreMadeSafeFromPruning(t *testing.T) {
	f := newFixture(t)
	f.run(noDrain, withVolume, `{replicas: 2}`)
	before := f.containers()
	f.unprotect("data-w-0")
	f.AwaitWorkload("w")
	f.wantRestarted(before)

	f.edit(`{replicas: 1}`)
	f.AwaitPods("w-0")
	f.unprotect("data-w-1")

	f.edit(`{volumeMounts: [{name: missing, mountPath: /m}]}`)
	f.awaitCondition("w", v1alpha1.ConditionStalled, v1alpha1.ReasonInvalidSpec)
	f.unprotect("data-w-0")
}
