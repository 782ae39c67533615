package worker

import (
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

type nodeWithDisk struct {
	*fakeNode
	full atomic.Bool
}

func (n *nodeWithDisk) SetSandboxMetadata(uid types.UID, metadata map[string]string) error {
	if n.full.Load() {
		return syscall.ENOSPC
	}
	return n.fakeNode.SetSandboxMetadata(uid, metadata)
}

func TestACheckpointThatMetAFullDiskIsSavedLater(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool, node := newFakePool(t, fixedAdmitter{})
		disk := &nodeWithDisk{fakeNode: node}
		pool.config.Runtime = disk
		pool.Update(t.Context(), newPod("hog"), false)
		node.expect(t, "hog", corev1.PodRunning, "")
		disk.full.Store(true)
		pool.Evict(t.Context(), "hog", "too much")
		time.Sleep(3 * checkpointRetry)
		node.expect(t, "hog", corev1.PodFailed, "Evicted")
		disk.full.Store(false)
		time.Sleep(2 * checkpointRetry)
		if sandbox, _ := node.Sandbox("hog"); !strings.Contains(sandbox.Metadata[checkpointKey], "Evicted") {
			t.Errorf("the checkpoint is %q", sandbox.Metadata[checkpointKey])
		}
	})
}
