package zones

import (
	"errors"
	"io/fs"

	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/internal/node/runtime"
)

// NodeStats implements runtime.Runtime. It measures nothing: on illumos, ZFS's cache makes free
// memory look scarce when it is not.
func (r *Runtime) NodeStats() (runtime.NodeStats, error) { return runtime.NodeStats{}, nil }

// PodStats implements runtime.Runtime.
func (r *Runtime) PodStats(types.UID) (runtime.PodStats, error) { return runtime.PodStats{}, nil }

// NodeCounters implements runtime.Meter.
func (r *Runtime) NodeCounters() (runtime.NodeCounters, error) {
	return runtime.NodeCounters{}, errors.ErrUnsupported
}

// PodCounters implements runtime.Meter.
func (r *Runtime) PodCounters(types.UID) (runtime.PodCounters, error) {
	return runtime.PodCounters{}, errors.ErrUnsupported
}

// UnlinkedFiles implements runtime.Runtime.
func (r *Runtime) UnlinkedFiles(types.UID) []fs.FileInfo { return nil }

// LimitPods implements runtime.Runtime.
func (r *Runtime) LimitPods(_, _ runtime.Ceilings) error { return nil }

// LimitPod implements runtime.Runtime.
func (r *Runtime) LimitPod(types.UID, runtime.Ceilings) error { return nil }
