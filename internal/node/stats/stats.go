// Package stats measures the node and its pods, when asked. It runs nothing by itself.
package stats

import (
	"fmt"
	"io/fs"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/node/tree"
)

// Runtime is the part of runtime.Runtime that measures.
type Runtime interface {
	Sandbox(pod types.UID) (runtime.Sandbox, bool)
	NodeStats() (runtime.NodeStats, error)
	PodStats(pod types.UID) (runtime.PodStats, error)
	UnlinkedFiles(pod types.UID) []fs.FileInfo
}

// Volumes finds pods' emptyDirs on disk, as volume.Manager does.
type Volumes interface {
	EmptyDirs(pod *corev1.Pod) []string
}

// Collector is the one source of the node's figures.
type Collector struct {
	// Dir is on the filesystem that holds images, writable layers, logs and emptyDirs.
	Dir     string
	Runtime Runtime
	Volumes Volumes
}

// Filesystem holds the figures of one. A filesystem that makes inodes as it needs them may report none.
type Filesystem struct {
	// AvailableBytes leaves out the FreeBytes that are kept for root.
	Bytes, AvailableBytes, FreeBytes int64
	Inodes, FreeInodes               int64
}

// Node measures memory and PIDs. It is cheap.
func (c Collector) Node() (runtime.NodeStats, error) { return c.Runtime.NodeStats() }

// Filesystem measures the node's disk. It is cheap.
func (c Collector) Filesystem() (Filesystem, error) {
	measured, err := statFilesystem(c.Dir)
	if err != nil {
		return measured, fmt.Errorf("measuring %s: %w", c.Dir, err)
	}
	return measured, nil
}

// Pod measures a pod's memory and PIDs.
func (c Collector) Pod(uid types.UID) (runtime.PodStats, error) { return c.Runtime.PodStats(uid) }

// ScratchFiles visits the files that would go if a pod ended: those in its writable layers and its
// emptyDirs on disk, and those that it has deleted but holds open. It may be slow.
func (c Collector) ScratchFiles(pod *corev1.Pod, visit func(fs.FileInfo)) {
	sandbox, _ := c.Runtime.Sandbox(pod.UID)
	for _, run := range sandbox.Containers {
		if run.Running() && run.WritableDir != "" {
			tree.Visit(run.WritableDir, visit)
			tree.Visit(run.KeptDir, visit)
		}
	}
	for _, dir := range c.Volumes.EmptyDirs(pod) {
		tree.Visit(dir, visit)
	}
	for _, file := range c.Runtime.UnlinkedFiles(pod.UID) {
		visit(file)
	}
}
