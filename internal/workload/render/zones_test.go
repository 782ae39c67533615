package render

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const onIllumos = `{placement: {os: illumos}}`

func TestAPodForAZoneChoosesItsNodeAndClaimsOnlyWhatHolds(t *testing.T) {
	spec := podWith(t, `{placement: {os: illumos}, pod: {tolerations: [{key: own, operator: Exists}]},
		hardening: {user: 5, group: 6, exceptions: [{allow: writableRootFilesystem}, {allow: privilegeEscalation}, {allow: seccompUnconfined}]}}`).Spec
	wantYAML(t, spec.Containers[0].SecurityContext, `{runAsUser: 5, runAsGroup: 6, runAsNonRoot: true}`)
	wantYAML(t, spec.SecurityContext, `{fsGroup: 6, fsGroupChangePolicy: OnRootMismatch}`)
	wantYAML(t, spec.Tolerations, `[{key: own, operator: Exists}, {key: podstead.dev/os, operator: Equal, value: illumos, effect: NoSchedule}]`)
	wantYAML(t, spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms,
		`[{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [illumos]}]}]`)
	if spec.OS != nil {
		t.Errorf("spec.os is %v, but the API server takes only linux and windows", spec.OS)
	}
}

func TestOnlyTheMetadataOfAZoneChangesInPlace(t *testing.T) {
	workload, from := workloadWith(t, onIllumos), templateWith(t, onIllumos)
	for edit, want := range map[string][]string{
		`{image: "db:2"}`:          {"image"},
		`{memory: 2Gi, cpu: 1}`:    {"cpu", "memory"},
		`{placement: {os: linux}}`: {"placement.os"},
		`{pod: {labels: {a: b}}}`:  nil,
	} {
		to := templateWith(t, onIllumos, edit)
		change := Compare(workload, from, to)
		if got := ReplacingFields(workload, from, to); change.Replace != (want != nil) || change.Resize || len(change.Images) > 0 || !slices.Equal(got, want) {
			t.Errorf("%s gives %+v, because of %v", edit, change, got)
		}
	}
}

func TestACapabilityIsNotDroppedFromAZoneInSilence(t *testing.T) {
	workload := workloadWith(t, `{instances: [{name: a, placement: {os: illumos}}], hardening: {exceptions: [{allow: "capability:CHOWN"}]}}`)
	if got := fmt.Sprint(Validate(workload, Templates(&workload.Spec))); !strings.Contains(got, "spec.hardening.exceptions[0].allow") {
		t.Errorf("Validate says %s", got)
	}
}
