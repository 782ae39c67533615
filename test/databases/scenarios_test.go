package databases

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

func newImages(f *fixture) {
	first := slices.Index(f.instances(), f.settle())
	for i := range *rollouts {
		f.moveLeader(f.instance((first + i) % 3))
		newImage(f)
	}
}

func newImage(f *fixture) {
	f.underWrites("a new image, led by "+f.settle(), 1, func() { f.rollOut(func() {}) })
}

func newCredentials(f *fixture) { f.db.rotate(f) }

func leaderDeleted(f *fixture) {
	leader := f.settle()
	f.underWrites("deleting "+leader, 1, func() {
		f.Delete(leader, &corev1.Pod{})
		f.AwaitPod(leader, cluster.Ready)
	})
}

// brokenMember hangs the follower that a rollout would take last. To take the other first would leave the leader alone.
func brokenMember(f *fixture) {
	followers := f.followers(f.settle())
	broken, healthy := f.pod(followers[0]), f.pod(followers[1])
	f.underWrites("a new image while "+broken.Name+" hangs", 1, func() {
		resume := f.freeze(broken)
		f.awaitStatus(broken.Name+" to be unready", func(status *v1alpha1.WorkloadStatus) bool { return status.ReadyReplicas == 2 })
		f.rollOut(func() {
			f.AwaitPod(broken.Name, func(pod *corev1.Pod) error {
				if pod.UID == broken.UID && pod.Generation == broken.Generation && pod.DeletionTimestamp == nil {
					return fmt.Errorf("it still has %s", pod.Spec.Containers[0].Image)
				}
				return nil
			})
			f.Cluster.Consistently(f.t, healthy.Name+" being left alone", 3*time.Second, func(context.Context) error {
				if pod := f.pod(healthy.Name); pod.UID != healthy.UID || pod.Generation != healthy.Generation {
					return fmt.Errorf("it has %s", pod.Spec.Containers[0].Image)
				}
				return cluster.Ready(f.pod(healthy.Name))
			})
			resume()
		})
	})
}

func (f *fixture) scaleTo(what string, replicas, wantChanges int) {
	f.t.Helper()
	f.underWrites(what, wantChanges, func() {
		if db, lists := f.db.(*etcd); lists {
			defer db.watchMembers(f)()
		}
		f.patch(`{"replicas": %d}`, replicas)
		f.settle()
	})
}

func scale(f *fixture) {
	f.scaleTo("3 to 5", 5, 0)
	f.scaleTo("5 to 3", 3, 0)
	scalePastTheLeader(f)
}

func scalePastTheLeader(f *fixture) {
	f.scaleTo("3 to 5", 5, 0)
	f.moveLeader(f.instance(4))
	f.scaleTo("5 to 3, with the leader among those to go", 3, 1)
}

// loseClaim returns once the instance has a new one, for which a member of the database's list must be rebuilt.
func (f *fixture) loseClaim(instance string, options ...client.DeleteOption) {
	f.t.Helper()
	claim := f.claimOf(instance)
	check(f.t, f.Client().Delete(f.t.Context(), claim))
	check(f.t, f.Client().Delete(f.t.Context(), f.pod(instance), options...))
	if len(f.workload().Status.Members) > 0 {
		f.awaitStalled(v1alpha1.ReasonNeedsRebuild)
		f.podstead("rebuild", f.name, instance)
	}
	f.awaitNewClaim(instance, claim.Name, claim.UID)
}

func rebuild(f *fixture) {
	leader := f.settle()
	follower := f.followers(leader)[0]
	f.underWrites("losing the claim of "+follower, 0, func() { f.loseClaim(follower) })
	f.underWrites("rebuilding the leader, "+leader, 1, func() {
		claim := f.claimOf(leader)
		f.patch(`{"rebuilds": [{"at": %q, "instance": %q}]}`, nextSecond(), leader)
		f.awaitNewClaim(leader, claim.Name, claim.UID)
	})
}

// leadersClaimLost gives the leader no chance to hand over. If it came back empty as the leader, the followers would copy that.
func leadersClaimLost(f *fixture) {
	leader := f.settle()
	f.underWrites("losing the claim of the leader, "+leader, anyNumber, func() {
		f.freeze(f.pod(leader))
		f.crashed()
		f.loseClaim(leader, client.GracePeriodSeconds(1))
	})
}

func (f *fixture) crashed() {
	if f.asynchronous {
		f.writer.excuseLast()
	}
}

func stopped(f *fixture) {
	f.underWrites("3 to 0 to 3", anyNumber, func() {
		f.patch(`{"replicas": 0}`)
		f.AwaitPods()
		f.AwaitWorkload(f.name)
		f.patch(`{"replicas": 3}`)
	})
}

// controlPlaneDown takes the operator, the API server and DNS away for longer than any of the databases' timeouts. The pods run on.
func controlPlaneDown(f *fixture) {
	f.underWrites("no control plane", 0, func() {
		standalone.Kill(f.t)
		time.Sleep(30 * time.Second)
		f.awaitWrites()
		standalone.Up(f.t)
	})
}
