package guest

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

// testClaims covers what a host without CAP_SYS_RESOURCE, or whose disk cannot discard, does not show.
func (h *host) testClaims(t *testing.T) {
	h.awaitStore(t)
	pid := h.run(t, "pgrep -fx "+storeRuns)
	h.expect(t, "echo $(findmnt --task "+pid+" --list --noheadings --output TARGET,FSTYPE | grep ^/data | sort)", "/data xfs /data/ext4 ext4")

	t.Log("ext4 grows while it is in use.")
	h.run(t, `podstead kubectl patch pvc ext4-store-0 --patch '{"spec": {"resources": {"requests": {"storage": "64Mi"}}}}'`)
	eventually(t, "the claim to grow", func() error {
		claim, err := get[corev1.PersistentVolumeClaim](h, "/api/v1/namespaces/default/persistentvolumeclaims/ext4-store-0")
		if err == nil && claim.Status.Capacity.Storage().String() != "64Mi" {
			return fmt.Errorf("its status is %s", &claim.Status)
		}
		return err
	})
	h.run(t, "cd /proc/"+pid+"/root/data/ext4; fallocate --length 60M large; rm large")
	h.expect(t, "pgrep -fx "+storeRuns, pid)

	t.Log("Trimming the host's file systems takes no space from a claim.")
	// The files are under their own mounts, and a bind mount of the root leaves those out.
	h.expect(t, `sync; fstrim --all --quiet-unsupported; unshare --mount sh -ec 'mount --bind / /media
		find /media`+dataDir+`/volumes -name "*.img" -printf "%b %s\n" | while read blocks size; do echo $((blocks * 512 >= size)); done'`, "1\n1")
}
