package v1alpha1

import corev1 "k8s.io/api/core/v1"

// MainContainer is the name of the container that the top level of a spec describes.
const MainContainer = "main"

// Prefix starts every label and annotation that the operator manages.
const Prefix = "podstead.dev/"

// Labels on the objects that a Workload makes.
const (
	// LabelWorkload holds the Workload's name, and is on every object.
	LabelWorkload = Prefix + "workload"
	// LabelInstance holds the name of the instance, which is also its pod's.
	LabelInstance = Prefix + "instance"
	// LabelOrdinal holds the instance's number.
	LabelOrdinal = Prefix + "ordinal"
	// LabelTemplate names the instance's template. It is absent for the default one.
	LabelTemplate = Prefix + "template"
	// LabelRevision holds the hash of the template that a pod was last brought to.
	LabelRevision = Prefix + "revision"
	// LabelRouted is "true" while the main Service selects a pod. While only a sidecar that is not
	// essential keeps the pod unready, it is "false" and the operator lists the pod itself.
	LabelRouted = Prefix + "routed"
	// LabelBudgeted is "true" while the disruption budget protects a pod, and "leader" while the leader's own does.
	LabelBudgeted = Prefix + "budgeted"
	// LabelRole is "leader" or "follower", under replication.leader. It is absent until a pod has answered.
	LabelRole = Prefix + "role"
	// LabelCaughtUp is "true" on a follower that could take over.
	LabelCaughtUp = Prefix + "caught-up"
	// LabelJob is "backup", "restore" or "verify", on a Job and on its pod.
	LabelJob = Prefix + "job"
	// LabelJobOf holds the Workload's name on a Job's pod. That has no LabelWorkload, so that no Service or budget selects it.
	LabelJobOf = Prefix + "job-of"
)

// Labels on the Secrets that a k8sSearch class hands out. Only LabelClass is required.
const (
	// LabelClass names the class.
	LabelClass = Prefix + "class"
	// LabelScopePod reserves the Secret for the instance of this name.
	LabelScopePod = Prefix + "pod"
	// LabelScopeNode reserves it for pods on the node of this name.
	LabelScopeNode = Prefix + "node"
	// LabelScopeService reserves it for the Workload of this name.
	LabelScopeService = Prefix + "service"
	// LabelScopeNamespace reserves it for this namespace, where the class searches a shared one.
	LabelScopeNamespace = Prefix + "namespace"
)

// Labels and annotations that work on any pod.
const (
	// AnnotationExpiresAtPrefix is followed by any tag. The value is an RFC 3339 time, after which the pod is evicted.
	AnnotationExpiresAtPrefix = Prefix + "expires-at."
	// LabelRestartOnChange, if "true", has a pod marked as expired when a Secret or ConfigMap that it uses changes.
	LabelRestartOnChange = Prefix + "restart-on-change"
	// LabelIgnoreChanges, if "true" on a Secret or ConfigMap, exempts it from that.
	LabelIgnoreChanges = Prefix + "ignore-changes"
)

// Labels that describe a node, for `placement`.
const (
	// NodeLabelDiskPrefix is followed by a medium; the value is the disk's size in GiB.
	NodeLabelDiskPrefix = "disk.podstead.dev/"
	// NodeLabelGPUClass holds the class of the node's GPU.
	NodeLabelGPUClass = "gpu.podstead.dev/class"
	// NodeLabelGPUMemory holds the GPU's memory in MiB.
	NodeLabelGPUMemory = "gpu.podstead.dev/memory-mib"
	// NodeLabelCapabilityPrefix is followed by a capability; the value is "true".
	NodeLabelCapabilityPrefix = "capability.podstead.dev/"
)

// NodeTaintOS keeps pods off a node that does not run Linux. Its value is the node's OS, and its effect NoSchedule.
const NodeTaintOS = Prefix + "os"

// ReadinessGate is closed to take a pod out of its Services before it is restarted in place.
const ReadinessGate corev1.PodConditionType = Prefix + "serving"
