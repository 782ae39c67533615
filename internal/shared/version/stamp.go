package version

import (
	"strconv"
	_ "unsafe" // for go:linkname

	utilversion "k8s.io/apimachinery/pkg/util/version"
	_ "k8s.io/client-go/pkg/version" // holds clientVersion and clientCommit
	baseversion "k8s.io/component-base/version"
)

// Kubernetes expects the linker to set these, and has no other way to leave v0.0.0.
var (
	//go:linkname baseVersion k8s.io/component-base/version.gitVersion
	baseVersion string
	//go:linkname baseMajor k8s.io/component-base/version.gitMajor
	baseMajor string
	//go:linkname baseMinor k8s.io/component-base/version.gitMinor
	baseMinor string
	//go:linkname baseCommit k8s.io/component-base/version.gitCommit
	baseCommit string
	//go:linkname clientVersion k8s.io/client-go/pkg/version.gitVersion
	clientVersion string
	//go:linkname clientCommit k8s.io/client-go/pkg/version.gitCommit
	clientCommit string
)

// StampKubernetes makes the embedded Kubernetes components report their true version.
// Call it before starting any of them.
func StampKubernetes() error {
	kubernetes := Kubernetes()
	parsed, err := utilversion.ParseSemantic(kubernetes)
	if err != nil {
		return err
	}
	baseVersion, clientVersion = kubernetes, kubernetes
	baseMajor, baseMinor = strconv.Itoa(int(parsed.Major())), strconv.Itoa(int(parsed.Minor()))
	baseCommit, clientCommit = "", "" // a module does not record its commit
	return baseversion.SetDynamicVersion(kubernetes)
}
