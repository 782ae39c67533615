//go:build linux

package runc

import (
	"testing"

	"github.com/opencontainers/runtime-spec/specs-go"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/isolate"
)

func TestASubreaperIsNotKilledForItsCommandsMemory(t *testing.T) {
	if _, ok := portableProgram(); !ok {
		isolate.Skip(t, "this build cannot be a subreaper")
	}
	resources := &specs.LinuxResources{Unified: map[string]string{oomGroup: "1"}}
	addSubreaper(&specs.Spec{Process: &specs.Process{}, Linux: &specs.Linux{Resources: resources}}, &corev1.SecurityContext{})
	if resources.Unified[oomGroup] == "1" {
		t.Error("the kernel would kill it together with its command, which would pass to the target")
	}
}
