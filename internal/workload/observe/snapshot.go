package observe

import (
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/plan"
)

// Snapshot is a Workload and what surrounds it. Deciding changes none of it but the Memo.
type Snapshot struct {
	Now time.Time
	// Since is when this operator began to act.
	Since    time.Time
	Workload *v1alpha1.Workload

	// These carry the Workload's label. They are not necessarily its own. Pods also holds its placeholders,
	// and Claims those of pod.extraVolumes that are being deleted.
	Pods     []*corev1.Pod
	Claims   []*corev1.PersistentVolumeClaim
	Services []*corev1.Service
	Slices   []*discoveryv1.EndpointSlice
	Secrets  []*corev1.Secret
	History  []*appsv1.ControllerRevision

	Jobs []*batchv1.Job
	// JobPods name the Workload in v1alpha1.LabelJobOf.
	JobPods []*corev1.Pod
	// Budgets are all those of the namespace. Other Workloads' may be left out.
	Budgets []*policyv1.PodDisruptionBudget

	// Catalog comes from NewCatalog, and Contents answer its Sources.
	Catalog Catalog
	grant.Contents
	// ClusterDomain ends the names in certificates.
	ClusterDomain string

	// Commands are those that this operator has started, by pod.
	Commands map[types.UID][]plan.CommandRun
	// Answers are those of the probes that the last plan asked for.
	Answers map[plan.ProbeID]plan.Answer
	// AssumePrepared is for forecasts. It gives grants their sources' content, whether or not rotation.prepare has run.
	AssumePrepared bool

	// These answer diagnose.Ask, as far as they could be read. A nil node is one that is gone, and a nil volume one that cannot be known.
	Nodes   map[string]*corev1.Node
	Volumes map[string]*corev1.PersistentVolume
	// Failures holds the last failure among the events of pods and claims.
	Failures map[types.UID]*plan.Note
	// AllNodes is set if Nodes holds every node that there is.
	AllNodes bool
	// MissesCordons is set by an operator that may not list nodes. A forecast does not know, whatever its own rights.
	MissesCordons bool

	// Memo may be nil.
	Memo *Memo
	// Parked, unless it is nil, names the instances whose objects are left out.
	Parked *Parked
}

// Pointers points into a list's items.
func Pointers[T any](items []T) []*T {
	pointers := make([]*T, len(items))
	for i := range items {
		pointers[i] = &items[i]
	}
	return pointers
}
