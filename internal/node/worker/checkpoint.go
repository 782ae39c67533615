package worker

import (
	"context"
	"encoding/json"
	"time"

	"k8s.io/klog/v2"

	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/node/runtime"
)

// checkpointKey is stored in the metadata of running sandboxes, so it cannot change.
const checkpointKey = "memo"

const checkpointRetry = 10 * time.Second

// ReadCheckpoint returns what a worker saved with the sandbox, or the zero value.
func ReadCheckpoint(ctx context.Context, sandbox runtime.Sandbox) plan.Checkpoint {
	var checkpoint plan.Checkpoint
	if text, ok := sandbox.Metadata[checkpointKey]; ok {
		if err := json.Unmarshal([]byte(text), &checkpoint); err != nil {
			klog.FromContext(ctx).Error(err, "Could not read a sandbox's checkpoint", "uid", sandbox.UID)
		}
	}
	return checkpoint
}

func checkpointMetadata(checkpoint plan.Checkpoint) map[string]string {
	text, _ := json.Marshal(checkpoint) // Numbers and strings always encode.
	return map[string]string{checkpointKey: string(text)}
}

// saveCheckpoint does not hold the pod up if it fails: a full disk must not keep a container
// from being stopped.
func (w *worker) saveCheckpoint(ctx context.Context) {
	if _, ok := w.config.Runtime.Sandbox(w.uid); !ok {
		return
	}
	err := w.config.Runtime.SetSandboxMetadata(w.uid, checkpointMetadata(w.snapshot.Checkpoint))
	if err == nil || w.retryingCheckpoint {
		return
	}
	klog.FromContext(ctx).Error(err, "Could not save the pod's checkpoint; trying again")
	w.retryingCheckpoint = true
	time.AfterFunc(checkpointRetry, func() {
		w.post(func() {
			w.retryingCheckpoint = false
			w.saveCheckpoint(ctx)
		})
	})
}
