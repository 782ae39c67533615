package record

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/internal/workload/expiry"
)

// GrantRecord is what a pod's record says of one grant.
type GrantRecord struct {
	// Has is the content that the container is known to use.
	Has       ContentVersion `json:"has"`
	RotatedAt metav1.Time    `json:"rotatedAt,omitzero"`
	Proof     v1alpha1.Proof `json:"proof,omitempty"`
	// TrustsSince is when Has last brought another signer or bundle.
	TrustsSince metav1.Time `json:"trustsSince,omitzero"`
	// Delivery is set while newer content is on its way.
	Delivery *Delivery `json:"delivery,omitempty"`
}

// Stage is how far a delivery has come.
type Stage string

// The stages. Content is read back from the container or, where it cannot be, goes from StageUnreadable to StageSettling.
const (
	StageNone       Stage = ""
	StageReading    Stage = "reading"
	StageUnreadable Stage = "blind"
	StageSyncing    Stage = "syncing"
	StageSettling   Stage = "settling"
	StageArrived    Stage = "arrived"
	StageRestarted  Stage = "restarted"
)

// Delivery follows one version of a Secret into a container.
type Delivery struct {
	Version metav1.MicroTime `json:"version"`
	Stage   Stage            `json:"stage,omitempty"`
	// At is when the stage began, or when its last try ended. Failures counts its tries.
	At       metav1.MicroTime `json:"at"`
	Failures int              `json:"failures,omitempty"`
	// Confirmed is set once the files have been read back.
	Confirmed bool `json:"confirmed,omitempty"`
	// Repeated is set once a restart has had to be done again.
	Repeated bool `json:"repeated,omitempty"`
}

// Failed is true once the grant's command has failed, or a restart did not bring the content.
func (d Delivery) Failed() bool {
	return d.Stage == StageArrived && d.Failures > 0 || d.Repeated
}

// SetGrant changes a pod that is not shared with a snapshot. The expiry annotation follows
// what the container has, so it stays where it was until a rotation is done.
func SetGrant(pod *corev1.Pod, id string, held GrantRecord) {
	Edit(pod, func(r *Pod) {
		if r.Grants == nil {
			r.Grants = map[string]GrantRecord{}
		}
		r.Grants[id] = held
	})
	if delete(pod.Annotations, expiry.Key(id)); held.Has.Expires() {
		pod.Annotations[expiry.Key(id)] = expiry.Format(held.Has.EvictAt())
	}
}

// Holders lists what a pod's containers have from each autoTls class.
func Holders(pod *corev1.Pod) map[string][]pki.Holder {
	holders := map[string][]pki.Holder{}
	for _, held := range Of(pod).Grants {
		if has := held.Has; has.Class != "" {
			holders[has.Class] = append(holders[has.Class], pki.Holder{
				Name: pod.Namespace + "/" + pod.Name, Signer: has.Signer, Bundle: has.Bundle, Since: held.TrustsSince.Time,
			})
		}
	}
	return holders
}
