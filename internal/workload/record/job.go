package record

import (
	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/api/v1alpha1"
)

const (
	annotationJobRecord = v1alpha1.Prefix + "job-record"
	annotationForJob    = v1alpha1.Prefix + "for-job"
	// RestoredFrom holds spec.restoreFrom, on each claim of a Workload whose restore has succeeded.
	RestoredFrom = v1alpha1.Prefix + "restored-from"
)

// Job is written with a Job, which is created suspended.
type Job struct {
	Number int64 `json:"number"`
	// Began is on the operator's clock, as the schedule is.
	Began      metav1.Time `json:"began"`
	Generation int64       `json:"generation"`
	// Revision is a hash of what its pod was made from.
	Revision string `json:"revision"`
	// Instance is the one that it reads or fills, or whose volumes a verification has the like of.
	Instance string `json:"instance"`
	// SourceContainer is the run of main that a backup reads.
	SourceContainer string `json:"sourceContainer,omitempty"`
	// From is the backup that a restore reads.
	From string `json:"from,omitempty"`
	// Resumed is set in the request that lets it run, which also gives the Job the generation ResumedAs.
	Resumed   bool  `json:"resumed,omitempty"`
	ResumedAs int64 `json:"resumedAs,omitempty"`
}

// OfJob is zero if somebody spoiled it. The Job then counts as the oldest.
func OfJob(job *batchv1.Job) Job {
	return read[Job](&job.ObjectMeta, annotationJobRecord)
}

// SetJob changes a Job that is not shared with a snapshot.
func SetJob(job *batchv1.Job, held Job) {
	write(&job.ObjectMeta, annotationJobRecord, held)
}

// JobOf is the Job that a claim or Secret was made for, or empty. No instance has ever used such a claim.
func JobOf(object metav1.Object) types.UID {
	return types.UID(object.GetAnnotations()[annotationForJob])
}

// SetJobOf changes an object that is not shared with a snapshot.
func SetJobOf(object *metav1.ObjectMeta, job types.UID) {
	if metav1.SetMetaDataAnnotation(object, annotationForJob, string(job)); job == "" {
		delete(object.Annotations, annotationForJob)
	}
}
