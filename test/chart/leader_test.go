package chart

import (
	"context"
	"fmt"
	"strings"
	"testing"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/isolate"
)

// applyStore applies a Workload that writes each start to its volume. Version 2 is not ready until the volume holds go.
func (i installation) applyStore(t *testing.T, ns *cluster.Namespace, version string) {
	ns.Apply(`
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata: {name: store}
spec:
  replicas: 2
  image: %s
  command: [sh, -c, "trap exit TERM; printf $VERSION >>/data/starts; sleep inf & wait"]
  env: [{name: VERSION, value: %q}]
  memory: 32Mi
  cpu: 1m
  hardening: {user: 1000}
  probes:
    readiness: {exec: {command: [sh, -c, "test $VERSION = 1 -o -e /data/go"]}, periodSeconds: 1, timeoutSeconds: 10}
  grants: [{name: tls, secretClass: internal, mountPath: /tls}]
  volumes: [{name: data, size: 16Mi, mountPath: /data}]
`, i.Busybox(t, "1"), version)
}

func (i installation) killLeader(t *testing.T, ns *cluster.Namespace) {
	starts := func(pod, want string) func(context.Context) error {
		return func(ctx context.Context) error {
			got, err := ns.TryExec(ctx, pod, "main", "cat", "/data/starts")
			if err == nil && got != want {
				return fmt.Errorf("%s has started the versions %q, not %q", pod, got, want)
			}
			return err
		}
	}
	ns.Exec("store-0", "main", "touch", "/data/go")
	i.applyStore(t, ns, "2")
	ns.Eventually("the first instance to be replaced", starts("store-1", "12"))

	killed := i.awaitLeader(t, "")
	pod, _, _ := strings.Cut(killed, "_")
	container := cluster.ContainerStatus(i.system(t).AwaitPod(pod, cluster.Ready), "operator").ContainerID
	// Unlike deleting the pod, this leaves no time to finish a step or give up the lease.
	i.Run(t, isolate.Need(t, "ctr"), "--namespace=k8s.io", "tasks", "kill", "--signal=KILL", strings.TrimPrefix(container, "containerd://"))
	i.awaitLeader(t, killed)

	// The new leader has looked at the rollout, and still waits for the first instance.
	i.awaitObserved(t, ns, "store")
	check(t, cluster.Ready(ns.AwaitPod("store-0", func(*corev1.Pod) error { return nil })))
	check(t, starts("store-0", "1")(t.Context()))

	ns.Exec("store-1", "main", "touch", "/data/go")
	ns.AwaitWorkload("store")
	ns.Eventually("the second instance to have been replaced once", starts("store-0", "12"))
	check(t, starts("store-1", "12")(t.Context()))
}

// awaitLeader returns the holder of the lease, once that is not former.
func (i installation) awaitLeader(t *testing.T, former string) (holder string) {
	t.Helper()
	i.Eventually(t, "a leader", func(ctx context.Context) error {
		var lease coordinationv1.Lease
		if err := i.system(t).Get(ctx, "podstead-operator", &lease); err != nil {
			return err
		}
		if holder = *lease.Spec.HolderIdentity; holder == "" || holder == former {
			return fmt.Errorf("the lease is held by %q", holder)
		}
		return nil
	})
	return holder
}
