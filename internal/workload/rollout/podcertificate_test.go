package rollout

import (
	"slices"
	"testing"
)

func TestOnlyANewServiceReplacesPodsThatProjectACertificate(t *testing.T) {
	for signer, replaced := range map[string]bool{"podstead.dev/c": true, "example.com/c": false} {
		w := newWorld(t, `{replicas: 2, provides: {db: 5432},
			pod: {extraVolumes: [{name: tls, projected: {sources: [{podCertificate: {signerName: `+signer+`, keyType: ED25519, keyPath: key}}]}}]}}`)
		w.settle()
		before := w.mains()
		w.edit(`{service: {perInstance: true}}`)
		if forecast := Preview(w.snapshot(), nil, nil).Instances[0]; (forecast.Action == ActionReplace) != replaced {
			t.Errorf("with signer %s, the forecast is %+v", signer, forecast)
		}
		w.settle()
		after := w.mains()
		if len(after) != 2 || (after[0] != before[0]) != replaced || (after[1] != before[1]) != replaced {
			t.Errorf("with signer %s, new Services took the containers from %v to %v", signer, before, after)
		}
		w.edit(`{service: {perInstance: false}}`)
		if w.settle(); !slices.Equal(w.mains(), after) {
			t.Errorf("with signer %s, removing Services restarted something", signer)
		}
	}
}
