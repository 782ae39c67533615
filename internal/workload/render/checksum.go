package render

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// restartKey matches the names under which charts and people put a value so that a change of it restarts the pod.
	restartKey = regexp.MustCompile(`(?i)checksum|(hash|digest|md5|sha-?(1|256|512))(sum)?($|[^a-z])|roll-?me|restarted-?at`)
	// digestValue leaves out 40 digits, which are more often a Git commit.
	digestValue = regexp.MustCompile(`^(\w+[:-])?([0-9a-f]{32}|[0-9a-f]{56,128})$`)
)

// creationPrefixes start the keys that a runtime, a network plugin or a common webhook reads only when the pod is made.
var creationPrefixes = []string{
	"container.apparmor.security.beta.kubernetes.io/", "io.kubernetes.cri-o.", "io.katacontainers.", "dev.gvisor.",
	"kubernetes.io/ingress-bandwidth", "kubernetes.io/egress-bandwidth", "k8s.v1.cni.cncf.io/networks", "cni.projectcalico.org/",
	"istio.io/rev", "sidecar.istio.io/", "traffic.sidecar.istio.io/", "proxy.istio.io/", "linkerd.io/inject", "config.linkerd.io/",
	"vault.hashicorp.com/", "consul.hashicorp.com/", "dapr.io/", "instrumentation.opentelemetry.io/", "sidecar.opentelemetry.io/",
}

// needsNewPod reports whether a label or annotation would do nothing if it were patched onto a running pod. A restart
// of the containers is not enough for a checksum, since an init container often renders the configuration.
func needsNewPod(key, value string) bool {
	return restartKey.MatchString(key) || digestValue.MatchString(value) ||
		slices.ContainsFunc(creationPrefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// patchable reports whether every entry that comes, goes or changes can do so on a running pod.
func patchable(before, after map[string]string) bool {
	for key := range union(before, after) {
		was, had := before[key]
		is, has := after[key]
		if (had != has || was != is) && (needsNewPod(key, was) || needsNewPod(key, is)) {
			return false
		}
	}
	return true
}
