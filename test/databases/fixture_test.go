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
	"k8s.io/apimachinery/pkg/runtime"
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
	stop := f.writer.start(f.t.Context(), inTurn(f.serviceIP))
	defer stop()
	f.awaitWrites()
	event()
	leader := f.settle()
	f.awaitWrites()
	stop()

	leaders, overlaps := f.labels.seen()
	leaders, terms := leaders[len(before)-1:], f.db.term(f, leader)-term
	f.t.Logf("%s: took %s, leaders %v, %d writes acknowledged, %d attempts failed, %s without writes", what,
		time.Since(start).Round(time.Second), leaders, len(f.writer.acknowledged)-written, f.writer.failures, f.writer.withoutWrites.Round(time.Millisecond))
	if wantChanges != anyNumber && (len(leaders)-1 != wantChanges || terms != wantChanges) {
		f.t.Errorf("%s: want %d changes of leader, but the label moved %d times and the database counts %d", what, wantChanges, len(leaders)-1, terms)
	}
	if len(overlaps) > 0 {
		f.t.Errorf("%s: pods were labelled leader together: %v", what, overlaps)
	}
	f.expectEveryWrite()
}

// settle returns the leader once the Workload is ready, and its instances are the database's members and its only pods.
func (f *fixture) settle() (leader string) {
	f.t.Helper()
	want := f.instances()
	if f.AwaitWorkload(f.name).Spec.Replication == nil {
		return want[0]
	}
	f.Eventually("the pods to be "+fmt.Sprint(want), func(context.Context) error {
		if got := f.names(&corev1.PodList{}, client.MatchingLabels{v1alpha1.LabelWorkload: f.name}); !slices.Equal(got, want) {
			return fmt.Errorf("they are %v", got)
		}
		return nil
	})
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

func (f *fixture) names(list client.ObjectList, options ...client.ListOption) (names []string) {
	f.t.Helper()
	check(f.t, f.Client().List(f.t.Context(), list, options...))
	check(f.t, meta.EachListItem(list, func(item runtime.Object) error {
		names = append(names, item.(client.Object).GetName())
		return nil
	}))
	return names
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
		f.awaitFile(instance, "/version", strconv.Itoa(f.versions))
	}
}

func (f *fixture) awaitFile(instance, path, want string) {
	f.t.Helper()
	f.Eventually("the new "+path+" in "+instance, func(ctx context.Context) error {
		got, err := f.TryExec(ctx, instance, "main", "cat", path)
		if err == nil && got != want {
			return fmt.Errorf("it holds %q", got)
		}
		return err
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

// awaitSwitchover returns the candidate. It watches, since a switchover can be over between two polls.
func (f *fixture) awaitSwitchover() string {
	f.t.Helper()
	ctx, cancel := context.WithTimeout(f.t.Context(), cluster.Timeout)
	defer cancel()
	pods, err := f.Cluster.Client.Watch(ctx, &corev1.PodList{}, client.InNamespace(f.Name))
	check(f.t, err)
	defer pods.Stop()
	for event := range pods.ResultChan() {
		if pod, ok := event.Object.(*corev1.Pod); ok && record.RoleOf(pod).Switchover.Attempting() {
			return record.RoleOf(pod).Switchover.Candidate
		}
	}
	f.t.Fatal("no switchover began")
	return ""
}

func (f *fixture) awaitStalled(reason string) {
	f.t.Helper()
	f.awaitStatus("the status to say "+reason, func(status *v1alpha1.WorkloadStatus) bool {
		stalled := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionStalled)
		return stalled != nil && stalled.Reason == reason
	})
}

func (f *fixture) awaitOtherLeader(old string) {
	f.t.Helper()
	f.awaitStatus("another than "+old+" to lead", func(status *v1alpha1.WorkloadStatus) bool { return status.Leader != "" && status.Leader != old })
}

func (f *fixture) followers(leader string) []string {
	return slices.DeleteFunc(f.instances(), func(name string) bool { return name == leader })
}

func (f *fixture) pod(name string) *corev1.Pod {
	var pod corev1.Pod
	check(f.t, f.Get(f.t.Context(), name, &pod))
	return &pod
}

// podstead runs a command that waits for its result.
func (f *fixture) podstead(args ...string) {
	f.t.Helper()
	f.Cluster.Run(f.t, cluster.Binary(f.t), append(args, "--namespace", f.Name)...)
}
