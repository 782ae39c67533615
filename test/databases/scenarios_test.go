package databases

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/test/framework/cluster"
)

// anyNumber is for an event in which the database may elect as it likes.
const anyNumber = -1

// underWrites makes something happen while the client writes, and checks all that must hold afterwards.
func (f *fixture) underWrites(what string, wantChanges int, event func()) {
	f.t.Helper()
	term := f.db.term(f, f.settle())
	before, _ := f.labels.seen()
	written, start := len(f.writer.acknowledged), time.Now()
	stop := f.writer.start(f.t.Context(), f.serviceIP)
	defer stop()
	f.awaitWrites()
	event()
	leader := f.settle()
	f.awaitWrites()
	stop()

	leaders, overlaps := f.labels.seen()
	leaders, terms := leaders[len(before)-1:], f.db.term(f, leader)-term
	f.t.Logf("%s: took %s, leaders %v, %d writes acknowledged, %d attempts failed, longest time without writes %s", what,
		time.Since(start).Round(time.Second), leaders, len(f.writer.acknowledged)-written, f.writer.failures, f.writer.longestGap.Round(time.Millisecond))
	if wantChanges != anyNumber && (len(leaders)-1 != wantChanges || terms != wantChanges) {
		f.t.Errorf("%s: want %d changes of leader, but the label moved %d times and the database counts %d", what, wantChanges, len(leaders)-1, terms)
	}
	if len(overlaps) > 0 {
		f.t.Errorf("%s: pods were labelled leader together: %v", what, overlaps)
	}
	f.expectEveryWrite()
}

// settle returns the leader once the Workload is ready, and its instances are the database's members and the only pods.
func (f *fixture) settle() (leader string) {
	f.t.Helper()
	want := f.instances()
	f.AwaitWorkload(f.name)
	f.AwaitPods(want...)
	f.Eventually("the database to have the members "+fmt.Sprint(want), func(ctx context.Context) error {
		leader = f.AwaitWorkload(f.name).Status.Leader
		if leaders, _ := f.labels.seen(); len(leaders) == 0 || leaders[len(leaders)-1] != leader {
			return fmt.Errorf("the status names %q, but the label has been on %v", leader, leaders)
		}
		members, err := f.db.members(ctx, f, leader)
		if slices.Sort(members); err == nil && !slices.Equal(members, want) {
			return fmt.Errorf("it has %v", members)
		}
		return err
	})
	return leader
}

func (f *fixture) awaitStatus(what string, holds func(*v1alpha1.WorkloadStatus) bool) {
	f.t.Helper()
	f.Eventually(what, func(ctx context.Context) error {
		var workload v1alpha1.Workload
		if err := f.Get(ctx, f.name, &workload); err != nil || holds(&workload.Status) {
			return err
		}
		return fmt.Errorf("the leader is %q, and the conditions are %v", workload.Status.Leader, workload.Status.Conditions)
	})
}

// nextSecond is a time for a request. The API keeps whole seconds, and a request spares what is not older than it.
func nextSecond() string { return time.Now().Add(time.Second).UTC().Format(time.RFC3339) }

func (f *fixture) moveLeader(to string) {
	f.t.Helper()
	if f.settle() == to {
		return
	}
	f.underWrites("a switchover to "+to, 1, func() {
		f.patch(`{"switchovers": [{"at": %q, "to": %q}]}`, nextSecond(), to)
		f.awaitStatus(to+" to lead", func(status *v1alpha1.WorkloadStatus) bool { return status.Leader == to })
	})
}

// rollOut returns once every instance runs a new image, which its sidecars share.
func (f *fixture) rollOut(meanwhile func()) {
	f.t.Helper()
	workload := f.workload()
	patch := client.MergeFrom(workload.DeepCopy())
	workload.Spec.Image = v1alpha1.Image(f.newImage())
	for i := range workload.Spec.Sidecars {
		workload.Spec.Sidecars[i].Image = workload.Spec.Image
	}
	check(f.t, f.Client().Patch(f.t.Context(), workload, patch))
	meanwhile()
	for _, instance := range slices.Backward(f.instances()) {
		f.awaitFile(instance, "main", "/version", strconv.Itoa(f.versions))
	}
}

func (f *fixture) awaitFile(instance, container, path, want string) {
	f.t.Helper()
	f.Eventually("the new "+path+" in "+instance, func(ctx context.Context) error {
		got, err := f.TryExec(ctx, instance, container, "cat", path)
		if err == nil && got != want {
			return fmt.Errorf("it holds %q", got)
		}
		return err
	})
}

func newImages(f *fixture) {
	first := slices.Index(f.instances(), f.settle())
	for i := range *rollouts {
		leader := f.instance((first + i) % 3)
		f.moveLeader(leader)
		f.underWrites("a new image, led by "+leader, 1, func() { f.rollOut(func() {}) })
	}
}

func newCredentials(f *fixture) { f.db.rotate(f) }

func leaderDeleted(f *fixture) {
	leader := f.settle()
	f.underWrites("deleting "+leader, 1, func() {
		f.Delete(leader, &corev1.Pod{})
		f.AwaitPod(leader, cluster.Ready)
	})
}

func scale(f *fixture) {
	to := func(replicas int) func() { return func() { f.patch(`{"replicas": %d}`, replicas) } }
	f.underWrites("3 to 5", 0, to(5))
	f.underWrites("5 to 3", 0, to(3))
	f.underWrites("3 to 5 again", 0, to(5))
	f.moveLeader(f.instance(4))
	f.underWrites("5 to 3, with the leader among those to go", 1, to(3))
}

func rebuild(f *fixture) {
	leader := f.settle()
	follower := slices.DeleteFunc(f.instances(), func(name string) bool { return name == leader })[0]
	f.underWrites("losing the claim of "+follower, 0, func() {
		claim := f.claimOf(follower)
		check(f.t, f.Client().Delete(f.t.Context(), claim))
		f.Delete(follower, &corev1.Pod{})
		if len(f.workload().Status.Members) > 0 {
			f.awaitStatus("the status to ask for a rebuild", func(status *v1alpha1.WorkloadStatus) bool {
				stalled := meta.FindStatusCondition(status.Conditions, "Stalled")
				return stalled != nil && stalled.Reason == v1alpha1.ReasonNeedsRebuild
			})
			f.patch(`{"rebuilds": [{"at": %q, "instance": %q}]}`, nextSecond(), follower)
		}
		f.awaitNewClaim(follower, claim.Name, claim.UID)
	})
	f.underWrites("rebuilding the leader, "+leader, 1, func() {
		claim := f.claimOf(leader)
		f.patch(`{"rebuilds": [{"at": %q, "instance": %q}]}`, nextSecond(), leader)
		f.awaitNewClaim(leader, claim.Name, claim.UID)
	})
}

func (f *fixture) workload() *v1alpha1.Workload {
	var workload v1alpha1.Workload
	check(f.t, f.Get(f.t.Context(), f.name, &workload))
	return &workload
}

func (f *fixture) claimOf(instance string) *corev1.PersistentVolumeClaim {
	var claim corev1.PersistentVolumeClaim
	check(f.t, f.Get(f.t.Context(), "data-"+instance, &claim))
	return &claim
}

func (f *fixture) awaitNewClaim(instance, name string, old types.UID) {
	f.t.Helper()
	f.Eventually("a new claim for "+instance, func(ctx context.Context) error {
		var claim corev1.PersistentVolumeClaim
		if err := f.Get(ctx, name, &claim); err != nil || claim.UID != old {
			return err
		}
		return errors.New("the old one is still there")
	})
	f.AwaitPod(instance, cluster.Ready)
}

// operatorKilled takes the API server and DNS down too, since the standalone is one process. The pods run on.
func operatorKilled(f *fixture) {
	f.underWrites("a new image, killed as the switchover begins", anyNumber, func() {
		f.rollOut(func() {
			f.awaitSwitchover()
			standalone.Kill(f.t)
			standalone.Up(f.t)
		})
	})
}

// awaitSwitchover watches, since a switchover can be over between two polls.
func (f *fixture) awaitSwitchover() {
	f.t.Helper()
	ctx, cancel := context.WithTimeout(f.t.Context(), 2*cluster.Timeout)
	defer cancel()
	pods, err := f.Cluster.Client.Watch(ctx, &corev1.PodList{}, client.InNamespace(f.Name))
	check(f.t, err)
	defer pods.Stop()
	for event := range pods.ResultChan() {
		if pod, ok := event.Object.(*corev1.Pod); ok && record.RoleOf(pod).Switchover != nil {
			return
		}
	}
	f.t.Fatal("no switchover began")
}
