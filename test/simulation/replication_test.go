package simulation

import (
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/operator/workload"
	"github.com/podstead/podstead/test/framework/model"
)

// Workloads with replication have seeds of their own, so that neither kind takes chances from the other.
var replicated = suite{test: "Replication", seeds: 120, simulate: simulateReplication, states: []state{
	switchedOver, commandRefused, refusedWithZero, slowCommand, hungCommand, failedOver, twoClaimants, leaderDrained, rolledOutOnce, stoppedBesideFollower,
	memberJoined, memberLeft, leftClaimHeld, rebuilt, passwordPrepared, heldForWindow, tookWholeZone, emptyLeaderHeld,
	slowElection, reelected, triedAgain, editedBesideLag, surplusLeaderLost, scaledToZero, takenInScaleDown, learnerForgotten, passwordAfterWindow,
}}

func TestReplicationKeepsItsInvariants(t *testing.T) {
	replicated.run(t)
}

var zones = map[string]string{"node-a": "east", "node-b": "west", "node-c": "east", "node-d": "west", "node-e": "north"}

func simulateReplication(seed uint64, tracing bool) *scenario {
	s := newReplicatedScenario(seed, tracing)
	defer s.operator.commands.abandon()
	c := s.checker
	s.awaitServing()
	s.inChaos = false
	if s.longFault != nil {
		s.longFault()
	}
	s.inChaos, s.focus, s.database.faults = true, nil, pick(s.world, 0, 20, 50)
	s.disturbance = s.disturbReplicated
	if s.chaos(6); c.violation != nil {
		return s
	}
	s.endDatabaseFaults()
	s.endFaults()
	s.settleLostNode()
	s.followAdvice()
	if problem := s.awaitRest(c.unmet); problem != "" {
		c.fail(converges, "%s", problem)
	}
	return s
}

func dbctl(args ...string) v1alpha1.Command {
	return append(v1alpha1.Command{model.DatabaseTool}, args...)
}

func newReplicatedScenario(seed uint64, tracing bool) *scenario {
	s := newEmptyScenario(seed, tracing)
	s.operator.fullReadRatio, s.operator.cache.watchesNodes = int(seed%2)*workload.DefaultFullReadRatio, true
	s.operator.faultRate, s.operator.interfere = pick(s.world, 3, 10, 20), s.interfere
	s.neighbour(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})
	for node := 'a'; node <= 'e'; node++ {
		name := fmt.Sprintf("node-%c", node)
		s.neighbour(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelTopologyZone: zones[name]}}})
	}
	s.neighbour(&corev1.ConfigMap{ObjectMeta: named("other-owner")})

	spec := baseSpec().DeepCopy()
	spec.Replicas, spec.Replication = new(pick[int32](s.world, 2, 3, 3, 4)), s.someReplication()
	spec.Rollout = &v1alpha1.Rollout{
		MaxUnavailable: new(intstr.FromInt32(pick[int32](s.world, 1, 1, 2))),
		DrainSeconds:   new(pick[int32](s.world, 0, 2)),
		CanarySeconds:  new(pick[int32](s.world, 0, 5)),
		InPlace:        new(s.chance(70)),
		ByZone:         s.chance(25),
	}
	if spec.Rollout.ByZone && s.chance(70) {
		spec.Replicas, spec.Rollout.MaxUnavailable = new(int32(4)), new(intstr.FromInt32(2))
	}
	spec.VolumeRetention = &v1alpha1.VolumeRetention{WhenScaled: s.retention(), WhenDeleted: v1alpha1.Retain}
	if s.chance(65) && (!spec.Rollout.ByZone || s.chance(30)) {
		spec.Pod.DisruptionBudget = s.someBudget()
	}
	if s.chance(50) {
		s.setSource(v1alpha1.MainContainer, "")
		s.database.Password = s.latest[v1alpha1.MainContainer]
		spec.Grants = []v1alpha1.Grant{{Name: "g", Secret: v1alpha1.MainContainer, MountPath: "/g", Rotation: &v1alpha1.Rotation{
			Tolerates: pick(s.world, v1alpha1.ToleratesRestart, v1alpha1.ToleratesReplace), Prepare: &v1alpha1.Prepare{Key: sourceKey, Command: dbctl("set-password")},
		}}}
	}
	if s.chance(20) {
		spec.Rollout.Windows = windows
	}
	s.longFault = s.someLongFault(spec)
	if s.chance(40) {
		s.watchers = append(s.watchers, s.raceForBudget)
	}
	if s.chance(40) {
		s.watchers = append(s.watchers, s.raceForLeader)
	}
	s.checker.followReplication()
	s.say("the spec is %s", lazyJSON{spec})
	must(s.Create(&v1alpha1.Workload{ObjectMeta: named(name), Spec: *spec}, model.Options{}))
	return s
}

// someLongFault is one that the spec has the features for, or nil.
func (s *scenario) someLongFault(spec *v1alpha1.WorkloadSpec) func() {
	if len(spec.Rollout.Windows) > 0 {
		if len(spec.Grants) > 0 && s.chance(50) {
			return s.rotateAsWindowCloses
		}
		return func() { s.edit(func(spec *v1alpha1.WorkloadSpec) { spec.Image = "app:2" }) }
	}
	r, faults := spec.Replication, []func(){nil, nil, s.scaleToZero}
	if r.Leader != nil {
		faults = append(faults, nil, s.rollOutUndisturbed, s.rollOutUndisturbed, s.drainLeader, s.splitBrain, s.loseLeadersClaim, s.loseSurplusLeader)
	}
	if r.CaughtUp != nil && *spec.Replicas > 2 {
		faults = append(faults, s.rollOutBesideLag)
	}
	if len(r.Switchover) > 0 {
		faults = append(faults, s.failSwitchover, s.failSwitchover)
	}
	if len(r.Join) > 0 && *spec.Replicas > 2 {
		faults = append(faults, s.scaleDownSlowly, s.scaleDownSlowly, s.scaleDownSlowly, s.scaleDownSlowly)
	}
	if len(r.Joined) > 0 {
		faults = append(faults, s.loseStatusInJoin, s.loseStatusInJoin)
	}
	return pick(s.world, faults...)
}

// someReplication has a leader, a list of members, or both.
func (s *scenario) someReplication() *v1alpha1.Replication {
	r := &v1alpha1.Replication{Container: pick(s.world, "", "", "", "side"), TimeoutSeconds: pick(s.world, nil, new(int32(5)))}
	probe := func(verb string) *v1alpha1.RoleProbe {
		return pick(s.world, &v1alpha1.RoleProbe{Exec: &v1alpha1.ExecProbe{Command: dbctl(verb)}}, &v1alpha1.RoleProbe{HTTPGet: &v1alpha1.HTTPProbe{Port: intstr.FromString("db")}})
	}
	if s.chance(88) {
		if r.Leader = probe("leads"); s.chance(70) {
			r.CaughtUp = probe("caught-up")
		}
		if s.chance(80) {
			r.Switchover = dbctl("step-down", "$(LEADER)", "$(CANDIDATE)")
		}
	}
	if r.Leader == nil || s.chance(40) {
		if r.Join, r.Leave = dbctl("add", "$(MEMBER)"), dbctl("remove", "$(MEMBER)"); s.chance(70) {
			r.Join, r.Joined = dbctl("add-learner", "$(MEMBER)"), dbctl("promote", "$(MEMBER)")
		}
	}
	return r
}

func (s *scenario) disturbReplicated() {
	spec, d := s.workload().Spec, s.database
	r, some := spec.Replication, fmt.Sprint("w-", s.random.IntN(int(*spec.Replicas)))
	// What is asked for is exempt from windows and zones, and the checker cannot tell what a disruption was for.
	plain := len(spec.Rollout.Windows) == 0 && !spec.Rollout.ByZone
	switch roll := s.random.IntN(100); {
	case roll < 20:
		s.edit(func(spec *v1alpha1.WorkloadSpec) {
			if s.changeTemplate(spec); !plain {
				spec.Restarts = nil
			}
			if len(spec.Grants) > 0 {
				spec.Grants[0].Secret, spec.Grants[0].ConfigMap = v1alpha1.MainContainer, ""
			}
		})
	case roll < 36:
		s.edit(func(spec *v1alpha1.WorkloadSpec) {
			if s.changeSize(spec); !plain {
				spec.OfflineInstances = nil
			}
		})
	case roll < 40:
		s.edit(s.changePolicy)
	case roll < 50 && len(spec.Grants) > 0:
		s.changePassword()
	case roll < 57 && len(r.Switchover) > 0:
		s.edit(func(spec *v1alpha1.WorkloadSpec) {
			spec.Switchovers = []v1alpha1.Switchover{{At: s.nextSecond(), To: pick(s.world, "", some)}}
		})
	case roll < 63 && r.Leader != nil:
		s.askRebuild(some)
	case roll < 69:
		if leader := d.Leader(); leader != nil {
			s.drainNode(leader.Spec.NodeName)
		}
	case roll < 75:
		s.lagBehind(some)
	case roll < 80:
		until := s.now.Add(s.upTo(40 * time.Second))
		for _, name := range pick(s.world, []string{some}, s.labelledLeaders(), []string{"w-0", "w-1", "w-2", "w-3"}) {
			s.say("cannot reach %s for %s", name, until.Sub(s.now))
			d.partitioned[name] = until
		}
	case roll < 83:
		s.claimToo(s.pod(some), s.upTo(30*time.Second))
	case roll < 87:
		s.say("the leader steps down by itself")
		d.Elect(nil)
		d.wake()
	case roll < 95:
		s.harmPod()
	case roll < 97:
		s.loseNode(pick(s.world, 10*time.Second, time.Minute, untilTheEnd))
	case len(r.Join) > 0:
		pick(s.world, s.loseStatusOfMembers, s.loseStatusOfMembers, s.longOutage)()
	default:
		pick(s.world, s.recreateKeepingPassword, s.loseStatus, s.longOutage)()
	}
}

// recreateKeepingPassword leaves the Secrets behind, since nothing else records which password the database has.
func (s *scenario) recreateKeepingPassword() {
	if len(s.workload().Spec.Grants) > 0 {
		s.Orphan(s.workload())
	}
	s.recreate()
}

func (s *scenario) nextSecond() metav1.Time {
	return metav1.NewTime(s.now.Add(time.Second).Truncate(time.Second))
}

func (s *scenario) askRebuild(instance string) {
	s.edit(func(spec *v1alpha1.WorkloadSpec) {
		spec.Rebuilds = append(spec.Rebuilds, v1alpha1.Rebuild{At: s.nextSecond(), Instance: instance})
	})
}

// changePassword at times takes the change back, while the database may or may not have been told.
func (s *scenario) changePassword() {
	old := model.Find[corev1.Secret](s.Objects, namespace, v1alpha1.MainContainer)
	if s.setSource(v1alpha1.MainContainer, ""); s.chance(30) {
		s.schedule("", byUser, s.upTo(time.Second), func() {
			s.latest[old.Name] = string(old.Data[sourceKey])
			s.save(&corev1.Secret{ObjectMeta: named(old.Name), Data: old.Data})
		})
	}
}

func (s *scenario) lagBehind(instance string) {
	d := s.database
	d.lagging[instance] = s.now.Add(s.upTo(time.Minute))
	s.say("%s lags for %s", instance, d.lagging[instance].Sub(s.now))
	d.SetCaughtUp(s.pod(instance), false)
	d.wake()
}

func (s *scenario) claimToo(pod *corev1.Pod, period time.Duration) {
	if d := s.database; d.RunOf(pod) != "" && d.Votes(pod.Name) {
		s.say("%s says that it leads, for %s", pod.Name, period)
		d.SetRival(pod)
		d.wake()
		s.schedule("", byDatabase, period, func() {
			d.SetRival(nil)
			d.wake()
		})
	}
}

func (s *scenario) cordon(name string, is bool) {
	if node := model.Find[corev1.Node](s.Objects, "", name).DeepCopy(); node.Spec.Unschedulable != is {
		node.Spec.Unschedulable = is
		s.as(byDrain, func() { s.Put(node) })
	}
}

// drainNode goes on until the node is empty or uncordoned. One node is drained at a time.
func (s *scenario) drainNode(node string) {
	for _, other := range model.All[corev1.Node](s.Objects) {
		s.cordon(other.Name, other.Name == node)
	}
	var evict func()
	evict = func() {
		if !model.Find[corev1.Node](s.Objects, "", node).Spec.Unschedulable {
			return
		}
		for _, pod := range s.PodsOn(node) {
			s.note(drainRefused, apierrors.IsTooManyRequests(s.Evict(namespace, pod.Name, pod.UID, model.Options{})))
		}
		if len(s.PodsOn(node)) > 0 {
			s.schedule("drain "+node, byDrain, s.upTo(5*time.Second), evict)
		}
	}
	s.schedule("drain "+node, byDrain, s.upTo(time.Second), evict)
}

// raceForLeader has drains come for all pods just as one moves from one budget to the other.
func (s *scenario) raceForLeader(change model.Change) {
	if before, ok := change.Before.(*corev1.Pod); ok && s.inChaos && s.focus == nil && change.After != nil && underLeaderBudget(before) != underLeaderBudget(change.After) && s.chance(30) {
		for _, pod := range s.pods() {
			s.schedule("", byDrain, s.upTo(100*time.Millisecond), func() { s.drain(pod, 1) })
		}
	}
}

func (s *scenario) endDatabaseFaults() {
	clear(s.database.lagging)
	clear(s.database.partitioned)
	for _, node := range model.All[corev1.Node](s.Objects) {
		s.cordon(node.Name, false)
	}
}
