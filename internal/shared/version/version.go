// Package version reads the versions of Podstead and Kubernetes from the binary's build information,
// which, unlike linker flags, `go install` supplies. Only `make dist` names the release itself.
package version

import (
	"runtime/debug"
	"strings"
)

const unknown = "(devel)"

// release is set by the linker, since a checkout may have no tag yet, or no history at all.
var release string

// Podstead returns the release, or else the version of the main module.
func Podstead() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return unknown
}

// Kubernetes returns the release of Kubernetes that the binary was built from.
func Kubernetes() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range info.Deps {
			// Every binary links client-go, whose v0.x.y is cut from Kubernetes v1.x.y.
			if module.Path == "k8s.io/client-go" {
				return "v1." + strings.TrimPrefix(module.Version, "v0.")
			}
		}
	}
	return unknown
}
