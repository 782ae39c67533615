// Package headroom spares a short command the collections that a heap of a few megabytes takes as it grows.
// It imports none of Kubernetes' packages, so that it is initialised before they are.
package headroom

import (
	"os"
	"slices"
)

// short leaves out `up` and the helpers that it starts, which would keep the memory.
var short = []string{"help", "-h", "--help", "version", "--version", "completion", "__complete", "check", "render", "convert", "drift", "manifests"}

// ballast counts as live, so the heap grows by as much again between collections. It is never touched, and so takes no memory.
var ballast []byte //nolint:unused // It need only exist.

func init() {
	if len(os.Args) > 1 && slices.Contains(short, os.Args[1]) {
		ballast = make([]byte, 64<<20)
	}
}
