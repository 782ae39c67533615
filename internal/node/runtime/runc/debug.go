//go:build linux

package runc

import (
	"os"
	"runtime/debug"
	"slices"

	"github.com/opencontainers/runtime-spec/specs-go"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/node/runtime/runc/subreaper"
)

// addSubreaper has a debug container's command run under this program: see package subreaper.
// Where the program might not run, the command runs alone, as it does on a kubelet.
func addSubreaper(config *specs.Spec, security *corev1.SecurityContext) {
	ownProfile := config.Process.ApparmorProfile != "" ||
		security.SeccompProfile != nil && security.SeccompProfile.Type == corev1.SeccompProfileTypeLocalhost
	if program, ok := portableProgram(); ok && !ownProfile {
		config.Mounts = append(config.Mounts, bindMount(runtime.Mount{HostPath: program, ContainerPath: subreaper.Path, ReadOnly: true}))
		config.Process.Args = append([]string{subreaper.Path}, config.Process.Args...)
		// Killed together with the command, it would leave that to the target.
		delete(config.Linux.Resources.Unified, oomGroup)
	}
}

// portableProgram returns this program's file, if any user can run that in any image.
func portableProgram() (path string, ok bool) {
	build, known := debug.ReadBuildInfo()
	static := known && slices.Contains(build.Settings, debug.BuildSetting{Key: "CGO_ENABLED", Value: "0"}) &&
		slices.Contains(build.Settings, debug.BuildSetting{Key: "-buildmode", Value: "exe"})
	path, err := os.Executable()
	if err != nil || !static {
		return "", false
	}
	info, err := os.Stat(path)
	return path, err == nil && info.Mode()&0o111 == 0o111
}
