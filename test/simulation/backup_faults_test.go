package simulation

import (
	"fmt"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

func (s *scenario) disturbBackups() {
	spec, restoring := s.workload().Spec, s.checker.restoring()
	switch roll := s.random.IntN(100); {
	case roll < 17:
		s.harmJob()
	case roll < 22 && restoring:
		s.deleteClaimOfJob()
	case roll < 22:
		// One is seldom running by chance.
		if len(s.tool.running()) > 0 {
			s.crashSource()
		} else {
			s.askBackup()
			s.schedule("", byNode, 2*time.Second, s.crashSource)
		}
	case roll < 32 && restoring:
		s.edit(s.changeRestore)
	case roll < 32:
		s.askBackup()
	case roll < 40:
		s.edit(s.changeBackup)
	case roll < 48:
		s.edit(func(spec *v1alpha1.WorkloadSpec) {
			spec.Replicas = new(max(*spec.Replicas, 1))
			s.changeSize(spec)
		})
	case roll < 60:
		s.edit(s.changeTemplate)
	case roll < 68 && restoring:
		s.takeClaimName()
	case roll < 68:
		s.harmPod()
	case roll < 72:
		s.loseNodeOfJob()
	case roll < 75:
		s.drainNode(pick(s.world, nodes...))
	case roll < 80 && s.checker.replication != nil:
		s.disturbReplicated()
	case roll < 80:
		s.edit(s.changeRestore)
	case roll < 85:
		s.operator.crash(pick(s.world, 10*time.Second, 40*time.Second, 11*time.Minute))
	case roll < 87:
		s.takeClaimName()
	case roll < 89 && len(spec.Backup.Grants) > 0:
		s.setSource(repository, "")
	default:
		s.forget()
	}
}

// forget loses the status or the whole Workload, unless that has the only list of a database's members.
func (s *scenario) forget() {
	switch r := s.workload().Spec.Replication; {
	case r != nil && len(r.Join) > 0 && len(s.workload().Status.Members) > 0:
		s.loseStatusOfMembers()
	case s.chance(40):
		s.loseStatus()
	default:
		s.recreateForRestore()
	}
}

func (s *scenario) interfereWithBackups(target model.Object) {
	switch roll := s.random.IntN(10); {
	case roll < 2 && s.workload().Spec.Replication == nil:
		s.operator.rivalPass()
	case roll < 4:
		s.as(byUser, s.harmJob)
	case roll < 6 && model.KindOf(target) == "PersistentVolumeClaim" && forJob(target):
		s.putClaim(target.GetName())
	default:
		s.interfere(target)
	}
}

// raceForJob has a few disturbances come just as a Job or its pod has moved on, before the operator can have noticed.
func (s *scenario) raceForJob(left int) func(model.Change) {
	return func(change model.Change) {
		if left > 0 && s.inChaos && kindOfJob(change.Object()) != "" && s.chance(10) {
			left--
			s.schedule("", byUser, s.upTo(pick(s.world, 10*time.Millisecond, 300*time.Millisecond)), func() {
				if s.inChaos && s.focus == nil {
					pick(s.world, s.disturb, s.disturb, s.harmJob, s.crashSource)()
				}
			})
		}
	}
}

func (s *scenario) crashSource() {
	for _, r := range s.tool.running() {
		if source := s.pod(r.source); source != nil {
			s.as(byNode, func() { s.Crash(source, v1alpha1.MainContainer) })
		}
	}
}

func (s *scenario) deleteClaimOfJob() {
	if claims := slices.DeleteFunc(slices.Clone(s.Objects["PersistentVolumeClaim"]), func(claim model.Object) bool { return !forJob(claim) }); len(claims) > 0 {
		s.delete(pick(s.world, claims...))
	}
}

// removeBackup takes spec.backup away for a time. The Jobs are then numbered from 1 again.
func (s *scenario) removeBackup() {
	backup := s.workload().Spec.Backup
	s.focus = s.harmJob
	s.edit(func(spec *v1alpha1.WorkloadSpec) { spec.Backup, spec.Backups = nil, nil })
	s.runFor(s.upTo(pick(s.world, time.Second, 20*time.Second)))
	s.edit(func(spec *v1alpha1.WorkloadSpec) { spec.Backup = backup })
	s.focus = nil
}

func (s *scenario) askBackup() {
	s.edit(func(spec *v1alpha1.WorkloadSpec) {
		spec.Backups = []v1alpha1.BackupRequest{{At: s.nextSecond(), Verify: spec.Backup.Verify != nil && s.chance(60)}}
	})
}

func (s *scenario) changeBackup(spec *v1alpha1.WorkloadSpec) {
	switch backup := spec.Backup; s.random.IntN(6) {
	case 0, 1:
		backup.Image = pick[v1alpha1.Image](s.world, "tool:1", "tool:2", "tool:missing")
	case 2:
		backup.Schedule = s.someSchedule()
	case 3:
		backup.Suspend = pick(s.world, nil, new(true), new(false))
	case 4:
		backup.Verify = pick(s.world, nil, &v1alpha1.Verify{Schedule: s.someSchedule(), Command: v1alpha1.Command{"count"}})
	default:
		backup.HoldSeconds = pick(s.world, nil, new(int32(0)), new(int32(20)))
	}
}

// changeRestore keeps to the CRD's rules, which the model does not know.
func (s *scenario) changeRestore(spec *v1alpha1.WorkloadSpec) {
	switch phase, roll := s.workload().Status.Backup.Restore.Phase, s.random.IntN(10); {
	case spec.RestoreFrom == "":
	case roll < 4 && phase != v1alpha1.JobSucceeded:
		spec.RestoreFrom = pick(s.world, "latest", "monday")
	case roll < 6 && s.checker.restoring():
		addVolume(spec)
	case roll < 7 && s.checker.restoring():
		spec.Replicas = new(int32(0))
	case phase == "" || phase == v1alpha1.JobSucceeded:
		spec.RestoreFrom = ""
	}
}

// harmJob prefers one that has yet to finish.
func (s *scenario) harmJob() {
	jobs := model.All[batchv1.Job](s.Objects)
	if unfinished := slices.DeleteFunc(slices.Clone(jobs), model.Finished); len(unfinished) > 0 && s.chance(85) {
		jobs = unfinished
	} else if len(jobs) == 0 {
		return
	}
	job := pick(s.world, jobs...)
	switch pods, roll := s.PodsOf(job), s.random.IntN(10); {
	case roll < 2:
		s.delete(job)
	case roll < 4:
		s.note(jobOrphaned, len(pods) > 0)
		s.Orphan(job)
		s.delete(job)
	case roll < 6 && !*job.Spec.Suspend:
		s.suspend(job, true)
		if s.reached[jobSuspended] = true; s.chance(60) {
			s.schedule("", byUser, s.upTo(5*time.Second), func() { s.suspend(job, false) })
		}
	case len(pods) == 0:
	case roll < 8:
		s.delete(pods[0])
	case roll < 9:
		s.drain(pods[0], 1)
	case model.AtWork(pods[0]) != nil:
		s.as(byNode, func() { s.Fail(pods[0]) })
	}
}

func (s *scenario) suspend(job *batchv1.Job, is bool) {
	if live := model.Find[batchv1.Job](s.Objects, namespace, job.Name); live != nil && live.UID == job.UID {
		live = live.DeepCopy()
		live.Spec.Suspend = &is
		must(s.Update(live, model.Options{}))
	}
}

func (s *scenario) loseNodeOfJob() {
	pods := s.pods()
	for _, r := range s.tool.running() {
		pods = append(pods, r.pod, r.pod)
	}
	s.loseNodeOf(pods, pick(s.world, 10*time.Second, time.Minute, untilTheEnd))
}

func (s *scenario) takeClaimName() {
	if s.checker.restoring() {
		s.putClaim(fmt.Sprint("data-w-", s.random.IntN(2)))
	} else {
		s.putClaim(fmt.Sprint("data-w-verify-", s.workload().Status.Backup.Verifications.Number+1, ".job"))
	}
}

// putClaim makes somebody else's, if the name is free.
func (s *scenario) putClaim(name string) {
	claim := &corev1.PersistentVolumeClaim{ObjectMeta: named(name)}
	claim.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}
	if s.Current(claim) != nil {
		return
	}
	s.neighbour(claim)
	s.reached[claimNameTaken] = true
	s.schedule("", byNeighbour, s.upTo(time.Minute), func() {
		if live := s.Current(claim); live != nil && live.GetUID() == claim.UID {
			s.delete(live)
		}
	})
}

// recreateForRestore is the one way to add restoreFrom, or to give up a restore.
func (s *scenario) recreateForRestore() {
	old := s.workload()
	spec := old.Spec.DeepCopy()
	if s.checker.replication == nil && s.chance(40) {
		spec.RestoreFrom = pick(s.world, "", "latest")
	}
	s.recreateAs(spec)
}

// followRestoreAdvice does what a Workload that is stalled on its claims asks for.
func (s *scenario) followRestoreAdvice() {
	// A restored founder that is offline leaves nobody for the others to join.
	if slices.ContainsFunc(s.workload().Status.Members, func(m v1alpha1.Member) bool {
		return m.Phase == v1alpha1.MemberFounding && slices.Contains(s.workload().Spec.OfflineInstances, m.Name)
	}) {
		s.edit(func(spec *v1alpha1.WorkloadSpec) { spec.OfflineInstances = nil })
	}
	if strings.Contains(s.workload().Status.Backup.Backups.Blocked, "to go on with what there is") {
		s.askBackup()
	}
	stalled := meta.FindStatusCondition(s.workload().Status.Conditions, v1alpha1.ConditionStalled)
	if stalled == nil || stalled.Status != metav1.ConditionTrue || stalled.Reason != v1alpha1.ReasonRestoreFailed {
		return
	}
	says := func(text string) bool { return strings.Contains(stalled.Message, text) }
	s.say("is told: %s", stalled.Message)
	switch subject := strings.Fields(stalled.Message)[1]; {
	case says("remove restoreFrom to start"):
		s.edit(func(spec *v1alpha1.WorkloadSpec) { spec.RestoreFrom = "" })
	case says("delete it") && s.Get("PersistentVolumeClaim", namespace, subject) != nil:
		s.delete(s.Get("PersistentVolumeClaim", namespace, subject))
	case says("delete it") && s.pod(subject) != nil:
		s.delete(s.pod(subject))
	case says("bring back the one that has") && len(s.workload().Spec.OfflineInstances) > 0:
		s.edit(func(spec *v1alpha1.WorkloadSpec) { spec.OfflineInstances = nil })
	case says("bring back the one that has") && *s.workload().Spec.Replicas < maxReplicas:
		s.edit(func(spec *v1alpha1.WorkloadSpec) { spec.Replicas = new(int32(maxReplicas)) })
	case says("create it again"):
		for _, claim := range model.All[corev1.PersistentVolumeClaim](s.Objects) {
			if says("and its claims") && !s.theirs[claim.UID] {
				s.delete(claim)
			}
		}
		s.recreate()
	case says("once you delete that Job"):
		if job := s.Get("Job", namespace, s.workload().Status.Backup.Restore.Job); job != nil {
			s.delete(job)
		}
	}
}
