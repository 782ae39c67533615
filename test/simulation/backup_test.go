package simulation

import (
	"cmp"
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/operator/workload"
	"github.com/podstead/podstead/test/framework/model"
)

const (
	toolFailed        state = "the tool fails"
	toolHung          state = "the tool hangs"
	stoppedWithZero   state = "the tool is told to stop, and exits with 0"
	truncated         state = "a backup loses its source, and exits with 0"
	jobTimedOut       state = "a Job is past its deadline"
	jobOrphaned       state = "a Job's pod is orphaned"
	jobSuspended      state = "somebody suspends a Job"
	backupCounted     state = "a backup succeeds"
	verified          state = "a verification succeeds"
	restoredAll       state = "a restore succeeds"
	restoredOnRetry   state = "a restore succeeds after a failure"
	restoredBefore    state = "restoreFrom finds claims that were restored before"
	copiedFromLeader  state = "an empty instance follows a restored leader"
	heldForBackup     state = "a disruption waits for a backup"
	madeUp            state = "a missed backup is made up"
	claimNameTaken    state = "another's claim has a name that a Job wants"
	secondOperator    state = "a second operator makes a pass"
	besideHungBackup  state = "something that cannot wait happens beside a hung backup"
	restoredSuspended state = "a restored Workload skips a scheduled backup"
)

var backedUp = suite{test: "Backups", seeds: 80, simulate: simulateBackups, states: []state{
	toolFailed, toolHung, stoppedWithZero, truncated, jobTimedOut, jobOrphaned, jobSuspended, backupCounted, verified, restoredAll, restoredOnRetry,
	restoredBefore, copiedFromLeader, heldForBackup, madeUp, claimNameTaken, secondOperator, besideHungBackup, restoredSuspended,
}}

func TestBackupsKeepTheirInvariants(t *testing.T) {
	backedUp.run(t)
}

// periods has each schedule that a seed can choose.
var periods = map[v1alpha1.Schedule]time.Duration{"@every 15s": 15 * time.Second, "* * * * *": time.Minute, "*/5 * * * *": 5 * time.Minute}

func (s *scenario) someSchedule() v1alpha1.Schedule {
	return pick[v1alpha1.Schedule](s.world, "", "@every 15s", "@every 15s", "* * * * *", "*/5 * * * *")
}

const (
	repository = "backup"
	// longestRetry is the longest that the operator may wait after a failure.
	longestRetry = time.Hour
)

func simulateBackups(seed uint64, tracing bool) *scenario {
	s := newBackupScenario(seed, tracing)
	defer s.operator.commands.abandon()
	c := s.checker
	if s.workload().Spec.RestoreFrom == "" {
		s.runUntil(time.Minute, func() bool { return c.unmet() == "" })
	}
	if s.longFault != nil {
		s.longFault()
	}
	if s.inChaos, s.disturbance = true, s.disturbBackups; c.replication != nil {
		s.database.faults = pick(s.world, 0, 20, 50)
	}
	s.runFor(s.upTo(2 * time.Second))
	if s.chaos(4); s.workload().Spec.RestoreFrom == "" && s.chance(15) {
		s.removeBackup()
	}
	if s.chaos(4); c.violation != nil {
		return s
	}
	s.endBackupFaults()
	// An edit could free what is stuck, so the spec must first be met while the schedules go on.
	if problem := s.awaitBackups(); problem != "" {
		c.fail(converges, "%s", problem)
	}
	if c.violation != nil {
		return s
	}
	// Each new operator tries a failed Job once more, so there is no rest until both steps of a verification fit in timeoutSeconds.
	s.tool.longest = min(s.tool.longest, 10*time.Second)
	s.edit(func(spec *v1alpha1.WorkloadSpec) {
		if spec.Backup.Schedule = ""; spec.Backup.Verify != nil {
			spec.Backup.Verify.Schedule = ""
		}
	})
	if problem := s.awaitRest(func() string { return cmp.Or(c.unmet(), c.leftByJobs()) }); problem != "" {
		c.fail(converges, "at rest, %s", problem)
	}
	return s
}

func newBackupScenario(seed uint64, tracing bool) *scenario {
	s := newEmptyScenario(seed, tracing)
	s.operator.fullReadRatio, s.operator.cache.watchesNodes = int(seed%2)*workload.DefaultFullReadRatio, true
	s.operator.faultRate, s.operator.interfere = pick(s.world, 3, 10, 20), s.interfereWithBackups
	s.tool.faults, s.tool.longest = pick(s.world, 0, 20, 50), pick(s.world, time.Second, 5*time.Second, 25*time.Second)
	s.neighbour(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})
	for node := 'a'; node <= 'e'; node++ {
		s.neighbour(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprintf("node-%c", node)}})
	}
	s.neighbour(&corev1.ConfigMap{ObjectMeta: named("other-owner")})

	spec := baseSpec().DeepCopy()
	spec.Replicas, spec.Volumes[0].MountPath = new(pick[int32](s.world, 1, 2, 3)), "/data"
	if s.chance(40) {
		addVolume(spec)
	}
	spec.Rollout = &v1alpha1.Rollout{
		MaxUnavailable: new(intstr.FromInt32(1)), DrainSeconds: new(pick[int32](s.world, 0, 2)), CanarySeconds: new(pick[int32](s.world, 0, 5)),
		ProgressDeadlineSeconds: new(pick[int32](s.world, 60, 600)), InPlace: new(s.chance(70)),
	}
	spec.VolumeRetention = &v1alpha1.VolumeRetention{WhenScaled: s.retention(), WhenDeleted: v1alpha1.Retain}
	if s.chance(40) {
		spec.Pod.DisruptionBudget = &v1alpha1.DisruptionBudget{MaxUnavailable: new(intstr.FromInt32(1))}
	}
	if s.chance(45) {
		spec.Replication = s.someReplication()
		spec.Replication.Container = ""
	} else if s.chance(30) {
		spec.VolumeRetention.WhenDeleted = v1alpha1.Delete
	}
	spec.Backup = s.someBackup()
	s.checker.followBackups()
	s.watchers = append(s.watchers, s.raceForJob(pick(s.world, 0, 3, 6)))
	if s.chance(50) {
		spec.RestoreFrom = "latest"
		s.longFault = pick(s.world, nil, nil, nil, nil, nil, s.interruptHandOver, s.interruptHandOver, s.failForLong)
	} else {
		s.longFault = s.someLongBackupFault(spec)
		// Its checks take a database that was founded without faults.
		if spec.Replication != nil {
			s.checker.followReplication()
		}
	}
	s.say("the spec is %s", lazyJSON{spec})
	must(s.Create(&v1alpha1.Workload{ObjectMeta: named(name), Spec: *spec}, model.Options{}))
	return s
}

func addVolume(spec *v1alpha1.WorkloadSpec) {
	wal := *spec.Volumes[0].DeepCopy()
	wal.Name, wal.MountPath = "wal", "/wal"
	spec.Volumes = append(spec.Volumes[:1], wal)
}

func (s *scenario) someBackup() *v1alpha1.Backup {
	backup := &v1alpha1.Backup{
		Container: v1alpha1.Container{Image: "tool:1", Memory: resource.MustParse("8Mi"), CPU: resource.MustParse("1m"), Command: []string{"save", "$(SOURCE)"}},
		Schedule:  s.someSchedule(), Restore: v1alpha1.Command{"load", "$(FROM)"},
		TimeoutSeconds: pick(s.world, nil, new(int32(30))), HoldSeconds: pick(s.world, nil, nil, new(int32(20))),
	}
	if s.chance(50) {
		backup.Verify = &v1alpha1.Verify{Schedule: s.someSchedule(), Command: v1alpha1.Command{"count"}}
	}
	if s.chance(40) {
		backup.VolumeMounts = []corev1.VolumeMount{{Name: "data", MountPath: "/data", ReadOnly: true}}
	}
	if s.chance(60) {
		s.setSource(repository, "")
		backup.Grants = []v1alpha1.Grant{pick(s.world,
			v1alpha1.Grant{Name: "g", Secret: repository, MountPath: "/g"}, v1alpha1.Grant{Name: "g", Secret: repository, Env: map[string]v1alpha1.Key{"G": sourceKey}})}
	}
	return backup
}

func (s *scenario) endBackupFaults() {
	s.tool.mend()
	s.endDatabaseFaults()
	for _, claim := range model.All[corev1.PersistentVolumeClaim](s.Objects) {
		if s.theirs[claim.UID] {
			s.as(byNeighbour, func() { s.delete(claim) })
		}
	}
	s.endFaults()
	s.edit(func(spec *v1alpha1.WorkloadSpec) {
		if spec.Replicas = new(max(*spec.Replicas, 1)); spec.Backup.Image == "tool:missing" {
			spec.Backup.Image = "tool:1"
		}
	})
	s.settleLostNode()
}

// awaitBackups does what the status asks of a person, and says what is still amiss after the longest wait for a retry.
func (s *scenario) awaitBackups() string {
	c := s.checker
	s.runFor(max(s.operator.back.Sub(s.now), 0))
	since := s.now
	for end := s.now.Add(longestRetry + timeout); s.now.Before(end) && c.violation == nil; s.followRestoreAdvice() {
		passes := s.operator.passes
		if s.runUntil(40*time.Second, func() bool { return c.unmetBackups(since) == "" && c.unmet() == "" }) {
			return ""
		}
		if s.operator.passes-passes > 250 && len(s.pods()) == 0 {
			return "the operator goes on writing while it waits: " + describe(s.workload())
		}
		if !s.resumeHaltedRollout() && c.unmet() != "" && s.workload().Spec.Replication != nil && len(c.backups.used) > 0 && s.condition(v1alpha1.ConditionStalled).Reason != v1alpha1.ReasonRestoreFailed {
			s.followAdvice()
		}
	}
	return cmp.Or(c.unmet(), c.unmetBackups(since)) + "; the status says " + describe(s.workload())
}
