package rollout

import (
	"encoding/json"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/internal/workload/expiry"
)

const annotationProvenance = v1alpha1.Prefix + "provenance"

// provenance describes one version of a grant's content, on the instance's Secret and in the
// record of the pod that has it. Nothing in it is derived from a secret value.
type provenance struct {
	// Written tells one version from another.
	Written metav1.MicroTime `json:"written,omitzero"`

	// Source is the Secret or ConfigMap that a grant names, if this is a copy of one.
	Source string `json:"source,omitempty"`

	// Request is a hash of what a certificate or token was issued for.
	Request   string      `json:"request,omitempty"`
	IssuedAt  metav1.Time `json:"issuedAt,omitzero"`
	ExpiresAt metav1.Time `json:"expiresAt,omitzero"`

	// BoundTo is the Secret that a token dies with. A restored copy of that has another UID.
	BoundTo types.UID `json:"boundTo,omitempty"`

	// These say who signed the certificate and which roots came with it, if the container uses them.
	Class  string `json:"class,omitempty"`
	Signer string `json:"signer,omitempty"`
	Bundle string `json:"bundle,omitempty"`
}

func (v provenance) expires() bool {
	return !v.ExpiresAt.IsZero()
}

// withLeft is when this share of the lifetime remains.
func (v provenance) withLeft(divisor time.Duration) time.Time {
	return v.ExpiresAt.Add(-v.ExpiresAt.Sub(v.IssuedAt.Time) / divisor)
}

func (v provenance) renewAt() time.Time { return v.withLeft(3) }

// markAt leaves time for a graceful eviction, and comes after renewAt so that renewing comes first.
func (v provenance) markAt() time.Time { return v.withLeft(6) }

func provenanceOf(secret *corev1.Secret) provenance {
	var found provenance
	if json.Unmarshal([]byte(secret.Annotations[annotationProvenance]), &found) != nil {
		return provenance{}
	}
	return found
}

func (v provenance) stamp(secret *corev1.Secret) {
	text, err := json.Marshal(v)
	utilruntime.Must(err)
	metav1.SetMetaDataAnnotation(&secret.ObjectMeta, annotationProvenance, string(text))
}

// heldGrant is what a pod's record says of one grant.
type heldGrant struct {
	// Has is the content that the container is known to use.
	Has       provenance     `json:"has"`
	RotatedAt metav1.Time    `json:"rotatedAt,omitzero"`
	Proof     v1alpha1.Proof `json:"proof,omitempty"`
	// TrustsSince is when Has last brought another signer or bundle.
	TrustsSince metav1.Time `json:"trustsSince,omitzero"`
	// Delivery is set while newer content is on its way.
	Delivery *delivery `json:"delivery,omitempty"`
}

// hold records a grant on a pod that is not shared with the snapshot. The expiry mark follows
// what the container has, so it stays where it was until a rotation is done.
func hold(pod *corev1.Pod, grant string, held heldGrant) {
	editRecord(pod, func(r *record) {
		if r.Grants == nil {
			r.Grants = map[string]heldGrant{}
		}
		r.Grants[grant] = held
	})
	if delete(pod.Annotations, expiry.Key(grant)); held.Has.expires() {
		pod.Annotations[expiry.Key(grant)] = expiry.Format(held.Has.markAt())
	}
}

// Holders lists what a pod's containers have from each autoTls class.
func Holders(pod *corev1.Pod) map[string][]pki.Holder {
	holders := map[string][]pki.Holder{}
	for _, held := range recordOf(pod).Grants {
		if has := held.Has; has.Class != "" {
			holders[has.Class] = append(holders[has.Class], pki.Holder{
				Name: pod.Namespace + "/" + pod.Name, Signer: has.Signer, Bundle: has.Bundle, Since: held.TrustsSince.Time,
			})
		}
	}
	return holders
}
