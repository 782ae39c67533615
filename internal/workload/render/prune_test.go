package render

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
)

const (
	syncOptions = "argocd.argoproj.io/sync-options"
	fluxPrune   = "kustomize.toolkit.fluxcd.io/prune"
)

func claimWith(t *testing.T, annotations string) *corev1.PersistentVolumeClaim {
	t.Helper()
	workload := workloadWith(t, `{volumes: [{name: data, size: 1Gi, annotations: {`+annotations+`}}]}`)
	return Claim(workload, workload.Spec.Volumes[0], first)
}

func TestAClaimIsNotPruned(t *testing.T) {
	wantYAML(t, claimWith(t, "").Annotations, `
argocd.argoproj.io/sync-options: Prune=false,Delete=false
argocd.argoproj.io/compare-options: IgnoreExtraneous
kustomize.toolkit.fluxcd.io/prune: disabled`)
}

func TestAClaimKeepsItsOwnOptions(t *testing.T) {
	for _, c := range []struct{ key, own, want string }{
		{syncOptions, "", "Prune=false,Delete=false"},
		{syncOptions, "ServerSideApply=true", "Prune=false,Delete=false,ServerSideApply=true"},
		{syncOptions, "PruneLast=true, Delete=false", "Prune=false,PruneLast=true, Delete=false"},
		{syncOptions, "Prune=False", "Prune=false,Delete=false,Prune=False"},
		{syncOptions, "Prune=confirm", "Delete=false,Prune=confirm"},
		{fluxPrune, "false", "disabled"},
		{fluxPrune, "enabled", "enabled"},
	} {
		inSpec, plain := claimWith(t, c.key+`: "`+c.own+`"`), claimWith(t, "")
		if got := inSpec.Annotations[c.key]; got != c.want {
			t.Errorf("%q in the spec gives %q, want %q", c.own, got, c.want)
		}

		byHand := plain.DeepCopy()
		byHand.Annotations[c.key] = c.own
		if settled := HasMetadataOf(byHand, plain); settled != (c.own == c.want) {
			t.Errorf("with %q on the claim, HasMetadataOf is %t", c.own, settled)
		}
		if MergeMetadata(byHand, plain); byHand.Annotations[c.key] != c.want || !HasMetadataOf(byHand, plain) {
			t.Errorf("%q on the claim becomes %q, want %q and no more change", c.own, byHand.Annotations[c.key], c.want)
		}

		live := plain.DeepCopy()
		for _, wanted := range []*corev1.PersistentVolumeClaim{inSpec, plain} {
			settled := HasMetadataOf(live, wanted)
			if MergeMetadata(live, wanted); settled || live.Annotations[c.key] != wanted.Annotations[c.key] {
				t.Errorf("as %q enters and leaves the spec, the claim has %v, want %v", c.own, live.Annotations, wanted.Annotations)
			}
		}
	}
}
