package simulation

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

// someLongBackupFault gives the spec what the fault needs. It may be nil.
func (s *scenario) someLongBackupFault(spec *v1alpha1.WorkloadSpec) func() {
	backup := spec.Backup
	switch roll := s.random.IntN(100); {
	case roll < 12:
		backup.Schedule = "*/5 * * * *"
		return s.missBackups
	case roll < 20:
		backup.Schedule = ""
		return s.failForLong
	case roll < 32:
		backup.Schedule, backup.HoldSeconds, s.tool.longest = "@every 15s", nil, 25*time.Second
		return s.rollOutBesideBackups
	case roll < 60:
		backup.Schedule, backup.TimeoutSeconds, backup.HoldSeconds = "", nil, new(int32(86400))
		then := pick(s.world, s.repairSource, s.drainSource, s.drainSource, s.outlastHold)
		if r := spec.Replication; r != nil && len(r.Switchover) > 0 && s.chance(50) {
			spec.Replicas, then = new(int32(3)), s.outlastHold
		} else if r == nil && s.chance(35) {
			spec.Grants, then = s.someGrant(v1alpha1.MainContainer, tokenGrant), s.outlastToken
		}
		return func() { s.hangBackup(then) }
	}
	return nil
}

// missBackups has the operator down for many periods. That it makes up for no more than one is checked of every Job.
func (s *scenario) missBackups() {
	s.runFor(s.upTo(6 * time.Minute))
	s.operator.crash(20*time.Minute + s.upTo(20*time.Minute))
	s.runFor(s.operator.back.Sub(s.now))
	before := len(s.checker.backups.made[v1alpha1.JobBackup])
	if s.runFor(15 * time.Second); len(s.checker.backups.made[v1alpha1.JobBackup]) == before {
		s.checker.fail(keepsToSchedule, "no backup makes up for those that were missed: %s", describe(s.workload()))
	}
	s.reached[madeUp] = true
	s.runFor(time.Minute)
}

// failForLong has every run fail, as when the repository cannot be reached.
func (s *scenario) failForLong() {
	kind := v1alpha1.JobRestore
	if s.tool.fate = toolFailed; !s.checker.restoring() {
		kind = v1alpha1.JobBackup
		s.askBackup()
	}
	s.runFor(12 * time.Minute)
	attempts := s.workload().Status.Backup.Of(kind).Number
	if attempts < 3 || attempts > 8 {
		s.checker.fail(backsOff, "a %s that fails was tried %d times in twelve minutes", kind, attempts)
	}
	if degraded := s.condition(v1alpha1.ConditionDegraded); degraded.Reason != v1alpha1.ReasonBackupFailed && degraded.Reason != v1alpha1.ReasonRestoreFailed {
		s.checker.fail(countsOnlyWhole, "every %s fails, and the status says %v", kind, degraded)
	}
	s.tool.mend()
}

// rollOutBesideBackups has each backup be due before the last has ended.
func (s *scenario) rollOutBesideBackups() {
	s.runFor(15*time.Second + s.upTo(20*time.Second))
	s.edit(func(spec *v1alpha1.WorkloadSpec) { spec.Image = "app:2" })
	s.mustEnd(5*time.Minute, "a rollout beside a busy schedule", func() bool { return s.checker.unmet() == "" })
}

func (s *scenario) mustEnd(limit time.Duration, what string, done func() bool) {
	if !s.runUntil(limit, done) {
		s.checker.fail(holdsForBackup, "%s does not end within %s: %s", what, limit, describe(s.workload()))
	}
}

func (s *scenario) hangBackup(then func(source *corev1.Pod)) {
	s.tool.fate = toolHung
	s.askBackup()
	if s.mustEnd(time.Minute, "the wait for a backup", func() bool { return len(s.tool.running()) > 0 }); s.checker.violation == nil {
		s.reached[besideHungBackup] = true
		then(s.pod(s.tool.running()[0].source))
	}
	s.tool.mend()
}

func (s *scenario) repairSource(source *corev1.Pod) {
	s.as(byNode, func() { s.Fail(source) })
	s.mustEnd(time.Minute, "the repair of "+source.Name, func() bool { return s.checker.unmet() == "" })
}

// drainSource at times drains the leader instead, whose one successor may be the source.
func (s *scenario) drainSource(source *corev1.Pod) {
	if leader := s.database.Leader(); leader != nil && s.chance(60) {
		source = leader
	}
	s.drainNode(source.Spec.NodeName)
	s.mustEnd(2*time.Minute, "the drain of "+source.Name, func() bool { return len(s.PodsOn(source.Spec.NodeName)) == 0 })
}

// outlastHold may have the first candidate refused, so that the next is the source.
func (s *scenario) outlastHold(*corev1.Pod) {
	s.database.nextSwitchover = pick(s.world, "", commandRefused)
	s.edit(func(spec *v1alpha1.WorkloadSpec) {
		spec.Backup.HoldSeconds, spec.Image = new(int32(45)), "app:2"
		if r := spec.Replication; r != nil && len(r.Switchover) > 0 && *spec.Replicas > 1 && s.chance(50) {
			spec.Image, spec.Switchovers = "app:1", []v1alpha1.Switchover{{At: s.nextSecond()}}
		}
	})
	s.runFor(2 * time.Second)
	s.mustEnd(4*time.Minute, "a change beside a backup that is past holdSeconds", func() bool { return s.checker.unmet() == "" })
}

func (s *scenario) outlastToken(source *corev1.Pod) {
	expires := credentialsIn(s.Running(source, v1alpha1.MainContainer).Files)[0].expires
	if expires.Sub(s.now) > 23*time.Hour {
		return
	}
	s.runFor(expires.Sub(s.now))
	if running := s.Running(s.pod(source.Name), v1alpha1.MainContainer); running != nil && !credentialsIn(running.Files)[0].expires.After(s.now) {
		s.checker.fail(holdsForBackup, "the token of %s has expired: %s", source.Name, describe(s.workload()))
	}
}

// interruptHandOver strikes in the few requests between the end of a restore and the first pod.
func (s *scenario) interruptHandOver() {
	struck, left := false, s.random.IntN(4)
	s.watchers = append(s.watchers, func(change model.Change) {
		if !struck && s.actor == byOperator && s.workload().Status.Backup.Restore.Phase == v1alpha1.JobSucceeded &&
			slices.Contains([]string{"Workload", "PersistentVolumeClaim"}, model.KindOf(change.Object())) {
			if left--; left < 0 {
				struck = true
				s.operator.crash(s.upTo(3 * time.Second))
			}
		}
	})
	if s.runUntil(time.Minute, func() bool { return struck }) {
		pick(s.world, s.forget, s.forget, s.disturbBackups)()
	}
}
