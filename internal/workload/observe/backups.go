package observe

import (
	"cmp"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

const defaultHoldSeconds = 3600

// Backups is spec.backup, and the Jobs that it has led to.
type Backups struct {
	v1alpha1.Backup
	// Jobs are oldest first.
	Jobs []*Job
	// Claims and Secrets are those that were made for a Job, which may be gone. They are no instance's.
	Claims  []*corev1.PersistentVolumeClaim
	Secrets []*corev1.Secret
	// RestoreClaims are those of Claims that have an instance's name.
	RestoreClaims []*corev1.PersistentVolumeClaim
}

// Job is one of the Workload's.
type Job struct {
	*batchv1.Job
	Kind   v1alpha1.JobKind
	Record record.Job
	// Pods has one at most, unless somebody has changed the Job.
	Pods []*corev1.Pod
}

func findBackups(s *State) {
	b := &s.Backups
	b.Backup = render.BackupOf(s.Workload)
	pods := map[types.UID][]*corev1.Pod{}
	for _, pod := range s.JobPods {
		if owner := metav1.GetControllerOfNoCopy(pod); owner != nil {
			pods[owner.UID] = append(pods[owner.UID], pod)
		}
	}
	for _, found := range s.Jobs {
		job := &Job{Job: found, Kind: v1alpha1.JobKind(found.Labels[v1alpha1.LabelJob]), Record: record.OfJob(found)}
		if !s.MayUse(found) || !slices.Contains(render.JobKinds, job.Kind) {
			continue
		}
		job.Pods = pods[found.UID]
		b.Jobs = append(b.Jobs, job)
	}
	slices.SortFunc(b.Jobs, func(a, b *Job) int {
		return cmp.Or(cmp.Compare(a.Record.Number, b.Record.Number), cmp.Compare(a.Name, b.Name))
	})
	b.Claims, b.Secrets = madeForJobs(s, s.Claims), madeForJobs(s, s.Secrets)
	b.RestoreClaims = slices.DeleteFunc(slices.Clone(b.Claims), func(claim *corev1.PersistentVolumeClaim) bool { return claim.Labels[v1alpha1.LabelInstance] == "" })
}

func madeForJobs[T metav1.Object](s *State, objects []T) (made []T) {
	for _, object := range objects {
		if record.JobOf(object) != "" && s.MayUse(object) {
			made = append(made, object)
		}
	}
	slices.SortFunc(made, func(a, b T) int { return cmp.Compare(a.GetName(), b.GetName()) })
	return made
}

// Of are the Jobs of one kind, oldest first.
func (b *Backups) Of(kind v1alpha1.JobKind) []*Job {
	return slices.DeleteFunc(slices.Clone(b.Jobs), func(job *Job) bool { return job.Kind != kind })
}

// Hold is backup.holdSeconds.
func (b *Backups) Hold() time.Duration {
	return time.Duration(ptr.Deref(b.HoldSeconds, defaultHoldSeconds)) * time.Second
}

// Condition is zero unless the Job has one of these that is true.
func (j *Job) Condition(kinds ...batchv1.JobConditionType) batchv1.JobCondition {
	for _, condition := range j.Status.Conditions {
		if slices.Contains(kinds, condition.Type) && condition.Status == corev1.ConditionTrue {
			return condition
		}
	}
	return batchv1.JobCondition{}
}

// Finished is true once Kubernetes will start no pod for the Job, and stops any that it has.
func (j *Job) Finished() bool {
	return j.Condition(batchv1.JobComplete, batchv1.JobFailed, batchv1.JobFailureTarget).Type != ""
}

// Active is true of one that has neither finished nor been deleted.
func (j *Job) Active() bool {
	return !j.Finished() && j.DeletionTimestamp == nil
}

// HasResult is true of a backup or a verification once the status has its result, or that of a later one.
func (s *Snapshot) HasResult(job *Job) bool {
	latest := s.Workload.Status.Backup.Of(job.Kind)
	return job.Record.Number < latest.Number || job.Record.Number == latest.Number && latest.Phase != v1alpha1.JobRunning
}

// ReadBy is the backup for which a planned disruption of an instance must wait, or nil.
func (s *State) ReadBy(name string) *Job {
	for _, job := range s.Backups.Jobs {
		if job.Kind == v1alpha1.JobBackup && job.Record.Instance == name && !s.HasResult(job) && !s.Clock.Reached(job.Record.Began.Add(s.Backups.Hold())) {
			return job
		}
	}
	return nil
}

// AwaitsRestoreJobs is true until the claims that restoreFrom asks for are filled, and while any of an instance's is a Job's.
func (s *State) AwaitsRestoreJobs() bool {
	return s.Workload.Spec.RestoreFrom != "" && s.Workload.Status.Backup.Restore.Phase != v1alpha1.JobSucceeded || len(s.Backups.RestoreClaims) > 0
}

// GrantsOfJob are spec.backup's, as a sidecar of the instance would have them. job is nil until it exists.
func (s *State) GrantsOfJob(template *render.Template, of instance.Instance, job *Job) (all []GrantState) {
	resolver := s.Resolver
	for _, granted := range s.Catalog.JobGrants {
		// The database knows no password that has yet to be prepared for.
		resolver.Prepared = nil
		for _, prepared := range s.PreparedGrants() {
			source := grant.SourceOf(prepared)
			if content, held := s.Resolver.Prepared[grant.PreparedFor{Grant: prepared.ID(), Source: source}]; held && source == grant.SourceOf(granted) && granted.Uses(string(prepared.Prepare().Key)) {
				resolver.Prepared = map[grant.PreparedFor]grant.Source{{Grant: granted.ID(), Source: source}: content}
			}
		}
		g := GrantState{Granted: granted, Desired: resolver.Desired(template, granted, of, "")}
		for _, secret := range s.Backups.Secrets {
			if job != nil && record.JobOf(secret) == job.UID && secret.Name == granted.SecretName(render.AsInstance(job.Name)) {
				g.Secret, g.Stored = secret, record.VersionOf(secret)
				g.Stale = resolver.Supersedes(&g.Desired, secret, g.Stored)
			}
		}
		all = append(all, g)
	}
	return all
}
