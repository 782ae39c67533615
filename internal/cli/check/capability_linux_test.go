package check

import (
	"slices"
	"testing"

	"github.com/containerd/containerd/v2/pkg/cap"
	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
)

func TestTheCapabilitiesAreThoseThatContainerdKnows(t *testing.T) {
	var known []string
	for _, name := range cap.Known() {
		known = append(known, capabilityName(corev1.Capability(name)))
	}
	slices.Sort(known)
	if diff := cmp.Diff(known, linuxCapabilities); diff != "" {
		t.Errorf("(-containerd +ours):\n%s", diff)
	}
}
