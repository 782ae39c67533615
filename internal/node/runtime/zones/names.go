package zones

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// hostResources names all that one pod has on the host.
type hostResources struct {
	Zone    string `json:"zone"`
	VNIC    string `json:"vnic"`
	Dataset string `json:"dataset"`
	Path    string `json:"path"`
}

// hostResourcesFor names a pod's zone below a dataset that is mounted at mountpoint. What tells names
// apart is a hash of the pod's UID and the runtime's directory. The rest is for people.
func hostResourcesFor(pod *corev1.Pod, dir, dataset, mountpoint string) hostResources {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q", dir, pod.UID))
	hash := hex.EncodeToString(sum[:12])
	label := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '.' {
			return r
		}
		return '-'
	}, "pod-"+pod.Namespace+"."+pod.Name)
	const maxZoneName = 63
	zone := label[:min(len(label), maxZoneName-len(hash)-1)] + "-" + hash
	// A link's name ends in a number, which the hash's last digits must not join.
	return hostResources{Zone: zone, VNIC: "pod" + hash + "_1", Dataset: dataset + "/" + zone, Path: path.Join(mountpoint, zone)}
}
